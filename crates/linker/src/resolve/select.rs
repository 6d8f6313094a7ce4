//! Method selection (JVMS 5.4.6): which method a resolved call runs.

use minijvm_loader::{Class, Context, Method, Result, Thrown, describe_pair, errors};

use super::lookup::{check_method_loaders, in_classes, maximally_specific};
use crate::prepare::{constraints, overridden_by, prepare};

/// The method that `invokevirtual` or `invokeinterface` runs for an instance of `receiver`. It is never abstract.
pub fn select(context: &dyn Context, receiver: Class, resolved: Method) -> Result<Method> {
    prepare(context.mutator(), receiver);
    let holder = resolved.class();
    // Even a final class may declare an abstract method.
    if let Some(selected) = receiver.ty().selected(resolved).filter(|selected| !selected.is_abstract()) {
        return Ok(selected);
    }
    if holder.is_interface() && !receiver.is_subtype_of(holder) {
        return Err(not_implemented(context, receiver, holder));
    }
    let selected = match selection(receiver, resolved) {
        Some(selected) if holder.is_interface() && !selected.is_public() => {
            let message = format!("'{}'", selected.signature().in_java(Some(receiver)));
            return Err(context.throw(errors::ILLEGAL_ACCESS, &message));
        }
        Some(selected) if !selected.is_abstract() => selected,
        selected => return Err(nothing_to_run(context, receiver, resolved, selected)),
    };
    if holder.is_interface() {
        constraints::bind(context, receiver, selected, resolved)?;
        // SAFETY: it was just selected.
        unsafe { receiver.fill_itable(resolved, selected) };
    }
    Ok(selected)
}

/// The search behind [`select`], with no checks: a class's method, which may be abstract, or else the one default.
pub fn selection(receiver: Class, resolved: Method) -> Option<Method> {
    let overrides = |method: &Method| {
        let implements = || resolved.class().is_interface() && method.can_override_directly(resolved);
        *method == resolved || method.is_inheritable() && (implements() || overridden_by(*method).contains(&resolved))
    };
    let in_class = receiver.ancestry().filter_map(|class| class.method_like(resolved)).find(overrides);
    in_class.or_else(|| only_default(receiver, resolved))
}

fn defaults(class: Class, resolved: Method) -> impl Iterator<Item = Method> {
    maximally_specific(class, resolved.signature()).into_iter().filter(|method| !method.is_abstract())
}

fn only_default(class: Class, resolved: Method) -> Option<Method> {
    let mut defaults = defaults(class, resolved);
    defaults.next().filter(|_| defaults.next().is_none())
}

/// The method that `invokespecial` runs (JVMS 6.5), given the class `named` in its reference.
pub fn select_special(context: &dyn Context, from: Class, named: Class, resolved: Method) -> Result<Method> {
    let from = from.host().filter(|_| !from.is_subtype_of(named)).unwrap_or(from);
    if resolved.class() == from && !resolved.is_abstract() || resolved.is_constructor() {
        return Ok(resolved);
    }
    if named.is_interface() && named != from && !from.interfaces().contains(&named) && !from.is_magic_accessor() {
        let method = resolved.signature().in_java(Some(named));
        let message = format!("Interface method reference: '{method}', is in an indirect superinterface of {from}");
        return Err(context.throw(errors::INCOMPATIBLE_CHANGE, &message));
    }
    // A call to any superclass starts at the direct one, which may have gained the method since it was compiled.
    let is_super_call = |superclass: &Class| !named.is_interface() && superclass.is_subtype_of(named);
    let start = from.superclass().filter(is_super_call).unwrap_or(named);
    let instance_method = |class: Class| class.method_like(resolved).filter(|method| !method.is_static());
    let in_class = match start.is_interface() {
        true => in_classes(start, resolved.signature()).filter(|method| !method.is_static()),
        false => start.ancestry().find_map(instance_method),
    };
    match in_class.or_else(|| only_default(start, resolved)) {
        Some(selected) if !selected.is_abstract() => check_method_loaders(context, from, selected).map(|()| selected),
        selected => Err(conflict(context, start, resolved, selected).unwrap_or_else(|| {
            let message = format!("'{}'", resolved.signature().in_java(Some(named)));
            context.throw(errors::ABSTRACT_METHOD, &message)
        })),
    }
}

/// Throws if nothing was selected because several default methods compete.
fn conflict(context: &dyn Context, class: Class, resolved: Method, selected: Option<Method>) -> Option<Thrown> {
    let rivals: Vec<_> = defaults(class, resolved).map(|m| format!("{}.{}", m.class().name(), m.name())).collect();
    if selected.is_some() || rivals.len() < 2 {
        return None;
    }
    Some(context.throw(errors::INCOMPATIBLE_CHANGE, &format!("Conflicting default methods: {}", rivals.join(" "))))
}

#[cold]
fn nothing_to_run(context: &dyn Context, receiver: Class, resolved: Method, selected: Option<Method>) -> Thrown {
    conflict(context, receiver, resolved, selected).unwrap_or_else(|| {
        let (holder, modifier) = (resolved.class(), if resolved.is_abstract() { "abstract " } else { "" });
        let mut message = format!(
            "Receiver class {receiver} does not define or inherit an implementation of the resolved method \
             '{modifier}{}' of {} {holder}.",
            resolved.signature().in_java(None),
            holder.noun(),
        );
        if let Some(selected) = selected.filter(|&selected| selected != resolved) {
            message +=
                &format!(" Selected method is 'abstract {}'.", selected.signature().in_java(Some(selected.class())));
        }
        context.throw(errors::ABSTRACT_METHOD, &message)
    })
}

/// Throws the error for an `invokeinterface` whose receiver lacks the interface.
#[cold]
pub fn not_implemented(context: &dyn Context, receiver: Class, interface: Class) -> Thrown {
    let message = format!("Class {receiver} does not implement the requested interface {interface}");
    context.throw(errors::INCOMPATIBLE_CHANGE, &message)
}

/// The message of a `ClassCastException`. It names both loaders, which tells apart two classes of one name.
pub fn cast_failure(context: &dyn Context, from: Class, to: Class) -> String {
    format!("class {from} cannot be cast to class {to} ({})", describe_pair(context, from, to, false))
}
