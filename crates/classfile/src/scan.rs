//! The one pass over a class file that records where its parts are (JVMS 4.1).

use crate::error::require;
use crate::pool::{PoolIndex, tag};
use crate::reader::Reader;
use crate::{Access, FormatError, MAX_CLASS_FILE_SIZE, Member, Pool, Version};

const MAGIC: u32 = 0xcafe_babe;

/// Everything after the constant pool. Each `u32` is the file offset of a count.
#[derive(Debug)]
pub(crate) struct Layout {
    pub version: Version,
    pub access: Access,
    pub this_index: u16,
    pub super_index: u16,
    pub interfaces: u32,
    pub fields: Box<[Member]>,
    pub methods: Box<[Member]>,
    pub attributes: u32,
}

#[cold]
fn truncated() -> FormatError {
    FormatError::Malformed("Truncated class file".into())
}

pub(crate) fn scan(bytes: &[u8]) -> Result<(PoolIndex, Layout), FormatError> {
    let version = header(bytes)?;
    let (index, end) = scan_pool(bytes)?;
    let mut scanner = Scanner { pool: Pool { bytes, index: &index }, reader: Reader(&bytes[end..]), version };
    let layout = scanner.layout().ok_or_else(truncated)?;
    let name = || scanner.pool.class_name(layout.this_index).unwrap_or_default();
    require!(scanner.reader.0.is_empty(), "Extra bytes at the end of class file {}", name());
    Ok((index, layout))
}

/// Checks the size and the magic number, and gives the version.
pub(crate) fn header(bytes: &[u8]) -> Result<Version, FormatError> {
    let (size, limit) = (bytes.len(), MAX_CLASS_FILE_SIZE >> 20);
    require!(size <= MAX_CLASS_FILE_SIZE, "Class file of {size} bytes is over the limit of {limit} MiB");
    let header = Reader(bytes).u64().ok_or_else(truncated)?;
    let magic = (header >> 32) as u32;
    require!(magic == MAGIC, "Incompatible magic value {magic} in class file");
    Ok(Version { minor: (header >> 16) as u16, major: header as u16 })
}

/// Gives the entries' offsets and the offset just past the pool.
fn scan_pool(bytes: &[u8]) -> Result<(PoolIndex, usize), FormatError> {
    let count = usize::from(Reader(&bytes[8..]).u16().ok_or_else(truncated)?);
    require!(count > 0, "Illegal constant pool size 0 in class file");
    let mut offsets = vec![0; count].into_boxed_slice();
    let (mut index, mut offset) = (1, 10);
    while index < count {
        // No entry is shorter than three bytes.
        let Some(&[tag, high, low]) = bytes.get(offset..offset + 3) else { return Err(truncated()) };
        offsets[index] = offset as u32;
        // A table and a select, because a branch on the tag would mispredict.
        let size = usize::from(ENTRY_SIZES[usize::from(tag)]);
        require!(size != 0, "Unknown constant tag {tag} in class file");
        offset += size + if tag == tag::UTF8 { usize::from(u16::from_be_bytes([high, low])) } else { 0 };
        index += 1 + usize::from(matches!(tag, tag::LONG | tag::DOUBLE));
    }
    require!(index == count, "Invalid constant pool entry {} in class file", count - 1);
    if offset > bytes.len() {
        return Err(truncated());
    }
    Ok((PoolIndex::new(offsets), offset))
}

/// The size of a pool entry by its tag, without the text of a `Utf8`.
const ENTRY_SIZES: [u8; 256] = {
    let mut sizes = [0; 256];
    let mut tag = 0;
    while tag <= tag::PACKAGE {
        sizes[tag as usize] = match tag {
            tag::UTF8 | tag::CLASS | tag::STRING | tag::METHOD_TYPE | tag::MODULE | tag::PACKAGE => 3,
            tag::METHOD_HANDLE => 4,
            tag::INTEGER | tag::FLOAT | tag::FIELD..=tag::NAME_AND_TYPE | tag::DYNAMIC | tag::INVOKE_DYNAMIC => 5,
            tag::LONG | tag::DOUBLE => 9,
            _ => 0,
        };
        tag += 1;
    }
    sizes
};

struct Scanner<'a> {
    pool: Pool<'a>,
    reader: Reader<'a>,
    version: Version,
}

impl Scanner<'_> {
    fn offset(&self) -> u32 {
        (self.pool.bytes.len() - self.reader.0.len()) as u32
    }

    fn layout(&mut self) -> Option<Layout> {
        let access = Access::of_class(self.reader.u16()?, Access::OF_CLASSES, self.version.major);
        let (this_index, super_index) = (self.reader.u16()?, self.reader.u16()?);
        let interfaces = self.offset();
        self.reader.table::<1>()?;
        let fields = self.members(Access::OF_FIELDS)?;
        let mut methods = self.members(Access::OF_METHODS)?;
        for method in &mut methods {
            // An initializer's flags are ignored, except that it must be static from version 51 on (JVMS 4.6).
            if self.pool.utf8_bytes(method.name_index) == Some(b"<clinit>") {
                let kept = method.access & (Access::STATIC | Access::STRICT);
                method.access = if self.version.major < 51 { Access::STATIC } else { kept };
            }
        }
        let attributes = self.skip_attributes()?;
        Some(Layout { version: self.version, access, this_index, super_index, interfaces, fields, methods, attributes })
    }

    fn members(&mut self, known: Access) -> Option<Box<[Member]>> {
        let count = self.reader.u16()?;
        let mut members = Vec::with_capacity(count.into());
        for _ in 0..count {
            members.push(Member {
                access: Access::from_bits_retain(self.reader.u16()?) & known,
                name_index: self.reader.u16()?,
                descriptor_index: self.reader.u16()?,
                attributes: self.skip_attributes()?,
            });
        }
        Some(members.into())
    }

    /// Gives the offset at which they started.
    fn skip_attributes(&mut self) -> Option<u32> {
        let start = self.offset();
        self.reader.skip_attributes()?;
        Some(start)
    }
}
