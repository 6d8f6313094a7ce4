//! The JDK encodes file names in the locale's character set. In the `C` locale of most containers that is ASCII, and
//! `java` finds no class in a folder called `café`.

use std::ffi::OsString;
use std::path::Path;
use std::{env, fs};

use minijvm_sys::locale;

use crate::home;

/// Moves from an ASCII locale to `C.UTF-8` if the command has other letters in it.
///
/// # Safety
/// The process has one thread.
pub unsafe fn widen_for(words: &[String]) {
    let [folder, binary] = [env::current_dir(), env::current_exe()].map(|path| path.unwrap_or_default().into());
    let [class_path, java_home] = ["CLASSPATH", "JAVA_HOME"].map(|name| env::var_os(name).unwrap_or_default());
    // The JDK loads its libraries by their real paths, to which a home only has links.
    let jdk_behind = |home: &Path| fs::read_link(home.join("release")).unwrap_or_default().into();
    let linked_jdk = jdk_behind(home::own_folder().unwrap_or(Path::new(&java_home)));
    let paths: [OsString; 5] = [folder, binary, class_path, java_home, linked_jdk];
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
