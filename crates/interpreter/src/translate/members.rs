//! Translates array accesses, and the instructions that name something in the constant pool.

use minijvm_classfile::{Constant, Kind};
use minijvm_loader::{Class, Field};

use super::{MALFORMED, Translated, Translator};
use crate::code::{CallCell, Instruction, Mode, Operation, Operation::*, Origin, Place, Premise};
use crate::value::Value;

#[derive(Clone, Copy)]
pub enum Access {
    LoadElement,
    StoreElement,
    GetField,
    PutField,
    GetStatic,
    PutStatic,
}

impl Access {
    /// The operation that makes this access to a variable of `kind`.
    pub fn to(self, kind: Kind) -> Translated<Operation> {
        let row = match kind {
            Kind::Boolean => &[LoadByte, StoreByte, GetByte, PutBoolean, GetStaticByte, PutStaticBoolean],
            Kind::Byte => &[LoadByte, StoreByte, GetByte, PutByte, GetStaticByte, PutStaticByte],
            Kind::Char => &[LoadChar, StoreShort, GetChar, PutShort, GetStaticChar, PutStaticShort],
            Kind::Short => &[LoadShort, StoreShort, GetShort, PutShort, GetStaticShort, PutStaticShort],
            Kind::Int | Kind::Float => &[LoadInt, StoreInt, GetInt, PutInt, GetStaticInt, PutStaticInt],
            Kind::Long => &[LoadLong, StoreLong, GetLong, PutLong, GetStaticLong, PutStaticLong],
            Kind::Double => &[LoadDouble, StoreDouble, GetDouble, PutDouble, GetStaticDouble, PutStaticLong],
            Kind::Reference => &[LoadRef, StoreRef, GetRef, PutRef, GetStaticRef, PutStaticRef],
            Kind::Void => return Err(MALFORMED),
        };
        Ok(row[self as usize])
    }
}

impl Translator<'_> {
    pub(super) fn apply_unresolved(&mut self, operation: Operation, result: Kind) -> Translated {
        self.apply(operation, result)?;
        self.out.defer();
        Ok(())
    }

    pub(super) fn store_element(&mut self, kind: Kind) -> Translated {
        // The JDK's compiler stores only 0 and 1 in a `boolean[]`.
        let is_narrow =
            self.revision.is_unchanged_jdk_code() || matches!(self.stack.top(0)?.place, Place::Constant(0 | 1));
        let operation =
            if kind == Kind::Byte && !is_narrow { StoreByteOrBoolean } else { Access::StoreElement.to(kind)? };
        self.apply(operation, Kind::Void)
    }

    fn field_kind(&self, index: u16) -> Translated<Kind> {
        self.pool.summary(index).map(|(_, kind)| kind).ok_or(MALFORMED)
    }

    pub(super) fn access_field(&mut self, index: u16, access: Access) -> Translated {
        let kind = self.field_kind(index)?;
        let operation = access.to(kind)?;
        self.apply_unresolved(operation, if operation.has_result() { kind } else { Kind::Void })
    }

    /// The value of a primitive static that can't change, if resolving it could have no effect and can't fail.
    pub(super) fn known_static(&mut self, index: u16) -> Option<Value<'static>> {
        let mutator = self.mutator?;
        self.field_kind(index).ok().filter(|&kind| kind != Kind::Reference)?;
        let class = self.method.class();
        let own = || {
            let named =
                self.pool.member(index).filter(|named| named.class_index == self.revision.file().this_index())?;
            class.find_typed_field(named.name, named.descriptor).filter(|field| field.class() == class)
        };
        let field =
            minijvm_linker::peek_field(self.revision, index).or_else(own).filter(|&field| is_constant(field))?;
        let number =
            mutator.hold_still(|still| Some(Value::read_number(field, still.root(field.class().mirror_root())?)))?;
        let premise = Premise::Constants(field.class());
        if !self.premises.contains(&premise) {
            self.premises.push(premise);
        }
        Some(number)
    }

    #[inline(always)]
    pub(super) fn push_number(&mut self, number: Value) -> Translated {
        match number {
            Value::Int(value) => self.stack.push_constant(Kind::Int, value.into()),
            Value::Long(value) => self.stack.push_constant(Kind::Long, value),
            Value::Float(value) => self.stack.push_constant(Kind::Float, (value.to_bits() as i32).into()),
            Value::Double(value) => self.stack.push_constant(Kind::Double, value.to_bits() as i64),
            Value::Void | Value::Ref(_) => Err(MALFORMED),
        }
    }

    pub(super) fn load_constant(&mut self, index: u16) -> Translated {
        let kind = match self.pool.get(index).ok_or(MALFORMED)? {
            Constant::Integer(value) => return self.push_number(value.into()),
            Constant::Long(value) => return self.push_number(value.into()),
            Constant::Float(value) => return self.push_number(value.into()),
            Constant::Double(value) => return self.push_number(value.into()),
            Constant::Dynamic { .. } => self.field_kind(index)?,
            _ => Kind::Reference,
        };
        let opcode = match kind {
            Kind::Void => return Err(MALFORMED),
            Kind::Reference => LoadRoot.opcode(),
            Kind::Double => MoveDouble.with(Mode::CONSTANT),
            _ => Move.with(Mode::CONSTANT),
        };
        self.produce(Instruction { opcode, ..Instruction::new(Move) }, kind)?;
        self.out.defer();
        Ok(())
    }

    /// The value stays on the stack, where it was.
    pub(super) fn check_cast(&mut self) -> Translated {
        let object = self.stack.slot_at(&mut self.out, self.stack.below(1)?);
        self.out.emit(Instruction { b: object, ..Instruction::new(CheckCast) });
        self.out.defer();
        Ok(())
    }

    pub(super) fn invoke(&mut self, index: u16, has_receiver: bool) -> Translated {
        let (parameters, result) = self.pool.summary(index).ok_or(MALFORMED)?;
        self.call(CallStatic, parameters + usize::from(has_receiver), result)?;
        self.out.defer();
        Ok(())
    }

    pub(super) fn call(&mut self, operation: Operation, count: usize, result: Kind) -> Translated {
        let bottom = self.stack.below(count)?;
        let mut cell = CallCell::default();
        let mode = if count <= CallCell::LISTED {
            for (number, argument) in cell.arguments[..count].iter_mut().enumerate() {
                *argument = self.stack.slot_at(&mut self.out, bottom + number);
            }
            Mode(count as u8)
        } else {
            self.stack.send_home(&mut self.out, bottom..bottom + count);
            cell.arguments[..2].copy_from_slice(&[self.stack.home(bottom), count as u16]);
            Mode::SPREAD
        };
        self.stack.truncate(bottom);
        self.produce(
            Instruction { opcode: operation.with(mode), a: Origin::NO_SLOT, ..Instruction::new(operation) },
            result,
        )?;
        self.out.continue_with(cell.into());
        Ok(())
    }
}

/// Before version 53, any method of a class may store to its finals.
pub fn finals_hold(class: Class) -> bool {
    class.is_from_jdk() || class.file().is_some_and(|file| file.version().major >= 53)
}

/// Whether a static will never change again, so that code may hold its value. `System.out` and its kin do (JLS 17.5.4).
pub fn is_constant(field: Field) -> bool {
    let class = field.class();
    field.is_static()
        && field.is_final()
        && class.is_initialized()
        && finals_hold(class)
        && class.name() != "java/lang/System"
}
