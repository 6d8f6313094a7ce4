//! The reader of a tool's requests. It must give the same result however the bytes are cut into reads.
#![no_main]

use std::io::BufReader;

use minijvm_agents::Request;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    assert_eq!(Request::read(bytes), Request::read(BufReader::with_capacity(1, bytes)));
});
