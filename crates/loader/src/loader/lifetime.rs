//! What keeps a loader's classes from being unloaded (JLS 12.7).
//!
//! An owner is alive while an object whose shape names it is. Instances and mirrors are such objects. A `ClassLoader`
//! is not, so it points to an *anchor*: a bare object with a shape of that owner.

use minijvm_heap::{HEADER_SIZE, Handle, Layout, Owner, Shape};

use super::Loader;
use crate::{Context, Hidden, Result, Type};

/// A new owner, which is alive while the object is.
pub(super) fn new_anchor(context: &dyn Context) -> Result<(Owner, Handle<'_>)> {
    let (owner, object) = (new_owner(context), context.registry().well_known().object);
    // SAFETY: it has no fields, and is given its type at once.
    let shape = unsafe { Shape::new(owner, Layout::Instance { size: HEADER_SIZE, references: Vec::new() }) };
    Type::install(shape, object, None);
    Ok((owner, context.mutator().new_instance(shape).map_err(|_| context.throw_out_of_memory())?))
}

/// An owner that is alive at least until the current handle scope ends.
fn new_owner(context: &dyn Context) -> Owner {
    let owner = Owner::new();
    context.mutator().keep_alive(owner);
    owner
}

impl Loader {
    /// The owner for a class that it is about to define.
    pub(crate) fn owner_for(self, context: &dyn Context, hidden: Option<Hidden>) -> Owner {
        match hidden {
            Some(Hidden { strong: false, .. }) => new_owner(context),
            _ => self.owner(),
        }
    }

    /// Keeps `other` alive as long as this loader is, since this one's classes may now refer to its classes.
    pub(super) fn keep_alive(self, context: &dyn Context, other: Loader) {
        if other == self || other.owner().is_permanent() {
            return;
        }
        let is_new = self.data().kept.lock().insert(other);
        if is_new {
            self.owner().root(other.object(context.mutator()));
        }
    }
}
