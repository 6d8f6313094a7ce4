//! A loaded class, interface, array class or primitive type.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use minijvm_classfile::{Access, ClassFile, Kind};
use minijvm_heap::{Handle, Mutator, Owner, Ref, Root, Shape};

use super::{ClassData, Origin, Progress, Revision, State, Traits, Type, flag_tests, metadata_pointer};
use crate::{Loader, Module};

metadata_pointer! {
    /// What a `java.lang.Class` object stands for.
    Class => ClassData
}

impl Class {
    /// The class of an object.
    #[inline]
    pub fn of(object: Ref) -> Class {
        Type::of(object).class()
    }

    #[inline]
    pub fn of_handle(object: Handle) -> Class {
        Type(object.shape()).class()
    }

    /// The class that a `java.lang.Class` object stands for.
    #[inline]
    pub fn from_mirror(mirror: Handle) -> Class {
        // SAFETY: it is used at once.
        Class::mirrored_by(unsafe { mirror.raw() }).expect("only a `java.lang.Class` stands for a class")
    }

    /// The class that `object` stands for, if it is a `java.lang.Class`.
    #[inline(always)]
    pub fn mirrored_by(object: Ref) -> Option<Class> {
        // A mirror's second shape leads to its class, and is no type otherwise.
        object.second_shape().map(|shape| Type(shape).class())
    }

    /// Its `java.lang.Class` object, which also holds its static fields.
    #[inline]
    pub fn mirror(self, mutator: &Mutator) -> Handle<'_> {
        self.mirror_root().get(mutator).expect("every class has a mirror once the registry is started")
    }

    #[inline]
    pub fn mirror_root(self) -> Root {
        self.data().mirror
    }

    /// Numbers classes in the order that they were made. Unlike an address, it is never reused.
    pub fn id(self) -> u64 {
        self.data().id.load(Relaxed)
    }

    /// The internal name: `java/lang/String`, `[I`, `int`, or `a/B+0x…` for a hidden class.
    #[inline]
    pub fn name(&self) -> &str {
        self.lasting_name()
    }

    /// The name, for the tables that go when the class does.
    #[inline]
    pub(crate) fn lasting_name(self) -> &'static str {
        let data = self.data();
        data.late.name.get_or_init(|| {
            data.given_name.as_deref().or_else(|| Some(self.revision()?.lasting_file().name())).unwrap_or("")
        })
    }

    /// The name that `Class.getName` gives.
    pub fn java_name(self) -> String {
        let mut name = self.name().replace('/', ".");
        if self.element().is_hidden()
            && let Some(plus) = name.rfind('+')
        {
            name.replace_range(plus..=plus, "/");
        }
        name
    }

    /// Its field descriptor, such as `Ljava/lang/String;` or `I`.
    pub fn descriptor(self) -> String {
        match self.kind() {
            Kind::Reference if self.is_array() => self.name().into(),
            Kind::Reference => format!("L{};", self.name()),
            primitive => primitive.descriptor().into(),
        }
    }

    /// The internal name of its package, or of its element's: empty for the unnamed package.
    pub fn package(&self) -> &str {
        crate::module::package_of(self.element().lasting_name())
    }

    /// The file of its newest revision. Arrays and primitive types have none.
    #[inline]
    pub fn file(&self) -> Option<&ClassFile> {
        self.revision().map(Revision::lasting_file)
    }

    /// The file that it was defined from, which alone gives its statics their constant values.
    pub fn first_file(&self) -> Option<&ClassFile> {
        Some(self.revision()?.first().lasting_file())
    }

    /// Where its bytes came from: `jrt:/java.base`, a path, a URL, or whatever else its definer said.
    pub fn source(self) -> Option<String> {
        match &self.data().origin {
            Origin::Unknown => None,
            Origin::Image(module) => Some(format!("jrt:/{module}")),
            Origin::Jar(path) => Some(path.to_string()),
            Origin::Patch(text) | Origin::Described(text) => Some(text.to_string()),
        }
    }

    /// Its defining loader.
    #[inline]
    pub fn loader(self) -> Loader {
        self.data().loader
    }

    pub fn module(self) -> Module {
        self.data().module
    }

    #[inline]
    pub fn owner(self) -> Owner {
        self.data().owner
    }

    #[inline]
    pub fn access(self) -> Access {
        self.data().access
    }

    /// `Reference` for all but the primitive types.
    #[inline]
    pub fn kind(self) -> Kind {
        self.data().kind
    }

    #[inline]
    pub(crate) fn has(self, traits: Traits) -> bool {
        self.data().traits.contains(traits)
    }

    flag_tests! {
        is_interface => INTERFACE,
        is_abstract => ABSTRACT,
        is_final => FINAL,
    }

    #[inline]
    pub fn is_array(self) -> bool {
        self.component().is_some()
    }

    #[inline]
    pub fn is_primitive(self) -> bool {
        self.kind() != Kind::Reference
    }

    #[inline]
    pub fn is_hidden(self) -> bool {
        self.has(Traits::HIDDEN)
    }

    /// Whether it is one of the JDK's own classes.
    #[inline]
    pub fn is_from_jdk(self) -> bool {
        self.has(Traits::FROM_JDK)
    }

    /// Whether it is from the JDK's image or was generated by the VM or the JDK, and so needs no verification.
    pub fn is_known_well_formed(self) -> bool {
        self.has(Traits::WELL_FORMED)
    }

    /// Whether it is an accessor that reflection generated, which is neither verified nor checked for access.
    pub fn is_magic_accessor(self) -> bool {
        self.has(Traits::MAGIC)
    }

    /// Whether it is `MethodHandle` or `VarHandle`.
    pub fn has_polymorphic_methods(self) -> bool {
        self.has(Traits::POLYMORPHIC)
    }

    /// Whether its `finalize` method does more than return.
    #[inline]
    pub fn has_finalizer(self) -> bool {
        self.has(Traits::FINALIZER)
    }

    #[inline]
    pub fn shape(self) -> Shape {
        self.data().shape
    }

    #[inline]
    pub fn ty(self) -> Type {
        Type(self.shape())
    }

    /// An instance's size in bytes, with header and padding. Meaningless for arrays.
    #[inline]
    pub fn instance_size(self) -> usize {
        self.data().layout.size()
    }

    #[inline]
    pub fn progress(&self) -> &Progress {
        &self.data().late.progress
    }

    /// It is set once the linker has given its statics their constant values.
    #[inline]
    pub fn constants_stored(&self) -> &OnceLock<()> {
        &self.data().late.constants
    }

    #[inline]
    pub fn state(self) -> State {
        self.progress().get()
    }

    #[inline]
    pub fn is_initialized(self) -> bool {
        self.state() == State::Initialized
    }

    /// The interpreter's state for it, made on first use and dropped with the class.
    #[inline]
    pub fn extension<T: Default + Send + Sync + 'static>(&self) -> &T {
        self.data().late.extension.get_or_default()
    }

    /// Its extension, if one was made.
    #[inline]
    pub fn existing_extension<T: 'static>(&self) -> Option<&T> {
        self.data().late.extension.get()
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.java_name())
    }
}

impl fmt::Debug for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
