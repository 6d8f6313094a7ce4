//! `jdk.internal.misc.Signal`.

use minijvm_interpreter::{Args, Result, Thread, Value};

use super::Natives;
use crate::threads::signals;

pub(super) const NATIVES: Natives = &[
    ("findSignal0", "(Ljava/lang/String;)I", find),
    ("handle0", "(IJ)J", |_, args| {
        Ok(signals::handle(args.int(0), args.long(1) as _).map_or(-1, |old| old as i64).into())
    }),
    ("raise0", "(I)V", raise),
];

/// Linux's signals in order of number, from 1.
const NAMES: &str = "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP \
                     TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS";

fn find(thread: &Thread, args: Args) -> Result<Value> {
    let name = thread.string(thread.non_null(args.object(0))?);
    Ok(NAMES.split(' ').position(|known| known == name).map_or(-1, |index| index as i32 + 1).into())
}

fn raise(_: &Thread, args: Args) -> Result<Value> {
    signals::raise(args.int(0));
    Ok(Value::Void)
}
