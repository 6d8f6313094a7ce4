//! The symbols that the JDK's C libraries import from `libjvm.so`, for which the executable stands in.
//!
//! Most sit behind native methods that the VM binds itself, so they only have to exist (`unused`). The functions
//! here, in `library` and in `old` are those that C code really calls.

mod library;
mod old;
mod unused;

use std::ffi::{c_char, c_int, c_void};

pub(crate) use library::{libjava_symbol, open_libjava};
use minijvm_sys::c_call::{VaList, vfprintf, vsnprintf};
use parking_lot::RawMutex;
use parking_lot::lock_api::RawMutex as _;
#[cfg(test)]
pub(crate) use unused::UNUSED;

#[unsafe(no_mangle)]
unsafe extern "C" fn jio_vfprintf(stream: *mut c_void, format: *const c_char, arguments: &mut VaList) -> c_int {
    // SAFETY: the caller keeps `vfprintf`'s rules.
    unsafe { vfprintf(stream, format, arguments) }
}

/// Unlike `vsnprintf`, this fails when it cuts the text short.
#[unsafe(no_mangle)]
unsafe extern "C" fn jio_vsnprintf(
    buffer: *mut c_char,
    size: isize,
    format: *const c_char,
    arguments: &mut VaList,
) -> c_int {
    if size <= 0 {
        return -1;
    }
    // SAFETY: the caller keeps `vsnprintf`'s rules.
    let length = unsafe { vsnprintf(buffer, size as usize, format, arguments) };
    if length as isize >= size { -1 } else { length }
}

/// Paths need no conversion on Linux.
#[unsafe(no_mangle)]
extern "C" fn JVM_NativePath(path: *mut c_char) -> *mut c_char {
    path
}

#[unsafe(no_mangle)]
extern "C" fn JVM_IsSupportedJNIVersion(version: i32) -> bool {
    minijvm_jni::is_supported_version(version)
}

#[unsafe(no_mangle)]
extern "C" fn JVM_IsStaticallyLinked() -> bool {
    false
}

/// libnet measures timeouts with it.
#[unsafe(no_mangle)]
extern "C" fn JVM_NanoTime() -> i64 {
    crate::jdk().started.elapsed().as_nanos() as i64
}

/// An upper bound on the milliseconds since the last full collection. RMI asks for one when this passes an hour.
#[unsafe(no_mangle)]
extern "C" fn JVM_MaxObjectInspectionAge() -> i64 {
    crate::jdk().started.elapsed().as_millis() as i64
}

#[unsafe(no_mangle)]
extern "C" fn JVM_RawMonitorCreate() -> Box<RawMutex> {
    Box::new(RawMutex::INIT)
}

#[unsafe(no_mangle)]
extern "C" fn JVM_RawMonitorDestroy(_monitor: Option<Box<RawMutex>>) {}

#[unsafe(no_mangle)]
extern "C" fn JVM_RawMonitorEnter(monitor: &RawMutex) -> c_int {
    monitor.lock();
    0
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_RawMonitorExit(monitor: &RawMutex) {
    // SAFETY: C exits only a monitor that it has entered.
    unsafe { monitor.unlock() }
}

/// HotSpot's private table of management functions. The VM binds the management natives itself, so the libraries
/// need only the version, which they ask for when they load.
#[repr(C)]
struct Management {
    before: [extern "C" fn() -> !; 2],
    version: extern "C" fn() -> i32,
    after: [extern "C" fn() -> !; 48],
}

#[unsafe(no_mangle)]
extern "C" fn JVM_GetManagement(_version: i32) -> &'static Management {
    extern "C" fn version() -> i32 {
        0x2004_0000
    }
    extern "C" fn missing() -> ! {
        unused::called("a function of JVM_GetManagement")
    }
    &Management { before: [missing; 2], version, after: [missing; 48] }
}
