//! What happened in a run, as plain data that knows nothing of the VM.
//!
//! Events are folded in as they come and are not kept: an initializer may read a static a billion times, and the
//! journal grows only with the number of classes.

mod failures;
mod loading;
mod statics;

use std::collections::BTreeMap;
use std::time::Duration;

pub use failures::{FailureId, Throw};
pub use loading::{Delegation, LoaderRecord};
pub use statics::{Activation, Author, Read, ReadUse, Static, Write};

use crate::report::{Cause, Edge, Hazard, Initialization, Outcome, Place, pruned};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ClassId(usize);

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct LoaderId(usize);

#[derive(Clone, Copy, PartialEq)]
pub struct ThreadId(usize);

#[derive(Default)]
pub struct Journal {
    classes: Vec<ClassRecord>,
    loaders: loading::Loaders,
    threads: Vec<ThreadRecord>,
    /// In the order in which they were triggered.
    attempts: Vec<Attempt>,
    /// The classes whose `<clinit>` has started, in that order.
    started: Vec<ClassId>,
    /// Which of the user's classes asked for which while it was being initialized.
    needs: BTreeMap<(ClassId, ClassId), Cause>,
    statics: statics::Statics,
    failures: Vec<failures::Failure>,
    requests: loading::Requests,
}

pub struct ClassRecord {
    pub name: String,
    pub loader: LoaderId,
    pub source: Option<String>,
    /// Whether the class is the program's or a library's, and not the JDK's or made by it.
    pub is_users: bool,
    pub phases: Vec<&'static str>,
}

#[derive(Default)]
struct ThreadRecord {
    /// Indexes of the attempts in progress, outermost first.
    open: Vec<usize>,
    requests: Vec<loading::Request>,
}

/// One class's initialization.
pub struct Attempt {
    pub class: ClassId,
    thread: ThreadId,
    /// What the thread was called at the time.
    pub thread_name: String,
    pub cause: Cause,
    /// Innermost frame first. It is kept only for the classes that `--why` names.
    pub stack: Vec<Place>,
    pub outcome: Outcome,
    parent: Option<usize>,
    start: Duration,
    end: Option<Duration>,
}

impl Journal {
    pub fn add_class(&mut self, class: ClassRecord) -> ClassId {
        self.classes.push(class);
        ClassId(self.classes.len() - 1)
    }

    pub fn class(&self, class: ClassId) -> &ClassRecord {
        &self.classes[class.0]
    }

    pub fn classes(&self) -> impl Iterator<Item = (ClassId, &ClassRecord)> {
        self.classes.iter().enumerate().map(|(index, class)| (ClassId(index), class))
    }

    pub fn reach_phase(&mut self, class: ClassId, phase: &'static str) {
        self.classes[class.0].phases.push(phase);
    }

    pub fn add_thread(&mut self) -> ThreadId {
        self.threads.push(ThreadRecord::default());
        ThreadId(self.threads.len() - 1)
    }

    pub fn attempt(&self, class: ClassId) -> Option<&Attempt> {
        self.attempts.iter().find(|attempt| attempt.class == class)
    }

    pub fn is_unfinished(&self, name: &str) -> bool {
        self.attempts
            .iter()
            .any(|attempt| attempt.outcome == Outcome::Unfinished && self.class(attempt.class).name == name)
    }

    /// The class whose initialization led to `attempt`.
    pub fn parent_of(&self, attempt: &Attempt) -> Option<&ClassRecord> {
        attempt.parent.map(|parent| self.class(self.attempts[parent].class))
    }

    /// `thread` takes on the initialization of `class` (JVMS 5.5, step 6).
    pub fn claim(
        &mut self,
        thread: ThreadId,
        thread_name: String,
        class: ClassId,
        cause: Cause,
        stack: Vec<Place>,
        start: Duration,
    ) {
        if self.is_new_need(thread, class) {
            self.need(thread, class, cause.clone());
        }
        let open = &mut self.threads[thread.0].open;
        let parent = open.last().copied();
        open.push(self.attempts.len());
        let outcome = Outcome::Unfinished;
        self.attempts.push(Attempt { class, thread, thread_name, cause, stack, outcome, parent, start, end: None });
    }

    pub fn start_initializer(&mut self, class: ClassId) {
        self.started.push(class);
    }

    /// Ends the innermost initialization of `thread`.
    pub fn finish(&mut self, thread: ThreadId, outcome: Outcome, now: Duration) {
        let Some(index) = self.threads[thread.0].open.pop() else { return };
        let attempt = &mut self.attempts[index];
        (attempt.outcome, attempt.end) = (outcome, Some(now));
        let class = attempt.class;
        if outcome == Outcome::Done {
            self.reach_phase(class, "initialized");
            self.statics.forget(class);
        }
    }

    /// Whether a request for `class` would be an edge between the user's classes that is not known yet.
    pub fn is_new_need(&self, thread: ThreadId, class: ClassId) -> bool {
        let from = self.innermost_users(thread);
        self.class(class).is_users && from.is_some_and(|from| from != class && !self.needs.contains_key(&(from, class)))
    }

    /// The innermost of the user's classes that `thread` is initializing asks for `class`.
    pub fn need(&mut self, thread: ThreadId, class: ClassId, cause: Cause) {
        if let Some(from) = self.innermost_users(thread) {
            self.needs.insert((from, class), cause);
        }
    }

    pub fn edges(&self) -> Vec<Edge> {
        self.needs.iter().map(|(&(from, to), cause)| self.edge(from, to, cause)).collect()
    }

    pub fn triggered(&self) -> Vec<String> {
        let classes = self.attempts.iter().map(|attempt| self.class(attempt.class));
        classes.filter(|class| class.is_users).map(|class| class.name.clone()).collect()
    }

    pub fn hazards(&self, with_jdk: bool) -> Vec<Hazard> {
        let mut hazards = self.static_hazards();
        hazards.extend(self.failure_hazards(with_jdk));
        hazards
    }

    /// The tree of the user's classes, or of all.
    pub fn initializations(&self, with_jdk: bool, now: Duration) -> Vec<Initialization> {
        let is_shown = |class| with_jdk || self.class(class).is_users;
        let orders: BTreeMap<_, _> = self.started.iter().copied().filter(|&class| is_shown(class)).zip(1..).collect();
        let describe = |attempt: &Attempt| {
            let class = self.class(attempt.class);
            Initialization {
                class: class.name.clone(),
                loader: self.loader_name(class.loader),
                source: class.source.clone(),
                thread: attempt.thread_name.clone(),
                thread_index: attempt.thread.0,
                cause: attempt.cause.clone(),
                parent: attempt.parent,
                is_parents_supertype: attempt.cause.is_supertype(),
                order: orders.get(&attempt.class).copied(),
                outcome: attempt.outcome,
                start: attempt.start,
                duration: attempt.end.unwrap_or(now).saturating_sub(attempt.start),
            }
        };
        let all: Vec<_> = self.attempts.iter().map(describe).collect();
        pruned(&all, |index| is_shown(self.attempts[index].class))
    }

    fn in_progress(&self, thread: ThreadId) -> impl DoubleEndedIterator<Item = &Attempt> {
        self.threads[thread.0].open.iter().map(|&index| &self.attempts[index])
    }

    fn users_in_progress(&self, thread: ThreadId) -> impl DoubleEndedIterator<Item = &Attempt> {
        self.in_progress(thread).filter(|attempt| self.class(attempt.class).is_users)
    }

    pub fn innermost_users(&self, thread: ThreadId) -> Option<ClassId> {
        self.users_in_progress(thread).next_back().map(|attempt| attempt.class)
    }

    fn edge(&self, from: ClassId, to: ClassId, cause: &Cause) -> Edge {
        // A supertype is needed because of the class's declaration, not because of the line that touched the class.
        let at = cause.at.clone().filter(|_| !cause.is_supertype());
        Edge { from: self.class(from).name.clone(), to: self.class(to).name.clone(), label: cause.label(), at }
    }

    /// " (loader plugin)" if another class has the same name, and else nothing.
    pub fn loader_remark(&self, class: ClassId) -> String {
        let record = self.class(class);
        let has_twin = self.classes().any(|(other, it)| other != class && it.name == record.name);
        if has_twin { format!(" (loader {})", self.loader_name(record.loader)) } else { String::new() }
    }
}
