//! Judges each `call` in a handler.
//!
//! A handler may call a leaf intrinsic through a pointer, and the functions named here. It may not call what it read
//! from a dispatch table, and after any call it must still leave by a jump.

use std::collections::{BTreeMap, HashSet};

use super::listing::{Function, Instruction, Listing};

/// What the compiler calls for `%` on floating-point numbers, and what takes a sample after an intrinsic.
const HELPERS: [&str; 3] = ["fmod", "fmodf", "minijvm_interpreter::execute::calls::probe_intrinsic"];
/// These never return.
const PANICS: [&str; 4] =
    ["core::panicking::", "core::option::unwrap_failed", "core::option::expect_failed", "core::slice::index::"];

/// The register in which a handler receives the dispatch table: that of its fifth argument.
const TABLE_ARGUMENT: &str = "%r8";
const LOST_IN_A_CALL: [&str; 9] = ["%rax", "%rcx", "%rdx", "%rsi", "%rdi", "%r8", "%r9", "%r10", "%r11"];

/// What is known of the value in a register or a stack slot.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Value<'text> {
    /// The table that was passed, or the address of a static, which may be another table.
    Table,
    Handler,
    Function(&'text str),
}

/// One path through a handler, as far as the instruction at `index`.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Path<'text> {
    index: usize,
    has_called: bool,
    known: BTreeMap<String, Value<'text>>,
}

/// Follows every path from the handler's start, and describes the first fault.
pub fn check(handler: &Function, listing: &Listing) -> Result<(), String> {
    let start = Path { index: 0, has_called: false, known: [(TABLE_ARGUMENT.into(), Value::Table)].into() };
    let (mut pending, mut seen) = (vec![start], HashSet::new());
    while let Some(mut path) = pending.pop() {
        let Some(instruction) = handler.instructions.get(path.index) else { continue };
        if !seen.insert(path.clone()) {
            continue;
        }
        let fault = |what: &str| Err(format!("the instruction at {:x} {what}", instruction.address));
        match instruction.mnemonic {
            "ret" if path.has_called => return fault("returns after a call"),
            "ret" | "int3" | "ud2" => continue,
            "call" => {
                match path.callee(instruction, listing) {
                    Some(Value::Table | Value::Handler) => return fault("calls through a dispatch table"),
                    Some(Value::Function(name)) if PANICS.iter().any(|start| name.starts_with(start)) => continue,
                    Some(Value::Function(name)) if !HELPERS.contains(&name) => return fault(&format!("calls {name}")),
                    Some(Value::Function(_)) | None => path.has_called = true,
                }
                path.known.retain(|place, _| !LOST_IN_A_CALL.contains(&place.as_str()));
            }
            jump if jump.starts_with('j') => {
                let index_of = |(target, _)| handler.instructions.iter().position(|it| it.address == target);
                pending.extend(instruction.target().and_then(index_of).map(|index| Path { index, ..path.clone() }));
                if jump == "jmp" {
                    continue;
                }
            }
            _ => path.follow(instruction, listing),
        }
        pending.push(Path { index: path.index + 1, ..path });
    }
    Ok(())
}

impl<'text> Path<'text> {
    fn callee(&self, call: &Instruction<'text>, listing: &Listing<'text>) -> Option<Value<'text>> {
        match call.target() {
            Some((_, symbol)) => Some(Value::Function(symbol.trim_end_matches("@plt"))),
            None => self.read(call.operands.trim_start_matches('*'), call, listing),
        }
    }

    /// The value of a register, or of a memory operand such as `8(%base,%index,8)`.
    fn read(&self, operand: &str, instruction: &Instruction, listing: &Listing<'text>) -> Option<Value<'text>> {
        if operand.contains("(%rip)") {
            return Some(listing.function_in_slot(instruction.operands).map_or(Value::Table, Value::Function));
        }
        let entry = || self.points_into_table(operand).then_some(Value::Handler);
        self.known.get(operand).copied().or_else(entry)
    }

    fn points_into_table(&self, operand: &str) -> bool {
        operand.split(['(', ',', ')']).skip(1).any(|register| self.known.get(register) == Some(&Value::Table))
    }

    /// Notes what an instruction leaves in its last operand.
    fn follow(&mut self, instruction: &Instruction, listing: &Listing<'text>) {
        let operands = instruction.operands.split(' ').next().unwrap_or_default();
        let (source, target) = split_at_last_operand(operands);
        let value = match instruction.mnemonic {
            "mov" => self.read(source, instruction, listing),
            "lea" => (source.contains("(%rip)") || self.points_into_table(source)).then_some(Value::Table),
            name if name.starts_with("cmov") || name == "add" => {
                self.read(source, instruction, listing).or(self.known.get(target).copied())
            }
            name if ["cmp", "test", "push", "bt"].iter().any(|start| name.starts_with(start)) => return,
            _ => None,
        };
        match value {
            Some(value) => self.known.insert(whole_register(target), value),
            None => self.known.remove(&whole_register(target)),
        };
    }
}

fn split_at_last_operand(operands: &str) -> (&str, &str) {
    let end = if operands.ends_with(')') { operands.rfind('(').unwrap_or(0) } else { operands.len() };
    operands[..end].rfind(',').map_or(("", operands), |comma| (&operands[..comma], &operands[comma + 1..]))
}

/// A write to `%eax` or `%r8d` replaces all of `%rax` or `%r8`.
fn whole_register(operand: &str) -> String {
    match (operand.strip_prefix("%e"), operand.strip_suffix('d')) {
        (Some(name), _) => format!("%r{name}"),
        (_, Some(register)) => register.into(),
        _ => operand.into(),
    }
}

mod tests {
    use super::*;

    const RELOCATIONS: &str = "0900 R_X86_64_RELATIVE  *ABS*+0x0800\n0908 R_X86_64_GLOB_DAT  memcpy@GLIBC_2.14";
    const DISPATCH: &str = "mov (%rbx,%rax,8),%rax; jmp *%rax";

    /// The fault of a handler whose instructions, split by `;`, are at the addresses 0, 1, 2 and so on.
    fn fault(instructions: &str) -> Option<String> {
        let lines = instructions.split("; ").enumerate().map(|(address, text)| format!("  {address:x}:\t{text}\n"));
        let code = format!("0000 <handler>:\n{}\n0800 <fmod>:\n  800:\tret\n", lines.collect::<String>());
        let listing = Listing::parse(&code, RELOCATIONS);
        check(&listing.functions[0], &listing).err()
    }

    #[track_caller]
    fn assert_fault(instructions: &str, expected: &str) {
        assert_eq!(fault(instructions), Some(format!("the instruction at {expected}")));
    }

    #[test]
    fn leaves_and_helpers_may_be_called_before_a_jump() {
        for call in ["call *0x8(%rax)", "call *%rax", "call 800 <fmod>", "call *0x1(%rip)  # 900 <_DYNAMIC+0x8>"] {
            assert_eq!(fault(&format!("mov %r8,%rbx; {call}; {DISPATCH}")), None, "{call}");
        }
    }

    #[test]
    fn a_jump_on_one_path_does_not_excuse_a_return_on_another() {
        assert_fault(
            &format!("call *0x8(%rax); je 4 <handler+0x4>; {DISPATCH}; pop %rbx; ret"),
            "5 returns after a call",
        );
        assert_fault("jmp 2 <handler+0x2>; ret; call *%rax; jmp 1 <handler+0x1>", "1 returns after a call");
    }

    #[test]
    fn a_path_that_made_no_call_may_return() {
        assert_eq!(fault(&format!("je 4 <handler+0x4>; call *%rax; {DISPATCH}; ret")), None);
    }

    #[test]
    fn nothing_follows_a_panic() {
        assert_eq!(fault("je 2 <handler+0x2>; call 700 <core::panicking::panic_fmt>; ret"), None);
    }

    #[test]
    fn other_functions_may_not_be_called() {
        assert_fault(&format!("call 700 <driver::stop>; {DISPATCH}"), "0 calls driver::stop");
        assert_fault(&format!("call *0x1(%rip)  # 908 <memcpy>; {DISPATCH}"), "0 calls memcpy");
        assert_fault("mov 0x1(%rip),%r12  # 908 <memcpy>; call *%r12; jmp *%rax", "1 calls memcpy");
    }

    #[test]
    fn no_call_goes_through_a_table_even_if_a_jump_follows() {
        for call in [
            "nop; nop; call *(%r8,%rax,8)",
            "mov (%r8,%rax,8),%r11; cmp %rax,%r11; call *%r11",
            "mov %r8,%rbx; call *%rax; call *(%rbx,%rax,8)",
            "mov %r8,0x8(%rsp); mov 0x8(%rsp),%rcx; call *(%rcx,%rax,8)",
            "lea 0x1(%rip),%rcx  # a00 <HANDLERS>; mov (%rcx,%rax,8),%rax; call *%rax",
        ] {
            assert_fault(&format!("{call}; jmp *%rax"), "2 calls through a dispatch table");
        }
    }

    #[test]
    fn a_register_that_held_the_table_may_hold_a_leaf_later() {
        assert_eq!(fault("mov 0x8(%rdi),%r8; call *0x8(%r8); jmp *%rax"), None);
        assert_eq!(fault("movzwl (%rdi),%r8d; call *0x8(%rax,%r8,8); jmp *%rax"), None);
    }
}
