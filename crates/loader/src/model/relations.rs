//! A class's supertypes and members.

use std::iter::successors;
use std::ptr::NonNull;
use std::sync::OnceLock;

use minijvm_classfile::Access;

use super::member_index::{Keyed, key_of};
use super::{Class, Field, Method, Revision, Signature};

/// The flags that `Class.getModifiers` may report: all but `ACC_SUPER` and `ACC_MODULE`.
const MODIFIERS: u16 = 0x7fdf;

impl Class {
    /// The direct superclass. That of an interface or array class is `Object`.
    #[inline]
    pub fn superclass(self) -> Option<Class> {
        self.data().superclass
    }

    /// This class and then its superclasses, nearest first.
    #[inline]
    pub fn ancestry(self) -> impl Iterator<Item = Class> {
        successors(Some(self), |class| class.superclass())
    }

    /// The direct superinterfaces, as the class file orders them.
    pub fn interfaces(&self) -> &[Class] {
        self.data().interfaces.direct()
    }

    /// Every superinterface once: depth first from the direct ones, then those that only a superclass has.
    pub fn all_interfaces(&self) -> &[Class] {
        self.data().interfaces.all()
    }

    /// The type of an array class's components.
    #[inline]
    pub fn component(self) -> Option<Class> {
        self.data().component
    }

    /// What is left when all array dimensions are taken away.
    pub fn element(self) -> Class {
        successors(Some(self), |class| class.component()).last().unwrap_or(self)
    }

    /// Whether a value of this type may be cast to `other` (JVMS 6.5, `checkcast`).
    #[inline]
    pub fn is_subtype_of(self, other: Class) -> bool {
        self.ty().is_subtype_of(other.ty())
    }

    /// Whether a verified variable of the type that `descriptor` names could hold an instance. It loads nothing and
    /// goes by names, so it serves assertions: false is certain.
    pub fn may_be(self, descriptor: &str) -> bool {
        if let Some(component) = descriptor.strip_prefix('[') {
            let fits =
                |own: Class| if own.is_primitive() { own.descriptor() == component } else { own.may_be(component) };
            return self.component().is_some_and(fits);
        }
        let Some(name) = descriptor.strip_prefix('L').and_then(|rest| rest.strip_suffix(';')) else { return false };
        // The verifier lets anything pass for an interface.
        let boot = self.ancestry().last().unwrap_or(self).loader();
        self.ancestry().any(|class| class.name() == name) || boot.find_loaded(name).is_none_or(Class::is_interface)
    }

    /// Whether both have one defining loader and one package name (JVMS 5.3).
    pub fn shares_package_with(self, other: Class) -> bool {
        self == other || self.loader() == other.loader() && self.package() == other.package()
    }

    /// What `Class.getModifiers` gives. A nested class's true flags are in `InnerClasses` (JVMS 4.7.6).
    pub fn modifiers(self) -> u16 {
        if self.is_array() {
            let visibility = Access::PUBLIC | Access::PROTECTED | Access::PRIVATE;
            return self.element().modifiers() & visibility.bits() | (Access::ABSTRACT | Access::FINAL).bits();
        }
        let nested = self.file().and_then(|file| {
            let name = Some(file.name());
            file.inner_classes().find(|entry| file.pool().class_name(entry.inner) == name)
        });
        nested.map_or(self.access(), |entry| entry.access).bits() & MODIFIERS
    }

    /// Its nest's host (JVMS 5.4.4), once the linker has determined it.
    pub fn known_nest_host(&self) -> &OnceLock<Class> {
        &self.data().late.nest_host
    }

    /// The class whose access it has besides its own, if it is an [anonymous](crate::Hidden::host) one.
    pub fn host(self) -> Option<Class> {
        self.data().late.host.get().copied()
    }

    /// The methods of its first class file, in that order. They include all that take part in overriding.
    pub fn methods(self) -> impl ExactSizeIterator<Item = Method> + DoubleEndedIterator + Clone {
        self.data().methods.iter().map(|data| Method(NonNull::from(data)))
    }

    /// Those, and then the private ones that redefinitions have added. Some may have been deleted since.
    pub fn methods_ever(self) -> impl Iterator<Item = Method> {
        self.methods().chain(self.added_methods().iter().copied())
    }

    fn added_methods(self) -> &'static [Method] {
        self.revision().map_or(&[], Revision::added)
    }

    /// The fields that it declares, in class file order.
    pub fn fields(self) -> impl ExactSizeIterator<Item = Field> + Clone {
        self.all_fields().take(self.data().fields.len() - self.data().injected.len())
    }

    /// The fields that it declares, then those that the VM injected.
    pub fn all_fields(self) -> impl ExactSizeIterator<Item = Field> + Clone {
        self.data().fields.iter().map(|data| Field(NonNull::from(data)))
    }

    pub fn method_at(self, slot: usize) -> Option<Method> {
        match self.data().methods.get(slot) {
            Some(data) => Some(Method(NonNull::from(data))),
            None => self.added_methods().get(slot - self.data().methods.len()).copied(),
        }
    }

    pub fn field_at(self, slot: usize) -> Option<Field> {
        self.data().fields.get(slot).map(|data| Field(NonNull::from(data)))
    }

    pub fn declared_method(self, name: &str, descriptor: &str) -> Option<Method> {
        self.method_with(Signature::new(name, descriptor))
    }

    /// The method that it declares with this name and descriptor.
    pub fn method_with(self, signature: Signature<'_>) -> Option<Method> {
        self.method_where(signature.key, |method| {
            method.encoded() == [signature.name, signature.descriptor].map(str::as_bytes)
                || method.name() == signature.name && method.descriptor() == signature.descriptor
        })
    }

    /// The method that it declares with the name and descriptor of `other`.
    pub fn method_like(self, other: Method) -> Option<Method> {
        self.method_where(other.data().key(), |method| method.encoded() == other.encoded())
    }

    #[inline]
    fn method_where(self, key: u32, matches: impl Fn(Method) -> bool) -> Option<Method> {
        let found = self.data().late.method_index.find(&self.data().methods, key, |data| matches(Method(data.into())));
        let found = found.map(|data| Method(NonNull::from(data)));
        if self.revision()?.is_first() {
            return found;
        }
        found.iter().chain(self.added_methods()).copied().find(|&method| !method.is_deleted() && matches(method))
    }

    /// For the VM's own calls: the nearest declaration in a class, or else any instance method of a superinterface.
    pub fn find_method(self, name: &str, descriptor: &str) -> Option<Method> {
        let signature = Signature::new(name, descriptor);
        self.ancestry().find_map(|class| class.method_with(signature)).or_else(|| {
            self.all_interfaces().iter().filter_map(|class| class.method_with(signature)).find(|m| m.is_inheritable())
        })
    }

    /// The first field of this name that it declares or was injected with.
    pub fn declared_field(self, name: &str) -> Option<Field> {
        self.field_where(key_of(&[name]), |field| field.name() == name)
    }

    /// For the VM's own use: the nearest field of this name, whatever its type, injected ones included.
    pub fn find_field(self, name: &str) -> Option<Field> {
        self.inherited_field(name, |field| field.name() == name)
    }

    /// Field lookup (JVMS 5.4.3.2): this class, its superinterfaces, then its superclass in the same way.
    pub fn find_typed_field(self, name: &str, descriptor: &str) -> Option<Field> {
        self.inherited_field(name, |field| field.is_declared_as(name, descriptor))
    }

    fn inherited_field(self, name: &str, matches: impl Fn(Field) -> bool + Copy) -> Option<Field> {
        let key = key_of(&[name]);
        self.ancestry().find_map(|class| {
            class.field_where(key, matches).or_else(|| {
                class.data().interfaces.through_direct().iter().find_map(|class| class.field_where(key, matches))
            })
        })
    }

    fn field_where(self, key: u32, matches: impl Fn(Field) -> bool) -> Option<Field> {
        let found = self.data().late.field_index.find(&self.data().fields, key, |data| matches(Field(data.into())));
        found.map(|data| Field(NonNull::from(data)))
    }
}
