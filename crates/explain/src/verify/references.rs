//! The last stage: resolves everything that a method's code names, short of calling a bootstrap method.

use std::collections::HashSet;

use minijvm_classfile::bytecode::{Instruction, Invocation, instructions};
use minijvm_classfile::{ClassFile, Constant, MemberRef, descriptor};
use minijvm_linker as linker;
use minijvm_loader::{Method, Thrown};

use super::Verifier;
use super::abstract_methods::is_bridge;
use super::report::{Failure, Stage};
use super::stages::Subject;

/// An exception is pending.
struct Unresolved {
    /// The index of the constant, if it is a field or method that failed.
    member: Option<u16>,
}

impl From<Thrown> for Unresolved {
    fn from(Thrown: Thrown) -> Self {
        Unresolved { member: None }
    }
}

impl Verifier<'_> {
    pub(super) fn check_references(&mut self, subject: Subject, method: Method) {
        let Some(code) = method.code() else { return };
        // Loading a handler's class is all that `instanceof` does too.
        let handlers = code.handlers().filter(|handler| handler.catch_type != 0);
        let catches = handlers.map(|handler| (handler.target.into(), Instruction::InstanceOf(handler.catch_type)));
        let mut reported = HashSet::new();
        for (bci, instruction) in instructions(code.bytecode).chain(catches) {
            let _scope = self.thread.mutator().scope();
            let Err(unresolved) = self.resolve(method, instruction) else { continue };
            let failure = self.take_failure();
            let member = unresolved.member.and_then(|index| method.file().pool().member(index));
            let absent = failure.absent_class.clone().or_else(|| self.absent_from_nest(method, member?, &failure));
            if !reported.insert((code.line_at(bci), failure.message.clone())) {
                continue;
            }
            let mut problem = subject.problem_in(Stage::References, method.file(), method.slot(), Some(bci), failure);
            match (absent, &*problem.error) {
                (Some(absent), _) => self.report.note_missing(&absent, problem),
                (None, "java.lang.AbstractMethodError") if is_bridge(method) => {
                    self.abstract_methods.add_broken_bridge(method, problem);
                }
                (None, "java.lang.NoSuchMethodError" | "java.lang.NoSuchFieldError") => {
                    let first = subject.input.root.as_deref().filter(|_| subject.is_hidden);
                    problem.hidden_copy = member.and_then(|member| self.search.hidden_copy_with(member, first));
                    self.report.problems.add(problem);
                }
                (None, _) => self.report.problems.add(problem),
            }
        }
    }

    /// Nested classes may use each other's private members only if their outermost class loads. If that lacks a
    /// supertype, the absent class is all that is wrong.
    fn absent_from_nest(&mut self, from: Method, member: MemberRef, failure: &Failure) -> Option<String> {
        fn host_of(file: &ClassFile) -> Option<&str> {
            file.pool().class_name(file.nest_host()?)
        }
        let loader = from.class().loader();
        let (host, target) = (host_of(from.file())?, loader.find_loaded(member.class)?);
        if !failure.message.contains("Nest host resolution of") || host_of(target.file()?) != Some(host) {
            return None;
        }
        loader.load(self.thread, host).err()?;
        self.take_failure().absent_class
    }

    fn resolve(&mut self, from: Method, instruction: Instruction) -> Result<(), Unresolved> {
        use Instruction::*;
        let (thread, revision) = (self.thread, from.declaration().revision);
        let in_member = |index| move |Thrown| Unresolved { member: Some(index) };
        let field = |index, is_static, is_write| {
            linker::field_operand(thread, from.declaration(), index, is_static, is_write)
                .map(drop)
                .map_err(in_member(index))
        };
        match instruction {
            GetField(index) => field(index, false, false),
            PutField(index) => field(index, false, true),
            GetStatic(index) => field(index, true, false),
            PutStatic(index) => field(index, true, true),
            Invoke(invocation, index) => self.resolve_call(from, invocation, index).map_err(in_member(index)),
            New(index) => Ok(linker::new_operand(thread, revision, index).map(drop)?),
            NewReferenceArray(index) | NewMultiArray(index, _) | CheckCast(index) | InstanceOf(index) => {
                Ok(linker::resolve_class(thread, revision, index).map(drop)?)
            }
            Ldc(index) | Ldc2(index) | InvokeDynamic(index) => self.resolve_constant(from, index),
            _ => Ok(()),
        }
    }

    fn resolve_call(&mut self, from: Method, invocation: Invocation, index: u16) -> Result<(), Thrown> {
        let (thread, class, revision) = (self.thread, from.class(), from.declaration().revision);
        let method = linker::method_operand(thread, revision, index, invocation)?;
        if invocation != Invocation::Special {
            self.abstract_methods.add_call(method);
        } else if let Some(member) = from.file().pool().member(index) {
            let named = linker::resolve_class(thread, revision, member.class_index)?;
            self.abstract_methods.add_super_call(linker::select_special(thread, class, named, method)?);
        }
        Ok(())
    }

    /// Resolves a loadable constant or call site, and those that it is made from.
    fn resolve_constant(&mut self, from: Method, index: u16) -> Result<(), Unresolved> {
        let (file, pool) = (from.file(), from.file().pool());
        // Dynamic constants may refer to each other, even in a circle.
        let (mut pending, mut seen) = (vec![index], HashSet::new());
        while let Some(index) = pending.pop() {
            if !seen.insert(index) {
                continue;
            }
            match pool.get(index) {
                Some(Constant::Class(_)) => _ = linker::resolve_class(self.thread, from.declaration().revision, index)?,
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
    fn resolve_handle(&mut self, from: Method, kind: u8, index: u16) -> Result<(), Unresolved> {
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
        Ok(self.resolve_types(from, from.file().pool().member(index).map_or("V", |member| member.descriptor))?)
    }

    /// Loads the classes in a field or method descriptor.
    fn resolve_types(&self, from: Method, descriptor: &str) -> Result<(), Thrown> {
        let value = if descriptor.starts_with('(') { descriptor::return_type(descriptor) } else { descriptor };
        let mut types = descriptor::parameters(descriptor).chain([value]);
        types.try_for_each(|ty| from.class().load_descriptor(self.thread, ty).map(drop))
    }
}
