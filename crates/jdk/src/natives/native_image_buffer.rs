//! `jdk.internal.jimage.NativeImageBuffer`, through which the JDK reads resources from the image that the VM has mapped.

use std::path::Path;

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};

use crate::direct_buffers;
use crate::library::boot_classes;
use crate::typed_natives::{Natives, natives};

pub(super) const NATIVES: Natives = natives! {
    static "getNativeMap" "(Ljava/lang/String;)Ljava/nio/ByteBuffer;" => native_map,
};

/// For any other image it gives null, and the JDK maps the file itself.
fn native_map(thread: &Thread, path: String) -> Result<Option<Handle<'_>>> {
    let Some(image) = boot_classes().image().filter(|image| Path::new(&path) == image.path()) else { return Ok(None) };
    let bytes = image.bytes();
    // SAFETY: the image stays mapped, and the JDK only reads it.
    unsafe { direct_buffers::new(thread, bytes.as_ptr() as usize, bytes.len() as i64) }.map(Some)
}
