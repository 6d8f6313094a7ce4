//! `java.lang.management`: the natives behind the runtime, memory, thread, class loading and collector beans.
//!
//! The operating system bean needs nothing of the VM, so the JDK's own library serves it. A native that is not here
//! throws `UnsupportedOperationException`, since the library's would call HotSpot's private interface.

mod beans;
mod collectors;
mod flags;
mod gc_info;
mod memory;
mod notifier;
mod sensor;
mod threads;
mod vm;

use crate::typed_natives::Natives;

fn simple_name(class: &str) -> Option<&str> {
    class.strip_prefix("sun/management/").or_else(|| class.strip_prefix("com/sun/management/internal/"))
}

/// Whether the natives of `class` are the VM's to supply.
pub(super) fn needs_vm(class: &str) -> bool {
    simple_name(class).is_some_and(|name| !["OperatingSystemImpl", "FileSystemImpl"].contains(&name))
}

pub(super) fn natives_of(class: &str) -> Option<Natives> {
    Some(match simple_name(class)? {
        "VMManagementImpl" => vm::MANAGEMENT,
        "ClassLoadingImpl" => vm::CLASS_LOADING,
        "Flag" => flags::NATIVES,
        "ThreadImpl" => threads::NATIVES,
        "MemoryImpl" => memory::MEMORY,
        "MemoryPoolImpl" => memory::POOL,
        "MemoryManagerImpl" | "GarbageCollectorImpl" | "GarbageCollectorExtImpl" => collectors::NATIVES,
        "GcInfoBuilder" => gc_info::NATIVES,
        _ => return None,
    })
}
