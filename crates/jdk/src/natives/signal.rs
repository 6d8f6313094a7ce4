//! `jdk.internal.misc.Signal`.

use crate::threads::signals;
use crate::typed_natives::{Natives, natives};

pub(super) const NATIVES: Natives = natives! {
    static "findSignal0" "(Ljava/lang/String;)I" => find,
    static "handle0" "(IJ)J" => |signal: i32, handler: i64| {
        // SAFETY: `Signal` passes only the three special values, and handlers that it got from here.
        unsafe { signals::handle(signal, handler as usize) }.map_or(-1, |previous| previous as i64)
    },
    static "raise0" "(I)V" => signals::raise,
};

/// Linux's signals in order of number, from 1.
const NAMES: &str = "HUP INT QUIT ILL TRAP ABRT BUS FPE KILL USR1 SEGV USR2 PIPE ALRM TERM STKFLT CHLD CONT STOP TSTP \
                     TTIN TTOU URG XCPU XFSZ VTALRM PROF WINCH IO PWR SYS";

pub(super) fn find(name: String) -> i32 {
    let name = match name.as_str() {
        "CLD" => "CHLD",
        "POLL" => "IO",
        name => name,
    };
    NAMES.split(' ').position(|known| known == name).map_or(-1, |index| index as i32 + 1)
}
