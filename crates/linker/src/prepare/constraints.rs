//! A method and the one that it overrides must agree on the classes in their descriptor (JVMS 5.4.2).

use minijvm_loader::{Class, Context, Method, Result, Thrown, describe_class, errors};

/// Binds the loaders of `selected` and of `declared`, in whose place it runs for instances of `class`.
pub(crate) fn bind(context: &dyn Context, class: Class, selected: Method, declared: Method) -> Result<()> {
    let (holder, supertype) = (selected.class(), declared.class());
    let Err(name) = context.registry().constrain(selected.descriptor(), [holder.loader(), supertype.loader()]) else {
        return Ok(());
    };
    let (ours, theirs) = (holder.loader().describe(context), supertype.loader().describe(context));
    let (conflict, order) = if supertype.is_interface() {
        let conflict = format!(
            "in interface itable initialization for class {class}: when selecting method {declared} the class loader \
             {theirs} for super interface {supertype}, and the class loader {ours} of the selected method's {}, {holder}",
            holder.noun(),
        );
        (conflict, [supertype, holder])
    } else {
        let conflict = format!(
            "for class {class}: when selecting overriding method {selected} the class loader {ours} of the selected \
             method's type {holder}, and the class loader {theirs} for its super type {supertype}"
        );
        (conflict, [holder, supertype])
    };
    Err(violation(context, &format!(" {conflict}"), name, order))
}

/// The error for a broken constraint on a method's descriptor.
pub(crate) fn violation(context: &dyn Context, conflict: &str, name: &str, classes: [Class; 2]) -> Thrown {
    let places = classes.map(|class| describe_class(context, class, true)).join("; ");
    let message = format!(
        "loader constraint violation{conflict} have different Class objects for the type {} used in the signature \
         ({places})",
        name.replace('/', "."),
    );
    context.throw(errors::LINKAGE, &message)
}
