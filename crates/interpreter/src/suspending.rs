//! What the interpreter lends to continuations: taking the frames above a boundary off the stack, and putting a copy of
//! them back above another, perhaps on another thread.
//!
//! A copy has the frames' slots and headers as they lay, and ends with a header that says where the innermost stood.

use std::iter::successors;
use std::slice;

use minijvm_loader::{Class, Result};

use crate::code::{Ip, boundary_call};
use crate::frames::CallStack;
pub use crate::stack::BOUNDARY_SLOTS;
use crate::stack::{CRITICAL_BYTES, Fp, HEADER_SLOTS};
use crate::sync::{self, HeldLocks};
use crate::{Thread, slow};

/// The frames above a thread's innermost boundary. No Rust code waits for any of them but the first.
#[derive(Clone, Copy)]
pub struct Segment<'t> {
    thread: &'t Thread,
    boundary: Fp,
}

impl<'t> Segment<'t> {
    /// `None` if the frames are so near the end of the stack that another might have no room for them.
    pub fn of(thread: &'t Thread) -> Option<Self> {
        let top = Some(thread.stack.position().1).filter(|&top| !thread.stack.is_past_limit(top));
        let boundary = successors(top, |fp| Some(fp.caller())).find(|fp| fp.method().is_none())?;
        Some(Segment { thread, boundary })
    }

    /// Whether the frame that pushed the boundary had this [`Thread::height`].
    pub fn was_called_at(self, height: usize) -> bool {
        self.thread.stack.floor.get().1.plus(height) == self.boundary.caller()
    }

    /// Names the index of each reference in a copy, and the class of each frame. Gives the copy's length.
    /// The frames' code lasts as long as a token of this period does: see `code/periods.rs`.
    pub fn survey(self, period: u64, mut reference: impl FnMut(usize), mut class: impl FnMut(Class)) -> usize {
        let (start, mut end) = (self.boundary.plus(1), 0);
        // SAFETY: the thread is the caller's own.
        for activation in unsafe { CallStack::new(self.thread.stack.position(), Some(self.boundary)) }.activations() {
            let offset = activation.fp.above(start);
            activation.reference_slots(|slot| reference(offset + slot));
            if let Some((code, _)) = activation.place {
                code.suspensions.note(period);
            }
            class(activation.method.class());
            end = end.max(offset + activation.size());
        }
        end + HEADER_SLOTS
    }

    /// Lends a copy to `keep`.
    ///
    /// # Safety
    /// `length` is what [`Segment::survey`] gave, and `keep` reaches no safepoint.
    pub unsafe fn lend(self, length: usize, keep: impl FnOnce(&[u64])) {
        let ((ip, fp), start) = (self.thread.stack.position(), self.boundary.plus(1));
        start.plus(length).link(ip, fp, None);
        // SAFETY: the slots lie on the stack, which nothing writes meanwhile.
        keep(unsafe { slice::from_raw_parts(start.slot(0), length) });
    }

    /// Drops the frames, as if the first had returned nothing.
    ///
    /// # Safety
    /// The caller serves a native method or [`Host::lock_or_suspend`](crate::Host::lock_or_suspend). It returns with no
    /// exception and no further safepoint, and doesn't use its arguments again.
    pub unsafe fn remove(self) {
        self.thread.stack.set_position(boundary_call().plus_cells(2), self.boundary);
    }
}

/// Links the copy that lies above `boundary` to its new place. Gives the position of its innermost frame.
fn relink(boundary: Fp, length: usize) -> (Ip, Fp) {
    let (former_boundary, last) = (boundary.plus(BOUNDARY_SLOTS).caller(), boundary.plus(1 + length));
    let mut frame = last;
    while frame != boundary {
        let caller = boundary.plus(frame.caller().above(former_boundary));
        frame.link(frame.call_site(), caller, frame.method());
        frame = caller;
    }
    (last.call_site(), last.caller())
}

/// Makes a copy fit to be looked at where it is.
///
/// # Safety
/// `slots` has [`BOUNDARY_SLOTS`] to spare, and then a copy. Its classes and its token stay alive while the result is used,
/// and its references are current if they are read.
pub unsafe fn frames_in(slots: &mut [u64]) -> CallStack<'_> {
    let length = slots.len() - BOUNDARY_SLOTS;
    // SAFETY: they are linked now, and nothing runs them.
    unsafe { CallStack::new(relink(Fp::bottom_at(slots.as_mut_ptr()), length), None) }
}

/// Runs a copy until its first frame ends or it is suspended again. The innermost frame's slow path runs anew.
///
/// # Safety
/// `fill` writes a copy of this length with current references, and reaches no safepoint. Its token is alive.
pub unsafe fn resume(thread: &Thread, length: usize, fill: impl FnOnce(&mut [u64])) -> Result<()> {
    thread.check_stack()?;
    let ((ip, fp), boundary) = (thread.stack.position(), thread.next_boundary());
    // Frames may reach into the reserve, since the last of them may have started just below the limit.
    thread.check_room(boundary.plus(length.saturating_sub(CRITICAL_BYTES / size_of::<u64>())))?;
    boundary.link(ip, fp, None);
    // SAFETY: that checked the room, and nothing else uses the stack above the boundary.
    fill(unsafe { slice::from_raw_parts_mut(boundary.slot(1), length) });
    let (top_ip, top_fp) = relink(boundary, length);
    thread.stack.set_position(top_ip, top_fp);
    let outcome = slow::repeat_suspended(thread).and_then(|start| slow::run_to_boundary(thread, start));
    thread.stack.set_position(ip, fp);
    outcome
}

/// Runs `work`, whose frames and locks are a virtual thread's, and not this one's.
pub fn carry<T>(thread: &Thread, locks: &HeldLocks, work: impl FnOnce() -> T) -> T {
    let floor = thread.stack.floor.replace(thread.stack.position());
    thread.sync.locks.swap(locks);
    let result = work();
    // It may release the monitor on another carrier.
    sync::wake_notified(thread);
    thread.sync.locks.swap(locks);
    thread.stack.floor.set(floor);
    result
}

pub fn held_locks(thread: &Thread) -> &HeldLocks {
    &thread.sync.locks
}
