//! What the instructions of AArch64 do, as far as the rules need to know.
//!
//! It adds a rule: the opcode that chooses the next handler must come from a load that acquires.

use super::listing::{Instruction, Listing};
use super::rules::{Flow, Known, Processor, Value};

pub struct AArch64;

impl Processor for AArch64 {
    const TABLE_ARGUMENT: &str = "x4";

    fn is_lost_in_a_call(place: &str) -> bool {
        matches!(place.strip_prefix('x').map(str::parse), Some(Ok(0..=18 | 30)))
    }

    fn flow(mnemonic: &str) -> Flow {
        match mnemonic {
            "ret" | "retaa" => Flow::Return,
            "brk" | "udf" => Flow::Trap,
            "bl" | "blr" => Flow::Call,
            "b" | "br" => Flow::Jump,
            "cbz" | "cbnz" | "tbz" | "tbnz" => Flow::Branch,
            _ if mnemonic.starts_with("b.") => Flow::Branch,
            _ => Flow::Next,
        }
    }

    fn pointer_called<'text>(call: &Instruction, known: &Known<'text>, _: &Listing<'text>) -> Option<Value<'text>> {
        known.get(call.operands).copied()
    }

    /// An instruction leaves its result in its first operand, unless it stores or compares.
    fn follow<'text>(instruction: &Instruction, known: &mut Known<'text>, _: &Listing<'text>) -> Result<(), String> {
        let (registers, memory) = instruction.operands.split_once('[').unwrap_or((instruction.operands, ""));
        let (registers, address) = (operands(registers), operands(memory.split(']').next().unwrap_or_default()));
        let value_of = |place: &String| known.get(place).copied();
        let moved = || (0..registers.len()).map(|index| (registers[index].clone(), stack_slot(&address, index)));
        let results: Vec<_> = match (instruction.mnemonic, address.first().and_then(value_of)) {
            ("str" | "stur" | "stp", _) => moved().filter_map(|(from, to)| Some((to?, value_of(&from)))).collect(),
            ("ldr" | "ldur" | "ldp", Some(Value::Table))
                if address.get(1).and_then(value_of) != Some(Value::Opcode) =>
            {
                return Err("dispatches on an opcode that it did not acquire".into());
            }
            ("ldr" | "ldur" | "ldp", Some(Value::Table | Value::Static)) => {
                moved().map(|(to, _)| (to, Some(Value::Handler))).collect()
            }
            ("ldr" | "ldur" | "ldp", _) => moved().map(|(to, from)| (to, from.as_ref().and_then(value_of))).collect(),
            ("ldarh" | "ldaprh", _) => vec![(registers[0].clone(), Some(Value::Opcode))],
            ("adr" | "adrp", _) => vec![(registers[0].clone(), Some(Value::Static))],
            ("mov" | "add" | "and" | "csel", _) => {
                vec![(registers[0].clone(), registers[1..].iter().find_map(value_of))]
            }
            ("cmp" | "cmn" | "ccmp" | "ccmn" | "tst" | "strb" | "strh" | "stlr" | "stlrb" | "stlrh", _) => Vec::new(),
            _ => registers.iter().take(1).map(|to| (to.clone(), None)).collect(),
        };
        for (place, value) in results {
            match value {
                Some(value) => known.insert(place, value),
                None => known.remove(&place),
            };
        }
        Ok(())
    }
}

/// `w8` is the low half of `x8`, and goes by that name here.
fn operands(text: &str) -> Vec<String> {
    let whole = |operand: &str| operand.strip_prefix('w').map_or(operand.into(), |number| format!("x{number}"));
    text.split(',').map(str::trim).filter(|operand| !operand.is_empty()).map(whole).collect()
}

/// A name for the word that lies `index` words after an address such as `sp, #16`, if that is on the stack.
fn stack_slot(address: &[String], index: usize) -> Option<String> {
    let base = address.first().filter(|base| ["sp", "x29"].contains(&base.as_str()))?;
    let offset: isize = address.get(1).map_or(Some(0), |offset| offset.strip_prefix('#')?.parse().ok())?;
    Some(format!("[{base}, {}]", offset + 8 * index as isize))
}

mod tests {
    use super::super::rules::fault_in;
    use super::*;

    const DISPATCH: &str = "ldarh w8, [x0]; ldr x5, [x19, w8, uxtw #3]; br x5";

    #[track_caller]
    fn assert_fault(instructions: &str, expected: &str) {
        assert_eq!(fault_in::<AArch64>(instructions), Some(format!("the instruction at {expected}")));
    }

    #[test]
    fn leaves_and_helpers_may_be_called_before_a_jump() {
        for call in ["ldr x4, [x0, #8]; blr x4", "bl 800 <fmod>", "bl 700 <fmodf@plt>"] {
            assert_eq!(fault_in::<AArch64>(&format!("mov x19, x4; {call}; {DISPATCH}")), None, "{call}");
        }
    }

    #[test]
    fn other_functions_may_not_be_called() {
        assert_fault(&format!("bl 700 <driver::stop>; {DISPATCH}"), "0 calls driver::stop");
    }

    #[test]
    fn each_kind_of_branch_is_followed_to_a_return() {
        for branch in ["b.cc 3 <handler+0x3>  // b.lo, b.ul", "cbz x8, 3 <handler+0x3>", "tbnz w8, #0, 3 <handler+0x3>"]
        {
            assert_fault(&format!("blr x8; {branch}; br x5; ret"), "3 returns after a call");
        }
    }

    #[test]
    fn no_call_goes_through_a_table_even_if_a_jump_follows() {
        for load in [
            "nop; nop; ldarh w8, [x0]; ldr x5, [x4, w8, uxtw #3]",
            "mov x19, x4; blr x8; ldarh w8, [x0]; ldr x5, [x19, x8, lsl #3]",
            "stp x3, x4, [sp, #8]; ldr x9, [sp, #16]; ldarh w8, [x0]; ldr x5, [x9, w8, uxtw #3]",
            "nop; adrp x8, a00 <HANDLERS>; add x8, x8, #0x6f8; ldr x5, [x8, x9, lsl #3]",
        ] {
            assert_fault(&format!("{load}; blr x5; br x6"), "4 calls through a dispatch table");
        }
    }

    #[test]
    fn the_next_opcode_is_acquired() {
        for load in ["nop; ldrh w8, [x0]", "ldarh w8, [x0]; ldrh w8, [x0]", "ldarh w8, [x0]; blr x9"] {
            let handler = format!("mov x19, x4; {load}; ldr x5, [x19, w8, uxtw #3]; br x5");
            assert_fault(&handler, "3 dispatches on an opcode that it did not acquire");
        }
    }
}
