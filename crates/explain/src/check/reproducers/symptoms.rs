//! How a client can see the wrong value that a hazard leaves behind.

use minijvm_classfile::bytecode::{Instruction, instructions};
use minijvm_classfile::{Access, ClassFile, Member};

use super::{action, literal, member};
use crate::check::entries::Entry;
use crate::check::library::{Library, Method};
use crate::naming::dotted;
use crate::report::{FieldName, Hazard, Symptom};

/// Java declarations of the wrong value, and of a method that reads it through public members.
pub(super) fn observation(hazard: &Hazard, library: &Library) -> Option<String> {
    hazard.symptoms.iter().find_map(|Symptom { path, value }| {
        let printed = as_printed(value)?;
        let step = |FieldName { class, name }: &FieldName| accessor(library, library.get_dotted(class)?, name);
        let mut steps: Vec<_> = path.iter().map(step).collect::<Option<_>>()?;
        if !steps[0].is_static {
            steps.insert(0, step(&singleton(library.get_dotted(&path[0].class)?)?).filter(|it| it.is_static)?);
        }
        let meaning = steps.iter().fold(steps[0].class.clone(), |text, step| text + "." + &step.member());
        let expression = steps.iter().fold("null".to_owned(), |owner, step| member(step, &owner));
        let constants =
            format!("\n    static final String WHAT = {}, WRONG = {};\n", literal(&meaning), literal(printed));
        Some(constants + &action("observe", &meaning, &expression))
    })
}

/// What `String.valueOf` gives for a value that a report describes. An object, or a string that was cut, is not known.
fn as_printed(value: &str) -> Option<&str> {
    let quoted = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    // Rust and Java write large and small floating-point numbers differently.
    let is_number = value.chars().all(|it| it.is_ascii_digit() || matches!(it, '-' | '.')) && !value.contains(".000");
    let is_plain = is_number && (!value.contains('.') || value.len() < 9);
    match quoted {
        Some(text) => (!text.ends_with("...")).then_some(text),
        None => (is_plain || matches!(value, "null" | "true" | "false")).then_some(value),
    }
}

fn field<'a>(file: &'a ClassFile, name: &str) -> Option<&'a Member> {
    file.fields().iter().find(|field| file.member_name(field) == name)
}

/// The static that holds the class's only instance.
fn singleton(file: &ClassFile) -> Option<FieldName> {
    let descriptor = format!("L{};", file.name());
    let holds_it = |it: &&Member| it.access.contains(Access::STATIC) && file.member_descriptor(it) == descriptor;
    let name = file.member_name(file.fields().iter().find(holds_it)?).to_owned();
    Some(FieldName { class: dotted(file.name()), name })
}

/// The field itself if it is public, or else a public method that only returns it.
fn accessor(library: &Library, file: &ClassFile, name: &str) -> Option<Entry> {
    let getters = Method::all(file).filter(|&method| is_getter(method, name)).map(|method| method.member);
    let members = field(file, name).into_iter().chain(getters);
    members.filter_map(|member| library.entry(file, member)).find(|entry| entry.is_public)
}

fn is_getter(method: Method, name: &str) -> bool {
    use Instruction::*;
    let code: Vec<_> =
        method.code().into_iter().flat_map(|it| instructions(it.bytecode)).map(|(_, it)| it).take(4).collect();
    let ([GetStatic(index), Return(_)] | [Load(_, 0), GetField(index), Return(_)]) = code[..] else { return false };
    let is_it = method.file.pool().member(index).is_some_and(|it| it.class == method.file.name() && it.name == name);
    is_it && method.descriptor().starts_with("()")
}
