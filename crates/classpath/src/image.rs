//! The jimage format of `$JAVA_HOME/lib/modules`: a perfect hash table over every resource of the JDK.
//!
//! ```text
//! header | i32 redirect[n] | u32 location_offset[n] | locations | NUL-terminated strings | data
//! ```
//!
//! The file is mapped and nothing is indexed up front. Every offset is checked where it is used.

use std::borrow::Cow;
use std::fs::File;
use std::path::{Path, PathBuf};

use byteorder::{BigEndian, ByteOrder, NativeEndian};

use super::{Problem, SourceError, compression};

const MAGIC: u32 = 0xCAFE_DADA;
const CLASS_MAGIC: [u8; 4] = 0xCAFE_BABE_u32.to_be_bytes();
const VERSION: u32 = 0x0001_0000;
const HEADER_WORDS: usize = 7;
/// Both the first seed and the multiplier of the name hash (32-bit FNV).
const HASH_PRIME: u32 = 0x0100_0193;
const BASE_MODULE: &str = "java.base";

/// The image of a JDK, mapped until the process ends.
pub type Image = Jimage<'static>;

/// A class's module and bytes.
pub type ImageClass<'a> = (&'a str, Cow<'a, [u8]>);

/// A reader over the bytes of an image.
pub struct Jimage<'a> {
    path: PathBuf,
    bytes: &'a [u8],
    redirects: &'a [u8],
    offsets: &'a [u8],
    locations: &'a [u8],
    strings: Strings<'a>,
    data: &'a [u8],
}

#[derive(Clone, Copy)]
pub(super) struct Strings<'a>(&'a [u8]);

/// One resource, named `/module/parent/base.extension`. Parts of the name are offsets of strings.
struct Location {
    module: usize,
    parent: usize,
    base: usize,
    extension: usize,
    offset: usize,
    compressed_size: usize,
    size: usize,
}

/// A resource name in parts, of which any may be empty.
struct Name<'n> {
    module: &'n str,
    parent: &'n str,
    base: &'n str,
    extension: &'n str,
}

impl Image {
    pub fn open(path: impl AsRef<Path>) -> Result<Image, SourceError> {
        Jimage::parse(path.as_ref(), Box::leak(Box::new(map(path.as_ref())?)))
    }

    /// Reads one class, and leaves nothing mapped.
    pub fn read_class(path: &Path, name: &str) -> Result<Option<Vec<u8>>, SourceError> {
        Ok(Jimage::parse(path, &map(path)?)?.class(name)?.map(|(_, bytes)| bytes.into_owned()))
    }
}

fn map(path: &Path) -> Result<memmap2::Mmap, SourceError> {
    // SAFETY: the mapping is read-only. As for any JVM, the JDK must not be rewritten while it is in use.
    File::open(path)
        .and_then(|file| unsafe { memmap2::Mmap::map(&file) })
        .map_err(|error| SourceError::new(path, error))
}

impl<'a> Jimage<'a> {
    /// Reads the header of `bytes`. Errors name `path`.
    pub fn parse(path: &Path, bytes: &'a [u8]) -> Result<Self, SourceError> {
        let mut rest = bytes;
        let damaged = |reason| SourceError::new(path, Problem::DamagedImage(reason));
        let mut section = |size: usize| rest.split_off(..size).ok_or_else(|| damaged("the index is cut short"));
        let mut header = [0; HEADER_WORDS];
        NativeEndian::read_u32_into(section(HEADER_WORDS * 4)?, &mut header);
        let [magic, version, _flags, _resources, table_length, locations_size, strings_size] = header;
        match (magic, version, table_length) {
            (MAGIC, VERSION, 1..) => {}
            (MAGIC, VERSION, 0) => return Err(damaged("it is empty")),
            (MAGIC, ..) => return Err(damaged("its format version is not 1.0")),
            _ => return Err(damaged("wrong magic number")),
        }
        Ok(Self {
            path: path.to_owned(),
            bytes,
            redirects: section(table_length as usize * 4)?,
            offsets: section(table_length as usize * 4)?,
            locations: section(locations_size as usize)?,
            strings: Strings(section(strings_size as usize)?),
            data: rest,
        })
    }

    /// The whole file.
    pub fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Finds a class by its internal name, in whichever module has its package.
    pub fn class(&self, name: &str) -> Result<Option<ImageClass<'a>>, SourceError> {
        self.find_class(name).map_err(|problem| SourceError::new(&self.path, problem))
    }

    /// The internal name of every class, in table order.
    pub fn class_names(&self) -> Result<Vec<String>, SourceError> {
        (0..self.table_length())
            .filter_map(|index| self.class_name_at(index).transpose())
            .collect::<Result<_, _>>()
            .map_err(|problem| SourceError::new(&self.path, problem))
    }

    fn find_class(&self, name: &str) -> Result<Option<ImageClass<'a>>, Problem> {
        let Some((parent, base)) = name.rsplit_once('/') else { return Ok(None) };
        let read_from = |module: &'a str| -> Result<_, Problem> {
            let location = self.find(&Name { module, parent, base, extension: "class" })?;
            match location.map(|location| self.content(&location)).transpose()? {
                Some(bytes) if !bytes.starts_with(&CLASS_MAGIC) => Err(Problem::DamagedImage("a class is overwritten")),
                found => Ok(found.map(|bytes| (module, bytes))),
            }
        };
        // Nearly every request is for the base module, which saves looking the package up.
        if let Some(class) = read_from(BASE_MODULE)? {
            return Ok(Some(class));
        }
        self.module_of_package(&parent.replace('/', "."))?.map_or(Ok(None), read_from)
    }

    /// `/packages/a.b` holds an (is empty, module name) pair for each module with a folder `a/b`.
    fn module_of_package(&self, package: &str) -> Result<Option<&'a str>, Problem> {
        let name = Name { module: "packages", parent: "", base: package, extension: "" };
        let Some(location) = self.find(&name)? else { return Ok(None) };
        let pairs = self.content(&location)?;
        let owner = pairs.chunks_exact(8).find(|pair| word(pair, 0) == 0);
        owner.map(|pair| self.strings.text(word(pair, 1) as usize)).transpose()
    }

    fn class_name_at(&self, index: usize) -> Result<Option<String>, Problem> {
        let location = self.location(index)?;
        let text = |offset| self.strings.text(offset);
        let (parent, base) = (text(location.parent)?, text(location.base)?);
        let is_class = text(location.extension)? == "class" && !parent.is_empty();
        Ok(is_class.then(|| format!("{parent}/{base}")))
    }

    fn table_length(&self) -> usize {
        self.redirects.len() / 4
    }

    fn find(&self, name: &Name) -> Result<Option<Location>, Problem> {
        let slot = |seed| name.hash(seed) as usize % self.table_length();
        let index = match word(self.redirects, slot(HASH_PRIME)) as i32 {
            0 => return Ok(None),
            direct @ ..0 => !direct as usize,
            seed => slot(seed as u32),
        };
        // The hash is perfect only for names that are present.
        let location = self.location(index)?;
        let is = |offset, part: &str| self.strings.bytes(offset).map(|bytes| bytes == part.as_bytes());
        let matches = is(location.base, name.base)?
            && is(location.parent, name.parent)?
            && is(location.module, name.module)?
            && is(location.extension, name.extension)?;
        Ok(matches.then_some(location))
    }

    /// A location is a run of attributes: a byte of kind and length, then a big-endian value. Kind 0 ends it.
    fn location(&self, index: usize) -> Result<Location, Problem> {
        let decode = || {
            let offset = word(self.offsets.get(index * 4..index * 4 + 4)?, 0);
            let mut bytes = self.locations.get(offset as usize..)?;
            let mut values = [0; 7];
            while let tag @ 8.. = *bytes.split_off_first()? as usize {
                let value = bytes.split_off(..(tag & 7) + 1)?;
                *values.get_mut((tag >> 3) - 1)? = BigEndian::read_uint(value, value.len()) as usize;
            }
            let [module, parent, base, extension, offset, compressed_size, size] = values;
            Some(Location { module, parent, base, extension, offset, compressed_size, size })
        };
        decode().ok_or(Problem::DamagedImage("a table entry is malformed"))
    }

    fn content(&self, location: &Location) -> Result<Cow<'a, [u8]>, Problem> {
        let stored = |size| {
            let bytes = self.data.get(location.offset..).and_then(|rest| rest.get(..size));
            bytes.ok_or(Problem::DamagedImage("an entry lies past the end of the file"))
        };
        match location.compressed_size {
            0 => stored(location.size).map(Cow::Borrowed),
            size => compression::expand(stored(size)?, self.strings).map(Cow::Owned),
        }
    }
}

impl<'a> Strings<'a> {
    pub(super) fn bytes(self, offset: usize) -> Result<&'a [u8], Problem> {
        let string = self.0.get(offset..).and_then(|rest| std::ffi::CStr::from_bytes_until_nul(rest).ok());
        string.map(|string| string.to_bytes()).ok_or(Problem::DamagedImage("a name lies outside the string table"))
    }

    fn text(self, offset: usize) -> Result<&'a str, Problem> {
        str::from_utf8(self.bytes(offset)?).map_err(|_| Problem::DamagedImage("a name is not UTF-8"))
    }
}

impl Name<'_> {
    fn hash(&self, seed: u32) -> u32 {
        let step = |hash: u32, byte: u8| hash.wrapping_mul(HASH_PRIME) ^ u32::from(byte);
        let parts = [(b'/', self.module), (b'/', self.parent), (b'/', self.base), (b'.', self.extension)];
        let present = parts.into_iter().filter(|(_, part)| !part.is_empty());
        present.fold(seed, |hash, (separator, part)| part.bytes().fold(step(hash, separator), step)) & 0x7FFF_FFFF
    }
}

fn word(table: &[u8], index: usize) -> u32 {
    NativeEndian::read_u32(&table[index * 4..])
}
