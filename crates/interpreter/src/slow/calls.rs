//! Links the `invoke` instructions, and makes the calls that their handlers could not.
//!
//! A virtual or interface call first becomes an inline cache for its first receiver's type. If another type comes, it
//! becomes a call through a table for good. A cache never names a class that could be unloaded before the code.

use minijvm_classfile::Kind;
use minijvm_classfile::bytecode::{Instruction as Bytecode, Invocation};
use minijvm_heap::{Handle, Root};
use minijvm_loader::{Class, Dispatch, Method, errors};

use super::{Shortcut, Site, at_entry};
use crate::code::{Operation::*, Rewrite};
use crate::constants::{Key, Target};
use crate::execute::{Exit, Start};
use crate::{Result, Trigger, state};

/// One execution of a call that has come to the slow path, and why it has.
#[derive(Clone, Copy)]
struct Call<'thread> {
    site: Site<'thread>,
    exit: Exit,
}

pub(super) fn link_and_call(site: Site, exit: Exit) -> Result<Start> {
    let (thread, class, call) = (site.thread, site.class(), Call { site, exit });
    let (invocation, index) = match site.bytecode() {
        Bytecode::Invoke(invocation, index) => (invocation, index),
        Bytecode::InvokeDynamic(index) => {
            let key = Key::Instruction(site.code.method, site.code.origins[site.index].bci);
            let link = || thread.runtime().host().link_call_site(thread, class, index);
            return call.linked(thread.linked_call(class, key, link)?, false);
        }
        _ => unreachable!("only calls are linked"),
    };
    let resolved = minijvm_linker::method_operand(thread, class, index, invocation)?;
    match invocation {
        _ if resolved.is_signature_polymorphic() => call.polymorphic(resolved, index),
        Invocation::Static => call.of_static(resolved),
        Invocation::Special => {
            call.special(minijvm_linker::select_special(thread, class, site.named_class(index)?, resolved)?)
        }
        Invocation::Virtual => call.dispatched(resolved, None),
        Invocation::Interface => call.dispatched(resolved, Some(site.named_class(index)?)),
    }
}

impl Call<'_> {
    fn receiver(self) -> Result<Class> {
        argument(self.site, 0).map(Class::of_handle)
    }

    /// The best form for a call whose target is known.
    fn direct(self, method: Method) -> Rewrite {
        let (site, is_static) = (self.site, method.is_static());
        let plain = site.rewrite_to(if is_static { CallStatic } else { CallSpecial }).xy(method.bits());
        match Shortcut::of(site.thread, method) {
            Shortcut::Leaf => site.rewrite_to(if is_static { CallLeaf } else { CallLeafSpecial }).xy(method.bits()),
            Shortcut::SquareRoot => site.rewrite_to(InlineSquareRoot),
            Shortcut::EmptyConstructor => site.rewrite_to(InlineConstructor).xy(method.bits()),
            _ => self.getter(method, [InlineGetByte, InlineGetInt, InlineGetLong, InlineGetRef]).unwrap_or(plain),
        }
    }

    fn getter(self, method: Method, [byte, int, long, reference]: [crate::code::Operation; 4]) -> Option<Rewrite> {
        let Shortcut::Getter(kind, offset) = Shortcut::of(self.site.thread, method) else { return None };
        let operation = match kind {
            Kind::Boolean | Kind::Byte => byte,
            Kind::Int | Kind::Float => int,
            Kind::Long | Kind::Double => long,
            Kind::Reference => reference,
            _ => return None,
        };
        Some(self.site.rewrite_to(operation).xy(offset.into()))
    }

    fn of_static(self, method: Method) -> Result<Start> {
        let (site, class) = (self.site, method.class());
        site.thread.initialize(class, Trigger::InvokeStatic)?;
        if class.is_initialized() {
            return Ok(site.resolved(self.direct(method)));
        }
        Ok(site.resolved_for_initializer(class, site.rewrite_to(CallStatic).xy(method.bits())))
    }

    fn special(self, method: Method) -> Result<Start> {
        let (site, class) = (self.site, self.site.class());
        if !class.is_interface() || method.is_constructor() {
            return Ok(site.resolved(self.direct(method)));
        }
        let receiver = self.receiver()?;
        if !receiver.is_subtype_of(class) {
            let (receiver, class) = (receiver.java_name(), class.java_name());
            let message =
                format!("Receiver class {receiver} must be the current class or a subtype of interface {class}");
            return Err(site.thread.throw(errors::ILLEGAL_ACCESS, &message));
        }
        Ok(site.resolved(site.rewrite_to(CallChecked).xy(method.bits()).guard(class.ty().bits())))
    }

    /// `invokevirtual`, or `invokeinterface` through the interface `named`.
    fn dispatched(self, resolved: Method, named: Option<Class>) -> Result<Start> {
        let (site, thread) = (self.site, self.site.thread);
        let receiver = self.receiver()?;
        if let Some(interface) = named.filter(|&interface| !receiver.is_subtype_of(interface)) {
            return Err(minijvm_linker::not_implemented(thread, receiver, interface));
        }
        // Selecting prepares the receiver's class, and only then is the kind of dispatch settled.
        let selected = minijvm_linker::select(thread, receiver, resolved)?;
        let (declaring, guard) = (resolved.class(), named.map_or(0, |interface| interface.ty().bits()));
        let general = match (resolved.dispatch(), named) {
            (Dispatch::Direct, None) => return Ok(site.resolved(self.direct(resolved))),
            (Dispatch::Direct, Some(_)) => {
                return Ok(site.resolved(site.rewrite_to(CallChecked).xy(resolved.bits()).guard(guard)));
            }
            (Dispatch::Virtual(index), None) => site.rewrite_to(CallVirtual).c(index),
            (Dispatch::Virtual(index), Some(_)) => site.rewrite_to(CallVirtualChecked).c(index),
            (Dispatch::Interface(index), _) => {
                let operation =
                    if named.is_none_or(|named| named == declaring) { CallInterface } else { CallInterfaceChecked };
                site.rewrite_to(operation).c(index).xy(declaring.ty().bits().into())
            }
        };
        if self.exit == Exit::Resolve && site.is_outlived_by(receiver) {
            let getter = self.getter(selected, [CachedGetByte, CachedGetInt, CachedGetLong, CachedGetRef]);
            let cache = getter.unwrap_or(site.rewrite_to(CallCached).xy(selected.bits()));
            return Ok(site.resolved(cache.guard(receiver.ty().bits())));
        }
        thread.runtime().patcher.revise(site.code, site.index, general.guard(guard));
        enter(site, selected)
    }

    /// A signature-polymorphic method (JVMS 2.9.3). The JDK builds the others from the five named here.
    fn polymorphic(self, declared: Method, index: u16) -> Result<Start> {
        let (site, thread, host) = (self.site, self.site.thread, self.site.thread.runtime().host());
        let operation = match declared.name() {
            "invokeBasic" => CallHandle,
            "linkToStatic" | "linkToSpecial" => CallMember,
            "linkToVirtual" | "linkToInterface" => CallMemberVirtual,
            _ => {
                let link = || host.link_polymorphic(thread, site.class(), index, declared);
                return self.linked(thread.linked_call(site.class(), Key::Entry(index), link)?, !declared.is_static());
            }
        };
        thread.runtime().member_offsets.set(host.member_layout());
        Ok(site.resolved(site.rewrite_to(operation).c(site.arguments().count().saturating_sub(1) as u16)))
    }

    fn linked(self, Target { method, appendix }: Target, has_receiver: bool) -> Result<Start> {
        let site = self.site;
        site.thread.initialize(method.class(), Trigger::Vm)?;
        let is_leaf = matches!(Shortcut::of(site.thread, method), Shortcut::Leaf);
        let operation = match (has_receiver, appendix.is_some(), is_leaf) {
            (false, false, _) => return Ok(site.resolved(self.direct(method))),
            (false, true, _) => CallAppended,
            (true, false, false) => CallSpecial,
            (true, false, true) => CallLeafSpecial,
            (true, true, false) => CallAppendedSpecial,
            (true, true, true) => CallLeafAppended,
        };
        let rewrite = site.rewrite_to(operation).xy(method.bits());
        Ok(site.resolved(rewrite.c(site.arguments().count() as u16).guard(appendix.map_or(0, Root::bits))))
    }
}

fn argument(site: Site, number: usize) -> Result<Handle> {
    site.thread.non_null(site.value(Kind::Reference, site.arguments().nth(number).unwrap_or(0)).object())
}

/// Does what a call's handler does, for a method that is already selected.
fn enter(site: Site, method: Method) -> Result<Start> {
    let callee = site.callee_frame()?;
    site.arguments().enumerate().for_each(|(slot, bits)| callee.set(slot, bits));
    callee.link(site.ip(), site.fp, Some(method));
    site.thread.stack().set_position(state::entry(method), callee);
    Ok(at_entry(site.thread))
}

/// `linkToVirtual` or `linkToInterface`, where the receiver's table had no entry.
pub(super) fn call_member(site: Site) -> Result<Start> {
    let member = argument(site, site.ip().operand(2).into())?;
    // SAFETY: the handler found a method there, and the member keeps it alive.
    let named = unsafe { Method::from_bits(member.get(site.thread.runtime().member_offsets.get().target)) };
    let receiver = Class::of_handle(argument(site, 0)?);
    if !receiver.is_subtype_of(named.class()) {
        return Err(minijvm_linker::not_implemented(site.thread, receiver, named.class()));
    }
    enter(site, minijvm_linker::select(site.thread, receiver, named)?)
}
