//! Handlers that compute and jump.

use std::cmp::Ordering;

use super::Exit;
use super::machine::{Break, Machine, Outcome, ensure};
use super::word::Word;
use crate::code::{Mode, Opcode, Operation};

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn copy<T: Word>(&mut self) -> Outcome {
        // Resolving `ldc` or a `static final` writes this constant.
        let is_resolved = self.mode.has_constant() && !T::IS_REFERENCE;
        self.result(if is_resolved { T::from_slot(self.ip.xy()) } else { self.c() })
    }

    #[inline(always)]
    pub(super) fn unary<B: Word, A: Word>(&mut self, operation: impl FnOnce(B) -> A) -> Outcome {
        self.result(operation(self.b()))
    }

    #[inline(always)]
    pub(super) fn binary<B: Word, C: Word>(&mut self, operation: impl FnOnce(B, C) -> B) -> Outcome {
        self.result(operation(self.b(), self.c()))
    }

    #[inline(always)]
    pub(super) fn divide<T: Word>(&mut self, operation: impl FnOnce(T, T) -> T) -> Outcome {
        let divisor: T = self.c();
        ensure(divisor.to_slot() != 0, Exit::DivisionByZero)?;
        self.result(operation(self.b(), divisor))
    }

    /// `finish` gets the dividend, the quotient and the divisor.
    #[inline(always)]
    pub(super) fn divide_by_constant(&mut self, finish: impl FnOnce(i32, i32, i32) -> i32) -> Outcome {
        let dividend: i32 = self.b();
        let floor = (i64::from(dividend) * i64::from(self.ip.x())).wrapping_shr(self.ip.operand(2).into()) as i32;
        self.result(finish(dividend, floor + i32::from(dividend < 0), self.ip.fixed_y() as i32))
    }

    #[inline(always)]
    pub(super) fn compare<T: Word + PartialOrd>(&mut self) -> Outcome {
        let ordering = self.b::<T>().partial_cmp(&self.c());
        self.result(ordering.map_or(self.ip.fixed_y() as i32, |ordering: Ordering| ordering as i32))
    }

    #[inline(always)]
    fn jump_by(&mut self, bytes: i32) -> Outcome {
        self.ip = self.ip.plus_bytes(bytes);
        minijvm_sys::hint::keep_branch();
        Err(Break::Jumped)
    }

    #[inline(always)]
    pub(super) fn jump(&mut self) -> Outcome {
        self.jump_by(self.ip.jump_offset())
    }

    #[inline(always)]
    pub(super) fn branch<T: Word>(&mut self, test: impl FnOnce(&T, &T) -> bool) -> Outcome {
        if test(&self.b(), &self.c()) { self.jump() } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn count(&mut self) -> Outcome {
        let left = self.ip.y();
        ensure(left != 0, Exit::Count).map(|()| self.ip.cell().set_count(left - 1))
    }

    #[inline(always)]
    pub(super) fn table_switch(&mut self) -> Outcome {
        let case = self.b::<u32>().wrapping_sub(self.ip.x());
        // A conditional move here would make a wrong prediction of the case cost more.
        if case >= self.ip.fixed_y() {
            std::hint::cold_path();
            return self.jump_by(self.ip.switch_number(0));
        }
        self.choose_case(case as usize + 1)
    }

    #[inline(always)]
    pub(super) fn lookup_switch(&mut self) -> Outcome {
        let (key, cases) = (self.b::<i32>(), self.ip.fixed_y() as usize);
        let (mut case, mut remaining) = (1, cases);
        while remaining > 1 {
            let half = remaining / 2;
            let reached = self.ip.switch_number(cases + case + half) <= key;
            case = std::hint::select_unpredictable(reached, case + half, case);
            remaining -= half;
        }
        // The translator makes a jump of a switch without cases.
        let found = self.ip.switch_number(cases + case) == key;
        self.choose_case(if found { case } else { 0 })
    }

    /// If `ip` were computed from the key, every later instruction would wait for the key to find its operands. So each
    /// of the first cases has a handler, and the processor runs ahead into the one that it predicts.
    #[inline(always)]
    fn choose_case(&mut self, number: usize) -> Outcome {
        if number < usize::from(2 * Mode::COUNT) {
            return Err(Break::As(Opcode(Operation::TakeCase.opcode().0 + number as u16)));
        }
        self.jump_by(self.ip.switch_number(number))
    }

    #[inline(always)]
    pub(super) fn take_case(&mut self, first: u16) -> Outcome {
        self.jump_by(self.ip.switch_number(usize::from(first) + usize::from(self.mode.0)))
    }
}
