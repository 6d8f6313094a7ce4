//! `jdk.internal.reflect.Reflection`, and the accessors behind `Method.invoke` and `Constructor.newInstance`.

use minijvm_classfile::{Kind, descriptor};
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Trigger, Value};
use minijvm_linker::nest_host;
use minijvm_loader::{Class, errors};
use smallvec::SmallVec;

use super::class::raw_access_flags;
use crate::boxing::{boxed, unbox, widen};
use crate::fields::methods;
use crate::reflection::{class_argument, method_of, parameter_types};
use crate::throwables::wrap_pending;
use crate::typed_natives::{Natives, natives};
use crate::{jdk, stack_trace};

pub(super) const NATIVES: Natives = natives! {
    static "getCallerClass" "()Ljava/lang/Class;" => caller_class,
    static "getClassAccessFlags" "(Ljava/lang/Class;)I" => raw_access_flags,
    static "areNestMates" "(Ljava/lang/Class;Ljava/lang/Class;)Z" => are_nestmates,
    static "invoke0" "(Ljava/lang/reflect/Method;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/Object;" => invoke,
    static "newInstance0" "(Ljava/lang/reflect/Constructor;[Ljava/lang/Object;)Ljava/lang/Object;" => new_instance,
};

methods! {
    "java/lang/reflect/InvocationTargetException" { NEW_TARGET_EXCEPTION = "<init>" "(Ljava/lang/Throwable;)V" }
}

type Arguments<'t> = SmallVec<[Value<'t>; 8]>;

/// The class that called the method that asks.
fn caller_class(thread: &Thread) -> Result<Option<Class>> {
    let mut methods = thread.frames().skip(1).map(|frame| frame.method());
    if !methods.next().is_some_and(|asking| asking.is_caller_sensitive()) {
        return Err(thread.throw("java/lang/InternalError", "CallerSensitive annotation expected at frame 1"));
    }
    Ok(methods.find(|&method| !stack_trace::is_call_plumbing(method)).map(|method| method.class()))
}

fn are_nestmates(thread: &Thread, one: Class, other: Class) -> Result<bool> {
    Ok(nest_host(thread, one)? == nest_host(thread, other)?)
}

fn invoke<'t>(
    thread: &'t Thread,
    executable: Handle<'t>,
    receiver: Option<Handle<'t>>,
    given: Option<Handle<'t>>,
) -> Result<Option<Handle<'t>>> {
    let method = method_of(thread, executable)?;
    let mut arguments = Arguments::new();
    if method.is_static() || jdk().capabilities.invoke_initializes_declaring_class {
        thread.initialize(method.class(), Trigger::Reflection)?;
    }
    if !method.is_static() {
        let receiver = thread.non_null(receiver)?;
        check_receiver(thread, Class::of_handle(receiver), method.class())?;
        arguments.push(receiver.into());
    }
    unbox_arguments(thread, executable, given, &mut arguments)?;
    let outcome =
        if method.is_static() { thread.call(method, &arguments) } else { thread.call_virtual(method, &arguments) };
    let result = outcome.map_err(|_| wrap_pending(thread, &NEW_TARGET_EXCEPTION))?;
    boxed(thread, Kind::of(descriptor::return_type(method.descriptor())), result)
}

fn check_receiver(thread: &Thread, receiver: Class, declaring: Class) -> Result<()> {
    if receiver.is_subtype_of(declaring) {
        return Ok(());
    }
    let message = if jdk().capabilities.receiver_class_in_message {
        format!("object of type {} is not an instance of {}", receiver.java_name(), declaring.java_name())
    } else {
        "object is not an instance of declaring class".into()
    };
    Err(thread.throw(errors::ILLEGAL_ARGUMENT, &message))
}

fn new_instance<'t>(thread: &'t Thread, executable: Handle<'t>, given: Option<Handle<'t>>) -> Result<Handle<'t>> {
    let constructor = method_of(thread, executable)?;
    let object = thread.instantiate(constructor.class(), Trigger::Reflection)?;
    let mut arguments = Arguments::from_iter([object.into()]);
    unbox_arguments(thread, executable, given, &mut arguments)?;
    thread.call(constructor, &arguments).map_err(|_| wrap_pending(thread, &NEW_TARGET_EXCEPTION))?;
    Ok(object)
}

fn unbox_arguments<'t>(
    thread: &'t Thread,
    executable: Handle,
    given: Option<Handle>,
    into: &mut Arguments<'t>,
) -> Result<()> {
    let illegal = |message: &str| thread.throw(errors::ILLEGAL_ARGUMENT, message);
    let types = parameter_types(thread, executable)?;
    let (count, expected) = (given.map_or(0, Handle::length), types.length());
    if count != expected {
        let counts = if jdk().capabilities.argument_count_in_message {
            format!(": {count} expected: {expected}")
        } else {
            String::new()
        };
        return Err(illegal(&format!("wrong number of arguments{counts}")));
    }
    for index in 0..count {
        let parameter = class_argument(thread, types.element(thread.mutator(), index))?;
        let value = match given.and_then(|given| given.element(thread.mutator(), index)) {
            None if parameter.is_primitive() => return Err(illegal("")),
            None => Some(Value::Ref(None)),
            Some(object) if parameter.is_primitive() => {
                unbox(thread, object).and_then(|(kind, value)| widen(value, kind, parameter.kind()))
            }
            Some(object) => Class::of_handle(object).is_subtype_of(parameter).then_some(object.into()),
        };
        into.push(value.ok_or_else(|| illegal("argument type mismatch"))?);
    }
    Ok(())
}
