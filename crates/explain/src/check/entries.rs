//! Entries: the fields, methods and constructors that a client of a library can use.

use std::fmt;

use minijvm_classfile::{Access, ClassFile, Member, descriptor};

use super::library::{Library, Method, declared, has_default_methods, is_extensible, is_interface, package_of};
use crate::naming::{dotted, simple_name};

const OBJECT: &str = "java/lang/Object";

#[derive(Clone, PartialEq)]
pub(super) struct Entry {
    /// The class that the client names, with dots.
    pub class: String,
    pub way: Way,
    pub name: String,
    pub descriptor: String,
    /// Whether code that is neither in the package nor in a subclass can use it.
    pub is_public: bool,
    pub is_static: bool,
}

/// The ways to initialize a class, the plainest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Way {
    Read,
    New,
    Call,
    Extend,
}

impl Library {
    /// The entries whose use initializes the class itself, the plainest first.
    pub(super) fn direct_entries(&self, file: &ClassFile) -> Vec<Entry> {
        let fields = file.fields().iter().filter(|field| file.constant_value(field).is_none());
        let members = fields.chain(file.methods());
        let initializing = members.filter(|it| it.access.contains(Access::STATIC) || file.member_name(it) == "<init>");
        let mut entries: Vec<_> = initializing.filter_map(|member| self.entry(file, member)).collect();

        let can_be_implemented = is_interface(file) && has_default_methods(file) && is_extensible(file);
        let is_in_a_program = package_of(file.name()).is_empty() && entries.is_empty();
        if (can_be_implemented || is_in_a_program) && self.is_accessible(file) {
            let (name, descriptor) = Default::default();
            entries.push(Entry {
                class: dotted(file.name()),
                way: Way::Extend,
                name,
                descriptor,
                is_public: false,
                is_static: false,
            });
        }
        entries.sort_by_key(|it| (it.way, !it.is_public, descriptor::parameters(&it.descriptor).count()));
        entries
    }

    /// `member` as an entry, if a client can use it through its class or a subclass.
    pub(super) fn entry(&self, file: &ClassFile, member: &Member) -> Option<Entry> {
        let (name, descriptor) = (file.member_name(member), file.member_descriptor(member));
        if name == "<clinit>" || member.access.contains(Access::SYNTHETIC) {
            return None;
        }
        let is_public = member.access.contains(Access::PUBLIC);
        let is_main = is_public && name == "main" && descriptor == "([Ljava/lang/String;)V";
        let is_in_a_program = package_of(file.name()).is_empty();
        if !(is_public || is_in_a_program || member.access.contains(Access::PROTECTED)) {
            return None;
        }
        let named = match name {
            _ if is_main || self.is_accessible(file) => file,
            "<init>" => return None,
            _ => self.public_heirs(file.name()).find(|heir| self.is_accessible(heir))?,
        };
        let is_abstract = file.access().contains(Access::ABSTRACT);
        let way = match name {
            "<init>" if is_abstract || !(is_public || is_in_a_program) => Way::Extend,
            "<init>" => Way::New,
            _ if descriptor.starts_with('(') => Way::Call,
            _ => Way::Read,
        };
        let needs_a_subclass = !is_public || way == Way::Extend;
        (is_in_a_program || !needs_a_subclass || is_extensible(named)).then(|| Entry {
            class: dotted(named.name()),
            way,
            name: name.to_owned(),
            descriptor: descriptor.to_owned(),
            is_public: !needs_a_subclass && file.access().contains(Access::PUBLIC),
            is_static: member.access.contains(Access::STATIC),
        })
    }

    /// An instance method as an entry: itself, or the method of a supertype that it overrides.
    pub(super) fn instance_entry(&self, method: Method) -> Option<Entry> {
        let (name, descriptor) = (method.name(), method.descriptor());
        let inherited = |supertype: &str| match self.get(supertype) {
            Some(file) => self.entry(file, declared(file, name, descriptor)?),
            None if supertype == OBJECT && !matches!(name, "toString" | "equals" | "hashCode") => None,
            // What a type outside the library declares is not known.
            None => method.has(Access::PUBLIC).then(|| Entry {
                class: dotted(supertype),
                way: Way::Call,
                name: name.to_owned(),
                descriptor: descriptor.to_owned(),
                is_public: true,
                is_static: false,
            }),
        };
        let supertypes = if method.has(Access::PRIVATE) { Vec::new() } else { self.supertypes(method.file.name()) };
        supertypes.into_iter().find_map(inherited)
    }
}

impl Entry {
    /// `of(int, String)`, or a field's name.
    pub fn member(&self) -> String {
        let name = if self.way == Way::New { "" } else { &self.name };
        if self.way == Way::Read {
            return name.to_owned();
        }
        let simple = |parameter| simple_name(&descriptor::java_name(parameter)).to_owned();
        format!("{name}({})", descriptor::parameters(&self.descriptor).map(simple).collect::<Vec<_>>().join(", "))
    }
}

impl fmt::Display for Entry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.way {
            Way::Read | Way::Call => write!(f, "{}.{}", self.class, self.member()),
            Way::New => write!(f, "new {}{}", self.class, self.member()),
            Way::Extend => write!(f, "a subclass of {}", self.class),
        }
    }
}
