//! Finds concrete classes that lack a method, as when an interface has gained one since they were compiled.

use std::collections::HashSet;

use minijvm_classfile::Access;
use minijvm_interpreter::Thread;
use minijvm_linker as linker;
use minijvm_loader::{Class, Method};

use super::report::{Failure, Problem, Report, Stage};
use super::stages::{Subject, take_failure};
use crate::terminal::counted;

#[derive(Default)]
pub(super) struct AbstractMethods {
    /// The methods that some input calls.
    called: HashSet<Method>,
    incomplete: Vec<Incomplete>,
    concrete: Vec<Class>,
    /// The bridge methods that call an abstract method of a superclass.
    broken_bridges: Vec<(Method, Problem)>,
    /// The bridge methods that some input calls with `super`.
    called_bridges: HashSet<Method>,
}

struct Incomplete {
    class: Class,
    /// The inherited methods for which a call would find nothing to run.
    lacking: Vec<Method>,
    /// Where the class is, without an error yet.
    place: Problem,
}

/// Whether a compiler made it, to pass calls on to a method of the same name.
pub(super) fn is_bridge(method: Method) -> bool {
    method.member().access.contains(Access::BRIDGE)
}

impl AbstractMethods {
    pub fn add_call(&mut self, method: Method) {
        self.called.insert(method);
    }

    pub fn add_super_call(&mut self, selected: Method) {
        if is_bridge(selected) {
            self.called_bridges.insert(selected);
        }
    }

    pub fn add_broken_bridge(&mut self, bridge: Method, problem: Problem) {
        self.broken_bridges.push((bridge, problem));
    }

    /// `javac` writes such a bridge into an abstract class, and another into each subclass that implements the method.
    fn can_run(&self, bridge: Method) -> bool {
        let inherits =
            |&class: &Class| class.is_subtype_of(bridge.class()) && linker::selection(class, bridge) == Some(bridge);
        self.called_bridges.contains(&bridge) || self.concrete.iter().any(inherits)
    }

    pub fn add_class(&mut self, subject: Subject, class: Class) {
        if class.is_abstract() {
            return;
        }
        self.concrete.push(class);
        let supertypes = class.ancestry().filter(|it| it.is_abstract()).chain(class.all_interfaces().iter().copied());
        let inherited = supertypes.flat_map(Class::methods).filter(|method| method.is_inheritable());
        let lacks = |&method: &Method| linker::selection(class, method).is_none_or(Method::is_abstract);
        let lacking: Vec<_> = inherited.filter(lacks).collect();
        if !lacking.is_empty() {
            let place = subject.problem(Stage::References, class.file(), Failure::default());
            self.incomplete.push(Incomplete { class, lacking, place });
        }
    }

    /// `javac` leaves no method out, so such a class is stale. Compilers for other languages do it on purpose.
    pub fn report(self, thread: &Thread, report: &mut Report) {
        for (_, problem) in self.broken_bridges.iter().filter(|(bridge, _)| self.can_run(*bridge)) {
            report.problems.add(problem.clone());
        }
        for Incomplete { class, lacking, place } in self.incomplete {
            let is_java = place.file.as_ref().is_none_or(|file| file.ends_with(".java"));
            let (called, others): (Vec<_>, Vec<_>) =
                lacking.into_iter().partition(|it| is_java && self.called.contains(it));
            for method in called {
                let thread = &*thread.scope();
                linker::prepare(thread.mutator(), method.class());
                if linker::select(thread, class, method).is_err() {
                    let Failure { error, message, .. } = take_failure(thread);
                    report.problems.add(Problem { error, message, ..place.clone() });
                }
            }
            if let Some(example) = others.first() {
                let text = format!("{class} does not implement {}, such as {example}", counted(others.len(), "method"));
                report.warnings.push((Some(place.class), text));
            }
        }
    }
}
