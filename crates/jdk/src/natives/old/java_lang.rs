//! The short ones, most of which are today's natives under other names.

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};
use minijvm_loader::Class;

use crate::invoke::member_name;
use crate::natives::vm::latest_user_defined_loader;
use crate::natives::{method_handle_natives, module, signal};
use crate::reflection::class_name;
use crate::typed_natives::{Natives, Rest, natives, no, nothing, null};
use crate::{stack_trace, threads, throwables};

pub(super) const CLASS: Natives = natives! {
    instance "getName0" "()Ljava/lang/String;" => class_name,
    instance "getComponentType" "()Ljava/lang/Class;" => Class::component,
};

/// These are HotSpot's answers too.
pub(super) const COMPILER: Natives = natives! {
    static "initialize" "()V" => nothing,
    static "compileClass" "(Ljava/lang/Class;)Z" => no,
    static "compileClasses" "(Ljava/lang/String;)Z" => no,
    static "command" "(Ljava/lang/Object;)Ljava/lang/Object;" => null,
    static "enable" "()V" => nothing,
    static "disable" "()V" => nothing,
};

pub(super) const MODULE: Natives = natives! {
    static "defineModule0" "(Ljava/lang/Module;ZLjava/lang/String;Ljava/lang/String;[Ljava/lang/String;)V"
        => module::define,
};

/// Their specification lets a VM ignore them, as HotSpot does.
pub(super) const RUNTIME: Natives = natives! {
    instance "traceInstructions" "(Z)V" => nothing,
    instance "traceMethodCalls" "(Z)V" => nothing,
};

pub(super) const THREAD: Natives = natives! {
    instance "isAlive" "()Z" => threads::is_alive,
    instance "isInterrupted" "(Z)Z"
        => |this: Handle, clear: bool| threads::is_alive(this) && threads::take_interrupt_of(this, clear),
};

pub(super) const THROWABLE: Natives = natives! {
    instance "getStackTraceDepth" "()I" => stack_trace::depth,
    instance "getStackTraceElement" "(I)Ljava/lang/StackTraceElement;" => stack_trace_element,
};

pub(super) const METHOD_HANDLES: Natives = natives! {
    static "resolve" "(Ljava/lang/invoke/MemberName;Ljava/lang/Class;)Ljava/lang/invoke/MemberName;" => resolve,
    static "resolve" "(Ljava/lang/invoke/MemberName;Ljava/lang/Class;Z)Ljava/lang/invoke/MemberName;"
        => resolve_or_null,
    static "getMembers"
        "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;ILjava/lang/Class;I[Ljava/lang/invoke/MemberName;)I"
        => declared_methods,
    // The one question is whether a compiler wants branches counted.
    static "getConstant" "(I)I" => |_: Rest| 0_i32,
};

pub(super) const MISCELLANEOUS: Natives = natives! {
    static "findSignal" "(Ljava/lang/String;)I" => signal::find,
    static "latestUserDefinedLoader" "()Ljava/lang/ClassLoader;" => latest_user_defined_loader,
    static "initializeFromArchive" "(Ljava/lang/Class;)V" => nothing,
};

pub(super) const VERSION: Natives = natives! {
    static "getJvmVersionInfo" "()Z" => describe_version,
    static "getJvmSpecialVersion" "()Ljava/lang/String;" => String::new,
};

/// Without this the library parses `java.vm.version`, in a form that only HotSpot's has.
fn describe_version(thread: &Thread) -> Result<bool> {
    let class = thread.boot_class("sun/misc/Version")?;
    let fields = ["jvm_major_version", "jvm_minor_version", "jvm_micro_version"].map(|name| class.declared_field(name));
    for (field, number) in fields.into_iter().flatten().zip(env!("CARGO_PKG_VERSION").split('.')) {
        thread.set_static(field, number.parse().unwrap_or(0_i32).into());
    }
    Ok(true)
}

fn stack_trace_element<'t>(thread: &'t Thread, this: Handle<'t>, index: i32) -> Result<Handle<'t>> {
    let place = usize::try_from(index).ok().and_then(|index| stack_trace::recorded_at(thread, this, index));
    stack_trace::element(thread, place.ok_or_else(|| thread.throw("java/lang/IndexOutOfBoundsException", ""))?)
}

fn resolve<'t>(thread: &'t Thread, name: Handle<'t>, caller: Option<Class>) -> Result<Option<Handle<'t>>> {
    resolve_or_null(thread, name, caller, false)
}

fn resolve_or_null<'t>(
    thread: &'t Thread,
    name: Handle<'t>,
    caller: Option<Class>,
    is_speculative: bool,
) -> Result<Option<Handle<'t>>> {
    let no_lookup_mode = 0;
    method_handle_natives::resolve(thread, name, caller, no_lookup_mode, is_speculative)
}

/// Describes a class's own methods, after the first `skipped`, and tells how many more there were. JDK 8's `LambdaForm`
/// asks this about itself, and nothing asks about other members.
#[expect(clippy::too_many_arguments, reason = "they are the Java method's")]
fn declared_methods(
    thread: &Thread,
    class: Class,
    name: Option<Handle>,
    descriptor: Option<Handle>,
    flags: i32,
    _caller: Option<Handle>,
    skipped: i32,
    results: Handle,
) -> Result<i32> {
    if name.is_some() || descriptor.is_some() || flags != member_name::IS_METHOD {
        return Err(throwables::unsupported(thread, "on-demand queries of MethodHandleNatives"));
    }
    minijvm_linker::link(thread, class)?;
    let methods = class.methods().filter(|method| !method.name().starts_with('<'));
    let methods: Vec<_> = methods.skip(skipped.max(0) as usize).collect();
    for (index, &method) in (0..results.length()).zip(&methods) {
        member_name::describe_method(thread, thread.non_null(results.element(thread.mutator(), index))?, method);
    }
    Ok(methods.len() as i32)
}
