//! What all the first touches showed. Thousands of runs can each see thousands of classes, so they share names and edges.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::probe::Observed;
use crate::record::locks::LockUses;
use crate::report::{Edge, Hazard};

#[derive(Default)]
pub(super) struct Runs {
    /// By the class that was touched.
    pub touches: BTreeMap<String, Run>,
    /// Each edge as the first of the touches, by name, saw it. The order in which runs end is a race.
    edges: BTreeMap<[Arc<str>; 2], (Arc<str>, Edge)>,
    names: HashSet<Arc<str>>,
}

pub(super) struct Run {
    pub findings: Vec<Hazard>,
    /// The user's classes, in the order in which they were triggered.
    pub triggered: Vec<Arc<str>>,
    pub locks: LockUses,
    /// Why the class counts as not checked.
    pub stopped: Option<String>,
    /// Whether its module keeps its package from clients.
    pub is_concealed: bool,
}

impl Run {
    pub fn has_triggered(&self, class: &str) -> bool {
        self.triggered.iter().any(|it| **it == *class)
    }
}

impl Runs {
    pub fn add(&mut self, touch: &str, seen: Observed) {
        let Observed { findings, triggered, edges, locks, stopped, is_concealed, .. } = seen;
        let triggered = triggered.iter().map(|class| self.shared(class)).collect();
        self.touches.insert(touch.to_owned(), Run { findings, triggered, locks, stopped, is_concealed });
        let touch = self.shared(touch);
        for edge in edges {
            let ends = [self.shared(&edge.from), self.shared(&edge.to)];
            if self.edges.get(&ends).is_none_or(|(witness, _)| touch < *witness) {
                self.edges.insert(ends, (touch.clone(), edge));
            }
        }
    }

    pub fn edges(&self) -> impl Iterator<Item = &Edge> {
        self.edges.values().map(|(_, edge)| edge)
    }

    fn shared(&mut self, name: &str) -> Arc<str> {
        let shared = self.names.get(name).cloned().unwrap_or_else(|| name.into());
        self.names.insert(shared.clone());
        shared
    }
}
