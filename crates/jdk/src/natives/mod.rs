//! The native methods that the JDK expects its VM to supply: a module per Java class.
//!
//! Each module's table covers every supported JDK, so an entry whose method a version lacks is never asked for.
//! A native method that is in no table is found through JNI, in the JDK's own libraries or the program's.

mod access_controller;
mod array;
mod array_copy;
mod boot_loader;
mod cds;
mod class;
pub(crate) mod class_loader;
mod constant_pool;
mod continuation_support;
#[cfg(test)]
mod coverage;
pub(crate) mod finalizer;
mod foreign_linker;
mod management;
mod members;
mod method_handle_natives;
mod module;
mod native_image_buffer;
mod nesting;
mod object;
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
mod throwable;
mod unsafe_access;
mod unsafe_memory;
mod unsupported;
mod virtual_thread;
mod vm;

use minijvm_interpreter::{Args, NativeFn, Result, Thread, Value};
use minijvm_loader::Method;

/// Name, descriptor and implementation of each native method of a class.
type Natives = &'static [(&'static str, &'static str, NativeFn)];

/// The VM's implementation of `method`, if it has one.
pub(crate) fn find(method: Method) -> Option<NativeFn> {
    let class = method.class();
    if !class.is_trusted() {
        return None;
    }
    bound(class.name(), method.name(), method.descriptor()).or_else(|| unsupported::find(class.name(), method.name()))
}

fn bound(class: &str, name: &str, descriptor: &str) -> Option<NativeFn> {
    let entry = table_of(class)?.iter().find(|entry| entry.0 == name && entry.1 == descriptor);
    // `registerNatives` would bind the class's other natives to HotSpot's entry points.
    entry.map(|entry| entry.2).or((name == "registerNatives").then_some(nothing))
}

fn table_of(class: &str) -> Option<Natives> {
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
        "jdk/internal/foreign/abi/NativeEntryPoint"
        | "jdk/internal/foreign/abi/UpcallLinker"
        | "jdk/internal/foreign/abi/UpcallStubs"
        | "jdk/internal/vm/ForeignLinkerSupport" => foreign_linker::NATIVES,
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
        "jdk/internal/vm/ContinuationSupport" => continuation_support::NATIVES,
        "java/util/concurrent/atomic/AtomicLong"
        | "jdk/internal/misc/PreviewFeatures"
        | "jdk/internal/platform/CgroupMetrics"
        | "jdk/internal/vm/vector/VectorSupport" => platform::NATIVES,
        _ => return management::natives_of(class),
    })
}

/// For a native that only tells the VM of something that it has no use for.
fn nothing(_: &Thread, _: Args) -> Result<Value> {
    Ok(Value::Void)
}

fn yes(_: &Thread, _: Args) -> Result<Value> {
    Ok(true.into())
}

fn no(_: &Thread, _: Args) -> Result<Value> {
    Ok(false.into())
}

fn null(_: &Thread, _: Args) -> Result<Value> {
    Ok(Value::Ref(None))
}
