//! `java.lang.Class`: what a class is. `members` has what it declares, and `nesting` where it is declared.

use minijvm_classfile::{Access, ClassFile, Kind};
use minijvm_interpreter::{Args, Result, Thread, Trigger, Value};
use minijvm_loader::{Class, Loader, errors};

use super::{Natives, constant_pool, members, nesting};
use crate::fields::fields;
use crate::jdk;
use crate::reflection::{
    class_argument, class_name, is_record, mirror_array, optional_bytes, optional_string, protection_domain,
    type_annotations,
};

pub(super) const NATIVES: Natives =
    &[
        ("forName0", "(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;", for_name),
        ("getPrimitiveClass", "(Ljava/lang/String;)Ljava/lang/Class;", primitive_class),
        ("desiredAssertionStatus0", "(Ljava/lang/Class;)Z", desired_assertion_status),
        ("initClassName", "()Ljava/lang/String;", |t, a| Ok(class_name(t, this(a))?.into())),
        ("isArray", "()Z", |_, a| Ok(this(a).is_array().into())),
        ("isHidden", "()Z", |_, a| Ok(this(a).is_hidden().into())),
        ("isInterface", "()Z", |_, a| Ok(this(a).is_interface().into())),
        ("isPrimitive", "()Z", |_, a| Ok(this(a).is_primitive().into())),
        ("isRecord0", "()Z", |_, a| Ok(is_record(this(a)).into())),
        ("isInstance", "(Ljava/lang/Object;)Z", |_, a| {
            Ok(a.object(1).is_some_and(|object| Class::of_handle(object).is_subtype_of(this(a))).into())
        }),
        ("isAssignableFrom", "(Ljava/lang/Class;)Z", |t, a| {
            Ok(class_argument(t, a.object(1))?.is_subtype_of(this(a)).into())
        }),
        ("getSuperclass", "()Ljava/lang/Class;", |t, a| {
            Ok(mirror_of(t, this(a).superclass().filter(|_| !this(a).is_interface())))
        }),
        ("getInterfaces0", "()[Ljava/lang/Class;", |t, a| {
            Ok(mirror_array(t, this(a).interfaces().iter().copied())?.into())
        }),
        ("getModifiers", "()I", |_, a| Ok(Value::Int(this(a).modifiers().into()))),
        ("getClassAccessFlagsRaw0", "()I", |_, a| Ok(raw_access_flags(this(a)))),
        ("getClassFileVersion0", "()I", class_file_version),
        ("getGenericSignature0", "()Ljava/lang/String;", |t, a| {
            Ok(optional_string(t, this(a).file().and_then(ClassFile::signature))?.into())
        }),
        ("getRawAnnotations", "()[B", |t, a| {
            Ok(optional_bytes(t, this(a).file().and_then(|file| file.attribute("RuntimeVisibleAnnotations")))?.into())
        }),
        ("getRawTypeAnnotations", "()[B", |t, a| {
            Ok(type_annotations(t, this(a).file().map(ClassFile::attributes))?.into())
        }),
        ("getConstantPool", "()Ljdk/internal/reflect/ConstantPool;", constant_pool::of_class),
        ("getProtectionDomain0", "()Ljava/security/ProtectionDomain;", |t, a| Ok(protection_domain(t, this(a)).into())),
        ("getSigners", "()[Ljava/lang/Object;", signers),
        ("setSigners", "([Ljava/lang/Object;)V", set_signers),
        ("getDeclaredFields0", "(Z)[Ljava/lang/reflect/Field;", members::fields),
        ("getDeclaredMethods0", "(Z)[Ljava/lang/reflect/Method;", members::methods),
        ("getDeclaredConstructors0", "(Z)[Ljava/lang/reflect/Constructor;", members::constructors),
        ("getRecordComponents0", "()[Ljava/lang/reflect/RecordComponent;", members::record_components),
        ("getDeclaredClasses0", "()[Ljava/lang/Class;", nesting::declared_classes),
        ("getDeclaringClass0", "()Ljava/lang/Class;", nesting::declaring_class),
        ("getEnclosingMethod0", "()[Ljava/lang/Object;", nesting::enclosing_method),
        ("getSimpleBinaryName0", "()Ljava/lang/String;", nesting::simple_name),
        ("getNestHost0", "()Ljava/lang/Class;", nesting::nest_host),
        ("getNestMembers0", "()[Ljava/lang/Class;", nesting::nest_members),
        ("getPermittedSubclasses0", "()[Ljava/lang/Class;", nesting::permitted_subclasses),
    ];

fields! {
    "java/lang/Class" { SIGNERS = "vmSigners" }
}

/// The class that the receiver mirrors.
pub(super) fn this(args: Args) -> Class {
    Class::from_mirror(args.this())
}

pub(super) fn mirror_of(thread: &Thread, class: Option<Class>) -> Value {
    class.map(|class| class.mirror(thread.mutator())).into()
}

/// The flags in the class file's header, which know nothing of nesting.
pub(super) fn raw_access_flags(class: Class) -> Value {
    let of_primitives = Access::PUBLIC | Access::FINAL | Access::ABSTRACT;
    let other = if class.is_primitive() { of_primitives } else { Access::empty() };
    Value::Int(class.file().map_or(other, ClassFile::access).bits().into())
}

fn for_name(thread: &Thread, args: Args) -> Result<Value> {
    let name = thread.string(thread.non_null(args.object(0))?);
    if name.is_empty() || name.contains('/') {
        let exception = thread.construct(errors::CLASS_NOT_FOUND, "(Ljava/lang/String;)V", &[args.object(0).into()])?;
        return Err(thread.throw_object(exception));
    }
    let name = name.replace('.', "/");
    let class = Loader::of(thread, args.object(2))?.try_load(thread, &name)?;
    let class = class.ok_or_else(|| thread.throw(errors::CLASS_NOT_FOUND, &name))?;
    if args.boolean(1) {
        thread.initialize(class, Trigger::Reflection)?;
    }
    Ok(mirror_of(thread, Some(class)))
}

fn primitive_class(thread: &Thread, args: Args) -> Result<Value> {
    let name = thread.string(thread.non_null(args.object(0))?);
    let kind = ["Z", "B", "C", "S", "I", "J", "F", "D", "V"].into_iter().map(Kind::of).find(|kind| kind.name() == name);
    let kind = kind.ok_or_else(|| thread.throw(errors::CLASS_NOT_FOUND, &name))?;
    Ok(mirror_of(thread, Some(thread.registry().primitive(kind))))
}

fn desired_assertion_status(thread: &Thread, args: Args) -> Result<Value> {
    let class = class_argument(thread, args.object(0))?;
    let is_system = class.loader() == thread.registry().boot();
    Ok((class.file().is_some() && jdk().options.assertions.enabled_for(&class.java_name(), is_system)).into())
}

/// The minor version in the high half, and the major in the low.
fn class_file_version(_: &Thread, args: Args) -> Result<Value> {
    let version = this(args).element().file().map(ClassFile::version);
    let newest = jdk().newest_class_version.into();
    Ok(Value::Int(version.map_or(newest, |version| i32::from(version.minor) << 16 | i32::from(version.major))))
}

fn signers(thread: &Thread, args: Args) -> Result<Value> {
    let copy = SIGNERS.object(thread, args.this()).map(|signers| thread.mutator().clone_object(signers));
    Ok(copy.transpose().map_err(|_| thread.throw_out_of_memory())?.into())
}

fn set_signers(_: &Thread, args: Args) -> Result<Value> {
    if this(args).file().is_some() {
        SIGNERS.set_object(args.this(), args.object(1));
    }
    Ok(Value::Void)
}
