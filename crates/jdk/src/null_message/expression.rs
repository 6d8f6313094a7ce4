//! Spells a stack slot as the Java expression that computed it.

use minijvm_classfile::bytecode::{self, Instruction};
use minijvm_classfile::{Code, Kind, MemberRef, Pool, descriptor};
use minijvm_loader::Method;

use super::sources::Sources;

/// How many field and array accesses are followed back.
const DETAIL: u32 = 5;

/// How many indexes within indexes are spelled out.
const NESTING: u32 = 32;

pub(super) struct Describer<'a> {
    pub method: Method,
    pub pool: Pool<'a>,
    pub code: Code<'a>,
    pub sources: Sources,
}

impl Describer<'_> {
    /// The slot that has `depth` others above it at `bci`, as the subject of "is null".
    pub fn null_value(&self, bci: usize, depth: usize) -> Option<String> {
        let expression = self.expression(bci, depth, DETAIL, NESTING)?;
        Some(match self.source(bci, depth)?.1 {
            Instruction::Invoke(..) => format!("the return value of \"{expression}\""),
            _ => format!("\"{expression}\""),
        })
    }

    fn source(&self, bci: usize, depth: usize) -> Option<(usize, Instruction<'_>)> {
        let source = self.sources.of(bci, depth)?;
        Some((source, bytecode::decode(self.code.bytecode, source).ok()?.0))
    }

    fn expression(&self, bci: usize, depth: usize, detail: u32, nesting: u32) -> Option<String> {
        let (less_detail, less_nesting) = (detail.checked_sub(1)?, nesting.checked_sub(1)?);
        let (source, instruction) = self.source(bci, depth)?;
        let member = |index| self.pool.member(index);
        Some(match instruction {
            Instruction::Null => "null".into(),
            Instruction::Int(value) => value.to_string(),
            Instruction::Load(Kind::Int | Kind::Reference, local) => {
                self.local_name(local, source, self.sources.is_assigned(bci, local))
            }
            Instruction::ArrayLoad(Kind::Int | Kind::Reference) => {
                let array = self.expression(source, 1, less_detail, less_nesting);
                let index = self.expression(source, 0, detail, less_nesting);
                format!("{}[{}]", array.as_deref().unwrap_or("<array>"), index.as_deref().unwrap_or("..."))
            }
            Instruction::GetStatic(index) => {
                member(index).map(|field| format!("{}.{}", class_name(field), field.name))?
            }
            Instruction::GetField(index) => match self.expression(source, 0, less_detail, less_nesting) {
                Some(object) => format!("{object}.{}", member(index)?.name),
                None => member(index)?.name.into(),
            },
            Instruction::Invoke(_, index) => method_name(member(index)?),
            _ => return None,
        })
    }

    fn local_name(&self, local: u16, bci: usize, is_assigned: bool) -> String {
        if let Some(name) = self.code.local_name(local, bci) {
            return name.into();
        }
        let parameter = if is_assigned { None } else { self.parameter_in(local) };
        parameter.unwrap_or_else(|| format!("<local{local}>"))
    }

    /// The receiver or the parameter that a local variable holds when the method starts.
    fn parameter_in(&self, local: u16) -> Option<String> {
        let mut end = if self.method.is_static() { 0 } else { 1 };
        if usize::from(local) < end {
            return Some("this".into());
        }
        for (number, parameter) in (1..).zip(descriptor::parameters(self.method.descriptor())) {
            end += Kind::of(parameter).slots();
            if usize::from(local) < end {
                return Some(format!("<parameter{number}>"));
            }
        }
        None
    }
}

fn class_name(member: MemberRef) -> String {
    match member.class {
        "java/lang/Object" => "Object".into(),
        "java/lang/String" => "String".into(),
        class => class.replace('/', "."),
    }
}

pub(super) fn method_name(method: MemberRef) -> String {
    // HotSpot shortens by prefix here, so `StringBuilder` loses its package too.
    let parameters = descriptor::parameters(method.descriptor).map(|parameter| {
        let name = descriptor::java_name(parameter);
        let short =
            name.strip_prefix("java.lang.").filter(|rest| rest.starts_with("Object") || rest.starts_with("String"));
        short.unwrap_or(&name).to_owned()
    });
    format!("{}.{}({})", class_name(method), method.name, parameters.collect::<Vec<_>>().join(", "))
}
