//! The state that handlers keep in registers, and how they read operands and end.

use super::Exit;
use super::word::Word;
use crate::Thread;
use crate::code::{Form, Ip, Mode, Opcode};
use crate::stack::Fp;

/// Handlers build one of these from their arguments. All its methods are inlined, so it never exists in memory, and
/// `mode` and `form` are constants that select the code at compile time.
pub(super) struct Machine<'thread> {
    pub ip: Ip,
    pub fp: Fp,
    pub accumulator: u64,
    pub double_accumulator: f64,
    pub thread: &'thread Thread,
    pub mode: Mode,
    pub form: Form,
}

/// How an instruction ends, if not by going on to the one after it.
pub(super) enum Break {
    /// `ip` names the next instruction.
    Jumped,
    /// The same instruction runs again, as this opcode.
    As(Opcode),
    /// The instruction has had no effect, and a slow path takes over. This is the number of the [`Exit`].
    Exit(u64),
}

pub(super) type Outcome<T = ()> = Result<T, Break>;

impl From<Exit> for Break {
    #[inline(always)]
    fn from(exit: Exit) -> Self {
        std::hint::cold_path();
        // Otherwise the number is loaded ahead of the test, on the fast path.
        Break::Exit(minijvm_sys::hint::made_here(exit as u64))
    }
}

impl Machine<'_> {
    #[inline(always)]
    fn input<T: Word>(&self, operand: usize) -> T {
        T::from_slot(match self.mode.accumulator() == Some(operand) {
            true if T::IS_DOUBLE => self.double_accumulator.to_bits(),
            true => self.accumulator,
            false => self.fp.get(self.ip.operand(operand).into()),
        })
    }

    #[inline(always)]
    pub(super) fn a<T: Word>(&self) -> T {
        self.input(0)
    }

    #[inline(always)]
    pub(super) fn b<T: Word>(&self) -> T {
        self.input(1)
    }

    #[inline(always)]
    pub(super) fn c<T: Word>(&self) -> T {
        match self.mode.has_constant() {
            false => self.input(2),
            true if T::IS_REFERENCE => T::from_slot(0),
            true if self.form.has_wide_constant() => T::from_slot(self.ip.fixed_xy()),
            true => T::from_slot(self.ip.fixed_y() as i32 as u64),
        }
    }

    /// Ends the instruction by writing `value` to its accumulator and, unless the mode says not to, to slot `a`.
    #[inline(always)]
    pub(super) fn result<T: Word>(&mut self, value: T) -> Outcome {
        let bits = value.to_slot();
        if !self.mode.skips_store() {
            self.fp.set(self.ip.operand(0).into(), bits);
        }
        if T::IS_DOUBLE {
            self.double_accumulator = f64::from_bits(bits);
        } else {
            self.accumulator = bits;
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn leave(&mut self, exit: Exit) -> Outcome {
        Err(Break::Exit(exit as u64))
    }
}

/// Saves the state for the slow path.
#[inline(always)]
pub(super) fn stop(thread: &Thread, ip: Ip, fp: Fp, accumulator: u64, double_accumulator: f64, exit: u64) -> Exit {
    thread.stack.set_position(ip, fp);
    thread.stack.accumulators.set([accumulator, double_accumulator.to_bits()]);
    // SAFETY: the number was made from an `Exit`.
    unsafe { std::mem::transmute(exit as u8) }
}

#[inline(always)]
pub(super) fn ensure(condition: bool, otherwise: Exit) -> Outcome {
    if condition { Ok(()) } else { Err(otherwise.into()) }
}
