//! What both algorithms know about the method that they verify.

use minijvm_classfile::bytecode::{self, Instruction};
use minijvm_classfile::{Access, ClassFile, Code, Handler, Member, descriptor};

use super::classes::Classes;
use super::failure::{Fault, Rejection, Result, VerifyFailure, invalid, invalid_because, malformed, require};
use super::frame::{Frame, append_local};
use super::symbols::Symbols;
use super::types::{Name, Type};

/// The most work that one method may take, in slots compared or copied.
const WORK_LIMIT: usize = 200_000_000;

/// A slot that stays in memory counts this many times, which bounds memory too.
const STORED_SLOT_COST: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Algorithm {
    Checking,
    Inference,
}

/// What is known about a code offset.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    pub is_instruction: bool,
    pub starts_try_block: bool,
    /// The index of the frame that is recorded for it.
    pub frame: Option<u16>,
}

pub(super) struct MethodVerifier<'v, 'a> {
    pub file: &'a ClassFile,
    pub algorithm: Algorithm,
    pub classes: &'v mut Classes<'a>,
    pub symbols: &'v mut Symbols<'a>,
    pub code: Code<'a>,
    /// `Top` stands for `void`.
    pub result: Type,
    pub marks: Vec<Mark>,
    /// Each handler with the type that it catches.
    pub handlers: Vec<(Handler, Type)>,
    /// The types before the current instruction, which turns them into those after it.
    pub frame: Frame,
    /// The locals have changed since they were last shown to the exception handlers.
    pub handlers_stale: bool,
    /// The offset of the current instruction.
    pub bci: Option<usize>,
    work: usize,
}

impl<'v, 'a> MethodVerifier<'v, 'a> {
    pub fn verify(
        file: &'a ClassFile,
        slot: usize,
        algorithm: Algorithm,
        classes: &'v mut Classes<'a>,
        symbols: &'v mut Symbols<'a>,
    ) -> std::result::Result<(), VerifyFailure> {
        let method = &file.methods()[slot];
        let Some(code) = file.code(method) else { return Ok(()) };
        let mut verifier = Self {
            file,
            algorithm,
            result: classes.type_of(descriptor::return_type(file.member_descriptor(method))),
            frame: entry_frame(file, method, &code, classes),
            classes,
            symbols,
            code,
            marks: vec![Mark::default(); code.bytecode.len()],
            handlers: Vec::new(),
            handlers_stale: true,
            bci: None,
            work: 0,
        };
        verifier.run().map_err(|fault| verifier.locate(*fault, slot))
    }

    fn run(&mut self) -> Result<()> {
        self.find_instructions()?;
        match self.algorithm {
            Algorithm::Checking => self.check_types(),
            Algorithm::Inference => self.infer_types(),
        }
    }

    fn locate(&self, fault: Fault, slot: usize) -> VerifyFailure {
        let (exception_class, message, reason) = match fault {
            Fault::Unloadable => return VerifyFailure::Unloadable,
            Fault::Invalid { message, reason } => ("java/lang/VerifyError", message, reason),
            Fault::Malformed(message) => ("java/lang/ClassFormatError", message, None),
        };
        let (file, method) = (self.file, &self.file.methods()[slot]);
        let location = format!("{}.{}{}", file.name(), file.member_name(method), file.member_descriptor(method));
        let instruction = self.bci.and_then(|bci| Some((bci, bytecode::mnemonic(*self.code.bytecode.get(bci)?))));
        let rejection = Rejection { exception_class, method: slot, instruction, message, reason, location };
        VerifyFailure::Rejected(Box::new(rejection))
    }

    /// Makes the instruction at `bci` the current one, and gives it with the offset of the next.
    #[inline(always)]
    pub fn fetch(&mut self, bci: usize) -> Result<(Instruction<'a>, usize)> {
        self.bci = Some(bci);
        bytecode::decode_inline(self.code.bytecode, bci).map_err(|_| invalid("Bad instruction"))
    }

    fn find_instructions(&mut self) -> Result<()> {
        require!((1..=0xffff).contains(&self.marks.len()), "Invalid method Code length {}", self.marks.len());
        let mut bci = 0;
        while bci < self.marks.len() {
            self.marks[bci].is_instruction = true;
            self.bci = Some(bci);
            bci = bytecode::skip(self.code.bytecode, bci).map_err(|_| invalid("Bad instruction"))?;
        }
        Ok(())
    }

    pub fn is_instruction(&self, bci: usize) -> bool {
        self.marks.get(bci).is_some_and(|mark| mark.is_instruction)
    }

    /// Whether a range of code starts and ends between instructions.
    pub fn is_range(&self, start: usize, end: usize) -> bool {
        self.is_instruction(start) && (end == self.marks.len() || self.is_instruction(end))
    }

    pub fn read_handlers(&mut self) -> Result<()> {
        self.bci = None;
        for handler in self.code.handlers() {
            if !self.is_range(handler.start.into(), handler.end.into()) {
                return Err(malformed("Illegal exception table range"));
            }
            if !self.is_instruction(handler.target.into()) {
                return Err(malformed("Illegal exception table handler"));
            }
            let caught = match handler.catch_type {
                0 => Name::THROWABLE.into(),
                index => Type::Reference(self.class_operand(index)?),
            };
            if !self.classes.is_assignable(caught, Name::THROWABLE.into())? {
                return Err(invalid_because(
                    format_args!("Catch type is not a subclass of Throwable in exception handler {}", handler.target),
                    format!("Type {} is not assignable to 'java/lang/Throwable'", self.classes.describe(caught)),
                ));
            }
            self.marks[usize::from(handler.start)].starts_try_block = true;
            self.handlers.push((handler, caught));
        }
        Ok(())
    }

    /// Calls `visit` with the target and caught type of each handler that covers `bci`, unless they have all seen
    /// these locals already.
    #[inline(always)]
    pub fn visit_handlers(
        &mut self,
        bci: usize,
        mut visit: impl FnMut(&mut Self, usize, Type) -> Result<()>,
    ) -> Result<()> {
        if self.handlers.is_empty() || !(self.handlers_stale || self.marks[bci].starts_try_block) {
            return Ok(());
        }
        self.handlers_stale = false;
        self.spend(self.handlers.len())?;
        for index in 0..self.handlers.len() {
            let (handler, caught) = self.handlers[index];
            if handler.covers(bci) {
                require!(self.code.max_stack > 0, "Operand stack overflow");
                visit(self, handler.target.into(), caught)?;
            }
        }
        Ok(())
    }

    #[inline]
    pub fn spend(&mut self, work: usize) -> Result<()> {
        self.work += work;
        require!(self.work <= WORK_LIMIT, "Method is too complex to verify: over the limit of {WORK_LIMIT} steps");
        Ok(())
    }

    pub fn spend_on_storing(&mut self, slots: usize) -> Result<()> {
        self.spend(slots * STORED_SLOT_COST)
    }
}

/// The frame in which a method starts (JVMS 4.10.1.6).
fn entry_frame<'a>(file: &'a ClassFile, method: &Member, code: &Code, classes: &mut Classes<'a>) -> Frame {
    let mut locals = Vec::with_capacity(usize::from(code.max_locals).min(64));
    let this_uninitialized =
        file.pool().utf8_bytes(method.name_index) == Some(b"<init>") && classes.this != Name::OBJECT;
    if !method.access.contains(Access::STATIC) {
        locals.push(if this_uninitialized { Type::UninitializedThis } else { classes.this.into() });
    }
    for parameter in descriptor::parameters(file.member_descriptor(method)) {
        append_local(&mut locals, classes.type_of(parameter));
    }
    Frame { locals, stack: Vec::with_capacity(16), this_uninitialized }
}
