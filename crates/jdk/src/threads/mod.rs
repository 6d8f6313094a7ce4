//! Java threads: a platform thread has an OS thread of its own, and a virtual one is a continuation that some carry.

mod deadlock;
mod dump;
mod lifecycle;
mod live;
mod object;
pub(crate) mod preemption;
mod service;
pub(crate) mod signals;
mod snapshot;
pub mod subjects;
pub(crate) mod suspended_frames;
mod virtual_state;
pub(crate) mod wait_times;

use minijvm_interpreter::{Result, Thread};

pub(crate) use deadlock::deadlocked;
pub use dump::{module_label, print_thread_dump, thread_dump};
pub(crate) use lifecycle::{attach, detach, finish_main, start};
pub(crate) use live::{
    allocated_by_all, allocated_by_each, census, cpu_time, find, platform_threads, reset_peak, reset_wait_times,
    time_status, unpark,
};
pub(crate) use object::{
    SCOPED_VALUE_CACHE, is_alive, is_virtual, java_id, set_current, set_interrupt, set_status, take_interrupt,
    take_interrupt_of,
};
pub use service::start_service;
pub(crate) use snapshot::{Snapshot, locked_objects};

/// Makes the thread that boots the VM a Java thread, and starts the one that handles signals.
pub(crate) fn set_up(thread: &Thread) -> Result<()> {
    lifecycle::create_main(thread)?;
    signals::set_up().map_err(|_| lifecycle::cannot_start(thread))
}
