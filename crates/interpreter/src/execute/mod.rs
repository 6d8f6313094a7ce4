//! The fast paths: one handler for each opcode.
//!
//! A handler never throws, collects or blocks. When it would have to, it leaves the instruction undone and ends the
//! run with an [`Exit`], which `slow` deals with in ordinary Rust. So the state is saved only there.

mod alarm;
mod arithmetic;
mod calls;
#[cfg_attr(tail_calls, path = "tail_driver.rs")]
#[cfg_attr(not(tail_calls), path = "loop_driver.rs")]
mod driver;
mod handlers;
mod machine;
mod objects;
mod word;

use crate::code::Opcode;

pub use alarm::Alarm;
pub(crate) use driver::run;
pub(crate) use handlers::trap_jumps;

/// Why the handlers stopped. The thread's position names the instruction.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u8)]
pub enum Exit {
    Finish,
    Prepare,
    Native,
    PrepareBody,
    Resolve,
    /// An inline cache missed, or a dispatch table had no method.
    Select,
    SelectMember,
    Safepoint,
    CheckStack,
    Allocate,
    NewMultiArray,
    CheckType,
    CheckStore,
    Lock,
    Unlock,
    Listed,
    RegisterFinalizer,
    Observe,
    Step,
    Count,
    Watch,
    Trap,
    Abandon,
    Throw,
    NullPointer,
    OutOfBounds,
    DivisionByZero,
}

/// How to go on from the thread's position.
#[derive(Clone, Copy, Default)]
pub struct Start {
    /// Runs the first instruction as this opcode, whatever it holds.
    pub opcode: Option<Opcode>,
    pub accumulators: [u64; 2],
}
