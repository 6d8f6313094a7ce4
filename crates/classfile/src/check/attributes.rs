//! Attribute lists, and the attributes of a class (JVMS 4.7).

use hashbrown::HashSet;

use super::names::Role;
use super::{Checker, Result};
use crate::annotations::{self, MAX_DEPTH};
use crate::attributes::first_version;
use crate::error::require;
use crate::reader::Reader;
use crate::{Access, Constant, FormatError};

bitflags::bitflags! {
    /// Where an attribute list is.
    #[derive(Clone, Copy)]
    pub(super) struct Place: u8 {
        const CLASS = 1;
        const STATIC_FIELD = 2;
        const INSTANCE_FIELD = 4;
        const METHOD = 8;
        const CODE = 16;
        const RECORD_COMPONENT = 32;
        const FIELD = Self::STATIC_FIELD.bits() | Self::INSTANCE_FIELD.bits();
        const CLASS_OR_MEMBER = Self::CLASS.bits() | Self::FIELD.bits() | Self::METHOD.bits();
        const DECLARATION = Self::CLASS_OR_MEMBER.bits() | Self::RECORD_COMPONENT.bits();
    }
}

/// The standard attributes, commonest first: where each has a meaning, and whether it may be repeated there.
const STANDARD: [(&str, Place, bool); 27] = [
    ("Code", Place::METHOD, false),
    ("LineNumberTable", Place::CODE, true),
    ("LocalVariableTable", Place::CODE, true),
    ("StackMapTable", Place::CODE, false),
    ("Signature", Place::DECLARATION, false),
    ("LocalVariableTypeTable", Place::CODE, true),
    ("Exceptions", Place::METHOD, true),
    ("ConstantValue", Place::STATIC_FIELD, false),
    ("MethodParameters", Place::METHOD, false),
    ("SourceFile", Place::CLASS, false),
    ("InnerClasses", Place::CLASS, false),
    ("EnclosingMethod", Place::CLASS, false),
    ("BootstrapMethods", Place::CLASS, false),
    ("NestHost", Place::CLASS, false),
    ("NestMembers", Place::CLASS, false),
    ("Record", Place::CLASS, false),
    ("PermittedSubclasses", Place::CLASS, false),
    ("SourceDebugExtension", Place::CLASS, false),
    ("Synthetic", Place::CLASS_OR_MEMBER, true),
    ("Deprecated", Place::CLASS_OR_MEMBER, true),
    ("AnnotationDefault", Place::METHOD, false),
    ("RuntimeVisibleAnnotations", Place::DECLARATION, false),
    ("RuntimeInvisibleAnnotations", Place::DECLARATION, false),
    ("RuntimeVisibleTypeAnnotations", Place::DECLARATION, false),
    ("RuntimeInvisibleTypeAnnotations", Place::DECLARATION, false),
    ("RuntimeVisibleParameterAnnotations", Place::METHOD, false),
    ("RuntimeInvisibleParameterAnnotations", Place::METHOD, false),
];

fn wrong_length(name: &str) -> FormatError {
    FormatError::Malformed(format!("Wrong {name} attribute length"))
}

/// Reads something that must fill the body of the attribute `name`.
pub(super) fn exactly<'a, T>(name: &str, body: &'a [u8], read: impl FnOnce(&mut Reader<'a>) -> Option<T>) -> Result<T> {
    let mut reader = Reader(body);
    read(&mut reader).filter(|_| reader.0.is_empty()).ok_or_else(|| wrong_length(name))
}

impl<'a> Checker<'a> {
    /// Checks a list, and the attributes that many places share. Other standard ones go to `check`, and unknown
    /// ones are ignored.
    pub(super) fn check_attributes(
        &mut self,
        list: &mut Reader<'a>,
        place: Place,
        mut check: impl FnMut(&mut Self, &'static str, &'a [u8]) -> Result,
    ) -> Result {
        let mut seen = 0_u32;
        for _ in 0..list.u16().ok_or_else(|| wrong_length("enclosing"))? {
            let (name_index, body) = list.attribute().ok_or_else(|| wrong_length("enclosing"))?;
            let name = self.expect_text(name_index, "attribute name")?;
            let Some(row) = STANDARD.iter().position(|standard| standard.0.as_bytes() == name) else { continue };
            let (name, places, may_repeat) = STANDARD[row];
            if !places.contains(place) || self.major < first_version(name) {
                continue;
            }
            require!(may_repeat || seen & 1 << row == 0, "Multiple '{name}' attributes");
            seen |= 1 << row;
            match name {
                "Synthetic" | "Deprecated" => exactly(name, body, |_| Some(()))?,
                "Signature" | "SourceFile" => _ = self.expect_text(exactly(name, body, Reader::u16)?, name)?,
                _ if annotations::nests_too_deeply(name, body) => {
                    return Err(FormatError::Malformed(format!("Annotations nest past the limit of {MAX_DEPTH}")));
                }
                _ => check(self, name, body)?,
            }
        }
        Ok(())
    }

    pub(super) fn check_class_attributes(&mut self) -> Result {
        let (mut bootstrap_count, mut has_nest) = (0, false);
        let mut list = self.class.reader_at(self.class.layout.attributes);
        self.check_attributes(&mut list, Place::CLASS, |checker, name, body| match name {
            "InnerClasses" => checker.check_inner_classes(body),
            "EnclosingMethod" => {
                let (class, method) = exactly(name, body, |reader| reader.u16().zip(reader.u16()))?;
                let is_method = matches!(checker.pool.get(method), Some(Constant::NameAndType { .. }));
                require!(method == 0 || is_method, "Invalid method index {method} in EnclosingMethod attribute");
                checker.expect_class(class, name)
            }
            "BootstrapMethods" => {
                bootstrap_count = checker.check_bootstrap_methods(body)?;
                Ok(())
            }
            "NestHost" | "NestMembers" => {
                require!(!has_nest, "Conflicting NestHost and NestMembers attributes");
                has_nest = true;
                match name {
                    "NestHost" => checker.expect_class(exactly(name, body, Reader::u16)?, name),
                    _ => checker.check_class_list(name, body),
                }
            }
            "PermittedSubclasses" => {
                require!(
                    !checker.class.access().contains(Access::FINAL),
                    "PermittedSubclasses attribute in final class"
                );
                checker.check_class_list(name, body)
            }
            "Record" => checker.check_record(body),
            _ => Ok(()),
        })?;
        let used = self.bootstrap_methods_used;
        require!(used <= bootstrap_count.into(), "Missing entry {} of the BootstrapMethods attribute", used - 1);
        Ok(())
    }

    pub(super) fn check_class_list(&self, name: &str, body: &[u8]) -> Result {
        exactly(name, body, Reader::table)?.try_for_each(|[index]| self.expect_class(index, name))
    }

    fn check_inner_classes(&self, body: &[u8]) -> Result {
        let rows = match self.major {
            49.. => exactly("InnerClasses", body, Reader::table)?,
            _ => Reader(body).table().ok_or_else(|| wrong_length("InnerClasses"))?,
        };
        let mut seen = HashSet::with_capacity(rows.len());
        for [inner, outer, name, flags] in rows {
            self.expect_class(inner, "inner class")?;
            if outer != 0 {
                self.plain_class(outer, "outer class")?;
            }
            if name != 0 {
                self.expect_text(name, "inner class name")?;
            }
            require!(inner != outer, "Class is both outer and inner class");
            let access = Access::of_class(flags, Access::OF_INNER_CLASSES, self.major);
            self.check_class_flags(access)?;
            require!(seen.insert((inner, outer, name, access)) || self.major < 49, "Duplicate entry in InnerClasses");
        }
        Ok(())
    }

    /// Gives their number.
    fn check_bootstrap_methods(&self, body: &[u8]) -> Result<u16> {
        use Constant::*;
        let wrong_length = || wrong_length("BootstrapMethods");
        let mut reader = Reader(body);
        let count = reader.u16().ok_or_else(wrong_length)?;
        for _ in 0..count {
            let (method, arguments) = reader.u16().zip(reader.table()).ok_or_else(wrong_length)?;
            require!(
                matches!(self.pool.get(method), Some(MethodHandle { .. })),
                "Invalid bootstrap method index {method}"
            );
            for [index] in arguments {
                let is_loadable = self.pool.get(index).is_some_and(|constant| {
                    matches!(constant, Integer(_) | Float(_) | Long(_) | Double(_) | Class(_) | String(_))
                        || matches!(constant, MethodHandle { .. } | MethodType(_) | Dynamic { .. })
                });
                require!(is_loadable, "Invalid bootstrap argument index {index}");
            }
        }
        if reader.0.is_empty() { Ok(count) } else { Err(wrong_length()) }
    }

    fn check_record(&mut self, body: &'a [u8]) -> Result {
        let wrong_length = || wrong_length("Record");
        let mut reader = Reader(body);
        for _ in 0..reader.u16().ok_or_else(wrong_length)? {
            let (name, descriptor) = reader.u16().zip(reader.u16()).ok_or_else(wrong_length)?;
            self.expect(name, Role::FieldName)?;
            self.expect(descriptor, Role::FieldDescriptor)?;
            self.check_attributes(&mut reader, Place::RECORD_COMPONENT, |_, _, _| Ok(()))?;
        }
        if reader.0.is_empty() { Ok(()) } else { Err(wrong_length()) }
    }
}
