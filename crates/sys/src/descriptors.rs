//! Files and sockets by their numbers, for C code that reaches them through the VM. Failures are told as C tells them.

use std::ffi::{CStr, c_char, c_int};
use std::io;

pub use libc::{close, connect, gethostname, getsockname, getsockopt, listen, send, setsockopt, shutdown, socket};

/// Opens a file that is no folder, and that no child process inherits. If it `is_temporary`, its name is removed.
///
/// # Safety
/// `path` is terminated.
pub unsafe fn open_file(path: *const c_char, flags: c_int, mode: c_int, is_temporary: bool) -> c_int {
    // SAFETY: the caller's promise. `fstat` fills the zeroed structure.
    unsafe {
        let file = libc::open(path, flags | libc::O_CLOEXEC, mode);
        let mut status: libc::stat = std::mem::zeroed();
        if file >= 0 && libc::fstat(file, &mut status) == 0 && status.st_mode & libc::S_IFMT == libc::S_IFDIR {
            close(file);
            *libc::__errno_location() = libc::EISDIR;
            return -1;
        }
        if file >= 0 && is_temporary {
            libc::unlink(path);
        }
        file
    }
}

/// How many bytes can be read from a socket without waiting.
pub fn unread_bytes(socket: c_int) -> Option<c_int> {
    let mut count: c_int = 0;
    // SAFETY: this request writes one `int`.
    (unsafe { libc::ioctl(socket, libc::FIONREAD, &mut count) } == 0).then_some(count)
}

/// The C library's words for an error, in the locale's encoding. They are empty for none.
pub fn error_text(error: &io::Error) -> Vec<u8> {
    let mut buffer = [0_u8; 256];
    if let Some(number @ 1..) = error.raw_os_error() {
        // SAFETY: the pointer and the size are the buffer's.
        unsafe { libc::strerror_r(number, buffer.as_mut_ptr().cast(), buffer.len()) };
    }
    CStr::from_bytes_until_nul(&buffer).unwrap_or_default().to_bytes().to_vec()
}
