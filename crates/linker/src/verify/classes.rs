//! The classes that a class's code names, and how they relate.
//!
//! A class is loaded only when its name does not answer the question. Programs depend on this: they name optional
//! classes that are absent at run time.

use std::cmp::Ordering;
use std::iter::successors;

use hashbrown::HashMap;
use minijvm_classfile::{Access, ClassFile, Kind, descriptor};

use super::failure::Result;
use super::types::{Element, Name, Reference, Type, WELL_KNOWN};
use super::{ClassId, Hierarchy};

#[derive(Clone, Copy)]
enum Entry<'a> {
    Named(&'a str),
    Loaded(ClassId),
    /// The hierarchy told us to assume the best of it.
    Absent(&'a str),
}

pub(super) struct Classes<'a> {
    pub hierarchy: &'a mut dyn Hierarchy,
    /// The class that is being verified.
    pub this: Name,
    entries: Vec<Entry<'a>>,
    by_name: HashMap<&'a str, Name>,
    by_id: HashMap<ClassId, Name>,
    subclass_answers: HashMap<(Name, Name), bool>,
}

impl<'a> Classes<'a> {
    pub fn new(file: &'a ClassFile, hierarchy: &'a mut dyn Hierarchy) -> Self {
        let capacity = WELL_KNOWN.len() + file.pool().len() / 8;
        let mut classes = Self {
            hierarchy,
            this: Name::OBJECT,
            entries: Vec::with_capacity(capacity),
            by_name: HashMap::with_capacity(capacity),
            by_id: HashMap::new(),
            subclass_answers: HashMap::new(),
        };
        for name in WELL_KNOWN {
            classes.intern(name);
        }
        let subject = classes.hierarchy.subject();
        classes.this = match subject {
            Some(class) if classes.hierarchy.is_hidden() => classes.identify(class),
            _ => classes.intern(file.name()),
        };
        classes.record(classes.this, subject);
        classes
    }

    pub fn intern(&mut self, name: &'a str) -> Name {
        *self.by_name.entry(name).or_insert_with(|| {
            self.entries.push(Entry::Named(name));
            Name(self.entries.len() as u32 - 1)
        })
    }

    /// The entry for a class whose name may mean another class to our loader. If it is new, no name leads to it.
    pub fn identify(&mut self, class: ClassId) -> Name {
        *self.by_id.entry(class).or_insert_with(|| {
            self.entries.push(Entry::Loaded(class));
            Name(self.entries.len() as u32 - 1)
        })
    }

    /// Notes what came of loading a class.
    fn record(&mut self, name: Name, class: Option<ClassId>) {
        let entry = &mut self.entries[name.0 as usize];
        if let Entry::Named(text) = *entry {
            *entry = class.map_or(Entry::Absent(text), Entry::Loaded);
            self.by_id.extend(class.map(|class| (class, name)));
        }
    }

    /// The type for the name in a class constant.
    pub fn reference(&mut self, name: &'a str) -> Reference {
        let element = name.trim_start_matches('[');
        let dimensions = u8::try_from(name.len() - element.len()).unwrap_or(u8::MAX);
        let element = match Kind::of(element) {
            _ if dimensions == 0 => Element::Class(self.intern(name)),
            Kind::Reference => Element::Class(self.intern(descriptor::class_name(element))),
            primitive => Element::Primitive(primitive),
        };
        Reference { dimensions, element }
    }

    /// The type for a field descriptor.
    pub fn type_of(&mut self, descriptor: &'a str) -> Type {
        match Kind::of(descriptor) {
            Kind::Reference => Type::Reference(self.reference(descriptor::class_name(descriptor))),
            primitive => Type::of(primitive),
        }
    }

    pub fn text(&self, name: Name) -> &str {
        match self.entries[name.0 as usize] {
            Entry::Named(text) | Entry::Absent(text) => text,
            Entry::Loaded(class) => self.hierarchy.file(class).name(),
        }
    }

    pub fn load(&mut self, name: Name) -> Result<Option<ClassId>> {
        Ok(match self.entries[name.0 as usize] {
            Entry::Loaded(class) => Some(class),
            Entry::Absent(_) => None,
            Entry::Named(text) => {
                let class = self.hierarchy.load(text)?;
                self.record(name, class);
                class
            }
        })
    }

    /// The class and its superclasses, from the class up.
    pub fn lineage(&self, class: ClassId) -> impl Iterator<Item = ClassId> {
        successors(Some(class), |&class| self.hierarchy.superclass(class))
    }

    pub fn is_interface(&self, class: ClassId) -> bool {
        self.hierarchy.file(class).access().contains(Access::INTERFACE)
    }

    /// Whether `name` is that of a superclass of the subject, if that is known. Loads nothing.
    pub fn names_superclass(&self, name: Name) -> Option<bool> {
        let text = self.text(name);
        Some(self.lineage(self.hierarchy.subject()?).skip(1).any(|class| self.hierarchy.file(class).name() == text))
    }

    /// `isAssignable` of JVMS 4.10.1.2.
    #[inline(always)]
    pub fn is_assignable(&mut self, from: Type, to: Type) -> Result<bool> {
        match (from, to) {
            _ if from == to => Ok(true),
            (_, Type::Top) | (Type::Null, Type::Reference(_)) => Ok(true),
            (Type::Reference(from), Type::Reference(to)) => self.is_reference_assignable(from, to),
            _ => Ok(false),
        }
    }

    #[inline(never)]
    fn is_reference_assignable(&mut self, from: Reference, to: Reference) -> Result<bool> {
        let Element::Class(target) = to.element else { return Ok(false) };
        match from.element {
            Element::Class(source) if from.dimensions == to.dimensions => self.is_class_assignable(source, target),
            // What is left of `from` is an array, which has three supertypes.
            _ if from.dimensions > to.dimensions => {
                Ok(target == Name::OBJECT || self.load(target)?.is_none() || target.is_array_interface())
            }
            _ => Ok(false),
        }
    }

    /// Any class may stand for an interface: `invokeinterface` checks at run time.
    fn is_class_assignable(&mut self, from: Name, to: Name) -> Result<bool> {
        if to == Name::OBJECT || from == to {
            return Ok(true);
        }
        if let Some(&answer) = self.subclass_answers.get(&(from, to)) {
            return Ok(answer);
        }
        let answer = match self.load(to)? {
            Some(target) if !self.is_interface(target) => {
                self.load(from)?.is_none_or(|source| self.lineage(source).any(|class| class == target))
            }
            _ => true,
        };
        self.subclass_answers.insert((from, to), answer);
        Ok(answer)
    }

    /// The type of a slot that holds `old` on one path and `new` on another (JVMS 4.10.2.2).
    pub fn merge(&mut self, old: Type, new: Type) -> Result<Type> {
        Ok(match (old, new) {
            _ if self.is_assignable(new, old)? => old,
            (Type::Null, Type::Reference(_)) => new,
            (Type::Reference(old), Type::Reference(new)) => {
                let ((old_dimensions, old_name), (new_dimensions, new_name)) = (old.over_class(), new.over_class());
                let name = match old_dimensions.cmp(&new_dimensions) {
                    Ordering::Equal => self.common_superclass(old_name, new_name)?,
                    Ordering::Less if old_name.is_array_interface() => old_name,
                    Ordering::Greater if new_name.is_array_interface() => new_name,
                    _ => Name::OBJECT,
                };
                Type::Reference(Reference {
                    dimensions: old_dimensions.min(new_dimensions),
                    element: Element::Class(name),
                })
            }
            _ => Type::Top,
        })
    }

    fn common_superclass(&mut self, first: Name, second: Name) -> Result<Name> {
        if first == Name::OBJECT || second == Name::OBJECT {
            return Ok(Name::OBJECT);
        }
        let Some(one) = self.load(first)? else { return Ok(first) };
        let Some(other) = self.load(second)? else { return Ok(second) };
        let [one, other] = [one, other].map(|class| self.lineage(class).collect::<Vec<_>>());
        let shared = one.iter().rev().zip(other.iter().rev()).take_while(|(a, b)| a == b);
        Ok(shared.skip(1).last().map_or(Name::OBJECT, |(&common, _)| self.identify(common)))
    }

    /// A type as a `VerifyError` shows it.
    pub fn describe(&self, ty: Type) -> String {
        match ty {
            Type::Top => "top".into(),
            Type::Int => "integer".into(),
            Type::Float => "float".into(),
            Type::Long => "long".into(),
            Type::Double => "double".into(),
            Type::Half => "half of a long or double".into(),
            Type::Null => "null".into(),
            Type::UninitializedThis => "uninitializedThis".into(),
            Type::Uninitialized(bci) => format!("uninitialized {bci}"),
            Type::ReturnAddress(_) => "returnAddress".into(),
            Type::Reference(Reference { dimensions, element }) => {
                let brackets = "[".repeat(dimensions.into());
                match element {
                    Element::Class(name) if dimensions == 0 => format!("'{}'", self.text(name)),
                    Element::Class(name) => format!("'{brackets}L{};'", self.text(name)),
                    Element::Primitive(kind) => format!("'{brackets}{}'", kind.descriptor()),
                }
            }
        }
    }
}
