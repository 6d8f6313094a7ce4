//! The system properties that the VM supplies. The JDK's own C code adds those of the machine and the user.

use std::env;
use std::path::PathBuf;

use minijvm_sys::encoding;

use crate::jdk;

const BOOT_CLASS_PATH: &str = "jdk.boot.class.path.append";
const BOOT_LIBRARY_PATH: &str = "sun.boot.library.path";

/// Where Linux keeps libraries, searched after `LD_LIBRARY_PATH`. It includes Debian's folders for JNI libraries.
const LIBRARY_PATH: &str = "/usr/java/packages/lib:/usr/lib/ARCH-linux-gnu/jni:/lib/ARCH-linux-gnu:\
    /usr/lib/ARCH-linux-gnu:/usr/lib/jni:/usr/lib64:/lib64:/lib:/usr/lib";

/// Keys and values, of which the last with a key counts.
pub(crate) fn initial() -> Vec<(String, String)> {
    let (jdk, options) = (jdk(), &jdk().options);
    let home = encoding::decode(&jdk.home);
    let join = |paths: &[PathBuf]| paths.iter().map(encoding::decode).collect::<Vec<_>>().join(":");
    let user_libraries = env::var_os("LD_LIBRARY_PATH").map(|path| encoding::decode(path) + ":").unwrap_or_default();
    let runs_module = options.property("jdk.module.main").is_some();
    let class_path = if options.class_path.is_empty() && !runs_module { ".".into() } else { join(&options.class_path) };
    // A user can add to this path, but the JDK's own libraries stay first.
    let added = options.properties.iter().filter(|(key, _)| key == BOOT_LIBRARY_PATH);
    let boot_libraries = added.fold(format!("{home}/lib"), |path, (_, more)| format!("{path}:{more}"));
    let library_path = user_libraries + &LIBRARY_PATH.replace("ARCH", env::consts::ARCH);
    let defaults = [("java.home", home), ("java.class.path", class_path), ("java.library.path", library_path)];
    let fixed = [
        (BOOT_LIBRARY_PATH, boot_libraries),
        ("java.vm.name", "minijvm".into()),
        ("java.vm.vendor", "minijvm".into()),
        ("java.vm.version", env!("CARGO_PKG_VERSION").into()),
        ("java.vm.info", "interpreted mode".into()),
        ("java.vm.specification.name", "Java Virtual Machine Specification".into()),
        ("java.vm.specification.vendor", "Oracle Corporation".into()),
        ("java.vm.specification.version", jdk.version.to_string()),
        ("sun.java.launcher", "SUN_STANDARD".into()),
        ("jdk.debug", "release".into()),
    ];
    let appended = (!options.boot_class_path.is_empty()).then(|| (BOOT_CLASS_PATH, join(&options.boot_class_path)));
    let chosen = options.properties.iter().filter(|(key, _)| key != BOOT_CLASS_PATH);
    let chosen = chosen.map(|(key, value)| (key.as_str(), value.clone()));
    let all = defaults.into_iter().chain(chosen).chain(fixed).chain(appended);
    all.map(|(key, value)| (key.to_owned(), value)).collect()
}
