//! `java.lang.invoke.MethodHandleNatives`

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::fence;

use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};
use minijvm_loader::{Class, errors};

use crate::boxing::boxed;
use crate::fields::fields;
use crate::invoke::member_name::{self, Member};
use crate::reflection::{OBJECT, field_of, method_of};
use crate::throwables;
use crate::typed_natives::{Natives, Rest, natives, nothing};

fields! { "java/lang/invoke/CallSite" { CALL_SITE_TARGET: Object = "target" } }

/// The mode of `MethodHandles.publicLookup`.
const UNCONDITIONAL: i32 = 0x20;

const SET_TARGET: &str = "(Ljava/lang/invoke/CallSite;Ljava/lang/invoke/MethodHandle;)V";

pub(super) const NATIVES: Natives = natives! {
    static "init" "(Ljava/lang/invoke/MemberName;Ljava/lang/Object;)V" => init,
    static "expand" "(Ljava/lang/invoke/MemberName;)V" => member_name::expand,
    static "resolve" "(Ljava/lang/invoke/MemberName;Ljava/lang/Class;IZ)Ljava/lang/invoke/MemberName;" => resolve,
    static "objectFieldOffset" "(Ljava/lang/invoke/MemberName;)J" => field_offset,
    static "staticFieldOffset" "(Ljava/lang/invoke/MemberName;)J" => field_offset,
    static "staticFieldBase" "(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;" => static_field_base,
    static "getMemberVMInfo" "(Ljava/lang/invoke/MemberName;)Ljava/lang/Object;" => member_info,
    static "setCallSiteTargetNormal" SET_TARGET => set_call_site_target,
    static "setCallSiteTargetVolatile" SET_TARGET => set_call_site_target,
    // No compiled code depends on a call site's target.
    static "clearCallSiteContext" "(Ljava/lang/invoke/MethodHandleNatives$CallSiteContext;)V" => nothing,
    // With system assertions on, the JDK compares the constants that the VM lists with its own. This lists none.
    static "getNamedCon" "(I[Ljava/lang/Object;)I" => |_: Rest| 0_i32,
};

/// Makes a `MemberName` stand for a reflected field, method or constructor.
fn init(thread: &Thread, name: Handle, reflected: Handle) -> Result<()> {
    if Class::of_handle(reflected).name() == "java/lang/reflect/Field" {
        member_name::set_field(thread, name, field_of(thread, reflected)?, false);
        return Ok(());
    }
    let method = method_of(thread, reflected)?;
    if !method.is_signature_polymorphic() {
        minijvm_linker::link(thread, method.class())?;
        member_name::describe_method(thread, name, method);
    }
    Ok(())
}

pub(super) fn resolve<'t>(
    thread: &'t Thread,
    name: Handle<'t>,
    caller: Option<Class>,
    lookup_mode: i32,
    is_speculative: bool,
) -> Result<Option<Handle<'t>>> {
    let caller = caller.map(|class| member_name::Caller { class, is_public_lookup: lookup_mode & UNCONDITIONAL != 0 });
    match member_name::resolve(thread, name, caller) {
        Err(_) if is_speculative && throwables::is_pending(thread, errors::LINKAGE) => {
            thread.take_exception();
            Ok(None)
        }
        outcome => outcome.map(|()| Some(name)),
    }
}

fn field_offset(thread: &Thread, name: Handle) -> Result<i64> {
    Ok(member_name::field(thread, name)?.offset() as i64)
}

fn static_field_base<'t>(thread: &'t Thread, name: Handle<'t>) -> Result<Handle<'t>> {
    Ok(member_name::field(thread, name)?.class().mirror(thread.mutator()))
}

/// For the JDK's assertions: a field's offset and class, or a method's index and name. The index is negative
/// unless the method dispatches.
fn member_info<'t>(thread: &'t Thread, name: Handle<'t>) -> Result<Handle<'t>> {
    let (index, holder) = match member_name::target(name) {
        Some(Member::Field(field)) => (field.offset() as i64, member_name::CLASS.object(thread, name)),
        Some(Member::Method(method)) if member_name::dispatches(name) => (method.slot() as i64, Some(name)),
        _ => (-1, Some(name)),
    };
    let index = boxed(thread, Kind::Long, index.into())?;
    thread.new_object_array(OBJECT.get(thread)?, &[index, holder])
}

fn set_call_site_target(site: Handle, target: Option<Handle>) {
    CALL_SITE_TARGET.set_object(site, target);
    // The field is not volatile, but a `VolatileCallSite` treats it so.
    fence(SeqCst);
}
