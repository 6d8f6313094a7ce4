//! The reader of the JDK's `lib/modules`.
#![no_main]

use std::hint::black_box;

use minijvm_classpath::Jimage;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(image) = Jimage::parse("modules".as_ref(), bytes) else { return };
    for name in image.class_names().unwrap_or_default().iter().map(String::as_str).chain(["java/lang/Object", "a/B"]) {
        black_box(image.class(name).is_ok());
    }
});
