//! A class's `java.lang.Class` object. Its static fields follow the fields that `Class` declares.

use minijvm_heap::{Handle, Shape};

use crate::{Class, Context, Field, Object, Result, Type, TypedField};

/// `java.lang.Class`, and the fields in it that the VM sets.
pub(crate) struct MirrorClass {
    class: Class,
    loader: TypedField<Object>,
    module: TypedField<Object>,
    component: TypedField<Object>,
    /// Later JDKs read these two from the mirror; earlier ones ask the VM.
    modifiers: Option<TypedField<u16>>,
    primitive: Option<TypedField<u8>>,
}

impl MirrorClass {
    pub(crate) fn new(class: Class) -> Self {
        let required = |name| {
            class
                .declared_field(name)
                .and_then(Field::of_objects)
                .expect("a field that java.lang.Class declares or is given")
        };
        Self {
            class,
            loader: required("classLoader"),
            module: required("module"),
            component: required("componentType"),
            modifiers: class.declared_field("modifiers").and_then(Field::of_numbers),
            primitive: class.declared_field("primitive").and_then(Field::of_numbers),
        }
    }

    pub(crate) fn set_module(&self, mirror: Handle, module: Handle) {
        self.module.set_object(mirror, Some(module));
    }
}

/// Does nothing until `java.lang.Class` is loaded. The registry then comes back for the classes before it.
pub(crate) fn create(context: &dyn Context, class: Class, fill: Option<&dyn Fn(Handle)>) -> Result<()> {
    let Some(mirrors) = context.registry().mirror_class() else { return Ok(()) };
    let mutator = context.mutator();
    let layout = mirrors.class.data().layout.with_statics(&class.data().fields);
    // SAFETY: it is the layout of those fields, and is given its class at once.
    let shape = unsafe { Shape::new(class.owner(), layout.for_heap(None)) };
    Type::install_mirrored(shape, class);
    let mirror = mutator.new_extended(mirrors.class.shape(), shape).map_err(|_| context.throw_out_of_memory())?;

    mirrors.loader.set_object(mirror, class.loader().object(mutator));
    mirrors.component.set_object(mirror, class.component().map(|component| component.mirror(mutator)));
    if let Some(field) = mirrors.modifiers {
        field.set(mirror, class.modifiers());
    }
    if let Some(field) = mirrors.primitive {
        field.set(mirror, u8::from(class.is_primitive()));
    }
    if let Some(fill) = fill {
        fill(mirror);
    }
    class.mirror_root().set(Some(mirror));
    context.registry().give_mirror_its_module(context, class);
    Ok(())
}
