//! Where a translation's branches go, and which receivers its calls have.
//!
//! For a short while `Watch` stands in for each such instruction, so that code pays for a profile only once it is warm.

use minijvm_heap::Ref;
use minijvm_interpreter::Runtime;
use minijvm_interpreter::optimizing::{Code, Opcode, Operation, Site};
use minijvm_loader::Type;
use smallvec::SmallVec;

use crate::flow::{Flow, is_test};
use crate::meaning;

/// A call with more types of receiver than this counts the rest together.
const MOST_TYPES: usize = 6;
/// What each way out of a branch counts before it is taken at all.
const DOUBT: f32 = 0.25;
const MOST_TURNS: f32 = 200.0;

#[derive(Clone, Default)]
pub(crate) struct Profile {
    /// In the order of the code.
    tallies: Vec<Tally>,
}

#[derive(Clone)]
pub(crate) struct Tally {
    index: u32,
    /// How often it has been watched this time.
    samples: u16,
    /// What `Watch` stands in for.
    pub opcode: Opcode,
    pub total: u32,
    /// How often it went to each index, or had a receiver with each [`Type::bits`].
    pub outcomes: SmallVec<[(u32, u32); 2]>,
}

impl Tally {
    fn count(&self, outcome: usize) -> u32 {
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

    fn stop_watching(&self, runtime: &Runtime, code: &Code) {
        if code.instruction(self.index as usize).opcode == Operation::Watch.opcode() {
            // SAFETY: it is what the instruction had, and only a stop of the world changes its operands.
            unsafe { runtime.set_opcode(code, self.index as usize, self.opcode) };
        }
    }

    /// Only a type that cannot be unloaded before `code` is remembered.
    fn add_receiver(&mut self, code: &Code, receiver: Type, count: u32) {
        self.add(code.is_outlived_by(receiver.class()).then(|| receiver.bits()), count, MOST_TYPES);
    }
}

impl Profile {
    pub(crate) fn tally(&self, index: usize) -> Option<&Tally> {
        self.tallies.binary_search_by_key(&index, |it| it.index as usize).ok().map(|found| &self.tallies[found])
    }

    fn tally_mut(&mut self, index: usize, opcode: Opcode) -> &mut Tally {
        let found = self.tallies.binary_search_by_key(&index, |it| it.index as usize).unwrap_or_else(|place| {
            self.tallies
                .insert(place, Tally { index: index as u32, samples: 0, opcode, total: 0, outcomes: SmallVec::new() });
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
                let tally = self.tally_mut(index, opcode);
                (tally.opcode, tally.samples) = (opcode, 0);
                // SAFETY: its slow path runs the opcode that was just saved.
                unsafe { runtime.set_opcode(code, index, Watch.opcode()) };
            }
        }
    }

    pub(crate) fn stop_watching(&self, runtime: &Runtime, code: &Code) {
        self.tallies.iter().for_each(|tally| tally.stop_watching(runtime, code));
    }

    /// Notes what the watched instruction is about to do, and gives its opcode. After so many `samples` it is left alone.
    pub(crate) fn record(&mut self, site: Site, samples: u16) -> Opcode {
        let (thread, code, index) = site.parts();
        let tally = self.tally_mut(index, code.origins[index].opcode);
        if is_test(code, index) {
            tally.add(Some(meaning::destination(site) as u32), 1, usize::MAX);
        } else if let Some(slot) = code.arguments(index).next()
            // SAFETY: a receiver is a reference.
            && let Some(receiver) = unsafe { Ref::from_bits(site.slot(slot)) }
        {
            tally.add_receiver(code, Type::of(receiver), 1);
        }
        tally.samples = tally.samples.saturating_add(1);
        if tally.samples >= samples {
            tally.stop_watching(thread.runtime(), code);
        }
        tally.opcode
    }

    /// How likely the instruction at `index` is to go to `target`, of `ways` in all. One that it never took, it still may.
    pub(crate) fn probability(&self, index: usize, target: usize, ways: usize) -> f32 {
        let (count, total) = self.tally(index).map_or((0, 0), |tally| (tally.count(target), tally.total));
        (count as f32 + DOUBT) / (total as f32 + DOUBT * ways as f32)
    }

    /// How often each loop turns each time that it is entered, from how much of one turn comes back to its start.
    pub(crate) fn turns(&self, code: &Code, flow: &Flow) -> Vec<f32> {
        let mut turns = vec![1.0; flow.loops.len()];
        for (number, around) in flow.loops.iter().enumerate().rev() {
            let (mut arriving, mut returning) = (vec![0.0; around.ends.len()], 0.0);
            arriving[0] = 1.0;
            for (position, &end) in around.ends.iter().enumerate() {
                let inner = flow.loops.iter().position(|it| flow.rank(it.header) == flow.rank(end));
                let frequency: f32 = arriving[position] * inner.map_or(1.0, |inner| turns[inner]);
                let mut targets: SmallVec<[usize; 2]> = code.successors(end).collect();
                targets.sort_unstable();
                targets.dedup();
                for &target in &targets {
                    let share = frequency * self.probability(end, target, targets.len());
                    match around.ends.binary_search_by_key(&flow.rank(target), |&end| flow.rank(end)) {
                        Ok(0) => returning += share,
                        Ok(later) if later > position => arriving[later] += share,
                        _ => {}
                    }
                }
            }
            turns[number] = 1.0 / (1.0_f32 - returning).max(1.0 / MOST_TURNS);
        }
        turns
    }

    /// Optimized code took the call at `index` to have only `expected` receivers, and met another.
    pub(crate) fn record_surprise(&mut self, code: &Code, index: usize, expected: Type, met: Type) {
        let tally = self.tally_mut(index, code.origins[index].opcode);
        tally.add_receiver(code, expected, 2);
        tally.add_receiver(code, met, 1);
    }
}
