//! Function pointers for C to call, which all lead to one handler.

use std::sync::OnceLock;

use super::Registers;
use crate::arch::entries::{ENTRY_SIZE, entries};

/// How many different function pointers there are.
pub const ENTRIES: usize = 4096;

/// Is told which entry point C called, and the arguments in registers and on the stack. It leaves the result in the
/// registers.
pub type Handler = unsafe fn(index: usize, registers: &mut Registers, stack: *const u64);

static HANDLER: OnceLock<Handler> = OnceLock::new();

/// Sets the handler, before any entry point is called. The first call wins.
pub fn install(handler: Handler) {
    HANDLER.get_or_init(|| handler);
}

/// The address of entry point number `index`.
pub fn entry(index: usize) -> usize {
    assert!(index < ENTRIES);
    entries as *const () as usize + index * ENTRY_SIZE
}

/// The inverse of [`entry`]. An address outside the row of entry points gives [`ENTRIES`] or more.
pub fn index_of(address: usize) -> usize {
    address.wrapping_sub(entry(0)) / ENTRY_SIZE
}

/// Where every entry point leads.
pub(crate) unsafe extern "C" fn arrive(entry: usize, registers: &mut Registers, stack: *const u64) {
    let handler = HANDLER.get().expect("a handler is installed before C is given an entry point");
    // SAFETY: these are the arguments that C passed.
    unsafe { handler(index_of(entry), registers, stack) }
}
