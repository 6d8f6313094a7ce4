//! The register form as text.

use minijvm_heap::Mutator;
use minijvm_loader::Method;

use crate::code::{Code, Form, Operation, Role};
use crate::translate::{self, Reporting, Untranslatable};

/// Translates `method` afresh and prints each instruction, with the bytecode offset that it came from.
///
/// `r3` is slot 3, `^r3` is the same value in an accumulator only, and `@7` is the instruction numbered 7.
pub fn listing(mutator: &Mutator, method: Method) -> Result<Vec<(u16, String)>, Untranslatable> {
    let code = translate::translate(mutator, method, Reporting::None)?;
    Ok(code.instructions().map(|index| (code.origins[index].bci, line(&code, index))).collect())
}

fn line(code: &Code, index: usize) -> String {
    let (opcode, ip) = (code.origins[index].opcode, code.at(index));
    let (operation, mode) = (opcode.operation(), opcode.mode());
    let (roles, form) = (operation.roles(), operation.form());
    let operand = |number: usize| match (number, roles[number]) {
        (2, Role::InRef) if mode.has_constant() => "null".to_owned(),
        (2, Role::InDouble) if mode.has_constant() && form.has_wide_constant() => {
            format!("{:?}", f64::from_bits(ip.xy()))
        }
        (2, _) if mode.has_constant() && form.has_wide_constant() => (ip.xy() as i64).to_string(),
        (2, _) if mode.has_constant() => (ip.y() as i32).to_string(),
        _ => format!("{}r{}", if mode.accumulator() == Some(number) { "^" } else { "" }, ip.operand(number)),
    };
    let mut parts: Vec<String> = match form {
        Form::Call => ip.argument_slots(mode).map(|slot| format!("r{slot}")).collect(),
        _ => (0..3).filter(|&number| roles[number].is_input()).map(operand).collect(),
    };
    if matches!(operation, Operation::DivIntBy | Operation::RemIntBy) {
        parts.push(ip.y().to_string());
    }
    parts.extend(code.targets(index).map(|target| format!("@{target}")));
    let discarded = form == Form::Call && ip.operand(0) == code.frame.size - 1;
    let result = if roles[0].is_output() && !discarded {
        format!("{}r{} = ", if mode.skips_store() { "^" } else { "" }, ip.operand(0))
    } else {
        String::new()
    };
    // Which kind of call it is, is settled when it first runs.
    let name = if operation == Operation::CallStatic { "Call".to_owned() } else { format!("{operation:?}") };
    format!("@{index:<3} {result}{name} {}", parts.join(", ")).trim_end().to_owned()
}
