//! `VMManagementImpl` and `ClassLoadingImpl`, which serve the runtime and class loading beans.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};

use super::threads::{ALLOCATION_COUNTS_ENABLED, CPU_TIME_ENABLED};
use crate::fields::classes;
use crate::natives::runtime::available_processors;
use crate::natives::system::since_epoch;
use crate::natives::vm::runtime_arguments;
use crate::threads::{census, wait_times};
use crate::typed_natives::{Natives, Rest, natives};
use crate::{extension_point, jdk};

classes! { IMPLEMENTATION = "sun/management/VMManagementImpl" }

pub(super) const MANAGEMENT: Natives = natives! {
    static "getVersion0" "()Ljava/lang/String;" => || String::from("4.0"),
    static "initOptionalSupportFields" "()V" => declare_support,
    instance "isThreadCpuTimeEnabled" "()Z" => |_: Rest| CPU_TIME_ENABLED.load(Relaxed),
    instance "isThreadContentionMonitoringEnabled" "()Z" => |_: Rest| wait_times::ENABLED.load(Relaxed),
    instance "isThreadAllocatedMemoryEnabled" "()Z" => |_: Rest| ALLOCATION_COUNTS_ENABLED.load(Relaxed),
    instance "getProcessId" "()I" => |_: Rest| std::process::id() as i32,
    instance "getAvailableProcessors" "()I" => available_processors,
    instance "getVmArguments0" "()[Ljava/lang/String;" => runtime_arguments,
    instance "getStartupTime" "()J" => startup_time,
    instance "getUptime0" "()J" => |_: Rest| jdk().started.elapsed().as_millis() as i64,
    instance "getVerboseClass" "()Z" => |_: Rest| verbose_class().load(Relaxed),
    instance "getVerboseGC" "()Z" => |_: Rest| minijvm_heap::verbose().load(Relaxed),
    instance "getTotalClassCount" "()J" => total_class_count,
    instance "getUnloadedClassCount" "()J" => unloaded_class_count,
    instance "getTotalThreadCount" "()J" => |_: Rest| census().started,
    instance "getLiveThreadCount" "()I" => |_: Rest| census().live,
    instance "getPeakThreadCount" "()I" => |_: Rest| census().peak,
    instance "getDaemonThreadCount" "()I" => |_: Rest| census().daemons,
};

pub(super) const CLASS_LOADING: Natives = natives! {
    static "setVerboseClass" "(Z)V" => |on: bool| verbose_class().store(on, Relaxed),
};

fn verbose_class() -> &'static AtomicBool {
    &jdk().runtime().registry().config().verbose
}

/// The beans refuse, in Java, the optional features that are not set here.
fn declare_support(thread: &Thread) -> Result<()> {
    let class = IMPLEMENTATION.get(thread)?;
    let supported = [
        "bootClassPathSupport",
        "currentThreadCpuTimeSupport",
        "otherThreadCpuTimeSupport",
        "threadContentionMonitoringSupport",
        "objectMonitorUsageSupport",
        "synchronizerUsageSupport",
        "threadAllocatedMemorySupport",
    ];
    let commands = extension_point::installed().and(Some("remoteDiagnosticCommandsSupport"));
    for field in supported.into_iter().chain(commands).filter_map(|name| class.declared_field(name)) {
        thread.set_static(field, true.into());
    }
    Ok(())
}

fn startup_time(_this: Handle) -> i64 {
    since_epoch().saturating_sub(jdk().started.elapsed()).as_millis() as i64
}

fn total_class_count(thread: &Thread, this: Handle) -> i64 {
    let loaded = thread.registry().classes().into_iter().filter(|class| class.file().is_some()).count();
    loaded as i64 + unloaded_class_count(thread, this)
}

fn unloaded_class_count(thread: &Thread, _this: Handle) -> i64 {
    thread.registry().unloaded_count() as i64
}
