//! The hazard `failed-init`: one exception, and everything that it took down.

use std::time::Duration;

use super::{ClassId, Journal, ThreadId};
use crate::causes::CAUGHT_ON_PURPOSE;
use crate::flow::probes::Recovery;
use crate::report::{Facts, Hazard, Note, Place};

/// How many catches, and how many later uses, are kept for one failure.
const PLACES_KEPT: usize = 5;

/// What an initializer throws when the class path or the library path lacks something.
const MISSING: [&str; 3] =
    ["java.lang.ClassNotFoundException", "java.lang.NoClassDefFoundError", "java.lang.UnsatisfiedLinkError"];

/// How a use of a class that has already failed ends, up to the class's name.
const UNUSABLE: &str = "java.lang.NoClassDefFoundError: Could not initialize class ";

#[derive(Clone, Copy)]
pub struct FailureId(usize);

/// The exception that ended an initializer.
pub struct Throw {
    /// It and its causes, each as `class: message`.
    pub chain: Vec<String>,
    /// The innermost of the user's frames that it passed.
    pub at: Option<Place>,
    /// Where it left `<clinit>`.
    pub statement: Option<Place>,
}

impl Throw {
    fn missing(&self) -> Option<&String> {
        self.chain.iter().find(|exception| MISSING.iter().any(|class| exception.starts_with(class)))
    }
}

pub(super) struct Failure {
    thrown: Throw,
    /// The class that threw, then those that failed because of it.
    unusable: Vec<ClassId>,
    /// When the last of them failed.
    latest: Duration,
    /// How the class was reached, innermost first.
    reached_from: Vec<Place>,
    catches: Vec<Catch>,
    /// The name of the thread that the exception ended.
    uncaught_in: Option<String>,
    later_uses: Vec<(ClassId, Option<Place>)>,
    /// Whether the code that tried the class was ready for this, and no other code has used it since.
    is_expected: bool,
}

#[derive(PartialEq)]
struct Catch {
    at: Place,
    is_users: bool,
}

impl Journal {
    /// The innermost initialization of `thread` fails. `earlier` is the failure whose exception `thrown` is or wraps.
    pub fn fail(
        &mut self,
        thread: ThreadId,
        class: ClassId,
        thrown: Throw,
        earlier: Option<FailureId>,
        now: Duration,
    ) -> FailureId {
        // One exception object can be thrown again for a new reason, as the VM's spare `OutOfMemoryError` is.
        let started = self.in_progress(thread).next_back().map(|attempt| attempt.start);
        let earlier = earlier.filter(|it| Some(self.failures[it.0].latest) >= started).or_else(|| {
            let name = thrown.chain.iter().find_map(|exception| exception.strip_prefix(UNUSABLE))?;
            self.failure_where(|class| self.class(class).name == name)
        });
        if let Some(earlier) = earlier {
            self.failures[earlier.0].unusable.push(class);
            self.failures[earlier.0].latest = now;
            self.failures[earlier.0].is_expected = false;
            return earlier;
        }
        let causes = self.in_progress(thread).rev().filter(|it| self.class(it.class).is_users || it.class == class);
        let mut reached_from: Vec<_> = causes.filter_map(|attempt| attempt.cause.at.clone()).collect();
        reached_from.dedup();
        let (catches, later_uses) = Default::default();
        let unusable = vec![class];
        self.failures.push(Failure {
            thrown,
            unusable,
            latest: now,
            reached_from,
            catches,
            uncaught_in: None,
            later_uses,
            is_expected: false,
        });
        FailureId(self.failures.len() - 1)
    }

    pub fn catch(&mut self, id: FailureId, at: Place, catcher: ClassId, recovery: Recovery) {
        let (failure, catcher) = (&self.failures[id.0], self.class(catcher));
        // A framework catches everything. Only the jar or folder that tried the class can be probing for it.
        let trier = failure.unusable.last().and_then(|&class| self.attempt(class)?.cause.at.as_ref());
        let has_tried = trier.is_some_and(|trier| {
            self.classes().any(|(_, class)| class.name == trier.class && class.source == catcher.source)
        });
        let is_on_purpose = match recovery {
            Recovery::Answers => true,
            Recovery::Swallows => failure.thrown.missing().is_some(),
            Recovery::None => false,
        };
        let is_users = catcher.is_users;
        let failure = &mut self.failures[id.0];
        failure.is_expected = is_users && has_tried && is_on_purpose && failure.later_uses.is_empty();
        keep(&mut failure.catches, Catch { at, is_users });
    }

    pub fn leave_uncaught(&mut self, failure: FailureId, thread: String) {
        self.failures[failure.0].uncaught_in = Some(thread);
        self.failures[failure.0].is_expected = false;
    }

    /// Code at `at` needs `class`, whose initialization has failed (JVMS 5.5, step 5).
    pub fn use_unusable(&mut self, class: ClassId, at: Option<Place>, is_probe: bool) {
        let Some(failure) = self.failure_where(|unusable| unusable == class) else { return };
        let failure = &mut self.failures[failure.0];
        let probes_again = is_probe || at.as_ref().is_some_and(|at| failure.reached_from.contains(at));
        if !(failure.is_expected && probes_again) {
            failure.is_expected = false;
            keep(&mut failure.later_uses, (class, at));
        }
    }

    fn failure_where(&self, test: impl Fn(ClassId) -> bool) -> Option<FailureId> {
        self.failures.iter().rposition(|failure| failure.unusable.iter().any(|&class| test(class))).map(FailureId)
    }

    pub(super) fn failure_hazards(&self, with_jdk: bool) -> impl Iterator<Item = Hazard> {
        let is_shown = move |it: &&Failure| with_jdk || it.unusable.iter().any(|&class| self.class(class).is_users);
        self.failures.iter().filter(is_shown).map(|failure| self.failure_hazard(failure))
    }

    fn failure_hazard(&self, failure: &Failure) -> Hazard {
        let Throw { chain, at, statement } = &failure.thrown;
        let mut notes = self.unset_reads(statement);
        notes.push(Note::by("thrown".to_owned(), at));
        notes.extend(chain.iter().skip(1).map(|cause| Note::new(format!("  caused by {cause}"), &None)));
        for place in statement.iter().filter(|_| statement != at).chain(&failure.reached_from) {
            notes.push(Note::new(format!("  reached from {}", place.method_name()), &Some(place.clone())));
        }

        // The JDK catches an exception to wrap it, or to hand it to another thread. That matters only if nothing else does.
        let mut catches: Vec<_> =
            failure.catches.iter().filter(|it| it.is_users).map(|it| Some(it.at.clone())).collect();
        if catches.is_empty() && failure.uncaught_in.is_none() {
            catches.extend(failure.catches.last().map(|it| Some(it.at.clone())));
        }
        notes.extend(catches.iter().map(|at| Note::by("caught".to_owned(), at)));
        let ended = failure.uncaught_in.as_ref();
        notes.extend(ended.map(|thread| Note::new(format!("uncaught in thread \"{thread}\""), &None)));

        for (class, at) in &failure.later_uses {
            notes.push(Note::new(
                format!("only a consequence: NoClassDefFoundError for {}", self.class(*class).name),
                at,
            ));
        }

        let unusable: Vec<_> = failure.unusable.iter().map(|&class| self.class(class).name.clone()).collect();
        let (class, cause) = (unusable[0].clone(), chain[0].clone());
        let summary = format!("{class}{} fails to initialize: {cause}", self.loader_remark(failure.unusable[0]));
        let missing = failure.thrown.missing().cloned();
        let doubt = failure.is_expected.then(|| CAUGHT_ON_PURPOSE.to_owned());
        let facts = Facts::FailedInit { cause, caught_at: catches.pop().flatten(), unusable, missing };
        Hazard { at: at.clone(), notes, doubt, ..Hazard::new(&class, summary, facts) }
    }
}

fn keep<T: PartialEq>(known: &mut Vec<T>, item: T) {
    if known.len() < PLACES_KEPT && !known.contains(&item) {
        known.push(item);
    }
}
