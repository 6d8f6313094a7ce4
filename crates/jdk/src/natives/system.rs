//! `java.lang.System` and `Shutdown`.

use std::time::{Duration, SystemTime};

use minijvm_heap::Handle;
use minijvm_interpreter::{Thread, sync};
use minijvm_sys::clock;

use super::array_copy;
use crate::exit;
use crate::fields::{JdkField, Object, fields};
use crate::typed_natives::{Natives, natives, nothing};

pub(super) const NATIVES: Natives = natives! {
    static "arraycopy" "(Ljava/lang/Object;ILjava/lang/Object;II)V" => array_copy::copy,
    static "currentTimeMillis" "()J" => || since_epoch().as_millis() as i64,
    static "nanoTime" "()J" => nano_time,
    static "identityHashCode" "(Ljava/lang/Object;)I" => identity_hash,
    static "setIn0" "(Ljava/io/InputStream;)V" => |thread: &Thread, to: Option<Handle>| set_stream(thread, &IN, to),
    static "setOut0" "(Ljava/io/PrintStream;)V" => |thread: &Thread, to: Option<Handle>| set_stream(thread, &OUT, to),
    static "setErr0" "(Ljava/io/PrintStream;)V" => |thread: &Thread, to: Option<Handle>| set_stream(thread, &ERR, to),
    static "beforeHalt" "()V" => nothing,
    static "halt0" "(I)V" => halt,
};

fields! {
    "java/lang/System" { IN: Object = "in", OUT: Object = "out", ERR: Object = "err" }
}

fn identity_hash(thread: &Thread, object: Option<Handle>) -> i32 {
    object.map_or(0, |object| sync::identity_hash(thread, object))
}

/// The three streams are `final`, so only the VM can replace them.
fn set_stream(thread: &Thread, field: &JdkField<Object>, stream: Option<Handle>) {
    thread.set_static(field.token().field(), stream.into());
}

fn halt(thread: &Thread, code: i32) {
    exit::halt(thread, code)
}

pub(super) fn since_epoch() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// The monotonic clock, whose origin the JDK's C code shares.
pub(super) fn nano_time() -> i64 {
    clock::monotonic().as_nanos() as i64
}
