//! What `Object`, `Class`, `Thread` and `System` ask of the VM all the time, and the library's argument checks.

use minijvm_heap::{HEADER_SIZE, Ref};
use minijvm_interpreter::{Slots, Thread, sync};
use minijvm_loader::{Class, Type};

use super::{DONE, Leaves, arrays, int, reference};
use crate::fields::fields;

pub(super) const OBJECT: Leaves = &[
    ("getClass", "()Ljava/lang/Class;", |_, a| mirror(Some(Class::of(a.object(0)?)))),
    ("hashCode", "()I", identity_hash),
    ("clone", "()Ljava/lang/Object;", clone_array),
];

pub(super) const CLASS: Leaves = &[
    ("isInstance", "(Ljava/lang/Object;)Z", |_, a| int(is_instance(a)?)),
    ("cast", "(Ljava/lang/Object;)Ljava/lang/Object;", |_, a| {
        reference(a.object(1)).filter(|_| is_instance(a) == Some(true))
    }),
    ("isAssignableFrom", "(Ljava/lang/Class;)Z", |_, a| int(mirrored(a, 1)?.is_subtype_of(mirrored(a, 0)?))),
    ("isInterface", "()Z", |_, a| int(mirrored(a, 0)?.is_interface())),
    ("isArray", "()Z", |_, a| int(mirrored(a, 0)?.is_array())),
    ("isPrimitive", "()Z", |_, a| int(mirrored(a, 0)?.is_primitive())),
    ("isHidden", "()Z", |_, a| int(mirrored(a, 0)?.is_hidden())),
    ("getSuperclass", "()Ljava/lang/Class;", |_, a| {
        mirror(Some(mirrored(a, 0)?).filter(|class| !class.is_interface()).and_then(Class::superclass))
    }),
];

pub(super) const THREAD: Leaves = &[
    ("currentThread", "()Ljava/lang/Thread;", current_thread),
    ("currentCarrierThread", "()Ljava/lang/Thread;", current_thread),
];

pub(super) const REFERENCE: Leaves = &[
    ("refersTo", "(Ljava/lang/Object;)Z", |_, a| int(a.object(0)?.get_ref(REFERENT.offset()) == a.object(1))),
    ("reachabilityFence", "(Ljava/lang/Object;)V", |_, _| DONE),
];

pub(super) const SYSTEM: Leaves = &[
    ("arraycopy", "(Ljava/lang/Object;ILjava/lang/Object;II)V", arrays::copy),
    ("identityHashCode", "(Ljava/lang/Object;)I", identity_hash),
];

/// Of `Objects` and `Preconditions`.
pub(super) const CHECKS: Leaves = &[
    ("requireNonNull", "(Ljava/lang/Object;)Ljava/lang/Object;", |_, a| a.object(0).map(Ref::bits)),
    ("requireNonNull", "(Ljava/lang/Object;Ljava/lang/String;)Ljava/lang/Object;", |_, a| a.object(0).map(Ref::bits)),
    ("checkIndex", "(II)I", check_index),
    ("checkIndex", "(IILjava/util/function/BiFunction;)I", check_index),
];

fields! {
    "java/lang/ref/Reference" { REFERENT = "referent" }
}

/// The class that the argument at `index` stands for.
pub(super) fn mirrored(arguments: Slots, index: usize) -> Option<Class> {
    Some(Type::from_mirror(arguments.object(index)?).class())
}

fn mirror(class: Option<Class>) -> Option<u64> {
    reference(class.and_then(|class| class.mirror_root().get()))
}

fn is_instance(arguments: Slots) -> Option<bool> {
    let class = mirrored(arguments, 0)?;
    Some(arguments.object(1).is_some_and(|object| Class::of(object).is_subtype_of(class)))
}

fn identity_hash(thread: &Thread, arguments: Slots) -> Option<u64> {
    int(sync::identity_hash(thread, arguments.object(0)?))
}

fn current_thread(thread: &Thread, _: Slots) -> Option<u64> {
    Some(thread.object()?.raw().bits())
}

fn check_index(_: &Thread, arguments: Slots) -> Option<u64> {
    let index = arguments.int(0);
    int(index).filter(|_| (0..arguments.int(1)).contains(&index))
}

fn clone_array(thread: &Thread, arguments: Slots) -> Option<u64> {
    let original = arguments.object(0).filter(|original| original.shape().element_size() != 0)?;
    let copy = thread.mutator().try_allocate(original.shape(), original.size())?;
    // SAFETY: both have this size. The copy is young, so its references need no barrier.
    unsafe {
        minijvm_heap::bulk::copy(
            original.address(HEADER_SIZE),
            copy.address(HEADER_SIZE),
            original.size() - HEADER_SIZE,
        )
    };
    Some(copy.bits())
}
