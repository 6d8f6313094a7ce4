use std::borrow::Cow;
use std::sync::OnceLock;

use crate::pool::PoolIndex;
use crate::reader::{Reader, Table};
use crate::{Access, Attributes, Code, FormatError, Pool, Rules, Version, check, scan};

/// The largest class file that is read, in bytes.
pub const MAX_CLASS_FILE_SIZE: usize = 64 << 20;

/// A field or method (JVMS 4.5, 4.6).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Member {
    pub access: Access,
    pub name_index: u16,
    pub descriptor_index: u16,
    /// The file offset of its attribute count.
    pub(crate) attributes: u32,
}

/// A class file (JVMS 4.1). Class names are in internal form: `java/lang/String`.
#[derive(Debug)]
pub struct ClassFile {
    pub(crate) bytes: Cow<'static, [u8]>,
    pub(crate) pool: PoolIndex,
    pub(crate) layout: scan::Layout,
    /// The offset of each entry in the `BootstrapMethods` attribute.
    pub(crate) bootstrap_offsets: OnceLock<Box<[u32]>>,
}

impl ClassFile {
    /// Parses a class of any version that this crate reads, and checks its format (JVMS 4.8).
    pub fn parse(bytes: Cow<'static, [u8]>) -> Result<Self, FormatError> {
        Self::parse_for(bytes, Rules::default())
    }

    /// Like [`parse`](Self::parse), for a runtime with these rules.
    pub fn parse_for(bytes: Cow<'static, [u8]>, rules: Rules) -> Result<Self, FormatError> {
        let version = scan::header(&bytes)?;
        let class = Self::parse_trusted(bytes);
        // A newer format may well look malformed, so the version is the first thing to complain about.
        rules.check(version, class.as_ref().map_or("<Unknown>", Self::name))?;
        let class = class?;
        check::check(&class, rules)?;
        Ok(class)
    }

    /// Finds the parts of a class or module file, and checks no more than that they are all there.
    ///
    /// If the file is malformed after all, accessors give `None` or empty values; they do not panic.
    pub fn parse_trusted(bytes: Cow<'static, [u8]>) -> Result<Self, FormatError> {
        let (pool, layout) = scan::scan(&bytes)?;
        Ok(Self { bytes, pool, layout, bootstrap_offsets: OnceLock::new() })
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    #[inline]
    pub fn version(&self) -> Version {
        self.layout.version
    }

    #[inline]
    pub fn access(&self) -> Access {
        self.layout.access
    }

    #[inline]
    pub fn pool(&self) -> Pool<'_> {
        Pool { bytes: &self.bytes, index: &self.pool }
    }

    /// The pool index of this class's own entry.
    #[inline]
    pub fn this_index(&self) -> u16 {
        self.layout.this_index
    }

    pub fn name(&self) -> &str {
        self.pool().class_name(self.layout.this_index).unwrap_or_default()
    }

    /// `None` for `java/lang/Object`.
    pub fn super_name(&self) -> Option<&str> {
        self.pool().class_name(self.layout.super_index)
    }

    pub fn interface_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.interface_indexes().map(|[index]| self.pool().class_name(index).unwrap_or_default())
    }

    pub(crate) fn interface_indexes(&self) -> Table<'_, 1> {
        self.reader_at(self.layout.interfaces).table().unwrap_or_default()
    }

    #[inline]
    pub fn fields(&self) -> &[Member] {
        &self.layout.fields
    }

    #[inline]
    pub fn methods(&self) -> &[Member] {
        &self.layout.methods
    }

    #[inline]
    pub fn member_name(&self, member: &Member) -> &str {
        self.pool().utf8(member.name_index).unwrap_or_default()
    }

    #[inline]
    pub fn member_descriptor(&self, member: &Member) -> &str {
        self.pool().utf8(member.descriptor_index).unwrap_or_default()
    }

    /// `None` for an abstract or native method.
    pub fn code(&self, method: &Member) -> Option<Code<'_>> {
        Code::read(self.member_attribute(method, "Code")?, self.pool())
    }

    /// The class's own attributes.
    pub fn attributes(&self) -> Attributes<'_> {
        Attributes::new(self.reader_at(self.layout.attributes), self.pool())
    }

    #[inline]
    pub fn member_attributes(&self, member: &Member) -> Attributes<'_> {
        Attributes::new(self.reader_at(member.attributes), self.pool())
    }

    /// The body of the class's attribute of this name.
    pub fn attribute(&self, name: &str) -> Option<&[u8]> {
        self.attributes().get(name)
    }

    /// The body of the member's attribute of this name.
    #[inline(always)]
    pub fn member_attribute(&self, member: &Member, name: &str) -> Option<&[u8]> {
        self.member_attributes(member).get(name)
    }

    #[inline]
    pub(crate) fn reader_at(&self, offset: u32) -> Reader<'_> {
        Reader(self.bytes.get(offset as usize..).unwrap_or_default())
    }
}
