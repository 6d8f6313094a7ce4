//! Links the call sites that `javac` emits without `java.lang.invoke`, by writing a small hidden class for each.
//!
//! A site qualifies when its bootstrap method is the JDK's own and its arguments are plainly valid. The class then
//! does what the bootstrap method's result would have done, and loads, initializes and calls the same things in the
//! same order. Each linker here returns `None` for anything else, which leaves the verdict to the JDK.

mod assembler;
mod class_writer;
mod concat;
mod lambda;
mod record;
mod reflection;
mod type_switch;

use std::sync::LazyLock;

use minijvm_classfile::{Constant, MemberRef};
use minijvm_interpreter::{Intrinsic, Linked, NativeFn, Result, Thread};
use minijvm_loader::{Class, Method, Revision};

use super::general::{Dynamic, Signature};
use super::reference_kind::INVOKE_STATIC;
use crate::{jdk, stand_ins};

/// What every bootstrap method's descriptor begins with.
const LOOKUP_AND_NAME: &str = "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;";

/// The name of the native method that is generated for each call of `MethodHandle.linkToNative`.
pub(crate) const DOWNCALL: &str = "<downcall>";

type Linker = for<'t> fn(&'t Thread, &Dynamic) -> Result<Option<Linked<'t>>>;

/// Class, name, the rest of the descriptor, and the linker that stands in for the method.
const BOOTSTRAP_METHODS: [(&str, &str, &str, Linker); 5] = [
    (
        "java/lang/invoke/LambdaMetafactory",
        "metafactory",
        "Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodType;Ljava/lang/invoke/MethodHandle;\
         Ljava/lang/invoke/MethodType;)Ljava/lang/invoke/CallSite;",
        lambda::link,
    ),
    (
        "java/lang/invoke/LambdaMetafactory",
        "altMetafactory",
        "Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;",
        lambda::link_with_options,
    ),
    (concat::FACTORY, concat::BOOTSTRAP_NAME, concat::BOOTSTRAP_REST, concat::link),
    (
        "java/lang/runtime/ObjectMethods",
        "bootstrap",
        "Ljava/lang/invoke/TypeDescriptor;Ljava/lang/Class;Ljava/lang/String;[Ljava/lang/invoke/MethodHandle;)\
         Ljava/lang/Object;",
        record::link,
    ),
    (
        "java/lang/runtime/SwitchBootstraps",
        "typeSwitch",
        "Ljava/lang/invoke/MethodType;[Ljava/lang/Object;)Ljava/lang/invoke/CallSite;",
        type_switch::link,
    ),
];

/// `-Dminijvm.directLinking=false` sends every site the general way, to compare the two.
static ENABLED: LazyLock<bool> = LazyLock::new(|| jdk().options.property("minijvm.directLinking") != Some("false"));

pub(super) fn link_call_site(thread: &Thread, from: Revision, index: u16) -> Result<Option<Linked<'_>>> {
    let caller = from.class();
    let Some(site) = Dynamic::at(&from, index).filter(|_| *ENABLED && stand_ins::are_allowed()) else {
        return Ok(None);
    };
    let Some((INVOKE_STATIC, _, bootstrap)) = site.method_handle(site.bootstrap.method_handle) else { return Ok(None) };
    let wanted = (bootstrap.class, bootstrap.name, bootstrap.descriptor.strip_prefix(LOOKUP_AND_NAME));
    let known = BOOTSTRAP_METHODS.iter().find(|&&(class, name, rest, _)| (class, name, Some(rest)) == wanted);
    let Some(&(.., link)) = known.filter(|_| !bootstrap.is_interface) else { return Ok(None) };
    // Only the JDK can define classes in `java.*`, but a loader of the program's may refuse this one, or log it.
    if caller.loader().object(thread.mutator()).is_some_and(|loader| !Class::of_handle(loader).is_from_jdk()) {
        minijvm_linker::resolve_class(thread, from, bootstrap.class_index)?;
    }
    let linked = link(thread, &site)?;
    if linked.is_none() {
        log::debug!("{caller}: {} for {}{} takes the general way", bootstrap.name, site.name, site.descriptor);
    }
    Ok(linked)
}

pub(super) fn link_polymorphic(thread: &Thread, from: Revision, index: u16) -> Result<Option<Linked<'_>>> {
    // The classes written here are hidden, and make such calls only when they want the general way.
    let (caller, call) = (from.class(), from.pool().member(index));
    match call.filter(|_| *ENABLED && !caller.is_hidden()) {
        Some(call) => reflection::link(thread, caller, call),
        None => Ok(None),
    }
}

/// Links a call of `linkToNative` to a native method with the call's own descriptor.
pub(super) fn link_to_native(thread: &Thread, from: Revision, index: u16) -> Result<Linked<'_>> {
    let (caller, call) = (from.class(), from.pool().member(index).expect("the reference has been resolved"));
    let mut class = class_writer::ClassWriter::beside(caller, "$$Downcall");
    class.native_method(DOWNCALL, call.descriptor);
    Ok(class_writer::entry_of(class.define(thread, caller)?, None).expect("the class has a method"))
}

// The methods that generated classes hand to the VM have names in angle brackets, which no class file can use.

pub(crate) fn find_native(method: Method) -> Option<NativeFn> {
    if method.name() == concat::JOIN { Some(concat::join) } else { reflection::find_native(method) }
}

pub(crate) fn find_intrinsic(method: Method) -> Option<Intrinsic> {
    match method.name() {
        concat::JOIN => Some(Intrinsic::Leaf(concat::join_quickly)),
        reflection::IS_MOUNTED => Some(Intrinsic::Leaf(|_, _| Some(minijvm_continuations::is_mounted().into()))),
        // It gives a hot method handle a class of its own for a compiler to specialize.
        "checkCustomized" if method.class().name() == "java/lang/invoke/Invokers" => {
            Some(Intrinsic::Leaf(|_, _| Some(0)))
        }
        _ if method.class().name() == reflection::FACTORY && method.class().is_from_jdk() && *ENABLED => {
            reflection::substitute(method).map(Intrinsic::Substitute)
        }
        _ => None,
    }
}

impl<'c> Dynamic<'c> {
    /// A method handle entry's kind, and the index and text of its reference.
    fn method_handle(&self, index: u16) -> Option<(u8, u16, MemberRef<'c>)> {
        let Constant::MethodHandle { kind, reference } = self.pool.get(index)? else { return None };
        Some((kind, reference, self.pool.member(reference)?))
    }

    fn method_type(&self, index: u16) -> Option<&'c str> {
        let Constant::MethodType(descriptor) = self.pool.get(index)? else { return None };
        self.pool.utf8(descriptor)
    }

    /// The index of a string entry's text.
    fn string(&self, index: u16) -> Option<u16> {
        let Constant::String(text) = self.pool.get(index)? else { return None };
        Some(text)
    }
}

/// Loads the classes in a descriptor, as making its `MethodType` would. For the JDK's own code that cannot fail.
fn resolve_descriptor(thread: &Thread, caller: Class, descriptor: &str) -> Result<()> {
    if caller.is_from_jdk() { Ok(()) } else { Signature::resolve(thread, caller, descriptor).map(drop) }
}
