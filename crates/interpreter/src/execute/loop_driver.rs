//! The driver of builds in which a final call may not become a jump: the same handlers, called from a loop.

use super::handlers::{Behaviour, HANDLERS, Table};
use super::machine::{Break, Machine, Outcome, stop};
use super::{Exit, Start};
use crate::Thread;
use crate::code::{Form, Mode};

pub(super) type Handler = fn(&mut Machine) -> Outcome;

pub(super) fn handler<B: Behaviour>(machine: &mut Machine) -> Outcome {
    B::run(machine)
}

/// What a raised alarm puts in front of every handler.
pub(super) fn probe(machine: &mut Machine) -> Outcome {
    let opcode = machine.ip.opcode();
    machine.thread.probe_instruction(opcode, machine.ip, machine.fp);
    Err(Break::As(opcode))
}

/// Runs handlers from the thread's position until one exits.
pub(crate) fn run(thread: &Thread, start: Start) -> Exit {
    let (ip, fp) = thread.stack.position();
    let (accumulator, double_accumulator) = (start.accumulators[0], f64::from_bits(start.accumulators[1]));
    let mut machine = Machine { ip, fp, accumulator, double_accumulator, thread, mode: Mode::SLOTS, form: Form::Plain };
    let table = Table::of(thread);
    let mut next = start.opcode.map_or_else(|| table.handler(ip.opcode()), |opcode| HANDLERS.handler(opcode));
    loop {
        next = match next(&mut machine) {
            Ok(()) | Err(Break::Jumped) => table.handler(machine.ip.opcode()),
            Err(Break::As(opcode)) => HANDLERS.handler(opcode),
            Err(Break::Exit(exit)) => {
                return stop(thread, machine.ip, machine.fp, machine.accumulator, machine.double_accumulator, exit);
            }
        };
    }
}
