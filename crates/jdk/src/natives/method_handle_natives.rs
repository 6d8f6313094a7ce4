//! `java.lang.invoke.MethodHandleNatives`

use minijvm_classfile::Kind;
use minijvm_interpreter::{Args, Result, Thread, Value};
use minijvm_loader::{Class, errors};

use super::{Natives, nothing};
use crate::fields::fields;
use crate::invoke::member_name::{self, Member};
use crate::{boxing, reflection, throwables};

fields! { "java/lang/invoke/CallSite" { CALL_SITE_TARGET = "target" } }

const SET_TARGET: &str = "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V";

pub(super) const NATIVES: Natives = &[
    ("init", "(Ljava/lang/invoke/MemberName;Ljava/lang/Object;)V", init),
    ("expand", "(Ljava/lang/invoke/MemberName;)V", expand),
    ("resolve", "(Ljava/lang/invoke/MemberName;Ljava/lang/Class;IZ)Ljava/lang/invoke/MemberName;", resolve),
    ("objectFieldOffset", "(Ljava/lang/invoke/MemberName;)J", field_offset),
    ("staticFieldOffset", "(Ljava/lang/invoke/MemberName;)J", field_offset),
    ("staticFieldBase", "(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;", static_field_base),
    ("getMemberVMInfo", "(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;", member_info),
    ("setCallSiteTargetNormal", SET_TARGET, set_call_site_target),
    ("setCallSiteTargetVolatile", SET_TARGET, set_call_site_target),
    // No compiled code depends on a call site's target.
    ("clearCallSiteContext", "(Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;)V", nothing),
    // With system assertions on, the JDK compares the constants that the VM lists with its own. This lists none.
    ("getNamedCon", "(I[Ljava/lang/Object;)I", |_, _| Ok(0.into())),
];

/// Makes a `MemberName` stand for a reflected field, method or constructor.
fn init(thread: &Thread, args: Args) -> Result<Value> {
    let (name, reflected) = (thread.non_null(args.object(0))?, thread.non_null(args.object(1))?);
    if Class::of_handle(reflected).name() == "java/lang/reflect/Field" {
        member_name::set_field(thread, name, reflection::field_of(thread, reflected)?, false);
        return Ok(Value::Void);
    }
    let method = reflection::method_of(thread, reflected)?;
    if !method.is_signature_polymorphic() {
        minijvm_linker::link(thread, method.class())?;
        member_name::describe_method(thread, name, method);
    }
    Ok(Value::Void)
}

fn expand(thread: &Thread, args: Args) -> Result<Value> {
    member_name::expand(thread, thread.non_null(args.object(0))?).map(Value::from)
}

fn resolve(thread: &Thread, args: Args) -> Result<Value> {
    let (name, is_speculative) = (thread.non_null(args.object(0))?, args.boolean(3));
    match member_name::resolve(thread, name, args.object(1).map(Class::from_mirror)) {
        Err(_) if is_speculative && throwables::is_pending(thread, errors::LINKAGE) => {
            thread.take_exception();
            Ok(Value::Ref(None))
        }
        outcome => outcome.map(|()| name.into()),
    }
}

fn field_offset(thread: &Thread, args: Args) -> Result<Value> {
    Ok(Value::Long(member_name::field(thread, thread.non_null(args.object(0))?)?.offset() as i64))
}

fn static_field_base(thread: &Thread, args: Args) -> Result<Value> {
    Ok(member_name::field(thread, thread.non_null(args.object(0))?)?.class().mirror(thread.mutator()).into())
}

/// For the JDK's assertions: a field's offset and class, or a method's index and name. The index is negative
/// unless the method dispatches.
fn member_info(thread: &Thread, args: Args) -> Result<Value> {
    let name = thread.non_null(args.object(0))?;
    let (index, holder) = match member_name::target(name) {
        Some(Member::Field(field)) => (field.offset() as i64, member_name::CLASS.object(thread, name)),
        Some(Member::Method(method)) if member_name::dispatches(name) => (method.slot() as i64, Some(name)),
        _ => (-1, Some(name)),
    };
    let index = boxing::boxed(thread, Kind::Long, index.into())?;
    thread.new_object_array(reflection::OBJECT.get(thread)?, &[index, holder]).map(Value::from)
}

fn set_call_site_target(thread: &Thread, args: Args) -> Result<Value> {
    let site = thread.non_null(args.object(0))?;
    site.raw().swap_ref(CALL_SITE_TARGET.offset(), args.object(1).map(|target| target.raw()));
    Ok(Value::Void)
}
