//! `jsr` and `ret` (JVMS 4.10.2.5).
//!
//! A subroutine is verified once for all its callers. After it returns, a local variable that it never touched has
//! the type that it had in that caller.

use fixedbitset::FixedBitSet;
use hashbrown::HashMap;
use minijvm_classfile::bytecode::{Instruction, Invocation};

use super::failure::{Result, invalid, require};
use super::inference::Flow;
use super::method::MethodVerifier;
use super::types::Type;

/// The subroutines that are running on every path to an instruction, outermost first: the offset of each, and the
/// local variables that have been touched since it was called.
#[derive(Clone, Default)]
pub(super) struct Activations(Vec<(usize, FixedBitSet)>);

impl Activations {
    /// The cost of copying them.
    pub fn size(&self) -> usize {
        self.0.iter().map(|(_, touched)| 4 + touched.as_slice().len()).sum()
    }

    fn position(&self, entry: usize) -> Option<usize> {
        self.0.iter().position(|activation| activation.0 == entry)
    }

    fn touch(&mut self, local: usize) {
        for (_, touched) in &mut self.0 {
            touched.grow_and_insert(local);
        }
    }

    /// Keeps those that `other` has too, in the same order. Gives whether anything changed.
    pub fn merge(&mut self, other: &Self) -> bool {
        let (mut rest, mut changed) = (other.0.as_slice(), false);
        self.0.retain_mut(|(entry, touched)| {
            let found = rest.iter().position(|activation| activation.0 == *entry);
            if let Some(position) = found {
                changed |= !rest[position].1.is_subset(touched);
                touched.union_with(&rest[position].1);
                rest = &rest[position + 1..];
            }
            changed |= found.is_none();
            found.is_some()
        });
        changed
    }
}

#[derive(Default)]
struct Subroutine {
    /// The offset of each `jsr` to it, and of the instruction after that.
    calls: Vec<(usize, usize)>,
    /// The offset of its one `ret`, once that has been reached.
    ret: Option<usize>,
}

/// A method's subroutines by their offsets.
#[derive(Default)]
pub(super) struct Subroutines(HashMap<usize, Subroutine>);

impl Subroutines {
    fn at(&mut self, entry: usize) -> &mut Subroutine {
        self.0.entry(entry).or_default()
    }

    pub fn add_call(&mut self, entry: usize, jsr: usize, next: usize) {
        self.at(entry).calls.push((jsr, next));
    }
}

/// How deeply subroutine calls may nest.
const MAX_DEPTH: usize = 64;

impl MethodVerifier<'_, '_> {
    /// Records the local variables that an instruction is about to touch.
    pub fn note_accesses(&mut self, flow: &mut Flow, instruction: &Instruction) -> Result<()> {
        let activations = &mut flow.activations;
        if activations.0.is_empty() {
            return Ok(());
        }
        match *instruction {
            Instruction::Load(kind, local) | Instruction::Store(kind, local) => {
                (0..kind.slots()).for_each(|half| activations.touch(usize::from(local) + half));
            }
            Instruction::Increment(local, _) => activations.touch(local.into()),
            Instruction::Invoke(Invocation::Special, _) if self.frame.this_uninitialized => {
                self.spend(self.frame.locals.len() * activations.0.len())?;
                let copies = self.frame.locals.iter().enumerate().filter(|(_, ty)| **ty == Type::UninitializedThis);
                copies.for_each(|(local, _)| activations.touch(local));
            }
            _ => return Ok(()),
        }
        self.handlers_stale = true;
        self.spend(activations.0.len())
    }

    /// A new object cannot enter or leave a subroutine before it is initialized.
    fn forget_new_objects(&mut self) {
        self.frame.replace(|ty| if matches!(ty, Type::Uninitialized(_)) { Type::Top } else { ty });
    }

    pub fn call_subroutine(&mut self, flow: &mut Flow, entry: usize) -> Result<()> {
        require!(flow.activations.position(entry).is_none(), "Recursive call to jsr entry");
        require!(flow.activations.0.len() < MAX_DEPTH, "Subroutines are nested past the limit of {MAX_DEPTH}");
        self.forget_new_objects();
        flow.activations.0.push((entry, FixedBitSet::new()));
        // Even if the subroutine learns nothing from this call, it now has somewhere new to return to.
        flow.pending.extend(flow.subroutines.at(entry).ret);
        self.flow_into(flow, entry, None)
    }

    pub fn return_from_subroutine(&mut self, flow: &mut Flow, local: u16, bci: usize) -> Result<()> {
        let entry = match self.frame.local(local.into()) {
            Type::ReturnAddress(entry) => usize::from(entry),
            found => {
                let place = format_args!("locals[{local}]");
                return Err(self.mismatch("Bad local variable type", found, place, "returnAddress"));
            }
        };
        require!(*flow.subroutines.at(entry).ret.get_or_insert(bci) == bci, "Multiple returns to single jsr");
        let depth = flow.activations.position(entry).ok_or_else(|| invalid("Illegal return from subroutine"))?;
        let (_, touched) = flow.activations.0.split_off(depth).swap_remove(0);
        self.forget_new_objects();
        let at_return = self.frame.clone();
        for (jsr, next) in flow.subroutines.at(entry).calls.clone() {
            self.spend(1 + touched.len())?;
            let Some(caller) = self.state_at(flow, jsr) else { continue };
            let mut locals = caller.frame.locals.clone();
            locals.resize(locals.len().max(touched.len()), Type::Top);
            for local in touched.ones() {
                locals[local] = at_return.local(local);
                if local > 0 && !touched[local - 1] && locals[local - 1].is_wide() {
                    locals[local - 1] = Type::Top;
                }
            }
            self.frame.locals = locals;
            self.flow_into(flow, next, None)?;
        }
        Ok(())
    }
}
