//! The hazards `early-read` and `lost-write`, from the accesses to a class's statics while it is being initialized.
//! The fields of its singleton count as statics here.

mod hazards;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use super::{ClassId, Journal, ThreadId};
use crate::report::{Edge, FieldName, Place};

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
    /// Whether it is a null that the reader, or a caller that it is returned to, only compares with null.
    pub is_only_tested: bool,
    /// The instance field that a constructor computes from it.
    pub computes: Option<String>,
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
    /// The fields of the stored object, if [`Journal::awaits_results`].
    pub contents: Vec<(FieldName, String)>,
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
    contents: Vec<(FieldName, String)>,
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

    /// Whether a store could be what an early read was made for.
    pub fn awaits_results(&self) -> bool {
        self.statics.early_reads.iter().any(|early| early.result.is_none() && early.set.is_none())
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
        if !statics.state(field).is_stored {
            statics.state(field).is_stored = true;
            statics.excuse_reads(field, &write);
        }

        let store = Store {
            name: write.name,
            value: write.value,
            at: write.at,
            origin: write.origin,
            contents: write.contents,
        };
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
}
