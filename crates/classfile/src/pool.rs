//! The constant pool (JVMS 4.4).

use std::sync::OnceLock;

use crate::descriptor::{self, Kind};
use crate::reader::Reader;
use crate::text;

pub(crate) mod tag {
    pub const UTF8: u8 = 1;
    pub const INTEGER: u8 = 3;
    pub const FLOAT: u8 = 4;
    pub const LONG: u8 = 5;
    pub const DOUBLE: u8 = 6;
    pub const CLASS: u8 = 7;
    pub const STRING: u8 = 8;
    pub const FIELD: u8 = 9;
    pub const METHOD: u8 = 10;
    pub const INTERFACE_METHOD: u8 = 11;
    pub const NAME_AND_TYPE: u8 = 12;
    pub const METHOD_HANDLE: u8 = 15;
    pub const METHOD_TYPE: u8 = 16;
    pub const DYNAMIC: u8 = 17;
    pub const INVOKE_DYNAMIC: u8 = 18;
    pub const MODULE: u8 = 19;
    pub const PACKAGE: u8 = 20;
}

/// An entry of the constant pool. Each `u16` is the index of another entry, except `bootstrap`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constant {
    /// Read its text with [`Pool::utf8`] or [`Pool::utf16`].
    Utf8,
    Integer(i32),
    Float(f32),
    Long(i64),
    Double(f64),
    Class(u16),
    String(u16),
    Field {
        class: u16,
        name_and_type: u16,
    },
    Method {
        class: u16,
        name_and_type: u16,
    },
    InterfaceMethod {
        class: u16,
        name_and_type: u16,
    },
    NameAndType {
        name: u16,
        descriptor: u16,
    },
    /// `kind` is a reference kind of JVMS 5.4.3.5, from 1 to 9.
    MethodHandle {
        kind: u8,
        reference: u16,
    },
    MethodType(u16),
    Dynamic {
        bootstrap: u16,
        name_and_type: u16,
    },
    InvokeDynamic {
        bootstrap: u16,
        name_and_type: u16,
    },
    Module(u16),
    Package(u16),
}

/// A symbolic reference to a field or method.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemberRef<'a> {
    pub class_index: u16,
    pub class: &'a str,
    pub name: &'a str,
    pub descriptor: &'a str,
    pub is_interface: bool,
}

/// A dynamically computed constant or call site.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DynamicRef<'a> {
    /// What to give [`ClassFile::bootstrap_method`](crate::ClassFile::bootstrap_method).
    pub bootstrap: u16,
    pub name: &'a str,
    pub descriptor: &'a str,
}

/// Where each entry is.
#[derive(Debug)]
pub(crate) struct PoolIndex {
    /// The file offset of each entry's tag. An unusable index has 0, and the byte there is no tag.
    offsets: Box<[u32]>,
    /// The rare text that is not plain UTF-8, sorted by index.
    recoded: OnceLock<Box<[Recoded]>>,
}

type Recoded = (u16, Box<str>);

impl PoolIndex {
    pub fn new(offsets: Box<[u32]>) -> Self {
        Self { offsets, recoded: OnceLock::new() }
    }
}

/// A class's constant pool. A look-up gives `None` if the index is out of range or the entry is of another kind.
#[derive(Clone, Copy, Debug)]
pub struct Pool<'a> {
    pub(crate) bytes: &'a [u8],
    pub(crate) index: &'a PoolIndex,
}

impl<'a> Pool<'a> {
    /// One more than the highest index.
    #[inline]
    #[expect(clippy::len_without_is_empty, reason = "a pool holds at least its class's name")]
    pub fn len(self) -> usize {
        self.index.offsets.len()
    }

    /// Every usable entry with its index.
    pub fn iter(self) -> impl Iterator<Item = (u16, Constant)> + 'a {
        (1..self.len() as u16).filter_map(move |index| Some((index, self.get(index)?)))
    }

    #[inline]
    fn entry(self, index: u16) -> Option<(u8, Reader<'a>)> {
        let offset = *self.index.offsets.get(usize::from(index))?;
        let mut body = Reader(self.bytes.get(offset as usize..)?);
        Some((body.u8()?, body))
    }

    #[inline]
    fn body(self, index: u16, wanted: u8) -> Option<Reader<'a>> {
        self.entry(index).filter(|&(tag, _)| tag == wanted).map(|(_, body)| body)
    }

    #[inline(always)]
    pub fn get(self, index: u16) -> Option<Constant> {
        let (tag, mut body) = self.entry(index)?;
        Some(match tag {
            tag::UTF8 => Constant::Utf8,
            tag::INTEGER => Constant::Integer(body.u32()? as i32),
            tag::FLOAT => Constant::Float(f32::from_bits(body.u32()?)),
            tag::LONG => Constant::Long(body.u64()? as i64),
            tag::DOUBLE => Constant::Double(f64::from_bits(body.u64()?)),
            tag::CLASS => Constant::Class(body.u16()?),
            tag::STRING => Constant::String(body.u16()?),
            tag::FIELD => Constant::Field { class: body.u16()?, name_and_type: body.u16()? },
            tag::METHOD => Constant::Method { class: body.u16()?, name_and_type: body.u16()? },
            tag::INTERFACE_METHOD => Constant::InterfaceMethod { class: body.u16()?, name_and_type: body.u16()? },
            tag::NAME_AND_TYPE => Constant::NameAndType { name: body.u16()?, descriptor: body.u16()? },
            tag::METHOD_HANDLE => Constant::MethodHandle { kind: body.u8()?, reference: body.u16()? },
            tag::METHOD_TYPE => Constant::MethodType(body.u16()?),
            tag::DYNAMIC => Constant::Dynamic { bootstrap: body.u16()?, name_and_type: body.u16()? },
            tag::INVOKE_DYNAMIC => Constant::InvokeDynamic { bootstrap: body.u16()?, name_and_type: body.u16()? },
            tag::MODULE => Constant::Module(body.u16()?),
            tag::PACKAGE => Constant::Package(body.u16()?),
            _ => return None,
        })
    }

    /// A text entry as it is in the file, in modified UTF-8. This is the cheapest way to compare one with ASCII.
    #[inline]
    pub fn utf8_bytes(self, index: u16) -> Option<&'a [u8]> {
        let mut body = self.body(index, tag::UTF8)?;
        let length = body.u16()?;
        body.bytes(length.into())
    }

    /// A text entry. An unpaired surrogate or an overlong form is replaced by a private-use character.
    #[inline]
    pub fn utf8(self, index: u16) -> Option<&'a str> {
        str::from_utf8(self.utf8_bytes(index)?).ok().or_else(|| self.recoded(index))
    }

    #[cold]
    fn recoded(self, index: u16) -> Option<&'a str> {
        let table = self.index.recoded.get_or_init(|| {
            (1..self.len() as u16)
                .filter_map(|index| Some((index, self.utf8_bytes(index)?)))
                .filter(|(_, bytes)| str::from_utf8(bytes).is_err())
                .map(|(index, bytes)| (index, text::to_string(bytes).into()))
                .collect()
        });
        table.binary_search_by_key(&index, |entry| entry.0).ok().map(|found| &*table[found].1)
    }

    /// A text entry, exactly as a Java string holds it.
    pub fn utf16(self, index: u16) -> Option<Vec<u16>> {
        self.utf8_bytes(index).map(text::to_utf16)
    }

    /// The name in a class entry, in internal form.
    #[inline]
    pub fn class_name(self, index: u16) -> Option<&'a str> {
        self.utf8(self.body(index, tag::CLASS)?.u16()?)
    }

    /// The name and the descriptor in a name-and-type entry.
    #[inline]
    pub fn name_and_type(self, index: u16) -> Option<(&'a str, &'a str)> {
        let mut body = self.body(index, tag::NAME_AND_TYPE)?;
        Some((self.utf8(body.u16()?)?, self.utf8(body.u16()?)?))
    }

    /// A field, method or interface method entry.
    pub fn member(self, index: u16) -> Option<MemberRef<'a>> {
        let (tag @ (tag::FIELD | tag::METHOD | tag::INTERFACE_METHOD), mut body) = self.entry(index)? else {
            return None;
        };
        let class_index = body.u16()?;
        let (name, descriptor) = self.name_and_type(body.u16()?)?;
        let class = self.class_name(class_index)?;
        Some(MemberRef { class_index, class, name, descriptor, is_interface: tag == tag::INTERFACE_METHOD })
    }

    /// For a field, method or dynamic entry: how many parameters it has, and the kind of its value or result.
    #[inline]
    pub fn summary(self, index: u16) -> Option<(usize, Kind)> {
        use tag::{DYNAMIC, FIELD, INTERFACE_METHOD, INVOKE_DYNAMIC, METHOD};
        let (FIELD | METHOD | INTERFACE_METHOD | DYNAMIC | INVOKE_DYNAMIC, mut body) = self.entry(index)? else {
            return None;
        };
        let (_owner, name_and_type) = (body.u16()?, body.u16()?);
        let mut body = self.body(name_and_type, tag::NAME_AND_TYPE)?;
        let (_name, descriptor) = (body.u16()?, body.u16()?);
        descriptor::summary(self.utf8_bytes(descriptor)?)
    }

    /// A dynamic constant or `invokedynamic` entry.
    pub fn dynamic(self, index: u16) -> Option<DynamicRef<'a>> {
        let (tag::DYNAMIC | tag::INVOKE_DYNAMIC, mut body) = self.entry(index)? else { return None };
        let bootstrap = body.u16()?;
        let (name, descriptor) = self.name_and_type(body.u16()?)?;
        Some(DynamicRef { bootstrap, name, descriptor })
    }
}
