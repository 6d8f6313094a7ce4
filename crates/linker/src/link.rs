//! Linking one class, after its supertypes.

use minijvm_loader::{Class, Context, Edition, Event, Result, State, Thrown, Verification};

use crate::Loaded;
use crate::prepare::constraints::bind;
use crate::prepare::{overridden_by, prepare};
use crate::resolve::select::selection;
use crate::verify::{VerifyFailure, verify_class};

/// Verifies and prepares `class` unless that is done. It fails again each time if it fails once (JVMS 5.4.1).
#[inline]
pub fn link(context: &dyn Context, class: Class) -> Result<()> {
    if class.state() == State::Loaded { link_loaded(context, class) } else { Ok(()) }
}

/// Threads that race all do the work, since verifying runs Java loaders and so must hold no lock.
fn link_loaded(context: &dyn Context, class: Class) -> Result<()> {
    context.check_stack()?;
    let context = &*context.scope();
    for supertype in class.superclass().iter().chain(class.interfaces()) {
        link(context, *supertype)?;
    }
    let was_verified =
        class.revision().map_or(Ok(false), |revision| verify_edition(context, class, revision.edition()))?;
    prepare(context.mutator(), class);
    impose_constraints(context, class)?;
    // SAFETY: that is what the steps above did.
    if unsafe { class.progress().mark_linked() } {
        if was_verified {
            context.report(Event::Verified(class));
        }
        context.report(Event::Prepared(class));
    }
    Ok(())
}

/// Verifies a file that `class` has or is to have, and tells whether it needed that.
pub fn verify_edition(context: &dyn Context, class: Class, edition: &Edition) -> Result<bool> {
    let is_wanted = match context.registry().config().verification {
        Verification::None => false,
        _ if edition.is_changed => true,
        Verification::Remote => !class.is_known_well_formed(),
        // Code that the VM or reflection generates may break the rules on purpose.
        Verification::All => class.is_from_jdk() || !class.is_known_well_formed(),
    };
    if !is_wanted || class.is_magic_accessor() {
        return Ok(false);
    }
    match verify_class(&edition.file, &mut Loaded::new(context, class)) {
        Ok(()) => Ok(true),
        Err(VerifyFailure::Unloadable) => Err(Thrown),
        Err(VerifyFailure::Rejected(why)) => Err(context.throw(why.exception_class, &why.to_string())),
    }
}

/// Binds the loader of each method that runs for instances of `class` to that of the one it overrides (JVMS 5.4.2).
fn impose_constraints(context: &dyn Context, class: Class) -> Result<()> {
    // The JDK's loaders find each name in one module only, and `select` binds the methods of a generated lambda.
    if class.is_known_well_formed() || class.is_interface() {
        return Ok(());
    }
    let own = || class.methods().filter(|method| method.is_inheritable());
    if class.ancestry().any(|ancestor| ancestor.loader() != class.loader() && ancestor.superclass().is_some()) {
        for method in own() {
            overridden_by(method).into_iter().try_for_each(|other| bind(context, class, method, other))?;
        }
    }
    for &interface in class.all_interfaces() {
        if !class.superclass().is_some_and(|superclass| superclass.is_subtype_of(interface)) {
            for declared in interface.methods().filter(|method| method.is_inheritable()) {
                if let Some(selected) = selection(class, declared) {
                    bind(context, class, selected, declared)?;
                }
            }
        } else if interface.loader() != class.loader() {
            for method in own() {
                if let Some(declared) = interface.method_like(method).filter(|declared| declared.is_inheritable()) {
                    bind(context, class, method, declared)?;
                }
            }
        }
    }
    Ok(())
}
