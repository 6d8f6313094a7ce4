use byteorder::{BigEndian, ByteOrder};

use crate::reader::Reader;

/// The operands of a `tableswitch` or `lookupswitch`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Switch<'a> {
    bci: u32,
    default: i32,
    /// The first key of a table. A look-up has a key before each offset instead.
    low: Option<i32>,
    entries: &'a [u8],
}

impl<'a> Switch<'a> {
    /// Reads the operands that follow the opcode at `bci`.
    pub(super) fn read(reader: &mut Reader<'a>, bci: usize, is_table: bool) -> Option<Self> {
        reader.bytes(3 - bci % 4)?;
        let default = reader.u32()? as i32;
        let (low, size) = if is_table {
            let (low, high) = (reader.u32()? as i32, reader.u32()? as i32);
            (Some(low), (usize::try_from(i64::from(high) - i64::from(low)).ok()? + 1) * 4)
        } else {
            (None, reader.u32()? as usize * 8)
        };
        Some(Self { bci: bci as u32, default, low, entries: reader.bytes(size)? })
    }

    fn target(self, offset: i32) -> usize {
        (self.bci as usize).wrapping_add_signed(offset as isize)
    }

    /// The target when no key matches.
    pub fn default(self) -> usize {
        self.target(self.default)
    }

    /// Each key with its target. A table's keys are consecutive, and there is at least one.
    pub fn cases(self) -> impl ExactSizeIterator<Item = (i32, usize)> + Clone + use<'a> {
        let width = if self.low.is_some() { 4 } else { 8 };
        self.entries.chunks_exact(width).enumerate().map(move |(index, entry)| {
            let key = self.low.map_or_else(|| BigEndian::read_i32(entry), |low| low + index as i32);
            (key, self.target(BigEndian::read_i32(&entry[width - 4..])))
        })
    }
}
