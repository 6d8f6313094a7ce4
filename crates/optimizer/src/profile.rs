//! Where a translation's branches go, and which receivers its calls have.
//!
//! For a short while `Watch` stands in for each such instruction, so that code pays for a profile only once it is warm.

use minijvm_heap::Ref;
use minijvm_interpreter::Runtime;
use minijvm_interpreter::optimizing::{Code, Opcode, Operation, Site};
use minijvm_loader::Type;
use smallvec::SmallVec;

use crate::flow::is_test;
use crate::meaning;

/// A call with more types of receiver than this counts the rest together.
const MOST_TYPES: usize = 6;

#[derive(Default)]
pub(crate) struct Profile {
    /// In the order of the code.
    tallies: Vec<Tally>,
}

#[derive(Clone)]
pub(crate) struct Tally {
    index: usize,
    /// What `Watch` stands in for.
    pub opcode: Opcode,
    pub total: u32,
    /// How often it went to each index, or had a receiver with each [`Type::bits`].
    pub outcomes: SmallVec<[(u32, u32); 2]>,
}

impl Tally {
    pub(crate) fn count(&self, outcome: usize) -> u32 {
        self.outcomes.iter().find(|it| it.0 == outcome as u32).map_or(0, |it| it.1)
    }

    fn add(&mut self, outcome: Option<u32>, count: u32, most_outcomes: usize) {
        self.total = self.total.saturating_add(count);
        let has_room = self.outcomes.len() < most_outcomes;
        match self.outcomes.iter_mut().find(|it| Some(it.0) == outcome) {
            Some(known) => known.1 = known.1.saturating_add(count),
            None => self.outcomes.extend(outcome.filter(|_| has_room).map(|outcome| (outcome, count))),
        }
    }

    /// Only a type that cannot be unloaded before `code` is remembered.
    fn add_receiver(&mut self, code: &Code, receiver: Type, count: u32) {
        let owner = receiver.class().owner();
        let outlives = owner.is_permanent() || owner == code.method().class().owner();
        self.add(outlives.then(|| receiver.bits()), count, MOST_TYPES);
    }
}

impl Profile {
    pub(crate) fn tally(&self, index: usize) -> Option<&Tally> {
        self.tallies.binary_search_by_key(&index, |it| it.index).ok().map(|found| &self.tallies[found])
    }

    fn tally_mut(&mut self, index: usize, opcode: Opcode) -> &mut Tally {
        let found = self.tallies.binary_search_by_key(&index, |it| it.index).unwrap_or_else(|place| {
            self.tallies.insert(place, Tally { index, opcode, total: 0, outcomes: SmallVec::new() });
            place
        });
        &mut self.tallies[found]
    }

    pub(crate) fn start_watching(&mut self, runtime: &Runtime, code: &Code) {
        use Operation::*;
        for index in code.instructions() {
            // A call through a table keeps that form for good.
            let opcode = code.instruction(index).opcode;
            let has_table =
                matches!(opcode.operation(), CallVirtual | CallVirtualChecked | CallInterface | CallInterfaceChecked);
            if has_table || is_test(code, index) {
                self.tally_mut(index, opcode).opcode = opcode;
                // SAFETY: its slow path runs the opcode that was just saved.
                unsafe { runtime.set_opcode(code, index, Watch.opcode()) };
            }
        }
    }

    pub(crate) fn stop_watching(&self, runtime: &Runtime, code: &Code) {
        for tally in &self.tallies {
            if code.instruction(tally.index).opcode == Operation::Watch.opcode() {
                // SAFETY: it is what the instruction had, and only a stop of the world changes its operands.
                unsafe { runtime.set_opcode(code, tally.index, tally.opcode) };
            }
        }
    }

    /// Notes what the watched instruction is about to do, and gives its opcode.
    pub(crate) fn record(&mut self, site: Site) -> Opcode {
        let (_, code, index) = site.parts();
        let tally = self.tally_mut(index, code.origins[index].opcode);
        if is_test(code, index) {
            tally.add(Some(meaning::destination(site) as u32), 1, usize::MAX);
        } else if let Some(slot) = code.arguments(index).next()
            // SAFETY: a receiver is a reference.
            && let Some(receiver) = unsafe { Ref::from_bits(site.slot(slot)) }
        {
            tally.add_receiver(code, Type::of(receiver), 1);
        }
        tally.opcode
    }

    /// Optimized code took the call at `index` to have only `expected` receivers, and met another.
    pub(crate) fn record_surprise(&mut self, code: &Code, index: usize, expected: Type, met: Type) {
        let tally = self.tally_mut(index, code.origins[index].opcode);
        tally.add_receiver(code, expected, 2);
        tally.add_receiver(code, met, 1);
    }
}
