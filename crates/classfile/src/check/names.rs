//! The grammar of names and descriptors (JVMS 4.2, 4.3).

use super::{Checker, Result};
use crate::descriptor::semicolon_in;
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

// The characters that some names may not have. No byte of a longer character looks like one.
const PUNCTUATION: u8 = 1;
const SLASH: u8 = 2;
const ANGLE: u8 = 4;

static MARKS: [u8; 256] = {
    let mut marks = [0; 256];
    [marks[b'.' as usize], marks[b';' as usize], marks[b'[' as usize]] = [PUNCTUATION; 3];
    [marks[b'/' as usize], marks[b'<' as usize], marks[b'>' as usize]] = [SLASH, ANGLE, ANGLE];
    marks
};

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
        let text = self.expect_text(index, what)?;
        let fits = match role {
            Role::ClassName if !text.starts_with(b"[") => self.is_binary_name(text),
            Role::ClassName | Role::FieldDescriptor => self.after_field_type(text) == Some(&[]),
            Role::FieldName => self.is_unqualified_name(text, PUNCTUATION | SLASH),
            Role::MethodName => {
                matches!(text, b"<init>" | b"<clinit>") || self.is_unqualified_name(text, PUNCTUATION | SLASH | ANGLE)
            }
            Role::MethodDescriptor => self.after_method_type(text) == Some(&[]),
        };
        require!(fits, "Illegal {what} \"{}\"", self.pool.utf8(index).unwrap_or_default());
        self.roles[usize::from(index)] |= 1 << role as u8;
        Ok(())
    }

    fn is_unqualified_name(&self, name: &[u8], forbidden: u8) -> bool {
        if self.identifiers_only {
            return !name.contains(&b'/') && is_identifier_path(name);
        }
        !name.is_empty() && name.iter().fold(0, |found, &byte| found | MARKS[usize::from(byte)]) & forbidden == 0
    }

    fn is_binary_name(&self, name: &[u8]) -> bool {
        if self.identifiers_only {
            return is_identifier_path(name);
        }
        // A slash may not come first, last, or after another.
        let (mut previous, mut faults) = (SLASH, 0);
        for &byte in name {
            let mark = MARKS[usize::from(byte)];
            faults |= mark & (previous & SLASH | PUNCTUATION);
            previous = mark;
        }
        faults == 0 && previous != SLASH
    }

    /// What follows the field type at the start of `text`.
    fn after_field_type<'t>(&self, text: &'t [u8]) -> Option<&'t [u8]> {
        let dimensions = text.iter().position(|&byte| byte != b'[').filter(|&count| count <= MAX_DIMENSIONS)?;
        match &text[dimensions..] {
            [b'B' | b'C' | b'D' | b'F' | b'I' | b'J' | b'S' | b'Z', rest @ ..] => Some(rest),
            [b'L', rest @ ..] => {
                let end = semicolon_in(rest)?;
                self.is_binary_name(&rest[..end]).then(|| &rest[end + 1..])
            }
            _ => None,
        }
    }

    fn after_method_type<'t>(&self, text: &'t [u8]) -> Option<&'t [u8]> {
        let mut rest = text.strip_prefix(b"(")?;
        while !rest.starts_with(b")") {
            rest = self.after_field_type(rest)?;
        }
        rest.strip_prefix(b")V").or_else(|| self.after_field_type(&rest[1..]))
    }
}

/// Java identifiers with slashes between them: all that a name could be before version 49.
fn is_identifier_path(name: &[u8]) -> bool {
    name.first().is_some_and(|first| !first.is_ascii_digit())
        && !name.windows(2).any(|pair| pair == b"//")
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_$/".contains(byte) || !byte.is_ascii())
}
