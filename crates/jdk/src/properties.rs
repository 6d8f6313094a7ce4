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
    let chosen = jdk().options.properties.iter().filter(|(key, _)| key != BOOT_CLASS_PATH);
    let chosen = chosen.map(|(key, value)| (key.as_str(), value.clone()));
    let all = defaults().into_iter().chain(chosen).chain(fixed());
    all.map(|(key, value)| (key.to_owned(), value)).collect()
}

/// Those that the user may replace.
fn defaults<'k>() -> Vec<(&'k str, String)> {
    let options = &jdk().options;
    let runs_module = options.property("jdk.module.main").is_some();
    let class_path = if options.class_path.is_empty() && !runs_module { ".".into() } else { join(&options.class_path) };
    let user_libraries = env::var_os("LD_LIBRARY_PATH").map(|path| encoding::decode(path) + ":").unwrap_or_default();
    let mut defaults = vec![
        ("java.home", encoding::decode(&jdk().home)),
        ("java.class.path", class_path),
        ("java.library.path", user_libraries + &LIBRARY_PATH.replace("ARCH", env::consts::ARCH)),
    ];
    if !jdk().capabilities.modules {
        defaults.extend(boot_path::default_properties(&jdk().home));
    }
    defaults
}

/// Those that describe the VM.
fn fixed<'k>() -> Vec<(&'k str, String)> {
    let options = &jdk().options;
    // A user can add to this path, but the JDK's own libraries stay first.
    let added = options.properties.iter().filter(|(key, _)| key == BOOT_LIBRARY_PATH);
    let boot_libraries = added.fold(encoding::decode(&jdk().native_folder), |path, (_, more)| format!("{path}:{more}"));
    let mut fixed = vec![
        (BOOT_LIBRARY_PATH, boot_libraries),
        ("java.vm.name", "minijvm".into()),
        ("java.vm.vendor", "minijvm".into()),
        ("java.vm.version", env!("CARGO_PKG_VERSION").into()),
        ("java.vm.info", "interpreted mode".into()),
        ("java.vm.specification.name", "Java Virtual Machine Specification".into()),
        ("java.vm.specification.vendor", "Oracle Corporation".into()),
        ("java.vm.specification.version", jdk().capabilities.specification_version.into()),
        ("sun.java.launcher", "SUN_STANDARD".into()),
        ("jdk.debug", "release".into()),
    ];
    if let Some(path) = boot_classes().path() {
        fixed.push((boot_path::PROPERTY, join(path.paths().chain(&options.boot_class_path))));
    } else if !options.boot_class_path.is_empty() {
        fixed.push((BOOT_CLASS_PATH, join(&options.boot_class_path)));
    }
    fixed
}

fn join<'p>(paths: impl IntoIterator<Item = &'p PathBuf>) -> String {
    paths.into_iter().map(encoding::decode).collect::<Vec<_>>().join(":")
}
