//! Derives the dispatch table from the table of operations and the list of fused sequences.

use std::marker::PhantomData;
use std::sync::LazyLock;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicPtr, fence};

use super::Exit;
use super::calls::Receiver;
use super::driver::{Handler, handler};
use super::machine::{Machine, Outcome};
use super::word::Object;
use crate::Thread;
use crate::code::{FUSED, Mode, Opcode, Operation, mode, operations, sequences};

/// What one opcode does. On success `ip` is past all of its instructions.
pub(super) trait Behaviour {
    fn run(machine: &mut Machine) -> Outcome;
}

/// One operation in one mode.
struct Single<const OPERATION: u8, const MODE: u8>;

/// Two behaviours in a row, with no dispatch between them.
struct Then<First, Second>(PhantomData<(First, Second)>);

impl<First: Behaviour, Second: Behaviour> Behaviour for Then<First, Second> {
    #[inline(always)]
    fn run(machine: &mut Machine) -> Outcome {
        First::run(machine)?;
        Second::run(machine)
    }
}

/// Stands in for a jump while a safepoint is overdue.
struct StopForSafepoint;

impl Behaviour for StopForSafepoint {
    #[inline(always)]
    fn run(machine: &mut Machine) -> Outcome {
        machine.leave(Exit::Safepoint)
    }
}

pub(super) const OPCODES: usize = Opcode::PLAIN + FUSED.len();

/// The handler for each opcode. An entry is empty where an operation lacks the mode.
pub(super) struct Table([AtomicPtr<()>; OPCODES]);

impl Table {
    pub(super) const fn new(handlers: [Option<Handler>; OPCODES]) -> Self {
        // SAFETY: an optional function pointer is laid out as a pointer.
        Self(unsafe { std::mem::transmute::<[Option<Handler>; OPCODES], [AtomicPtr<()>; OPCODES]>(handlers) })
    }

    /// Relaxed, since whichever handler `trap_jumps` has left in an entry is right.
    #[inline(always)]
    pub(super) fn handler(&self, opcode: Opcode) -> Handler {
        // SAFETY: code holds only opcodes that have a handler, which debug builds check.
        unsafe { std::mem::transmute::<*mut (), Handler>(self.0.get_unchecked(usize::from(opcode.0)).load(Relaxed)) }
    }

    /// Gives each entry what `new_entry` makes of the common table's.
    pub(super) fn derive(&self, new_entry: impl Fn(*mut ()) -> *mut ()) {
        self.0.iter().zip(&HANDLERS.0).for_each(|(own, common)| own.store(new_entry(common.load(Relaxed)), Relaxed));
    }

    /// The one that `thread` dispatches through.
    #[inline(always)]
    pub(super) fn of(thread: &Thread) -> &Table {
        thread.probing.as_ref().map_or(&HANDLERS, |probing| &probing.alarm.table)
    }
}

/// Makes every instruction that can jump stop for a safepoint instead, or lets them run again. So a loop needs no poll.
pub(crate) fn trap_jumps(on: bool) {
    static ORIGINALS: LazyLock<Vec<(Opcode, Handler)>> = LazyLock::new(|| {
        let jumps = |part: &Opcode| part.operation().form().jumps() && part.operation().supports(part.mode());
        let plain = (0..Opcode::PLAIN).filter(|&opcode| jumps(&Opcode(opcode as u16)));
        let fused = (Opcode::PLAIN..OPCODES).filter(|opcode| FUSED[opcode - Opcode::PLAIN].iter().any(jumps));
        plain
            .chain(fused)
            .map(|opcode| Opcode(opcode as u16))
            .map(|opcode| (opcode, HANDLERS.handler(opcode)))
            .collect()
    });
    // Whoever copies a trap sees that a stop is wanted.
    fence(SeqCst);
    for &(opcode, original) in ORIGINALS.iter() {
        let handler = if on { handler::<StopForSafepoint> } else { original };
        HANDLERS.0[usize::from(opcode.0)].store(handler as *mut (), Relaxed);
    }
}

/// Instantiates a handler only where there is one.
struct Entry<const OPERATION: u8, const MODE: u8>;

impl<const OPERATION: u8, const MODE: u8> Entry<OPERATION, MODE>
where
    Single<OPERATION, MODE>: Behaviour,
{
    const HANDLER: Option<Handler> = match Operation::ALL[OPERATION as usize].supports(Mode(MODE)) {
        true => Some(handler::<Single<OPERATION, MODE>>),
        false => None,
    };
}

macro_rules! singles {
    ($($name:ident($($role:ident),*) $form:ident => $method:ident $(::<$type:ty>)? ($($argument:expr),*);)*) => {
        $(impl<const MODE: u8> Behaviour for Single<{ Operation::$name as u8 }, MODE> {
            #[inline(always)]
            fn run(machine: &mut Machine) -> Outcome {
                (machine.mode, machine.form) = (Mode(MODE), const { Operation::$name.form() });
                machine.$method$(::<$type>)?($($argument),*)?;
                machine.ip = machine.ip.plus_cells(machine.ip.cells(machine.form));
                Ok(())
            }
        })*

        const SINGLES: &[[Option<Handler>; Mode::COUNT as usize]] = &[$(singles!(@modes $name 0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15)),*];
    };
    (@modes $name:ident $($mode:literal)*) => {
        [$(Entry::<{ Operation::$name as u8 }, $mode>::HANDLER),*]
    };
}
operations!(singles);

macro_rules! fused {
    ($($($name:ident $mode:tt),+;)*) => {
        &[$(handler::<fused!(@chain $($name $mode),+)>),*]
    };
    (@chain $name:ident($($mode:tt)+)) => {
        Single<{ Operation::$name as u8 }, { mode!($($mode)+).0 }>
    };
    (@chain $name:ident $mode:tt, $($rest:tt)+) => {
        Then<fused!(@chain $name $mode), fused!(@chain $($rest)+)>
    };
}

pub(super) static HANDLERS: Table = {
    let sequences: &[Handler] = sequences!(fused);
    let mut table = [None; OPCODES];
    let mut opcode = 0;
    while opcode < table.len() {
        table[opcode] = match opcode.checked_sub(Opcode::PLAIN) {
            None => SINGLES.as_flattened()[opcode],
            Some(sequence) => Some(sequences[sequence]),
        };
        opcode += 1;
    }
    Table::new(table)
};
