//! Image entries that `jlink --compress` has packed, with zlib or by sharing constant-pool strings.

use std::io::{self, ErrorKind};

use byteorder::{BigEndian, NativeEndian, ReadBytesExt};
use flate2::bufread::ZlibDecoder;

use super::image::Strings;
use super::{MAX_ENTRY_SIZE, Problem, read_bounded};

const MAGIC: [u8; 4] = 0xCAFE_FAFA_u32.to_ne_bytes();
/// `jlink` can stack its two compressors; more layers mean damage.
const MAX_LAYERS: usize = 2;

const UTF8: u8 = 1;
const SHARED_STRING: u8 = 23;
const SHARED_DESCRIPTOR: u8 = 25;

pub(super) fn expand(stored: &[u8], strings: Strings) -> Result<Vec<u8>, Problem> {
    let mut bytes = stored.to_vec();
    for _ in 0..MAX_LAYERS {
        let Some(layer) = bytes.strip_prefix(&MAGIC) else { break };
        bytes = expand_layer(layer, strings).map_err(|problem| match problem {
            Problem::Io(_) => Problem::DamagedImage("a compressed entry does not unpack"),
            other => other,
        })?;
    }
    Ok(bytes)
}

fn expand_layer(mut input: &[u8], strings: Strings) -> Result<Vec<u8>, Problem> {
    let _packed_size = input.read_u64::<NativeEndian>()?;
    let size = input.read_u64::<NativeEndian>()?;
    let compressor = strings.bytes(input.read_u32::<NativeEndian>()? as usize)?;
    let _configuration_and_flag = take(&mut input, 5)?;
    match compressor {
        b"zip" => read_bounded(ZlibDecoder::new(input), size),
        b"compact-cp" => restore_constant_pool(input, strings),
        _ => Err(Problem::DamagedImage("an entry uses an unknown compressor")),
    }
}

/// Rebuilds a class file whose `Utf8` constants were moved to the image's string table.
fn restore_constant_pool(mut input: &[u8], strings: Strings) -> Result<Vec<u8>, Problem> {
    let magic_and_version = take(&mut input, 8)?;
    let count = input.read_u16::<BigEndian>()?;
    let mut class = [magic_and_version, &count.to_be_bytes()].concat();
    let mut index = 1;
    while index < u32::from(count) {
        index += 1;
        match input.read_u8()? {
            UTF8 => {
                let length = input.read_u16::<BigEndian>()?;
                push_utf8(&mut class, take(&mut input, length.into())?)?;
            }
            SHARED_STRING => push_utf8(&mut class, strings.bytes(read_index(&mut input)?)?)?,
            SHARED_DESCRIPTOR => push_utf8(&mut class, &restore_descriptor(&mut input, strings)?)?,
            tag => {
                // Sizes of the other constants (JVMS 4.4). Longs and doubles take two indexes.
                let size = match tag {
                    7 | 8 | 16 | 19 | 20 => 2,
                    15 => 3,
                    5 | 6 => 8,
                    _ => 4,
                };
                if size == 8 {
                    index += 1;
                }
                class.push(tag);
                class.extend(take(&mut input, size)?);
            }
        }
    }
    class.extend(input);
    Ok(class)
}

/// A descriptor is stored as a skeleton such as `(L;I)V`, and a package and a simple name for each `L`.
fn restore_descriptor(input: &mut &[u8], strings: Strings) -> Result<Vec<u8>, Problem> {
    let skeleton = strings.bytes(read_index(input)?)?;
    let names_size = read_index(input)?;
    let mut names = take(input, names_size)?;
    let mut descriptor = Vec::new();
    for &byte in skeleton {
        descriptor.push(byte);
        if byte == b'L' {
            let package = strings.bytes(read_index(&mut names)?)?;
            if !package.is_empty() {
                descriptor.extend(package);
                descriptor.push(b'/');
            }
            descriptor.extend(strings.bytes(read_index(&mut names)?)?);
        }
        if descriptor.len() > u16::MAX.into() {
            return Err(Problem::DamagedImage("a shared descriptor is too long"));
        }
    }
    Ok(descriptor)
}

fn push_utf8(class: &mut Vec<u8>, text: &[u8]) -> Result<(), Problem> {
    let length = u16::try_from(text.len()).map_err(|_| Problem::DamagedImage("a shared string is too long"))?;
    class.push(UTF8);
    class.extend(length.to_be_bytes());
    class.extend(text);
    if class.len() as u64 > MAX_ENTRY_SIZE { Err(Problem::TooLarge) } else { Ok(()) }
}

/// A big-endian number: `1LLxxxxx` starts one of `LL` bytes, and `0xxxxxxx` one of four.
fn read_index(input: &mut &[u8]) -> io::Result<usize> {
    let first = usize::from(input.read_u8()?);
    let (length, high) = if first & 0x80 == 0 { (4, first) } else { (first >> 5 & 3, first & 0x1F) };
    Ok(take(input, length.saturating_sub(1))?.iter().fold(high, |value, &byte| value << 8 | usize::from(byte)))
}

fn take<'a>(input: &mut &'a [u8], size: usize) -> io::Result<&'a [u8]> {
    input.split_off(..size).ok_or_else(|| ErrorKind::UnexpectedEof.into())
}
