//! Giving loaded classes new class files. Every later call runs the new code, and frames finish in the old.

use hashbrown::HashSet;
use minijvm_loader::{Class, Edition, Method};

use crate::Thread;
use crate::code::Premise;
use crate::method_state::{MethodState, Shortcut};

/// Revises each class, all at one moment.
///
/// # Safety
/// Each class is linked and kept loaded, and its file is one that [`Class::revise`] allows.
pub unsafe fn redefine(thread: &Thread, changes: Vec<(Class, Edition)>) {
    let (runtime, registry) = (thread.runtime(), thread.registry());
    let classes: HashSet<Class> = changes.iter().map(|&(class, _)| class).collect();
    let is_stale = |method: &Method| {
        let Some(state) = method.existing_extension::<MethodState>() else { return false };
        match *state.shortcut.lock() {
            _ if classes.contains(&method.class()) => true,
            Some(Shortcut::EmptyConstructor) => method.class().ancestry().any(|class| classes.contains(&class)),
            // An intrinsic may have done the work of the classes that its method calls.
            Some(Shortcut::Leaf | Shortcut::Substitute(_) | Shortcut::SquareRoot) => {
                runtime.host().intrinsic(*method).is_none()
            }
            _ => false,
        }
    };
    // SAFETY: the world is stopped, and the rest is the caller's promise.
    thread.mutator().stop_the_world(|| unsafe {
        changes.into_iter().for_each(|(class, edition)| class.revise(registry, edition));
        let stale: HashSet<_> = registry.classes().into_iter().flat_map(Class::methods_ever).filter(is_stale).collect();
        stale.iter().for_each(|&method| runtime.bodies.reset(method));
        let is_broken = |premise| match premise {
            Premise::Behaviour(method) => stale.contains(&method),
            // The file's version says whether a method may store to them.
            Premise::Constants(class) => classes.contains(&class),
        };
        runtime.bodies.invalidate(&is_broken, registry, &runtime.patcher);
        runtime.free_withdrawn_code();
    });
}
