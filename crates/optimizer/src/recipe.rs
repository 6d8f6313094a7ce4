//! What optimized code keeps beside its instructions: how to find its references, and how to rebuild its frames.

use std::any::Any;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU32;

use minijvm_heap::Root;
use minijvm_interpreter::optimizing::{Code, Derivation, Location};
use minijvm_loader::{Class, Field, Method};

use crate::bits::{self, Slots, bit};
use crate::roots::Roots;

pub(crate) struct Recipe {
    /// The translation of each of the code's sources.
    pub scopes: Vec<Arc<Code>>,
    /// For each cell, a number in `stops`, or one that is too large. A call's second cell is for while its callee runs.
    pub stop_numbers: Vec<u16>,
    pub stops: Vec<Stop>,
    pub states: Vec<State>,
    pub frames: Vec<Frame>,
    /// The slots of all frames.
    pub contents: Vec<(u8, Held)>,
    /// The objects of all states, each with the number that [`Held::Unmade`] knows it by.
    pub unmade: Vec<(u16, Making)>,
    pub constants: Vec<Constant>,
    pub roots: Roots,
    pub has_moved_checks: bool,
    pub takes_calls: bool,
    /// How often the code was left where that was not expected.
    pub traps: AtomicU32,
}

/// A place where a frame can stand at a safepoint, or be rebuilt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Stop {
    references: [u8; size_of::<Slots>()],
    state: u16,
    /// It is at a call whose result is a reference.
    pub gives_reference: bool,
}

impl Stop {
    pub(crate) fn new(state: u16, references: Slots, gives_reference: bool) -> Self {
        Self { references: references.to_ne_bytes(), state, gives_reference }
    }

    pub(crate) fn references(&self) -> Slots {
        Slots::from_ne_bytes(self.references)
    }
}

pub(crate) struct State {
    /// The innermost.
    pub frame: u16,
    /// It is that of the stop's own instruction, and not of an earlier one.
    pub is_exact: bool,
    pub unmade: Range<u32>,
}

pub(crate) struct Frame {
    pub caller: Option<u16>,
    pub scope: u16,
    pub index: u16,
    pub contents: Range<u32>,
}

#[derive(Clone, Copy)]
pub(crate) enum Held {
    Slot(u8),
    Constant(u16),
    Unmade(u16),
}

#[derive(Clone, Copy)]
pub(crate) enum Constant {
    /// Or null.
    Number(u64),
    Object(Root),
}

pub(crate) enum Making {
    Instance(Class, Box<[(Field, Held)]>),
    /// What this `valueOf` gives.
    Box(Method, Held),
}

fn part<'a, T>(all: &'a [T], range: &Range<u32>) -> &'a [T] {
    &all[range.start as usize..range.end as usize]
}

impl Recipe {
    pub(crate) fn new(scopes: Vec<Arc<Code>>, roots: Roots, has_moved_checks: bool) -> Self {
        Self {
            scopes,
            stop_numbers: Vec::new(),
            stops: Vec::new(),
            states: Vec::new(),
            frames: Vec::new(),
            contents: Vec::new(),
            unmade: Vec::new(),
            constants: Vec::new(),
            roots,
            has_moved_checks,
            takes_calls: false,
            traps: AtomicU32::new(0),
        }
    }

    pub(crate) fn shrink(&mut self) {
        self.stop_numbers.shrink_to_fit();
        self.stops.shrink_to_fit();
        self.states.shrink_to_fit();
        self.frames.shrink_to_fit();
        self.contents.shrink_to_fit();
        self.unmade.shrink_to_fit();
    }

    pub(crate) fn of(code: &Code) -> &Recipe {
        let derivation: &dyn Any = code.derivation.as_deref().expect("it is optimized");
        derivation.downcast_ref().expect("there is one optimizer")
    }

    pub(crate) fn stop(&self, cell: usize) -> Option<&Stop> {
        self.stops.get(usize::from(self.stop_numbers[cell]))
    }

    /// The state of a cell that has a stop.
    pub(crate) fn state(&self, cell: usize) -> &State {
        &self.states[usize::from(self.stop(cell).expect("a frame stops only at a stop").state)]
    }

    /// Innermost first.
    pub(crate) fn frames_of(&self, state: &State) -> impl Iterator<Item = &Frame> {
        let frame = |number: u16| &self.frames[usize::from(number)];
        std::iter::successors(Some(frame(state.frame)), move |inner| inner.caller.map(frame))
    }

    pub(crate) fn contents_of(&self, frame: &Frame) -> &[(u8, Held)] {
        part(&self.contents, &frame.contents)
    }

    pub(crate) fn unmade_of(&self, state: &State) -> &[(u16, Making)] {
        part(&self.unmade, &state.unmade)
    }

    fn references_at(&self, index: usize, in_call: bool) -> Slots {
        let cell = if in_call { index + 1 } else { index };
        self.stop(cell).expect("a frame stops only at a stop").references()
    }
}

// SAFETY: the stops were written from the liveness of the code's values.
unsafe impl Derivation for Recipe {
    fn takes_calls(&self) -> bool {
        self.takes_calls
    }

    fn references(&self, index: usize, in_call: bool, visit: &mut dyn FnMut(usize)) {
        bits::each(self.references_at(index, in_call)).for_each(|slot| visit(slot.into()));
    }

    fn objects(&self, index: usize, in_call: bool, source: usize, visit: &mut dyn FnMut(usize, Location)) {
        let references = self.references_at(index, in_call);
        let frame = self.frames_of(self.state(index)).find(|frame| usize::from(frame.scope) == source);
        for &(own_slot, held) in frame.into_iter().flat_map(|frame| self.contents_of(frame)) {
            match held {
                Held::Slot(slot) if references & bit(slot.into()) != 0 => {
                    visit(own_slot.into(), Location::Slot(slot.into()))
                }
                Held::Constant(number) if let Constant::Object(root) = self.constants[usize::from(number)] => {
                    visit(own_slot.into(), Location::Constant(root));
                }
                _ => {}
            }
        }
    }
}
