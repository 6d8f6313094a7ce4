//! One cause is one finding.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use crate::report::{Facts, Hazard, Note};

pub const CAUGHT_ON_PURPOSE: &str = "the code that tries it catches the failure on purpose";

/// How many further fields get a line of their own.
const FIELDS_SHOWN: usize = 8;

/// The hazards and the remarks among `findings`. Those about fields of one class become one if they have one origin.
pub fn sort_out(findings: Vec<Hazard>) -> (Vec<Hazard>, Vec<Hazard>) {
    let mut groups: Vec<Vec<Hazard>> = Vec::new();
    let mut by_cause: HashMap<_, usize> = HashMap::new();
    for finding in findings {
        if finding.field.is_none() {
            groups.push(vec![finding]);
            continue;
        }
        let origin = finding.origin.as_ref().map(ToString::to_string);
        match by_cause.entry((finding.class.clone(), finding.kind(), finding.doubt.clone(), origin)) {
            // The same field again is that of another loader's copy of the class.
            Entry::Occupied(known) if groups[*known.get()][0].field != finding.field => {
                groups[*known.get()].push(finding);
            }
            entry => {
                entry.insert_entry(groups.len());
                groups.push(vec![finding]);
            }
        }
    }
    groups.into_iter().map(|group| join(&group)).partition(|finding| finding.doubt.is_none())
}

fn join(group: &[Hazard]) -> Hazard {
    let (mut joined, further) = (group[0].clone(), &group[1..]);
    let name = |it: &Hazard| format!("{}.{}", it.class, it.field.as_deref().unwrap_or_default());
    joined.further_fields = further.iter().map(name).collect();
    joined.symptoms = group.iter().flat_map(|it| it.symptoms.clone()).collect();
    for other in further.iter().take(FIELDS_SHOWN) {
        let verb = if matches!(other.facts, Facts::LostWrite { .. }) { "does" } else { "is" };
        joined.notes.push(Note::new(format!("so {verb} {}: {}", name(other), other.notes[0].text), &other.at));
    }
    if further.len() > FIELDS_SHOWN {
        joined.notes.push(Note::new(format!("and {} more fields", further.len() - FIELDS_SHOWN), &None));
    }
    joined
}
