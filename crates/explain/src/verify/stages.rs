//! One class through the stages, for as far as it gets.

use std::collections::HashSet;

use minijvm_classfile::{ClassFile, Rules};
use minijvm_interpreter::{Thread, Thrown};
use minijvm_linker::Loaded;
use minijvm_linker::verify::{self, ClassId, Hierarchy, Unloadable, VerifyFailure};
use minijvm_loader::{Class, Definition, Loader, errors};

use super::report::{Failure, Problem, Stage};
use super::{Input, Verifier};
use crate::naming::dotted;
use crate::vm::objects;

#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub input: &'a Input,
    /// What the report calls the input.
    pub input_name: &'a str,
    pub name: &'a str,
    pub loader: Loader,
    /// Whether `loader` searches its input first, because another copy wins on the class path.
    pub is_hidden: bool,
}

impl Subject<'_> {
    pub fn problem(self, stage: Stage, file: Option<&ClassFile>, failure: Failure) -> Problem {
        Problem {
            class: dotted(self.name),
            input: self.input_name.to_owned(),
            stage,
            method: None,
            offset: None,
            file: file.and_then(ClassFile::source_file).map(str::to_owned),
            line: None,
            error: failure.error,
            message: failure.message,
            hidden_copy: None,
        }
    }

    /// A problem in the method that has this index in the file.
    pub fn problem_in(
        self,
        stage: Stage,
        file: &ClassFile,
        slot: usize,
        bci: Option<usize>,
        failure: Failure,
    ) -> Problem {
        let method = &file.methods()[slot];
        Problem {
            method: Some(format!("{}{}", file.member_name(method), file.member_descriptor(method))),
            offset: bci,
            line: file.code(method).and_then(|code| code.line_at(bci.unwrap_or(0))),
            ..self.problem(stage, Some(file), failure)
        }
    }
}

/// Takes the pending exception.
pub(super) fn take_failure(thread: &Thread) -> Failure {
    let exception = thread.take_exception().expect("an exception is pending");
    let message = |of| objects::string_field(thread, of, "java/lang/Throwable", "detailMessage").unwrap_or_default();
    let is_absence = |&cause: &_| Class::of_handle(cause).name() == errors::CLASS_NOT_FOUND;
    let mut failure = Failure::new(Class::of_handle(exception).name(), message(exception));
    failure.absent_class = objects::causes(thread, exception).filter(is_absence).last().map(message);
    // The bootstrap loader gives no cause, only the name.
    if Class::of_handle(exception).name() == errors::NO_CLASS_DEFINITION && !failure.message.contains(' ') {
        failure.absent_class.get_or_insert_with(|| dotted(&failure.message));
    }
    failure
}

impl Verifier<'_> {
    /// Takes the pending exception.
    pub(super) fn take_failure(&mut self) -> Failure {
        let failure = take_failure(self.thread);
        self.watch(&failure);
        failure
    }

    /// Keeps what may be a failure of our own, and no finding.
    fn watch(&mut self, failure: &Failure) {
        self.ran_out_of_memory |= failure.error == "java.lang.OutOfMemoryError";
        self.absent.extend(failure.absent_class.clone());
    }

    pub(super) fn verify_class(&mut self, subject: Subject, bytes: Vec<u8>) {
        let _scope = self.thread.mutator().scope();
        self.report.classes.push(dotted(subject.name));
        let file = match self.check_format(subject, bytes) {
            Ok(file) => file,
            Err(failure) => return self.report.problems.add(subject.problem(Stage::Format, None, failure)),
        };
        let class = match self.load(subject, &file) {
            Ok(class) if class.loader() == subject.loader || subject.input.is_module() => class,
            Ok(_) => return self.report.skip(subject.name, "the JDK has a class of this name".into()),
            Err(Thrown) => return self.note_load_failure(subject, &file),
        };
        let rejected = self.check_bytecode(subject, Loaded::new(self.thread, class), &file);
        for method in class.methods().filter(|method| !rejected.contains(&method.slot())) {
            self.check_references(subject, method);
        }
        self.abstract_methods.add_class(subject, class);
    }

    fn check_format(&self, subject: Subject, bytes: Vec<u8>) -> Result<ClassFile, Failure> {
        let name = subject.name;
        if name.contains('.') {
            return Err(Failure::new(errors::NO_CLASS_DEFINITION, format!("{name}.class is not a path for a class")));
        }
        let config = self.thread.registry().config();
        let rules = Rules {
            newest: config.newest_version,
            preview: config.preview || subject.input.is_module(),
            ..Rules::default()
        };
        match ClassFile::parse_for(bytes.into(), rules) {
            Ok(file) if file.name() == name => Ok(file),
            Ok(file) => Err(Failure::new(errors::NO_CLASS_DEFINITION, format!("{name} (wrong name: {})", file.name()))),
            Err(error) => Err(Failure::new(error.exception_class(), error.to_string())),
        }
    }

    fn load(&self, subject: Subject, file: &ClassFile) -> Result<Class, Thrown> {
        if subject.input.root.is_some() || subject.input.is_module() {
            return subject.loader.load(self.thread, subject.name);
        }
        let definition = Definition { bytes: file.bytes().to_vec().into(), ..Definition::default() };
        subject.loader.define(self.thread, definition)
    }

    fn note_load_failure(&mut self, subject: Subject, file: &ClassFile) {
        let failure = self.take_failure();
        match &failure.absent_class {
            Some(absent) if *absent == dotted(subject.name) => {
                self.report.skip(subject.name, "its package belongs to a module".into());
            }
            Some(absent) => {
                self.report.skip(subject.name, format!("its supertype {absent} is missing"));
                self.report.note_missing(absent, subject.problem(Stage::Metadata, Some(file), Failure::default()));
                self.check_bytecode(subject, Loaded::without_subject(self.thread, subject.loader), file);
            }
            None => self.report.problems.add(subject.problem(Stage::Metadata, Some(file), failure)),
        }
    }

    /// Gives the indexes of the methods that fail.
    fn check_bytecode(&mut self, subject: Subject, loaded: Loaded, file: &ClassFile) -> HashSet<usize> {
        let mut hierarchy = Tolerant { loaded, thread: self.thread, failures: Vec::new() };
        let mut rejected = HashSet::new();
        for failure in verify::failures(file, &mut hierarchy, usize::MAX) {
            let VerifyFailure::Rejected(why) = failure else { continue };
            let mut message = why.message;
            message.extend(why.instruction.map(|(bci, mnemonic)| format!(" (@{bci}: {mnemonic})")));
            message.extend(why.reason.map(|reason| format!(": {reason}")));
            let (failure, bci) = (Failure::new(why.exception_class, message), why.instruction.map(|(bci, _)| bci));
            self.report.problems.add(subject.problem_in(Stage::Bytecode, file, why.method, bci, failure));
            rejected.insert(why.method);
        }
        for failure in hierarchy.failures {
            self.watch(&failure);
            match (failure.absent_class.clone(), subject.problem(Stage::Bytecode, Some(file), failure)) {
                (Some(absent), user) => self.report.note_missing(&absent, user),
                (None, problem) => self.report.problems.add(problem),
            }
        }
        rejected
    }
}

/// Lets verification go on past a class that does not load, and keeps the reason.
struct Tolerant<'t> {
    loaded: Loaded<'t>,
    thread: &'t Thread,
    failures: Vec<Failure>,
}

impl Hierarchy for Tolerant<'_> {
    fn subject(&self) -> Option<ClassId> {
        self.loaded.subject()
    }

    fn load(&mut self, name: &str) -> Result<Option<ClassId>, Unloadable> {
        self.loaded.load(name).or_else(|Unloadable| {
            self.failures.push(take_failure(self.thread));
            Ok(None)
        })
    }

    fn file(&self, class: ClassId) -> &ClassFile {
        self.loaded.file(class)
    }

    fn superclass(&self, class: ClassId) -> Option<ClassId> {
        self.loaded.superclass(class)
    }

    fn shares_package(&self, class: ClassId) -> bool {
        self.loaded.shares_package(class)
    }
}
