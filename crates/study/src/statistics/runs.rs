//! With `RUST_LOG=minijvm_runs=trace`, every straight run of instructions, from which the fused sequences are chosen.
//! The boot's are among them, since it should be fast too.

use hashbrown::HashMap;
use minijvm_interpreter::optimizing::{Form, Instruction, Opcode};

const TARGET: &str = "minijvm_runs";

#[derive(Debug, Default)]
pub(super) struct Runs {
    counts: HashMap<Vec<Opcode>, u64>,
    current: Vec<Opcode>,
    continues_at: usize,
}

impl Runs {
    pub(super) fn if_wanted() -> Option<Runs> {
        log::log_enabled!(target: TARGET, log::Level::Trace).then(Runs::default)
    }

    pub(super) fn extend(&mut self, opcode: Opcode, address: usize) {
        if self.continues_at != address {
            *self.counts.entry_ref(self.current.as_slice()).or_default() += 1;
            self.current.clear();
        }
        self.current.push(opcode);
        // A switch has more cells too, but always ends a run.
        let cells = if opcode.operation().form() == Form::Call { 2 } else { 1 };
        self.continues_at = address + cells * Instruction::SIZE;
    }

    pub(super) fn take_from(&mut self, other: &mut Runs) {
        for (run, count) in other.counts.drain() {
            *self.counts.entry(run).or_default() += count;
        }
    }

    pub(super) fn log(&self) {
        for (run, count) in &self.counts {
            let parts: Vec<_> =
                run.iter().map(|opcode| format!("{:?} {}", opcode.operation(), opcode.mode().0)).collect();
            log::trace!(target: TARGET, "{count}: {}", parts.join(", "));
        }
    }
}
