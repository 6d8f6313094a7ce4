//! Resolution (JVMS 5.4.3): from a constant pool entry to the class, field or method that it names.

pub(crate) mod access;
pub(crate) mod lookup;
pub(crate) mod operand;
pub(crate) mod select;

use minijvm_classfile::{Constant, Pool};
use minijvm_heap::{Handle, Root};
use minijvm_loader::{Class, Context, Event, Field, Method, Resolved, Result, Revision, Thrown, errors, text};

use self::access::check_class_access;
use self::lookup::{admit_field, admit_method, lookup_field, lookup_method};

/// The class that entry `index` of `from` has resolved to, if it has.
#[inline]
pub fn peek_class(from: Revision, index: u16) -> Option<Class> {
    if let Resolved::Class(class) = from.resolved(index)? { Some(class) } else { None }
}

#[inline]
pub fn peek_field(from: Revision, index: u16) -> Option<Field> {
    if let Resolved::Field(field) = from.resolved(index)? { Some(field) } else { None }
}

#[inline]
pub fn peek_method(from: Revision, index: u16) -> Option<Method> {
    if let Resolved::Method(method) = from.resolved(index)? { Some(method) } else { None }
}

/// JVMS 5.4.3.1.
pub fn resolve_class(context: &dyn Context, from: Revision, index: u16) -> Result<Class> {
    resolve(context, from, index, peek_class, |pool| {
        // A hidden class is known to no loader, but it knows itself.
        if from.file().this_index() == index {
            return Ok(Resolved::Class(from.class()));
        }
        let name = pool.class_name(index).ok_or_else(|| wrong_entry(context, from, index))?;
        let class = from.class().load_named(context, name)?;
        check_class_access(context, from.class(), class).map(|()| Resolved::Class(class))
    })
}

/// JVMS 5.4.3.2.
fn resolve_field(context: &dyn Context, from: Revision, index: u16) -> Result<Field> {
    resolve(context, from, index, peek_field, |pool| {
        let (class, [name, descriptor]) = member_at(context, from, pool, index)?;
        match from.hint(index) {
            Some(Resolved::Field(field)) if field.class() == class => admit_field(context, from.class(), class, field),
            _ => lookup_field(context, Some(from.class()), class, text(pool, name), text(pool, descriptor)),
        }
        .map(Resolved::Field)
    })
}

/// JVMS 5.4.3.3 and 5.4.3.4. A signature polymorphic reference gives the native method that is declared for it.
pub fn resolve_method(context: &dyn Context, from: Revision, index: u16) -> Result<Method> {
    resolve(context, from, index, peek_method, |pool| {
        let (class, texts) = member_at(context, from, pool, index)?;
        if let Some(Resolved::Method(method)) = from.hint(index)
            && method.class() == class
            && !method.is_deleted()
        {
            return admit_method(context, Some(from.class()), class, method).map(Resolved::Method);
        }
        let [name, descriptor] = texts.map(|index| text(pool, index));
        let is_interface = matches!(pool.get(index), Some(Constant::InterfaceMethod { .. }));
        lookup_method(context, Some(from.class()), class, name, descriptor, is_interface).map(Resolved::Method)
    })
}

/// The class in a field or method reference, and the indexes of its name and descriptor.
fn member_at(context: &dyn Context, from: Revision, pool: Pool, index: u16) -> Result<(Class, [u16; 2])> {
    let Some(
        Constant::Field { class, name_and_type }
        | Constant::Method { class, name_and_type }
        | Constant::InterfaceMethod { class, name_and_type },
    ) = pool.get(index)
    else {
        return Err(wrong_entry(context, from, index));
    };
    let Some(Constant::NameAndType { name, descriptor }) = pool.get(name_and_type) else {
        return Err(wrong_entry(context, from, index));
    };
    Ok((resolve_class(context, from, class)?, [name, descriptor]))
}

/// Makes the first attempt to resolve an entry. Its outcome stands for every later one, even a `LinkageError`.
#[inline]
fn resolve<T>(
    context: &dyn Context,
    from: Revision,
    index: u16,
    peek: fn(Revision, u16) -> Option<T>,
    attempt: impl FnOnce(Pool) -> Result<Resolved>,
) -> Result<T> {
    if from.resolved(index).is_none() && usize::from(index) < from.pool().len() {
        match attempt(from.pool()) {
            Ok(outcome) => {
                // SAFETY: the loader of `from` keeps alive what it was asked for.
                unsafe { from.record_resolved(index, outcome) };
                context.report(Event::Resolved(from, index));
            }
            Err(Thrown) => record_failure(context, from, index)?,
        }
    }
    peek(from, index).ok_or_else(|| match from.resolved(index) {
        Some(Resolved::Failure(first)) => throw_again(context, first),
        _ => wrong_entry(context, from, index),
    })
}

/// Leaves the pending exception pending, unless another thread's outcome was recorded first.
#[cold]
fn record_failure(context: &dyn Context, from: Revision, index: u16) -> Result<()> {
    let exception = context.take_exception().ok_or(Thrown)?;
    if context.registry().is_instance(exception, errors::LINKAGE) {
        let ours = from.class().owner().root(Some(exception));
        // SAFETY: the root goes with the class.
        let recorded = unsafe { from.record_resolved(index, Resolved::Failure(ours)) };
        if !matches!(recorded, Resolved::Failure(first) if first == ours) {
            return Ok(());
        }
    }
    Err(context.throw_object(exception))
}

/// Throws a like error with a fresh stack trace. One whose class isn't the JDK's is thrown again as it is.
#[cold]
fn throw_again(context: &dyn Context, first: Root) -> Thrown {
    let first = first.get(context.mutator()).expect("a failure is recorded with its exception");
    let class = Class::of_handle(first);
    if !(class.loader().is_boot() && class.is_from_jdk()) {
        return context.throw_object(first);
    }
    let message = message_of(context, first);
    match field_of(context, first, "cause").filter(|cause| !cause.same(first)) {
        Some(cause) => context.throw_caused(class.name(), &message, cause),
        None => context.throw(class.name(), &message),
    }
}

fn message_of(context: &dyn Context, exception: Handle) -> String {
    field_of(context, exception, "detailMessage").map(|message| context.read_string(message)).unwrap_or_default()
}

fn field_of<'c>(context: &'c dyn Context, exception: Handle, name: &str) -> Option<Handle<'c>> {
    let field = context.registry().well_known().throwable.declared_field(name)?;
    field.of_objects()?.object(context.mutator(), exception)
}

/// Only code that wasn't verified gets here.
#[cold]
fn wrong_entry(context: &dyn Context, from: Revision, index: u16) -> Thrown {
    context.throw(errors::VERIFY, &format!("Illegal type at constant pool entry {index} in class {}", from.class()))
}
