//! The register form in words.

mod targets;

use minijvm_explain::terminal::{FAINT, PLAIN, STRONG, Table, styled};
use minijvm_interpreter::Thread;
use minijvm_interpreter::optimizing::{Code, Form, Instruction, Operation, Role};

const LEGEND: [(&str, &str); 6] = [
    ("@7", "An instruction's number, also as the target of a jump"),
    ("r3", "Slot 3: arguments, then other locals, then temporaries"),
    ("^r3", "The same in an accumulator. Such a result is not stored"),
    ("r1 = AddInt r1, 3", "Result, operation, inputs. A plain number is a constant"),
    ("<Main.count>", "The field, method, class or constant that it names"),
    ("Get, Put", "For fields. Load and Store are for arrays; Move copies"),
];

const PLAIN_LEGEND: [(&str, &str); 1] = [("Call", "Any call. Its target is resolved when it first runs")];

const OPTIMIZED_LEGEND: [(&str, &str); 2] = [
    ("Guard...", "Goes back to the plain translation if a guess is wrong"),
    ("Trap", "Goes back in any case: what follows had never run"),
];

pub fn legend(is_optimized: bool) -> String {
    let mut table = Table::default();
    let own = if is_optimized { &OPTIMIZED_LEGEND[..] } else { &PLAIN_LEGEND[..] };
    for &(example, meaning) in LEGEND.iter().chain(own) {
        table.row([(PLAIN, example), (FAINT, meaning)]);
    }
    format!("{}\n{}", styled(STRONG, "how to read the register form"), table.render("  "))
}

/// One instruction, as the legend explains it. No other thread may be running `code`.
pub fn line(thread: &Thread, code: &Code, index: usize) -> String {
    let instruction = code.instruction(index);
    let is_resolved = instruction.opcode.operation() != Operation::Unresolved;
    let opcode = if is_resolved { instruction.opcode } else { code.origins[index].opcode };
    let (operation, mode) = (opcode.operation(), opcode.mode());
    let (roles, form) = (operation.roles(), operation.form());
    let operand = |number: usize| match number {
        2 if mode.has_constant() => constant(instruction, roles[2], form),
        _ => slot(instruction.operands()[number], mode.accumulator() == Some(number)),
    };
    let mut parts: Vec<String> = match form {
        Form::Call => code.arguments(index).map(|argument| slot(argument, false)).collect(),
        // A dynamic constant has no value yet.
        Form::Constant if !is_resolved => Vec::new(),
        _ => (0..3).filter(|&number| roles[number].is_input()).map(operand).collect(),
    };
    if matches!(operation, Operation::DivIntBy | Operation::RemIntBy) {
        parts.push(instruction.y.to_string());
    }
    let labels = std::iter::once("default".to_owned()).chain(code.keys(index).map(|key| key.to_string()));
    parts.extend(code.targets(index).zip(labels).map(|(target, label)| match form {
        Form::TableSwitch | Form::LookupSwitch => format!("{label}: @{target}"),
        _ => format!("@{target}"),
    }));
    let is_discarded = form == Form::Call && instruction.a == code.frame.size - 1;
    let has_result = roles[0].is_output() && !is_discarded;
    let words = [
        has_result.then(|| format!("{} =", slot(instruction.a, mode.skips_store()))),
        Some(if form == Form::Call && !is_resolved { "Call".to_owned() } else { format!("{operation:?}") }),
        Some(parts.join(", ")).filter(|inputs| !inputs.is_empty()),
        targets::name(thread, code, index).map(|name| format!("<{name}>")),
    ];
    format!("@{index:<3} {}", Vec::from_iter(words.into_iter().flatten()).join(" "))
}

fn slot(number: u16, is_accumulated: bool) -> String {
    format!("{}r{number}", if is_accumulated { "^" } else { "" })
}

fn constant(instruction: Instruction, role: Role, form: Form) -> String {
    match role {
        Role::InRef => "null".to_owned(),
        Role::InDouble if form.has_wide_constant() => format!("{:?}", f64::from_bits(wide_constant(instruction))),
        _ if form.has_wide_constant() => (wide_constant(instruction) as i64).to_string(),
        _ => (instruction.y as i32).to_string(),
    }
}

fn wide_constant(instruction: Instruction) -> u64 {
    u64::from(instruction.y) << 32 | u64::from(instruction.x)
}
