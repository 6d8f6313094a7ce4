//! The hazards `early-read` and `lost-write`, from the accesses to a class's statics while it is being initialized.
//! The fields of its singleton count as statics here.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{ClassId, Journal, ThreadId};
use crate::report::{Edge, Facts, FieldName, Hazard, Note, Place, Symptom};

/// How many distinct call stacks are kept for the early reads of one field.
const READS_KEPT: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Static {
    pub class: ClassId,
    pub slot: usize,
}

/// A method's run, known by the calls that led to it: a (method, bytecode offset) per frame, outermost first.
#[derive(PartialEq)]
pub struct Activation(pub Vec<(u64, u16)>);

/// What the reading method does with the value.
#[derive(Default)]
pub struct ReadUse {
    /// The offsets that it can still reach, if it is a method that may be called again.
    pub ahead: Option<BTreeSet<usize>>,
    /// The code that it runs after a test for the default value: `if (x == null) load();`.
    pub guarded: Range<u16>,
    /// Whether it is `<clinit>`, and computes another static from the value: `static int a = C.b;`.
    pub is_copied: bool,
    pub fate: Fate,
}

#[derive(Default, PartialEq)]
pub enum Fate {
    #[default]
    Used,
    /// It is a null that the reader, or a caller that it is returned to, only compares with null.
    Tested,
    /// It goes straight into an instance field.
    Stored(FieldName),
}

pub struct Read {
    pub activation: Activation,
    pub usage: ReadUse,
    pub value: String,
    pub at: Option<Place>,
    /// Where the innermost `<clinit>` is at the time.
    pub statement: Option<Place>,
    /// Where the field's own initializer is at the time.
    pub origin: Option<Place>,
}

pub struct Write {
    pub activation: Activation,
    pub name: String,
    pub value: String,
    pub at: Option<Place>,
    pub origin: Option<Place>,
    pub is_default: bool,
    /// Whether the field held something else.
    pub changes: bool,
    pub author: Author,
}

/// On whose behalf a store is made.
pub enum Author {
    /// The class's `<clinit>`, itself or through the class's own methods.
    Initializer,
    /// A constructor, or code of another class.
    Other(Option<Place>),
}

#[derive(Default)]
pub(super) struct Statics {
    fields: BTreeMap<ClassId, Vec<FieldState>>,
    early_reads: Vec<EarlyRead>,
    lost_writes: Vec<LostWrite>,
    /// The fields that were read early, for good or ill.
    read_early: BTreeSet<Static>,
}

#[derive(Default)]
struct FieldState {
    is_stored: bool,
    early_reads: usize,
    /// The latest store and its author, if that is not the initializer and nothing has read the value.
    unread: Option<(Store, Option<Place>)>,
}

#[derive(Clone)]
struct Store {
    name: String,
    value: String,
    at: Option<Place>,
    origin: Option<Place>,
}

struct EarlyRead {
    field: Static,
    name: String,
    read: Read,
    cycle: Vec<Edge>,
    /// The static that the reading statement went on to set.
    result: Option<Store>,
    /// The store that makes this read a hazard.
    set: Option<Store>,
}

struct LostWrite {
    field: Static,
    lost: Store,
    author: Option<Place>,
    set: Store,
}

impl Statics {
    fn state(&mut self, field: Static) -> &mut FieldState {
        let states = self.fields.entry(field.class).or_default();
        if states.len() <= field.slot {
            states.resize_with(field.slot + 1, FieldState::default);
        }
        &mut states[field.slot]
    }

    /// Drops the reads of an activation that makes the first store. One read that leads to the store shows that the
    /// others expected the default value too: `last = n; n++;`.
    fn excuse_reads(&mut self, field: Static, write: &Write) {
        let reads = self.early_reads.iter().filter(|early| early.field == field).map(|early| &early.read);
        let excused: Vec<_> =
            reads.filter(|read| read.is_followed_by(write)).map(|read| read.activation.0.len()).collect();
        self.early_reads.retain(|EarlyRead { field: other, read, .. }| {
            *other != field || read.position_at(write).is_none() || !excused.contains(&read.activation.0.len())
        });
    }

    /// `class` is initialized, so its early reads that are no hazard yet will never be one.
    pub(super) fn forget(&mut self, class: ClassId) {
        if self.fields.remove(&class).is_some() {
            self.early_reads.retain(|early| early.field.class != class || early.set.is_some());
        }
    }
}

impl EarlyRead {
    /// The field that keeps the default value, or else what was computed from it.
    fn symptom(&self) -> Option<Symptom> {
        let (result, statement) = self.result.as_ref().zip(self.read.statement.as_ref())?;
        let holder = FieldName { class: statement.class.clone(), name: result.name.clone() };
        let is_instance_of = |class: &str| {
            result.value.ends_with(&format!(" {class}")) || result.value.starts_with(&format!("{class}."))
        };
        Some(match &self.read.usage.fate {
            Fate::Stored(inner) if is_instance_of(&inner.class) => {
                Symptom { path: vec![holder, inner.clone()], value: self.read.value.clone() }
            }
            _ => Symptom { path: vec![holder], value: result.value.clone() },
        })
    }
}

impl Read {
    /// If the reading activation is still running at `write`: its offset, and whether it makes the store itself.
    fn position_at(&self, write: &Write) -> Option<(u16, bool)> {
        let (&(method, _), callers) = self.activation.0.split_last()?;
        let (&(writer, offset), callees) = write.activation.0.strip_prefix(callers)?.split_first()?;
        let is_ahead = self.usage.ahead.as_ref().is_none_or(|ahead| ahead.contains(&offset.into()));
        (writer == method && is_ahead).then_some((offset, callees.is_empty()))
    }

    /// Whether the reader expected the default value, since it makes the field's first store itself.
    fn is_followed_by(&self, write: &Write) -> bool {
        let ReadUse { guarded, is_copied, .. } = &self.usage;
        self.position_at(write)
            .is_some_and(|(offset, is_writer)| guarded.contains(&offset) || (is_writer && !is_copied))
    }
}

impl Journal {
    /// Notes a read. If the answer is true it came before any store, and [`Journal::early_read`] wants the details.
    pub fn read(&mut self, field: Static) -> bool {
        let state = self.statics.state(field);
        state.unread = None;
        !state.is_stored && state.early_reads < READS_KEPT
    }

    pub fn was_read_early(&self, field: Static) -> bool {
        self.statics.read_early.contains(&field)
    }

    pub fn knows_read(&self, field: Static, activation: &Activation) -> bool {
        self.statics.early_reads.iter().any(|early| early.field == field && early.read.activation == *activation)
    }

    /// Whether a store by the initializer could change nothing in the journal, as in a loop that fills a table.
    pub fn is_settled(&mut self, field: Static) -> bool {
        let is_awaited = self.statics.early_reads.iter().any(|early| early.field == field && early.set.is_none());
        let state = self.statics.state(field);
        state.is_stored && state.unread.is_none() && !is_awaited
    }

    pub fn early_read(&mut self, thread: ThreadId, field: Static, name: &str, read: Read) {
        self.statics.state(field).early_reads += 1;
        self.statics.read_early.insert(field);
        let path: Vec<_> = self.users_in_progress(thread).skip_while(|attempt| attempt.class != field.class).collect();
        let steps: Vec<_> = path.windows(2).collect();
        let mut cycle = Edge::abridge(&steps, |it| self.edge(it[0].class, it[1].class, &it[1].cause));
        if let (Some(first), Some(last)) = (cycle.first(), cycle.last()) {
            let label = format!("reads {}.{name}", first.from);
            cycle.push(Edge { from: last.to.clone(), to: first.from.clone(), label, at: read.at.clone() });
        }
        let name = name.to_owned();
        self.statics.early_reads.push(EarlyRead { field, name, read, cycle, result: None, set: None });
    }

    pub fn write(&mut self, thread: ThreadId, field: Static, write: Write) {
        let is_own = self.in_progress(thread).next_back().is_some_and(|attempt| attempt.class == field.class);
        let statics = &mut self.statics;
        if !std::mem::replace(&mut statics.state(field).is_stored, true) {
            statics.excuse_reads(field, &write);
        }

        let store = Store { name: write.name, value: write.value, at: write.at, origin: write.origin };
        for early in &mut statics.early_reads {
            if early.field == field && is_own && !write.is_default {
                early.set.get_or_insert_with(|| store.clone());
            } else if early.field != field
                && early.set.is_none()
                && store.at.is_some()
                && store.at == early.read.statement
            {
                early.result.get_or_insert_with(|| store.clone());
            }
        }

        let unread = &mut statics.state(field).unread;
        if let Author::Other(author) = write.author {
            *unread = Some((store, author));
        } else if let Some((lost, author)) = unread.take().filter(|_| write.changes)
            && statics.lost_writes.iter().all(|known| known.field != field)
        {
            statics.lost_writes.push(LostWrite { field, lost, author, set: store });
        }
    }

    /// One hazard for each field and kind, however often it happened.
    pub(super) fn static_hazards(&self) -> Vec<Hazard> {
        let mut early_reads: Vec<(Static, Vec<&EarlyRead>, &Store)> = Vec::new();
        // A read that only tests for null counts only if the field has no other.
        let (tests, uses): (Vec<_>, Vec<_>) =
            self.statics.early_reads.iter().partition(|early| early.read.usage.fate == Fate::Tested);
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
    pub(super) fn unset_reads(&self, statement: &Option<Place>) -> Vec<Note> {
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
        let is_expected = first.read.usage.fate == Fate::Tested;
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
