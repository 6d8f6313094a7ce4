//! How far a class has come (JVMS 5.4, 5.5).

use std::sync::atomic::Ordering::{AcqRel, Acquire, Release};

use minijvm_sys::sync::AtomicU8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(u8)]
pub enum State {
    Loaded,
    Linked,
    Initializing,
    Initialized,
    Failed,
}

/// A class's state. Whoever reads one also sees all that was done to reach it: the vtable, the statics' values.
#[derive(Default)]
pub struct Progress(AtomicU8);

impl Progress {
    #[inline]
    pub fn get(&self) -> State {
        const STATES: [State; 4] = [State::Loaded, State::Linked, State::Initializing, State::Initialized];
        STATES.get(usize::from(self.0.load(Acquire))).copied().unwrap_or(State::Failed)
    }

    /// # Safety
    /// The class is linked. The interpreter runs the code of such a class with no checks.
    pub unsafe fn set(&self, state: State) {
        self.0.store(state as u8, Release);
    }

    /// Moves from `Loaded` to `Linked`, and tells whether this call did.
    ///
    /// # Safety
    /// The class is verified, if it needs to be, and prepared.
    pub unsafe fn mark_linked(&self) -> bool {
        self.0.compare_exchange(State::Loaded as u8, State::Linked as u8, AcqRel, Acquire).is_ok()
    }
}
