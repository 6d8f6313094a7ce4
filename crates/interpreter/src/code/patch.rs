//! Rewrites instructions while other threads may be running them.
//!
//! An operand is written once, before the first opcode that reads it is published. So a thread that still runs an
//! earlier opcode, alone or in a fused sequence, finds that opcode's operands as they were.
//!
//! Two words are *revised* after that. Each is right by itself, old or new, so nothing orders it against another:
//!
//! | Word | From | To | A thread that runs the old opcode |
//! | --- | --- | --- | --- |
//! | An inline cache's guard | The receiver's class | The interface | Misses, since no object's class is an interface |
//! | A type test's `x` | `void`, which settles only null | The class | Tests for the class |

use minijvm_sys::sync::Mutex;

use super::{Cell, Opcode, Operation, Origin, fusion};

/// The cells of a method's code, and their origins.
#[derive(Clone, Copy)]
pub(crate) struct CodeView<'a> {
    pub cells: &'a [Cell],
    pub origins: &'a [Origin],
}

/// The new form of an instruction. Slots stay as they are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rewrite {
    pub opcode: Opcode,
    number: Option<u16>,
    x: Option<u32>,
    y: Option<u32>,
    guard: Option<u32>,
}

impl Rewrite {
    pub(crate) fn to(opcode: Opcode) -> Self {
        Self { opcode, number: None, x: None, y: None, guard: None }
    }

    pub(crate) fn number(self, number: u16) -> Self {
        Self { number: Some(number), ..self }
    }

    pub(crate) fn x(self, x: u32) -> Self {
        Self { x: Some(x), ..self }
    }

    pub(crate) fn y(self, y: u32) -> Self {
        Self { y: Some(y), ..self }
    }

    pub(crate) fn xy(self, xy: u64) -> Self {
        self.x(xy as u32).y((xy >> 32) as u32)
    }

    /// A call's guard, which is the `y` of its second cell.
    pub(crate) fn guard(self, guard: u32) -> Self {
        Self { guard: Some(guard), ..self }
    }

    fn write_operands(self, code: CodeView, index: usize) {
        code.cells[index].set_operands(self.number, self.x, self.y);
        if self.guard.is_some() {
            code.cells[index + 1].set_operands(None, None, self.guard);
        }
    }

    /// Whether it leaves alone each operand that has been written.
    fn keeps_written_operands(self, cell: &Cell) -> bool {
        let keeps = |old: u32, new: Option<u32>| old == 0 || new.is_none_or(|new| new == old);
        keeps(cell.number().into(), self.number.map(u32::from)) && keeps(cell.x(), self.x) && keeps(cell.y(), self.y)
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
    pub(crate) fn prepare(&self, code: CodeView) {
        if self.fuses {
            fusion::fuse_all(code);
        }
    }

    /// Gives an unresolved instruction its resolved form, unless another thread was first.
    pub(crate) fn resolve(&self, code: CodeView, index: usize, rewrite: Rewrite) {
        let _writing = self.lock.lock();
        if is_unresolved(&code.cells[index]) {
            debug_assert!(rewrite.keeps_written_operands(&code.cells[index]), "{rewrite:?} changes an operand");
            self.replace(code, index, rewrite);
        }
    }

    /// Writes the operands of `rewrite`, with its opcode as the number, but keeps the instruction behind `stand_in`.
    /// That is for a class's initializer. The final form must then have the same operands.
    pub(crate) fn resolve_behind(&self, stand_in: Operation, code: CodeView, index: usize, rewrite: Rewrite) {
        let _writing = self.lock.lock();
        if is_unresolved(&code.cells[index]) {
            rewrite.number(rewrite.opcode.0).write_operands(code, index);
            code.cells[index].publish(stand_in.opcode());
        }
    }

    /// Changes an instruction that is already resolved, in one of the ways that the table above allows.
    pub(crate) fn revise(&self, code: CodeView, index: usize, rewrite: Rewrite) {
        let _writing = self.lock.lock();
        if code.cells[index].opcode() != Operation::Abandon.opcode() {
            self.replace(code, index, rewrite);
        }
    }

    /// Keeps all instructions as they are while `read` runs.
    pub(crate) fn holding<T>(&self, read: impl FnOnce() -> T) -> T {
        let _reading = self.lock.lock();
        read()
    }

    /// Makes a call unresolved again.
    ///
    /// # Safety
    /// The world is stopped.
    pub(crate) unsafe fn undo_call(&self, code: CodeView, index: usize) {
        self.replace(code, index, Rewrite::to(Operation::Unresolved.opcode()).number(0).xy(0).guard(0));
    }

    fn replace(&self, code: CodeView, index: usize, rewrite: Rewrite) {
        rewrite.write_operands(code, index);
        code.cells[index].publish(rewrite.opcode);
        if self.fuses {
            fusion::fuse_around(code, index);
        }
    }
}

fn is_unresolved(cell: &Cell) -> bool {
    [Operation::Unresolved.opcode(), Operation::Guarded.opcode()].contains(&cell.opcode())
}
