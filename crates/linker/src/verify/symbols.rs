//! Constant pool entries as verification types. Each is decoded once for the whole class.

use std::ops::Range;

use minijvm_classfile::{Pool, descriptor};

use super::classes::Classes;
use super::failure::{Result, invalid};
use super::types::{Name, Reference, Type};

/// A class, field, method, call site or dynamic constant.
#[derive(Clone)]
pub(super) struct Symbol<'a> {
    pub class: Reference,
    pub name: &'a str,
    pub descriptor: &'a str,
    /// A range of [`Symbols::parameters`].
    pub parameters: Range<usize>,
    /// The type of a field, constant or result. `Top` stands for `void`.
    pub value: Type,
}

pub(super) struct Symbols<'a> {
    pool: Pool<'a>,
    /// For each pool index, its position in `decoded` plus one, or 0.
    positions: Vec<u16>,
    decoded: Vec<Symbol<'a>>,
    pub parameters: Vec<Type>,
}

impl<'a> Symbols<'a> {
    pub fn new(pool: Pool<'a>) -> Self {
        let decoded = Vec::with_capacity(pool.len() / 4);
        Self { pool, positions: vec![0; pool.len()], decoded, parameters: Vec::new() }
    }

    #[inline]
    pub fn get(&mut self, index: u16, classes: &mut Classes<'a>) -> Result<&Symbol<'a>> {
        let position = match self.positions.get(usize::from(index)) {
            Some(&position) if position != 0 => position,
            _ => self.decode(index, classes)?,
        };
        Ok(&self.decoded[usize::from(position) - 1])
    }

    fn decode(&mut self, index: u16, classes: &mut Classes<'a>) -> Result<u16> {
        let (class, name, descriptor) = if let Some(member) = self.pool.member(index) {
            (classes.reference(member.class), member.name, member.descriptor)
        } else if let Some(name) = self.pool.class_name(index) {
            (classes.reference(name), "", "V")
        } else if let Some(dynamic) = self.pool.dynamic(index) {
            (Name::OBJECT.into(), dynamic.name, dynamic.descriptor)
        } else {
            return Err(invalid(format_args!("Illegal constant pool index {index}")));
        };
        let start = self.parameters.len();
        self.parameters.extend(descriptor::parameters(descriptor).map(|parameter| classes.type_of(parameter)));
        let value = if descriptor.starts_with('(') { descriptor::return_type(descriptor) } else { descriptor };
        let (parameters, value) = (start..self.parameters.len(), classes.type_of(value));
        self.decoded.push(Symbol { class, name, descriptor, parameters, value });
        self.positions[usize::from(index)] = self.decoded.len() as u16;
        Ok(self.decoded.len() as u16)
    }
}
