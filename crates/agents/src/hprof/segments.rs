//! Cuts the heap's items into segments. A segment starts with its length, and a compressed file cannot be mended
//! afterwards, so each is gathered in memory first. Only a large array is not: its length is known ahead.

use std::io::{self, Write};
use std::ops::Range;

use super::format::{Put, Record};

const USUAL_SIZE: usize = 1 << 20;

/// The most bytes of elements that fit in a segment, with the array's header.
pub(super) const LARGEST_ARRAY: usize = u32::MAX as usize - 32;

pub(super) struct Segments<'f> {
    file: &'f mut dyn Write,
    items: Vec<u8>,
}

impl<'f> Segments<'f> {
    pub(super) fn new(file: &'f mut dyn Write) -> Self {
        Segments { file, items: Vec::new() }
    }

    /// Where to put one whole item.
    pub(super) fn next(&mut self) -> io::Result<&mut Vec<u8>> {
        if self.items.len() >= USUAL_SIZE {
            self.end_segment()?;
        }
        Ok(&mut self.items)
    }

    /// Adds an array of at most [`LARGEST_ARRAY`] bytes, and asks for its elements a part at a time.
    pub(super) fn array(
        &mut self,
        length: usize,
        element_size: usize,
        put_header: impl FnOnce(&mut Vec<u8>),
        put_elements: impl Fn(&mut Vec<u8>, Range<usize>),
    ) -> io::Result<()> {
        let part = USUAL_SIZE / element_size;
        if length <= part {
            put_header(self.next()?);
            put_elements(&mut self.items, 0..length);
            return Ok(());
        }
        self.end_segment()?;
        put_header(&mut self.items);
        self.file.write_all(Vec::new().record(Record::Segment, self.items.len() + length * element_size))?;
        for start in (0..length).step_by(part) {
            put_elements(&mut self.items, start..length.min(start + part));
            self.file.write_all(&self.items)?;
            self.items.clear();
        }
        Ok(())
    }

    fn end_segment(&mut self) -> io::Result<()> {
        if !self.items.is_empty() {
            self.file.write_all(Vec::new().record(Record::Segment, self.items.len()))?;
            self.file.write_all(&self.items)?;
            self.items.clear();
        }
        Ok(())
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        self.end_segment()?;
        self.file.write_all(Vec::new().record(Record::End, 0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Keeps the kind and length of each record, and passes over its body.
    #[derive(Default)]
    struct Outline {
        records: Vec<(u8, usize)>,
        left: usize,
        largest_write: usize,
    }

    impl Write for Outline {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            if self.left == 0 {
                self.left = u32::from_be_bytes(bytes[5..].try_into().unwrap()) as usize;
                self.records.push((bytes[0], self.left));
            } else {
                self.left = self.left.checked_sub(bytes.len()).unwrap();
            }
            self.largest_write = self.largest_write.max(bytes.len());
            Ok(bytes.len())
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }

    #[test]
    fn the_largest_array_has_a_segment_of_its_own_and_is_never_whole_in_memory() {
        let mut file = Outline::default();
        let mut segments = Segments::new(&mut file);
        let header = |out: &mut Vec<u8>| out.extend([0; 25]);
        let elements = |out: &mut Vec<u8>, part: Range<usize>| out.resize(out.len() + part.len() * 8, 0);
        for length in [3, 0, LARGEST_ARRAY / 8, 1] {
            segments.array(length, 8, header, elements).unwrap();
        }
        segments.finish().unwrap();
        assert_eq!(file.records, [(0x1c, 74), (0x1c, 25 + LARGEST_ARRAY / 8 * 8), (0x1c, 33), (0x2c, 0)]);
        assert_eq!((file.left, file.largest_write), (0, 25 + USUAL_SIZE));
    }
}
