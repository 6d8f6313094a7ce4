//! What each instruction needs from a frame and does to it (JVMS 4.10.1.9). Branches are the drivers' business.

use minijvm_classfile::Kind;
use minijvm_classfile::bytecode::Instruction;

use super::failure::{Result, invalid, invalid_because, require};
use super::method::{Algorithm, MethodVerifier};
use super::types::{Element, Name, Reference, Type};

impl MethodVerifier<'_, '_> {
    /// Applies an instruction whose operands have been checked to the current frame.
    #[inline(always)]
    pub fn apply(&mut self, instruction: &Instruction, bci: usize) -> Result<()> {
        use Instruction::*;
        let object = Type::from(Name::OBJECT);
        match *instruction {
            Nop | Goto(_) | Ret(_) => Ok(()),
            Null => self.push(Type::Null),
            Int(_) => self.push(Type::Int),
            Long(_) => self.push(Type::Long),
            Float(_) => self.push(Type::Float),
            Double(_) => self.push(Type::Double),
            Ldc(index) | Ldc2(index) => {
                let constant = self.constant_operand(index, matches!(instruction, Ldc2(_)))?;
                self.push(constant)
            }
            Load(kind, index) => self.push(self.local(kind, index)?),
            Store(kind, index) => {
                let value = match (kind, self.frame.stack.last()) {
                    (Kind::Reference, Some(Type::ReturnAddress(_))) => self.pop_any(),
                    (Kind::Reference, _) => self.pop_reference(),
                    _ => self.pop(Type::of(kind)),
                };
                self.store(index, value?)
            }
            Increment(index, _) => self.local(Kind::Int, index).map(drop),
            ArrayLoad(kind) => {
                self.pop(Type::Int)?;
                let array = self.pop_array(Some(kind))?;
                self.push(match array {
                    _ if kind != Kind::Reference => Type::of(kind),
                    Some(array) => Type::Reference(Reference { dimensions: array.dimensions - 1, ..array }),
                    None => Type::Null,
                })
            }
            ArrayStore(kind) => {
                self.consume([Type::Int, Type::of(kind)])?;
                self.pop_array(Some(kind)).map(drop)
            }
            ArrayLength => self.pop_array(None).and_then(|_| self.push(Type::Int)),
            Stack(shuffle) => self.shuffle(shuffle),
            Binary(kind, operator) => {
                let right = if operator.is_shift() { Type::Int } else { Type::of(kind) };
                self.compute([Type::of(kind), right], Type::of(kind))
            }
            Negate(kind) => self.compute([Type::of(kind)], Type::of(kind)),
            Convert(from, to) => self.compute([Type::of(from)], Type::of(to)),
            Compare(kind, _) => self.compute([Type::of(kind); 2], Type::Int),
            If(..) | TableSwitch(_) | LookupSwitch(_) => self.consume([Type::Int]),
            IfInts(..) => self.consume([Type::Int; 2]),
            IfReferences(..) => self.pop_identity().and_then(|()| self.pop_identity()),
            IfNull(..) => self.pop_reference().map(drop),
            MonitorEnter | MonitorExit => self.pop_identity(),
            Jsr(entry) => self.push(Type::ReturnAddress(entry as u16)),
            Return(kind) => self.leave(kind),
            Throw => self.consume([Name::THROWABLE.into()]),
            GetStatic(index) | PutStatic(index) | GetField(index) | PutField(index) => {
                self.access_field(instruction, index)
            }
            Invoke(invocation, index) => self.invoke(Some(invocation), index),
            InvokeDynamic(index) => self.invoke(None, index),
            New(_) => self.push(Type::Uninitialized(bci as u16)),
            NewArray(kind) => {
                let array = Reference { dimensions: 1, element: Element::Primitive(kind) };
                self.compute([Type::Int], Type::Reference(array))
            }
            NewReferenceArray(index) => {
                let component = self.class_operand(index)?;
                let array = Reference { dimensions: component.dimensions + 1, ..component };
                self.compute([Type::Int], Type::Reference(array))
            }
            NewMultiArray(index, count) => {
                (0..count).try_for_each(|_| self.consume([Type::Int]))?;
                let array = self.class_operand(index)?;
                self.push(Type::Reference(array))
            }
            CheckCast(index) => {
                let class = self.class_operand(index)?;
                self.compute([object], Type::Reference(class))
            }
            InstanceOf(_) => self.compute([object], Type::Int),
        }
    }

    /// Pops operands, which are listed from the deepest.
    #[inline]
    fn consume<const N: usize>(&mut self, operands: [Type; N]) -> Result<()> {
        operands.into_iter().rev().try_for_each(|operand| self.pop(operand).map(drop))
    }

    #[inline]
    fn compute<const N: usize>(&mut self, operands: [Type; N], result: Type) -> Result<()> {
        self.consume(operands)?;
        self.push(result)
    }

    /// Pops an object to compare or lock. Only type checking lets it be uninitialized.
    fn pop_identity(&mut self) -> Result<()> {
        match self.algorithm {
            Algorithm::Checking => self.pop_reference().map(drop),
            Algorithm::Inference => self.consume([Name::OBJECT.into()]),
        }
    }

    fn leave(&mut self, kind: Kind) -> Result<()> {
        if kind == Kind::Void {
            if self.result != Type::Top {
                let reason = format!("Expected type {}", self.classes.describe(self.result));
                return Err(invalid_because("Method expects a return value", reason));
            }
            require!(!self.frame.this_uninitialized, "Constructor must call super() or this() before return");
            return Ok(());
        }
        let value = self.pop(Type::of(kind))?;
        if self.result == Type::Top {
            return Err(invalid("Method does not expect a return value"));
        }
        if !self.classes.is_assignable(value, self.result)? {
            let expected = format!("{} (from method signature)", self.classes.describe(self.result));
            let place = format!("stack[{}]", self.frame.stack.len());
            return Err(self.mismatch("Bad return type", value, place, &expected));
        }
        Ok(())
    }
}
