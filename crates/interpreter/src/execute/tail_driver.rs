//! The driver of optimized builds: each handler jumps to the next, with the machine's state in argument registers.

use std::mem::MaybeUninit;

use super::handlers::{Behaviour, HANDLERS, Table};
use super::machine::{Break, Machine};
use super::{Exit, Start};
use crate::Thread;
use crate::code::{Form, Ip, Mode, Opcode};
use crate::stack::Fp;

/// Takes up `rcx`, which shifts need as a scratch register.
type Scratch = MaybeUninit<u64>;

/// Wrapped because a handler's type would otherwise contain itself.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub(super) struct Dispatcher(&'static Table);

pub(super) type Handler = extern "sysv64" fn(Ip, Fp, u64, Scratch, &Thread, Dispatcher, f64) -> Exit;

/// Stands in for [`HANDLERS`] under `--stats`, so that counting costs nothing otherwise.
static COUNTING: Table = [Some(count); _];

impl Dispatcher {
    #[inline(always)]
    fn handler(self, opcode: Opcode) -> Handler {
        // SAFETY: code holds only opcodes that have a handler, which debug builds check.
        unsafe { self.0.get_unchecked(usize::from(opcode.0)).unwrap_unchecked() }
    }
}

pub(super) extern "sysv64" fn handler<B: Behaviour>(
    ip: Ip,
    fp: Fp,
    accumulator: u64,
    _: Scratch,
    thread: &Thread,
    dispatcher: Dispatcher,
    double_accumulator: f64,
) -> Exit {
    let mut machine = Machine { ip, fp, accumulator, double_accumulator, thread, mode: Mode::SLOTS, form: Form::Plain };
    let step = B::run(&mut machine);
    let Machine { ip, fp, accumulator, double_accumulator, .. } = machine;
    let next = match step {
        Ok(()) | Err(Break::Jumped) => dispatcher.handler(ip.opcode()),
        Err(Break::As(opcode)) => Dispatcher(&HANDLERS).handler(opcode),
        Err(Break::Exit(exit)) => return stop(ip, fp, thread, exit),
    };
    next(ip, fp, accumulator, Scratch::uninit(), thread, dispatcher, double_accumulator)
}

#[inline(always)]
fn stop(ip: Ip, fp: Fp, thread: &Thread, exit: Exit) -> Exit {
    thread.stack().set_position(ip, fp);
    exit
}

extern "sysv64" fn count(
    ip: Ip,
    fp: Fp,
    accumulator: u64,
    scratch: Scratch,
    thread: &Thread,
    dispatcher: Dispatcher,
    double_accumulator: f64,
) -> Exit {
    let opcode = ip.opcode();
    thread.count(opcode, ip, fp);
    Dispatcher(&HANDLERS).handler(opcode)(ip, fp, accumulator, scratch, thread, dispatcher, double_accumulator)
}

/// Runs handlers from the thread's position until one exits.
#[inline]
pub(crate) fn run(thread: &Thread, start: Start) -> Exit {
    let (ip, fp) = thread.stack().position();
    let dispatcher = Dispatcher(if thread.is_counting() { &COUNTING } else { &HANDLERS });
    let first = match start.opcode {
        Some(opcode) => Dispatcher(&HANDLERS).handler(opcode),
        None => dispatcher.handler(ip.opcode()),
    };
    let [accumulator, double_bits] = start.accumulators;
    first(ip, fp, accumulator, Scratch::uninit(), thread, dispatcher, f64::from_bits(double_bits))
}
