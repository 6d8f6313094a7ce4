//! What the interpreter asks of an optimizer, and what it lends to one.
//!
//! The optimizer reads a method's *translation*, and makes other [`Code`] of the same operations. It serves the slow
//! paths of that code itself. Where that cannot go on, it rebuilds the frames that the translations would have.

use std::sync::Arc;

use minijvm_heap::Owner;
use minijvm_loader::{Class, Method};

use crate::code::Rewrite;
pub use crate::code::{
    CallCell, Code, Derivation, Fixup, Form, FrameLayout, Instruction, Location, Mode, Opcode, Operation, Origin,
    Parts, Premise, Role, Source, switch_cells,
};
pub use crate::execute::{Exit, Start};
pub use crate::method_state::Shortcut;
pub use crate::slow::shortcut::{of as shortcut, skipped_with};
pub use crate::slow::{Site, serve};
pub use crate::stack::{HEADER_SLOTS, SPARE_SLOTS};
pub use crate::translate::{Access, finals_hold, is_constant};
use crate::{MemberLayout, Result, Runtime, Thread, method_state};

/// # Safety
/// The interpreter trusts optimized code as it trusts a translation, and goes on wherever these answers say.
pub unsafe trait Optimizer: Sync {
    /// What each `Count` of a new translation starts from.
    fn patience(&self) -> u32;
    /// A `Count` has run out.
    fn counted(&self, site: Site) -> Start;
    /// A `Watch` stands in for the instruction.
    fn watched(&self, site: Site) -> Start;
    /// A handler of optimized code has left its instruction undone.
    fn recover(&self, site: Site, exit: Exit) -> Result<Start>;
    /// The pending exception has come to a frame of optimized code.
    fn unwind(&self, site: Site) -> Unwinding;
    /// The class has no instance yet, and is about to be initialized. This may stop the world.
    fn initializing(&self, thread: &Thread, class: Class);
    /// The world is stopped, and the classes of these owners are about to be freed.
    fn unloading(&self, dead: &[Owner]);
}

pub enum Unwinding {
    /// The frame can neither catch it nor hold a lock.
    Passes,
    /// The thread now stands in frames of translations.
    Rebuilt,
    /// The exception is dropped, and a translation runs the instruction that threw it again.
    Repeats(Start),
}

/// The translation that calls of `method` run, if it has been called. A running thread asks.
pub fn translation(_: &Thread, method: Method) -> Option<Arc<Code>> {
    // SAFETY: it is used at once.
    unsafe { method.existing_extension::<method_state::MethodState>()?.versions.current() }.cloned()
}

/// All the code that `method` has now, newest first. A running thread asks.
pub fn versions(_: &Thread, method: Method) -> Vec<Arc<Code>> {
    let state = method.existing_extension::<method_state::MethodState>();
    // SAFETY: each is used at once.
    state.into_iter().flat_map(|state| unsafe { state.versions.all() }).cloned().collect()
}

impl Runtime {
    /// The call at `index` with its guard, which are read at one moment.
    pub fn call_at(&self, code: &Code, index: usize) -> (Instruction, u32) {
        self.patcher.holding(|| (code.instruction(index), code.at(index + 1).y()))
    }

    /// Valid once a call of `invokeBasic` or its kin is resolved.
    pub fn member_layout(&self) -> MemberLayout {
        self.member_offsets.get()
    }

    /// # Safety
    /// With the operands that the instruction has, `opcode` does its work too.
    pub unsafe fn set_opcode(&self, code: &Code, index: usize, opcode: Opcode) {
        self.patcher.revise(code.view(), index, Rewrite::to(opcode));
    }

    /// Makes optimized code, and adds it to its method unless `translation` is withdrawn.
    ///
    /// # Safety
    /// It does what `translation` does from the place where it is entered. No safepoint has come
    /// since its premises were seen to hold.
    pub unsafe fn add_optimized(
        &self,
        parts: Parts,
        derivation: Box<dyn Derivation>,
        translation: &Code,
    ) -> Option<Arc<Code>> {
        let mut code = Code::new(parts);
        code.derivation = Some(derivation);
        self.patcher.prepare(code.view());
        let code = Arc::new(code);
        let is_added = self.bodies.add_optimized(&code, translation);
        is_added.then_some(code)
    }
}

impl<'t> Site<'t> {
    pub fn parts(self) -> (&'t Thread, &'t Code, usize) {
        (self.thread, self.code, self.index)
    }

    pub fn slot(self, slot: u16) -> u64 {
        assert!(slot < self.code.frame.size);
        self.fp.get(slot.into())
    }

    /// # Safety
    /// By the next safepoint or instruction, the slot holds what the code expects there.
    pub unsafe fn set_slot(self, slot: u16, bits: u64) {
        assert!(slot < self.code.frame.size);
        self.fp.set(slot.into(), bits);
    }

    /// The index at which the thread stands, if it is still in this frame.
    pub fn reached(self) -> Option<usize> {
        let (ip, fp) = self.thread.stack.position();
        self.code.index_of(ip).filter(|_| fp == self.fp)
    }

    /// Puts this frame at an instruction of any code of its method, and makes it the innermost.
    ///
    /// # Safety
    /// The code has room on the stack, and its slots are as [`Site::set_slot`] asks.
    pub unsafe fn move_to(self, code: &'t Code, index: usize) -> Site<'t> {
        self.thread.stack.set_position(code.at(index), self.fp);
        Site { code, index, ..self }
    }

    /// Pushes a frame, as if this call had been made and its callee had come to `index`.
    ///
    /// # Safety
    /// As for [`Site::move_to`].
    pub unsafe fn push_callee(self, code: &'t Code, index: usize) -> Site<'t> {
        let fp = self.callee_frame();
        fp.link(self.ip(), self.fp, Some(code.method()));
        // SAFETY: the caller's promise.
        unsafe { Site { fp, ..self }.move_to(code, index) }
    }
}
