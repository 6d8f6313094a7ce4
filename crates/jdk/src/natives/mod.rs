//! The native methods that the JDK expects its VM to supply: a module per Java class.
//!
//! Each module's table covers every supported JDK, so an entry whose method a version lacks is never asked for.
//! Those that only JDK 8 or 11 has are in `old`.
//! A native method that is in no table is found through JNI, in the JDK's own libraries or the program's.
//! `typed_natives` says how a table and its functions are written.

mod access_controller;
mod array;
mod array_copy;
mod boot_loader;
mod cds;
mod class;
pub(crate) mod class_loader;
mod class_names;
mod constant_pool;
mod continuation;
#[cfg(test)]
mod coverage;
pub(crate) mod finalizer;
mod foreign_linker;
mod inflater;
mod management;
mod members;
mod method_handle_natives;
mod module;
mod native_image_buffer;
mod nesting;
mod object;
mod old;
mod perf;
mod platform;
mod reference;
mod reflection;
mod runtime;
mod scoped_memory_access;
mod signal;
mod stack_walker;
mod string;
mod system;
mod thread;
mod thread_snapshot;
mod throwable;
mod unsafe_access;
mod unsafe_memory;
mod unsupported;
mod virtual_thread;
mod vm;

use minijvm_interpreter::NativeFn;
use minijvm_loader::Method;

use crate::capabilities::Capabilities;
use crate::typed_natives::{self, Natives, natives, nothing};
use crate::{extension_point, jdk};

/// The JDK's C code for it would bind the class's other natives to HotSpot's entry points.
const REGISTRATION: Natives = natives! { static "registerNatives" "()V" => nothing };

/// The VM's implementation of `method`, if it has one.
pub(crate) fn find(method: Method) -> Option<NativeFn> {
    let class = method.class();
    if !class.is_from_jdk() {
        return None;
    }
    if let Some(native) = extension_point::installed().and_then(|extension| extension.find_native(method)) {
        return Some(native);
    }
    let name = jdk().capabilities.current_name(class.name());
    let tables = tables_of(name, &jdk().capabilities);
    let is_unsupported = unsupported::feature_of(name, method.name()).is_some();
    if tables.iter().all(Option::is_none) && !is_unsupported {
        return None;
    }
    // The class of an unsupported feature may still initialize: the error belongs to the feature's use.
    let bound = tables.into_iter().flatten().chain([REGISTRATION]).find_map(|table| typed_natives::find(table, method));
    if bound.is_none() && is_unsupported { Some(unsupported::refuse) } else { bound }
}

/// `class` has today's name.
fn tables_of(class: &str, capabilities: &Capabilities) -> [Option<Natives>; 2] {
    [table_of(class, capabilities), old::table_of(class)]
}

fn table_of(class: &str, capabilities: &Capabilities) -> Option<Natives> {
    Some(match class {
        "java/lang/Class" => class::NATIVES,
        "java/lang/ClassLoader" => class_loader::NATIVES,
        "java/lang/Module" => module::NATIVES,
        "java/lang/Object" => object::NATIVES,
        "java/lang/Runtime" => runtime::NATIVES,
        "java/lang/String" | "java/lang/StringUTF16" => string::NATIVES,
        "java/lang/System" | "java/lang/Shutdown" => system::NATIVES,
        "java/lang/Thread" => thread::NATIVES,
        "java/lang/Throwable" | "java/lang/NullPointerException" | "java/lang/StackTraceElement" => throwable::NATIVES,
        "java/lang/StackStreamFactory"
        | "java/lang/StackStreamFactory$AbstractStackWalker"
        | "java/lang/StackFrameInfo" => stack_walker::NATIVES,
        "java/lang/VirtualThread" => virtual_thread::NATIVES,
        "java/lang/invoke/MethodHandleNatives" => method_handle_natives::NATIVES,
        "java/lang/ref/Finalizer" => finalizer::NATIVES,
        "java/lang/ref/Reference" | "java/lang/ref/PhantomReference" => reference::NATIVES,
        "java/lang/reflect/Array" => array::NATIVES,
        "java/lang/reflect/Executable" => members::EXECUTABLE,
        "java/lang/reflect/Field" => members::FIELD,
        "java/security/AccessController" | "java/lang/SecurityManager" => access_controller::NATIVES,
        "java/util/zip/Inflater" if capabilities.stateless_inflater => inflater::NATIVES,
        "jdk/internal/foreign/abi/NativeEntryPoint"
        | "jdk/internal/foreign/abi/UpcallLinker"
        | "jdk/internal/foreign/abi/UpcallStubs" => foreign_linker::STUBS,
        "jdk/internal/vm/ForeignLinkerSupport" => foreign_linker::SUPPORT,
        "jdk/internal/jimage/NativeImageBuffer" => native_image_buffer::NATIVES,
        "jdk/internal/loader/BootLoader" => boot_loader::NATIVES,
        "jdk/internal/misc/CDS" | "java/lang/invoke/LambdaProxyClassArchive" => cds::NATIVES,
        "jdk/internal/misc/ScopedMemoryAccess" => scoped_memory_access::NATIVES,
        "jdk/internal/misc/Signal" => signal::NATIVES,
        "jdk/internal/misc/Unsafe" => unsafe_access::NATIVES,
        "jdk/internal/misc/VM" | "jdk/internal/util/SystemProps$Raw" | "jdk/internal/vm/VMSupport" => vm::NATIVES,
        "jdk/internal/perf/Perf" => perf::NATIVES,
        "jdk/internal/reflect/ConstantPool" => constant_pool::NATIVES,
        "jdk/internal/reflect/Reflection"
        | "jdk/internal/reflect/NativeMethodAccessorImpl"
        | "jdk/internal/reflect/NativeConstructorAccessorImpl"
        | "jdk/internal/reflect/DirectMethodHandleAccessor$NativeAccessor"
        | "jdk/internal/reflect/DirectConstructorHandleAccessor$NativeAccessor" => reflection::NATIVES,
        "jdk/internal/vm/Continuation" => continuation::NATIVES,
        "jdk/internal/vm/ContinuationSupport" => continuation::SUPPORT,
        "jdk/internal/vm/ThreadSnapshot" => thread_snapshot::NATIVES,
        "java/util/concurrent/atomic/AtomicLong"
        | "jdk/internal/misc/PreviewFeatures"
        | "jdk/internal/platform/CgroupMetrics"
        | "jdk/internal/platform/cgroupv1/Metrics"
        | "jdk/internal/vm/vector/VectorSupport" => platform::NATIVES,
        _ => return management::natives_of(class),
    })
}
