//! The reader of jars and their manifests.
#![no_main]

use std::hint::black_box;

use minijvm_classpath::{BOOTSTRAP_VIEW, Entry, Jar};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    for release in [BOOTSTRAP_VIEW, 17] {
        let Ok(jar) = Jar::open(file.path(), release) else { continue };
        black_box(jar.attribute("Main-Class"));
        let entry = Entry::Jar(jar);
        for name in entry.class_names().unwrap_or_default() {
            black_box(entry.find(&name).is_ok());
        }
    }
});
