//! The jars in which a JDK without modules keeps its classes.

use std::path::{Path, PathBuf};

use minijvm_classpath::{BOOTSTRAP_VIEW, ClassPath, Entry, SourceError};
use parking_lot::Mutex;

/// Most of the class library, within the runtime's folder.
pub(crate) const RUNTIME_JAR: &str = "lib/rt.jar";

/// HotSpot's boot class path, of which a JDK need not have every part.
const BOOT: [&str; 8] = [
    "lib/resources.jar",
    RUNTIME_JAR,
    "lib/sunrsasign.jar",
    "lib/jsse.jar",
    "lib/jce.jar",
    "lib/charsets.jar",
    "lib/jfr.jar",
    "classes",
];

/// Zulu's `rt.jar` needs this one, and its HotSpot adds it.
const OF_A_VENDOR: &str = "lib/cat.jar";

/// What a JDK ships in `lib/ext`. Any other jar there is the user's.
const EXTENSIONS: [&str; 9] =
    ["cldrdata", "dnsns", "jaccess", "localedata", "nashorn", "sunec", "sunjce_provider", "sunpkcs11", "zipfs"];

pub(crate) fn boot(home: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::from(BOOT.map(|name| home.join(name)));
    if home.join(OF_A_VENDOR).exists() {
        paths.insert(BOOT.len() - 1, home.join(OF_A_VENDOR));
    }
    paths
}

pub(crate) fn extensions(home: &Path) -> impl Iterator<Item = PathBuf> {
    EXTENSIONS.iter().map(move |name| home.join(format!("lib/ext/{name}.jar")))
}

pub(crate) fn class_names(home: &Path) -> Result<Vec<String>, SourceError> {
    ClassPath::open(boot(home), BOOTSTRAP_VIEW).class_names()
}

/// Opens a jar or folder for good. Discovery and boot both need `rt.jar`, whose index takes milliseconds to make.
pub(crate) fn open_once(path: &Path) -> Result<&'static Entry, SourceError> {
    static OPENED: Mutex<Vec<&'static Entry>> = Mutex::new(Vec::new());
    let mut opened = OPENED.lock();
    if let Some(entry) = opened.iter().find(|entry| entry.path() == path) {
        return Ok(entry);
    }
    let entry = Box::leak(Box::new(Entry::open(path, BOOTSTRAP_VIEW)?));
    opened.push(entry);
    Ok(entry)
}
