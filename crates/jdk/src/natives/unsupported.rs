//! The JDK's natives that have no implementation. Each throws an error that names its feature, and
//! `docs/compatibility.md` lists the features.

use minijvm_interpreter::{Args, Result, Thread, Value};

use super::management;
use crate::{jdk, throwables};

/// The feature that a native method belongs to, if it is one that minijvm lacks.
pub(super) fn feature_of(class: &str, method: &str) -> Option<&'static str> {
    Some(match (class, method) {
        ("jdk/internal/invoke/NativeEntryPoint", _) => "the incubating foreign linker",
        ("jdk/internal/foreign/abi/fallback/LibFallback", _) => "the libffi foreign linker",
        ("jdk/internal/misc/CDS" | "java/lang/invoke/LambdaProxyClassArchive", _) => "class data sharing",
        ("jdk/internal/misc/Unsafe", "getUncompressedObject") => "Unsafe.getUncompressedObject",
        ("jdk/internal/misc/Unsafe", "tryMonitorEnter") => "Unsafe.tryMonitorEnter",
        ("jdk/internal/misc/Unsafe", "writeback0" | "writebackPreSync0" | "writebackPostSync0") => "persistent memory",
        ("java/lang/Thread", "stop0" | "suspend0" | "resume0" | "countStackFrames") => {
            "Thread.stop, suspend and resume"
        }
        ("java/lang/invoke/MethodHandleNatives", "getMembers" | "copyOutBootstrapArguments") => {
            "on-demand queries of MethodHandleNatives"
        }
        ("jdk/jfr/internal/JVM", _) => "Flight Recorder",
        _ if management::needs_vm(class) => "this part of java.lang.management",
        _ => return None,
    })
}

/// It stands for methods of any descriptor, and so reads no argument and returns no result.
pub(super) fn refuse<'t>(thread: &'t Thread, _: Args<'t>) -> Result<Value<'t>> {
    let method = thread.frames().next().map(|frame| frame.method());
    let feature =
        method.and_then(|method| feature_of(jdk().capabilities.current_name(method.class().name()), method.name()));
    Err(throwables::unsupported(thread, feature.unwrap_or("this native method")))
}
