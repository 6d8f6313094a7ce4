//! Constant pool entries as verification types. Each is decoded once for the whole class.

use std::ops::Range;

use minijvm_classfile::{ClassFile, descriptor};

use super::classes::Classes;
use super::failure::{Result, invalid, require};
use super::types::{Name, Reference, Type};

/// JVMS 4.3.3.
const MAX_PARAMETERS: usize = 255;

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
    /// Whether it is a protected member of a superclass in another package, once that is known.
    pub is_restricted: Option<bool>,
}

pub(super) struct Symbols<'a> {
    file: &'a ClassFile,
    /// For each pool index, its position in `decoded` plus one, or 0.
    positions: Vec<u16>,
    decoded: Vec<Symbol<'a>>,
    pub parameters: Vec<Type>,
}

impl<'a> Symbols<'a> {
    pub fn new(file: &'a ClassFile) -> Self {
        let pool = file.pool();
        let decoded = Vec::with_capacity(pool.len() / 4);
        Self { file, positions: vec![0; pool.len()], decoded, parameters: Vec::new() }
    }

    #[inline(always)]
    pub fn get(&mut self, index: u16, classes: &mut Classes<'a>) -> Result<&mut Symbol<'a>> {
        let position = match self.positions.get(usize::from(index)) {
            Some(&position) if position != 0 => position,
            _ => self.decode(index, classes)?,
        };
        Ok(&mut self.decoded[usize::from(position) - 1])
    }

    #[inline(never)]
    fn decode(&mut self, index: u16, classes: &mut Classes<'a>) -> Result<u16> {
        let pool = self.file.pool();
        // A hidden class can refer to itself through this one constant, but not by name.
        let mut class_at = |index, name| {
            if index == self.file.this_index() { classes.this.into() } else { classes.reference(name) }
        };
        let (class, name, descriptor) = if let Some(member) = pool.member(index) {
            (class_at(member.class_index, member.class), member.name, member.descriptor)
        } else if let Some(name) = pool.class_name(index) {
            (class_at(index, name), "", "V")
        } else if let Some(dynamic) = pool.dynamic(index) {
            (Name::OBJECT.into(), dynamic.name, dynamic.descriptor)
        } else {
            return Err(invalid(format_args!("Illegal constant pool index {index}")));
        };
        let start = self.parameters.len();
        let mut parameters = descriptor::parameters(descriptor);
        self.parameters.extend(parameters.by_ref().take(MAX_PARAMETERS).map(|parameter| classes.type_of(parameter)));
        require!(parameters.next().is_none(), "Too many arguments in signature");
        let value = if descriptor.starts_with('(') { descriptor::return_type(descriptor) } else { descriptor };
        let (parameters, value) = (start..self.parameters.len(), classes.type_of(value));
        self.decoded.push(Symbol { class, name, descriptor, parameters, value, is_restricted: None });
        self.positions[usize::from(index)] = self.decoded.len() as u16;
        Ok(self.decoded.len() as u16)
    }
}
