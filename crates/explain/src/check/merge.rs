//! Lists each finding of the runs once, as the first touch that is closest to it saw it.

use std::collections::{BTreeMap, HashSet};

use super::judge::{FIRST_TOUCHES_KEPT, Judge, Proofs, Standing, conclude};
use super::routes::Locking;
use crate::causes::CAUGHT_ON_PURPOSE;
use crate::groups;
use crate::report::{Facts, Hazard, Note};

/// How many other readers of a field a finding names.
const READERS_KEPT: usize = 8;

struct Sighting<'a> {
    touch: &'a str,
    finding: &'a Hazard,
    standing: Standing,
}

impl Judge<'_> {
    pub(super) fn merged_findings(&self, proofs: &mut Proofs) -> Vec<Hazard> {
        let mut sightings: BTreeMap<_, Vec<(&str, &Hazard)>> = BTreeMap::new();
        for (touch, run) in &self.runs.touches {
            for it in &run.findings {
                sightings.entry((&it.class, it.kind(), &it.field)).or_default().push((touch, it));
            }
        }
        join_failures(sightings.into_values().filter_map(|sightings| self.merge(&sightings, proofs)))
    }

    fn merge(&self, seen: &[(&str, &Hazard)], proofs: &mut Proofs) -> Option<Hazard> {
        let mut sightings = Vec::new();
        for &(touch, finding) in seen {
            let standing = self.standing(touch, &finding.class, Locking::Any);
            if standing != Standing::Impossible {
                sightings.push(Sighting { touch, finding, standing });
            }
        }
        let weakness = |it: &Sighting| (it.finding.doubt.is_some(), it.standing.route().is_none());
        let least = sightings.iter().map(weakness).min()?;
        sightings.retain(|it| weakness(it) == least);
        sightings.sort_by_key(|it| (it.standing.rank(), it.touch != it.finding.class));

        let mut merged = combine(&sightings);
        let is_caught = || seen.iter().any(|(_, it)| it.doubt.is_some()) || self.is_probed(&merged.class);
        // What is optional and absent fails in any order.
        let tries = || self.runs.touches.values().filter(|run| run.has_triggered(&merged.class));
        if matches!(merged.facts, Facts::FailedInit { .. }) && tries().count() <= seen.len() && is_caught() {
            merged.doubt = Some(CAUGHT_ON_PURPOSE.to_owned());
        }
        conclude(&mut merged, &[(sightings[0].touch, &sightings[0].standing)], proofs);
        Some(merged)
    }
}

fn combine(sightings: &[Sighting]) -> Hazard {
    let mut merged = sightings[0].finding.clone();
    let most_notes = merged.notes.len() + READERS_KEPT;
    for &Sighting { touch, finding, .. } in sightings {
        add_touch(&mut merged, touch);
        add_unusable(&mut merged, finding);
        // Another way into a cycle can make other code read the field.
        if matches!(merged.facts, Facts::EarlyRead { .. })
            && merged.notes.len() < most_notes
            && merged.notes.iter().all(|note| note.at != finding.at)
        {
            merged.notes.push(Note::new(format!("also {}, if {touch} is first", finding.notes[0].text), &finding.at));
        }
    }
    merged
}

/// Classes that fail with one exception from one place have one cause.
fn join_failures(findings: impl Iterator<Item = Hazard>) -> Vec<Hazard> {
    let cause = |finding: &Hazard| match (&finding.facts, &finding.at) {
        (Facts::FailedInit { cause, .. }, Some(at)) => Some((cause.clone(), at.to_string(), finding.doubt.is_some())),
        _ => None,
    };
    groups::in_order(findings, cause).into_iter().filter_map(|group| group.into_iter().reduce(add_failure)).collect()
}

fn add_failure(mut joined: Hazard, other: Hazard) -> Hazard {
    add_unusable(&mut joined, &other);
    for touch in &other.first_touches {
        add_touch(&mut joined, touch);
    }
    joined.further_classes.push(other.class);
    joined
}

fn add_touch(finding: &mut Hazard, touch: &str) {
    let touches = &mut finding.first_touches;
    if touches.len() < FIRST_TOUCHES_KEPT && touches.iter().all(|known| known != touch) {
        touches.push(touch.to_owned());
    }
}

fn add_unusable(finding: &mut Hazard, other: &Hazard) {
    if let (Facts::FailedInit { unusable, .. }, Facts::FailedInit { unusable: more, .. }) =
        (&mut finding.facts, &other.facts)
    {
        let known: HashSet<_> = unusable.iter().collect();
        let new: Vec<_> = more.iter().filter(|class| !known.contains(class)).cloned().collect();
        unusable.extend(new);
    }
}
