//! The link between a [`Loader`] and its `java.lang.ClassLoader` object.

use minijvm_heap::{Handle, Mutator, Owner};

use super::lifetime::new_anchor;
use super::{Loader, Role};
use crate::registry::InjectedField;
use crate::{Class, Context, Result};

/// The fields that lead from the JDK's objects to the VM's loaders and modules.
pub(crate) const INJECTED: &[InjectedField] = &[
    ("java/lang/ClassLoader", "vmLoader", "J"),
    ("java/lang/ClassLoader", "vmAnchor", "Ljava/lang/Object;"),
    ("java/lang/Module", "vmModule", "J"),
];

/// Offsets in `java.lang.ClassLoader`.
pub(crate) struct LoaderFields {
    loader: usize,
    anchor: usize,
    parent: usize,
    name_and_id: usize,
    unnamed_module: usize,
    lock_map: usize,
}

impl LoaderFields {
    pub(crate) fn new(class: Class) -> Self {
        let offset = |name| class.declared_field(name).expect("a field of ClassLoader in every supported JDK").offset();
        Self {
            loader: offset("vmLoader"),
            anchor: offset("vmAnchor"),
            parent: offset("parent"),
            name_and_id: offset("nameAndId"),
            unnamed_module: offset("unnamedModule"),
            lock_map: offset("parallelLockMap"),
        }
    }
}

impl Loader {
    /// The loader for a `ClassLoader` object, or the bootstrap loader for null.
    pub fn of(context: &dyn Context, object: Option<Handle>) -> Result<Loader> {
        let Some(object) = object else { return Ok(context.registry().boot()) };
        Loader::existing(context, object).map_or_else(|| Loader::attach(context, object), Ok)
    }

    /// The loader for a `ClassLoader` object, if the VM has met it.
    pub fn existing(context: &dyn Context, object: Handle) -> Option<Loader> {
        let bits = object.get::<u64>(context.registry().loader_fields().loader);
        // SAFETY: only `attach` writes the field, and the object keeps the loader's owner alive.
        (bits != 0).then(|| unsafe { Loader::from_bits(bits) })
    }

    fn attach(context: &dyn Context, object: Handle) -> Result<Loader> {
        let (registry, class) = (context.registry(), Class::of_handle(object));
        let role = match class.name() {
            _ if !class.is_trusted() => Role::Custom,
            "jdk/internal/loader/ClassLoaders$PlatformClassLoader" => Role::Platform,
            "jdk/internal/loader/ClassLoaders$AppClassLoader" => Role::Application,
            "jdk/internal/reflect/DelegatingClassLoader" => Role::Reflective,
            _ => Role::Custom,
        };
        let (owner, anchor) = match role {
            Role::Custom | Role::Reflective => new_anchor(context).map(|(owner, anchor)| (owner, Some(anchor)))?,
            _ => (Owner::permanent(), None),
        };
        let _racing_threads = registry.attaching.lock();
        if let Some(winner) = Loader::existing(context, object) {
            return Ok(winner);
        }
        let loader = Loader::new(registry.next_id(), role, owner, Some(owner.root(Some(object.raw()))));
        registry.adopt_loader(loader);
        object.set_ref(registry.loader_fields().anchor, anchor);
        std::sync::atomic::fence(std::sync::atomic::Ordering::Release);
        object.set(registry.loader_fields().loader, loader.bits());
        Ok(loader)
    }

    /// Its `ClassLoader` object. The bootstrap loader has none.
    pub fn object(self, mutator: &Mutator) -> Option<Handle> {
        Some(mutator.handle(self.data().object?.get()?))
    }

    fn field(self, context: &dyn Context, offset: fn(&LoaderFields) -> usize) -> Option<Handle> {
        self.object(context.mutator())?.get_ref(context.mutator(), offset(context.registry().loader_fields()))
    }

    /// Whether a `ClassLoader` object locks per class name, so that the VM must not lock the whole of it.
    pub(super) fn is_parallel_capable(context: &dyn Context, object: Handle) -> bool {
        object.raw().get_ref(context.registry().loader_fields().lock_map).is_some()
    }

    pub(crate) fn unnamed_module_object(self, context: &dyn Context) -> Option<Handle> {
        self.field(context, |fields| fields.unnamed_module)
    }

    /// As error messages name it: `'bootstrap'`, `'app'`, `'name' @1b6d3586` or `a.MyLoader @1b6d3586`.
    pub fn describe(self, context: &dyn Context) -> String {
        describe_object(context, self.object(context.mutator()))
    }

    pub(crate) fn describe_parent(self, context: &dyn Context) -> String {
        describe_object(context, self.field(context, |fields| fields.parent))
    }
}

fn describe_object(context: &dyn Context, object: Option<Handle>) -> String {
    let Some(object) = object else { return "'bootstrap'".into() };
    match object.get_ref(context.mutator(), context.registry().loader_fields().name_and_id) {
        Some(name) => context.read_string(name),
        None => Class::of_handle(object).java_name(),
    }
}
