//! Weighs what the runs showed against what a client can do.

use std::cell::RefCell;
use std::collections::HashMap;

use super::cycles::Cycles;
use super::library::{Library, is_restricted};
use super::routes::{Locking, Route, Routes};
use super::runs::Runs;
use super::uses::Uses;
use crate::flow::probes::probes_at;
use crate::naming::dotted;
use crate::report::Hazard;

/// How many first touches a finding lists. Each class of a long chain can be one for the findings of all the others.
pub(super) const FIRST_TOUCHES_KEPT: usize = 100;

pub(super) struct Judge<'a> {
    pub library: &'a Library,
    pub runs: &'a Runs,
    pub cycles: Cycles<'a>,
    uses: &'a Uses<'a>,
    /// The latest answer of `with_routes_before`. Questions about one class come together.
    latest: RefCell<Option<(String, Routes<'a>)>>,
}

/// What a first touch is worth.
#[derive(Clone, PartialEq)]
pub(super) enum Standing {
    Reachable(Box<Route>),
    /// Only more code in its package, reflection or deserialization could make it.
    Internal,
    /// The class is private or generated, and the code that uses it comes too late.
    Impossible,
}

/// The routes that show the hazards: one each, or for a deadlock risk one for each thread.
pub(super) type Proofs = HashMap<String, Vec<Route>>;

impl<'a> Judge<'a> {
    pub fn new(library: &'a Library, uses: &'a Uses<'a>, runs: &'a Runs) -> Self {
        Judge { library, runs, cycles: Cycles::of(runs), uses, latest: RefCell::default() }
    }

    pub fn with_routes_before<T>(&self, class: &str, ask: impl FnOnce(&Routes<'a>) -> T) -> T {
        let mut latest = self.latest.borrow_mut();
        latest.take_if(|(known, _)| known != class);
        let make = || (class.to_owned(), Routes::before(class, self.library, self.uses, &self.cycles));
        ask(&latest.get_or_insert_with(make).1)
    }

    /// Whether a client can touch `touch` while `class` is not yet initialized.
    pub fn standing(&self, touch: &str, class: &str, locking: Locking) -> Standing {
        let Some(file) = self.library.get_dotted(touch) else { return Standing::Impossible };
        match self.with_routes_before(class, |routes| routes.to(file, locking)) {
            Some(route) => Standing::Reachable(route.into()),
            None if is_restricted(file) => Standing::Impossible,
            None => Standing::Internal,
        }
    }

    /// The restricted classes that need a run, each with its anchor: the costliest class that its initialization needs,
    /// if no client can touch it before that one. A class that its anchor initializes has had its run with it.
    pub fn with_anchors<'c>(&self, classes: &'c [String]) -> Vec<(&'c str, Option<String>)> {
        let costliest_need = |class: &str| {
            let needs = self.library.needs(self.library.get_dotted(class)?).map(|it| dotted(it.name()));
            needs.max_by_key(|need| self.runs.touches.get(need).map(|run| run.triggered.len()))
        };
        let mut by_need: Vec<_> = classes.iter().map(|class| (&**class, costliest_need(class))).collect();
        by_need.sort_by(|a, b| a.1.cmp(&b.1));
        let mut anchored = Vec::new();
        for (class, need) in by_need {
            let anchor = need.filter(|need| self.standing(class, need, Locking::Any) == Standing::Impossible);
            let anchors_run = anchor.as_ref().and_then(|anchor| self.runs.touches.get(anchor));
            if !anchors_run.is_some_and(|run| run.has_triggered(class)) {
                anchored.push((class, anchor));
            }
        }
        anchored
    }

    /// Whether code that can run before `class` is initialized tries it, and expects that it may fail.
    pub fn is_probed(&self, class: &str) -> bool {
        let Some(file) = self.library.get_dotted(class) else { return false };
        let sites = self.uses.initializing(file).iter().chain(self.uses.naming(file));
        let mut probes = sites.filter(|it| probes_at(it.method.file, it.method.member, it.offset));
        probes.any(|&site| self.with_routes_before(class, |routes| routes.is_open(site)))
    }
}

impl Standing {
    pub fn route(&self) -> Option<&Route> {
        if let Standing::Reachable(route) = self { Some(route) } else { None }
    }

    /// The lower, the plainer the client's code.
    pub fn rank(&self) -> usize {
        match self {
            Standing::Reachable(route) => match (&route.touch, &route.then) {
                (None, None) => 0,
                (Some(_), None) | (None, Some(_)) => 1,
                (Some(_), Some(_)) => 2,
            },
            Standing::Internal | Standing::Impossible => 3,
        }
    }
}

/// Makes `finding` a remark, or else says in it how a client gets to each of the first touches.
pub(super) fn conclude(finding: &mut Hazard, touches: &[(&str, &Standing)], proofs: &mut Proofs) {
    if let Some((touch, _)) = touches.iter().find(|(_, standing)| standing.route().is_none()) {
        finding.doubt.get_or_insert_with(|| format!("no client can touch {touch} first"));
        return;
    }
    let routes: Vec<_> = touches.iter().filter_map(|(_, standing)| standing.route().cloned()).collect();
    finding.notes.extend(touches.iter().zip(&routes).filter_map(|((touch, _), route)| route.note(touch)));
    finding.entries = routes.iter().map(Route::to_string).collect();
    proofs.insert(finding.summary.clone(), routes);
}
