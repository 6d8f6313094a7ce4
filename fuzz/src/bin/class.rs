//! Whole class files through the parser, the verifier and the translator.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| minijvm_fuzz::exercise(bytes));
