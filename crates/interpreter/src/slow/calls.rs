//! Links the `invoke` instructions, and makes the calls that their handlers could not.
//!
//! A virtual or interface call first becomes an inline cache for its first receiver's type. If another type comes, it
//! becomes a call through a table for good. A cache never names a class that could be unloaded before the code.

use std::sync::atomic::Ordering::Acquire;

use minijvm_classfile::Kind;
use minijvm_classfile::bytecode::{Instruction as Bytecode, Invocation};
use minijvm_heap::{Handle, Root};
use minijvm_loader::{Class, Dispatch, Method, errors};

use super::{Site, at_entry, shortcut};
use crate::code::{Operation, Operation::*, Premise, Rewrite};
use crate::constants::{Key, Target, linked_call};
use crate::execute::{Exit, Start};
use crate::method_state::Shortcut;
use crate::{Result, Trigger, method_state};

/// The operations that do a getter's work, for a field of 1, 4 and 8 bytes, and for a reference.
type Getters = [Operation; 4];

const INLINE_GET: Getters = [InlineGetByte, InlineGetInt, InlineGetLong, InlineGetRef];
const INLINE_VOLATILE_GET: Getters =
    [InlineGetVolatileByte, InlineGetVolatileInt, InlineGetVolatileLong, InlineGetVolatileRef];
const CACHED_GET: Getters = [CachedGetByte, CachedGetInt, CachedGetLong, CachedGetRef];

/// One execution of a call that has come to the slow path, and why it has.
#[derive(Clone, Copy)]
struct Call<'thread> {
    site: Site<'thread>,
    exit: Exit,
}

pub(super) fn link_and_call(site: Site, exit: Exit) -> Result<Start> {
    let (thread, from, call) = (site.thread, site.revision(), Call { site, exit });
    let (invocation, index) = match site.bytecode() {
        Bytecode::Invoke(invocation, index) => (invocation, index),
        Bytecode::InvokeDynamic(index) => {
            let key = Key::Instruction(site.method(), site.code.origins[site.index].bci);
            let link = || thread.runtime().host().link_call_site(thread, from, index);
            return call.linked(linked_call(thread, (from, index), key, link)?, false);
        }
        _ => unreachable!("only calls are linked"),
    };
    let resolved = minijvm_linker::method_operand(thread, from, index, invocation)?;
    match invocation {
        _ if resolved.is_signature_polymorphic() => call.polymorphic(resolved, index),
        Invocation::Static => call.of_static(resolved),
        Invocation::Special => {
            call.special(minijvm_linker::select_special(thread, site.class(), site.named_class(index)?, resolved)?)
        }
        Invocation::Virtual => call.dispatched(resolved, None),
        Invocation::Interface => call.dispatched(resolved, Some(site.named_class(index)?)),
    }
}

impl Call<'_> {
    fn receiver(self) -> Result<Class> {
        argument(self.site, 0).map(Class::of_handle)
    }

    /// Resolves a call whose target is known to its best form.
    fn direct(self, method: Method) -> Start {
        let (site, is_static) = (self.site, method.is_static());
        let shortcut = match shortcut::of(site.thread, method) {
            Shortcut::Leaf => {
                Some(site.rewrite_to(if is_static { CallLeaf } else { CallLeafSpecial }).xy(method.bits()))
            }
            Shortcut::SquareRoot => Some(site.rewrite_to(InlineSquareRoot)),
            Shortcut::EmptyConstructor => {
                shortcut::skipped_with(method)
                    .for_each(|it| site.code.assume(Premise::Behaviour(it), Some(site.index)));
                Some(site.rewrite_to(InlineConstructor).xy(method.bits()))
            }
            Shortcut::Getter { kind, offset, is_volatile } => {
                self.getter(if is_volatile { INLINE_VOLATILE_GET } else { INLINE_GET }, kind, offset)
            }
            Shortcut::None | Shortcut::Substitute(_) => None,
        };
        match shortcut {
            Some(rewrite) => site.resolved_assuming(Premise::Behaviour(method), rewrite),
            None => site.resolved(site.rewrite_to(if is_static { CallStatic } else { CallSpecial }).xy(method.bits())),
        }
    }

    /// Resolves a call to an inline cache.
    fn cached(self, receiver: Class, selected: Method) -> Start {
        let (site, guard) = (self.site, receiver.ty().bits());
        if let Shortcut::Getter { kind, offset, is_volatile: false } = shortcut::of(site.thread, selected)
            && let Some(getter) = self.getter(CACHED_GET, kind, offset)
        {
            return site.resolved_assuming(Premise::Behaviour(selected), getter.guard(guard));
        }
        site.resolved(site.rewrite_to(CallCached).xy(selected.bits()).guard(guard))
    }

    fn getter(self, [byte, int, long, reference]: Getters, kind: Kind, offset: u32) -> Option<Rewrite> {
        let operation = match kind {
            Kind::Boolean | Kind::Byte => byte,
            Kind::Int | Kind::Float => int,
            Kind::Long | Kind::Double => long,
            Kind::Reference => reference,
            _ => return None,
        };
        Some(self.site.rewrite_to(operation).x(offset))
    }

    fn of_static(self, method: Method) -> Result<Start> {
        let (site, class) = (self.site, method.class());
        site.thread.initialize(class, Trigger::InvokeStatic)?;
        if class.is_initialized() {
            return Ok(self.direct(method));
        }
        Ok(site.resolved_for_initializer(class, site.rewrite_to(CallStatic).xy(method.bits())))
    }

    fn special(self, method: Method) -> Result<Start> {
        let (site, class) = (self.site, self.site.class());
        if !class.is_interface() || method.is_constructor() {
            return Ok(self.direct(method));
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
        // Where the table's own interface is not the one to check for, the call needs `x` too. So it gets no cache.
        let needs_two_interfaces = declaring.is_interface() && named.is_some_and(|named| named != declaring);
        let general = match (resolved.dispatch(), named) {
            (Dispatch::Direct, None) => return Ok(self.direct(resolved)),
            (Dispatch::Direct, Some(_)) => {
                return Ok(site.resolved(site.rewrite_to(CallChecked).xy(resolved.bits()).guard(guard)));
            }
            (Dispatch::Virtual(index), None) => site.rewrite_to(CallVirtual).number(index),
            (Dispatch::Virtual(index), Some(_)) => site.rewrite_to(CallVirtualChecked).number(index).guard(guard),
            (Dispatch::Interface(index), _) if needs_two_interfaces => {
                site.rewrite_to(CallInterfaceChecked).number(index).x(declaring.ty().bits()).guard(guard)
            }
            (Dispatch::Interface(index), _) => {
                site.rewrite_to(CallInterface).number(index).guard(declaring.ty().bits())
            }
        };
        if self.exit == Exit::Resolve && site.code.is_outlived_by(receiver) && !needs_two_interfaces {
            return Ok(self.cached(receiver, selected));
        }
        site.revise(general);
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
                let link = || host.link_polymorphic(thread, site.revision(), index, declared);
                let target = linked_call(thread, (site.revision(), index), Key::Entry(index), link)?;
                return self.linked(target, !declared.is_static());
            }
        };
        thread.runtime().member_offsets.set(host.member_layout(thread)?);
        Ok(site.resolved(site.rewrite_to(operation).number(site.arguments().count().saturating_sub(1) as u16)))
    }

    fn linked(self, Target { method, appendix }: Target, has_receiver: bool) -> Result<Start> {
        let site = self.site;
        site.thread.initialize(method.class(), Trigger::Vm)?;
        let operation = match (has_receiver, appendix) {
            (false, None) => return Ok(self.direct(method)),
            (false, Some(_)) => CallAppended,
            (true, None) => CallSpecial,
            (true, Some(_)) => CallAppendedSpecial,
        };
        let rewrite = site.rewrite_to(operation).xy(method.bits());
        Ok(site.resolved(rewrite.number(site.arguments().count() as u16).guard(appendix.map_or(0, Root::bits))))
    }
}

fn argument(site: Site<'_>, number: usize) -> Result<Handle<'_>> {
    site.thread.non_null(site.value(Kind::Reference, site.arguments().nth(number).unwrap_or(0)).object())
}

/// Does what a call's handler does, for a method that is already selected.
fn enter(site: Site, method: Method) -> Result<Start> {
    let callee = site.callee_frame();
    site.thread.check_room(callee)?;
    site.arguments().enumerate().for_each(|(slot, bits)| callee.set(slot, bits));
    callee.link(site.ip(), site.fp, Some(method));
    site.thread.stack.set_position(method_state::entry(method), callee);
    Ok(at_entry(site.thread))
}

/// `linkToVirtual` or `linkToInterface`, where the receiver's table had no entry.
pub(super) fn call_member(site: Site) -> Result<Start> {
    let member = argument(site, site.ip().cell().number().into())?;
    // SAFETY: the handler found a method there, and the member keeps it alive.
    let named =
        unsafe { Method::from_bits(member.raw().load(site.thread.runtime().member_offsets.get().target, Acquire)) };
    let receiver = Class::of_handle(argument(site, 0)?);
    if !receiver.is_subtype_of(named.class()) {
        return Err(minijvm_linker::not_implemented(site.thread, receiver, named.class()));
    }
    enter(site, minijvm_linker::select(site.thread, receiver, named)?)
}
