//! Whether one thread works for another. A future, a latch or a queue has no owner, but its worker holds on to it.

use minijvm_classfile::Kind;
use minijvm_classfile::bytecode::{Instruction, instructions};
use minijvm_heap::Handle;
use minijvm_interpreter::Thread;
use minijvm_interpreter::sync::Wait;
use minijvm_jdk::subjects::Subject;
use minijvm_loader::{Class, Declaration, Method, Resolved};

use crate::vm::{bytecode, frames, objects};

/// How many fields may lie between a worker's frame and the object, as in task, latch, and the latch's synchronizer.
const FIELDS_FOLLOWED: usize = 2;
const OBJECTS_SEARCHED: usize = 2000;

/// These lead to everything.
const HUBS: [&str; 3] = [objects::THREAD, "java/lang/Class", "java/lang/ClassLoader"];

/// Whether `worker`, which waits for `class`, holds an object that `waiter` waits on.
pub(super) fn works_for(viewer: &Thread, worker: Subject, class: Class, waiter: Subject) -> bool {
    let viewer = &*viewer.scope();
    let awaited = awaited_objects(viewer, waiter);
    let mut held: Vec<_> = worker.calls.frames().flat_map(|frame| frame.references(viewer.mutator())).collect();
    held.extend(statics_ahead(viewer, worker, class));
    for _ in 0..=FIELDS_FOLLOWED {
        if held.iter().any(|&object| awaited.iter().any(|it| it.same(object))) {
            return true;
        }
        held = held.into_iter().flat_map(|object| fields_of(viewer, object)).take(OBJECTS_SEARCHED).collect();
    }
    false
}

fn awaited_objects<'t>(viewer: &'t Thread, waiter: Subject) -> Vec<Handle<'t>> {
    if let Wait::Notification { object, .. } = waiter.wait {
        return vec![object.copy_to(viewer.mutator())];
    }
    let in_the_jdk = waiter.calls.frames().take_while(|frame| !frames::is_users(frame.method().class()));
    let mut awaited: Vec<_> = in_the_jdk.flat_map(|frame| frame.references(viewer.mutator())).collect();
    awaited.retain(|&object| {
        let is_concurrent = |class: Class| class.package().starts_with("java/util/concurrent");
        let class = Class::of_handle(object);
        class.ancestry().any(is_concurrent) && class.ancestry().all(|it| it.name() != "java/lang/Enum")
    });
    awaited
}

/// The statics that the worker's innermost method reads, or the one that it is about to call.
fn statics_ahead<'t>(viewer: &'t Thread, worker: Subject, class: Class) -> Vec<Handle<'t>> {
    let Some(frame) = worker.calls.frames().next() else { return Vec::new() };
    let caller = frame.declaration();
    let called = frame.bci().and_then(|bci| bytecode::static_member(&caller, bci));
    let callee = called.and_then(|called| class.declared_method(called.name, called.descriptor));
    let callee = callee.map(Method::declaration);
    let mut values = Vec::new();
    for method in [caller].iter().chain(&callee) {
        for (_, instruction) in method.code().into_iter().flat_map(|code| instructions(code.bytecode)) {
            if let Instruction::GetStatic(index) = instruction {
                values.extend(static_value(viewer, *method, index, class));
            }
        }
    }
    values
}

/// Looks up no class, so the field must be resolved, or be one of `class` or of the method's own class.
fn static_value(viewer: &Thread, method: Declaration, index: u16, class: Class) -> Option<Handle<'_>> {
    let named = method.file().pool().member(index)?;
    let field = match method.revision.resolved(index) {
        Some(Resolved::Field(field)) => field,
        _ => [class, method.revision.class()]
            .into_iter()
            .find(|it| it.name() == named.class)?
            .declared_field(named.name)?,
    };
    objects::static_object(viewer, field)
}

fn fields_of<'t>(viewer: &'t Thread, object: Handle<'t>) -> Vec<Handle<'t>> {
    let ancestry: Vec<_> = Class::of_handle(object).ancestry().collect();
    if ancestry.iter().any(|class| HUBS.contains(&class.name())) {
        return Vec::new();
    }
    let fields =
        ancestry.into_iter().flat_map(Class::fields).filter(|it| !it.is_static() && it.kind() == Kind::Reference);
    fields.filter_map(|field| viewer.get_field(object, field).object()).collect()
}
