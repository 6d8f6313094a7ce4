//! Zip archives, with the entries that `java.util.zip.ZipFile` finds in them.

pub(super) mod files;

use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::path::Path;

use byteorder::{ByteOrder, LittleEndian};
use flate2::read::DeflateDecoder;
use hashbrown::HashMap;
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};

use super::{Problem, read_bounded};

/// The record that ends an archive is this long. Only a comment of up to 64 KiB should follow it.
const END_SIZE: usize = 22;
/// An archive this small has no entry with a name. `rawzip` would take its first record for one.
const EMPTY_ZIP64_SIZE: u64 = 98;
/// Room for an entry's name, extra fields and comment, of up to 64 KiB each.
const BUFFER_SIZE: usize = 3 << 16;

// What each kind of record starts with.
const ENTRY_SIGNATURE: &[u8; 4] = b"PK\x03\x04";
const DIRECTORY_SIGNATURE: &[u8; 4] = b"PK\x01\x02";
const ZIP64_LOCATOR_SIGNATURE: &[u8; 4] = b"PK\x06\x07";
const END_SIGNATURE: &[u8; 4] = b"PK\x05\x06";

pub(super) struct Archive {
    zip: ZipArchive<Suffix>,
    /// Of several entries with one name, the last.
    entries: HashMap<Box<str>, (ZipArchiveEntryWayfinder, CompressionMethod)>,
    /// The last entry that has the manifest's name, in capitals or not.
    pub(super) manifest: Option<String>,
}

/// A file without whatever precedes its archive, such as a start script.
struct Suffix {
    file: File,
    start: u64,
}

impl rawzip::ReaderAt for Suffix {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        FileExt::read_at(&self.file, buffer, self.start.saturating_add(offset))
    }
}

impl Archive {
    /// `ZipFile` refuses an archive in which a name is not UTF-8. HotSpot's bootstrap loader `takes_any_name`.
    pub(super) fn open(path: &Path, takes_any_name: bool) -> Result<Self, Problem> {
        let file = File::open(path)?;
        let (start, end) = bounds(&file)?;
        let mut buffer = vec![0; BUFFER_SIZE];
        let located = ZipLocator::new().locate_in_reader(Suffix { file, start }, &mut buffer, end - start);
        let zip = located.map_err(|(_, error)| error)?;
        let (mut records, mut entries, mut manifest) = (zip.entries(&mut buffer), HashMap::new(), None);
        while end - start > EMPTY_ZIP64_SIZE
            && let Some(record) = records.next_entry()?
        {
            let (path, method) = (record.file_path(), record.compression_method());
            if record.flags().is_encrypted()
                || ![CompressionMethod::STORE, CompressionMethod::DEFLATE].contains(&method)
            {
                return Err(Problem::DamagedJar("an entry is encrypted, or compressed other than by deflating".into()));
            }
            // Names are UTF-8, whatever their flags say.
            let name = match str::from_utf8(path.as_ref()) {
                Ok(name) => name,
                Err(_) if takes_any_name => continue,
                Err(_) => return Err(Problem::DamagedJar("the name of an entry is not UTF-8".into())),
            };
            if name.eq_ignore_ascii_case("META-INF/MANIFEST.MF") {
                manifest = Some(name.to_owned());
            }
            entries.insert(name.into(), (record.wayfinder(), method));
        }
        Ok(Self { zip, entries, manifest })
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(|name| &**name)
    }

    /// The size that an entry claims to unpack to.
    fn size(&self, name: &str) -> Option<u64> {
        self.entries.get(name).map(|(place, _)| place.uncompressed_size_hint())
    }

    /// Like the JDK, it compares no checksum.
    fn stream(&self, name: &str) -> Result<Option<Box<dyn Read + '_>>, Problem> {
        let Some(&(place, method)) = self.entries.get(name) else { return Ok(None) };
        let data = self.zip.get_entry(place)?.reader();
        Ok(Some(if method == CompressionMethod::STORE { Box::new(data) } else { Box::new(DeflateDecoder::new(data)) }))
    }

    pub(super) fn read(&self, name: &str) -> Result<Option<Vec<u8>>, Problem> {
        let Some(size) = self.size(name) else { return Ok(None) };
        self.stream(name)?.map(|content| read_bounded(content, size)).transpose()
    }
}

/// Where the archive starts, and where its end record ends, by the JDK's rule. Zip libraries guess otherwise, and can
/// take a jar that is stored inside a jar for the outer one.
fn bounds(file: &File) -> Result<(u64, u64), Problem> {
    let length = file.metadata()?.len();
    let tail_start = length.saturating_sub(END_SIZE as u64 + u64::from(u16::MAX));
    let mut tail = vec![0; (length - tail_start) as usize];
    file.read_exact_at(&mut tail, tail_start)?;
    let holds = |position: Option<u64>, signature: &[u8; 4]| {
        let mut found = [0; 4];
        position.is_some_and(|position| file.read_exact_at(&mut found, position).is_ok()) && found == *signature
    };
    let records = tail.windows(END_SIZE).enumerate().filter(|(_, record)| record.starts_with(END_SIGNATURE));
    for (index, record) in records.rev() {
        let position = tail_start + index as u64;
        let number = |at: usize, size: usize| LittleEndian::read_uint(&record[at..], size);
        let (directory_size, directory_offset, comment_size) = (number(12, 4), number(16, 4), number(20, 2));
        let directory = position.checked_sub(directory_size);
        let start = directory.and_then(|directory| directory.checked_sub(directory_offset));
        let end = position + END_SIZE as u64;
        // A record that doesn't end the file may be part of a comment, so it must lead to a directory and an entry.
        if end + comment_size == length || (holds(directory, DIRECTORY_SIGNATURE) && holds(start, ENTRY_SIGNATURE)) {
            // The offsets of Zip64 count from the start of the file.
            let start = if holds(position.checked_sub(20), ZIP64_LOCATOR_SIGNATURE) { Some(0) } else { start };
            return Ok((start.ok_or(Problem::DamagedJar("its directory lies outside the file".into()))?, end));
        }
    }
    Err(Problem::DamagedJar("it does not end as a zip file does".into()))
}
