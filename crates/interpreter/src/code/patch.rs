//! Rewrites instructions while other threads may be running them.
//!
//! Operands are written first and the opcode last, so a racing thread runs the old form or the whole new one. Only two
//! forms read operands that a later one changes, and both check afterwards that they still hold: an inline cache, whose
//! guard is overwritten first with a value that no receiver matches, and `Guarded`, which first becomes `Unresolved`.

use parking_lot::Mutex;

use super::{Code, Opcode, Operation, fusion};

/// The new form of an instruction. Slots stay as they are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rewrite {
    pub opcode: Opcode,
    pub a: Option<u16>,
    pub c: Option<u16>,
    pub xy: Option<u64>,
    pub guard: Option<u32>,
}

impl Rewrite {
    pub(crate) fn to(opcode: Opcode) -> Self {
        Self { opcode, a: None, c: None, xy: None, guard: None }
    }

    pub(crate) fn xy(self, xy: u64) -> Self {
        Self { xy: Some(xy), ..self }
    }

    pub(crate) fn x_and_y(self, x: u32, y: u32) -> Self {
        self.xy(u64::from(x) | u64::from(y) << 32)
    }

    pub(crate) fn a(self, a: u16) -> Self {
        Self { a: Some(a), ..self }
    }

    pub(crate) fn c(self, c: u16) -> Self {
        Self { c: Some(c), ..self }
    }

    pub(crate) fn guard(self, guard: u32) -> Self {
        Self { guard: Some(guard), ..self }
    }
}

/// Keeps the threads that rewrite code apart.
pub(crate) struct Patcher {
    lock: Mutex<()>,
    fuses: bool,
}

impl Patcher {
    pub(crate) fn new(fuses: bool) -> Self {
        Self { lock: Mutex::new(()), fuses }
    }

    /// Fuses what can be in code that nobody runs yet.
    pub(crate) fn prepare(&self, code: &Code) {
        if self.fuses {
            fusion::fuse_all(code);
        }
    }

    /// Gives an unresolved instruction its final form, unless another thread was first.
    pub(crate) fn resolve(&self, code: &Code, index: usize, rewrite: Rewrite) {
        self.if_unresolved(code, index, || {
            code.at(index).publish(Operation::Unresolved.opcode());
            self.replace(code, index, rewrite);
        });
    }

    /// Writes the operands of `rewrite` but keeps the instruction behind `stand_in`, for a class's initializer.
    pub(crate) fn resolve_behind(&self, stand_in: Operation, code: &Code, index: usize, rewrite: Rewrite) {
        self.if_unresolved(code, index, || {
            write_operands(code, index, rewrite.c(rewrite.opcode.0));
            code.at(index).publish(stand_in.opcode());
        });
    }

    /// Changes an instruction that is already resolved: an inline cache that missed, or a cast that learnt a type.
    pub(crate) fn revise(&self, code: &Code, index: usize, rewrite: Rewrite) {
        let _writing = self.lock.lock();
        self.replace(code, index, rewrite);
    }

    fn if_unresolved(&self, code: &Code, index: usize, write: impl FnOnce()) {
        let _writing = self.lock.lock();
        let current = code.at(index).opcode();
        if current == Operation::Unresolved.opcode() || current == Operation::Guarded.opcode() {
            write();
        }
    }

    fn replace(&self, code: &Code, index: usize, rewrite: Rewrite) {
        write_operands(code, index, rewrite);
        code.at(index).publish(rewrite.opcode);
        if self.fuses {
            fusion::fuse_around(code, index);
        }
    }
}

fn write_operands(code: &Code, index: usize, rewrite: Rewrite) {
    let ip = code.at(index);
    rewrite.guard.inspect(|&guard| ip.set_guard(guard));
    rewrite.a.inspect(|&a| ip.set_operand(0, a));
    rewrite.c.inspect(|&c| ip.set_operand(2, c));
    rewrite.xy.inspect(|&xy| ip.set_xy(xy));
}
