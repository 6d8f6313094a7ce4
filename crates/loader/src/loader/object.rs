//! The link between a [`Loader`] and its `java.lang.ClassLoader` object.

use minijvm_heap::{Handle, Mutator, Owner};

use super::lifetime::new_anchor;
use super::{Loader, Role};
use crate::registry::InjectedField;
use crate::{Class, Context, Field, Object, Result, TypedField};

/// The fields that lead from the JDK's objects to the VM's loaders and modules.
pub(crate) const INJECTED: &[InjectedField] = &[
    ("java/lang/ClassLoader", "vmLoader", "J"),
    ("java/lang/ClassLoader", "vmAnchor", "Ljava/lang/Object;"),
    ("java/lang/Module", "vmModule", "J"),
];

const ROLES: [(&str, Role); 3] = [
    ("jdk/internal/loader/ClassLoaders$PlatformClassLoader", Role::Platform),
    ("jdk/internal/loader/ClassLoaders$AppClassLoader", Role::Application),
    ("jdk/internal/reflect/DelegatingClassLoader", Role::Reflective),
];

/// Fields of `java.lang.ClassLoader`.
pub(crate) struct LoaderFields {
    loader: TypedField<u64>,
    anchor: TypedField<Object>,
    parent: TypedField<Object>,
    name_and_id: TypedField<Object>,
    unnamed_module: TypedField<Object>,
    lock_map: TypedField<Object>,
}

impl LoaderFields {
    pub(crate) fn new(class: Class) -> Self {
        const EXPECTED: &str = "a field that ClassLoader declares or is given";
        let object = |name| class.declared_field(name).and_then(Field::of_objects).expect(EXPECTED);
        Self {
            loader: class.declared_field("vmLoader").and_then(Field::of_numbers).expect(EXPECTED),
            anchor: object("vmAnchor"),
            parent: object("parent"),
            name_and_id: object("nameAndId"),
            unnamed_module: object("unnamedModule"),
            lock_map: object("parallelLockMap"),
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
        let bits = context.registry().loader_fields().loader.get(object);
        // SAFETY: only `attach` writes the field, and the object keeps the loader's owner alive.
        (bits != 0).then(|| unsafe { Loader::from_bits(bits) })
    }

    fn attach(context: &dyn Context, object: Handle) -> Result<Loader> {
        let (registry, class) = (context.registry(), Class::of_handle(object));
        let library = registry.config().library;
        let known = ROLES.iter().find(|(name, _)| class.is_from_jdk() && class.name() == library.spelling(name));
        let role = known.map_or(Role::Custom, |&(_, role)| role);
        let (owner, anchor) = match role {
            Role::Custom | Role::Reflective => new_anchor(context).map(|(owner, anchor)| (owner, Some(anchor)))?,
            _ => (Owner::permanent(), None),
        };
        let _racing_threads = registry.attaching.lock();
        if let Some(winner) = Loader::existing(context, object) {
            return Ok(winner);
        }
        let loader = Loader::new(role, library, owner, Some(owner.root(Some(object))));
        registry.adopt_loader(loader);
        registry.loader_fields().anchor.set_object(object, anchor);
        registry.loader_fields().loader.set(object, loader.bits());
        Ok(loader)
    }

    /// Its `ClassLoader` object. The bootstrap loader has none.
    pub fn object(self, mutator: &Mutator) -> Option<Handle<'_>> {
        self.data().object?.get(mutator)
    }

    fn field(self, context: &dyn Context, field: fn(&LoaderFields) -> TypedField<Object>) -> Option<Handle<'_>> {
        let object = self.object(context.mutator())?;
        field(context.registry().loader_fields()).object(context.mutator(), object)
    }

    pub fn parent(self, context: &dyn Context) -> Result<Loader> {
        let context = &*context.scope();
        Loader::of(context, self.field(context, |fields| fields.parent))
    }

    /// Whether a `ClassLoader` object locks per class name, so that the VM must not lock the whole of it.
    pub(super) fn is_parallel_capable(context: &dyn Context, object: Handle) -> bool {
        context.registry().loader_fields().lock_map.object(context.mutator(), object).is_some()
    }

    pub(crate) fn unnamed_module_object(self, context: &dyn Context) -> Option<Handle<'_>> {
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
    match context.registry().loader_fields().name_and_id.object(context.mutator(), object) {
        Some(name) => context.read_string(name),
        None => Class::of_handle(object).java_name(),
    }
}
