//! What reaches into a running VM. Internal to minijvm: nothing here is a stable API.
//!
//! The `jdk` crate knows it only as an [`Extension`], which does nothing until a program or a tool asks.

use minijvm_interpreter::{NativeFn, Result, Thread};
use minijvm_jdk::extension::{self, Extension};
use minijvm_loader::Method;

/// Offers this crate's services in the VM that is about to boot.
pub fn install() {
    extension::install(&Agents);
}

struct Agents;

impl Extension for Agents {
    fn find_native(&self, _: Method) -> Option<NativeFn> {
        None
    }

    fn started(&self, _: &Thread) -> Result<()> {
        Ok(())
    }
}
