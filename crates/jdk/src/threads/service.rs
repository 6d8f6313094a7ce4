//! Daemon threads that run the VM's own code, and call Java from it.

use std::sync::mpsc;

use minijvm_interpreter::{Result, Thread};
use minijvm_sys::thread as os;

use super::lifecycle;

const NATIVE_STACK: usize = 2 << 20;

/// Starts a daemon in the system group. It is a live Java thread when this returns.
pub fn start_service(parent: &Thread, name: &'static str, serve: fn(&Thread) -> !) -> Result<()> {
    let (announce, announcement) = mpsc::channel();
    let run = move || {
        os::set_own_name(name);
        if let Some(thread) = lifecycle::attach(Some(name), &lifecycle::system_group, true) {
            _ = announce.send(());
            serve(&thread);
        }
    };
    let is_alive =
        os::spawn(NATIVE_STACK, run).is_ok() && parent.mutator().blocked(move || announcement.recv()).is_ok();
    if is_alive { Ok(()) } else { Err(lifecycle::cannot_start(parent)) }
}
