//! Bytecode verification (JVMS 4.9, 4.10).
//!
//! The interpreter checks no types, so memory safety rests on this module. Two drivers share one description of what
//! each instruction does to a frame (`effects`): `checking` follows the stack maps that a compiler wrote, and
//! `inference` works the frames out for old classes that have none.
#![forbid(unsafe_code)]

mod checking;
mod classes;
mod constraints;
mod effects;
mod failure;
mod frame;
mod hierarchy;
mod inference;
mod members;
mod method;
mod stack_map;
mod subroutines;
mod symbols;
#[cfg(test)]
mod tests;
mod types;

use minijvm_classfile::ClassFile;

pub use failure::{Rejection, VerifyFailure};
pub use hierarchy::{ClassId, Hierarchy, Unloadable};

use classes::Classes;
use method::{Algorithm, MethodVerifier};
use symbols::Symbols;

/// Verifies every method of a class that has passed the format checks, and stops at the first failure.
pub fn verify_class(file: &ClassFile, hierarchy: &mut dyn Hierarchy) -> Result<(), VerifyFailure> {
    failures(file, hierarchy, 1).pop().map_or(Ok(()), Err)
}

/// The failure of each method that has one, up to `limit` of them.
pub fn failures(file: &ClassFile, hierarchy: &mut dyn Hierarchy, limit: usize) -> Vec<VerifyFailure> {
    let mut classes = Classes::new(file, hierarchy);
    let mut symbols = Symbols::new(file);
    let mut run = |algorithm| -> Vec<_> {
        let verify = |slot| MethodVerifier::verify(file, slot, algorithm, &mut classes, &mut symbols).err();
        (0..file.methods().len()).filter_map(verify).take(limit).collect()
    };
    match file.version().major {
        ..50 => run(Algorithm::Inference),
        // Tools of the Java 6 era rewrote code without its stack maps, so that version gets a second chance.
        50 => match run(Algorithm::Checking) {
            found if matches!(found.first(), Some(VerifyFailure::Rejected(_))) => run(Algorithm::Inference),
            found => found,
        },
        _ => run(Algorithm::Checking),
    }
}
