//! The instructions by which handlers order their accesses to shared memory. A run under an emulator passes without them.

use minijvm_interpreter::optimizing::{Form, Mode, Operation};

use super::listing::{Function, Instruction, Listing};
use super::rules::COMPARE_AND_SWAP;

/// The dispatch table, as it is when the program starts.
pub struct Table<'a> {
    pub address: u64,
    pub listing: &'a Listing<'a>,
}

impl Table<'_> {
    /// How many instructions of a kind there are in each handler of an operation, one for each mode.
    fn counts(&self, operation: Operation, is_counted: fn(&Instruction) -> bool) -> impl Iterator<Item = usize> {
        // A call's mode counts its arguments, and a getter with no receiver only throws.
        let first = u8::from(operation.form() == Form::Call);
        let modes = (first..Mode::COUNT as u8).map(Mode).filter(move |&mode| operation.supports(mode));
        modes.map(move |mode| self.handler(operation, mode).instructions.iter().filter(|it| is_counted(it)).count())
    }

    fn handler(&self, operation: Operation, mode: Mode) -> &Function<'_> {
        let opcode = operation as u64 * u64::from(Mode::COUNT) + u64::from(mode.0);
        let handler = self.listing.function_in_slot(self.address + 8 * opcode);
        handler.unwrap_or_else(|| panic!("{operation:?} has no handler for {mode:?}"))
    }

    fn assert_each_has(&self, operations: Vec<Operation>, what: &str, is_it: fn(&Instruction) -> bool) {
        for operation in operations {
            assert!(self.counts(operation, is_it).all(|count| count > 0), "a handler of {operation:?} has no {what}");
        }
    }
}

/// The operations whose names have one of `verbs` and one of `kinds` in them.
fn named(verbs: &[&str], kinds: &[&str]) -> Vec<Operation> {
    let has_any = |operation: &Operation, words: &[&str]| words.iter().any(|word| name(*operation).contains(word));
    let found: Vec<_> = Operation::ALL.iter().copied().filter(|it| has_any(it, verbs) && has_any(it, kinds)).collect();
    assert!(!found.is_empty(), "no operation is named with {verbs:?} and {kinds:?}");
    found
}

fn name(operation: Operation) -> String {
    format!("{operation:?}")
}

/// Every plain load acquires here, and every store releases.
pub fn check_x86_64(table: &Table) {
    let exchanges = |it: &Instruction| it.mnemonic == "xchg" && it.operands.contains('(');
    table.assert_each_has(named(&["Put"], &["Volatile"]), "exchange", exchanges);
    table.assert_each_has(vec![Operation::Lock, Operation::Unlock], "locked instruction", |it| it.mnemonic == "lock");
}

pub fn check_aarch64(table: &Table) {
    let stores = named(&["Put", "Store"], &["Ref", "Volatile"]);
    table.assert_each_has(stores, "store that releases", |it| it.mnemonic.starts_with("stlr"));
    table.assert_each_has(vec![Operation::Lock, Operation::Unlock], "ordered compare-and-swap", |it| {
        it.mnemonic == "casal" || it.operands.contains(COMPARE_AND_SWAP)
    });

    // The same load of a plain `int` acquires too: the next opcode, and perhaps a class's mirror.
    let acquires = |it: &Instruction| it.mnemonic.starts_with("lda");
    for load in named(&["Get", "Load"], &["Ref", "Volatile"]) {
        let untyped = name(load).replace("Volatile", "");
        let stem = untyped.trim_end_matches(char::is_lowercase).trim_end_matches(char::is_uppercase);
        let plain = *Operation::ALL.iter().find(|&&it| name(it) == format!("{stem}Int")).unwrap();
        assert!(table.counts(load, acquires).min() > table.counts(plain, acquires).max(), "{load:?} doesn't acquire");
    }
}
