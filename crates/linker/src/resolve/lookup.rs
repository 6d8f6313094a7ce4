//! Finding a field or method by name in a resolved class. With a class `from`, access and loaders are checked too.

use minijvm_classfile::{Access, descriptor};
use minijvm_loader::{Class, Context, Field, Method, Result, Signature, Thrown, describe_class, describe_pair, errors};
use smallvec::SmallVec;

use super::access::{is_accessible, nest_problem};
use crate::prepare::constraints::violation;
use crate::prepare::prepare;

/// JVMS 5.4.3.2.
pub fn lookup_field(
    context: &dyn Context,
    from: Option<Class>,
    class: Class,
    name: &str,
    descriptor: &str,
) -> Result<Field> {
    let field =
        class.find_typed_field(name, descriptor).ok_or_else(|| missing_field(context, class, name, descriptor))?;
    from.map_or(Ok(field), |from| admit_field(context, from, class, field))
}

/// The steps that follow the search.
pub(super) fn admit_field(context: &dyn Context, from: Class, class: Class, field: Field) -> Result<Field> {
    let holder = field.class();
    if !is_accessible(context, from, class, holder, field.access())? {
        return Err(inaccessible(context, from, holder, field.access(), &format!("field {field}")));
    }
    check_field_loaders(context, from, field)?;
    Ok(field)
}

/// The loading constraint of JVMS 5.3.4, for a reference from `from` to `field`.
pub fn check_field_loaders(context: &dyn Context, from: Class, field: Field) -> Result<()> {
    let holder = field.class();
    if from.loader() == holder.loader() {
        return Ok(());
    }
    context.registry().constrain(field.descriptor(), [from.loader(), holder.loader()]).map_err(|conflict| {
        let name = field.name();
        let message = format!(
            "loader constraint violation: when resolving field \"{name}\" of type {conflict}, the class loader {} of the \
             current class, {from}, and the class loader {} for the field's defining {}, {holder}, have different \
             Class objects for type {conflict} ({})",
            from.loader().describe(context),
            holder.loader().describe(context),
            holder.noun(),
            [from, holder].map(|class| describe_class(context, class, true)).join("; "),
            conflict = conflict.replace('/', "."),
        );
        context.throw(errors::LINKAGE, &message)
    })
}

/// JVMS 5.4.3.3, or 5.4.3.4 if `is_interface`. The method's class is prepared, so its dispatch is known.
pub fn lookup_method(
    context: &dyn Context,
    from: Option<Class>,
    class: Class,
    name: &str,
    descriptor: &str,
    is_interface: bool,
) -> Result<Method> {
    let signature = Signature::new(name, descriptor);
    if class.is_interface() != is_interface {
        return Err(wrong_kind_of_class(context, class, signature));
    }
    let method = in_classes(class, signature)
        .or_else(|| polymorphic_method(class, name))
        .or_else(|| best_of(&maximally_specific(class, signature)))
        .ok_or_else(|| missing_method(context, class, name, descriptor))?;
    if method.class() != class && name == "<init>" {
        let message = format!("{class}: method '{}' not found", signature.in_java(None));
        return Err(context.throw(errors::NO_SUCH_METHOD, &message));
    }
    admit_method(context, from, class, method)
}

/// The steps that follow the search.
pub(super) fn admit_method(context: &dyn Context, from: Option<Class>, class: Class, method: Method) -> Result<Method> {
    prepare(context.mutator(), method.class());
    if let Some(from) = from {
        check_method_access(context, from, class, method)?;
        check_method_loaders(context, from, method)?;
    }
    Ok(method)
}

/// JVMS 5.4.4, for a reference from `from` to a method of `named`.
pub fn check_method_access(context: &dyn Context, from: Class, named: Class, method: Method) -> Result<()> {
    let holder = method.class();
    let is_array_clone = named.is_array() && method.name() == "clone";
    if !is_array_clone && !is_accessible(context, from, named, holder, method.access())? {
        return Err(inaccessible(context, from, holder, method.access(), &format!("method {method}")));
    }
    Ok(())
}

/// The loading constraints of JVMS 5.3.4, for a reference from `from` to `method`.
pub fn check_method_loaders(context: &dyn Context, from: Class, method: Method) -> Result<()> {
    let holder = method.class();
    if from.loader() == holder.loader() {
        return Ok(());
    }
    context.registry().constrain(method.descriptor(), [from.loader(), holder.loader()]).map_err(|name| {
        let conflict = format!(
            ": when resolving {}method {method} the class loader {} of the current class, {from}, and the class loader \
             {} for the method's defining class, {holder},",
            if holder.is_interface() { "interface " } else { "" },
            from.loader().describe(context),
            holder.loader().describe(context),
        );
        violation(context, &conflict, name, [from, holder])
    })
}

fn polymorphic_method(class: Class, name: &str) -> Option<Method> {
    let holder = class.ancestry().find(|class| class.has_polymorphic_methods())?;
    holder.methods().find(|method| method.is_signature_polymorphic() && method.name() == name)
}

/// The nearest declaration in `class` or a superclass. An interface gets only `Object`'s public instance methods.
pub(super) fn in_classes(class: Class, signature: Signature<'_>) -> Option<Method> {
    let found = class.ancestry().find_map(|ancestor| ancestor.method_with(signature))?;
    (!class.is_interface() || found.class() == class || found.is_public() && !found.is_static()).then_some(found)
}

/// The declarations in superinterfaces that none in a subinterface overrides (JVMS 5.4.3.3).
pub(super) fn maximally_specific(class: Class, signature: Signature<'_>) -> SmallVec<[Method; 4]> {
    let mut found = SmallVec::<[Method; 4]>::new();
    for method in class.all_interfaces().iter().filter_map(|interface| interface.method_with(signature)) {
        if method.is_inheritable() && !found.iter().any(|other| other.class().is_subtype_of(method.class())) {
            found.retain(|other| !method.class().is_subtype_of(other.class()));
            found.push(method);
        }
    }
    found
}

fn best_of(candidates: &[Method]) -> Option<Method> {
    candidates.iter().find(|method| !method.is_abstract()).or(candidates.first()).copied()
}

/// Throws `NoSuchMethodError`.
#[cold]
pub fn missing_method(context: &dyn Context, class: Class, name: &str, descriptor: &str) -> Thrown {
    context.throw(errors::NO_SUCH_METHOD, &format!("'{}'", Signature::new(name, descriptor).in_java(Some(class))))
}

/// HotSpot words this one way for `invokestatic`, and another for calls with a receiver.
#[cold]
fn wrong_kind_of_class(context: &dyn Context, class: Class, signature: Signature<'_>) -> Thrown {
    let is_static = in_classes(class, signature).is_some_and(Method::is_static);
    let message = match (is_static, class.is_interface()) {
        (true, true) => format!("Method '{}' must be InterfaceMethodref constant", signature.in_java(Some(class))),
        (true, false) => format!("Method '{}' must be Methodref constant", signature.in_java(Some(class))),
        (false, true) => format!("Found interface {class}, but class was expected"),
        (false, false) => format!("Found class {class}, but interface was expected"),
    };
    context.throw(errors::INCOMPATIBLE_CHANGE, &message)
}

#[cold]
fn missing_field(context: &dyn Context, class: Class, name: &str, descriptor: &str) -> Thrown {
    if !context.registry().config().detailed_field_errors {
        return context.throw(errors::NO_SUCH_FIELD, name);
    }
    let message = format!("Class {class} does not have member field '{} {name}'", descriptor::java_name(descriptor));
    context.throw(errors::NO_SUCH_FIELD, &message)
}

#[cold]
fn inaccessible(context: &dyn Context, from: Class, holder: Class, access: Access, member: &str) -> Thrown {
    let words = [(Access::ABSTRACT, "abstract "), (Access::PROTECTED, "protected "), (Access::PRIVATE, "private ")];
    let modifiers: String = words.into_iter().filter(|word| access.contains(word.0)).map(|word| word.1).collect();
    let places = describe_pair(context, from, holder, false);
    let mut message = format!("class {from} tried to access {modifiers}{member} ({places})");
    let problems: Vec<_> = [from, holder].into_iter().filter_map(|class| nest_problem(context, class)).collect();
    if access.contains(Access::PRIVATE) && !problems.is_empty() {
        message += &format!(", ({})", problems.join(", "));
    }
    context.throw(errors::ILLEGAL_ACCESS, &message)
}
