//! Java threads: each `java.lang.Thread` that is alive has an OS thread of its own, virtual ones too.

mod carriers;
mod deadlock;
mod dump;
mod lifecycle;
mod live;
mod object;
mod os;
mod service;
pub(crate) mod signals;
mod snapshot;
pub(crate) mod wait_times;

use minijvm_interpreter::{Result, Thread};

pub(crate) use deadlock::deadlocked;
pub use dump::{module_label, print_thread_dump, thread_dump};
pub(crate) use lifecycle::{attach, detach, finish_main, start};
pub(crate) use live::{
    allocated_by_all, allocated_by_each, census, cpu_time, find, platform_threads, reset_peak, reset_wait_times,
    time_status, unpark,
};
pub(crate) use object::{is_alive, is_virtual, java_id, set_interrupt, set_status, take_interrupt, take_interrupt_of};
pub(crate) use os::set_own_name;
pub use service::start_service;
pub(crate) use snapshot::Snapshot;

/// Makes the thread that boots the VM a Java thread, and starts the one that handles signals.
pub(crate) fn set_up(thread: &Thread) -> Result<()> {
    lifecycle::create_main(thread)?;
    signals::set_up().map_err(|_| lifecycle::cannot_start(thread))
}
