//! The types in a frame, and the checked ways in which instructions move them.

use std::fmt::Display;

use minijvm_classfile::Kind;
use minijvm_classfile::bytecode::Shuffle;

use super::failure::{Fault, Result, invalid, invalid_because, require};
use super::method::MethodVerifier;
use super::types::{Reference, Type};

#[derive(Clone, Default)]
pub(super) struct Frame {
    /// Local variables past the end of this are `Top`.
    pub locals: Vec<Type>,
    pub stack: Vec<Type>,
    /// `flagThisUninit`: the constructor may not return yet.
    pub this_uninitialized: bool,
}

impl Frame {
    #[inline]
    pub fn local(&self, index: usize) -> Type {
        self.locals.get(index).copied().unwrap_or(Type::Top)
    }

    pub fn replace(&mut self, replacement: impl Fn(Type) -> Type) {
        for slot in self.locals.iter_mut().chain(&mut self.stack) {
            *slot = replacement(*slot);
        }
    }
}

/// Appends a value to a list of local variables.
pub(super) fn append_local(locals: &mut Vec<Type>, ty: Type) {
    locals.push(ty);
    if ty.is_wide() {
        locals.push(Type::Top);
    }
}

const BAD_OPERAND: &str = "Bad type on operand stack";

impl MethodVerifier<'_, '_> {
    #[cold]
    pub fn mismatch(&self, message: impl Display, found: Type, place: impl Display, expected: &str) -> Box<Fault> {
        let found = self.classes.describe(found);
        invalid_because(message, format!("Type {found} (current frame, {place}) is not assignable to {expected}"))
    }

    /// The value that was just popped is not what the instruction needs.
    #[cold]
    pub fn bad_operand(&self, found: Type, expected: &str) -> Box<Fault> {
        self.mismatch(BAD_OPERAND, found, format_args!("stack[{}]", self.frame.stack.len()), expected)
    }

    #[inline(always)]
    pub fn push(&mut self, ty: Type) -> Result<()> {
        self.frame.stack.push(ty);
        if ty.is_wide() {
            self.frame.stack.push(Type::Half);
        }
        self.check_depth()
    }

    #[inline(always)]
    fn check_depth(&self) -> Result<()> {
        if self.frame.stack.len() > self.code.max_stack.into() { Err(self.overflow()) } else { Ok(()) }
    }

    #[cold]
    fn overflow(&self) -> Box<Fault> {
        invalid_because("Operand stack overflow", format!("Exceeded max stack size {}", self.code.max_stack))
    }

    /// Pops one value, of one slot or two.
    #[inline(always)]
    pub fn pop_any(&mut self) -> Result<Type> {
        let top = match self.frame.stack.pop() {
            Some(Type::Half) => self.frame.stack.pop(),
            top => top,
        };
        top.ok_or_else(|| invalid("Operand stack underflow"))
    }

    /// Pops a value that can be used as `expected`, and gives its own type.
    #[inline(always)]
    pub fn pop(&mut self, expected: Type) -> Result<Type> {
        let found = self.pop_any()?;
        if found != expected {
            self.check_operand(found, expected)?;
        }
        Ok(found)
    }

    #[inline(never)]
    pub fn check_operand(&mut self, found: Type, expected: Type) -> Result<()> {
        if self.classes.is_assignable(found, expected)? {
            return Ok(());
        }
        Err(self.bad_operand(found, &self.classes.describe(expected)))
    }

    /// Pops a reference, initialized or not.
    pub fn pop_reference(&mut self) -> Result<Type> {
        let found = self.pop_any()?;
        if found.is_reference() { Ok(found) } else { Err(self.bad_operand(found, "reference type")) }
    }

    /// Pops an array whose components are of this kind, or of any. Gives `None` for `null`.
    pub fn pop_array(&mut self, kind: Option<Kind>) -> Result<Option<Reference>> {
        let fits = |found| kind.is_none_or(|kind| found == kind || (found, kind) == (Kind::Boolean, Kind::Byte));
        match self.pop_any()? {
            Type::Null => Ok(None),
            Type::Reference(array) if array.component_kind().is_some_and(fits) => Ok(Some(array)),
            found => Err(self.bad_operand(found, &format!("an array of {}s", kind.map_or("value", Kind::name)))),
        }
    }

    pub fn shuffle(&mut self, shuffle: Shuffle) -> Result<()> {
        let (count, order) = shuffle.effect();
        let stack = &mut self.frame.stack;
        require!(stack.len() >= count, "Operand stack underflow");
        let base = stack.len() - count;
        // The slots move as two groups, and neither may start in the middle of a long or double.
        let upper_group = base + order.first().unwrap_or(&0);
        let unusable = (base..stack.len()).find(|&slot| stack[slot] == Type::Top);
        if let Some(slot) = [base, upper_group].into_iter().find(|&slot| stack[slot] == Type::Half).or(unusable) {
            let found = stack[slot];
            return Err(self.mismatch(BAD_OPERAND, found, format_args!("stack[{slot}]"), "a whole value"));
        }
        for slot in order {
            stack.push(stack[base + slot]);
        }
        stack.drain(base..base + count);
        self.check_depth()
    }

    /// The type of a local variable that must hold this kind of value.
    #[inline]
    pub fn local(&self, kind: Kind, index: u16) -> Result<Type> {
        let found = self.frame.local(index.into());
        let fits = if kind == Kind::Reference { found.is_reference() } else { found == Type::of(kind) };
        if fits {
            return Ok(found);
        }
        let expected = if kind == Kind::Reference { "reference type" } else { &self.classes.describe(Type::of(kind)) };
        Err(self.mismatch("Bad local variable type", found, format_args!("locals[{index}]"), expected))
    }

    pub fn store(&mut self, index: u16, ty: Type) -> Result<()> {
        let index = usize::from(index);
        if self.frame.local(index) == ty {
            return Ok(());
        }
        let end = index + ty.slots();
        if self.frame.locals.len() < end {
            self.spend(end - self.frame.locals.len())?;
            self.frame.locals.resize(end, Type::Top);
        }
        let locals = &mut self.frame.locals;
        locals[end - 1] = Type::Top;
        locals[index] = ty;
        if index > 0 && locals[index - 1].is_wide() {
            locals[index - 1] = Type::Top;
        }
        self.handlers_stale = true;
        Ok(())
    }
}
