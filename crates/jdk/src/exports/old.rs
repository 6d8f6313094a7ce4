//! What the C libraries of JDK 8 and 11 call, and later ones don't.

use std::ffi::{c_char, c_int, c_void};
use std::io;
use std::time::UNIX_EPOCH;

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};
use minijvm_sys::descriptors as os;
use minijvm_sys::variadic;

use super::{jio_vfprintf, jio_vsnprintf};
use crate::fields::methods;
use crate::properties;

methods! { "java/util/Properties" { PUT = "put" "(Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;" } }

// Later versions of libjava define these two themselves.
variadic!(#[unsafe(no_mangle)] fn jio_fprintf, named: 2, target: jio_vfprintf);
variadic!(#[unsafe(no_mangle)] fn jio_snprintf, named: 3, target: jio_vsnprintf);

/// libjava has filled in the properties of the machine, and lets the VM add its own.
#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_InitProperties(_env: *const c_void, table: usize) -> usize {
    // SAFETY: libjava calls this from a native method, and passes that method's argument.
    unsafe {
        if let Some(thread) = Thread::current() {
            minijvm_jni::run_from_c(thread, table, put_properties);
        }
    }
    table
}

fn put_properties(thread: &Thread, table: Handle) -> Result<()> {
    properties::initial().iter().try_for_each(|(key, value)| {
        let thread = &*thread.scope();
        PUT.call(thread, &[table.into(), thread.new_string(key)?.into(), thread.new_string(value)?.into()]).map(drop)
    })
}

#[unsafe(no_mangle)]
extern "C" fn JVM_CurrentTimeMillis() -> i64 {
    UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as i64
}

/// Writes the text for `errno`, if that is set, and gives its length.
#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_GetLastErrorString(buffer: *mut u8, size: c_int) -> c_int {
    let text = os::error_text(&io::Error::last_os_error());
    let Some(room) = usize::try_from(size - 1).ok().filter(|_| !text.is_empty()) else { return 0 };
    let length = text.len().min(room);
    // SAFETY: the caller has `size` bytes there.
    unsafe {
        buffer.copy_from(text.as_ptr(), length);
        buffer.add(length).write(0);
    }
    length as c_int
}

/// libzip opens jars with it.
#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_Open(path: *const c_char, flags: c_int, mode: c_int) -> c_int {
    /// `ZipFile.OPEN_DELETE`, which is no flag of the system's.
    const DELETE: c_int = 0x1_0000;
    // SAFETY: libzip passes a terminated path.
    unsafe { os::open_file(path, flags & !DELETE, mode, flags & DELETE != 0) }
}

#[unsafe(no_mangle)]
extern "C" fn JVM_InitializeSocketLibrary() -> c_int {
    0
}

/// Unlike the others, it gives 1 for success and 0 for failure.
#[unsafe(no_mangle)]
extern "C" fn JVM_SocketAvailable(socket: c_int, count: &mut c_int) -> c_int {
    let Some(unread) = os::unread_bytes(socket) else { return 0 };
    *count = unread;
    1
}

/// Exports that are the C library's functions under other names.
macro_rules! forwarded {
    ($($name:ident($($parameter:ident: $type:ty),*) = $function:ident;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $type),*) -> c_int {
            // SAFETY: the caller keeps that function's rules.
            unsafe { os::$function($($parameter as _),*) as c_int }
        }
    )*};
}

forwarded! {
    JVM_Close(file: c_int) = close;
    JVM_Connect(socket: c_int, address: *const c_void, size: c_int) = connect;
    JVM_GetHostName(buffer: *mut c_char, size: c_int) = gethostname;
    JVM_GetSockName(socket: c_int, address: *mut c_void, size: *mut c_int) = getsockname;
    JVM_GetSockOpt(socket: c_int, level: c_int, option: c_int, value: *mut c_void, size: *mut c_int) = getsockopt;
    JVM_Listen(socket: c_int, backlog: c_int) = listen;
    JVM_Send(socket: c_int, bytes: *const c_void, size: c_int, flags: c_int) = send;
    JVM_SetSockOpt(socket: c_int, level: c_int, option: c_int, value: *const c_void, size: c_int) = setsockopt;
    JVM_Socket(domain: c_int, kind: c_int, protocol: c_int) = socket;
    JVM_SocketClose(socket: c_int) = close;
    JVM_SocketShutdown(socket: c_int, how: c_int) = shutdown;
}
