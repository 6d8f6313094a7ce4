//! A `switch` on patterns (`SwitchBootstraps.typeSwitch`) whose labels are classes and strings.
//!
//! The site takes the selector and the index of the first label to try, which is above zero after a guard has failed.
//! It gives the index of the first label that matches, the number of labels if none does, and -1 for null.

use minijvm_classfile::{Access, Kind, descriptor};
use minijvm_interpreter::{Linked, Result, Thread};

use super::assembler::{Assembler, op};
use super::class_writer::{ClassWriter, entry_of};
use super::resolve_descriptor;
use crate::invoke::general::Dynamic;
use crate::jdk;

/// More labels might not fit one method.
const MAX_LABELS: usize = 2000;

enum Label<'c> {
    Class(&'c str),
    /// In modified UTF-8.
    String(&'c [u8]),
}

pub(super) fn link<'t>(thread: &'t Thread, site: &Dynamic) -> Result<Option<Linked<'t>>> {
    let label = |&index: &u16| match site.string(index) {
        Some(text) => site.pool.utf8_bytes(text).map(Label::String),
        None => site.pool.class_name(index).map(Label::Class),
    };
    let kinds = descriptor::parameters(site.descriptor).chain([descriptor::return_type(site.descriptor)]).map(Kind::of);
    let is_plain = jdk().capabilities.pattern_switches
        && !site.caller.is_hidden()
        && kinds.eq([Kind::Reference, Kind::Int, Kind::Int])
        && site.bootstrap.arguments.len() <= MAX_LABELS;
    let labels: Option<Vec<Label>> = site.bootstrap.arguments.iter().map(label).collect();
    let Some(labels) = labels.filter(|_| is_plain) else { return Ok(None) };

    resolve_descriptor(thread, site.caller, site.descriptor)?;
    for (label, &index) in labels.iter().zip(&site.bootstrap.arguments) {
        if matches!(label, Label::Class(_)) && !site.revision.is_unchanged_jdk_code() {
            minijvm_linker::resolve_class(thread, site.revision, index)?;
        }
    }
    let mut class = ClassWriter::beside(site.caller, "$$TypeSwitch");
    class.method(Access::STATIC, "typeSwitch", "(Ljava/lang/Object;I)I", |code| write(code, &labels));
    Ok(entry_of(class.define(thread, site.caller)?, None))
}

fn write(code: &mut Assembler, labels: &[Label]) {
    const SELECTOR: usize = 0;
    const FIRST: usize = 1;
    let count = labels.len() as i16;

    code.load(FIRST);
    let from_the_start = code.branch(op::IFEQ);
    code.load(FIRST);
    code.push_int(count + 1);
    code.call(op::INVOKESTATIC, "java/util/Objects", "checkIndex", "(II)I");
    code.emit(op::POP);
    code.land(from_the_start);

    code.load(SELECTOR);
    let not_null = code.branch(op::IFNONNULL);
    code.return_int(-1);
    code.land(not_null);

    for (index, label) in (0..).zip(labels) {
        match *label {
            Label::Class(name) => {
                code.load(SELECTOR);
                code.emit_with_class(op::INSTANCEOF, name);
            }
            Label::String(text) => {
                let string = code.class.raw_string(text);
                code.emit_with(op::LDC_W, string);
                code.load(SELECTOR);
                code.call(op::INVOKEVIRTUAL, "java/lang/String", "equals", "(Ljava/lang/Object;)Z");
            }
        }
        let no_match = code.branch(op::IFEQ);
        code.load(FIRST);
        code.push_int(index);
        let already_tried = code.branch(op::IF_ICMPGT);
        code.return_int(index);
        code.land(no_match);
        code.land(already_tried);
    }
    code.return_int(count);
}
