//! A class's `java.lang.Class` object. Its static fields follow the fields that `Class` declares.

use minijvm_heap::{Handle, Shape};

use crate::{Class, Context, Result, Type};

/// `java.lang.Class`, and the offsets of the fields in it that the VM sets.
pub(crate) struct MirrorClass {
    class: Class,
    loader: usize,
    module: usize,
    component: usize,
    /// Later JDKs read these two from the mirror; earlier ones ask the VM.
    modifiers: Option<usize>,
    primitive: Option<usize>,
}

impl MirrorClass {
    pub(crate) fn new(class: Class) -> Self {
        let offset = |name| class.declared_field(name).map(|field| field.offset());
        let required = |name| offset(name).expect("a field that java.lang.Class has in every supported JDK");
        Self {
            class,
            loader: required("classLoader"),
            module: required("module"),
            component: required("componentType"),
            modifiers: offset("modifiers"),
            primitive: offset("primitive"),
        }
    }

    pub(crate) fn set_module(&self, mirror: Handle, module: Option<Handle>) {
        mirror.set_ref(self.module, module);
    }
}

/// Does nothing until `java.lang.Class` is loaded. The registry then comes back for the classes before it.
pub(crate) fn create(context: &dyn Context, class: Class, fill: Option<&dyn Fn(Handle)>) -> Result<()> {
    let Some(mirrors) = context.registry().mirror_class() else { return Ok(()) };
    let mutator = context.mutator();
    let layout = mirrors.class.data().layout.with_statics(&class.data().fields);
    let shape = Shape::new(class.owner(), layout.for_heap(None));
    Type::install_mirrored(shape, class);
    let mirror = mutator.new_extended(mirrors.class.shape(), shape).map_err(|_| context.throw_out_of_memory())?;

    mirror.set_ref(mirrors.loader, class.loader().object(mutator));
    mirror.set_ref(mirrors.component, class.component().map(|component| component.mirror(mutator)));
    mirrors.set_module(mirror, class.module().object(context));
    if let Some(offset) = mirrors.modifiers {
        mirror.set(offset, class.modifiers());
    }
    if let Some(offset) = mirrors.primitive {
        mirror.set(offset, u8::from(class.is_primitive()));
    }
    if let Some(fill) = fill {
        fill(mirror);
    }
    class.mirror_root().set(Some(mirror.raw()));
    Ok(())
}
