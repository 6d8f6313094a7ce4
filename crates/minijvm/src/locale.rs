//! The JDK encodes file names in the locale's character set. In the `C` locale of most containers that is ASCII, and
//! `java` finds no class in a folder called `café`.

use std::env;
use std::ffi::OsString;

use minijvm_sys::locale;

/// Moves from an ASCII locale to `C.UTF-8` if the command has other letters in it.
///
/// # Safety
/// The process has one thread.
pub unsafe fn widen_for(words: &[String]) {
    let [folder, binary] = [env::current_dir(), env::current_exe()].map(|path| path.unwrap_or_default().into());
    let [class_path, java_home] = ["CLASSPATH", "JAVA_HOME"].map(|name| env::var_os(name).unwrap_or_default());
    let paths: [OsString; 4] = [folder, binary, class_path, java_home];
    if words.iter().all(|word| word.is_ascii()) && paths.iter().all(|path| path.is_ascii()) {
        return;
    }
    // SAFETY: the caller's promise.
    unsafe {
        if locale::adopt_and_test_for_ascii() {
            env::set_var("LC_ALL", "C.UTF-8");
        }
    }
}
