//! Attribute lists, and readers for the attributes that a VM needs (JVMS 4.7).

use crate::reader::{Reader, Table};
use crate::{Access, ClassFile, Constant, Member, Pool};

/// A name and a body that has not been decoded.
#[derive(Clone, Copy, Debug)]
pub struct Attribute<'a> {
    pub name: &'a str,
    pub body: &'a [u8],
}

/// The attributes of a class, member, record component or `Code` attribute.
#[derive(Clone, Debug)]
pub struct Attributes<'a> {
    reader: Reader<'a>,
    remaining: u16,
    pool: Pool<'a>,
}

impl<'a> Reader<'a> {
    /// One attribute's name index and body.
    #[inline]
    pub(crate) fn attribute(&mut self) -> Option<(u16, &'a [u8])> {
        let (name, length) = (self.u16()?, self.u32()?);
        Some((name, self.bytes(length as usize)?))
    }

    #[inline]
    pub(crate) fn skip_attributes(&mut self) -> Option<()> {
        (0..self.u16()?).try_for_each(|_| self.attribute().map(drop))
    }
}

impl<'a> Attributes<'a> {
    #[inline]
    pub(crate) fn new(mut reader: Reader<'a>, pool: Pool<'a>) -> Self {
        Self { remaining: reader.u16().unwrap_or(0), reader, pool }
    }

    /// The body of the first attribute of this name.
    #[inline(always)]
    pub fn get(&self, name: &str) -> Option<&'a [u8]> {
        let mut reader = self.reader;
        (0..self.remaining)
            .map_while(|_| reader.attribute())
            .find(|&(index, _)| self.pool.utf8_bytes(index) == Some(name.as_bytes()))
            .map(|(_, body)| body)
    }

    /// The body of each attribute of this name.
    #[inline]
    pub(crate) fn all(self, name: &'static str) -> impl Iterator<Item = &'a [u8]> + use<'a> {
        let (mut reader, pool) = (self.reader, self.pool);
        let attributes = (0..self.remaining).map_while(move |_| reader.attribute());
        attributes.filter(move |&(index, _)| pool.utf8_bytes(index) == Some(name.as_bytes())).map(|(_, body)| body)
    }

    /// The generic signature, if the list has one.
    pub fn signature(&self) -> Option<&'a str> {
        self.pool.utf8(Reader(self.get("Signature")?).u16()?)
    }
}

impl<'a> Iterator for Attributes<'a> {
    type Item = Attribute<'a>;

    fn next(&mut self) -> Option<Attribute<'a>> {
        self.remaining = self.remaining.checked_sub(1)?;
        let (name, body) = self.reader.attribute()?;
        Some(Attribute { name: self.pool.utf8(name).unwrap_or_default(), body })
    }
}

/// An entry of `BootstrapMethods` (JVMS 4.7.23), as pool indexes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BootstrapMethod {
    pub method_handle: u16,
    pub arguments: Vec<u16>,
}

/// An entry of `InnerClasses` (JVMS 4.7.6).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InnerClass<'a> {
    /// The pool index of the nested class.
    pub inner: u16,
    /// The pool index of the class that it is a member of. Local and anonymous classes have none.
    pub outer: Option<u16>,
    /// Its simple name. Anonymous classes have none.
    pub name: Option<&'a str>,
    pub access: Access,
}

/// Where a local or anonymous class is declared (JVMS 4.7.7).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EnclosingMethod<'a> {
    /// The pool index of the enclosing class.
    pub class: u16,
    /// The method's name and descriptor, unless the class is declared in an initializer.
    pub method: Option<(&'a str, &'a str)>,
}

/// An entry of `Record` (JVMS 4.7.30).
#[derive(Clone, Debug)]
pub struct RecordComponent<'a> {
    pub name: &'a str,
    pub descriptor: &'a str,
    pub attributes: Attributes<'a>,
}

/// An entry of `MethodParameters` (JVMS 4.7.24). Format checks leave it to reflection to refuse a bad one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MethodParameter {
    /// A pool index, or 0 for a parameter without a name.
    pub name_index: u16,
    pub flags: u16,
}

fn indexes(body: &[u8]) -> impl ExactSizeIterator<Item = u16> + Clone {
    Reader(body).table().unwrap_or_default().map(|[index]| index)
}

/// The first major version in which an attribute has a meaning. Older files may use its name for anything.
pub(crate) fn first_version(name: &str) -> u16 {
    match name {
        "Signature" | "EnclosingMethod" | "LocalVariableTypeTable" => 49,
        "StackMapTable" => 50,
        "BootstrapMethods" => 51,
        "NestHost" | "NestMembers" => 55,
        "Record" => 60,
        "PermittedSubclasses" => 61,
        _ if name.starts_with("Runtime") || name == "AnnotationDefault" => 49,
        _ => 45,
    }
}

impl ClassFile {
    fn understands(&self, name: &str) -> bool {
        self.version().major >= first_version(name)
    }

    fn standard_attribute(&self, name: &str) -> Option<Reader<'_>> {
        if self.understands(name) { self.attribute(name).map(Reader) } else { None }
    }

    /// The name of its source file, without a folder (JVMS 4.7.10).
    pub fn source_file(&self) -> Option<&str> {
        self.pool().utf8(self.standard_attribute("SourceFile")?.u16()?)
    }

    /// The class's generic signature.
    pub fn signature(&self) -> Option<&str> {
        self.pool().utf8(self.standard_attribute("Signature")?.u16()?)
    }

    /// A member's generic signature.
    pub fn member_signature(&self, member: &Member) -> Option<&str> {
        if self.understands("Signature") { self.member_attributes(member).signature() } else { None }
    }

    /// The initial value of a static field. The attribute means nothing on an instance field (JVMS 4.7.2).
    pub fn constant_value(&self, field: &Member) -> Option<Constant> {
        if !field.access.contains(Access::STATIC) {
            return None;
        }
        self.pool().get(Reader(self.member_attribute(field, "ConstantValue")?).u16()?)
    }

    /// The entry that a dynamic constant or call site names in [`DynamicRef::bootstrap`](crate::DynamicRef::bootstrap).
    pub fn bootstrap_method(&self, index: u16) -> Option<BootstrapMethod> {
        let Reader(body) = self.standard_attribute("BootstrapMethods")?;
        let offsets = self.bootstrap_offsets.get_or_init(|| {
            let mut reader = Reader(body);
            let entries = (0..reader.u16().unwrap_or(0)).map_while(|_| {
                let offset = body.len() - reader.0.len();
                reader.u16().and(reader.table::<1>()).map(|_| offset as u32)
            });
            entries.collect()
        });
        let mut entry = Reader(&body[*offsets.get(usize::from(index))? as usize..]);
        Some(BootstrapMethod { method_handle: entry.u16()?, arguments: indexes(entry.0).collect() })
    }

    /// The nested classes that the file mentions, which include the class itself if it is one.
    pub fn inner_classes(&self) -> impl Iterator<Item = InnerClass<'_>> {
        let rows = self.standard_attribute("InnerClasses").and_then(|mut reader| reader.table());
        rows.unwrap_or_default().map(|[inner, outer, name, flags]| InnerClass {
            inner,
            outer: (outer != 0).then_some(outer),
            name: self.pool().utf8(name),
            access: Access::of_class(flags, Access::OF_INNER_CLASSES, self.version().major),
        })
    }

    /// `None` unless the class is local or anonymous.
    pub fn enclosing_method(&self) -> Option<EnclosingMethod<'_>> {
        let mut reader = self.standard_attribute("EnclosingMethod")?;
        Some(EnclosingMethod { class: reader.u16()?, method: self.pool().name_and_type(reader.u16()?) })
    }

    /// The pool index of the class that this one claims as its nest host.
    pub fn nest_host(&self) -> Option<u16> {
        self.standard_attribute("NestHost")?.u16()
    }

    /// The pool indexes of the other members of the nest that this class hosts.
    pub fn nest_members(&self) -> impl ExactSizeIterator<Item = u16> + Clone {
        indexes(self.standard_attribute("NestMembers").map_or(&[], |reader| reader.0))
    }

    /// The pool indexes of the permitted subclasses, if the class is sealed.
    pub fn permitted_subclasses(&self) -> Option<impl ExactSizeIterator<Item = u16> + Clone> {
        Some(indexes(self.standard_attribute("PermittedSubclasses")?.0))
    }

    /// The components, if the class has a `Record` attribute.
    pub fn record_components(&self) -> Option<Vec<RecordComponent<'_>>> {
        let (mut reader, pool) = (self.standard_attribute("Record")?, self.pool());
        let components = (0..reader.u16()?).map(|_| {
            let (name, descriptor) = (pool.utf8(reader.u16()?)?, pool.utf8(reader.u16()?)?);
            let attributes = Attributes::new(reader, pool);
            reader.skip_attributes().map(|()| RecordComponent { name, descriptor, attributes })
        });
        components.collect()
    }

    /// The pool indexes of the classes in a method's `throws` clause.
    pub fn exceptions(&self, method: &Member) -> impl ExactSizeIterator<Item = u16> + Clone + use<'_> {
        indexes(self.member_attribute(method, "Exceptions").unwrap_or_default())
    }

    /// `None` if the method has no `MethodParameters` attribute, as is usual without `javac -parameters`.
    pub fn method_parameters(&self, method: &Member) -> Option<Vec<MethodParameter>> {
        let rows = Table(self.member_attribute(method, "MethodParameters")?.get(1..)?);
        Some(rows.map(|[name_index, flags]| MethodParameter { name_index, flags }).collect())
    }
}
