//! Loading native libraries. `System.loadLibrary` gets here through libjava, which also runs `JNI_OnLoad`.

use std::ffi::{CStr, CString, c_char, c_int, c_void};
use std::os::unix::ffi::OsStringExt;
use std::ptr::NonNull;

use minijvm_interpreter::Thread;

/// A handle from `dlopen`.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(crate) struct Library(NonNull<c_void>);

// SAFETY: the dynamic linker's functions take a handle on any thread.
unsafe impl Send for Library {}
// SAFETY: as above.
unsafe impl Sync for Library {}

impl Library {
    pub(crate) fn open(path: &CStr, flags: c_int) -> Result<Library, String> {
        // SAFETY: the path is terminated; a library's constructors are trusted, as all native code is.
        let handle = unsafe { libc::dlopen(path.as_ptr(), libc::RTLD_LAZY | flags) };
        NonNull::new(handle).map(Library).ok_or_else(|| {
            // SAFETY: after a failure, `dlerror` gives this thread's message.
            explain(&unsafe { CStr::from_ptr(libc::dlerror()) }.to_string_lossy())
        })
    }

    pub(crate) fn symbol(self, name: &CStr) -> Option<usize> {
        // SAFETY: the handle is open and the name is terminated.
        Some(unsafe { libc::dlsym(self.0.as_ptr(), name.as_ptr()) } as usize).filter(|&address| address != 0)
    }
}

/// Says so if the dynamic linker's complaint is about something that the VM should have exported.
fn explain(error: &str) -> String {
    match error.split_once(": undefined symbol: ") {
        Some((library, symbol)) if ["JVM_", "JNI_", "jio_"].iter().any(|prefix| symbol.starts_with(prefix)) => {
            let symbol = symbol.split(',').next().unwrap_or(symbol);
            format!("{library} needs the VM function {symbol}, which this version of minijvm does not provide")
        }
        _ => error.to_owned(),
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_LoadLibrary(path: *const c_char, throw_on_failure: u8) -> Option<Library> {
    // SAFETY: libjava passes a terminated path.
    let path = unsafe { CStr::from_ptr(path) };
    let error = match Library::open(path, 0) {
        Ok(library) => return Some(library),
        Err(error) => error,
    };
    if throw_on_failure != 0 {
        let message = format!("{}: {error}", path.to_string_lossy());
        minijvm_jni::throw_from_c(Thread::current()?, "java/lang/UnsatisfiedLinkError", &message);
    }
    None
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_UnloadLibrary(library: Library) {
    // SAFETY: the library's class loader is gone, and with it every method that was bound to the library.
    unsafe { libc::dlclose(library.0.as_ptr()) };
}

/// A null handle is `RTLD_DEFAULT`, which libnet passes.
#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_FindLibraryEntry(handle: *mut c_void, name: *const c_char) -> *mut c_void {
    // SAFETY: the caller keeps `dlsym`'s rules.
    unsafe { libc::dlsym(handle, name) }
}

#[unsafe(no_mangle)]
extern "C" fn JVM_LoadZipLibrary() -> Option<Library> {
    let path = CString::new(crate::jdk().home.join("lib/libzip.so").into_os_string().into_vec()).ok()?;
    Library::open(&path, 0).ok()
}

#[cfg(test)]
mod tests {
    use super::explain;

    #[test]
    fn a_missing_export_is_named() {
        assert_eq!(
            explain("/jdk/lib/libjava.so: undefined symbol: JVM_Novel, version SUNWprivate_1.1"),
            "/jdk/lib/libjava.so needs the VM function JVM_Novel, which this version of minijvm does not provide"
        );
        assert_eq!(explain("/a.so: undefined symbol: sqrt"), "/a.so: undefined symbol: sqrt");
    }
}
