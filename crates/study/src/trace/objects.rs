//! Values in words, read from the heap. An object gets a number when it is first shown, as in `Point#3`.
//!
//! An address would change, and drawing an identity hash would change the hashes that the program draws later.

use hashbrown::HashMap;
use minijvm_classfile::Kind;
use minijvm_explain::vm::delegation::{BOOTSTRAP_STAND_IN, CLASS_LOADER, name_of_built_in};
use minijvm_explain::vm::frames::is_users;
use minijvm_explain::vm::objects::{describe_value, string_field};
use minijvm_heap::{Handle, Weak};
use minijvm_interpreter::{Thread, Value};
use minijvm_loader::{Class, Field};

use crate::bytecode::short_class;

/// In UTF-16 units.
const LONGEST_STRING: usize = 40;
/// Of an object's fields, or an array's elements.
const MOST_CONTENTS: usize = 5;
const BOXES: [&str; 8] = ["Boolean", "Byte", "Character", "Short", "Integer", "Long", "Float", "Double"];

#[derive(Default)]
pub(super) struct Objects {
    /// By the address that each had after the last of the `collections`.
    numbered: HashMap<u64, (Weak, usize)>,
    collections: u64,
    count: usize,
}

impl Objects {
    /// A value in a frame. An array and an object of the user's show the start of what they hold.
    pub(super) fn with_contents(&mut self, thread: &Thread, value: Value) -> String {
        let name = self.name(thread, Kind::Int, value);
        let Value::Ref(Some(object)) = value else { return name };
        let class = Class::of_handle(object);
        let mut contents: Vec<_> = if let Some(component) = class.component() {
            let element = |index| self.name(thread, component.kind(), thread.get_element(object, index));
            (0..object.length().min(MOST_CONTENTS + 1)).map(element).collect()
        } else if is_users(class) && constant_name(thread, object).is_none() {
            let holders: Vec<_> = class.ancestry().filter(|&holder| is_users(holder)).collect();
            let fields = holders.into_iter().rev().flat_map(Class::fields).filter(|field| !field.is_static());
            let show = |it: Field| format!("{}={}", it.name(), self.of_field(thread, it, thread.get_field(object, it)));
            fields.take(MOST_CONTENTS + 1).map(show).collect()
        } else {
            Vec::new()
        };
        if let Some(excess) = contents.get_mut(MOST_CONTENTS) {
            *excess = "...".to_owned();
        }
        if contents.is_empty() { name } else { format!("{name}{{{}}}", contents.join(", ")) }
    }

    pub(super) fn of_field(&mut self, thread: &Thread, field: Field, value: Value) -> String {
        self.name(thread, field.kind(), value)
    }

    /// `bootstrap`, `platform`, `extension`, `app`, or an object with any name that it has.
    pub(super) fn loader(&mut self, thread: &Thread, loader: Option<Handle>) -> String {
        let Some(object) = loader.filter(|&it| Class::of_handle(it).name() != BOOTSTRAP_STAND_IN) else {
            return "bootstrap".to_owned();
        };
        if let Some(name) = name_of_built_in(Class::of_handle(object)) {
            return name.to_owned();
        }
        let is_built_in = Class::of_handle(object).package() == "jdk/internal/loader";
        match string_field(thread, object, CLASS_LOADER, "name") {
            Some(name) if is_built_in => name,
            Some(name) => format!("{} {name:?}", self.object(thread, object)),
            None => self.object(thread, object),
        }
    }

    fn name(&mut self, thread: &Thread, kind: Kind, value: Value) -> String {
        match value {
            Value::Void => "return address".to_owned(),
            Value::Ref(Some(object)) => self.object(thread, object),
            _ => describe_value(thread, kind, value),
        }
    }

    /// `"text"`, `Main.class`, `Integer(7)`, `Colour.RED`, `int[3]#1`, `lambda#2` or `Point#3`.
    fn object(&mut self, thread: &Thread, object: Handle) -> String {
        let (class, known) = (Class::of_handle(object), thread.registry().well_known());
        let name = short_class(class.name());
        let is_box = class.package() == "java/lang" && BOXES.contains(&&*name);
        if class == known.string {
            let length = thread.string_length(object);
            let start = String::from_utf16_lossy(&thread.string_region(object, 0..length.min(LONGEST_STRING)));
            format!("{start:?}{}", if length > LONGEST_STRING { "..." } else { "" })
        } else if class == known.class {
            format!("{}.class", short_class(Class::from_mirror(object).name()))
        } else if let Some(field) = class.declared_field("value").filter(|_| is_box) {
            format!("{name}({})", self.of_field(thread, field, thread.get_field(object, field)))
        } else if let Some(constant) = constant_name(thread, object) {
            constant
        } else if class.is_array() {
            format!("{}#{}", name.replacen("[]", &format!("[{}]", object.length()), 1), self.number(thread, object))
        } else if let Some(built_in) = class.name().strip_prefix("jdk/internal/loader/ClassLoaders$") {
            format!("{built_in}#{}", self.number(thread, object))
        } else if class.is_hidden() && name.contains("$$Lambda") {
            format!("lambda#{}", self.number(thread, object))
        } else {
            format!("{name}#{}", self.number(thread, object))
        }
    }

    fn number(&mut self, thread: &Thread, object: Handle) -> usize {
        if let Some(number) = self.known_number(object) {
            return number;
        }
        self.follow_collections(thread);
        if let Some(number) = self.known_number(object) {
            return number;
        }
        self.count += 1;
        self.numbered.insert(object.bits(), (Weak::new(object), self.count));
        self.count
    }

    /// `None` for a new object, and for one that has moved since the collections were last followed.
    fn known_number(&self, object: Handle) -> Option<usize> {
        let (weak, number) = self.numbered.get(&object.bits())?;
        weak.refers_to(object).then_some(*number)
    }

    fn follow_collections(&mut self, thread: &Thread) {
        let heap = minijvm_heap::statistics();
        let collections = heap.young_collections.count + heap.full_collections.count;
        if self.collections != collections {
            self.collections = collections;
            let address = |weak: &Weak| Some(weak.upgrade(thread.scope().mutator())?.bits());
            let survivors = std::mem::take(&mut self.numbered).into_values();
            self.numbered = survivors.filter_map(|entry| Some((address(&entry.0)?, entry))).collect();
        }
    }
}

/// An enum's constant has no name until its constructor has run. One with a body is an instance of a subclass.
fn constant_name(thread: &Thread, object: Handle) -> Option<String> {
    const ENUM: &str = "java/lang/Enum";
    let name = string_field(thread, object, ENUM, "name")?;
    let declaring = Class::of_handle(object).ancestry().take_while(|class| class.name() != ENUM).last()?;
    Some(format!("{}.{name}", short_class(declaring.name())))
}
