//! Words the early reads and lost writes as findings.

use super::{EarlyRead, LostWrite, Static, Store};
use crate::journal::{ClassId, Journal};
use crate::report::{Edge, Facts, FieldName, Hazard, Note, Place, Symptom};

impl Journal {
    /// One hazard for each field and kind, however often it happened.
    pub(in crate::journal) fn static_hazards(&self) -> Vec<Hazard> {
        let mut early_reads: Vec<(Static, Vec<&EarlyRead>, &Store)> = Vec::new();
        // A read that only tests for null counts only if the field has no other.
        let (tests, uses): (Vec<_>, Vec<_>) =
            self.statics.early_reads.iter().partition(|early| early.read.usage.is_only_tested);
        let is_used = |field| uses.iter().any(|early| early.field == field && early.set.is_some());
        for &early in uses.iter().chain(tests.iter().filter(|early| !is_used(early.field))) {
            let Some(set) = &early.set else { continue };
            match early_reads.iter_mut().find(|(field, ..)| *field == early.field) {
                Some((_, reads, _)) if reads.iter().any(|known| known.read.at == early.read.at) => {}
                Some((_, reads, _)) => reads.push(early),
                None => early_reads.push((early.field, vec![early], set)),
            }
        }
        let early_reads = early_reads.iter().map(|(_, reads, set)| self.early_read_hazard(reads, set));
        early_reads.chain(self.statics.lost_writes.iter().map(|lost| self.lost_write_hazard(lost))).collect()
    }

    /// The early reads made by the statement at `statement` that no store followed: a likely reason for it to throw.
    pub(in crate::journal) fn unset_reads(&self, statement: &Option<Place>) -> Vec<Note> {
        let reads = self.statics.early_reads.iter().filter(|it| it.set.is_none() && it.read.statement == *statement);
        let note = |it: &EarlyRead| {
            let class = &self.class(it.field.class).name;
            Note::by(format!("{class}.{} was not set yet, and was read as {}", it.name, it.read.value), &it.read.at)
        };
        let mut notes: Vec<_> = reads.map(note).collect();
        notes.dedup();
        notes
    }

    fn early_read_hazard(&self, reads: &[&EarlyRead], set: &Store) -> Hazard {
        let first = reads[0];
        let mut notes = Vec::new();
        for EarlyRead { read, result, .. } in reads {
            notes.push(Note::by(format!("read as {}", read.value), &read.at));
            match (result, &read.statement) {
                (Some(Store { name, value, at, .. }), Some(statement)) => {
                    // An enum constant is its own value.
                    let target = format!("{}.{name}", statement.class);
                    let outcome = if *value == target { String::new() } else { format!(", which becomes {value}") };
                    notes.push(Note::new(format!("  while computing {target}{outcome}"), at));
                }
                (None, Some(statement)) if read.statement != read.at => {
                    notes.push(called_from(statement));
                }
                _ => {}
            }
        }
        notes.push(Note::by(format!("set to {}", set.value), &set.at));
        notes.extend(first.cycle.split_last().into_iter().flat_map(|(_, way_in)| way_in).map(Edge::note));
        let facts = Facts::EarlyRead { read: first.read.value.clone(), set: set.value.clone(), set_at: set.at.clone() };
        let hazard = self.field_hazard(first.field.class, &first.name, "is read before it is set", facts);
        let is_expected = first.read.usage.is_only_tested;
        Hazard {
            at: first.read.at.clone(),
            notes,
            cycle: first.cycle.clone(),
            origin: first.read.origin.clone().filter(|_| !is_expected),
            symptoms: reads.iter().filter_map(|early| early.symptom()).collect(),
            doubt: is_expected.then(|| "it is only tested for null".to_owned()),
            ..hazard
        }
    }

    fn lost_write_hazard(&self, LostWrite { field, lost, author, set }: &LostWrite) -> Hazard {
        let mut notes = vec![Note::by(format!("set to {}", lost.value), &lost.at)];
        notes.extend(author.iter().filter(|_| *author != lost.at).map(called_from));
        notes.push(Note::by(format!("overwritten with {}", set.value), &set.at));
        let facts = Facts::LostWrite { stored: lost.value.clone(), set: set.value.clone(), set_at: set.at.clone() };
        let hazard = self.field_hazard(field.class, &lost.name, "loses a value to its own initializer", facts);
        let path = vec![FieldName { class: hazard.class.clone(), name: lost.name.clone() }];
        let symptoms = vec![Symptom { path, value: set.value.clone() }];
        Hazard { at: lost.at.clone(), notes, origin: lost.origin.clone(), symptoms, ..hazard }
    }

    fn field_hazard(&self, class: ClassId, field: &str, problem: &str, facts: Facts) -> Hazard {
        let name = &self.class(class).name;
        let summary = format!("{name}.{field}{} {problem}", self.loader_remark(class));
        Hazard { field: Some(field.to_owned()), ..Hazard::new(name, summary, facts) }
    }
}

fn called_from(caller: &Place) -> Note {
    Note::new(format!("  called from {}", caller.method_name()), &Some(caller.clone()))
}

impl EarlyRead {
    /// The field that keeps the default value, or else what was computed from it.
    fn symptom(&self) -> Option<Symptom> {
        let (result, statement) = self.result.as_ref().zip(self.read.statement.as_ref())?;
        let holder = FieldName { class: statement.class.clone(), name: result.name.clone() };
        let is_computed = |(field, _): &&(FieldName, String)| Some(&field.name) == self.read.usage.computes.as_ref();
        let defaults: Vec<_> = result.contents.iter().filter(|(_, value)| *value == self.read.value).collect();
        let was_passed = self.read.at == self.read.statement && defaults.len() == 1;
        Some(match result.contents.iter().find(is_computed).or(was_passed.then(|| defaults[0])) {
            Some((inner, value)) => Symptom { path: vec![holder, inner.clone()], value: value.clone() },
            None => Symptom { path: vec![holder], value: result.value.clone() },
        })
    }
}
