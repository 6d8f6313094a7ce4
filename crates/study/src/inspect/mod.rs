//! `minijvm inspect`: a class as the VM holds it after linking. None of its code runs.

mod code;
mod fields;
mod pool;
mod summary;
mod tables;

use minijvm_classfile::Kind;
use minijvm_explain::naming::{spellings, system_loader};
use minijvm_explain::terminal::{ERROR, STRONG, Table, printable, styled};
use minijvm_interpreter::{Thread, Thrown};
use minijvm_loader::{Class, Loader, errors};

/// The report on one class.
pub struct Inspection {
    /// Styled for a terminal.
    pub text: String,
    /// Whether the class failed to load or link. The text says why.
    pub is_refused: bool,
}

/// Inspects a class of the application loader, named as in Java source or as `Class.getName` names it.
/// There is no report if there is no such class.
pub fn inspect(thread: &Thread, name: &str, with_code: bool) -> Option<Inspection> {
    let class = match find(thread, name) {
        Ok(class) => class?,
        Err(Thrown) => return Some(Inspection { text: refusal(thread, name, "loaded"), is_refused: true }),
    };
    let link_error = match minijvm_linker::link(thread, class) {
        Ok(()) => None,
        Err(Thrown) => Some(refusal(thread, name, "linked")),
    };
    let is_linked = link_error.is_none();
    minijvm_linker::prepare(thread.mutator(), class);

    let mut sections = vec![summary::section(thread, class)];
    if !class.is_primitive() {
        sections.extend(fields::instance(class));
        sections.extend(fields::statics(thread, class));
        sections.extend(tables::sections(class));
    }
    if let Some(file) = class.file().filter(|_| with_code) {
        sections.push(pool::section(file.pool()));
        if is_linked {
            sections.push(crate::registers::legend(false));
        }
        sections.extend(class.methods().map(|method| code::section(thread, method, is_linked)));
    }
    sections.extend(link_error);
    Some(Inspection { text: sections.join("\n"), is_refused: !is_linked })
}

fn section(title: &str, table: &Table) -> String {
    format!("{}\n{}", styled(STRONG, title), table.render("  "))
}

fn find(thread: &Thread, name: &str) -> Result<Option<Class>, Thrown> {
    if let Some(component) = name.strip_suffix("[]") {
        return find(thread, component)?.map(|component| component.array_class(thread)).transpose();
    }
    if let Some(kind) =
        ["Z", "B", "C", "S", "I", "J", "F", "D"].map(Kind::of).into_iter().find(|kind| kind.name() == name)
    {
        return Ok(Some(thread.runtime().registry().primitive(kind)));
    }
    let loader = Loader::of(thread, system_loader(thread)?.object())?;
    spellings(name).find_map(|name| load_if_present(thread, loader, &name).transpose()).transpose()
}

fn load_if_present(thread: &Thread, loader: Loader, name: &str) -> Result<Option<Class>, Thrown> {
    loader.try_load(thread, name).or_else(|Thrown| match thread.take_exception() {
        Some(error) if !thread.runtime().registry().is_instance(error, errors::CLASS_NOT_FOUND) => {
            Err(thread.throw_object(error))
        }
        _ => Ok(None),
    })
}

/// Takes the pending exception and words it as a finding.
fn refusal(thread: &Thread, name: &str, step: &str) -> String {
    let text = thread.take_exception().and_then(|error| {
        let text = thread.call_method(error, "toString", "()Ljava/lang/String;", &[]).ok()?.object()?;
        Some(thread.string(text))
    });
    let reason: String = text.unwrap_or_default().lines().map(|line| format!("  {}\n", printable(line))).collect();
    format!("{}: {} cannot be {step}\n{reason}", styled(ERROR, "error"), printable(name))
}

/// A class as Java source names it: `int[]`, where `Class.getName` has `[I`.
fn source_name(class: Class) -> String {
    minijvm_classfile::descriptor::java_name(&class.descriptor())
}
