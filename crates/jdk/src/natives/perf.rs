//! `jdk.internal.perf.Perf`. Counters work, but only inside the process: `jps` and `jstat` cannot see them.

use minijvm_interpreter::{Args, Result, Thread, Value};

use super::{Natives, nothing, system};
use crate::fields::methods;

pub(super) const NATIVES: Natives = &[
    ("createLong", "(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;", |t, a| buffer(t, &a.long(4).to_ne_bytes())),
    ("createByteArray", "(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;", byte_array),
    ("detach", "(Ljava/nio/ByteBuffer;)V", nothing),
    ("highResCounter", "()J", |_, _| Ok(system::nano_time().into())),
    ("highResFrequency", "()J", |_, _| Ok(Value::Long(1_000_000_000))),
];

methods! {
    "java/nio/ByteBuffer" { WRAP = "wrap" "([B)Ljava/nio/ByteBuffer;" }
}

fn buffer(thread: &Thread, bytes: &[u8]) -> Result<Value> {
    WRAP.call(thread, &[thread.new_primitive_array(minijvm_classfile::Kind::Byte, bytes)?.into()])
}

fn byte_array(thread: &Thread, args: Args) -> Result<Value> {
    let mut bytes: Vec<u8> = thread.non_null(args.object(4))?.to_vec();
    bytes.resize(args.int(5).max(0) as usize, 0);
    buffer(thread, &bytes)
}
