//! The general way to link: resolve what the constant pool names, and pass it to `MethodHandleNatives`.

use minijvm_classfile::{BootstrapMethod, Constant, DynamicRef, Kind, Pool, descriptor};
use minijvm_heap::Handle;
use minijvm_interpreter::{Linked, Result, Thread, Thrown, Value, loadable_constant};
use minijvm_loader::{Class, Method, Revision};

use super::{member_name, reference_kind};
use crate::fields::{JdkMethod, methods};
use crate::reflection::{CLASS_DATA, OBJECT};
use crate::{boxing, jdk, reflection, throwables};

methods! {
    "java/lang/BootstrapMethodError" { NEW_BOOTSTRAP_ERROR = "<init>" "(Ljava/lang/Throwable;)V" }
    "java/lang/invoke/MethodHandleNatives" {
        METHOD_TYPE = "findMethodHandleType" "(Ljava/lang/Class;[Ljava/lang/Class;)Ljava/lang/invoke/MethodType;",
        METHOD_HANDLE = "linkMethodHandleConstant"
            "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/invoke/MethodHandle;",
        METHOD = "linkMethod" "(Ljava/lang/Class;ILjava/lang/Class;Ljava/lang/String;Ljava/lang/Object;\
            [Ljava/lang/Object;)Ljava/lang/invoke/MemberName;",
        CALL_SITE = "linkCallSite" "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;\
            Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;",
        CALL_SITE_WITH_INDEX = "linkCallSite" "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;\
            Ljava/lang/Object;Ljava/lang/Object;[Ljava/lang/Object;)Ljava/lang/invoke/MemberName;",
        CONSTANT = "linkDynamicConstant" "(Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;Ljava/lang/Object;\
            Ljava/lang/Object;)Ljava/lang/Object;",
        CONSTANT_WITH_INDEX = "linkDynamicConstant" "(Ljava/lang/Object;ILjava/lang/Object;Ljava/lang/Object;\
            Ljava/lang/Object;Ljava/lang/Object;)Ljava/lang/Object;",
    }
}

/// An `invokedynamic` or dynamic constant entry, with its bootstrap method.
pub(super) struct Dynamic<'c> {
    pub(super) caller: Class,
    pub(super) revision: Revision,
    pub(super) pool: Pool<'c>,
    pub(super) name: &'c str,
    pub(super) descriptor: &'c str,
    pub(super) bootstrap: BootstrapMethod,
    index: u16,
}

impl<'c> Dynamic<'c> {
    pub(super) fn at(revision: &'c Revision, index: u16) -> Option<Self> {
        let file = revision.file();
        let DynamicRef { bootstrap, name, descriptor } = file.pool().dynamic(index)?;
        Some(Dynamic {
            caller: revision.class(),
            revision: *revision,
            pool: file.pool(),
            name,
            descriptor,
            bootstrap: file.bootstrap_method(bootstrap)?,
            index,
        })
    }

    /// Resolves the bootstrap method, the type and the static arguments, in that order (JVMS 5.4.3.6), and passes
    /// them on.
    fn run<'t>(
        &self,
        thread: &'t Thread,
        [plain, with_index]: [&JdkMethod; 2],
        appendix_box: Option<Handle<'t>>,
    ) -> Result<Value<'t>> {
        // A dynamic constant that is its own argument ends here, in a StackOverflowError.
        thread.check_stack()?;
        let bootstrap = loadable_constant(thread, self.revision, self.bootstrap.method_handle)?;
        let ty = resolve_type(thread, self.caller, self.descriptor)?;
        let static_arguments = self.static_arguments(thread)?;
        let (caller, name) = (self.caller.mirror(thread.mutator()), thread.new_string(self.name)?);
        let mut arguments = vec![caller.into(), bootstrap, name.into(), ty.into(), static_arguments.into()];
        arguments.extend(appendix_box.map(Value::from));
        if !jdk().capabilities.linking_takes_pool_index {
            return plain.call(thread, &arguments);
        }
        arguments.insert(1, Value::Int(self.index.into()));
        with_index.call(thread, &arguments)
    }

    fn static_arguments<'t>(&self, thread: &'t Thread) -> Result<Option<Handle<'t>>> {
        let boxed = |&index: &u16| {
            let value = loadable_constant(thread, self.revision, index)?;
            let kind = match value {
                Value::Ref(object) => return Ok(object),
                Value::Long(_) => Kind::Long,
                Value::Float(_) => Kind::Float,
                Value::Double(_) => Kind::Double,
                _ => self.pool.dynamic(index).map_or(Kind::Int, |constant| Kind::of(constant.descriptor)),
            };
            boxing::boxed(thread, kind, value)
        };
        let arguments = self.bootstrap.arguments.iter().map(boxed).collect::<Result<Vec<_>>>()?;
        (!arguments.is_empty()).then(|| thread.new_object_array(OBJECT.get(thread)?, &arguments)).transpose()
    }
}

/// Wraps the pending exception unless it is an `Error`. The JDK does that for what a bootstrap method throws, but not
/// for what resolving its arguments does.
pub(super) fn as_error(thread: &Thread) -> Thrown {
    if throwables::is_pending(thread, "java/lang/Error") {
        return Thrown;
    }
    throwables::wrap_pending(thread, &NEW_BOOTSTRAP_ERROR)
}

/// Only `-Xverify:none` lets an instruction name the wrong kind of entry.
fn bad_entry(thread: &Thread, caller: Class, index: u16) -> Thrown {
    thread.throw("java/lang/ClassFormatError", &format!("Invalid constant pool index {index} in class file {caller}"))
}

pub(super) fn link_call_site(thread: &Thread, from: Revision, index: u16) -> Result<Linked<'_>> {
    let site = Dynamic::at(&from, index).ok_or_else(|| bad_entry(thread, from.class(), index))?;
    link_with_appendix(thread, |appendix_box| site.run(thread, [&CALL_SITE, &CALL_SITE_WITH_INDEX], Some(appendix_box)))
}

pub(super) fn link_polymorphic(thread: &Thread, from: Revision, index: u16, declared: Method) -> Result<Linked<'_>> {
    let caller = from.class();
    let call = from.pool().member(index).ok_or_else(|| bad_entry(thread, caller, index))?;
    let arguments =
        member_arguments(thread, caller, reference_kind::INVOKE_VIRTUAL, declared.class(), call.name, call.descriptor)?;
    link_with_appendix(thread, |appendix_box| METHOD.call(thread, &[&arguments[..], &[appendix_box.into()]].concat()))
}

/// The JDK answers with a method to call, and stores that method's extra last argument in an array.
fn link_with_appendix<'t>(
    thread: &'t Thread,
    link: impl FnOnce(Handle<'t>) -> Result<Value<'t>>,
) -> Result<Linked<'t>> {
    let appendix_box = thread.new_object_array(OBJECT.get(thread)?, &[None])?;
    let member = thread.non_null(link(appendix_box)?.object())?;
    Ok(Linked { method: member_name::method(thread, member)?, appendix: appendix_box.element(thread.mutator(), 0) })
}

/// Resolves a method type, method handle or dynamic constant (JVMS 5.4.3.5, 5.4.3.6).
pub(crate) fn link_constant(thread: &Thread, from: Revision, index: u16) -> Result<Value<'_>> {
    let (caller, pool) = (from.class(), from.pool());
    let bad = || bad_entry(thread, caller, index);
    match pool.get(index) {
        Some(Constant::MethodType(text)) => {
            if let Some(patch) = patch_of(thread, caller, index) {
                return Ok(patch.into());
            }
            resolve_type(thread, caller, pool.utf8(text).ok_or_else(bad)?).map(Value::from)
        }
        Some(Constant::MethodHandle { kind, reference }) => {
            let member = pool.member(reference).ok_or_else(bad)?;
            let class = minijvm_linker::resolve_class(thread, from, member.class_index)?;
            if kind >= reference_kind::INVOKE_VIRTUAL && member.is_interface != class.is_interface() {
                let message = format!(
                    "Inconsistent constant pool data in classfile for class {class}. Method '{}{}' at index {index} is \
                     {}an interface method reference",
                    member.name,
                    member.descriptor,
                    if member.is_interface { "" } else { "not " }
                );
                return Err(thread.throw("java/lang/IncompatibleClassChangeError", &message));
            }
            // The member comes before the classes in its descriptor, so a wrong descriptor is a missing member.
            let wanted = minijvm_loader::Signature::new(member.name, member.descriptor);
            let user = member_name::Caller { class: caller, is_public_lookup: false };
            member_name::find(thread, Some(user), kind, class, wanted)?;
            METHOD_HANDLE.call(thread, &member_arguments(thread, caller, kind, class, member.name, member.descriptor)?)
        }
        _ => {
            let constant = Dynamic::at(&from, index).ok_or_else(bad)?;
            let value = constant.run(thread, [&CONSTANT, &CONSTANT_WITH_INDEX], None).map_err(|_| as_error(thread))?;
            if Kind::of(constant.descriptor) == Kind::Reference {
                return Ok(value);
            }
            // The JDK has converted the result to the right wrapper.
            value.object().and_then(|boxed| boxing::unbox(thread, boxed)).map(|(_, value)| value).ok_or_else(bad)
        }
    }
}

/// The object that `Unsafe.defineAnonymousClass` was given for an entry of an anonymous class.
fn patch_of(thread: &Thread, class: Class, index: u16) -> Option<Handle<'_>> {
    let (mutator, index) = (thread.mutator(), usize::from(index));
    let patches = class.host().and_then(|_| CLASS_DATA.object(thread, class.mirror(mutator)))?;
    if index < patches.length() { patches.element(mutator, index) } else { None }
}

fn member_arguments<'t>(
    thread: &'t Thread,
    caller: Class,
    kind: u8,
    class: Class,
    name: &str,
    descriptor: &str,
) -> Result<[Value<'t>; 5]> {
    let ty = resolve_type(thread, caller, descriptor)?;
    let mirror = |class: Class| class.mirror(thread.mutator()).into();
    let name = thread.intern_str(name)?;
    Ok([mirror(caller), Value::Int(kind.into()), mirror(class), name.into(), ty.into()])
}

/// The `Class` of a field descriptor, or the `MethodType` of a method descriptor.
fn resolve_type<'t>(thread: &'t Thread, caller: Class, descriptor: &str) -> Result<Handle<'t>> {
    if !descriptor.starts_with('(') {
        return Ok(caller.load_descriptor(thread, descriptor)?.mirror(thread.mutator()));
    }
    let Signature { parameters, result } = Signature::resolve(thread, caller, descriptor)?;
    let parameters = reflection::mirror_array(thread, parameters)?;
    thread.non_null(METHOD_TYPE.call(thread, &[result.mirror(thread.mutator()).into(), parameters.into()])?.object())
}

/// The classes in a method descriptor.
pub(super) struct Signature {
    pub(super) parameters: Vec<Class>,
    pub(super) result: Class,
}

impl Signature {
    /// Resolves each class as if `caller` had a symbolic reference to it (JVMS 5.4.3.5).
    pub(super) fn resolve(thread: &Thread, caller: Class, descriptor: &str) -> Result<Signature> {
        let resolve = |descriptor| {
            let class = caller.load_descriptor(thread, descriptor)?;
            minijvm_linker::check_class_access(thread, caller, class).map(|()| class)
        };
        let parameters = descriptor::parameters(descriptor).map(resolve).collect::<Result<_>>()?;
        Ok(Signature { parameters, result: resolve(descriptor::return_type(descriptor))? })
    }
}
