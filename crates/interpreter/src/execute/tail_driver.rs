//! The driver of optimized builds: each handler jumps to the next, with the machine's state in argument registers.

use super::handlers::{Behaviour, HANDLERS, Table};
use super::machine::{self, Break, Machine};
use super::{Exit, Start};
use crate::Thread;
use crate::code::{Form, Ip, Mode};
use crate::stack::Fp;

/// The accumulator is fourth, in `rcx`, which a shift needs for its count just before it overwrites the accumulator.
/// With one more argument, the jump could no longer go straight through the table.
pub(super) type Handler = extern "C" fn(Ip, Fp, &Thread, u64, &Table, f64) -> Exit;

pub(super) extern "C" fn handler<B: Behaviour>(
    ip: Ip,
    fp: Fp,
    thread: &Thread,
    accumulator: u64,
    table: &Table,
    double_accumulator: f64,
) -> Exit {
    let mut machine = Machine { ip, fp, accumulator, double_accumulator, thread, mode: Mode::SLOTS, form: Form::Plain };
    let step = B::run(&mut machine);
    let Machine { ip, fp, accumulator, double_accumulator, .. } = machine;
    match step {
        Ok(()) | Err(Break::Jumped) => {
            table.handler(ip.opcode())(ip, fp, thread, accumulator, table, double_accumulator)
        }
        Err(Break::As(opcode)) => HANDLERS.handler(opcode)(ip, fp, thread, accumulator, table, double_accumulator),
        Err(Break::Exit(exit)) => stop(ip, fp, thread, accumulator, exit, double_accumulator),
    }
}

#[cold]
#[inline(never)]
extern "C" fn stop(ip: Ip, fp: Fp, thread: &Thread, accumulator: u64, exit: u64, double_accumulator: f64) -> Exit {
    // Opaque, or else a handler would call this and return the number itself, instead of jumping here.
    std::hint::black_box(machine::stop(thread, ip, fp, accumulator, double_accumulator, exit))
}

/// What a raised alarm puts in front of every handler.
pub(super) extern "C" fn probe(
    ip: Ip,
    fp: Fp,
    thread: &Thread,
    accumulator: u64,
    table: &Table,
    double_accumulator: f64,
) -> Exit {
    let opcode = ip.opcode();
    thread.probe_instruction(opcode, ip, fp);
    HANDLERS.handler(opcode)(ip, fp, thread, accumulator, table, double_accumulator)
}

/// Runs handlers from the thread's position until one exits.
#[inline]
pub(crate) fn run(thread: &Thread, start: Start) -> Exit {
    let (ip, fp) = thread.stack.position();
    let table = Table::of(thread);
    let first = start.opcode.map_or_else(|| table.handler(ip.opcode()), |opcode| HANDLERS.handler(opcode));
    let [accumulator, double_bits] = start.accumulators;
    first(ip, fp, thread, accumulator, table, f64::from_bits(double_bits))
}
