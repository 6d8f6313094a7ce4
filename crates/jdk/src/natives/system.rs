//! `java.lang.System` and `Shutdown`.

use std::time::{Duration, SystemTime};

use minijvm_interpreter::{Args, Result, Thread, Value, sync};

use super::{Natives, array_copy, nothing};
use crate::exit;
use crate::fields::{JdkField, fields};

pub(super) const NATIVES: Natives = &[
    ("arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", array_copy::copy),
    ("currentTimeMillis", "()J", |_, _| Ok(Value::Long(since_epoch().as_millis() as i64))),
    ("nanoTime", "()J", |_, _| Ok(nano_time().into())),
    ("identityHashCode", "(Ljava/lang/Object;)I", |t, a| {
        Ok(a.object(0).map_or(0, |object| sync::identity_hash(t, object.raw())).into())
    }),
    ("setIn0", "(Ljava/io/InputStream;)V", |t, a| set_stream(t, &IN, a)),
    ("setOut0", "(Ljava/io/PrintStream;)V", |t, a| set_stream(t, &OUT, a)),
    ("setErr0", "(Ljava/io/PrintStream;)V", |t, a| set_stream(t, &ERR, a)),
    ("beforeHalt", "()V", nothing),
    ("halt0", "(I)V", |t, a| exit::halt(t, a.int(0))),
];

fields! {
    "java/lang/System" { IN = "in", OUT = "out", ERR = "err" }
}

/// The three streams are `final`, so only the VM can replace them.
fn set_stream(thread: &Thread, stream: &JdkField, args: Args) -> Result<Value> {
    thread.set_static(stream.field(), args.object(0).into());
    Ok(Value::Void)
}

pub(super) fn since_epoch() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// The monotonic clock, whose origin the JDK's C code shares.
pub(super) fn nano_time() -> i64 {
    let mut now = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `now` is a valid place for the result.
    unsafe { libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut now) };
    now.tv_sec * 1_000_000_000 + now.tv_nsec
}
