//! Turns a frame of optimized code into the frames that its translations would have.

use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_interpreter::optimizing::{Form, Site};
use minijvm_interpreter::{Result, Thread, Value};
use smallvec::SmallVec;

use crate::bits;
use crate::recipe::{Constant, Held, Making, Recipe};

/// How far the instruction has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    Before,
    /// Its callee has thrown.
    During,
    After,
}

struct Reader<'t> {
    thread: &'t Thread,
    site: Site<'t>,
    recipe: &'t Recipe,
    made: SmallVec<[(u16, Option<Handle<'t>>); 4]>,
}

/// Gives the innermost of the new frames. If there was no room for an object that had been done without, it is null in
/// them, and an error is pending.
pub(super) fn rebuild(site: Site, moment: Moment) -> (Site, Result<()>) {
    let (thread, code, index) = site.parts();
    let (thread, recipe) = (&*thread.scope(), Recipe::of(code));
    let (state, is_call) = (recipe.state(index), code.operation(index).form() == Form::Call);
    let mut result = None;
    if is_call
        && moment != Moment::Before
        && let (Some(before), Some(during)) = (recipe.stop(index), recipe.stop(index + 1))
    {
        // The arguments' slots went stale during the call, and must not be taken for references now.
        // SAFETY: null is right in any slot.
        bits::each(before.references() & !during.references()).for_each(|slot| unsafe { site.set_slot(slot, 0) });
        let kind = if before.gives_reference { Kind::Reference } else { Kind::Long };
        let bits = (moment == Moment::After && state.is_exact).then(|| site.slot(code.instruction(index).a));
        // SAFETY: the callee has just put it there.
        result = bits.map(|bits| unsafe { Value::from_bits(thread.mutator(), kind, bits) });
    }
    let mut reader = Reader { thread, site, recipe, made: SmallVec::new() };
    let made = reader.make(recipe.unmade_of(state));

    // No safepoint comes from here on. All is read first, since the new frames lie over the old.
    let frames: SmallVec<[_; 8]> = recipe.frames_of(state).collect();
    let contents = frames.iter().rev().flat_map(|frame| recipe.contents_of(frame));
    let mut values = contents.map(|&(_, held)| reader.bits(held)).collect::<SmallVec<[u64; 32]>>().into_iter();
    let mut innermost = site;
    for frame in frames.iter().rev() {
        let (code, index) = (&*recipe.scopes[usize::from(frame.scope)], usize::from(frame.index));
        // SAFETY: the frames together are no larger than a small one, and the state has each slot that they need.
        unsafe {
            innermost =
                if frame.caller.is_none() { site.move_to(code, index) } else { innermost.push_callee(code, index) };
            (0..code.frame.size).for_each(|slot| innermost.set_slot(slot, 0));
            let slots = recipe.contents_of(frame).iter().zip(&mut values);
            slots.for_each(|(&(slot, _), bits)| innermost.set_slot(slot.into(), bits));
        }
    }
    if let Some(result) = result {
        let (_, code, index) = innermost.parts();
        // SAFETY: that is where the call's result goes.
        unsafe { innermost.set_slot(code.instruction(index).a, result.bits()) };
    }
    (innermost, made)
}

impl Reader<'_> {
    fn bits(&self, held: Held) -> u64 {
        match held {
            Held::Slot(slot) => self.site.slot(slot.into()),
            Held::Constant(number) => match self.recipe.constants[usize::from(number)] {
                Constant::Number(bits) => bits,
                Constant::Object(root) => root.get(self.thread.mutator()).map_or(0, Handle::bits),
            },
            Held::Unmade(number) => {
                self.made.iter().find(|it| it.0 == number).and_then(|it| it.1).map_or(0, Handle::bits)
            }
        }
    }

    /// All are made before any is filled, since they may hold each other.
    fn make(&mut self, unmade: &[(u16, Making)]) -> Result<()> {
        let (thread, mut outcome) = (self.thread, Ok(()));
        for (number, making) in unmade {
            let object = outcome.and_then(|()| match *making {
                Making::Instance(class, _) => thread.new_object(class).map(Some),
                Making::Box(method, held) => {
                    let kind = Kind::of(&method.descriptor()[1..]);
                    thread.call(method, &[Value::number(kind, self.bits(held))]).map(Value::object)
                }
            });
            outcome = object.map(drop);
            self.made.push((*number, object.unwrap_or(None)));
        }
        for ((_, making), &(_, object)) in unmade.iter().zip(&self.made) {
            let (Making::Instance(_, fields), Some(object)) = (making, object) else { continue };
            for &(field, held) in fields {
                // SAFETY: it is what the code stored in that field.
                thread.set_field(object, field, unsafe {
                    Value::from_bits(thread.mutator(), field.kind(), self.bits(held))
                });
            }
        }
        outcome
    }
}
