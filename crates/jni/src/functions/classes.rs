//! Class operations, and the registration of native methods.

use std::borrow::Cow;
use std::io::{self, Write};

use minijvm_classfile::descriptor::return_type;
use minijvm_interpreter::{Result, Thread, Trigger};
use minijvm_loader::{Class, Loader, Method, Signature, errors};

use crate::env::Env;
use crate::library;
use crate::modified_utf8::Text;
use crate::reference::Object;
use crate::types::Boolean;

pub(crate) extern "C" fn version(_: &Env) -> i32 {
    library().jni_version()
}

/// A name that is null or could be in a class file.
fn class_name<'a>(thread: &Thread, name: &'a Text) -> Result<Option<Cow<'a, str>>> {
    let longest = usize::from(u16::MAX);
    match name.decoded() {
        Some(decoded) if name.bytes().is_some_and(|bytes| bytes.len() > longest) => Err(thread
            .throw(errors::NO_CLASS_DEFINITION, &format!("Class name exceeds maximum length of {longest}: {decoded}"))),
        decoded => Ok(decoded),
    }
}

pub(crate) extern "C" fn define(env: &Env, name: Text, loader: Object, bytes: *const u8, length: i32) -> Object {
    let bytes = match usize::try_from(length) {
        // SAFETY: C passes a buffer of that length.
        Ok(length) if !bytes.is_null() => unsafe { std::slice::from_raw_parts(bytes, length) },
        _ => &[],
    };
    env.run_object(|thread| {
        let class = library().define_class(thread, class_name(thread, &name)?.as_deref(), loader.get(thread), bytes)?;
        Ok(class.mirror(thread.mutator()))
    })
}

pub(crate) extern "C" fn find(env: &Env, name: Text) -> Object {
    env.run_object(|thread| {
        let name = class_name(thread, &name)?
            .ok_or_else(|| thread.throw(errors::NO_CLASS_DEFINITION, "No class name given"))?;
        // HotSpot also takes a descriptor here, and libraries rely on it.
        let name = name.strip_prefix('L').and_then(|name| name.strip_suffix(';')).unwrap_or(&name);
        let class = Loader::of(thread, library().current_loader(thread)?)?.load(thread, name)?;
        thread.initialize(class, Trigger::Jni)?;
        Ok(class.mirror(thread.mutator()))
    })
}

pub(crate) extern "C" fn superclass(env: &Env, class: Object) -> Object {
    env.run_value(|thread| {
        let class = class.class(thread)?;
        Ok(class.superclass().filter(|_| !class.is_interface()).map(|class| class.mirror(thread.mutator())).into())
    })
}

pub(crate) extern "C" fn is_assignable(env: &Env, from: Object, to: Object) -> Boolean {
    env.run(|thread| Ok(from.class(thread)?.is_subtype_of(to.class(thread)?).into()))
}

pub(crate) extern "C" fn module(env: &Env, class: Object) -> Object {
    env.run_value(|thread| match class.get(thread) {
        None => Err(thread.throw("java/lang/NullPointerException", "class is null")),
        Some(object) if Class::of_handle(object) != thread.registry().well_known().class => {
            Err(thread.throw(errors::ILLEGAL_ARGUMENT, "Invalid class"))
        }
        Some(mirror) => thread.call_method(mirror, "getModule", "()Ljava/lang/Module;", &[]),
    })
}

/// `JNINativeMethod`
#[repr(C)]
pub(crate) struct Registration {
    name: Text,
    descriptor: Text,
    address: usize,
}

impl Registration {
    fn method(&self, thread: &Thread, class: Class) -> Result<Method> {
        let (name, descriptor) =
            (self.name.decoded().unwrap_or_default(), self.descriptor.decoded().unwrap_or_default());
        let problem = match class.ancestry().find_map(|class| class.declared_method(&name, &descriptor)) {
            Some(method) if method.is_native() => return Ok(method),
            Some(method) => {
                let wraps = |native: &Method| native.is_native() && library().wrapper_of(*native) == Some(method);
                match method.class().methods_ever().find(wraps) {
                    Some(native) => return Ok(native),
                    None => "is not declared as native",
                }
            }
            None => "name or signature does not match",
        };
        let message = match descriptor.starts_with('(') && !return_type(&descriptor).is_empty() {
            true => format!("Method '{}' {problem}", Signature::new(&name, &descriptor).in_java(Some(class))),
            false => format!("Method {}.{name}{descriptor} not found", class.java_name()),
        };
        Err(thread.throw(errors::NO_SUCH_METHOD, &message))
    }
}

pub(crate) extern "C" fn register_natives(env: &Env, class: Object, methods: *const Registration, count: i32) -> i32 {
    env.run_status(|thread| {
        let class = class.class(thread)?;
        let is_intrusion =
            class.is_from_jdk() && Loader::of(thread, library().current_loader(thread)?)? != class.loader();
        for index in 0..count {
            // SAFETY: C passes an array of `count` entries.
            let registration = unsafe { &*methods.add(index as usize) };
            let method = registration.method(thread, class)?;
            if is_intrusion {
                warn_of_replacing(method);
            }
            // SAFETY: C is trusted to register a function with the method's parameters.
            unsafe { method.set_native_address(registration.address) };
        }
        Ok(())
    })
}

fn warn_of_replacing(method: Method) {
    let name = format!("{}.{}{}", method.class().java_name(), method.name(), method.descriptor());
    _ = writeln!(
        io::stderr(),
        "minijvm: warning: Re-registering of platform native method: {name} from code in a different classloader; \
         this has no effect on a method that the VM itself implements"
    );
}

pub(crate) extern "C" fn unregister_natives(env: &Env, class: Object) -> i32 {
    env.run_status(|thread| {
        for method in class.class(thread)?.methods_ever().filter(|method| method.is_native()) {
            // SAFETY: zero stands for no function.
            unsafe { method.set_native_address(0) };
        }
        Ok(())
    })
}
