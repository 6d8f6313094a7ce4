//! `VMManagementImpl`, which serves the runtime and class loading beans.

use std::sync::atomic::Ordering::Relaxed;

use minijvm_interpreter::{Args, Result, Thread, Value};

use super::threads::{ALLOCATION_COUNTS_ENABLED, CPU_TIME_ENABLED};
use crate::fields::classes;
use crate::jdk;
use crate::natives::runtime::available_processors;
use crate::natives::system::since_epoch;
use crate::natives::{Natives, no};
use crate::reflection::string_array;
use crate::threads::census;

classes! { IMPLEMENTATION = "sun/management/VMManagementImpl" }

pub(super) const MANAGEMENT: Natives = &[
    ("getVersion0", "()Ljava/lang/String;", |thread, _| thread.new_string("4.0").map(Value::from)),
    ("initOptionalSupportFields", "()V", declare_support),
    ("isThreadCpuTimeEnabled", "()Z", |_, _| Ok(CPU_TIME_ENABLED.load(Relaxed).into())),
    ("isThreadContentionMonitoringEnabled", "()Z", no),
    ("isThreadAllocatedMemoryEnabled", "()Z", |_, _| Ok(ALLOCATION_COUNTS_ENABLED.load(Relaxed).into())),
    ("getProcessId", "()I", |_, _| Ok((std::process::id() as i32).into())),
    ("getAvailableProcessors", "()I", available_processors),
    ("getVmArguments0", "()[Ljava/lang/String;", |thread, _| {
        string_array(thread, &jdk().options.vm_arguments).map(Value::from)
    }),
    ("getStartupTime", "()J", startup_time),
    ("getUptime0", "()J", |_, _| Ok((jdk().started.elapsed().as_millis() as i64).into())),
    ("getVerboseClass", "()Z", |_, _| Ok(jdk().options.verbose_class.into())),
    ("getVerboseGC", "()Z", |_, _| Ok(jdk().options.verbose_gc.into())),
    ("getTotalClassCount", "()J", total_class_count),
    ("getUnloadedClassCount", "()J", |thread, _| Ok((thread.registry().unloaded_count() as i64).into())),
    ("getTotalThreadCount", "()J", |_, _| Ok(census().started.into())),
    ("getLiveThreadCount", "()I", |_, _| Ok(census().live.into())),
    ("getPeakThreadCount", "()I", |_, _| Ok(census().peak.into())),
    ("getDaemonThreadCount", "()I", |_, _| Ok(census().daemons.into())),
];

/// The beans refuse, in Java, the optional features that are not set here.
fn declare_support(thread: &Thread, _: Args) -> Result<Value> {
    let class = IMPLEMENTATION.get(thread)?;
    let supported = [
        "currentThreadCpuTimeSupport",
        "otherThreadCpuTimeSupport",
        "objectMonitorUsageSupport",
        "synchronizerUsageSupport",
        "threadAllocatedMemorySupport",
    ];
    for field in supported.into_iter().filter_map(|name| class.declared_field(name)) {
        thread.set_static(field, true.into());
    }
    Ok(Value::Void)
}

fn startup_time(_: &Thread, _: Args) -> Result<Value> {
    Ok((since_epoch().saturating_sub(jdk().started.elapsed()).as_millis() as i64).into())
}

fn total_class_count(thread: &Thread, _: Args) -> Result<Value> {
    let registry = thread.registry();
    let loaded = registry.classes().into_iter().filter(|class| class.file().is_some()).count();
    Ok((loaded as i64 + registry.unloaded_count() as i64).into())
}
