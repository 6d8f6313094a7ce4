//! The rules for fields and methods (JVMS 4.5, 4.6).

use hashbrown::HashSet;

use super::attributes::{Place, exactly};
use super::names::Role;
use super::{Checker, Result};
use crate::error::require;
use crate::reader::Reader;
use crate::{Access, Constant, Kind, Member, descriptor};

/// The most local variables that a method's arguments may take (JVMS 4.3.3).
const MAX_ARGUMENT_SLOTS: usize = 255;

impl Checker<'_> {
    pub(super) fn check_fields(&mut self) -> Result {
        for field in self.class.fields() {
            require!(self.are_field_flags_legal(field.access), "Illegal field modifiers {:#X}", field.access.bits());
            self.expect(field.name_index, Role::FieldName)?;
            self.expect(field.descriptor_index, Role::FieldDescriptor)?;
            let place = if field.access.contains(Access::STATIC) { Place::STATIC_FIELD } else { Place::INSTANCE_FIELD };
            let mut list = self.class.reader_at(field.attributes);
            self.check_attributes(&mut list, place, |checker, name, body| match name {
                "ConstantValue" => checker.check_constant_value(field, exactly(name, body, Reader::u16)?),
                _ => Ok(()),
            })?;
        }
        self.check_unique(self.class.fields(), "field")
    }

    fn check_constant_value(&self, field: &Member, index: u16) -> Result {
        let descriptor = self.class.member_descriptor(field);
        let fits = match (self.pool.get(index), Kind::of(descriptor).widened()) {
            (Some(Constant::Integer(_)), Kind::Int)
            | (Some(Constant::Long(_)), Kind::Long)
            | (Some(Constant::Float(_)), Kind::Float)
            | (Some(Constant::Double(_)), Kind::Double) => true,
            (Some(Constant::String(_)), _) => descriptor == "Ljava/lang/String;",
            _ => false,
        };
        require!(fits, "Inconsistent constant value type for field {}", self.class.member_name(field));
        Ok(())
    }

    pub(super) fn check_methods(&mut self) -> Result {
        self.class.methods().iter().try_for_each(|method| self.check_method(method))?;
        self.check_unique(self.class.methods(), "method")
    }

    fn check_method(&mut self, method: &Member) -> Result {
        self.check_method_signature(method.name_index, method.descriptor_index)?;
        let (name, access) = (self.class.member_name(method), method.access);
        let is_legal = self.are_method_flags_legal(access, name.as_bytes());
        require!(is_legal, "Method {name} has illegal modifiers {:#X}", access.bits());
        let parameters = descriptor::parameters(self.class.member_descriptor(method));
        let receiver = if access.contains(Access::STATIC) { 0 } else { 1 };
        let arguments = receiver + parameters.map(|parameter| Kind::of(parameter).slots()).sum::<usize>();
        require!(arguments <= MAX_ARGUMENT_SLOTS, "Too many arguments in the signature of method {name}");
        let mut has_code = false;
        let mut list = self.class.reader_at(method.attributes);
        self.check_attributes(&mut list, Place::METHOD, |checker, attribute, body| match attribute {
            "Code" => {
                has_code = true;
                checker.check_code(body, arguments)
            }
            "Exceptions" => checker.check_class_list(attribute, body),
            "MethodParameters" => exactly(attribute, body, |reader| {
                let count = reader.u8()?;
                reader.bytes(usize::from(count) * 4).map(drop)
            }),
            _ => Ok(()),
        })?;
        if access.intersects(Access::NATIVE | Access::ABSTRACT) {
            require!(!has_code, "Code attribute in native or abstract method {name}");
        } else {
            require!(has_code, "Absent Code attribute in method {name}, which is not native or abstract,");
        }
        Ok(())
    }

    /// Initializers return nothing, and since Java 7 a class's takes nothing (JVMS 2.9).
    pub(super) fn check_method_signature(&mut self, name_index: u16, descriptor_index: u16) -> Result {
        self.expect(name_index, Role::MethodName)?;
        self.expect(descriptor_index, Role::MethodDescriptor)?;
        if self.expect_text(name_index, "method name")?.starts_with(b"<") {
            let [name, descriptor] = [name_index, descriptor_index].map(|i| self.pool.utf8(i).unwrap_or_default());
            let fits =
                if name == "<clinit>" && self.major >= 51 { descriptor == "()V" } else { descriptor.ends_with('V') };
            require!(fits, "Method \"{name}\" has illegal signature \"{descriptor}\"");
        }
        Ok(())
    }

    fn check_unique(&self, members: &[Member], what: &str) -> Result {
        let mut seen = HashSet::with_capacity(members.len());
        for member in members {
            require!(
                seen.insert([member.name_index, member.descriptor_index].map(|index| self.pool.utf8_bytes(index))),
                "Duplicate {what} name \"{}\" with signature \"{}\"",
                self.class.member_name(member),
                self.class.member_descriptor(member)
            );
        }
        Ok(())
    }
}
