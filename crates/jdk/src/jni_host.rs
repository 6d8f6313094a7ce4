//! What JNI needs from the JDK: its libraries' symbols, reflection objects, direct buffers and threads.

use std::ffi::CString;

use minijvm_heap::Handle;
use minijvm_interpreter::{Attached, Result, Thread};
use minijvm_jni::ClassLibrary;
use minijvm_loader::{Class, Field, Method};

use crate::exports::{libjava_symbol, open_libjava};
use crate::fields::{classes, fields, methods};
use crate::natives::class_loader;
use crate::{direct_buffers, extension_point, jdk, launch, reflection, stack_trace, threads};

classes! { DIRECT_BUFFER = "sun/nio/ch/DirectBuffer" }
fields! { "java/lang/String" { CHARACTERS: Object = "value" } }
methods! {
    "java/lang/ClassLoader" {
        FIND_NATIVE = "findNative" "(Ljava/lang/ClassLoader;Ljava/lang/String;)J",
        FIND_NATIVE_FOR_CLASS = "findNative" "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;)J",
    }
    "jdk/internal/loader/NativeLibraries" { LOADING_CLASS = "getFromClass" "()Ljava/lang/Class;" }
}

/// Opens the JDK's `libjava.so` and connects JNI to the JDK.
pub(crate) fn install() -> std::result::Result<(), String> {
    open_libjava()?;
    minijvm_jni::install(&JniHost);
    Ok(())
}

struct JniHost;

impl ClassLibrary for JniHost {
    fn jni_version(&self) -> i32 {
        jdk().capabilities.jni_version
    }

    fn find_symbol(&self, thread: &Thread, method: Method, symbol: &str) -> Result<Option<usize>> {
        let loader = method.class().loader().object(thread.mutator());
        if loader.is_none()
            && let Some(address) = CString::new(symbol).ok().and_then(|symbol| libjava_symbol(&symbol))
        {
            return Ok(Some(address));
        }
        let symbol = thread.new_string(symbol)?.into();
        let address = if jdk().capabilities.find_native_takes_class {
            let (class, name) = (method.class().mirror(thread.mutator()), thread.new_string(method.name())?);
            FIND_NATIVE_FOR_CLASS.call(thread, &[loader.into(), class.into(), symbol, name.into()])?
        } else {
            FIND_NATIVE.call(thread, &[loader.into(), symbol])?
        };
        Ok(Some(address.long() as usize).filter(|&address| address != 0))
    }

    fn wrapper_of(&self, native: Method) -> Option<Method> {
        extension_point::wrapper_of(native)
    }

    fn current_loader<'t>(&self, thread: &'t Thread) -> Result<Option<Handle<'t>>> {
        let Some(mut class) = thread.frames().next().map(|frame| frame.method().class()) else {
            return Ok(launch::system_loader(thread)?.object(thread.mutator()));
        };
        // `JNI_OnLoad` and `JNI_OnUnload` act for the class that loaded the library.
        if class.is_from_jdk()
            && class.name() == jdk().capabilities.spelling("jdk/internal/loader/NativeLibraries")
            && let Some(mirror) = LOADING_CLASS.call(thread, &[])?.object()
        {
            class = Class::from_mirror(mirror);
        }
        Ok(class.loader().object(thread.mutator()))
    }

    fn define_class(&self, thread: &Thread, name: Option<&str>, loader: Option<Handle>, bytes: &[u8]) -> Result<Class> {
        class_loader::define(thread, loader, name.map(String::from), bytes.into(), None, None)
    }

    fn is_constructed_string(&self, thread: &Thread, string: Handle) -> bool {
        CHARACTERS.object(thread, string).is_some()
    }

    fn reflect_method<'t>(&self, thread: &'t Thread, method: Method) -> Result<Handle<'t>> {
        reflection::method_object(thread, method)
    }

    fn reflect_field<'t>(&self, thread: &'t Thread, field: Field) -> Result<Handle<'t>> {
        reflection::field_object(thread, field)
    }

    fn unreflect_method(&self, thread: &Thread, executable: Handle) -> Result<Method> {
        reflection::method_of(thread, executable)
    }

    fn unreflect_field(&self, thread: &Thread, field: Handle) -> Result<Field> {
        reflection::field_of(thread, field)
    }

    unsafe fn new_direct_buffer<'t>(&self, thread: &'t Thread, address: usize, capacity: i64) -> Result<Handle<'t>> {
        // SAFETY: the caller's promise.
        unsafe { direct_buffers::new(thread, address, capacity) }
    }

    fn direct_buffer(&self, thread: &Thread, buffer: Handle) -> Result<Option<(usize, i64)>> {
        let is_direct = Class::of_handle(buffer).is_subtype_of(DIRECT_BUFFER.get(thread)?);
        Ok(is_direct.then(|| direct_buffers::memory_of(buffer)))
    }

    fn attach_thread(
        &self,
        name: Option<&str>,
        group: &dyn Fn(&Thread) -> Option<Handle<'_>>,
        daemon: bool,
    ) -> Option<Attached> {
        threads::attach(name, group, daemon)
    }

    fn detach_thread(&self, thread: Attached) {
        threads::detach(thread);
    }

    fn is_virtual_thread(&self, object: Handle) -> bool {
        threads::is_virtual(object)
    }

    fn stack_trace(&self, thread: &Thread) -> Vec<String> {
        stack_trace::visible(thread.view().calls()).iter().map(ToString::to_string).collect()
    }

    fn default_stack_size(&self) -> usize {
        jdk().stack_size
    }
}
