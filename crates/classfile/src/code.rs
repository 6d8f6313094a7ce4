use std::ops::Range;

use crate::reader::{Reader, Table};
use crate::{Attributes, Pool};

/// A method's `Code` attribute (JVMS 4.7.3).
#[derive(Clone, Copy, Debug)]
pub struct Code<'a> {
    pub max_stack: u16,
    pub max_locals: u16,
    pub bytecode: &'a [u8],
    handlers: Table<'a, 4>,
    pub(crate) attributes: Reader<'a>,
    pool: Pool<'a>,
}

/// An entry of the exception table: it covers the offsets from `start` up to, but not including, `end`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler {
    pub start: u16,
    pub end: u16,
    pub target: u16,
    /// The pool index of the class that it catches, or 0 if it catches everything.
    pub catch_type: u16,
}

impl Handler {
    #[inline]
    pub fn covers(&self, bci: usize) -> bool {
        (usize::from(self.start)..usize::from(self.end)).contains(&bci)
    }
}

impl<'a> Code<'a> {
    pub(crate) fn read(body: &'a [u8], pool: Pool<'a>) -> Option<Self> {
        let mut reader = Reader(body);
        let (max_stack, max_locals, length) = (reader.u16()?, reader.u16()?, reader.u32()?);
        let (bytecode, handlers) = (reader.bytes(length as usize)?, reader.table()?);
        Some(Self { max_stack, max_locals, bytecode, handlers, attributes: reader, pool })
    }

    /// The exception table, in the order in which it is searched.
    pub fn handlers(&self) -> impl ExactSizeIterator<Item = Handler> + Clone + use<'a> {
        self.handlers.map(|[start, end, target, catch_type]| Handler { start, end, target, catch_type })
    }

    pub fn attributes(&self) -> Attributes<'a> {
        Attributes::new(self.attributes, self.pool)
    }

    /// The rows of every attribute of this name: debugging tables may come in pieces.
    fn rows<const N: usize>(&self, name: &'static str) -> impl Iterator<Item = [u16; N]> + use<'a, N> {
        self.attributes().all(name).flat_map(|body| Reader(body).table().unwrap_or_default())
    }

    /// The source line of the instruction at `bci`.
    pub fn line_at(&self, bci: usize) -> Option<u16> {
        let mut nearest: Option<[u16; 2]> = None;
        for [start, line] in self.rows("LineNumberTable") {
            if usize::from(start) == bci {
                return Some(line);
            }
            if usize::from(start) < bci && nearest.is_none_or(|[best, _]| start >= best) {
                nearest = Some([start, line]);
            }
        }
        nearest.map(|[_, line]| line)
    }

    /// The source name of a local variable at `bci`, if the class was compiled with `-g`.
    pub fn local_name(&self, slot: u16, bci: usize) -> Option<&'a str> {
        let [_, _, name, _, _] = self.rows("LocalVariableTable").find(|&[start, length, _, _, index]| {
            index == slot && (usize::from(start)..=usize::from(start) + usize::from(length)).contains(&bci)
        })?;
        self.pool.utf8(name)
    }

    /// The range of code in which each named local variable has a value.
    pub fn local_ranges(&self) -> impl Iterator<Item = Range<usize>> + use<'a> {
        let rows = self.rows("LocalVariableTable");
        rows.map(|[start, length, _, _, _]| usize::from(start)..usize::from(start) + usize::from(length))
    }

    /// The body of the `StackMapTable` attribute (JVMS 4.7.4).
    pub fn stack_map(&self) -> Option<&'a [u8]> {
        self.attributes().get("StackMapTable")
    }
}
