//! The driver of builds in which a final call may not become a jump: the same handlers, called from a loop.

use super::handlers::{Behaviour, HANDLERS};
use super::machine::{Break, Machine, Step, stop};
use super::{Exit, Start};
use crate::Thread;
use crate::code::{Form, Mode};

pub(super) type Handler = fn(&mut Machine) -> Step;

pub(super) fn handler<B: Behaviour>(machine: &mut Machine) -> Step {
    B::run(machine)
}

/// Runs handlers from the thread's position until one exits.
pub(crate) fn run(thread: &Thread, start: Start) -> Exit {
    let (ip, fp) = thread.stack().position();
    let (accumulator, double_accumulator) = (start.accumulators[0], f64::from_bits(start.accumulators[1]));
    let mut machine = Machine { ip, fp, accumulator, double_accumulator, thread, mode: Mode::SLOTS, form: Form::Plain };
    let mut opcode = start.opcode.unwrap_or(ip.opcode());
    loop {
        if thread.counts.is_some() {
            thread.count_instruction(opcode, machine.ip, machine.fp);
        }
        opcode = match HANDLERS.handler(opcode)(&mut machine) {
            Ok(()) | Err(Break::Jumped) => machine.ip.opcode(),
            Err(Break::As(opcode)) => opcode,
            Err(Break::Exit(exit)) => {
                return stop(thread, machine.ip, machine.fp, machine.accumulator, machine.double_accumulator, exit);
            }
        };
    }
}
