//! The system properties that the VM supplies. The JDK's own C code adds those of the machine and the user.

use std::env;
use std::path::PathBuf;

use minijvm_sys::encoding;

use crate::jdk;
use crate::library::boot_classes;
use crate::old::boot_path;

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
    let boot_libraries = added.fold(encoding::decode(&jdk.native_folder), |path, (_, more)| format!("{path}:{more}"));
    let library_path = user_libraries + &LIBRARY_PATH.replace("ARCH", env::consts::ARCH);
    let defaults = [("java.home", home), ("java.class.path", class_path), ("java.library.path", library_path)];
    let specification = format!("{}{}", if jdk.capabilities.modules { "" } else { "1." }, jdk.version);
    let fixed = [
        (BOOT_LIBRARY_PATH, boot_libraries),
        ("java.vm.name", "minijvm".into()),
        ("java.vm.vendor", "minijvm".into()),
        ("java.vm.version", env!("CARGO_PKG_VERSION").into()),
        ("java.vm.info", "interpreted mode".into()),
        ("java.vm.specification.name", "Java Virtual Machine Specification".into()),
        ("java.vm.specification.vendor", "Oracle Corporation".into()),
        ("java.vm.specification.version", specification),
        ("sun.java.launcher", "SUN_STANDARD".into()),
        ("jdk.debug", "release".into()),
    ];
    let boot_class_path = match boot_classes().path() {
        Some(path) => {
            Some((boot_path::PROPERTY, join(&Vec::from_iter(path.paths().chain(&options.boot_class_path).cloned()))))
        }
        None => (!options.boot_class_path.is_empty()).then(|| (BOOT_CLASS_PATH, join(&options.boot_class_path))),
    };
    let without_modules = (!jdk.capabilities.modules).then(|| boot_path::default_properties(&jdk.home));
    let chosen = options.properties.iter().filter(|(key, _)| key != BOOT_CLASS_PATH);
    let chosen = chosen.map(|(key, value)| (key.as_str(), value.clone()));
    let all = defaults
        .into_iter()
        .chain(without_modules.into_iter().flatten())
        .chain(chosen)
        .chain(fixed)
        .chain(boot_class_path);
    all.map(|(key, value)| (key.to_owned(), value)).collect()
}
