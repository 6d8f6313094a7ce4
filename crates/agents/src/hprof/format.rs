//! How HPROF spells things. Numbers are big-endian, and an object's id is its address, in 8 bytes.

use minijvm_classfile::Kind;
use minijvm_heap::Ref;
use minijvm_loader::Field;

pub(super) const MAGIC: &[u8] = b"JAVA PROFILE 1.0.2\0";
pub(super) const ID_SIZE: usize = 8;

/// The records that a file is made of.
#[derive(Clone, Copy)]
pub(super) enum Record {
    Name = 0x01,
    LoadedClass = 0x02,
    Frame = 0x04,
    StackTrace = 0x05,
    Segment = 0x1c,
    End = 0x2c,
}

/// The items that a [`Record::Segment`] is made of.
#[derive(Clone, Copy)]
pub(super) enum Item {
    GlobalRoot = 0x01,
    HandleRoot = 0x02,
    FrameRoot = 0x03,
    ClassRoot = 0x05,
    ThreadRoot = 0x08,
    Class = 0x20,
    Instance = 0x21,
    ObjectArray = 0x22,
    PrimitiveArray = 0x23,
    OtherRoot = 0xff,
}

/// The number of an empty stack trace, which stands for where each object was made.
pub(super) const NO_TRACE: u32 = 1;

pub(super) fn type_code(kind: Kind) -> u8 {
    match kind {
        Kind::Reference => 2,
        Kind::Boolean => 4,
        Kind::Char => 5,
        Kind::Float => 6,
        Kind::Double => 7,
        Kind::Byte => 8,
        Kind::Short => 9,
        Kind::Int => 10,
        Kind::Long => 11,
        Kind::Void => unreachable!("nothing holds a void"),
    }
}

/// The bytes that a field's value takes in the file.
pub(super) fn value_size(field: Field) -> usize {
    if field.kind() == Kind::Reference { ID_SIZE } else { field.size() }
}

/// Appends values to a buffer.
pub(super) trait Put {
    fn slice(&mut self, bytes: &[u8]) -> &mut Self;

    fn u8(&mut self, value: u8) -> &mut Self {
        self.slice(&[value])
    }

    fn u16(&mut self, value: u16) -> &mut Self {
        self.slice(&value.to_be_bytes())
    }

    fn u32(&mut self, value: u32) -> &mut Self {
        self.slice(&value.to_be_bytes())
    }

    fn u64(&mut self, value: u64) -> &mut Self {
        self.slice(&value.to_be_bytes())
    }

    fn object<'a>(&mut self, object: impl Into<Option<Ref<'a>>>) -> &mut Self {
        self.u64(object.into().map_or(0, Ref::bits))
    }

    /// What `holder` has in `field`. A static field's holder is its class's mirror.
    fn field(&mut self, holder: Ref, field: Field) -> &mut Self {
        if let Some(field) = field.of_objects() {
            self.object(field.read(holder))
        } else if let Some(field) = field.of_numbers() {
            self.u32(field.get(holder))
        } else if let Some(field) = field.of_numbers() {
            self.u64(field.get(holder))
        } else if let Some(field) = field.of_numbers() {
            self.u16(field.get(holder))
        } else {
            self.u8(field.of_numbers().expect("the only size that is left").get(holder))
        }
    }

    fn item(&mut self, item: Item) -> &mut Self {
        self.u8(item as u8)
    }

    /// The start of a record: its kind, a time that no reader uses, and the length of what follows.
    fn record(&mut self, record: Record, length: usize) -> &mut Self {
        self.u8(record as u8).u32(0).u32(length.try_into().expect("no record is longer than the format allows"))
    }
}

impl Put for Vec<u8> {
    fn slice(&mut self, bytes: &[u8]) -> &mut Self {
        self.extend_from_slice(bytes);
        self
    }
}
