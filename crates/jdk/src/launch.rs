//! Finds a program's `main` method and runs it to the end of the VM, as the `java` launcher does.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Trigger, Value};
use minijvm_loader::{Class, Loader, Method, errors};
use minijvm_sys::encoding;

use crate::fields::methods;
use crate::reflection::{class_argument, string_array};
use crate::{exit, jdk, threads, throwables};

/// The program to run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Launch {
    /// A class on the class path, such as `com.example.Main`.
    Class(String),
    /// The `Main-Class` of a jar, which must also be the class path.
    Jar(PathBuf),
    /// `module` or `module/class`. The property `jdk.module.main` must name the module.
    Module(String),
    /// A source file, compiled by the JDK's source launcher. The property `jdk.module.addmods.0` must be
    /// `ALL-DEFAULT`.
    Source(PathBuf),
}

const HELPER: &str = "sun/launcher/LauncherHelper";
const WITH_ARGUMENTS: &str = "([Ljava/lang/String;)V";

methods! {
    "sun/launcher/LauncherHelper" { CHECK_AND_LOAD_MAIN = "checkAndLoadMain" "(ZILjava/lang/String;)Ljava/lang/Class;" }
    "java/lang/ClassLoader" { SYSTEM_LOADER = "getSystemClassLoader" "()Ljava/lang/ClassLoader;" }
    "java/lang/Shutdown" { SHUTDOWN = "shutdown" "()V" }
}

static HAS_FOUND_MAIN: AtomicBool = AtomicBool::new(false);

/// Internal: tells an exit hook whether the launcher got as far as a `main` method.
pub fn has_found_main() -> bool {
    HAS_FOUND_MAIN.load(Ordering::Relaxed)
}

/// Runs `main`, waits for the other non-daemon threads, runs the shutdown hooks, and gives the exit code.
pub(crate) fn run(thread: &Thread, launch: &Launch, arguments: &[String]) -> i32 {
    let code = if run_main(thread, launch, arguments).is_ok() { 0 } else { 1 };
    threads::finish_main(thread);
    // If the class was never loaded, no hook was ever added.
    let may_have_hooks = thread.registry().boot().find_loaded("java/lang/Shutdown").is_some();
    if may_have_hooks && SHUTDOWN.call(thread, &[]).is_err() {
        thread.take_exception();
    }
    exit::destroy(thread, code)
}

fn run_main(thread: &Thread, launch: &Launch, arguments: &[String]) -> Result<()> {
    let (class, main) = match plain_main(thread, launch)? {
        Some(found) => found,
        None => checked_main(thread, launch)?,
    };
    HAS_FOUND_MAIN.store(true, Ordering::Relaxed);
    if jdk().options.dry_run {
        return Ok(());
    }
    let source = if let Launch::Source(path) = launch { Some(encoding::decode(path)) } else { None };
    let array = string_array(thread, source.iter().chain(arguments))?;
    let arguments: &[Value] = if main.descriptor() == WITH_ARGUMENTS { &[array.into()] } else { &[] };

    thread.initialize(class, Trigger::Launch)?;
    if main.is_static() {
        thread.call(main, arguments)?;
    } else {
        let receiver = construct_main_object(thread, class)?;
        thread.call_virtual(main, &[&[receiver.into()], arguments].concat())?;
    }
    Ok(())
}

pub(crate) fn system_loader(thread: &Thread) -> Result<Loader> {
    Loader::of(thread, SYSTEM_LOADER.call(thread, &[])?.object())
}

/// The usual case, found without loading the JDK's launcher and reflection: a sound class on the class path that
/// declares `public static void main(String[])`. For all else the launcher decides, and words the errors.
fn plain_main(thread: &Thread, launch: &Launch) -> Result<Option<(Class, Method)>> {
    // A loader of the user's would notice being asked twice. The launcher also resolves the types in each public
    // method's signature, which a security manager may refuse, and a dry run is meant to find.
    let options = &jdk().options;
    let is_set = |name| options.property(name).is_some();
    if is_set("java.system.class.loader") || is_set("java.security.manager") || options.dry_run {
        return Ok(None);
    }
    let Launch::Class(name) = launch else { return Ok(None) };
    let linked = system_loader(thread)?
        .load(thread, &name.replace('.', "/"))
        .and_then(|class| minijvm_linker::link(thread, class).map(|()| class));
    let Ok(class) = linked else {
        thread.take_exception();
        return Ok(None);
    };
    let is_javafx = class.ancestry().any(|class| class.name() == "javafx/application/Application");
    let main = class.declared_method("main", WITH_ARGUMENTS);
    Ok(main.filter(|main| main.is_public() && main.is_static() && !is_javafx).map(|main| (class, main)))
}

/// Asks the JDK's launcher, which prints a message and exits if there is nothing to run.
fn checked_main(thread: &Thread, launch: &Launch) -> Result<(Class, Method)> {
    let (mode, what) = match launch {
        Launch::Class(name) => (1, name.clone()),
        Launch::Jar(path) => (2, encoding::decode(path)),
        Launch::Module(module) => (3, module.clone()),
        Launch::Source(_) => {
            let launcher = jdk().capabilities.source_launcher;
            (4, launcher.ok_or_else(|| throwables::unsupported(thread, "source files on JDK 8"))?.into())
        }
    };
    let to_standard_error = true.into();
    let mirror =
        CHECK_AND_LOAD_MAIN.call(thread, &[to_standard_error, mode.into(), thread.new_string(&what)?.into()])?;
    let class = class_argument(thread, mirror.object())?;
    let descriptor = if chose_main_without_arguments(thread)? { "()V" } else { WITH_ARGUMENTS };
    let main = class.find_method("main", descriptor).ok_or_else(|| thread.throw(errors::NO_SUCH_METHOD, "main"))?;
    Ok((class, main))
}

fn chose_main_without_arguments(thread: &Thread) -> Result<bool> {
    const MAIN_WITHOUT_ARGUMENTS: i32 = 2;
    let helper = thread.boot_class(HELPER)?;
    let read = |name| helper.declared_field(name).map(|field| thread.get_static(field).int());
    // JDK 21 has the first field and JDK 25 the second.
    Ok(read("mainType").is_some_and(|bits| bits & MAIN_WITHOUT_ARGUMENTS != 0) || read("noArgMain") == Some(1))
}

fn construct_main_object(thread: &Thread, class: Class) -> Result<Handle<'_>> {
    let constructor = class.declared_method("<init>", "()V");
    let constructor = constructor.ok_or_else(|| thread.throw(errors::NO_SUCH_METHOD, "<init>"))?;
    let instance = thread.instantiate(class, Trigger::Launch)?;
    thread.call(constructor, &[instance.into()]).map(|_| instance)
}
