//! The format of a `Code` attribute and its tables (JVMS 4.7.3, 4.7.12 to 4.7.14). The instructions are the verifier's.

use super::attributes::{Place, exactly};
use super::names::Role;
use super::{Checker, Result};
use crate::error::require;
use crate::reader::Reader;
use crate::{Code, FormatError};

/// What tells local variables apart: start, length, name and slot.
type Variable = [u16; 4];

impl<'a> Checker<'a> {
    pub(super) fn check_code(&mut self, body: &'a [u8], argument_slots: usize) -> Result {
        let wrong_length = || FormatError::Malformed("Code segment has wrong length".into());
        let code = Code::read(body, self.pool).ok_or_else(wrong_length)?;
        let length = code.bytecode.len();
        require!((1..=0xffff).contains(&length), "Invalid method Code length {length}");
        require!(argument_slots <= code.max_locals.into(), "Arguments can't fit into locals");
        for handler in code.handlers() {
            require!(
                handler.start < handler.end && usize::from(handler.end) <= length,
                "Illegal exception table range"
            );
            require!(usize::from(handler.target) < length, "Illegal exception table handler");
            if handler.catch_type != 0 {
                self.expect_class(handler.catch_type, "catch type")?;
            }
        }
        let (mut variables, mut generic_variables) = (None, None);
        let mut rest = code.attributes;
        self.check_attributes(&mut rest, Place::CODE, |checker, name, body| match name {
            "LineNumberTable" => exactly(name, body, Reader::table)?.try_for_each(|[start, _line]| {
                require!(usize::from(start) < length, "Invalid pc in LineNumberTable");
                Ok(())
            }),
            "LocalVariableTable" => checker.check_variables(&code, name, body, variables.get_or_insert_default()),
            "LocalVariableTypeTable" => {
                checker.check_variables(&code, name, body, generic_variables.get_or_insert_default())
            }
            _ => Ok(()),
        })?;
        if !rest.0.is_empty() {
            return Err(wrong_length());
        }
        match variables {
            Some(variables) if self.major >= 49 => check_pairing(variables, generic_variables.unwrap_or_default()),
            _ => Ok(()),
        }
    }

    fn check_variables(&mut self, code: &Code, table: &str, body: &[u8], found: &mut Vec<Variable>) -> Result {
        let rows = exactly(table, body, Reader::table)?;
        found.reserve(rows.len());
        for [start, length, name, descriptor, slot] in rows {
            let end = usize::from(start) + usize::from(length);
            require!(
                usize::from(start) < code.bytecode.len() && end <= code.bytecode.len(),
                "Invalid range in {table}"
            );
            self.expect(name, Role::FieldName)?;
            let signature = self.expect_text(descriptor, "local variable signature")?;
            // The other table holds generic signatures, which are not checked.
            let is_descriptor = table == "LocalVariableTable";
            if is_descriptor {
                self.expect(descriptor, Role::FieldDescriptor)?;
            }
            let slots = if is_descriptor && matches!(signature, b"J" | b"D") { 2 } else { 1 };
            require!(usize::from(slot) + slots <= code.max_locals.into(), "Invalid index {slot} in {table}");
            found.push([start, length, name, slot]);
        }
        Ok(())
    }
}

/// Each variable is listed once, and a generic one is in both tables.
fn check_pairing(mut variables: Vec<Variable>, mut generic: Vec<Variable>) -> Result {
    for list in [&mut variables, &mut generic] {
        list.sort_unstable();
        require!(list.is_sorted_by(|a, b| a < b), "Duplicated local variable table entry");
    }
    let are_paired = variables.is_empty() || generic.iter().all(|variable| variables.binary_search(variable).is_ok());
    require!(are_paired, "LocalVariableTypeTable entry does not match any LocalVariableTable entry");
    Ok(())
}
