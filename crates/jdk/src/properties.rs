//! The system properties that the VM supplies. The JDK's own C code adds those of the machine and the user.

use crate::jdk;

/// Where Linux keeps libraries, searched after `LD_LIBRARY_PATH`. It includes Debian's folders for JNI libraries.
const LIBRARY_PATH: &str = "/usr/java/packages/lib:/usr/lib/x86_64-linux-gnu/jni:/lib/x86_64-linux-gnu:\
    /usr/lib/x86_64-linux-gnu:/usr/lib/jni:/usr/lib64:/lib64:/lib:/usr/lib";

/// Keys and values, of which the last with a key counts.
pub(crate) fn initial() -> Vec<(String, String)> {
    let (jdk, options) = (jdk(), &jdk().options);
    let home = jdk.home.display();
    let join =
        |paths: &[std::path::PathBuf]| paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(":");
    let user_libraries = std::env::var("LD_LIBRARY_PATH").map(|path| path + ":").unwrap_or_default();
    let runs_module = options.property("jdk.module.main").is_some();
    let class_path = if options.class_path.is_empty() && !runs_module { ".".into() } else { join(&options.class_path) };
    let mut properties = vec![
        ("java.home", home.to_string()),
        ("java.class.path", class_path),
        ("java.library.path", user_libraries + LIBRARY_PATH),
        ("sun.boot.library.path", format!("{home}/lib")),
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
    if !options.boot_class_path.is_empty() {
        properties.push(("jdk.boot.class.path.append", join(&options.boot_class_path)));
    }
    let own = properties.into_iter().map(|(key, value)| (key.to_owned(), value));
    own.chain(options.properties.iter().cloned()).collect()
}
