//! Judges each call in a handler.
//!
//! A handler may call a leaf intrinsic through a pointer, and the functions named here. It may not call what it read
//! from a dispatch table, and after any call it must still leave by a jump.

use std::collections::{BTreeMap, HashSet};

use super::listing::{Function, Instruction, Listing};

/// What the compiler calls for `%` on floating-point numbers and for a lock's compare-and-swap, and what takes a sample
/// after an intrinsic.
const HELPERS: [&str; 5] =
    ["fmod", "fmodf", "__umodti3", COMPARE_AND_SWAP, "minijvm_interpreter::execute::calls::probe_intrinsic"];
pub const COMPARE_AND_SWAP: &str = "__aarch64_cas4_acq_rel";
/// These never return.
const PANICS: [&str; 4] =
    ["core::panicking::", "core::option::unwrap_failed", "core::option::expect_failed", "core::slice::index::"];

/// What is known of the value in a register or a stack slot.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Value<'text> {
    /// The dispatch table that was passed.
    Table,
    /// The address of a static, which may be another table.
    Static,
    Handler,
    Function(&'text str),
    /// What a load of 16 bits acquired.
    Opcode,
}

pub type Known<'text> = BTreeMap<String, Value<'text>>;

/// Where execution goes after an instruction.
pub enum Flow {
    Next,
    Call,
    Jump,
    /// To its target or to the next one.
    Branch,
    Return,
    Trap,
}

pub trait Processor {
    /// The register in which a handler receives the dispatch table: that of its fifth argument.
    const TABLE_ARGUMENT: &str;

    fn is_lost_in_a_call(place: &str) -> bool;
    fn flow(mnemonic: &str) -> Flow;
    fn pointer_called<'text>(
        call: &Instruction,
        known: &Known<'text>,
        listing: &Listing<'text>,
    ) -> Option<Value<'text>>;
    /// Notes what an instruction leaves in registers and stack slots, or says what is wrong with it.
    fn follow<'text>(
        instruction: &Instruction,
        known: &mut Known<'text>,
        listing: &Listing<'text>,
    ) -> Result<(), String>;
}

/// One path through a handler, as far as the instruction at `index`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Path<'text> {
    index: usize,
    has_called: bool,
    known: Known<'text>,
}

/// Follows every path from the handler's start, and describes the first fault.
pub fn check<'text, P: Processor>(handler: &Function<'text>, listing: &Listing<'text>) -> Result<(), String> {
    let start = Path { index: 0, has_called: false, known: [(P::TABLE_ARGUMENT.into(), Value::Table)].into() };
    let (mut pending, mut seen) = (vec![start], HashSet::new());
    while let Some(mut path) = pending.pop() {
        let Some(instruction) = handler.instructions.get(path.index) else { continue };
        if !seen.insert(path.clone()) {
            continue;
        }
        let fault = |what: &str| Err(format!("the instruction at {:x} {what}", instruction.address));
        match P::flow(instruction.mnemonic) {
            Flow::Return if path.has_called => return fault("returns after a call"),
            Flow::Return | Flow::Trap => continue,
            Flow::Call => {
                let named = instruction.target().map(|(_, symbol)| Value::Function(symbol.trim_end_matches("@plt")));
                match named.or_else(|| P::pointer_called(instruction, &path.known, listing)) {
                    Some(Value::Function(name)) if PANICS.iter().any(|start| name.starts_with(start)) => continue,
                    Some(Value::Function(name)) if !HELPERS.contains(&name) => return fault(&format!("calls {name}")),
                    Some(Value::Function(_)) | None => path.has_called = true,
                    Some(_) => return fault("calls through a dispatch table"),
                }
                path.known.retain(|place, _| !P::is_lost_in_a_call(place));
            }
            flow @ (Flow::Jump | Flow::Branch) => {
                let index_of = |(target, _)| handler.instructions.iter().position(|it| it.address == target);
                pending.extend(instruction.target().and_then(index_of).map(|index| Path { index, ..path.clone() }));
                if matches!(flow, Flow::Jump) {
                    continue;
                }
            }
            Flow::Next => P::follow(instruction, &mut path.known, listing).or_else(|what| fault(&what))?,
        }
        pending.push(Path { index: path.index + 1, ..path });
    }
    Ok(())
}

/// For testing the rules: the fault of a handler whose instructions, split by `;`, are at the addresses 0, 1, 2 and so on.
pub fn fault_in<P: Processor>(instructions: &str) -> Option<String> {
    const RELOCATIONS: &str = "0900 RELATIVE  *ABS*+0x0800\n0908 GLOB_DAT  memcpy@GLIBC_2.14";
    let lines = instructions.split("; ").enumerate().map(|(address, text)| format!("  {address:x}:\t{text}\n"));
    let code = format!("0000 <handler>:\n{}\n0800 <fmod>:\n  800:\tret\n", lines.collect::<String>());
    let listing = Listing::parse(&code, RELOCATIONS);
    check::<P>(&listing.functions[0], &listing).err()
}
