//! Buffers and memory segments may lie in a mapped file that was truncated. They reach it through `Unsafe`, whose
//! accesses outside the heap go through [`attempt`], so that the bus error becomes an exception.

use minijvm_sys::bus_error;
pub(crate) use minijvm_sys::bus_error::attempt;

pub(crate) fn install_handler() {
    bus_error::install_handler(
        "minijvm: bus error in native code: was a mapped file or the JDK truncated, or is the disk full?\n",
    );
}
