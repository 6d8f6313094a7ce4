//! Counting the instructions that run, for `--stats`.
//!
//! With `RUST_LOG=minijvm_runs=trace` it also logs every straight run of instructions, from which the fused sequences
//! are chosen.

use hashbrown::HashMap;
use minijvm_loader::Method;

use crate::code::{Ip, Opcode, Operation};
use crate::stack::Fp;
use crate::{Thread, method_state};

const RUNS: &str = "minijvm_runs";

/// Numbers of register instructions executed, highest first.
pub struct Statistics {
    pub operations: Vec<(String, u64)>,
    pub methods: Vec<(String, u64)>,
}

#[derive(Default)]
pub(crate) struct Counts {
    /// By operation.
    operations: Vec<u64>,
    /// A method's name is taken at once, since the method may be unloaded before the report.
    methods: Vec<(String, u64)>,
    method_numbers: HashMap<(u64, usize), usize>,
    last_method: Option<(Method, usize)>,
    runs: HashMap<Vec<Opcode>, u64>,
    run: Vec<Opcode>,
    run_continues_at: usize,
}

impl Thread {
    /// Not inlined, so that the handler that calls it can still end in a jump.
    #[inline(never)]
    pub(crate) extern "C" fn count_instruction(&self, opcode: Opcode, ip: Ip, fp: Fp) {
        self.counts.iter().for_each(|counts| counts.borrow_mut().count(opcode, ip, fp));
    }
}

impl Counts {
    pub(crate) fn add(&mut self, other: &Counts) {
        self.operations.resize(Operation::ALL.len(), 0);
        self.operations.iter_mut().zip(&other.operations).for_each(|(total, count)| *total += count);
        other.runs.iter().for_each(|(run, count)| *self.runs.entry(run.clone()).or_default() += count);
        self.methods.extend_from_slice(&other.methods);
    }

    fn count(&mut self, opcode: Opcode, ip: Ip, fp: Fp) {
        let Some(method) = fp.method() else { return };
        // SAFETY: the frame stands there.
        let place = unsafe { method_state::place(method, ip) };
        let method = place.map_or(method, |(code, index)| code.position(index).0.declaration.method);
        self.operations.resize(Operation::ALL.len(), 0);
        self.operations[opcode.operation() as usize] += 1;
        let number = self.number_of(method);
        self.methods[number].1 += 1;
        if log::log_enabled!(target: RUNS, log::Level::Trace) {
            self.extend_run(opcode, ip);
        }
    }

    pub(crate) fn summarize(self) -> Statistics {
        for (run, count) in &self.runs {
            let parts: Vec<_> =
                run.iter().map(|opcode| format!("{:?} {}", opcode.operation(), opcode.mode().0)).collect();
            log::trace!(target: RUNS, "{count}: {}", parts.join(", "));
        }
        let mut methods = HashMap::<String, u64>::new();
        self.methods.into_iter().for_each(|(name, count)| *methods.entry(name).or_default() += count);
        let operations = Operation::ALL.iter().map(|operation| format!("{operation:?}")).zip(self.operations);
        Statistics { operations: highest_first(operations), methods: highest_first(methods.into_iter()) }
    }

    fn number_of(&mut self, method: Method) -> usize {
        if let Some((_, number)) = self.last_method.filter(|&(last, _)| last == method) {
            return number;
        }
        let number = *self.method_numbers.entry((method.class().id(), method.slot())).or_insert_with(|| {
            self.methods.push((method.to_string().trim_matches('\'').to_owned(), 0));
            self.methods.len() - 1
        });
        self.last_method = Some((method, number));
        number
    }

    fn extend_run(&mut self, opcode: Opcode, ip: Ip) {
        if self.run_continues_at != ip.address().addr() {
            *self.runs.entry_ref(self.run.as_slice()).or_default() += 1;
            self.run.clear();
        }
        self.run.push(opcode);
        self.run_continues_at = ip.plus_cells(ip.cells(opcode.operation().form())).address().addr();
    }
}

fn highest_first(counts: impl Iterator<Item = (String, u64)>) -> Vec<(String, u64)> {
    let mut counts: Vec<_> = counts.filter(|&(_, count)| count > 0).collect();
    counts.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    counts
}
