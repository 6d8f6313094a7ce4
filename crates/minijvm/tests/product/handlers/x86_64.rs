//! What the instructions of x86-64 do, as far as the rules need to know.

use super::listing::{Instruction, Listing};
use super::rules::{Flow, Known, Processor, Value};

pub struct X86_64;

impl Processor for X86_64 {
    const TABLE_ARGUMENT: &str = "%r8";

    fn is_lost_in_a_call(place: &str) -> bool {
        ["%rax", "%rcx", "%rdx", "%rsi", "%rdi", "%r8", "%r9", "%r10", "%r11"].contains(&place)
    }

    fn flow(mnemonic: &str) -> Flow {
        match mnemonic {
            "ret" => Flow::Return,
            "int3" | "ud2" => Flow::Trap,
            "call" => Flow::Call,
            "jmp" => Flow::Jump,
            _ if mnemonic.starts_with('j') => Flow::Branch,
            _ => Flow::Next,
        }
    }

    fn pointer_called<'text>(
        call: &Instruction,
        known: &Known<'text>,
        listing: &Listing<'text>,
    ) -> Option<Value<'text>> {
        read(call.operands.trim_start_matches('*'), call, known, listing)
    }

    /// An instruction leaves its result in its last operand.
    fn follow<'text>(
        instruction: &Instruction,
        known: &mut Known<'text>,
        listing: &Listing<'text>,
    ) -> Result<(), String> {
        let operands = instruction.operands.split(' ').next().unwrap_or_default();
        let (source, target) = split_at_last_operand(operands);
        let value = match instruction.mnemonic {
            "mov" => read(source, instruction, known, listing),
            "lea" => (source.contains("(%rip)") || points_into_table(source, known)).then_some(Value::Table),
            name if name.starts_with("cmov") || name == "add" => {
                read(source, instruction, known, listing).or(known.get(target).copied())
            }
            name if ["cmp", "test", "push", "bt"].iter().any(|start| name.starts_with(start)) => return Ok(()),
            _ => None,
        };
        match value {
            Some(value) => known.insert(whole_register(target), value),
            None => known.remove(&whole_register(target)),
        };
        Ok(())
    }
}

/// The value of a register, or of a memory operand such as `8(%base,%index,8)`.
fn read<'text>(
    operand: &str,
    instruction: &Instruction,
    known: &Known<'text>,
    listing: &Listing<'text>,
) -> Option<Value<'text>> {
    if operand.contains("(%rip)") {
        let name = instruction.commented_address().and_then(|slot| listing.name_in_slot(slot));
        return Some(name.map_or(Value::Static, Value::Function));
    }
    known.get(operand).copied().or_else(|| points_into_table(operand, known).then_some(Value::Handler))
}

fn points_into_table(operand: &str, known: &Known) -> bool {
    let is_table = |register| matches!(known.get(register), Some(Value::Table | Value::Static));
    operand.split(['(', ',', ')']).skip(1).any(is_table)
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
    use super::super::rules::fault_in;
    use super::*;

    const DISPATCH: &str = "mov (%rbx,%rax,8),%rax; jmp *%rax";

    fn fault(instructions: &str) -> Option<String> {
        fault_in::<X86_64>(instructions)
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
