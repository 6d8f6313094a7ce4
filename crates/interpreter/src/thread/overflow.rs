//! Running out of stack, Java's or the native one.

use minijvm_loader::{Result, Thrown};

use super::Thread;
use crate::stack::{CRITICAL_BYTES, Fp, RESERVE_BYTES};

/// Native stack that stays free for C code, which doesn't check, and for throwing `StackOverflowError`.
pub(super) const NATIVE_MARGIN: usize = 96 << 10;

/// Marks a method that would leave a lock half taken if a call in it overflowed (JEP 270).
const CRITICAL: &str = "Ljdk/internal/vm/annotation/ReservedStackAccess;";

/// How many frames are searched for such a method. They are short, so the rest of a full stack needn't be.
const CRITICAL_DEPTH: usize = 200;

impl Thread {
    /// Throws `StackOverflowError` if the native stack is nearly full.
    #[inline]
    pub fn check_stack(&self) -> Result<()> {
        if self.has_native_room() { Ok(()) } else { Err(self.throw_stack_overflow()) }
    }

    #[inline]
    pub fn has_native_room(&self) -> bool {
        let here = 0_u8;
        (&raw const here).addr() >= self.native_limit.get()
    }

    /// Throws `StackOverflowError` unless a Java frame may start at `frame`.
    #[inline]
    pub(crate) fn check_room(&self, frame: Fp) -> Result<()> {
        if self.stack.is_past_limit(frame) && !self.is_critical_room(frame) {
            return Err(self.throw_stack_overflow());
        }
        Ok(())
    }

    #[cold]
    fn is_critical_room(&self, frame: Fp) -> bool {
        !self.overflowing.get()
            && frame.address() < self.stack.limit.get() + CRITICAL_BYTES
            && self.frames().take(CRITICAL_DEPTH).any(|frame| frame.method().has_vm_annotation(CRITICAL))
    }

    /// Makes the error in the reserves of both stacks.
    #[cold]
    fn throw_stack_overflow(&self) -> Thrown {
        if self.overflowing.replace(true) {
            return self.throw_out_of_memory();
        }
        let (limit, native_limit) = (self.stack.limit.get(), self.native_limit.get());
        self.set_stack_limits(limit + RESERVE_BYTES, native_limit.saturating_sub(NATIVE_MARGIN / 2));
        let error = self.runtime().host().stack_overflow_error(self);
        self.set_stack_limits(limit, native_limit);
        self.overflowing.set(false);
        self.throw_made(error)
    }

    fn set_stack_limits(&self, limit: usize, native_limit: usize) {
        self.stack.limit.set(limit);
        // SAFETY: it is the stack's limit, with or without the reserve that lies behind that.
        unsafe { self.mutator().set_poll_limit(limit) };
        self.native_limit.set(native_limit);
    }
}
