//! Loading native libraries. `System.loadLibrary` gets here through libjava, which also runs `JNI_OnLoad`.

use std::env::consts::ARCH;
use std::ffi::{CStr, CString, OsStr, c_char};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::sync::OnceLock;

use minijvm_interpreter::Thread;
use minijvm_sys::library::{self, Library, Visibility};

use crate::jdk;

/// The VM looks in this library itself, because the Java code that loads libraries depends on it.
static LIBJAVA: OnceLock<Library> = OnceLock::new();

pub(crate) fn open_libjava() -> Result<(), String> {
    // The JDK's other libraries import from it without naming it.
    let library = open_jdk_library("libjava.so", Visibility::Global)?;
    LIBJAVA.get_or_init(|| library);
    Ok(())
}

pub(crate) fn libjava_symbol(name: &CStr) -> Option<usize> {
    LIBJAVA.get()?.symbol(name)
}

/// Opens one of the libraries in the JDK's own folder.
fn open_jdk_library(name: &str, visibility: Visibility) -> Result<Library, String> {
    // A library looks for its dependencies near the path that it was opened by, so that must not be a link in a home.
    let path = jdk().native_folder.join(name);
    let path = path.canonicalize().map_err(|error| format!("{}: {error}", path.display()))?;
    let text = CString::new(path.as_os_str().as_bytes()).map_err(|error| error.to_string())?;
    open_with_dependencies(&text, visibility).map_err(|error| match library::is_for_another_processor(&path) {
        true => format!("{} is a JDK for another processor: name one for {ARCH}", jdk().home.display()),
        false => error,
    })
}

/// `java` carries the JDK's folder of libraries as its RPATH, so there a library can depend on `libjawt.so` and the
/// like by name. Here each such dependency is opened when the dynamic linker misses it.
fn open_with_dependencies(path: &CStr, visibility: Visibility) -> Result<Library, String> {
    let mut supplied = Vec::new();
    loop {
        // SAFETY: a library of the JDK or the program is trusted, as all native code is.
        let error = match unsafe { Library::open(path, visibility) } {
            Ok(library) => return Ok(library),
            Err(error) => error,
        };
        // The message begins with the name that the linker failed on. The rest depends on the locale.
        let missing = error.split(':').next().unwrap_or_default().to_owned();
        if missing.contains('/') || supplied.contains(&missing) || !jdk().native_folder.join(&missing).is_file() {
            return Err(explain(&error));
        }
        open_jdk_library(&missing, Visibility::Local)?;
        supplied.push(missing);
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
    let error = match open_with_dependencies(path, Visibility::Local) {
        Ok(library) => return Some(library),
        Err(error) => error,
    };
    if !jdk().capabilities.library_failure_flag || throw_on_failure != 0 {
        let mut message = format!("{}: {error}", path.to_string_lossy());
        if library::is_for_another_processor(Path::new(OsStr::from_bytes(path.to_bytes()))) {
            message += " (Possible cause: it was built for another kind of processor)";
        }
        // SAFETY: libjava calls this from a native method, so the thread stays attached and is in native code.
        unsafe { minijvm_jni::throw_from_c(Thread::current()?, "java/lang/UnsatisfiedLinkError", &message) };
    }
    None
}

#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_UnloadLibrary(library: Library) {
    // SAFETY: the library's class loader is gone, and with it every method that was bound to the library.
    unsafe { library.close() };
}

/// libnet passes no library, which means all of them.
#[unsafe(no_mangle)]
unsafe extern "C" fn JVM_FindLibraryEntry(library: Option<Library>, name: *const c_char) -> usize {
    // SAFETY: the caller passes a terminated name.
    let name = unsafe { CStr::from_ptr(name) };
    let address = match library {
        Some(library) => library.symbol(name),
        None => library::global_symbol(name),
    };
    // A library with no `JNI_OnLoad` inherits libjava's, which at most insists on the HotSpot of its own update.
    let is_inherited = name == c"JNI_OnLoad" && address == libjava_symbol(name);
    if is_inherited { 0 } else { address.unwrap_or(0) }
}

#[unsafe(no_mangle)]
extern "C" fn JVM_LoadZipLibrary() -> Option<Library> {
    open_jdk_library("libzip.so", Visibility::Local).ok()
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
