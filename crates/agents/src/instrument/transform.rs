//! Passing a class file through the agents' transformers: first those that cannot retransform, then those that can.

use std::sync::atomic::Ordering::Acquire;

use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};
use minijvm_jdk::extension;
use minijvm_jdk::fields::methods;
use minijvm_loader::{Class, Definition, Loader, Module, Transformed};
use parking_lot::Mutex;

use super::agent::Agent;

methods! {
    "sun/instrument/InstrumentationImpl" {
        TRANSFORM = "transform" "(Ljava/lang/Module;Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/lang/Class;\
            Ljava/security/ProtectionDomain;[BZ)[B",
        TRANSFORM_WITHOUT_MODULE = "transform"
            "(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/lang/Class;Ljava/security/ProtectionDomain;[BZ)[B",
    }
    "jdk/internal/module/Modules" { LET_READ_AGENTS = "transformedByAgent" "(Ljava/lang/Module;)V" }
}

/// What transformers are told of the class that a file is for.
pub(super) struct Subject<'a> {
    loader: Loader,
    /// None if it is an unnamed one.
    module: Option<Module>,
    name: Option<&'a str>,
    redefined: Option<Class>,
    domain: Option<Handle<'a>>,
}

/// Transforms a class that is about to be defined. Agents never see a hidden one.
pub(crate) fn on_load(thread: &Thread, loader: Loader, definition: &Definition) -> Option<Transformed> {
    // A thread that is only starting, or has ended, cannot run an agent's code.
    if Agent::all().is_empty() || definition.hidden.is_some() || thread.object().is_none() {
        return None;
    }
    let thread = &*thread.scope();
    let package = definition.name.map(|name| name.rsplit_once('/').map_or("", |(package, _)| package));
    let module = package.map(|package| loader.module_of_class(package)).filter(|module| module.name().is_some());
    let subject = Subject { loader, module, name: definition.name, redefined: None, domain: definition.domain };

    // The VM may be loading a class in order to deal with an exception.
    let pending = thread.take_exception();
    let plain = subject.pass(thread, &definition.bytes, false);
    let untransformed = plain.as_deref().unwrap_or(&definition.bytes);
    let transformed = match subject.pass(thread, untransformed, true) {
        Some(bytes) => Some(Transformed { bytes, untransformed: Some(untransformed.into()) }),
        None => plain.map(|bytes| Transformed { bytes, untransformed: None }),
    };
    if let Some(exception) = pending {
        thread.throw_object(exception);
    }
    if transformed.is_some()
        && loader.is_boot()
        && let Some(name) = definition.name
    {
        extension::note_change(name);
    }
    transformed
}

impl<'a> Subject<'a> {
    pub(super) fn redefining(thread: &'a Thread, class: &'a Class) -> Self {
        Subject {
            loader: class.loader(),
            module: Some(class.module()).filter(|module| module.name().is_some()),
            name: Some(class.name()),
            redefined: Some(*class),
            domain: extension::protection_domain(thread, *class),
        }
    }

    /// What one kind of transformers make of `bytes`, unless they leave them as they are.
    pub(super) fn pass(&self, thread: &Thread, bytes: &[u8], can_retransform: bool) -> Option<Vec<u8>> {
        let mut replaced: Option<Vec<u8>> = None;
        for agent in Agent::all().into_iter().filter(|agent| agent.transformers(can_retransform).any.load(Acquire)) {
            let input = replaced.as_deref().unwrap_or(bytes);
            let ask = |thread: &Thread| self.ask(thread, agent, input, can_retransform);
            if let Some(Some(output)) = attempt(thread, Task::Agent(agent.number), ask)
                && !output.is_empty()
            {
                replaced = Some(output);
            }
        }
        if replaced.is_some()
            && let Some(module) = self.module
        {
            // The new code may call the agent's classes, which are in unnamed modules.
            attempt(thread, Task::Module(module), |thread| {
                LET_READ_AGENTS.call(thread, &[module.object(thread).into()]).map(drop)
            });
        }
        replaced.filter(|replaced| replaced != bytes)
    }

    fn ask(&self, thread: &Thread, agent: &Agent, bytes: &[u8], can_retransform: bool) -> Result<Option<Vec<u8>>> {
        let Some(instrumentation) = agent.object.get() else { return Ok(None) };
        let mutator = thread.mutator();
        let mut arguments = vec![
            instrumentation.handle(mutator).into(),
            self.loader.object(mutator).into(),
            self.name.map(|name| thread.new_string(name)).transpose()?.into(),
            self.redefined.map(|class| class.mirror(mutator)).into(),
            self.domain.into(),
            thread.new_primitive_array(Kind::Byte, bytes)?.into(),
            can_retransform.into(),
        ];
        let method = if self.loader.library().has_modules() {
            arguments.insert(1, self.module.and_then(|module| module.object(thread)).into());
            &TRANSFORM
        } else {
            &TRANSFORM_WITHOUT_MODULE
        };
        Ok(method.call(thread, &arguments)?.object().map(Handle::to_vec))
    }
}

/// Java code that loads classes of its own, and must not be started again for those.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Task {
    Agent(usize),
    Module(Module),
}

/// Each with the id of the thread that is in it.
static RUNNING: Mutex<Vec<(u32, Task)>> = Mutex::new(Vec::new());

/// Runs `work`, unless this thread is in the middle of the same task. A failure is dropped, as a transformer's is.
fn attempt<T>(thread: &Thread, task: Task, work: impl FnOnce(&Thread) -> Result<T>) -> Option<T> {
    let entry = (thread.id(), task);
    if RUNNING.lock().contains(&entry) {
        return None;
    }
    RUNNING.lock().push(entry);
    let thread = &*thread.scope();
    let outcome = work(thread);
    RUNNING.lock().retain(|&other| other != entry);
    if outcome.is_err() {
        thread.take_exception();
    }
    outcome.ok()
}
