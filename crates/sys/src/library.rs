//! Dynamic libraries.

use std::ffi::{CStr, c_void};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::ptr::NonNull;

use crate::float;

/// A handle from `dlopen`, which C code may hold too. The library stays loaded until [`close`](Library::close).
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Library(NonNull<c_void>);

// SAFETY: the dynamic linker's functions take a handle on any thread.
unsafe impl Send for Library {}
// SAFETY: as above.
unsafe impl Sync for Library {}

/// Which libraries may import a library's symbols.
#[derive(Clone, Copy)]
pub enum Visibility {
    /// Those that name it as a dependency.
    Local,
    /// All that are loaded later.
    Global,
}

impl Library {
    /// The error is the dynamic linker's message.
    ///
    /// # Safety
    /// The library is trusted: loading it runs its constructors.
    pub unsafe fn open(path: &CStr, visibility: Visibility) -> Result<Library, String> {
        let flag = match visibility {
            Visibility::Local => libc::RTLD_LOCAL,
            Visibility::Global => libc::RTLD_GLOBAL,
        };
        // The constructor of a library that was built with `-ffast-math` has tiny results become zero.
        // SAFETY: the caller's promise.
        let handle = float::keeping_mode(|| unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_LAZY | flag) });
        if let Some(handle) = NonNull::new(handle) {
            return Ok(Library(handle));
        }
        // SAFETY: after a failure, `dlerror` gives this thread's message.
        let message = unsafe { CStr::from_ptr(libc::dlerror()) };
        Err(message.to_string_lossy().into_owned())
    }

    pub fn symbol(self, name: &CStr) -> Option<usize> {
        // SAFETY: `close` promises that no handle is used after it.
        unsafe { look_up(self.0.as_ptr(), name) }
    }

    /// # Safety
    /// No copy of this handle is used again, nor any address found through it.
    pub unsafe fn close(self) {
        // SAFETY: the caller's promise.
        unsafe { libc::dlclose(self.0.as_ptr()) };
    }
}

/// Whether a library was built for another kind of processor. The dynamic linker says that such a file doesn't exist.
pub fn is_for_another_processor(library: &Path) -> bool {
    let machine = |file: &Path| {
        let mut header = [0; 20];
        File::open(file).ok()?.read_exact(&mut header).ok()?;
        header.starts_with(b"\x7fELF").then_some([header[18], header[19]])
    };
    machine(library).zip(machine(Path::new("/proc/self/exe"))).is_some_and(|(its, ours)| its != ours)
}

/// Searches the executable, its dependencies and every [`Visibility::Global`] library.
pub fn global_symbol(name: &CStr) -> Option<usize> {
    // SAFETY: this handle is always open.
    unsafe { look_up(libc::RTLD_DEFAULT, name) }
}

/// # Safety
/// The handle is open.
unsafe fn look_up(handle: *mut c_void, name: &CStr) -> Option<usize> {
    // SAFETY: the caller's promise.
    let address = unsafe { libc::dlsym(handle, name.as_ptr()) };
    (!address.is_null()).then_some(address as usize)
}
