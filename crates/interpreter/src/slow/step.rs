//! Shows the observer a frame as the specification has it, before one bytecode.

use minijvm_classfile::Kind;

use super::Site;
use crate::Value;
use crate::code::{Operand, Operation, Place, Rewrite, Steps};
use crate::execute::Start;

/// The thread's innermost frame, whose bytecode is about to run.
#[derive(Clone, Copy)]
pub struct Step<'t>(Site<'t>, &'t Steps);

impl<'t> Step<'t> {
    /// The operand stack, bottom first. A long or a double is one value, and a return address is `Void`.
    pub fn operands(self) -> impl Iterator<Item = Value<'t>> {
        let Step(site, steps) = self;
        steps.stacks[site.ip().fixed_y() as usize].iter().map(move |&Operand { kind, place }| match place {
            Place::Slot(slot) => site.value(kind, site.fp.get(slot.into())),
            Place::Constant(bits) => site.value(kind, bits as u64),
            Place::ReturnAddress(_) => Value::Void,
        })
    }

    /// A local, read as `kind`. A reference that no bytecode could load from here may be stale, and is not given.
    pub fn local(self, local: u16, kind: Kind) -> Option<Value<'t>> {
        let Step(site, steps) = self;
        let slot = usize::from((*steps.locals.get(usize::from(local))?)?);
        let is_readable = kind != Kind::Reference || site.code.references(site.index, false).any(|it| it == slot);
        is_readable.then(|| site.value(kind, site.fp.get(slot)))
    }
}

pub(super) fn show(site: Site) -> Start {
    let (runtime, steps) = (site.thread.runtime(), site.code.steps.as_deref().expect("its translator kept them"));
    if !runtime.observer.stepped(site.thread, Step(site, steps)) {
        // Frames that are in this code jump over the step from now on, and new ones get code that has none.
        site.revise(Rewrite::to(Operation::Jump.opcode()));
        if !site.code.is_withdrawn() {
            runtime.bodies.withdraw(site.code.method());
        }
    }
    site.proceed()
}
