//! The deprecated questions about the stack that `SecurityManager` and `Reflection` still answered in JDK 8.

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};
use minijvm_loader::{Class, Loader};

use crate::natives::access_controller::is_privileged_call;
use crate::natives::class_names::internal_name;
use crate::typed_natives::{Natives, Rest, natives};
use crate::{launch, stack_trace};

pub(super) const NATIVES: Natives = natives! {
    instance "classDepth" "(Ljava/lang/String;)I" => class_depth,
    instance "classLoaderDepth0" "()I"
        => |thread: &Thread, _: Rest| first_untrusted(thread).map(|found| found.map_or(-1, |(depth, _)| depth)),
    instance "currentLoadedClass0" "()Ljava/lang/Class;"
        => |thread: &Thread, _: Rest| first_untrusted(thread).map(|found| found.map(|(_, class)| class)),
    instance "currentClassLoader0" "()Ljava/lang/ClassLoader;" => current_loader,
    static "getCallerClass" "(I)Ljava/lang/Class;" => caller_at,
};

fn class_depth(thread: &Thread, _this: Handle, name: String) -> i32 {
    let (name, methods) = (internal_name(&name), thread.frames().map(|frame| frame.method()));
    let depth = methods.filter(|method| !method.is_native()).position(|method| method.class().name() == name);
    depth.map_or(-1, |depth| depth as i32)
}

/// The innermost class, above any `doPrivileged`, that is not from the system loader or one of its ancestors.
fn first_untrusted(thread: &Thread) -> Result<Option<(i32, Class)>> {
    let mut trusted = vec![launch::system_loader(thread)?];
    while let Some(&last) = trusted.last().filter(|last| !last.is_boot()) {
        trusted.push(Loader::parent(last, thread)?);
    }
    let methods = thread.frames().map(|frame| frame.method()).take_while(|&method| !is_privileged_call(method));
    let classes = methods.filter(|method| !method.is_native()).map(|method| method.class());
    Ok((0..).zip(classes).find(|(_, class)| !trusted.contains(&class.loader())))
}

fn current_loader(thread: &Thread, _: Rest) -> Result<Option<Handle<'_>>> {
    Ok(first_untrusted(thread)?.and_then(|(_, class)| class.loader().object(thread.mutator())))
}

/// Depth 0 is `Reflection` itself.
fn caller_at(thread: &Thread, depth: i32) -> Option<Class> {
    stack_trace::callers(thread).nth(depth.try_into().ok()?).map(|method| method.class())
}
