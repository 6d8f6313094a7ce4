//! What each instruction asks of its resolved operand: the linking exceptions of JVMS 6.5. These are not cached,
//! because instructions of different kinds may share one constant.

use minijvm_classfile::bytecode::Invocation;
use minijvm_loader::{Class, Context, Declaration, Field, Method, Result, Revision, errors};

use super::{resolve_class, resolve_field, resolve_method};

/// From this class file version on (Java 9), only an initializer may store to a final field.
const STRICT_FINAL_STORES: u16 = 53;

/// The field of a `getstatic`, `putstatic`, `getfield` or `putfield` in the method `from`.
pub fn field_operand(
    context: &dyn Context,
    from: Declaration,
    index: u16,
    is_static: bool,
    is_store: bool,
) -> Result<Field> {
    let class = from.method.class();
    let field = resolve_field(context, from.revision, index)?;
    let kind = if is_static { "static" } else { "non-static" };
    let named = || from.file().pool().member(index).map_or("", |member| member.class).replace('/', ".");
    if field.is_static() != is_static {
        let message = format!("Expected {kind} field {}.{}", named(), field.name());
        return Err(context.throw(errors::INCOMPATIBLE_CHANGE, &message));
    }
    if !(is_store && field.is_final()) {
        return Ok(field);
    }
    let initializer = if is_static { "<clinit>" } else { "<init>" };
    let culprit = if field.class() != class {
        format!("class ({class}) than the field's declaring class")
    } else if from.method.name() != initializer && from.file().version().major >= STRICT_FINAL_STORES {
        format!("method ({}) than the initializer method {initializer} ", from.method.name())
    } else {
        return Ok(field);
    };
    let message =
        format!("Update to {kind} final field {}.{} attempted from a different {culprit}", named(), field.name());
    Err(context.throw(errors::ILLEGAL_ACCESS, &message))
}

/// The resolved method of an `invoke` instruction. Which method runs is a matter of selection.
pub fn method_operand(context: &dyn Context, from: Revision, index: u16, invocation: Invocation) -> Result<Method> {
    let method = resolve_method(context, from, index)?;
    let expectation = match invocation {
        _ if method.is_static() == (invocation == Invocation::Static) => return Ok(method),
        Invocation::Static => "Expected static",
        Invocation::Virtual => "Expecting non-static",
        Invocation::Special | Invocation::Interface => "Expected instance not static",
    };
    Err(context.throw(errors::INCOMPATIBLE_CHANGE, &format!("{expectation} method {method}")))
}

/// The class of a `new`.
pub fn new_operand(context: &dyn Context, from: Revision, index: u16) -> Result<Class> {
    let class = resolve_class(context, from, index)?;
    if class.is_abstract() || class.is_interface() {
        return Err(context.throw("java/lang/InstantiationError", &class.java_name()));
    }
    Ok(class)
}
