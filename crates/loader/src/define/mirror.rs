//! A class's `java.lang.Class` object. Its static fields follow the fields that `Class` declares.

use minijvm_heap::{Handle, Shape};
use parking_lot::Mutex;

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
    /// The classes whose modules had no object yet when their mirrors were made.
    without_module: Mutex<Vec<Class>>,
}

impl MirrorClass {
    pub(crate) fn new(class: Class) -> Self {
        const EXPECTED: &str = "a field that java.lang.Class declares or is given";
        let required = |name| class.declared_field(name).and_then(Field::of_objects).expect(EXPECTED);
        Self {
            class,
            loader: required("classLoader"),
            module: required("module"),
            component: required("componentType"),
            modifiers: class.declared_field("modifiers").and_then(Field::of_numbers),
            primitive: class.declared_field("primitive").and_then(Field::of_numbers),
            without_module: Mutex::default(),
        }
    }

    /// Puts the class's module in its mirror, or leaves that for later if the module has no object yet.
    fn give_module(&self, context: &dyn Context, class: Class) {
        let mut waiting = self.without_module.lock();
        match class.module().object(context) {
            Some(module) => self.module.set_object(class.mirror(context.mutator()), Some(module)),
            None if class.owner().is_permanent() => waiting.push(class),
            None => {}
        }
    }
}

/// Follows the definition of `java.base`. Another thread may be loading one of its classes meanwhile.
pub(crate) fn give_early_mirrors_their_module(context: &dyn Context) {
    let Some(mirrors) = context.registry().mirror_class.get() else { return };
    let waiting = std::mem::take(&mut *mirrors.without_module.lock());
    waiting.into_iter().for_each(|class| mirrors.give_module(&*context.scope(), class));
}

/// Does nothing until `java.lang.Class` is loaded. The registry then comes back for the classes before it.
pub(crate) fn create(context: &dyn Context, class: Class, fill: Option<&dyn Fn(Handle)>) -> Result<()> {
    let Some(mirrors) = context.registry().mirror_class.get() else { return Ok(()) };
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
    mirrors.give_module(context, class);
    Ok(())
}
