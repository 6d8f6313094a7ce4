//! A field of a loaded class.

use std::fmt;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use minijvm_classfile::{Access, ClassFile, Constant, Kind, Member};

use super::member_index::{Keyed, key_of};
use super::method::text;
use super::{Class, Traits, flag_tests, metadata_pointer};
use crate::registry::InjectedField;

metadata_pointer! {
    /// A static or instance field.
    Field => FieldData
}

pub(crate) struct FieldData {
    class: Class,
    key: u32,
    pub(crate) offset: AtomicU32,
    /// Its position among the declared fields, or among the injected ones.
    slot: u16,
    pub(crate) access: Access,
    pub(crate) kind: Kind,
    is_injected: bool,
}

impl FieldData {
    pub(crate) fn declared(class: Class, file: &ClassFile, slot: usize) -> Self {
        let member = &file.fields()[slot];
        let (name, descriptor) = (text(file.pool(), member.name_index), text(file.pool(), member.descriptor_index));
        Self::new(class, slot, member.access, name, descriptor)
    }

    pub(crate) fn injected(class: Class, slot: usize, &(_, name, descriptor): &InjectedField) -> Self {
        Self { is_injected: true, ..Self::new(class, slot, Access::PRIVATE, name, descriptor) }
    }

    fn new(class: Class, slot: usize, access: Access, name: &str, descriptor: &str) -> Self {
        let (key, kind) = (key_of(&[name]), Kind::of(descriptor));
        Self { class, key, offset: AtomicU32::new(0), slot: slot as u16, access, kind, is_injected: false }
    }
}

impl Keyed for FieldData {
    #[inline]
    fn key(&self) -> u32 {
        self.key
    }
}

impl Field {
    #[inline]
    pub fn class(self) -> Class {
        self.data().class
    }

    /// Its position among its class's fields.
    pub fn slot(self) -> usize {
        self.data().slot.into()
    }

    /// Whether the VM added it to a JDK class. Neither bytecode nor reflection sees such a field.
    pub fn is_injected(self) -> bool {
        self.data().is_injected
    }

    /// Its class's newest file, and its entry there. An injected field has none, and must not be asked.
    pub fn declaration(&self) -> (&ClassFile, &Member) {
        assert!(!self.is_injected());
        let file = self.class().revision().expect("only classes from files have fields").lasting_file();
        (file, &file.fields()[self.slot()])
    }

    /// The value that its class's first file gives a static.
    pub fn constant_value(self) -> Option<Constant> {
        self.class().first_file().and_then(|file| file.constant_value(file.fields().get(self.slot())?))
    }

    pub fn name(&self) -> &str {
        if self.is_injected() {
            return self.class().data().injected[self.slot()].1;
        }
        let (file, member) = self.declaration();
        text(file.pool(), member.name_index)
    }

    pub fn descriptor(&self) -> &str {
        if self.is_injected() {
            return self.class().data().injected[self.slot()].2;
        }
        let (file, member) = self.declaration();
        text(file.pool(), member.descriptor_index)
    }

    /// Whether it is declared with this name and descriptor.
    pub(super) fn is_declared_as(self, name: &str, descriptor: &str) -> bool {
        let is_encoded_so = |(file, member): (&ClassFile, &Member)| {
            file.pool().utf8_bytes(member.name_index) == Some(name.as_bytes())
                && file.pool().utf8_bytes(member.descriptor_index) == Some(descriptor.as_bytes())
        };
        !self.is_injected()
            && (is_encoded_so(self.declaration()) || self.name() == name && self.descriptor() == descriptor)
    }

    #[inline]
    pub fn kind(self) -> Kind {
        self.data().kind
    }

    #[inline]
    pub fn access(self) -> Access {
        self.data().access
    }

    flag_tests! {
        is_static => STATIC,
        is_final => FINAL,
        is_volatile => VOLATILE,
    }

    /// Its byte offset in an instance, or in its class's mirror if it is static.
    #[inline]
    pub fn offset(self) -> usize {
        self.data().offset.load(Relaxed) as usize
    }

    /// The bytes that it takes.
    pub fn size(self) -> usize {
        crate::size_of_kind(self.kind())
    }

    /// Whether it has an annotation that instructs the VM. Only the JDK's own classes may give such instructions.
    pub fn has_vm_annotation(self, descriptor: &str) -> bool {
        if !self.class().has(Traits::PRIVILEGED) || self.is_injected() {
            return false;
        }
        let (file, member) = self.declaration();
        file.has_annotation(member, self.class().loader().library().spelling(descriptor))
    }
}

impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.class(), self.name())
    }
}

impl fmt::Debug for Field {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}:{}", self.class().name(), self.name(), self.descriptor())
    }
}
