//! The bytes of annotations, and the constant pool through which Java code reads them.
//!
//! A `Method` or `Field` keeps its bytes, and may read them after its class has been redefined. So an index in the
//! pool that reflection sees never changes its meaning: that pool is the first class file's, followed by the constants
//! that later files' annotations have needed. Those annotations are renumbered as they are handed out.

use hashbrown::HashMap;
use minijvm_classfile::{Attributes, Constant, Kind};
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};
use minijvm_loader::{Class, Revision};
use parking_lot::Mutex;

pub(crate) const DECLARED: &str = "RuntimeVisibleAnnotations";
pub(crate) const OF_PARAMETERS: &str = "RuntimeVisibleParameterAnnotations";
pub(crate) const OF_TYPES: &str = "RuntimeVisibleTypeAnnotations";
pub(crate) const DEFAULT_VALUE: &str = "AnnotationDefault";

/// Deeper values are left as they are. A format check allows fewer, except in type annotations.
const MAX_DEPTH: u32 = 1024;

/// The constants that have been appended, by the id of their class, which is never reused.
static APPENDED: Mutex<Option<HashMap<u64, Appended>>> = Mutex::new(None);

#[derive(Default)]
struct Appended {
    entries: Vec<(Revision, u16)>,
    positions: HashMap<Content, usize>,
}

/// What an annotation can refer to.
#[derive(PartialEq, Eq, Hash)]
enum Content {
    Text(Box<[u8]>),
    Number(Kind, u64),
    Other,
}

fn content(revision: Revision, index: u16) -> Content {
    match revision.pool().get(index) {
        Some(Constant::Utf8) => Content::Text(revision.pool().utf8_bytes(index).unwrap_or_default().into()),
        Some(Constant::Integer(value)) => Content::Number(Kind::Int, value as u64),
        Some(Constant::Long(value)) => Content::Number(Kind::Long, value as u64),
        Some(Constant::Float(value)) => Content::Number(Kind::Float, value.to_bits().into()),
        Some(Constant::Double(value)) => Content::Number(Kind::Double, value.to_bits()),
        _ => Content::Other,
    }
}

/// One more than the highest index in the pool that reflection sees for `class`.
pub(crate) fn pool_size(class: Class) -> Option<usize> {
    let appended = APPENDED.lock().as_ref().and_then(|all| Some(all.get(&class.id())?.entries.len()));
    Some(class.first_file()?.pool().len() + appended.unwrap_or(0))
}

/// Where the entry at `index` of that pool really is.
pub(crate) fn pool_entry(class: Class, index: u16) -> Option<(Revision, u16)> {
    let first = class.revision()?.first();
    match usize::from(index).checked_sub(first.pool().len()) {
        None => (index > 0).then_some((first, index)),
        Some(position) => APPENDED.lock().as_ref()?.get(&class.id())?.entries.get(position).copied(),
    }
}

/// The body of the attribute called `name`, one of the four above, from a list in the file of `revision`.
pub(crate) fn bytes<'t>(
    thread: &'t Thread,
    revision: Revision,
    attributes: &Attributes,
    name: &str,
) -> Result<Option<Handle<'t>>> {
    let Some(body) = attributes.get(name) else { return Ok(None) };
    if revision.is_first() {
        return thread.new_primitive_array(Kind::Byte, body).map(Some);
    }
    let Some(body) = renumbered(revision, name, body) else {
        let message = format!("the annotations of {} have had over 65,535 constants", revision.class());
        return Err(thread.throw("java/lang/InternalError", &message));
    };
    thread.new_primitive_array(Kind::Byte, &body).map(Some)
}

fn renumbered(revision: Revision, name: &str, body: &[u8]) -> Option<Vec<u8>> {
    let mut walker = Walker { body, offset: 0, indexes: Vec::new() };
    // Reflection reports a malformed one, when it gets that far.
    _ = walker.attribute(name);
    let first = revision.first();
    let mut body = body.to_vec();
    let mut all = APPENDED.lock();
    for (offset, index) in walker.indexes {
        let wanted = content(revision, index);
        if wanted != content(first, index) {
            let Appended { entries, positions } = all.get_or_insert_default().entry(first.class().id()).or_default();
            let position = *positions.entry(wanted).or_insert_with(|| {
                entries.push((revision, index));
                entries.len() - 1
            });
            let index = u16::try_from(first.pool().len() + position).ok()?;
            body[offset..offset + 2].copy_from_slice(&index.to_be_bytes());
        }
    }
    Some(body)
}

/// Finds the pool indexes in an attribute (JVMS 4.7.16 to 4.7.22), each with its offset.
struct Walker<'a> {
    body: &'a [u8],
    offset: usize,
    indexes: Vec<(usize, u16)>,
}

impl Walker<'_> {
    fn byte(&mut self) -> Option<u8> {
        self.offset += 1;
        self.body.get(self.offset - 1).copied()
    }

    fn short(&mut self) -> Option<u16> {
        Some(u16::from_be_bytes([self.byte()?, self.byte()?]))
    }

    fn index(&mut self) -> Option<()> {
        let found = (self.offset, self.short()?);
        self.indexes.push(found);
        Some(())
    }

    fn list(&mut self, mut item: impl FnMut(&mut Self) -> Option<()>) -> Option<()> {
        (0..self.short()?).try_for_each(|_| item(self))
    }

    fn attribute(&mut self, name: &str) -> Option<()> {
        match name {
            OF_PARAMETERS => (0..self.byte()?).try_for_each(|_| self.list(|this| this.annotation(0))),
            OF_TYPES => self.list(|this| this.skip_target().and_then(|()| this.annotation(0))),
            DEFAULT_VALUE => self.value(0),
            _ => self.list(|this| this.annotation(0)),
        }
    }

    /// Passes the target and the path of a type annotation that is outside code (JVMS table 4.7.20-A).
    fn skip_target(&mut self) -> Option<()> {
        self.offset += match self.byte()? {
            0x13..=0x15 => 0,
            0x00 | 0x01 | 0x16 => 1,
            0x10..=0x12 | 0x17 => 2,
            _ => return None,
        };
        self.offset += 2 * usize::from(self.byte()?);
        Some(())
    }

    fn annotation(&mut self, depth: u32) -> Option<()> {
        self.index()?;
        self.list(|this| this.index().and_then(|()| this.value(depth)))
    }

    fn value(&mut self, depth: u32) -> Option<()> {
        match self.byte().filter(|_| depth < MAX_DEPTH)? {
            b'e' => self.index().and_then(|()| self.index()),
            b'@' => self.annotation(depth + 1),
            b'[' => self.list(|this| this.value(depth + 1)),
            _ => self.index(),
        }
    }
}
