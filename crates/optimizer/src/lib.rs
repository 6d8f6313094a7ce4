//! Turns hot register code into better register code. Internal to minijvm: nothing here is a stable API.
//!
//! `tiers` finds what is hot, and has `profile` watch it for a while. Then `build` makes a `graph` of it with its
//! callees inlined, the `passes` clean that up, and `lower` writes it out as instructions again.
//!
//! Optimized code holds only what has run before, and has no exception handlers. Whatever else happens, `running`
//! rebuilds the frames that the plain translations would have, and those go on.

mod bits;
mod build;
mod compile;
mod flow;
mod graph;
mod hierarchy;
mod lower;
mod meaning;
mod notes;
mod passes;
mod profile;
mod recipe;
mod roots;
mod running;
mod thresholds;
mod tiers;

use std::sync::OnceLock;

use minijvm_heap::Owner;
use minijvm_interpreter::optimizing::{Exit, Optimizer, Site, Start, Unwinding};
use minijvm_interpreter::{Result, Thread};
use minijvm_loader::Class;

use compile::Queue;
use hierarchy::Hierarchy;
use thresholds::Thresholds;

/// Which code is optimized.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Optimize {
    None,
    #[default]
    Hot,
    /// Every method from its first call. This is slow, and is for finding bugs.
    All,
}

/// The optimizer for the process's one runtime.
pub fn start(which: Optimize) -> Option<&'static dyn Optimizer> {
    let thresholds = match which {
        Optimize::None => return None,
        Optimize::Hot => Thresholds::HOT,
        Optimize::All => Thresholds::ALL,
    };
    Some(SHARED.get_or_init(|| Shared { thresholds, hierarchy: Hierarchy::default(), queue: Queue::default() }))
}

static SHARED: OnceLock<Shared> = OnceLock::new();

struct Shared {
    thresholds: Thresholds,
    hierarchy: Hierarchy,
    queue: Queue,
}

// SAFETY: optimized code does what its translations would, and leaves for them where it could not.
unsafe impl Optimizer for Shared {
    fn patience(&self) -> u32 {
        self.thresholds.warm
    }

    fn counted(&self, site: Site) -> Start {
        tiers::counted(self, site)
    }

    fn watched(&self, site: Site) -> Start {
        tiers::watched(self, site)
    }

    fn recover(&self, site: Site, exit: Exit) -> Result<Start> {
        running::recover(site, exit, self.thresholds.tolerated_traps)
    }

    fn unwind(&self, site: Site) -> Unwinding {
        running::unwind(site)
    }

    fn initializing(&self, thread: &Thread, class: Class) {
        self.hierarchy.add(thread, class);
    }

    fn unloading(&self, dead: &[Owner]) {
        self.hierarchy.forget(dead);
        self.queue.forget(dead);
        roots::forget(dead);
    }
}
