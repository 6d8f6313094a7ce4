//! Verification by type checking (JVMS 4.10.1): one pass, against the frames that the compiler declared.

use std::fmt::Display;

use minijvm_classfile::bytecode::{Instruction, Invocation};

use super::failure::{Fault, Result, invalid, invalid_because, malformed, require};
use super::method::MethodVerifier;
use super::stack_map::{DeclaredFrame, StackMap};
use super::types::Type;

impl MethodVerifier<'_, '_> {
    pub fn check_types(&mut self) -> Result<()> {
        self.read_handlers()?;
        if !self.code.local_ranges().all(|range| self.is_range(range.start, range.end)) {
            return Err(malformed("Illegal local variable table range"));
        }
        let map = self.read_stack_map()?;
        let (mut bci, mut reachable) = (0, true);
        while bci < self.marks.len() {
            let (instruction, next) = self.fetch(bci)?;
            match self.marks[bci].frame {
                Some(index) => self.adopt(&map, &map.frames[usize::from(index)], reachable)?,
                None => require!(reachable, "Expecting a stack map frame"),
            }
            require!(!matches!(instruction, Instruction::Jsr(_) | Instruction::Ret(_)), "Bad instruction: subroutine");
            self.check_handlers(&map, bci)?;
            self.check_operands(&instruction, bci)?;
            self.apply(&instruction, bci)?;
            // A constructor that throws leaves its object neither initialized nor fit to be initialized again.
            if matches!(instruction, Instruction::Invoke(Invocation::Special, _)) {
                self.check_handlers(&map, bci)?;
            }
            instruction.targets().try_for_each(|target| self.check_jump(&map, target, None))?;
            (bci, reachable) = (next, instruction.falls_through());
        }
        require!(!reachable, "Control flow falls through code end");
        Ok(())
    }

    /// Continues with a declared frame.
    fn adopt(&mut self, map: &StackMap, declared: &DeclaredFrame, reachable: bool) -> Result<()> {
        if reachable {
            self.check_frame(map, declared, None, "Instruction type does not match stack map")?;
        }
        self.spend(declared.locals.len() + declared.stack.len())?;
        map.types[declared.locals.clone()].clone_into(&mut self.frame.locals);
        map.types[declared.stack.clone()].clone_into(&mut self.frame.stack);
        self.frame.this_uninitialized = declared.this_uninitialized;
        self.handlers_stale = true;
        Ok(())
    }

    #[inline(always)]
    fn check_handlers(&mut self, map: &StackMap, bci: usize) -> Result<()> {
        self.visit_handlers(bci, |verifier, target, caught| verifier.check_jump(map, target, Some(caught)))
    }

    /// Checks a branch or, with the exception's type, a throw to a handler.
    fn check_jump(&mut self, map: &StackMap, target: usize, caught: Option<Type>) -> Result<()> {
        let place = if caught.is_some() { "exception handler" } else { "branch target" };
        let Some(index) = self.marks.get(target).and_then(|mark| mark.frame) else {
            return Err(invalid(format_args!("Expecting a stackmap frame at {place} {}", target as isize)));
        };
        let message = format_args!("Inconsistent stackmap frames at {place} {target}");
        self.check_frame(map, &map.frames[usize::from(index)], caught, message)
    }

    /// `frameIsAssignable`, from the current frame. An exception takes the place of the whole stack.
    fn check_frame(
        &mut self,
        map: &StackMap,
        declared: &DeclaredFrame,
        caught: Option<Type>,
        message: impl Display,
    ) -> Result<()> {
        let (locals, stack) = (&map.types[declared.locals.clone()], &map.types[declared.stack.clone()]);
        self.spend(1 + locals.len() + stack.len())?;
        let depth = if caught.is_some() { 1 } else { self.frame.stack.len() };
        if depth != stack.len() {
            let reason = format!("Current frame's stack size is {depth}, but the stack map's is {}", stack.len());
            return Err(invalid_because(message, reason));
        }
        for (slot, &expected) in locals.iter().enumerate().filter(|(_, expected)| **expected != Type::Top) {
            self.check_slot(self.frame.local(slot), expected, ("locals", slot), &message)?;
        }
        for (slot, &expected) in stack.iter().enumerate() {
            self.check_slot(caught.unwrap_or_else(|| self.frame.stack[slot]), expected, ("stack", slot), &message)?;
        }
        if self.frame.this_uninitialized && !declared.this_uninitialized {
            return Err(invalid_because(message, "The stack map takes 'this' to be initialized, but it is not".into()));
        }
        Ok(())
    }

    #[inline(always)]
    fn check_slot(&mut self, found: Type, expected: Type, place: (&str, usize), message: &dyn Display) -> Result<()> {
        if self.classes.is_assignable(found, expected)? {
            return Ok(());
        }
        Err(self.bad_slot(found, expected, place, message))
    }

    #[cold]
    fn bad_slot(&self, found: Type, expected: Type, place: (&str, usize), message: &dyn Display) -> Box<Fault> {
        let place = format!("{}[{}]", place.0, place.1);
        self.mismatch(message, found, &place, &format!("{} (stack map, {place})", self.classes.describe(expected)))
    }
}
