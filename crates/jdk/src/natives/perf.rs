//! `jdk.internal.perf.Perf`. Counters work, but only inside the process: `jps` and `jstat` cannot see them.

use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Value};

use super::system;
use crate::fields::methods;
use crate::typed_natives::{Natives, Rest, natives, nothing};

pub(super) const NATIVES: Natives = natives! {
    instance "createLong" "(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;" => create_long,
    instance "createByteArray" "(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;" => create_byte_array,
    instance "detach" "(Ljava/nio/ByteBuffer;)V" => nothing,
    instance "highResCounter" "()J" => |_: Rest| system::nano_time(),
    instance "highResFrequency" "()J" => |_: Rest| 1_000_000_000_i64,
};

methods! {
    "java/nio/ByteBuffer" { WRAP = "wrap" "([B)Ljava/nio/ByteBuffer;" }
}

fn buffer<'t>(thread: &'t Thread, bytes: &[u8]) -> Result<Option<Handle<'t>>> {
    WRAP.call(thread, &[thread.new_primitive_array(Kind::Byte, bytes)?.into()]).map(Value::object)
}

fn create_long<'t>(
    thread: &'t Thread,
    _this: Handle<'t>,
    _name: Option<Handle<'t>>,
    _variability: i32,
    _units: i32,
    value: i64,
) -> Result<Option<Handle<'t>>> {
    buffer(thread, &value.to_ne_bytes())
}

fn create_byte_array<'t>(
    thread: &'t Thread,
    _this: Handle<'t>,
    _name: Option<Handle<'t>>,
    _variability: i32,
    _units: i32,
    value: Handle<'t>,
    length: i32,
) -> Result<Option<Handle<'t>>> {
    let mut bytes: Vec<u8> = value.to_vec();
    bytes.resize(length.max(0) as usize, 0);
    buffer(thread, &bytes)
}
