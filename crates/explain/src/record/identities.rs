//! The journal's ids for the VM's classes, loaders, threads and exceptions. None of them keeps anything alive.

use std::cell::Cell;
use std::iter::successors;

use hashbrown::HashMap;
use minijvm_heap::{Handle, Weak, push_pruning};
use minijvm_interpreter::Thread;
use minijvm_loader::{Class, Field, Revision};

use super::loaders::Lifecycles;
use crate::journal::{ClassId, ClassRecord, FailureId, Journal, LoaderId, LoaderRecord, Static, ThreadId};
use crate::vm::delegation::{BOOTSTRAP_STAND_IN, CLASS_LOADER};
use crate::vm::{frames, objects};

thread_local! {
    /// A platform thread has an OS thread to itself, and the VM's own thread ids are used again.
    static THREAD: Cell<Option<ThreadId>> = const { Cell::new(None) };
}

pub(super) struct State {
    pub journal: Journal,
    pub bootstrap: LoaderId,
    pub lifecycles: Lifecycles,
    /// The thread that booted the VM, and then ran `main`.
    pub main_thread: Option<ThreadId>,
    virtual_threads: HashMap<u64, ThreadId>,
    classes: HashMap<u64, ClassId>,
    /// For each class that an agent redefined before its `<clinit>` started, the revision that it had then.
    early_revisions: HashMap<u64, Revision>,
    /// By [`label_of`], which few loaders share.
    loaders: HashMap<Option<String>, Vec<(Weak, LoaderId)>>,
    exceptions: Vec<(Weak, FailureId)>,
}

impl Default for State {
    fn default() -> Self {
        let mut journal = Journal::default();
        let bootstrap = journal.add_loader(LoaderRecord { name: "bootstrap".to_owned(), class: None, parent: None });
        State {
            journal,
            bootstrap,
            lifecycles: Lifecycles::default(),
            main_thread: None,
            virtual_threads: HashMap::new(),
            classes: HashMap::new(),
            early_revisions: HashMap::new(),
            loaders: HashMap::new(),
            exceptions: Vec::new(),
        }
    }
}

impl State {
    pub fn thread(&mut self, thread: &Thread) -> ThreadId {
        if let Some(java_id) = objects::virtual_thread_id(thread) {
            return *self.virtual_threads.entry(java_id).or_insert_with(|| self.journal.add_thread());
        }
        let id = THREAD.get().unwrap_or_else(|| self.journal.add_thread());
        THREAD.set(Some(id));
        self.main_thread.get_or_insert(id);
        id
    }

    pub fn known_class(&self, class: Class) -> Option<ClassId> {
        self.classes.get(&class.id()).copied()
    }

    pub fn class(&mut self, thread: &Thread, class: Class) -> ClassId {
        if let Some(known) = self.known_class(class) {
            return known;
        }
        let loader = self.loader(thread, class.loader().object(thread.mutator()));
        let (name, is_users) = (class.java_name(), frames::is_users(class));
        // The VM gives a hidden class its host's name as a source, which is no place.
        let source = if class.is_hidden() { None } else { class.source() };
        let id = self.journal.add_class(ClassRecord { name, loader, source, is_users, phases: vec!["loaded"] });
        self.classes.insert(class.id(), id);
        id
    }

    pub fn start_initializer(&mut self, thread: &Thread, class: Class) {
        let id = self.class(thread, class);
        self.journal.start_initializer(id);
        if let Some(revision) = class.revision().filter(|revision| !revision.is_first()) {
            self.early_revisions.insert(class.id(), revision);
        }
    }

    /// The revision whose `<clinit>` ran. That of a later one never does.
    pub fn initialized_revision(&self, class: Class) -> Option<Revision> {
        self.early_revisions.get(&class.id()).copied().or(class.revision().map(Revision::first))
    }

    pub fn field(&mut self, thread: &Thread, field: Field) -> Static {
        Static { class: self.class(thread, field.class()), slot: field.slot() }
    }

    /// A parent gets its id before its child. A chain of parents can be longer than the native stack is deep.
    pub fn loader<'t>(&mut self, thread: &'t Thread, object: Option<Handle<'t>>) -> LoaderId {
        let parent_of = |&child: &Handle<'t>| objects::object_field(thread, child, CLASS_LOADER, "parent");
        let chain = successors(object, parent_of).take_while(|&it| Class::of_handle(it).name() != BOOTSTRAP_STAND_IN);
        let (mut unknown, mut nearest_known) = (Vec::new(), self.bootstrap);
        for object in chain {
            if let Some(known) = self.loaders.get(&label_of(thread, object)).and_then(|alike| look_up(alike, object)) {
                nearest_known = known;
                break;
            }
            unknown.push(object);
        }
        unknown.into_iter().rfold(nearest_known, |parent, object| self.add_loader(thread, object, parent))
    }

    fn add_loader(&mut self, thread: &Thread, object: Handle, parent: LoaderId) -> LoaderId {
        let class = Class::of_handle(object).java_name();
        let name = objects::loader_name(thread, object).unwrap_or_default();
        let id = self.journal.add_loader(LoaderRecord { name, class: Some(class), parent: Some(parent) });
        if self.loaders.len() == self.loaders.capacity() {
            self.loaders.retain(|_, alike| alike.iter().any(|(known, _)| !known.is_cleared()));
            self.loaders.reserve(self.loaders.len());
        }
        remember(self.loaders.entry(label_of(thread, object)).or_default(), object, id);
        id
    }

    /// The failure that `exception` comes from, or wraps an exception of.
    pub fn failure(&self, thread: &Thread, exception: Handle) -> Option<FailureId> {
        objects::causes(thread, exception).find_map(|cause| look_up(&self.exceptions, cause))
    }

    pub fn blame(&mut self, exception: Handle, failure: FailureId) {
        remember(&mut self.exceptions, exception, failure);
    }
}

/// The JDK's label for a loader, such as `'plugin' @1b6d3586`. An address would change, and drawing an identity hash
/// would change the hashes that the program draws later.
fn label_of(thread: &Thread, loader: Handle) -> Option<String> {
    objects::string_field(thread, loader, CLASS_LOADER, "nameAndId")
}

fn look_up<Id: Copy>(table: &[(Weak, Id)], object: Handle) -> Option<Id> {
    table.iter().rfind(|(known, _)| known.refers_to(object)).map(|&(_, id)| id)
}

fn remember<Id>(table: &mut Vec<(Weak, Id)>, object: Handle, id: Id) {
    push_pruning(table, (Weak::new(object), id), |(known, _)| known.is_cleared());
}
