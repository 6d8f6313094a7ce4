//! The rules for constant pool entries (JVMS 4.4).

use super::names::Role;
use super::{Checker, Result};
use crate::error::require;
use crate::{Constant, FormatError, text};

impl<'a> Checker<'a> {
    pub(super) fn check_pool(&mut self) -> Result {
        self.pool.iter().try_for_each(|(index, constant)| self.check_constant(index, constant))
    }

    fn check_constant(&mut self, index: u16, constant: Constant) -> Result {
        let first_version = match constant {
            Constant::MethodHandle { .. } | Constant::MethodType(_) | Constant::InvokeDynamic { .. } => 51,
            Constant::Dynamic { .. } => 55,
            _ => 0,
        };
        require!(self.major >= first_version, "Class file version does not support constant pool entry {index}");
        match constant {
            Constant::Integer(_) | Constant::Float(_) | Constant::Long(_) | Constant::Double(_) => {}
            Constant::Utf8 => {
                let allows_overlong = self.major <= 47;
                require!(
                    text::is_well_formed(self.expect_text(index, "text")?, allows_overlong),
                    "Illegal UTF8 string in constant pool entry {index}"
                );
            }
            Constant::Class(name) => self.expect(name, Role::ClassName)?,
            Constant::String(text) => _ = self.expect_text(text, "constant pool")?,
            Constant::NameAndType { name, descriptor } => {
                if self.expect_text(descriptor, "signature")?.starts_with(b"(") {
                    self.check_method_signature(name, descriptor)?;
                } else {
                    self.expect(name, Role::FieldName)?;
                    self.expect(descriptor, Role::FieldDescriptor)?;
                }
            }
            Constant::Field { class, name_and_type } => {
                self.expect_class(class, "constant pool")?;
                self.expect_name_and_type(name_and_type, Role::FieldDescriptor)?;
            }
            Constant::Method { class, name_and_type } | Constant::InterfaceMethod { class, name_and_type } => {
                self.expect_class(class, "constant pool")?;
                let name = self.expect_name_and_type(name_and_type, Role::MethodDescriptor)?;
                let is_interface = matches!(constant, Constant::InterfaceMethod { .. });
                require!(is_interface || name != b"<clinit>", "Bad method name at constant pool index {index}");
            }
            Constant::MethodHandle { kind, reference } => self.check_method_handle(index, kind, reference)?,
            Constant::MethodType(descriptor) => self.expect(descriptor, Role::MethodDescriptor)?,
            Constant::Dynamic { bootstrap, name_and_type } | Constant::InvokeDynamic { bootstrap, name_and_type } => {
                let is_constant = matches!(constant, Constant::Dynamic { .. });
                let role = if is_constant { Role::FieldDescriptor } else { Role::MethodDescriptor };
                self.expect_name_and_type(name_and_type, role)?;
                self.bootstrap_methods_used = self.bootstrap_methods_used.max(u32::from(bootstrap) + 1);
            }
            Constant::Module(_) | Constant::Package(_) => {
                return Err(FormatError::Malformed(format!("Constant pool entry {index} belongs in a module")));
            }
        }
        Ok(())
    }

    /// Checks a name-and-type entry whose descriptor has the given role, and gives its name.
    fn expect_name_and_type(&mut self, index: u16, role: Role) -> Result<&'a [u8]> {
        let Some(Constant::NameAndType { name, descriptor }) = self.pool.get(index) else {
            return Err(FormatError::Malformed(format!("Invalid constant pool index {index}")));
        };
        self.expect(descriptor, role)?;
        self.expect_text(name, "name")
    }

    /// The kinds are those of JVMS 5.4.3.5.
    fn check_method_handle(&self, index: u16, kind: u8, reference: u16) -> Result {
        require!((1..=9).contains(&kind), "Bad method handle kind at constant pool index {index}");
        let fits = match self.pool.get(reference) {
            Some(Constant::Field { .. }) => kind <= 4,
            Some(Constant::Method { .. }) => (5..=8).contains(&kind),
            Some(Constant::InterfaceMethod { .. }) => kind == 9 || matches!(kind, 6 | 7) && self.major >= 52,
            _ => false,
        };
        require!(fits, "Invalid constant pool index {reference} for a method handle of kind {kind}");
        let name = self.pool.member(reference).map_or("", |member| member.name);
        let is_named_well = kind <= 4 || if kind == 8 { name == "<init>" } else { !name.starts_with('<') };
        require!(is_named_well, "Bad method name for the method handle at constant pool index {index}");
        Ok(())
    }
}
