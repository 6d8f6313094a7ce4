//! A loaded class, interface, array class or primitive type.

use std::fmt;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU8, Ordering};

use minijvm_classfile::{Access, ClassFile, Kind};
use minijvm_heap::{Handle, Mutator, Owner, Ref, Root, Shape};

use super::extension::Extension;
use super::member_index::MemberIndex;
use super::pool_cache::PoolCache;
use super::{FieldData, InterfaceTable, Method, MethodData, Type, metadata_pointer};
use crate::define::layout::InstanceLayout;
use crate::registry::InjectedField;
use crate::{Loader, Module};

metadata_pointer! {
    /// What a `java.lang.Class` object stands for.
    Class => ClassData
}

/// How far a class has come (JVMS 5.4, 5.5).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum State {
    Loaded,
    Linked,
    Initializing,
    Initialized,
    Failed,
}

/// Where a class's bytes came from.
pub(crate) enum Origin {
    Unknown,
    /// The bootstrap loader read it from this module of the JDK's image.
    Image(&'static str),
    /// The bootstrap loader read it from this path, which `--patch-module` puts before the image.
    Patch(Box<str>),
    Described(Box<str>),
}

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub(crate) struct Traits: u8 {
        const HIDDEN = 1;
        /// It is one of the JDK's own classes: from the image, or a patch of a bootstrap module.
        const TRUSTED = 1 << 1;
        /// It needs no verification: it is from the image, or the VM or the JDK generated it.
        const WELL_FORMED = 1 << 2;
        /// The VM heeds its `jdk.internal` annotations.
        const PRIVILEGED = 1 << 3;
        const FINALIZER = 1 << 4;
        /// A `MagicAccessorImpl`: code that reflection generates, free of verification and access checks.
        const MAGIC = 1 << 5;
        /// `MethodHandle` or `VarHandle`.
        const POLYMORPHIC = 1 << 6;
    }
}

pub(crate) struct ClassData {
    pub(crate) id: u64,
    /// The name, where it isn't the class file's.
    pub(crate) given_name: Option<Box<str>>,
    pub(crate) file: Option<ClassFile>,
    pub(crate) origin: Origin,
    pub(crate) loader: Loader,
    pub(crate) module: Module,
    pub(crate) owner: Owner,
    pub(crate) access: Access,
    pub(crate) traits: Traits,
    pub(crate) kind: Kind,
    pub(crate) superclass: Option<Class>,
    /// The number of its superclasses.
    pub(crate) depth: u32,
    pub(crate) component: Option<Class>,
    pub(crate) interfaces: InterfaceTable,
    pub(crate) methods: Box<[MethodData]>,
    /// The declared fields, then the injected ones.
    pub(crate) fields: Box<[FieldData]>,
    pub(crate) injected: Box<[InjectedField]>,
    pub(crate) layout: InstanceLayout,
    pub(crate) shape: Shape,
    pub(crate) mirror: Root,
    pub(crate) late: Late,
}

/// What is filled in after a class is made, each part once.
#[derive(Default)]
pub(crate) struct Late {
    state: AtomicU8,
    extension: Extension,
    pub(super) name: OnceLock<&'static str>,
    pub(super) method_index: MemberIndex,
    pub(super) field_index: MemberIndex,
    pub(super) pool: PoolCache,
    pub(super) vtable: OnceLock<Box<[Option<Method>]>>,
    pub(crate) nest_host: OnceLock<Class>,
    pub(crate) array_class: OnceLock<Class>,
}

impl Class {
    /// The class of an object.
    #[inline]
    pub fn of(object: Ref) -> Class {
        Type::of(object).class()
    }

    #[inline]
    pub fn of_handle(object: Handle) -> Class {
        Class::of(object.raw())
    }

    /// The class that a `java.lang.Class` object stands for.
    #[inline]
    pub fn from_mirror(mirror: Handle) -> Class {
        Type::mirrored_by(mirror.raw()).class()
    }

    /// Its `java.lang.Class` object, which also holds its static fields.
    #[inline]
    pub fn mirror(self, mutator: &Mutator) -> Handle {
        mutator.handle(self.mirror_root().get().expect("every class has a mirror once the registry is started"))
    }

    #[inline]
    pub fn mirror_root(self) -> Root {
        self.data().mirror
    }

    /// Numbers classes in the order that they were made. Unlike an address, it is never reused.
    pub fn id(self) -> u64 {
        self.data().id
    }

    /// The internal name: `java/lang/String`, `[I`, `int`, or `a/B+0x…` for a hidden class.
    #[inline]
    pub fn name(self) -> &'static str {
        let data = self.data();
        data.late.name.get_or_init(|| data.given_name.as_deref().or_else(|| Some(self.file()?.name())).unwrap_or(""))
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
    pub fn package(self) -> &'static str {
        crate::module::package_of(self.element().name())
    }

    /// Arrays and primitive types have none.
    #[inline]
    pub fn file(self) -> Option<&'static ClassFile> {
        self.data().file.as_ref()
    }

    /// Where its bytes came from: `jrt:/java.base`, a path, a URL, or whatever else its definer said.
    pub fn source(self) -> Option<String> {
        match &self.data().origin {
            Origin::Unknown => None,
            Origin::Image(module) => Some(format!("jrt:/{module}")),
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

    #[inline]
    pub fn is_interface(self) -> bool {
        self.access().contains(Access::INTERFACE)
    }

    #[inline]
    pub fn is_abstract(self) -> bool {
        self.access().contains(Access::ABSTRACT)
    }

    #[inline]
    pub fn is_final(self) -> bool {
        self.access().contains(Access::FINAL)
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
    pub fn is_trusted(self) -> bool {
        self.has(Traits::TRUSTED)
    }

    /// Whether it is from the JDK's image or was generated by the VM or the JDK, and so is verified only on request.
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
    pub fn state(self) -> State {
        const STATES: [State; 4] = [State::Loaded, State::Linked, State::Initializing, State::Initialized];
        STATES.get(usize::from(self.data().late.state.load(Ordering::Acquire))).copied().unwrap_or(State::Failed)
    }

    #[inline]
    pub fn is_initialized(self) -> bool {
        self.state() == State::Initialized
    }

    pub fn set_state(self, state: State) {
        self.data().late.state.store(state as u8, Ordering::Release);
    }

    /// Moves it from `Loaded` to `Linked`, and tells whether this call did.
    pub fn mark_linked(self) -> bool {
        self.data().late.state.fetch_max(State::Linked as u8, Ordering::AcqRel) == State::Loaded as u8
    }

    /// The interpreter's state for it, made on first use and dropped with the class.
    #[inline]
    pub fn extension<T: Default + Send + Sync + 'static>(self) -> &'static T {
        self.data().late.extension.get_or_default()
    }

    /// Its extension, if one was made.
    #[inline]
    pub fn existing_extension<T: 'static>(self) -> Option<&'static T> {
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
