//! What a class is, and where it comes from.

use minijvm_classfile::Access;
use minijvm_explain::terminal::{FAINT, PLAIN, Table};
use minijvm_interpreter::Thread;
use minijvm_loader::{Class, State};

use super::source_name;

pub(super) fn section(thread: &Thread, class: Class) -> String {
    let list = |classes: &mut dyn Iterator<Item = Class>| classes.map(source_name).collect::<Vec<_>>().join(", ");
    let inherited = class.all_interfaces().iter().filter(|interface| !class.interfaces().contains(interface));
    let facts = [
        ("kind", kind(class).into()),
        ("VM name", if class.is_array() { class.name().into() } else { String::new() }),
        ("component", list(&mut class.component().into_iter())),
        ("loader", class.loader().describe(thread).replace('\'', "")),
        ("module", class.module().name().unwrap_or("unnamed").into()),
        ("source", class.source().unwrap_or_default()),
        ("version", class.file().map(|file| file.version().to_string()).unwrap_or_default()),
        ("state", state(class).into()),
        ("superclasses", list(&mut class.ancestry().skip(1))),
        ("interfaces", list(&mut class.interfaces().iter().copied())),
        ("inherited interfaces", list(&mut inherited.copied())),
    ];
    let mut table = Table::default();
    for (label, value) in facts.iter().filter(|(_, value)| !value.is_empty()) {
        table.row([(FAINT, *label), (PLAIN, value)]);
    }
    super::section(&title(class), &table)
}

fn title(class: Class) -> String {
    if class.file().is_none() {
        return source_name(class);
    }
    let access = Access::from_bits_retain(class.modifiers());
    let (noun, implied) =
        if class.is_interface() { ("interface", Access::ABSTRACT) } else { ("class", Access::empty()) };
    format!("{}{noun} {class}", modifiers(access - implied))
}

/// The keywords that mean the same on classes, fields and methods, each followed by a space.
pub(super) fn modifiers(access: Access) -> String {
    let words = [
        (Access::PUBLIC, "public "),
        (Access::PROTECTED, "protected "),
        (Access::PRIVATE, "private "),
        (Access::ABSTRACT, "abstract "),
        (Access::STATIC, "static "),
        (Access::FINAL, "final "),
        (Access::NATIVE, "native "),
    ];
    words.into_iter().filter(|(flag, _)| access.contains(*flag)).map(|(_, word)| word).collect()
}

/// Which of the VM's layouts its objects have.
fn kind(class: Class) -> &'static str {
    let extends = |name| class.ancestry().any(|ancestor| ancestor.name() == name);
    match class.component() {
        Some(component) if component.is_primitive() => "primitive array",
        Some(_) => "object array",
        None if class.is_primitive() => "primitive type",
        None if extends("java/lang/Class") => "mirror",
        None if extends("java/lang/ref/Reference") => "reference",
        None if extends("java/lang/ClassLoader") => "class loader",
        None => "instance",
    }
}

fn state(class: Class) -> &'static str {
    match class.state() {
        _ if class.file().is_none() => "",
        State::Loaded => "loaded, not linked",
        State::Linked => "linked, not initialized",
        State::Initializing | State::Initialized => "initialized when the JDK booted",
        State::Failed => "failed to initialize when the JDK booted",
    }
}
