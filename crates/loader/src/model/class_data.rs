//! The record behind a [`Class`].

use std::sync::OnceLock;
use std::sync::atomic::AtomicU64;

use minijvm_classfile::{Access, Kind};
use minijvm_heap::{Owner, Root, Shape};

use super::extension::Extension;
use super::member_index::MemberIndex;
use super::{Class, FieldData, History, InterfaceTable, Method, MethodData, Progress};
use crate::define::layout::InstanceLayout;
use crate::registry::InjectedField;
use crate::{Loader, Module};

/// Where a class's bytes came from.
#[derive(Clone)]
pub enum Origin {
    Unknown,
    /// The bootstrap loader read it from this module of the JDK's image.
    Image(&'static str),
    /// It read it from this jar of the JDK.
    Jar(&'static str),
    /// It read it from this path, which the user has put before the JDK's own classes.
    Patch(Box<str>),
    Described(Box<str>),
}

bitflags::bitflags! {
    #[derive(Clone, Copy)]
    pub(crate) struct Traits: u8 {
        const HIDDEN = 1;
        /// It is one of the JDK's own classes: from its image or jars, or a patch for the bootstrap loader.
        const FROM_JDK = 1 << 1;
        /// It needs no verification: it is the JDK's, or the VM or the JDK generated it.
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
    /// Zero for a draft.
    pub(crate) id: AtomicU64,
    /// The name, where it isn't the class file's.
    pub(crate) given_name: Option<Box<str>>,
    pub(crate) history: History,
    pub(crate) origin: Origin,
    pub(crate) loader: Loader,
    pub(crate) module: Module,
    pub(crate) owner: Owner,
    pub(crate) access: Access,
    pub(crate) traits: Traits,
    pub(crate) kind: Kind,
    pub(crate) superclass: Option<Class>,
    pub(crate) component: Option<Class>,
    pub(crate) interfaces: InterfaceTable,
    /// Those of its first class file.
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
    pub(super) progress: Progress,
    pub(super) extension: Extension,
    pub(super) name: OnceLock<&'static str>,
    pub(super) method_index: MemberIndex,
    pub(super) field_index: MemberIndex,
    pub(super) vtable: OnceLock<Box<[Option<Method>]>>,
    pub(super) constants: OnceLock<()>,
    pub(crate) nest_host: OnceLock<Class>,
    pub(crate) host: OnceLock<Class>,
    pub(crate) array_class: OnceLock<Class>,
}
