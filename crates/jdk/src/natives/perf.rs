//! `jdk.internal.perf.Perf`. Counters work, but only inside the process: `jps` and `jstat` cannot see them.
//!
//! Those tools can run here, though, and read the files in which HotSpot's processes keep their counters.

use std::fs;
use std::path::{Path, PathBuf};

use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Value};
use minijvm_sys::encoding;

use super::system;
use crate::fields::{classes, methods};
use crate::typed_natives::{Natives, Rest, natives, nothing};

pub(super) const NATIVES: Natives = natives! {
    instance "createLong" "(Ljava/lang/String;IIJ)Ljava/nio/ByteBuffer;" => create_long,
    instance "createByteArray" "(Ljava/lang/String;II[BI)Ljava/nio/ByteBuffer;" => create_byte_array,
    instance "attach" "(Ljava/lang/String;II)Ljava/nio/ByteBuffer;" => attach_as,
    instance "attach0" "(I)Ljava/nio/ByteBuffer;" => attach,
    instance "detach" "(Ljava/nio/ByteBuffer;)V" => nothing,
    instance "highResCounter" "()J" => |_: Rest| system::nano_time(),
    instance "highResFrequency" "()J" => |_: Rest| 1_000_000_000_i64,
};

methods! {
    "java/nio/ByteBuffer" { WRAP = "wrap" "([B)Ljava/nio/ByteBuffer;" }
    "java/io/RandomAccessFile" {
        OPEN = "<init>" "(Ljava/lang/String;Ljava/lang/String;)V",
        CHANNEL = "getChannel" "()Ljava/nio/channels/FileChannel;",
        LENGTH = "length" "()J",
        CLOSE = "close" "()V",
    }
    "java/nio/channels/FileChannel" {
        MAP = "map" "(Ljava/nio/channels/FileChannel$MapMode;JJ)Ljava/nio/MappedByteBuffer;",
    }
}

classes! { MAP_MODE = "java/nio/channels/FileChannel$MapMode" }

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

/// The counters are read-only in any mode, and the process's id is enough to find them.
fn attach_as<'t>(
    thread: &'t Thread,
    this: Handle<'t>,
    _user: Option<Handle<'t>>,
    process: i32,
    _mode: i32,
) -> Result<Option<Handle<'t>>> {
    attach(thread, this, process)
}

/// Maps the counters of a running HotSpot. The buffer unmaps them when it is collected.
fn attach<'t>(thread: &'t Thread, _this: Handle<'t>, process: i32) -> Result<Option<Handle<'t>>> {
    let Some(path) = thread.mutator().blocked(|| counters_of(process)) else {
        let message = format!("process {process} publishes no counters, as none that runs on minijvm does");
        return Err(thread.throw("java/lang/IllegalArgumentException", &message));
    };
    let read_only = MAP_MODE.initialized(thread)?.declared_field("READ_ONLY").expect("a constant of the public API");
    let path = thread.new_string(&encoding::decode(path))?;
    let file = OPEN.construct(thread, &[path.into(), thread.new_string("r")?.into()])?.into();
    let (channel, length) = (CHANNEL.call(thread, &[file])?, LENGTH.call(thread, &[file])?);
    let buffer = MAP.call(thread, &[channel, thread.get_static(read_only), Value::Long(0), length])?;
    CLOSE.call(thread, &[file])?;
    Ok(buffer.object())
}

/// The file is `/tmp/hsperfdata_USER/PID`. Processes that were killed leave theirs, so the newest counts.
fn counters_of(process: i32) -> Option<PathBuf> {
    let name = process.to_string();
    Path::new("/proc").join(&name).metadata().ok()?;
    let entries = fs::read_dir("/tmp").ok()?.flatten();
    let folders = entries.filter(|entry| entry.file_name().as_encoded_bytes().starts_with(b"hsperfdata_"));
    let files = folders.map(|folder| folder.path().join(&name)).filter_map(|path| {
        let file = path.symlink_metadata().ok().filter(fs::Metadata::is_file)?;
        Some((file.modified().ok()?, path))
    });
    files.max().map(|(_, path)| path)
}
