//! Access control (JVMS 5.4.4).

use minijvm_classfile::Access;
use minijvm_loader::{Class, Context, Resolved, Result, Thrown, errors};

use super::{message_of, peek_class, resolve_class};

/// Throws `IllegalAccessError` unless `from` may name `class`.
pub fn check_class_access(context: &dyn Context, from: Class, class: Class) -> Result<()> {
    from.check_access_to(class).map_err(|why| context.throw(errors::ILLEGAL_ACCESS, &why.message(context, from, class)))
}

/// Whether `from` may use a member that `holder` declares and that it reached through the class `named`.
pub(super) fn is_accessible(
    context: &dyn Context,
    from: Class,
    named: Class,
    holder: Class,
    access: Access,
) -> Result<bool> {
    if access.contains(Access::PUBLIC) || from == holder || from.is_magic_accessor() {
        return Ok(true);
    }
    if access.contains(Access::PRIVATE) {
        return Ok(nest_host(context, from)? == nest_host(context, holder)?);
    }
    let is_inherited = access.contains(Access::PROTECTED)
        && from.is_subtype_of(holder)
        && (access.contains(Access::STATIC) || from.is_subtype_of(named) || named.is_subtype_of(from));
    if is_inherited || from.shares_package_with(holder) {
        return Ok(true);
    }
    from.host().map_or(Ok(false), |host| is_accessible(context, host, named, holder, access))
}

/// The host of a class's nest. A class whose claimed host is missing or disowns it is its own host.
pub fn nest_host(context: &dyn Context, class: Class) -> Result<Class> {
    if let Some(&host) = class.known_nest_host().get() {
        return Ok(host);
    }
    let claimed = class.revision().and_then(|from| Some(resolve_class(context, from, from.file().nest_host()?)));
    let host = match claimed {
        Some(Ok(host)) if host.shares_package_with(class) && lists_member(host, class) => host,
        Some(Err(Thrown)) => {
            let exception = context.take_exception().ok_or(Thrown)?;
            if context.registry().is_instance(exception, "java/lang/VirtualMachineError") {
                return Err(context.throw_object(exception));
            }
            class
        }
        _ => class,
    };
    Ok(*class.known_nest_host().get_or_init(|| host))
}

/// Why a class is not in the nest that it claims, if that has been found.
pub(super) fn nest_problem(context: &dyn Context, class: Class) -> Option<String> {
    let from = class.revision().filter(|_| !class.is_hidden() && class.known_nest_host().get() == Some(&class))?;
    let index = from.file().nest_host()?;
    let Some(host) = peek_class(from, index) else {
        let host = from.pool().class_name(index)?.replace('/', ".");
        let Resolved::Failure(failure) = from.resolved(index)? else { return None };
        let failure = failure.get(context.mutator())?;
        let (error, message) = (Class::of_handle(failure), message_of(context, failure));
        return Some(format!("Nest host resolution of {class} with host {host} failed: {error}: {message}"));
    };
    let reason = match host.shares_package_with(class) {
        true => "current type is not listed as a nest member",
        false => "types are in different packages",
    };
    let [class, host] = [class, host].map(|class| format!("{class} (loader: {})", class.loader().describe(context)));
    Some(format!("Type {class} is not a nest member of type {host}: {reason}"))
}

fn lists_member(host: Class, member: Class) -> bool {
    let file = host.file().filter(|_| !host.is_hidden());
    file.is_some_and(|file| file.nest_members().any(|index| file.pool().class_name(index) == Some(member.name())))
}
