//! `jdk.internal.jimage.NativeImageBuffer`, through which the JDK reads resources from the image that the VM has mapped.

use std::path::Path;

use minijvm_interpreter::{Args, Result, Thread, Value};

use super::Natives;
use crate::direct_buffers;

pub(super) const NATIVES: Natives = &[("getNativeMap", "(Ljava/lang/String;)Ljava/nio/ByteBuffer;", native_map)];

/// For any other image it gives null, and the JDK maps the file itself.
fn native_map(thread: &Thread, args: Args) -> Result<Value> {
    let image = &thread.registry().config().image;
    if Path::new(&thread.string(thread.non_null(args.object(0))?)) != image.path() {
        return Ok(Value::Ref(None));
    }
    let bytes = image.bytes();
    direct_buffers::new(thread, bytes.as_ptr() as usize, bytes.len() as i64).map(Value::from)
}
