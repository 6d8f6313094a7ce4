//! Reflection, on the JDKs that build it on method handles.
//!
//! The JDK gives each reflected member an accessor that holds a handle adapted to `Object` arguments. Adapting one
//! generates several classes. So the VM makes the accessors, with the `Method`, `Constructor` or `Field` itself where
//! the handle would be, and links the accessors' `invokeExact` calls to natives that use it (`calls`). The accessors'
//! own code still runs, and with it the JDK's checks, exceptions and stack frames.
//!
//! A native's frame would pin a virtual thread to its carrier. So in a continuation, a call takes a real handle.

mod calls;

use std::sync::atomic::Ordering;

use minijvm_classfile::{Access, MemberRef, descriptor};
use minijvm_continuations::is_mounted;
use minijvm_heap::Handle;
use minijvm_interpreter::{Args, Linked, NativeFn, Result, SubstituteFn, Thread, Value};
use minijvm_loader::{Class, Method};

use super::assembler::{Assembler, op};
use super::class_writer::{ClassWriter, entry_of};
use crate::boxing::wrapper_name;
use crate::fields::{JdkField, Object, fields, methods};
use crate::reflection::{field_of, method_of};
use crate::typed_natives::{self, Natives, Rest, natives};

pub(super) const FACTORY: &str = "jdk/internal/reflect/MethodHandleAccessorFactory";
const HANDLE: &str = "java/lang/invoke/MethodHandle";
const NULL: Value = Value::Ref(None);

fields! {
    "jdk/internal/reflect/DirectMethodHandleAccessor" { METHOD_HANDLE: Object = "target" }
    "jdk/internal/reflect/DirectConstructorHandleAccessor" { CONSTRUCTOR_HANDLE: Object = "target" }
    "jdk/internal/reflect/MethodHandleFieldAccessorImpl" { GETTER: Object = "getter", SETTER: Object = "setter" }
    "java/lang/reflect/Executable" { REAL_HANDLE: Object = "vmHandle" }
}

methods! {
    "jdk/internal/reflect/MethodHandleAccessorFactory" {
        USE_NATIVE_ACCESSOR = "useNativeAccessor" "(Ljava/lang/reflect/Executable;)Z",
        NEW_METHOD_ACCESSOR = "newMethodAccessor" "(Ljava/lang/reflect/Method;Z)Ljdk/internal/reflect/MethodAccessorImpl;",
        NEW_CONSTRUCTOR_ACCESSOR =
            "newConstructorAccessor" "(Ljava/lang/reflect/Constructor;)Ljdk/internal/reflect/ConstructorAccessorImpl;",
        ENSURE_INITIALIZED = "ensureClassInitialized" "(Ljava/lang/Class;)V",
    }
    "jdk/internal/reflect/DirectMethodHandleAccessor" {
        METHOD_ACCESSOR = "<init>" "(Ljava/lang/reflect/Method;Ljava/lang/invoke/MethodHandle;Z)V",
    }
    "jdk/internal/reflect/DirectConstructorHandleAccessor" {
        CONSTRUCTOR_ACCESSOR = "<init>" "(Ljava/lang/reflect/Constructor;Ljava/lang/invoke/MethodHandle;)V",
    }
}

/// What runs in place of the factory's methods. Null leaves the work to the method itself.
const FACTORIES: Natives = natives! {
    static "newMethodAccessor" "(Ljava/lang/reflect/Method;Z)Ljdk/internal/reflect/MethodAccessorImpl;"
        => executable_accessor,
    static "newConstructorAccessor" "(Ljava/lang/reflect/Constructor;)Ljdk/internal/reflect/ConstructorAccessorImpl;"
        => executable_accessor,
    static "newFieldAccessor" "(Ljava/lang/reflect/Field;Z)Ljdk/internal/reflect/FieldAccessorImpl;" => field_accessor,
};

pub(super) fn substitute(method: Method) -> Option<SubstituteFn> {
    typed_natives::find(FACTORIES, method).and(Some(make_accessor as SubstituteFn))
}

/// # Safety
/// `args` are those of the innermost frame.
unsafe fn make_accessor<'t>(thread: &'t Thread, args: Args<'t>) -> Result<Option<Value<'t>>> {
    let method = thread.frames().next().expect("a substitute runs in its method's frame").method();
    let factory = typed_natives::find(FACTORIES, method).expect("only the factories have this substitute");
    // SAFETY: it was found for that frame's method.
    Ok(unsafe { factory(thread, args) }?.object().map(Value::from))
}

fn executable_accessor<'t>(thread: &'t Thread, executable: Handle<'t>, _: Rest) -> Result<Option<Handle<'t>>> {
    let method = method_of(thread, executable)?;
    if is_mounted() || method.is_caller_sensitive() || USE_NATIVE_ACCESSOR.call(thread, &[executable.into()])?.boolean()
    {
        return Ok(None);
    }
    initialize(thread, method.class())?;
    let (accessor, handle) = if method.is_constructor() {
        (CONSTRUCTOR_ACCESSOR.construct(thread, &[executable.into(), NULL])?, &CONSTRUCTOR_HANDLE)
    } else {
        (METHOD_ACCESSOR.construct(thread, &[executable.into(), NULL, false.into()])?, &METHOD_HANDLE)
    };
    store_as_handle(accessor, handle, executable);
    Ok(Some(accessor))
}

fn field_accessor<'t>(thread: &'t Thread, reflected: Handle<'t>, is_read_only: bool) -> Result<Handle<'t>> {
    let field = field_of(thread, reflected)?;
    initialize(thread, field.class())?;
    let family = wrapper_name(field.kind()).trim_start_matches("java/lang/");
    let accessor = thread.construct(
        &format!("jdk/internal/reflect/MethodHandle{family}FieldAccessorImpl"),
        &format!("(Ljava/lang/reflect/Field;L{HANDLE};L{HANDLE};ZZ)V"),
        &[reflected.into(), NULL, NULL, is_read_only.into(), field.is_static().into()],
    )?;
    store_as_handle(accessor, &GETTER, reflected);
    if !is_read_only {
        store_as_handle(accessor, &SETTER, reflected);
    }
    Ok(accessor)
}

/// Puts the reflected member in a field of a new accessor, although that field is declared to hold a method handle.
fn store_as_handle(accessor: Handle, field: &JdkField<Object>, member: Handle) {
    let token = field.token();
    // SAFETY: no safepoint comes, and the accessor has the field. The JDK uses its value only to call `invokeExact`,
    // and `link` makes each such call test whether it has a real handle.
    unsafe {
        assert!(token.field().is_in(accessor.raw()));
        accessor.raw().store_ref(token.offset(), Some(member.raw()), Ordering::Release);
    }
}

/// Goes through the JDK's method, which an initializer's stack trace shows.
fn initialize(thread: &Thread, class: Class) -> Result<Value<'_>> {
    ENSURE_INITIALIZED.call(thread, &[class.mirror(thread.mutator()).into()])
}

/// The handle that the JDK would have put in the accessor, which it makes because a continuation asks.
fn real_handle<'t>(thread: &'t Thread, executable: Handle<'t>) -> Result<Option<Handle<'t>>> {
    if let Some(known) = REAL_HANDLE.object(thread, executable) {
        return Ok(Some(known));
    }
    let (accessor, field) = match method_of(thread, executable)?.is_constructor() {
        true => (NEW_CONSTRUCTOR_ACCESSOR.call(thread, &[executable.into()])?, &CONSTRUCTOR_HANDLE),
        false => (NEW_METHOD_ACCESSOR.call(thread, &[executable.into(), false.into()])?, &METHOD_HANDLE),
    };
    let has_handle = |&accessor: &Handle| Class::of_handle(accessor) == field.token().field().class();
    let no_handle = || thread.throw("java/lang/InternalError", "the JDK made an accessor with no method handle");
    let handle = field.object(thread, accessor.object().filter(has_handle).ok_or_else(no_handle)?);
    REAL_HANDLE.set_object(executable, handle);
    Ok(handle)
}

pub(super) const IS_MOUNTED: &str = "<isMounted>";
const REAL: &str = "<realHandle>";
const REAL_DESCRIPTOR: &str = "(Ljava/lang/Object;)Ljava/lang/invoke/MethodHandle;";

const FOR_CONTINUATIONS: Natives = natives! {
    static "<isMounted>" "()Z" => is_mounted,
    static "<realHandle>" REAL_DESCRIPTOR => real_handle,
};

/// These are generated with the descriptor of each call, so they read their arguments by kind.
const NATIVES: [(&str, NativeFn); 4] =
    [("<invoke>", calls::invoke), ("<construct>", calls::construct), ("<get>", calls::get), ("<set>", calls::set)];

pub(super) fn find_native(method: Method) -> Option<NativeFn> {
    let found = NATIVES.iter().find(|(name, _)| *name == method.name()).map(|&(_, native)| native);
    found.or_else(|| typed_natives::find(FOR_CONTINUATIONS, method))
}

/// Links an accessor's call of its handle, which may still be a real one.
pub(super) fn link<'t>(thread: &'t Thread, caller: Class, call: MemberRef) -> Result<Option<Linked<'t>>> {
    let Some(accessor) = caller.name().strip_prefix("jdk/internal/reflect/").filter(|_| caller.is_from_jdk()) else {
        return Ok(None);
    };
    let result = descriptor::return_type(call.descriptor);
    let native = match accessor {
        "DirectMethodHandleAccessor" => "<invoke>",
        "DirectConstructorHandleAccessor" => "<construct>",
        _ if !accessor.ends_with("FieldAccessorImpl") => return Ok(None),
        _ if result == "V" => "<set>",
        _ => "<get>",
    };
    let descriptor = format!("(Ljava/lang/Object;{}", &call.descriptor[1..]);
    let count = 1 + descriptor::parameters(call.descriptor).count();
    let mut class = ClassWriter::beside(caller, "$$Call");
    class.native_method(native, &descriptor);
    let runs_java = matches!(native, "<invoke>" | "<construct>");
    if runs_java {
        FOR_CONTINUATIONS.iter().for_each(|row| class.native_method(row.name, row.descriptor));
    }
    class.method(Access::STATIC, "call", &descriptor, |code| {
        let call_handle = |code: &mut Assembler| {
            (1..count).for_each(|argument| code.load(argument));
            code.call(op::INVOKEVIRTUAL, HANDLE, call.name, call.descriptor);
            code.return_result();
        };
        code.load(0);
        code.emit_with_class(op::INSTANCEOF, HANDLE);
        let is_handle = code.branch(op::IFNE);
        let mut needs_handle = None;
        if runs_java {
            code.call_own(IS_MOUNTED, "()Z");
            needs_handle = Some(code.branch(op::IFNE));
        }
        (0..count).for_each(|argument| code.load(argument));
        code.call_own(native, &descriptor);
        code.return_result();

        code.land(is_handle);
        code.load(0);
        call_handle(code);

        if let Some(needs_handle) = needs_handle {
            code.land(needs_handle);
            code.load(0);
            code.call_own(REAL, REAL_DESCRIPTOR);
            call_handle(code);
        }
    });
    Ok(entry_of(class.define(thread, caller)?, None))
}
