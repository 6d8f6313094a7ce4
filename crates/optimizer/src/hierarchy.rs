//! Which methods are overridden. A call of one that is not needs no guard, until a class that overrides it comes.

use std::sync::{Arc, Weak};

use hashbrown::{HashMap, HashSet};
use minijvm_heap::{Owner, push_pruning};
use minijvm_interpreter::Thread;
use minijvm_interpreter::optimizing::Code;
use minijvm_loader::{Class, Method};
use parking_lot::Mutex;

#[derive(Default)]
pub(crate) struct Hierarchy(Mutex<Known>);

#[derive(Default)]
struct Known {
    /// By a class that may have instances.
    overridden: HashSet<Method>,
    dependents: HashMap<Method, Vec<Weak<Code>>>,
}

pub(crate) struct Overridden;

impl Hierarchy {
    pub(crate) fn is_overridden(&self, method: Method) -> bool {
        self.0.lock().overridden.contains(&method)
    }

    /// Runs `install`, whose code takes `methods` to be never overridden. Not if one has been meanwhile.
    pub(crate) fn relying_on(
        &self,
        methods: &[Method],
        install: impl FnOnce() -> Option<Arc<Code>>,
    ) -> Result<Option<Arc<Code>>, Overridden> {
        let mut known = self.0.lock();
        if methods.iter().any(|method| known.overridden.contains(method)) {
            return Err(Overridden);
        }
        let Some(code) = install() else { return Ok(None) };
        for &method in methods {
            let dependents = known.dependents.entry(method).or_default();
            push_pruning(dependents, Arc::downgrade(&code), |dependent| dependent.strong_count() == 0);
        }
        Ok(Some(code))
    }

    /// Notes what `class` overrides, and abandons the code that relied on there being no such class.
    pub(crate) fn add(&self, thread: &Thread, class: Class) {
        let superclass = class.superclass();
        let (Some(own), Some(inherited)) = (class.vtable(), superclass.as_ref().and_then(Class::vtable)) else {
            return;
        };
        let replaced = || inherited.iter().zip(own).filter(|(old, new)| old != new).filter_map(|(&old, _)| old);
        let mut known = self.0.lock();
        known.overridden.extend(replaced());
        // The dependents stay listed until they are abandoned, so a thread with a second such class stops the world too.
        if replaced().any(|method| known.dependents.contains_key(&method)) {
            drop(known);
            thread.stop_the_world(|_| {
                let mut known = self.0.lock();
                let dependents = replaced().filter_map(|method| known.dependents.remove(&method)).flatten();
                for code in dependents.filter_map(|dependent| dependent.upgrade()) {
                    log::debug!("{class} overrides a method that the code of {:?} relied on", code.method());
                    // SAFETY: the world is stopped.
                    unsafe { thread.runtime().bodies.abandon(&code) };
                }
            });
        }
    }

    pub(crate) fn forget(&self, dead: &[Owner]) {
        let dead: HashSet<_> = dead.iter().collect();
        let stays = |method: &Method| !dead.contains(&method.class().owner());
        let mut known = self.0.lock();
        known.overridden.retain(stays);
        known.dependents.retain(|method, _| stays(method));
    }
}
