//! Takes any bytes through the parser, the verifier and the translator. The fuzz targets use this too.

use minijvm_interpreter::{Thread, Thrown, plain_translation};
use minijvm_loader::{Class, Definition, Hidden};

/// How far some bytes got.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Reached {
    Parser,
    Verifier,
    Translator,
}

/// Panics if verified code turns out not to be translatable, other than by passing a limit.
pub fn exercise(thread: &Thread, bytes: &[u8]) -> Reached {
    // A hidden class may have any name any number of times, and is unloaded when it is dropped.
    let definition =
        Definition { bytes: bytes.to_vec().into(), hidden: Some(Hidden::default()), ..Definition::default() };
    let refused = |stage| {
        let error = Class::of_handle(thread.take_exception().expect("a refusal is an exception"));
        assert!(error.ancestry().any(|class| class.name() == "java/lang/LinkageError"), "refused with {error}");
        stage
    };
    let class = match thread.registry().boot().define(thread, definition) {
        Ok(class) => class,
        Err(Thrown) => return refused(Reached::Parser),
    };
    if let Err(Thrown) = minijvm_linker::link(thread, class) {
        return refused(Reached::Verifier);
    }
    for method in class.methods().filter(|method| method.code().is_some()) {
        if let Err(why) = plain_translation(thread.mutator(), method) {
            assert!(!why.to_string().contains("malformed"), "{method} is verified, but {why}");
        }
    }
    Reached::Translator
}
