//! The classes that have no class file: array classes (JVMS 5.3.3) and primitive types.

use minijvm_classfile::{Access, Kind};
use minijvm_heap::{Layout, Shape};

use super::layout::{InstanceLayout, size_of_kind};
use super::mirror;
use crate::model::{ClassData, History, InterfaceTable, Late, Origin, Traits, allocate};
use crate::{Class, Context, Registry, Result, State, Type, errors};

/// JVMS 4.3.2.
pub(crate) const MAX_DIMENSIONS: usize = 255;

impl Class {
    /// The class of arrays whose components have this type.
    #[inline]
    pub fn array_class(self, context: &dyn Context) -> Result<Class> {
        self.existing_array_class().map_or_else(|| self.create_array_class(context), Ok)
    }

    #[inline]
    pub fn existing_array_class(self) -> Option<Class> {
        self.data().late.array_class.get().copied()
    }

    fn create_array_class(self, context: &dyn Context) -> Result<Class> {
        let name = format!("[{}", self.descriptor());
        if self.kind() == Kind::Void || name.bytes().take_while(|&byte| byte == b'[').count() > MAX_DIMENSIONS {
            return Err(context.throw(errors::ILLEGAL_ARGUMENT, ""));
        }
        let (registry, _scope) = (context.registry(), context.mutator().scope());
        let load = |name| registry.boot().load(context, name);
        let object = load("java/lang/Object")?;
        let interfaces = [load("java/lang/Cloneable")?, load("java/io/Serializable")?];

        // Every array of references is an `Object[]`, so that type has a place in their displays.
        let (layout, parent) = if self.is_primitive() {
            (Layout::PrimitiveArray { element_size: size_of_kind(self.kind()) }, object)
        } else {
            (Layout::ReferenceArray, if self == object { object } else { object.array_class(context)? })
        };
        let class = Class(allocate(|_| ClassData {
            superclass: Some(object),
            component: Some(self),
            interfaces: InterfaceTable::new(&interfaces, None),
            ..without_file(registry, name, self, layout)
        }));
        finish(context, class, Some(parent))?;
        let winner = *self.data().late.array_class.get_or_init(|| class);
        if winner == class {
            registry.publish(class);
        }
        Ok(winner)
    }
}

/// The class of `int.class`, `void.class` and the like.
pub(crate) fn primitive(context: &dyn Context, kind: Kind, object: Class) -> Result<Class> {
    let layout = InstanceLayout::default();
    let data = without_file(context.registry(), kind.name().into(), object, layout.for_heap(None));
    let class = Class(allocate(|_| ClassData { kind, ..data }));
    finish(context, class, None)?;
    Ok(class)
}

/// A class with the loader, module, owner and visibility of `like`.
fn without_file(registry: &Registry, name: String, like: Class, layout: Layout) -> ClassData {
    ClassData {
        id: registry.next_id().into(),
        given_name: Some(name.into()),
        history: History::default(),
        origin: Origin::Unknown,
        loader: like.loader(),
        module: like.module(),
        owner: like.owner(),
        access: like.access() & Access::PUBLIC | Access::ABSTRACT | Access::FINAL,
        traits: Traits::empty(),
        kind: Kind::Reference,
        superclass: None,
        component: None,
        interfaces: InterfaceTable::default(),
        methods: Box::default(),
        fields: Box::default(),
        injected: Box::default(),
        layout: InstanceLayout::default(),
        // SAFETY: the layout has no offsets, and `finish` installs the type.
        shape: unsafe { Shape::new(like.owner(), layout) },
        mirror: like.owner().root(None),
        late: Late::default(),
    }
}

fn finish(context: &dyn Context, class: Class, parent: Option<Class>) -> Result<()> {
    Type::install(class.shape(), class, parent);
    // SAFETY: it has no code, and so nothing to link.
    unsafe { class.progress().set(State::Initialized) };
    context.registry().adopt(class);
    mirror::create(context, class, None)
}
