//! The memory behind the remembered set, which must be there before a slot is.

use std::io;

use crate::StartError;
use crate::barrier::{COARSE_SPAN, SUMMARIES_END, word_address};
use crate::memory::{METADATA, REMEMBERED_SUMMARIES, Region};

/// Maps both tables of summary bytes whole. They last as long as the result.
pub(crate) fn map_summaries() -> Result<Region, StartError> {
    let mut summaries = Region::sparse(REMEMBERED_SUMMARIES);
    summaries.reserve_to(SUMMARIES_END)?;
    summaries.grow_to(SUMMARIES_END)?;
    Ok(summaries)
}

/// The remembered bits of one space, which must grow with it.
pub(crate) struct Coverage(Region);

impl Coverage {
    pub(crate) const fn new(space_start: usize) -> Coverage {
        assert!(space_start >= METADATA);
        Coverage(Region::sparse(word_address(space_start)))
    }

    pub(crate) fn reserve_to(&mut self, space_end: usize) -> Result<(), StartError> {
        self.0.reserve_to(bits_end(space_end))
    }

    pub(crate) fn grow_to(&mut self, space_end: usize) -> io::Result<()> {
        self.0.grow_to(bits_end(space_end))
    }
}

fn bits_end(space_end: usize) -> usize {
    word_address(space_end.next_multiple_of(COARSE_SPAN))
}
