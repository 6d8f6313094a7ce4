//! The classes that each protection domain of a loader has been allowed to name. A grant is never taken back, not even
//! by a security manager that is installed later.

use hashbrown::HashSet;
use minijvm_heap::{Handle, Mutator, Root};

use super::Loader;
use crate::Class;

pub(super) struct Grants {
    domain: Root,
    /// Names, since a class that `Class.forName` took from another loader can be unloaded before this one.
    names: HashSet<Box<str>>,
}

impl Grants {
    fn are_for(&self, mutator: &Mutator, domain: Handle) -> bool {
        self.domain.get(mutator).is_some_and(|own| own.same(domain))
    }
}

impl Loader {
    pub fn has_granted(self, mutator: &Mutator, domain: Handle, class: Class) -> bool {
        let all = self.data().grants.lock();
        all.iter().rev().any(|grants| grants.are_for(mutator, domain) && grants.names.contains(class.name()))
    }

    pub fn grant(self, mutator: &Mutator, domain: Handle, class: Class) {
        let mut all = self.data().grants.lock();
        let index = all.iter().rposition(|grants| grants.are_for(mutator, domain)).unwrap_or(all.len());
        if index == all.len() {
            all.push(Grants { domain: self.owner().root(Some(domain)), names: HashSet::new() });
        }
        all[index].names.get_or_insert_with(class.name(), |name| name.into());
    }
}
