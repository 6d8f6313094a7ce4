//! What the optimizer keeps for each translation that has become warm, or that it has inlined.

use std::sync::{Arc, OnceLock, Weak};

use minijvm_interpreter::optimizing::{Code, Operation};
use parking_lot::Mutex;

use crate::flow::Flow;
use crate::profile::Profile;

/// The index of the `Count` that a call passes first.
pub(crate) const ENTRY: usize = 0;

/// The flow of larger code takes much room, and is seldom wanted twice.
const MOST_CELLS_KEPT: usize = 200;

#[derive(Default)]
pub(crate) struct Notes {
    pub progress: Mutex<Progress>,
    /// Held by the thread that optimizes it.
    pub optimizing: Mutex<()>,
    flow: OnceLock<Option<Arc<Flow>>>,
}

#[derive(Default)]
pub(crate) struct Progress {
    pub stage: Stage,
    /// Shared with whoever is optimizing with it.
    pub profile: Arc<Profile>,
    /// The optimized code that goes on from each `Count`.
    pub versions: Vec<(usize, Weak<Code>)>,
    /// How many versions have been withdrawn.
    pub setbacks: u32,
    /// Whether the method is called again and again, and doesn't only loop.
    pub is_called_often: bool,
    /// A check that was moved out of a loop may have failed, so none is moved again.
    pub is_cautious: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Stage {
    #[default]
    Counting,
    Watching,
    Optimizing,
}

impl Progress {
    pub(crate) fn profile_mut(&mut self) -> &mut Profile {
        Arc::make_mut(&mut self.profile)
    }

    /// Sets each count that leads to no optimized code.
    pub(crate) fn set_counts(&self, code: &Code, passes: u32) {
        let is_plain = |&index: &usize| self.versions.iter().all(|version| version.0 != index);
        counts(code).filter(is_plain).for_each(|index| code.set_count(index, passes));
    }
}

impl Notes {
    pub(crate) fn of(code: &Code) -> &Notes {
        code.notes.get_or_init(|| Box::new(Notes::default())).downcast_ref().expect("there is one optimizer")
    }
}

pub(crate) fn flow(code: &Code) -> Option<Arc<Flow>> {
    let find = || Flow::of(code).map(Arc::new);
    if code.origins.len() > MOST_CELLS_KEPT { find() } else { Notes::of(code).flow.get_or_init(find).clone() }
}

/// The index of each `Count`.
pub(crate) fn counts(code: &Code) -> impl Iterator<Item = usize> {
    code.instructions().filter(|&index| code.operation(index) == Operation::Count)
}
