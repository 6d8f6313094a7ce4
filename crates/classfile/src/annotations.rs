//! Walks annotations (JVMS 4.7.16). A malformed one is not a format error: reflection reports it, if it is ever read.

use crate::reader::Reader;
use crate::{ClassFile, Member};

/// How deeply annotation values may nest.
pub(crate) const MAX_DEPTH: u32 = 256;

struct Walker<'a> {
    reader: Reader<'a>,
    /// How many values are open. A walk that fails leaves it as it was at the failure.
    depth: u32,
}

impl<'a> Walker<'a> {
    fn new(body: &'a [u8]) -> Self {
        Self { reader: Reader(body), depth: 0 }
    }

    fn skip_annotations(&mut self) -> Option<()> {
        (0..self.reader.u16()?).try_for_each(|_| self.annotation().map(drop))
    }

    /// Skips an annotation and gives the pool index of its type.
    fn annotation(&mut self) -> Option<u16> {
        let type_index = self.reader.u16()?;
        (0..self.reader.u16()?).try_for_each(|_| self.reader.u16().and_then(|_| self.skip_value()))?;
        Some(type_index)
    }

    fn skip_value(&mut self) -> Option<()> {
        self.depth += 1;
        match self.reader.u8().filter(|_| self.depth <= MAX_DEPTH)? {
            b'e' => _ = self.reader.u32()?,
            b'@' => _ = self.annotation()?,
            b'[' => (0..self.reader.u16()?).try_for_each(|_| self.skip_value())?,
            _ => _ = self.reader.u16()?,
        }
        self.depth -= 1;
        Some(())
    }
}

/// Whether this attribute holds run-time visible annotations that nest past [`MAX_DEPTH`].
pub(crate) fn nests_too_deeply(name: &str, body: &[u8]) -> bool {
    let mut walker = Walker::new(body);
    let outcome = match name {
        "RuntimeVisibleAnnotations" => walker.skip_annotations(),
        "RuntimeVisibleParameterAnnotations" => {
            (0..walker.reader.u8().unwrap_or(0)).try_for_each(|_| walker.skip_annotations())
        }
        "AnnotationDefault" => walker.skip_value(),
        _ => Some(()),
    };
    outcome.is_none() && walker.depth > MAX_DEPTH
}

impl ClassFile {
    /// Whether a member has a run-time visible annotation of the type with this descriptor.
    pub fn has_annotation(&self, member: &Member, descriptor: &str) -> bool {
        let annotations = self.member_attribute(member, "RuntimeVisibleAnnotations");
        annotations.and_then(|annotations| self.annotation_elements(annotations, descriptor)).is_some()
    }

    /// Internal: the bytes of an annotation's element-value pairs, from the body of an attribute that lists annotations.
    #[doc(hidden)]
    pub fn annotation_elements<'a>(&self, annotations: &'a [u8], descriptor: &str) -> Option<&'a [u8]> {
        const TYPE_AND_COUNT: usize = 4;
        let mut walker = Walker::new(annotations);
        for _ in 0..walker.reader.u16()? {
            let start = walker.reader.0;
            if self.pool().utf8_bytes(walker.annotation()?) == Some(descriptor.as_bytes()) {
                return start.get(TYPE_AND_COUNT..start.len() - walker.reader.0.len());
            }
        }
        None
    }
}
