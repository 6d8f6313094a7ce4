//! The grammar of names and descriptors (JVMS 4.2, 4.3).

use super::{Checker, Result};
use crate::error::require;

/// What a text entry is used as.
#[derive(Clone, Copy)]
pub(super) enum Role {
    ClassName,
    FieldName,
    MethodName,
    FieldDescriptor,
    MethodDescriptor,
}

const MAX_DIMENSIONS: usize = 255;

impl Checker<'_> {
    /// Checks that `index` is text that fits the role.
    #[inline]
    pub(super) fn expect(&mut self, index: u16, role: Role) -> Result {
        match self.roles.get(usize::from(index)) {
            Some(roles) if roles & 1 << role as u8 != 0 => Ok(()),
            _ => self.check_role(index, role),
        }
    }

    fn check_role(&mut self, index: u16, role: Role) -> Result {
        let what = ["class name", "field name", "method name", "field signature", "method signature"][role as usize];
        self.expect_text(index, what)?;
        let text = self.pool.utf8(index).unwrap_or_default();
        let fits = match role {
            Role::ClassName if !text.starts_with('[') => self.is_binary_name(text),
            Role::ClassName | Role::FieldDescriptor => self.after_field_type(text) == Some(""),
            Role::FieldName => self.is_unqualified_name(text),
            Role::MethodName => {
                matches!(text, "<init>" | "<clinit>") || self.is_unqualified_name(text) && !text.contains(['<', '>'])
            }
            Role::MethodDescriptor => self.after_method_type(text) == Some(""),
        };
        require!(fits, "Illegal {what} \"{text}\"");
        self.roles[usize::from(index)] |= 1 << role as u8;
        Ok(())
    }

    fn is_unqualified_name(&self, name: &str) -> bool {
        if self.identifiers_only {
            return !name.contains('/') && is_identifier_path(name);
        }
        !name.is_empty() && !name.bytes().any(|byte| matches!(byte, b'.' | b';' | b'[' | b'/'))
    }

    fn is_binary_name(&self, name: &str) -> bool {
        if self.identifiers_only {
            return is_identifier_path(name);
        }
        let mut previous = b'/';
        let is_legal = |byte| {
            let is_empty_part = (std::mem::replace(&mut previous, byte) == b'/') & (byte == b'/');
            !(is_empty_part | matches!(byte, b'.' | b';' | b'['))
        };
        name.bytes().all(is_legal) && previous != b'/'
    }

    /// What follows the field type at the start of `text`.
    fn after_field_type<'t>(&self, text: &'t str) -> Option<&'t str> {
        let dimensions = text.bytes().position(|byte| byte != b'[').filter(|&count| count <= MAX_DIMENSIONS)?;
        let (first, rest) = text[dimensions..].split_at_checked(1)?;
        match first {
            "B" | "C" | "D" | "F" | "I" | "J" | "S" | "Z" => Some(rest),
            "L" => rest.split_once(';').filter(|(name, _)| self.is_binary_name(name)).map(|(_, rest)| rest),
            _ => None,
        }
    }

    fn after_method_type<'t>(&self, text: &'t str) -> Option<&'t str> {
        let mut rest = text.strip_prefix('(')?;
        while !rest.starts_with(')') {
            rest = self.after_field_type(rest)?;
        }
        rest.strip_prefix(")V").or_else(|| self.after_field_type(&rest[1..]))
    }
}

/// Java identifiers with slashes between them: all that a name could be before version 49.
fn is_identifier_path(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && !name.contains("//")
        && name.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '$' | '/') || !c.is_ascii())
}
