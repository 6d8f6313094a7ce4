//! Interrupts one thread's handlers at the next instruction, with no test in any of them.

use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, fence};

use super::driver;
use super::handlers::{OPCODES, Table};

/// A dispatch table of the thread's own. While the alarm is raised, each entry leads to the thread's probe. Otherwise
/// it is a copy of the common table.
pub struct Alarm {
    is_raised: AtomicBool,
    pub(super) table: Table,
}

impl Alarm {
    pub(crate) fn raised() -> Self {
        Self { is_raised: AtomicBool::new(true), table: Table::new([Some(driver::probe); OPCODES]) }
    }

    /// The thread's signal handler may call this, and so may a thread that is stopping the world.
    pub fn raise(&self) {
        self.is_raised.store(true, Relaxed);
        // With the fence in `lower`: either these stores come after the copy, or that function sees why they came.
        fence(SeqCst);
        self.table.derive(|_| driver::probe as *mut ());
    }

    #[inline]
    pub(crate) fn is_raised(&self) -> bool {
        self.is_raised.load(Relaxed)
    }

    /// Only its own thread lowers it. It stays raised while the world is being stopped, because that may put traps in
    /// the common table, which the probe then leads to and a copy must not keep.
    pub(crate) fn lower(&self) {
        if minijvm_heap::is_stop_wanted() {
            return;
        }
        self.is_raised.store(false, Relaxed);
        fence(SeqCst);
        self.table.derive(|handler| handler);
        fence(SeqCst);
        if self.is_raised() || minijvm_heap::is_stop_wanted() {
            self.raise();
        }
    }
}
