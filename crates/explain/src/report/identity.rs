//! What a hazard is about, apart from its lines, values and threads.
//!
//! It is read from the hazard's JSON form, so a stored hazard and a fresh one are judged by the same code.

use std::collections::BTreeSet;

use serde::Deserialize;

use super::{Hazard, json};
use crate::only::Only;
use crate::terminal::listed;

/// The first release wrote all of these fields but the two `further` ones.
#[derive(Clone, Deserialize)]
pub(super) struct Identity {
    pub kind: String,
    pub class: String,
    field: Option<String>,
    #[serde(default)]
    further_fields: Vec<String>,
    #[serde(default)]
    further_classes: Vec<String>,
    #[serde(default)]
    pub first_touches: Vec<String>,
    #[serde(default)]
    cycle: Vec<Step>,
    #[serde(default)]
    notes: Vec<Step>,
    #[serde(default)]
    threads: Vec<Step>,
    at: Option<String>,
    set_at: Option<String>,
    caught_at: Option<String>,
}

/// An edge, a note or a thread.
#[derive(Clone, Deserialize)]
struct Step {
    at: Option<String>,
    from: Option<String>,
    #[serde(default)]
    initializing: Vec<String>,
}

impl Identity {
    pub fn of(hazard: &Hazard) -> Identity {
        Identity::deserialize(json::hazard(hazard)).expect("the JSON form of a hazard has an identity")
    }

    /// Which member of a cycle stands for it depends on where the cycle was entered.
    pub fn is_cycle(&self) -> bool {
        matches!(&*self.kind, "deadlock" | "deadlock-risk")
    }

    /// The fields that go wrong, each as `class.field`, or else the classes.
    pub fn subjects(&self) -> BTreeSet<String> {
        match &self.field {
            Some(field) => self.further_fields.iter().cloned().chain([format!("{}.{field}", self.class)]).collect(),
            None => self.classes().into_iter().map(str::to_owned).collect(),
        }
    }

    /// The classes in which the hazard lies.
    pub fn classes(&self) -> BTreeSet<&str> {
        let mut classes = BTreeSet::from([&*self.class]);
        classes.extend(self.further_fields.iter().filter_map(|field| class_of_member(field)));
        classes.extend(self.further_classes.iter().map(String::as_str));
        if self.kind == "deadlock-risk" {
            classes.extend(self.cycle.iter().filter_map(|edge| edge.from.as_deref()));
        }
        classes.extend(self.threads.iter().flat_map(|thread| &thread.initializing).map(String::as_str));
        if self.threads.iter().all(|thread| thread.initializing.is_empty()) {
            classes.extend(self.threads.iter().filter_map(|thread| class_of_place(thread.at.as_ref()?)));
        }
        classes
    }

    /// Whether one of its classes, or a class of its places or its cycle, is inside.
    pub fn is_inside(&self, only: &Only) -> bool {
        let steps = [&self.cycle, &self.notes, &self.threads].into_iter().flatten();
        let places = steps.map(|step| &step.at).chain([&self.at, &self.set_at, &self.caught_at]).flatten();
        // The cycle of a deadlock joins threads.
        let cycle = self.cycle.iter().filter(|_| self.threads.is_empty()).filter_map(|edge| edge.from.as_deref());
        let placed = places.filter_map(|place| class_of_place(place));
        self.classes().into_iter().chain(cycle).chain(placed).any(|class| only.covers(class))
    }

    /// "shop.Cart.total and shop.Cart.tax"
    pub fn label(&self) -> String {
        listed(&Vec::from_iter(self.subjects()), 3)
    }
}

fn class_of_member(member: &str) -> Option<&str> {
    Some(member.rsplit_once('.')?.0)
}

fn class_of_place(place: &str) -> Option<&str> {
    class_of_member(place.split_once('(')?.0)
}

/// A name without the numbers that compilers count up, as in `Cart$2`, `Cart$1Local` and Clojure's `fn__412`, and
/// without the address of a hidden class.
pub(super) fn without_numbers(name: &str) -> String {
    let mut rest = name.chars().peekable();
    let mut kept = String::new();
    while let Some(letter) = rest.next() {
        kept.push(letter);
        if ["$", "__", "$Proxy", "$eval"].iter().any(|mark| kept.ends_with(mark)) {
            while rest.next_if(char::is_ascii_digit).is_some() {}
        } else if kept.ends_with("/0x") {
            while rest.next_if(char::is_ascii_hexdigit).is_some() {}
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_numbers_that_a_compiler_chose_are_dropped() {
        let names = ["a.B$12.x1", "a.B$1Local2", "a.B$$Lambda$7/0x00c4", "a$fn__412", "v2.Sha256"];
        assert_eq!(names.map(without_numbers), ["a.B$.x1", "a.B$Local2", "a.B$$Lambda$/0x", "a$fn__", "v2.Sha256"]);
    }
}
