//! `MemberName`: the JDK's symbolic reference to a field or method, which the VM resolves in place.

use minijvm_classfile::Access;
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Thrown};
use minijvm_loader::{Class, Field, Method, Signature, errors};

use super::reference_kind::*;
use crate::fields::fields;
use crate::reflection;

fields! {
    "java/lang/invoke/MemberName" {
        pub(crate) CLASS: Object = "clazz",
        NAME: Object = "name",
        TYPE: Object = "type",
        FLAGS: i32 = "flags",
        pub(super) TARGET: u64 = "vmtarget",
    }
    "java/lang/invoke/MethodType" { RESULT: Object = "rtype", PARAMETERS: Object = "ptypes" }
}

// `flags` holds these, the member's modifiers and its reference kind.
pub(crate) const IS_METHOD: i32 = 0x1_0000;
const IS_CONSTRUCTOR: i32 = 0x2_0000;
const IS_FIELD: i32 = 0x4_0000;
const CALLER_SENSITIVE: i32 = 0x10_0000;
const TRUSTED_FINAL: i32 = 0x20_0000;
const KIND_SHIFT: i32 = 24;

pub(crate) enum Member {
    Field(Field),
    Method(Method),
}

/// What a `MemberName` was resolved to, if it was.
pub(crate) fn target(name: Handle) -> Option<Member> {
    let bits = Some(TARGET.get(name)).filter(|&bits| bits != 0)?;
    // SAFETY: `store` wrote the flags before it released the bits, and `clazz` keeps the member's class alive.
    Some(unsafe {
        match FLAGS.get(name) & IS_FIELD {
            0 => Member::Method(Method::from_bits(bits)),
            _ => Member::Field(Field::from_bits(bits)),
        }
    })
}

pub(super) fn method(thread: &Thread, name: Handle) -> Result<Method> {
    let Some(Member::Method(method)) = target(name) else { return Err(unresolved(thread)) };
    Ok(method)
}

pub(crate) fn field(thread: &Thread, name: Handle) -> Result<Field> {
    let Some(Member::Field(field)) = target(name) else { return Err(unresolved(thread)) };
    Ok(field)
}

fn unresolved(thread: &Thread) -> Thrown {
    thread.throw("java/lang/InternalError", "mname not resolved")
}

fn reference_kind(name: Handle) -> u8 {
    (FLAGS.get(name) >> KIND_SHIFT) as u8 & 0xf
}

/// Whether calling the member selects a method by the receiver's class.
pub(crate) fn dispatches(name: Handle) -> bool {
    matches!(reference_kind(name), INVOKE_VIRTUAL | INVOKE_INTERFACE)
}

fn store(thread: &Thread, name: Handle, class: Class, bits: u64, flags: i32, kind: u8) {
    CLASS.set_object(name, class.mirror(thread.mutator()));
    FLAGS.set(name, flags | i32::from(kind) << KIND_SHIFT);
    // This comes last and releases, so a thread that sees it sees the rest, and the member itself.
    TARGET.set(name, bits);
}

pub(crate) fn set_field(thread: &Thread, name: Handle, field: Field, is_setter: bool) {
    let (getter, setter) = if field.is_static() { (GET_STATIC, PUT_STATIC) } else { (GET_FIELD, PUT_FIELD) };
    let kind = if is_setter { setter } else { getter };
    let trusted = if reflection::is_trusted_final(field) { TRUSTED_FINAL } else { 0 };
    store(thread, name, field.class(), field.bits(), i32::from(field.access().bits()) | IS_FIELD | trusted, kind);
}

/// `named` is the class that the reference names. Unless `may_dispatch`, the handle calls this very method.
fn set_method(thread: &Thread, name: Handle, method: Method, named: Class, may_dispatch: bool) {
    let declaring = method.class();
    let is_bound = method.is_constructor() || method.is_private() || method.is_final() || declaring.is_final();
    let (class, kind) = match () {
        () if method.is_static() => (declaring, INVOKE_STATIC),
        () if is_bound || !may_dispatch => (declaring, INVOKE_SPECIAL),
        () if !declaring.is_interface() => (declaring, INVOKE_VIRTUAL),
        () if named.is_interface() => (declaring, INVOKE_INTERFACE),
        // A method that a class inherits from an interface counts as the class's own.
        () => (named, INVOKE_VIRTUAL),
    };
    let mut access = method.access();
    if method.is_signature_polymorphic() {
        access.remove(Access::VARARGS);
    }
    let sort = if method.is_constructor() { IS_CONSTRUCTOR } else { IS_METHOD };
    let sensitive = if method.is_caller_sensitive() { CALLER_SENSITIVE } else { 0 };
    store(thread, name, class, method.bits(), i32::from(access.bits()) | sort | sensitive, kind);
}

/// Makes a `MemberName` stand for a method as its own class declares it.
pub(crate) fn describe_method(thread: &Thread, name: Handle, method: Method) {
    set_method(thread, name, method, method.class(), true);
}

/// Fills in the name and type of a resolved member. The JDK parses the descriptor when it needs to.
pub(crate) fn expand(thread: &Thread, name: Handle) -> Result<()> {
    let member = target(name).ok_or_else(|| unresolved(thread))?;
    let (simple_name, descriptor) = match &member {
        Member::Field(field) => (field.name(), field.descriptor()),
        Member::Method(method) => (method.name(), method.descriptor()),
    };
    for (field, text) in [(&NAME, simple_name), (&TYPE, descriptor)] {
        if field.object(thread, name).is_none() {
            field.set_object(name, thread.intern_str(text)?);
        }
    }
    Ok(())
}

/// The descriptor of a member's type, which is a `MethodType`, a `Class` or already a `String`.
fn descriptor(thread: &Thread, ty: Handle) -> Result<String> {
    // An ordinary class may have the very name that a hidden one was given, but none has a dot.
    let unmistakable = |class: Class| {
        if class.element().is_hidden() { class.descriptor().replace('+', ".") } else { class.descriptor() }
    };
    let of_mirror = |mirror| reflection::class_argument(thread, mirror).map(unmistakable);
    match Class::of_handle(ty).name() {
        "java/lang/String" => Ok(thread.string(ty)),
        "java/lang/Class" => of_mirror(Some(ty)),
        "java/lang/invoke/MethodType" => {
            let parameters = thread.non_null(PARAMETERS.object(thread, ty))?;
            let parameters =
                (0..parameters.length()).map(|index| of_mirror(parameters.element(thread.mutator(), index)));
            Ok(format!("({}){}", parameters.collect::<Result<String>>()?, of_mirror(RESULT.object(thread, ty))?))
        }
        _ => Err(thread.throw("java/lang/InternalError", "unrecognized type")),
    }
}

/// The class that a member is looked up for.
#[derive(Clone, Copy)]
pub(crate) struct Caller {
    pub class: Class,
    /// A public lookup acts for no class in particular, so it binds no loader.
    pub is_public_lookup: bool,
}

/// Resolves a reference as the instruction for its kind would. The JDK itself checks a field's accessibility and
/// whether it is static.
pub(crate) fn resolve(thread: &Thread, name: Handle, caller: Option<Caller>) -> Result<()> {
    if target(name).is_some() {
        return Ok(());
    }
    let named = reflection::class_argument(thread, CLASS.object(thread, name))?;
    let simple_name = thread.string(thread.non_null(NAME.object(thread, name))?);
    let descriptor = descriptor(thread, thread.non_null(TYPE.object(thread, name))?)?;
    let kind = reference_kind(name);
    match find(thread, caller, kind, named, Signature::new(&simple_name, &descriptor))? {
        Member::Field(field) => set_field(thread, name, field, matches!(kind, PUT_FIELD | PUT_STATIC)),
        Member::Method(method) => {
            // `invoke` and the like are not methods that a handle could call; the JDK makes invokers for them instead.
            let is_generic_invoker = method.is_signature_polymorphic() && method.is_public();
            let wants_constructor = FLAGS.get(name) & IS_CONSTRUCTOR != 0;
            if is_generic_invoker || method.name() == "<clinit>" || method.is_constructor() != wants_constructor {
                return Err(thread.throw(errors::NO_SUCH_METHOD, "method resolution failed"));
            }
            set_method(thread, name, method, named, dispatches(name));
        }
    }
    Ok(())
}

/// The member that a reference of this kind to the class `named` stands for.
pub(super) fn find(
    thread: &Thread,
    caller: Option<Caller>,
    kind: u8,
    named: Class,
    wanted: Signature,
) -> Result<Member> {
    minijvm_linker::link(thread, named)?;
    if kind < INVOKE_VIRTUAL {
        let field = minijvm_linker::lookup_field(thread, None, named, wanted.name, wanted.descriptor)?;
        if let Some(Caller { class, is_public_lookup: false }) = caller {
            minijvm_linker::check_field_loaders(thread, class, field)?;
        }
        return Ok(Member::Field(field));
    }
    let is_interface = match kind {
        INVOKE_VIRTUAL => false,
        INVOKE_INTERFACE => true,
        _ => named.is_interface(),
    };
    let method = minijvm_linker::lookup_method(thread, None, named, wanted.name, wanted.descriptor, is_interface)?;
    if let Some(caller) = caller {
        minijvm_linker::check_method_access(thread, caller.class, named, method)?;
        if !caller.is_public_lookup {
            minijvm_linker::check_method_loaders(thread, caller.class, method)?;
        }
    }
    if method.is_static() != (kind == INVOKE_STATIC) {
        let expected = match kind {
            INVOKE_STATIC => "Expected static",
            INVOKE_VIRTUAL => "Expecting non-static",
            _ => "Expected instance not static",
        };
        return Err(thread.throw(errors::INCOMPATIBLE_CHANGE, &format!("{expected} method {method}")));
    }
    if matches!(kind, INVOKE_SPECIAL | NEW_INVOKE_SPECIAL) && !method.is_signature_polymorphic() {
        let current = caller.map_or(named, |caller| caller.class);
        return minijvm_linker::select_special(thread, current, named, method).map(Member::Method);
    }
    Ok(Member::Method(method))
}
