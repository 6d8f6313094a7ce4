//! The last stage: resolves everything that a method's code names, short of calling a bootstrap method.

use std::collections::HashSet;

use minijvm_classfile::bytecode::{Instruction, Invocation, instructions};
use minijvm_classfile::{Constant, descriptor};
use minijvm_linker as linker;
use minijvm_loader::{Method, Result};

use super::Verifier;
use super::report::Stage;
use super::stages::{Subject, take_failure};

impl Verifier<'_> {
    pub(super) fn check_references(&mut self, subject: Subject, method: Method) {
        let Some(code) = method.code() else { return };
        // Loading a handler's class is all that `instanceof` does too.
        let handlers = code.handlers().filter(|handler| handler.catch_type != 0);
        let catches = handlers.map(|handler| (handler.target.into(), Instruction::InstanceOf(handler.catch_type)));
        let mut reported = HashSet::new();
        for (bci, instruction) in instructions(code.bytecode).chain(catches) {
            let _scope = self.thread.mutator().scope();
            if self.resolve(method, instruction).is_ok() {
                continue;
            }
            let failure = take_failure(self.thread);
            if let Some(absent) = &failure.absent_class {
                self.report.note_missing(absent, subject.name);
            } else if reported.insert((code.line_at(bci), failure.message.clone())) {
                let problem = subject.problem_in(Stage::References, method.file(), method.slot(), Some(bci), failure);
                self.report.problems.push(problem);
            }
        }
    }

    fn resolve(&mut self, from: Method, instruction: Instruction) -> Result<()> {
        use Instruction::*;
        let (thread, class) = (self.thread, from.class());
        match instruction {
            GetField(index) => linker::field_operand(thread, from, index, false, false).map(drop),
            PutField(index) => linker::field_operand(thread, from, index, false, true).map(drop),
            GetStatic(index) => linker::field_operand(thread, from, index, true, false).map(drop),
            PutStatic(index) => linker::field_operand(thread, from, index, true, true).map(drop),
            Invoke(invocation, index) => self.resolve_call(from, invocation, index),
            New(index) => linker::new_operand(thread, class, index).map(drop),
            NewReferenceArray(index) | NewMultiArray(index, _) | CheckCast(index) | InstanceOf(index) => {
                linker::resolve_class(thread, class, index).map(drop)
            }
            Ldc(index) | Ldc2(index) | InvokeDynamic(index) => self.resolve_constant(from, index),
            _ => Ok(()),
        }
    }

    fn resolve_call(&mut self, from: Method, invocation: Invocation, index: u16) -> Result<()> {
        let (thread, class) = (self.thread, from.class());
        let method = linker::method_operand(thread, class, index, invocation)?;
        if invocation != Invocation::Special {
            self.abstract_methods.add_call(method);
        } else if let Some(member) = from.file().pool().member(index) {
            linker::select_special(thread, class, linker::resolve_class(thread, class, member.class_index)?, method)?;
        }
        Ok(())
    }

    /// Resolves a loadable constant or call site, and those that it is made from.
    fn resolve_constant(&mut self, from: Method, index: u16) -> Result<()> {
        let (file, pool) = (from.file(), from.file().pool());
        // Dynamic constants may refer to each other, even in a circle.
        let (mut pending, mut seen) = (vec![index], HashSet::new());
        while let Some(index) = pending.pop() {
            match pool.get(index).filter(|_| seen.insert(index)) {
                Some(Constant::Class(_)) => _ = linker::resolve_class(self.thread, from.class(), index)?,
                Some(Constant::MethodType(text)) => self.resolve_types(from, pool.utf8(text).unwrap_or_default())?,
                Some(Constant::MethodHandle { kind, reference }) => self.resolve_handle(from, kind, reference)?,
                Some(Constant::Dynamic { bootstrap, .. } | Constant::InvokeDynamic { bootstrap, .. }) => {
                    self.resolve_types(from, pool.dynamic(index).map_or("V", |dynamic| dynamic.descriptor))?;
                    let specifier = file.bootstrap_method(bootstrap).into_iter();
                    pending.extend(specifier.flat_map(|it| it.arguments.into_iter().chain([it.method_handle])));
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// A method handle links like the instruction that it behaves as (JVMS 5.4.3.5).
    fn resolve_handle(&mut self, from: Method, kind: u8, index: u16) -> Result<()> {
        let behaviour = match kind {
            1 => Instruction::GetField(index),
            2 => Instruction::GetStatic(index),
            3 => Instruction::PutField(index),
            4 => Instruction::PutStatic(index),
            5 => Instruction::Invoke(Invocation::Virtual, index),
            6 => Instruction::Invoke(Invocation::Static, index),
            7 | 8 => Instruction::Invoke(Invocation::Special, index),
            _ => Instruction::Invoke(Invocation::Interface, index),
        };
        self.resolve(from, behaviour)?;
        self.resolve_types(from, from.file().pool().member(index).map_or("V", |member| member.descriptor))
    }

    /// Loads the classes in a field or method descriptor.
    fn resolve_types(&self, from: Method, descriptor: &str) -> Result<()> {
        let value = if descriptor.starts_with('(') { descriptor::return_type(descriptor) } else { descriptor };
        let mut types = descriptor::parameters(descriptor).chain([value]);
        types.try_for_each(|ty| from.class().load_descriptor(self.thread, ty).map(drop))
    }
}
