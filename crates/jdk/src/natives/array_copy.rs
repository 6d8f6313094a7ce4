//! `System.arraycopy` with all of its checks. An intrinsic takes the common cases before they get here.

use minijvm_heap::Handle;
use minijvm_interpreter::{Leaf, Result, Thread, Thrown};
use minijvm_loader::Class;

/// One side of a copy.
#[derive(Clone, Copy)]
struct Side<'t> {
    role: &'static str,
    array: Handle<'t>,
    component: Class,
    start: i32,
}

impl<'t> Side<'t> {
    fn new(thread: &Thread, role: &'static str, array: Handle<'t>, start: i32) -> Result<Self> {
        let class = Class::of_handle(array);
        let not_an_array = || bad_type(thread, format!("{role} type {} is not an array", class.java_name()));
        Ok(Side { role, array, component: class.component().ok_or_else(not_an_array)?, start })
    }

    fn type_name(self) -> &'static str {
        if self.component.is_primitive() { self.component.kind().name() } else { "object array" }
    }

    fn describe(self) -> String {
        format!("{}[{}]", self.type_name(), self.array.length())
    }
}

pub(super) fn copy(
    thread: &Thread,
    source: Handle,
    source_start: i32,
    destination: Handle,
    destination_start: i32,
    count: i32,
) -> Result<()> {
    let from = Side::new(thread, "source", source, source_start)?;
    let to = Side::new(thread, "destination", destination, destination_start)?;
    if from.component.kind() != to.component.kind() {
        let (from, to) = (from.type_name(), to.type_name());
        return Err(bad_type(thread, format!("type mismatch: can not copy {from}[] into {to}[]")));
    }
    let count = checked_count([from, to], count).map_err(|problem| {
        thread.throw("java/lang/ArrayIndexOutOfBoundsException", &format!("arraycopy: {problem}"))
    })?;

    let range = from.start as usize..from.start as usize + count;
    let copied = Leaf::enter(thread, |leaf| {
        leaf.copy_elements(leaf.still().get(source), range, leaf.still().get(destination), to.start as usize)
    });
    // All that is left to refuse is arrays of references whose types don't show that every element fits.
    copied.map_or_else(|| copy_objects(thread, from, to, count), Ok)
}

fn checked_count(sides: [Side; 2], count: i32) -> std::result::Result<usize, String> {
    if let Some(side) = sides.iter().find(|side| side.start < 0) {
        return Err(format!("{} index {} out of bounds for {}", side.role, side.start, side.describe()));
    }
    let count = usize::try_from(count).map_err(|_| format!("length {count} is negative"))?;
    let end = |side: &Side| side.start as usize + count;
    match sides.iter().find(|side| end(side) > side.array.length()) {
        Some(side) => Err(format!("last {} index {} out of bounds for {}", side.role, end(side), side.describe())),
        None => Ok(count),
    }
}

/// Copies up to the first element that the destination cannot hold, and throws for that one.
fn copy_objects(thread: &Thread, from: Side, to: Side, count: usize) -> Result<()> {
    let (source_start, destination_start) = (from.start as usize, to.start as usize);
    for index in 0..count {
        let thread = &*thread.scope();
        let element = from.array.element(thread.mutator(), source_start + index);
        if element.is_some_and(|element| !Class::of_handle(element).is_subtype_of(to.component)) {
            return Err(bad_type(thread, mismatch(from.component, to.component)));
        }
        thread.set_element(to.array, destination_start + index, element);
    }
    Ok(())
}

fn mismatch(source: Class, destination: Class) -> String {
    let (from, to) = (source.java_name(), destination.java_name());
    if destination.is_subtype_of(source) {
        format!(
            "element type mismatch: can not cast one of the elements of {from}[] to the type of the destination \
             array, {to}"
        )
    } else {
        format!("type mismatch: can not copy {from}[] into {to}[]")
    }
}

fn bad_type(thread: &Thread, problem: String) -> Thrown {
    thread.throw("java/lang/ArrayStoreException", &format!("arraycopy: {problem}"))
}
