//! Writes zip files byte by byte, with the oddities that no zip library would let through.

use std::io::Write;

use flate2::Compression;
use flate2::write::DeflateEncoder;

#[derive(Clone, Default)]
pub struct Entry {
    pub name: Vec<u8>,
    pub content: Vec<u8>,
    pub is_deflated: bool,
    /// Bit 0 says encrypted, bit 3 that a data descriptor follows, and bit 11 that the name is UTF-8.
    pub flags: u16,
    /// A method to claim in place of the true one.
    pub method: Option<u16>,
    pub local_extra: Vec<u8>,
    pub extra: Vec<u8>,
    pub comment: Vec<u8>,
    /// Whether the directory has the sizes and the offset in a Zip64 field.
    pub is_zip64: bool,
}

#[derive(Clone, Default)]
pub struct Zip {
    pub prefix: Vec<u8>,
    /// Whether offsets count the prefix, as after `zip -A`.
    pub counts_prefix: bool,
    pub entries: Vec<Entry>,
    /// A number of entries to claim in place of the true one.
    pub count: Option<u16>,
    pub is_zip64: bool,
    pub comment: Vec<u8>,
    pub trailer: Vec<u8>,
}

/// Little-endian numbers, each given with its size in bytes.
fn numbers(fields: &[(usize, usize)]) -> Vec<u8> {
    fields.iter().flat_map(|&(value, size)| value.to_le_bytes().into_iter().take(size)).collect()
}

pub fn extra_field(tag: usize, data: &[u8]) -> Vec<u8> {
    [&numbers(&[(tag, 2), (data.len(), 2)]), data].concat()
}

impl Entry {
    pub fn new(name: &str, content: impl Into<Vec<u8>>) -> Entry {
        Entry { name: name.into(), content: content.into(), ..Entry::default() }
    }

    fn data(&self) -> Vec<u8> {
        if !self.is_deflated {
            return self.content.clone();
        }
        let mut encoder = DeflateEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(&self.content).unwrap();
        encoder.finish().unwrap()
    }

    /// Its bytes at `offset`, and those in the directory. The checksum is zero, since `ZipFile` compares none.
    fn records(&self, offset: usize) -> (Vec<u8>, Vec<u8>) {
        let (data, size) = (self.data(), self.content.len());
        let method = self.method.unwrap_or(if self.is_deflated { 8 } else { 0 });
        let common = numbers(&[(20, 2), (self.flags.into(), 2), (method.into(), 2), (0, 2), (0x21, 2), (0, 4)]);
        let sizes = numbers(&[(data.len(), 4), (size, 4)]);

        let descriptor = [b"PK\x07\x08\0\0\0\0", &sizes[..]].concat();
        let (before, after) = if self.flags & 8 == 0 { (&sizes[..], &[][..]) } else { (&[0; 8][..], &descriptor[..]) };
        let lengths = numbers(&[(self.name.len(), 2), (self.local_extra.len(), 2)]);
        let local = [b"PK\x03\x04", &common[..], before, &lengths, &self.name, &self.local_extra, &data, after];

        let (sizes, offset, extra) = if self.is_zip64 {
            let field = extra_field(1, &numbers(&[(size, 8), (data.len(), 8), (offset, 8)]));
            (vec![0xff; 8], usize::MAX, [&field[..], &self.extra].concat())
        } else {
            (sizes.clone(), offset, self.extra.clone())
        };
        let rest = numbers(&[(self.name.len(), 2), (extra.len(), 2), (self.comment.len(), 2), (0, 8), (offset, 4)]);
        let central = [b"PK\x01\x02\x14\0", &common[..], &sizes, &rest, &self.name, &extra, &self.comment];
        (local.concat(), central.concat())
    }
}

impl Zip {
    pub fn of(entries: impl IntoIterator<Item = Entry>) -> Zip {
        Zip { entries: Vec::from_iter(entries), ..Zip::default() }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let origin = if self.counts_prefix { 0 } else { self.prefix.len() };
        let (mut file, mut directory) = (self.prefix.clone(), Vec::new());
        for entry in &self.entries {
            let (local, central) = entry.records(file.len() - origin);
            file.extend(local);
            directory.extend(central);
        }
        let (mut count, size, mut offset) = (self.entries.len(), directory.len(), file.len() - origin);
        file.extend(directory);
        if self.is_zip64 {
            file.extend(b"PK\x06\x06");
            file.extend(numbers(&[(44, 8), (45, 2), (45, 2), (0, 8), (count, 8), (count, 8), (size, 8), (offset, 8)]));
            file.extend(b"PK\x06\x07");
            file.extend(numbers(&[(0, 4), (offset + size, 8), (1, 4)]));
            (count, offset) = (usize::MAX, usize::MAX);
        }
        let count = self.count.map_or(count, usize::from);
        file.extend(b"PK\x05\x06");
        file.extend(numbers(&[(0, 4), (count, 2), (count, 2), (size, 4), (offset, 4), (self.comment.len(), 2)]));
        [&file[..], &self.comment, &self.trailer].concat()
    }
}
