//! Classes of the bootstrap loader that are parsed and laid out, but not loaded. A spare thread makes them ahead of time.
//!
//! A draft has no mirror and no number, and no loader knows it, so nothing can tell that it exists. If its name is
//! ever loaded, that takes every usual step but the parsing and the layout.

use std::sync::Arc;

use minijvm_classfile::ClassFile;

use super::supertypes::Supertypes;
use super::{build, layout};
use crate::model::Origin;
use crate::module::package_of;
use crate::{Class, Definition, Edition, Registry, Verification};

/// A damaged image may have a cycle of supertypes, which this ends.
const MAX_DEPTH: usize = 32;

impl Registry {
    /// The bootstrap loader's class of this name, or else a draft of it. Any thread may ask, attached or not.
    ///
    /// Whatever needs a draft's mirror panics, and that includes initializing it.
    pub fn draft(&self, name: &str) -> Option<Class> {
        if self.config().verification == Verification::All { None } else { self.draft_within(name, MAX_DEPTH) }
    }

    /// The same, but it makes no draft.
    pub fn loaded_or_drafted(&self, name: &str) -> Option<Class> {
        self.boot().find_loaded(name).or_else(|| Some(self.drafts.lock().get(name)?.0))
    }

    fn draft_within(&self, name: &str, depth: usize) -> Option<Class> {
        let boot = self.boot();
        if let Some(class) = self.loaded_or_drafted(name) {
            return Some(class);
        }
        let expected = boot.named_module_for(package_of(name))?;
        let is_expected = |origin: &Origin| matches!(*origin, Origin::Image(module) if Some(module) == expected.name());
        let (bytes, origin) = boot.library().find(name, expected.name()).ok()?.filter(|found| is_expected(&found.1))?;
        let file = ClassFile::parse_trusted(bytes).ok().filter(|file| file.name() == name)?;
        let supertype = |name| self.draft_within(name, depth.checked_sub(1)?);
        let interfaces = file.interface_names().map(supertype).collect::<Option<_>>()?;
        let superclass = if let Some(name) = file.super_name() { Some(supertype(name)?) } else { None };
        let supertypes = Supertypes { superclass, interfaces };
        if !layout::has_room(supertypes.superclass, &file) {
            return None;
        }
        let traits = boot.traits_of(&Definition::default(), &origin);
        let edition = Edition { file: Arc::new(file), is_changed: false, untransformed: None };
        let (loader, owner) = (boot, boot.owner());
        let parts = build::Parts { id: 0, loader, owner, edition, hidden_name: None, origin, traits, supertypes };
        let draft = build::instance_class(self, parts);
        Some(self.drafts.lock().entry(draft.lasting_name()).or_insert((draft, false)).0)
    }

    /// The draft of this name, for the first thread that asks. It makes one if it must, so that the supertypes of the
    /// spare thread's drafts are the classes that get loaded.
    pub(crate) fn claim_draft(&self, name: &str) -> Option<Class> {
        if !self.drafts.lock().contains_key(name) {
            self.draft(name)?;
        }
        let mut drafts = self.drafts.lock();
        let (draft, is_claimed) = drafts.get_mut(name)?;
        let was_claimed = std::mem::replace(is_claimed, true);
        if was_claimed { None } else { Some(*draft) }
    }
}
