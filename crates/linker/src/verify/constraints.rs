//! The static constraints on an instruction's operands (JVMS 4.9.1). They hold for unreachable code too.

use minijvm_classfile::bytecode::{Instruction, Invocation, Switch};
use minijvm_classfile::{Constant, Kind};

use super::failure::{Fault, Result, invalid_because, require};
use super::method::MethodVerifier;
use super::types::{Name, Reference, Type};

#[cold]
fn wrong_constant(index: u16, expected: &str) -> Box<Fault> {
    invalid_because(format_args!("Illegal type at constant pool entry {index}"), format!("Expected {expected}"))
}

impl MethodVerifier<'_, '_> {
    #[inline(always)]
    pub fn check_operands(&mut self, instruction: &Instruction, bci: usize) -> Result<()> {
        use Instruction::*;
        match *instruction {
            Load(kind, index) | Store(kind, index) => self.check_local(index, kind)?,
            Increment(index, _) => self.check_local(index, Kind::Int)?,
            Ret(index) => self.check_local(index, Kind::Reference)?,
            Ldc(index) => _ = self.constant_operand(index, false)?,
            Ldc2(index) => _ = self.constant_operand(index, true)?,
            TableSwitch(switch) | LookupSwitch(switch) => self.check_switch(switch, bci)?,
            GetStatic(index) | PutStatic(index) | GetField(index) | PutField(index) => {
                let Some(Constant::Field { .. }) = self.file.pool().get(index) else {
                    return Err(wrong_constant(index, "a field"));
                };
            }
            Invoke(invocation, index) => self.check_invoke(invocation, index, bci)?,
            InvokeDynamic(index) => {
                if !matches!(self.file.pool().get(index), Some(Constant::InvokeDynamic { .. })) {
                    return Err(wrong_constant(index, "a call site"));
                }
                let padding = &self.code.bytecode[bci + 3..bci + 5];
                require!(padding == [0, 0], "Third and fourth operand bytes of invokedynamic must be zero");
                let call_site = self.symbols.get(index, self.classes)?;
                require!(!call_site.name.starts_with('<'), "Illegal call to internal method");
            }
            New(index) => require!(self.class_operand(index)?.dimensions == 0, "Illegal new instruction"),
            NewReferenceArray(index) => {
                require!(self.class_operand(index)?.dimensions < u8::MAX, "Array with too many dimensions");
            }
            NewMultiArray(index, count) => {
                let dimensions = self.class_operand(index)?.dimensions;
                require!((1..=dimensions).contains(&count), "Illegal dimension in multianewarray instruction: {count}");
            }
            CheckCast(index) | InstanceOf(index) => _ = self.class_operand(index)?,
            _ => {}
        }
        Ok(())
    }

    #[inline]
    fn check_local(&self, index: u16, kind: Kind) -> Result<()> {
        let limit = self.code.max_locals;
        if usize::from(index) + kind.slots() > limit.into() {
            let reason = format!("Local index {index} is invalid: max_locals is {limit}");
            return Err(invalid_because("Illegal local variable number", reason));
        }
        Ok(())
    }

    pub fn class_operand(&mut self, index: u16) -> Result<Reference> {
        match self.file.pool().get(index) {
            Some(Constant::Class(_)) => Ok(self.symbols.get(index, self.classes)?.class),
            _ => Err(wrong_constant(index, "a class")),
        }
    }

    /// The type that `ldc` or, if `wide`, `ldc2_w` pushes.
    pub fn constant_operand(&mut self, index: u16, wide: bool) -> Result<Type> {
        let ty = match self.file.pool().get(index) {
            Some(Constant::Integer(_)) => Type::Int,
            Some(Constant::Float(_)) => Type::Float,
            Some(Constant::Long(_)) => Type::Long,
            Some(Constant::Double(_)) => Type::Double,
            Some(Constant::String(_)) => Name::STRING.into(),
            Some(Constant::Class(_)) if self.file.version().major >= 49 => Name::CLASS.into(),
            Some(Constant::MethodHandle { .. }) => Name::METHOD_HANDLE.into(),
            Some(Constant::MethodType(_)) => Name::METHOD_TYPE.into(),
            Some(Constant::Dynamic { .. }) => self.symbols.get(index, self.classes)?.value,
            _ => return Err(wrong_constant(index, "a loadable constant")),
        };
        if ty.is_wide() != wide {
            return Err(wrong_constant(index, if wide { "a long or double" } else { "a constant of one slot" }));
        }
        Ok(ty)
    }

    fn check_switch(&self, switch: Switch, bci: usize) -> Result<()> {
        let padding = &self.code.bytecode[bci + 1..(bci + 1).next_multiple_of(4)];
        let is_padded = self.file.version().major >= 51 || padding.iter().all(|&byte| byte == 0);
        require!(is_padded, "Nonzero padding byte in lookupswitch or tableswitch");
        require!(switch.cases().is_sorted_by(|a, b| a.0 < b.0), "Bad lookupswitch instruction: keys are not sorted");
        Ok(())
    }

    fn check_invoke(&mut self, invocation: Invocation, index: u16, bci: usize) -> Result<()> {
        let fits = match (self.file.pool().get(index), invocation) {
            (Some(Constant::Method { .. }), _) => invocation != Invocation::Interface,
            (Some(Constant::InterfaceMethod { .. }), Invocation::Interface) => true,
            (Some(Constant::InterfaceMethod { .. }), Invocation::Special | Invocation::Static) => {
                self.file.version().major >= 52
            }
            _ => false,
        };
        if !fits {
            let is_interface = invocation == Invocation::Interface;
            return Err(wrong_constant(index, if is_interface { "an interface method" } else { "a method" }));
        }
        let method = self.symbols.get(index, self.classes)?;
        if method.name.starts_with('<') {
            require!(invocation == Invocation::Special && method.name == "<init>", "Illegal call to internal method");
            require!(method.value == Type::Top, "Return type must be void in <init> method");
        }
        if invocation == Invocation::Interface {
            let parameters = method.parameters.clone();
            let slots: usize = self.symbols.parameters[parameters].iter().map(|ty| ty.slots()).sum();
            let (count, zero) = (self.code.bytecode[bci + 3], self.code.bytecode[bci + 4]);
            require!(usize::from(count) == slots + 1, "Inconsistent args count operand in invokeinterface");
            require!(zero == 0, "Fourth operand byte of invokeinterface must be zero");
        }
        Ok(())
    }
}
