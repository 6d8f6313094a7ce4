//! The three ways to start an agent: `-javaagent`, a tool that attaches, and `Launcher-Agent-Class`.

use std::io::{self, Write};

use minijvm_classpath::{BOOTSTRAP_VIEW, Entry, SourceError};
use minijvm_heap::{Global, Handle};
use minijvm_interpreter::{Result, Thread, Trigger, Value};
use minijvm_jdk::fields::{JdkMethod, classes, methods};
use minijvm_jdk::{Options, extension};
use minijvm_loader::{Class, errors};
use minijvm_sys::encoding;
use parking_lot::Mutex;

use super::INTERNAL_ERROR;
use super::agent::Agent;
use super::jar::AgentJar;

const MODULE: &str = "java.instrument";

classes! { INSTRUMENTATION = "sun/instrument/InstrumentationImpl" }

methods! {
    "sun/instrument/InstrumentationImpl" {
        PREMAIN = "loadClassAndCallPremain" "(Ljava/lang/String;Ljava/lang/String;)V",
        AGENTMAIN = "loadClassAndCallAgentmain" "(Ljava/lang/String;Ljava/lang/String;)V",
        NEW = "<init>" "(JZZ)V",
        NEW_WITH_WARNING = "<init>" "(JZZZ)V",
    }
    "java/lang/ClassLoader" { SYSTEM_LOADER = "getSystemClassLoader" "()Ljava/lang/ClassLoader;" }
    "java/lang/Throwable" { PRINT_STACK_TRACE = "printStackTrace" "()V" }
    "jdk/internal/module/Modules" { LOAD_MODULE = "loadModule" "(Ljava/lang/String;)Ljava/lang/Module;" }
}

/// The agents of the command line, until the library has started.
static WAITING: Mutex<Vec<AgentJar>> = Mutex::new(Vec::new());

/// Why a jar is no agent. Each text starts as HotSpot's does, since people search for that.
#[derive(Debug, thiserror::Error)]
pub enum BadAgent {
    #[error("Error opening zip file or JAR manifest missing : {0}")]
    Unreadable(SourceError),
    #[error(
        "Failed to find {attribute} manifest attribute in {path}; add that line to its manifest, and end it with a \
         line break"
    )]
    NoClass { attribute: &'static str, path: String },
}

// Why an agent that a tool sent did not start. A tool takes only the number, and has words for it.
const BAD_JAR: i32 = 100;
const NOT_ON_CLASS_PATH: i32 = 101;
const START_FAILED: i32 = 102;

fn read_jar(argument: &str, attribute: &'static str) -> std::result::Result<AgentJar, BadAgent> {
    let jar = AgentJar::named_by(argument, attribute).map_err(BadAgent::Unreadable)?;
    if jar.class.is_some() { Ok(jar) } else { Err(BadAgent::NoClass { attribute, path: jar.path }) }
}

/// Reads the jars of `-javaagent` before boot, and adds to the options what they need.
pub fn prepare_agents(arguments: &[String], options: &mut Options) -> std::result::Result<(), BadAgent> {
    for argument in arguments {
        let jar = read_jar(argument, "Premain-Class")?;
        options.boot_class_path.extend(jar.boot_class_path.iter().cloned());
        WAITING.lock().push(jar);
    }
    if !arguments.is_empty() {
        options.add_module(MODULE);
    }
    Ok(())
}

/// Starts those agents in order. If one fails, the process ends.
pub(crate) fn run_premains(thread: &Thread) {
    let jars = std::mem::take(&mut *WAITING.lock());
    for jar in jars {
        let (thread, path) = (&*thread.scope(), jar.path.clone());
        if append_to_class_path(thread, &path).and_then(|()| start(thread, jar, &PREMAIN, false)).is_err() {
            _ = write!(io::stderr(), "Exception in thread \"main\" ");
            print_pending(thread);
            _ = writeln!(io::stderr(), "minijvm: processing of -javaagent failed: {}", path.escape_debug());
            extension::halt(thread, 1);
        }
    }
}

/// Starts an agent for a tool that has attached. `argument` is `jar` or `jar=options`.
pub(crate) fn load_agent(thread: &Thread, argument: &str) -> std::result::Result<(), i32> {
    let thread = &*thread.scope();
    let refuse = |code, message: &str| {
        print_pending(thread);
        _ = writeln!(io::stderr(), "minijvm: {}", message.escape_debug());
        code
    };
    let jar = read_jar(argument, "Agent-Class").map_err(|error| refuse(BAD_JAR, &error.to_string()))?;
    if thread.registry().config().library.has_modules() {
        let module = thread.new_string(MODULE).and_then(|name| LOAD_MODULE.call(thread, &[name.into()]));
        module.map_err(|_| refuse(START_FAILED, "the module java.instrument cannot be loaded"))?;
    }
    append_to_class_path(thread, &jar.path)
        .map_err(|_| refuse(NOT_ON_CLASS_PATH, "the system class loader cannot add the agent's jar"))?;
    append_boot_class_path(&jar);
    let warns = extension::options().dynamic_agents.is_none();
    start(thread, jar, &AGENTMAIN, warns).map_err(|_| refuse(START_FAILED, "the agent failed to start"))
}

/// Starts the agent of an executable jar, for the JDK's launcher.
pub(super) fn load_launcher_agent(thread: &Thread, path: String) -> Result<()> {
    let jar = AgentJar::read(&path, "Launcher-Agent-Class");
    let jar = jar.map_err(|error| thread.throw(INTERNAL_ERROR, &error.to_string()))?;
    append_boot_class_path(&jar);
    start(thread, AgentJar { options: Some(String::new()), ..jar }, &AGENTMAIN, false).map_err(|_| {
        // The launcher would keep the reason to itself.
        print_pending(thread);
        thread.throw(INTERNAL_ERROR, "agent load/agentmain failed")
    })
}

/// `warns` has the JDK tell the user that an agent was loaded into the running program, if that JDK can.
fn start(thread: &Thread, jar: AgentJar, entry: &JdkMethod, warns: bool) -> Result<()> {
    let class = INSTRUMENTATION.get(thread)?;
    thread.initialize(class, Trigger::Vm)?;
    let agent = Agent::register(jar);
    let arguments = [
        Value::Long(agent.number as i64),
        agent.jar.can_redefine.into(),
        agent.jar.can_prefix_natives.into(),
        warns.into(),
    ];
    let object = match class.declared_method("<init>", "(JZZZ)V") {
        Some(_) => NEW_WITH_WARNING.construct(thread, &arguments)?,
        None => NEW.construct(thread, &arguments[..3])?,
    };
    agent.object.get_or_init(|| Global::new(object));
    let string = |text: &Option<String>| text.as_deref().map(|text| thread.new_string(text)).transpose();
    entry.call(thread, &[object.into(), string(&agent.jar.class)?.into(), string(&agent.jar.options)?.into()]).map(drop)
}

fn append_boot_class_path(jar: &AgentJar) {
    for path in &jar.boot_class_path {
        match Entry::open(path, BOOTSTRAP_VIEW) {
            Ok(entry) => extension::appended_boot_path().append(entry),
            Err(error) => {
                let reason = error.to_string();
                _ = writeln!(
                    io::stderr(),
                    "WARNING: not added to bootstrap class loader search: {}",
                    reason.escape_debug()
                );
            }
        }
    }
}

/// `Instrumentation.appendToBootstrapClassLoaderSearch`.
pub(super) fn append_to_boot_search(thread: &Thread, path: &str) -> Result<()> {
    let entry = Entry::open(encoding::encode(path).as_ref(), BOOTSTRAP_VIEW);
    let entry = entry.map_err(|error| thread.throw(errors::ILLEGAL_ARGUMENT, &error.to_string()))?;
    extension::appended_boot_path().append(entry);
    Ok(())
}

/// A system class loader takes part by having a method of this name, with any access.
pub(super) fn append_to_class_path(thread: &Thread, path: &str) -> Result<()> {
    let loader: Handle = thread.non_null(SYSTEM_LOADER.call(thread, &[])?.object())?;
    let append = Class::of_handle(loader)
        .find_method("appendToClassPathForInstrumentation", "(Ljava/lang/String;)V")
        .filter(|append| !append.is_static())
        .ok_or_else(|| thread.throw("java/lang/UnsupportedOperationException", "Not supported"))?;
    thread.call(append, &[loader.into(), thread.new_string(path)?.into()]).map(drop)
}

fn print_pending(thread: &Thread) {
    if let Some(exception) = thread.take_exception()
        && PRINT_STACK_TRACE.call(thread, &[exception.into()]).is_err()
    {
        thread.take_exception();
    }
}
