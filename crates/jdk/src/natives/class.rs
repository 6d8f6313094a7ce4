//! `java.lang.Class`: what a class is. `members` has what it declares, and `nesting` where it is declared.

use minijvm_classfile::{Access, ClassFile, Kind};
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Trigger};
use minijvm_loader::{Class, Loader, errors};

use super::class_names::{self, internal_name};
use super::{constant_pool, members, nesting};
use crate::fields::fields;
use crate::reflection::{annotations, class_name, is_record, mirror_array, optional_string, protection_domain};
use crate::typed_natives::{Natives, natives};
use crate::{jdk, package_access};

pub(super) const NATIVES: Natives = natives! {
    static "forName0" "(Ljava/lang/String;ZLjava/lang/ClassLoader;Ljava/lang/Class;)Ljava/lang/Class;" => for_name,
    static "getPrimitiveClass" "(Ljava/lang/String;)Ljava/lang/Class;" => primitive_class,
    static "desiredAssertionStatus0" "(Ljava/lang/Class;)Z" => desired_assertion_status,
    instance "initClassName" "()Ljava/lang/String;" => class_name,
    instance "isArray" "()Z" => Class::is_array,
    instance "isHidden" "()Z" => Class::is_hidden,
    instance "isInterface" "()Z" => Class::is_interface,
    instance "isPrimitive" "()Z" => Class::is_primitive,
    instance "isRecord0" "()Z" => is_record,
    instance "isInstance" "(Ljava/lang/Object;)Z" => is_instance,
    instance "isAssignableFrom" "(Ljava/lang/Class;)Z" => |this: Class, other: Class| other.is_subtype_of(this),
    instance "getSuperclass" "()Ljava/lang/Class;" => |this: Class| this.superclass().filter(|_| !this.is_interface()),
    instance "getInterfaces0" "()[Ljava/lang/Class;" => interfaces,
    instance "getModifiers" "()I" => |this: Class| i32::from(this.modifiers()),
    instance "getClassAccessFlagsRaw0" "()I" => raw_access_flags,
    instance "getClassFileVersion0" "()I" => class_file_version,
    instance "getGenericSignature0" "()Ljava/lang/String;" => generic_signature,
    instance "getRawAnnotations" "()[B" => raw_annotations,
    instance "getRawTypeAnnotations" "()[B" => raw_type_annotations,
    instance "getConstantPool" "()Ljdk/internal/reflect/ConstantPool;" => constant_pool::of_class,
    instance "getProtectionDomain0" "()Ljava/security/ProtectionDomain;" => protection_domain,
    instance "getSigners" "()[Ljava/lang/Object;" => signers,
    instance "setSigners" "([Ljava/lang/Object;)V" => set_signers,
    instance "getDeclaredFields0" "(Z)[Ljava/lang/reflect/Field;" => members::fields,
    instance "getDeclaredMethods0" "(Z)[Ljava/lang/reflect/Method;" => members::methods,
    instance "getDeclaredConstructors0" "(Z)[Ljava/lang/reflect/Constructor;" => members::constructors,
    instance "getRecordComponents0" "()[Ljava/lang/reflect/RecordComponent;" => members::record_components,
    instance "getDeclaredClasses0" "()[Ljava/lang/Class;" => nesting::declared_classes,
    instance "getDeclaringClass0" "()Ljava/lang/Class;" => nesting::declaring_class,
    instance "getEnclosingMethod0" "()[Ljava/lang/Object;" => nesting::enclosing_method,
    instance "getSimpleBinaryName0" "()Ljava/lang/String;" => nesting::simple_name,
    instance "getNestHost0" "()Ljava/lang/Class;" => nesting::nest_host,
    instance "getNestMembers0" "()[Ljava/lang/Class;" => nesting::nest_members,
    instance "getPermittedSubclasses0" "()[Ljava/lang/Class;" => nesting::permitted_subclasses,
};

fields! {
    "java/lang/Class" { SIGNERS: Object = "vmSigners" }
}

/// The flags in the class file's header, which know nothing of nesting.
pub(super) fn raw_access_flags(class: Class) -> i32 {
    let of_primitives = Access::PUBLIC | Access::FINAL | Access::ABSTRACT;
    let other = if class.is_primitive() { of_primitives } else { Access::empty() };
    class.file().map_or(other, ClassFile::access).bits().into()
}

fn for_name(
    thread: &Thread,
    given: Handle,
    initialize: bool,
    loader: Option<Handle>,
    caller: Option<Class>,
) -> Result<Class> {
    let name = thread.string(given);
    if name.is_empty() || name.contains('/') {
        let exception = thread.construct(errors::CLASS_NOT_FOUND, "(Ljava/lang/String;)V", &[given.into()])?;
        return Err(thread.throw_object(exception));
    }
    let name = internal_name(&name);
    let not_found = || thread.throw(errors::CLASS_NOT_FOUND, &name);
    if !class_names::is_well_formed(&name) {
        return Err(not_found());
    }
    class_names::check_length(thread, &name, errors::CLASS_NOT_FOUND)?;
    let class = Loader::of(thread, loader)?.try_load(thread, &name)?.ok_or_else(not_found)?;
    if let Some(caller) = caller.filter(|_| loader.is_some()) {
        package_access::check(thread, caller, class)?;
    }
    if initialize {
        thread.initialize(class, Trigger::Reflection)?;
    }
    Ok(class)
}

fn primitive_class(thread: &Thread, name: String) -> Result<Class> {
    let kind = ["Z", "B", "C", "S", "I", "J", "F", "D", "V"].into_iter().map(Kind::of).find(|kind| kind.name() == name);
    let kind = kind.ok_or_else(|| thread.throw(errors::CLASS_NOT_FOUND, &name))?;
    Ok(thread.registry().primitive(kind))
}

fn desired_assertion_status(thread: &Thread, class: Class) -> bool {
    let is_system = class.loader() == thread.registry().boot();
    class.file().is_some() && jdk().options.assertions.enabled_for(&class.java_name(), is_system)
}

fn is_instance(this: Class, object: Option<Handle>) -> bool {
    object.is_some_and(|object| Class::of_handle(object).is_subtype_of(this))
}

fn interfaces(thread: &Thread, this: Class) -> Result<Handle<'_>> {
    mirror_array(thread, this.interfaces().iter().copied())
}

/// The minor version in the high half, and the major in the low.
fn class_file_version(this: Class) -> i32 {
    let version = this.element().file().map(ClassFile::version);
    let newest = jdk().newest_class_version.into();
    version.map_or(newest, |version| i32::from(version.minor) << 16 | i32::from(version.major))
}

fn generic_signature(thread: &Thread, this: Class) -> Result<Option<Handle<'_>>> {
    optional_string(thread, this.file().and_then(ClassFile::signature))
}

fn raw_annotations(thread: &Thread, this: Class) -> Result<Option<Handle<'_>>> {
    annotation_bytes(thread, this, annotations::DECLARED)
}

fn raw_type_annotations(thread: &Thread, this: Class) -> Result<Option<Handle<'_>>> {
    annotation_bytes(thread, this, annotations::OF_TYPES)
}

fn annotation_bytes<'t>(thread: &'t Thread, class: Class, name: &str) -> Result<Option<Handle<'t>>> {
    class.revision().map_or(Ok(None), |from| annotations::bytes(thread, from, &from.file().attributes(), name))
}

fn signers<'t>(thread: &'t Thread, mirror: Handle<'t>) -> Result<Option<Handle<'t>>> {
    let copy = SIGNERS.object(thread, mirror).map(|signers| thread.mutator().clone_object(signers));
    copy.transpose().map_err(|_| thread.throw_out_of_memory())
}

fn set_signers(thread: &Thread, this: Class, signers: Option<Handle>) {
    if this.file().is_some() {
        SIGNERS.set_object(this.mirror(thread.mutator()), signers);
    }
}
