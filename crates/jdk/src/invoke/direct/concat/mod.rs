//! String concatenation (`StringConcatFactory.makeConcatWithConstants`).
//!
//! Sites with the same kinds of operand share a class. Its method turns objects and floating-point numbers into
//! strings, left to right, and then has the VM join the pieces (`join`). Each site's constants are its appendix.

mod join;

use std::collections::BTreeMap;

pub(super) use join::{join, join_quickly};
use minijvm_classfile::{Access, Kind, descriptor};
use minijvm_interpreter::{Linked, Result, Thread};
use minijvm_loader::Class;
use parking_lot::Mutex;

use super::assembler::{Assembler, op, parameter_slots};
use super::class_writer::{ClassWriter, entry_of};
use super::resolve_descriptor;
use crate::boxing::primitive_of;
use crate::invoke::general::Dynamic;
use crate::jdk;
use crate::reflection::STRING as STRING_CLASS;

pub(super) const FACTORY: &str = "java/lang/invoke/StringConcatFactory";
pub(super) const BOOTSTRAP_NAME: &str = "makeConcatWithConstants";
pub(super) const BOOTSTRAP_REST: &str =
    "Ljava/lang/invoke/MethodType;Ljava/lang/String;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;";
pub(super) const JOIN: &str = "<join>";
/// The factory refuses more operands than this.
pub(super) const MAX_SLOTS: usize = 200;

/// In a recipe, these stand for the next operand and the next static argument.
pub(super) const OPERAND: char = '\u{1}';
pub(super) const CONSTANT: char = '\u{2}';

pub(super) const STRING: &str = "Ljava/lang/String;";
const OBJECT: &str = "Ljava/lang/Object;";
const HELPER: &str = "java/lang/StringConcatHelper";

/// The class for each list of operand types. They are the bootstrap loader's, so none is ever unloaded.
static CLASSES: Mutex<BTreeMap<(Vec<&'static str>, Form), Class>> = Mutex::new(BTreeMap::new());

/// The JDK has a helper for some recipes, which shows in the stack trace if an operand's `toString` throws.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Joined,
    /// One operand and no text.
    Alone,
    /// Two objects, or one and the appendix after it.
    Pair,
    /// The appendix, then one object.
    Prefixed,
}

pub(super) fn link<'t>(thread: &'t Thread, site: &Dynamic) -> Result<Option<Linked<'t>>> {
    let operands: Vec<&'static str> = descriptor::parameters(site.descriptor).map(erase).collect();
    let is_valid = descriptor::return_type(site.descriptor) == STRING && parameter_slots(site.descriptor) <= MAX_SLOTS;
    let Some(texts) = texts(site).filter(|texts| is_valid && texts.len() == operands.len() + 1) else {
        return Ok(None);
    };
    resolve_descriptor(thread, site.caller, site.descriptor)?;

    let mut filled = texts.iter().filter(|text| !text.is_empty());
    let form = match (&operands[..], filled.clone().count()) {
        _ if !jdk().capabilities.concat_helpers => Form::Joined,
        (["Z" | "F" | "D"], 0) => Form::Alone,
        _ if !descriptor::parameters(site.descriptor).any(may_throw) => Form::Joined,
        ([OBJECT], 0) => Form::Alone,
        ([OBJECT], 1) if texts[1].is_empty() => Form::Prefixed,
        ([OBJECT], 1) | ([OBJECT, OBJECT | STRING] | [STRING, OBJECT], 0) => Form::Pair,
        _ => Form::Joined,
    };
    let appendix = match form {
        Form::Joined => Some(join::recipe(thread, &operands, &texts)?),
        _ => filled.next().map(|text| thread.new_string_utf16(text)).transpose()?,
    };
    let key = (operands, form);
    let known = CLASSES.lock().get(&key).copied();
    let class = match known {
        Some(class) => class,
        None => {
            // Defining may collect, so it holds no lock. If threads race here, any of their classes will do.
            let class = write(&key.0, form, appendix.is_some()).define(thread, STRING_CLASS.get(thread)?)?;
            *CLASSES.lock().entry(key).or_insert(class)
        }
    };
    Ok(entry_of(class, appendix))
}

/// Current compilers turn such an operand into a string before the call, but those of JDK 9 to 16 pass it as it is.
fn may_throw(operand: &str) -> bool {
    erase(operand) == OBJECT && primitive_of(descriptor::class_name(operand)).is_none()
}

/// Reduces an operand's type to what decides how it is turned into text.
pub(super) fn erase(operand: &str) -> &'static str {
    match Kind::of(operand) {
        Kind::Reference if operand == STRING => STRING,
        Kind::Byte | Kind::Short => "I",
        kind => kind.descriptor(),
    }
}

/// The constant text before, between and after the operands.
fn texts(site: &Dynamic) -> Option<Vec<Vec<u16>>> {
    let mut strings = site.bootstrap.arguments.iter().map(|&index| site.pool.utf16(site.string(index)?));
    let mut texts = vec![Vec::new()];
    for unit in strings.next()?? {
        match char::from_u32(unit.into()) {
            Some(OPERAND) => texts.push(Vec::new()),
            Some(CONSTANT) => texts.last_mut()?.extend(strings.next()??),
            _ => texts.last_mut()?.push(unit),
        }
    }
    strings.next().is_none().then_some(texts)
}

fn write(operands: &[&str], form: Form, has_appendix: bool) -> ClassWriter {
    let mut class = ClassWriter::new("java/lang/String$$StringConcat".into());
    let pieces: String =
        operands.iter().map(|&operand| if needs_conversion(operand) { STRING } else { operand }).collect();
    let join = format!("({OBJECT}{pieces}){STRING}");
    if form == Form::Joined {
        class.native_method(JOIN, &join);
    }
    let descriptor = format!("({}{}){STRING}", operands.concat(), if has_appendix { OBJECT } else { "" });
    class.method(Access::STATIC, "concat", &descriptor, |code| {
        match form {
            Form::Alone => {
                code.load(0);
                convert(code, operands[0], "newStringOf");
            }
            Form::Pair | Form::Prefixed => {
                let (first, second) = if form == Form::Prefixed { (1, 0) } else { (0, 1) };
                code.load(first);
                code.load(second);
                code.call(op::INVOKESTATIC, HELPER, "simpleConcat", &format!("({OBJECT}{OBJECT}){STRING}"));
            }
            Form::Joined => {
                code.load(operands.len());
                for (index, operand) in operands.iter().enumerate() {
                    code.load(index);
                    if needs_conversion(operand) {
                        convert(code, operand, "stringOf");
                    }
                }
                code.call_own(JOIN, &join);
            }
        }
        code.return_result();
    });
    class
}

fn needs_conversion(operand: &str) -> bool {
    matches!(operand, OBJECT | "F" | "D")
}

fn convert(code: &mut Assembler, operand: &str, object_helper: &str) {
    let has_helper = operand == OBJECT && jdk().capabilities.concat_helpers;
    let (class, name) = if has_helper { (HELPER, object_helper) } else { ("java/lang/String", "valueOf") };
    code.call(op::INVOKESTATIC, class, name, &format!("({operand}){STRING}"));
}
