//! Linking one class, after its supertypes.

use minijvm_loader::{Class, Context, Event, Result, State, Thrown, Verification};

use crate::Loaded;
use crate::prepare::{self, constraints};
use crate::verify::{VerifyFailure, verify_class};

/// Verifies and prepares `class` unless that is done. It fails again each time if it fails once (JVMS 5.4.1).
#[inline]
pub fn link(context: &dyn Context, class: Class) -> Result<()> {
    if class.state() == State::Loaded { link_loaded(context, class) } else { Ok(()) }
}

/// Threads that race all do the work, since verifying runs Java loaders and so must hold no lock.
fn link_loaded(context: &dyn Context, class: Class) -> Result<()> {
    context.check_stack()?;
    let _scope = context.mutator().scope();
    for supertype in class.superclass().iter().chain(class.interfaces()) {
        link(context, *supertype)?;
    }
    let was_verified = verify(context, class)?;
    prepare::prepare(class);
    constraints::impose(context, class)?;
    if class.mark_linked() {
        if was_verified {
            context.report(Event::Verified(class));
        }
        context.report(Event::Prepared(class));
    }
    Ok(())
}

/// Tells whether the class needed it.
fn verify(context: &dyn Context, class: Class) -> Result<bool> {
    let is_wanted = match context.registry().config().verification {
        Verification::None => false,
        Verification::Untrusted => !class.is_known_well_formed(),
        // Code that the VM or reflection generates may break the rules on purpose.
        Verification::All => class.is_trusted() || !class.is_known_well_formed(),
    };
    let Some(file) = class.file().filter(|_| is_wanted && !class.is_magic_accessor()) else { return Ok(false) };
    match verify_class(file, &mut Loaded::new(context, class)) {
        Ok(()) => Ok(true),
        Err(VerifyFailure::Unloadable) => Err(Thrown),
        Err(VerifyFailure::Rejected(why)) => Err(context.throw(why.exception_class, &why.to_string())),
    }
}
