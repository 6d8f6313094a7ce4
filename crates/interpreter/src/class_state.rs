//! What the interpreter keeps for each class, and for each of its revisions.

use std::sync::OnceLock;

use hashbrown::HashMap;
use minijvm_classfile::Kind;
use minijvm_heap::Root;
use minijvm_loader::{Class, Method, Revision};
use parking_lot::Mutex;

use crate::locks::InitializationLock;

#[derive(Default)]
pub(crate) struct ClassState {
    pub initialization: InitializationLock,
    /// If its initialization failed, the cause that each later `NoClassDefFoundError` gets.
    pub failure: OnceLock<Root>,
}

#[derive(Default)]
pub(crate) struct PoolState {
    /// What its dynamic constants and call sites were linked to.
    pub linkages: Mutex<HashMap<Key, Outcome>>,
    /// The cell that code loads each constant object from, by pool entry. Every translation of a method shares it.
    pub constant_roots: Mutex<HashMap<u16, Root>>,
}

pub(crate) fn of(class: &Class) -> &ClassState {
    class.extension()
}

pub(crate) fn of_pool(revision: &Revision) -> &PoolState {
    revision.extension()
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Entry(u16),
    /// Each `invokedynamic` instruction is a call site of its own.
    Instruction(Method, u16),
}

/// What a call site calls.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub method: Method,
    pub appendix: Option<Root>,
}

#[derive(Clone, Copy)]
pub(crate) enum Outcome {
    Number(Kind, u64),
    Object(Root),
    Call(Target),
    Failed(Root),
}
