//! Starts the runtime and takes the class library through its initialization.

use minijvm_interpreter::{Attached, Observer, Result, Runtime, RuntimeConfig, Thread, Trigger, Unattached};
use minijvm_loader::{Registry, RegistryConfig};
use minijvm_sys::{cgroup, float, limits, spare_core};

use crate::host::JdkHost;
use crate::hosted::HostedJdk;
use crate::library::BootClasses;
use crate::{
    DiscoveryError, Jdk, Options, Verification, ahead, extension_point, fields, jdk, jni_host, launch,
    pending_references, threads, throwables,
};

/// Why a VM did not start. After any but [`BootError::Discovery`], the process cannot try again.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BootError {
    /// There is no JDK to run on.
    #[error(transparent)]
    Discovery(#[from] DiscoveryError),
    /// The process has booted a VM before.
    #[error("this process already has a VM, and the JDK's C libraries allow only one")]
    AlreadyBooted,
    /// The JDK's classes or C libraries cannot be read, or the heap cannot be reserved.
    #[error("{0}")]
    Setup(String),
    /// The class library threw this exception as it started.
    #[error("the class library failed to start: {0}")]
    Exception(String),
    /// The module system refused its options or modules, and has printed why.
    #[error("cannot set up the modules: check the module path and the module options")]
    Modules,
}

fn setup(error: impl ToString) -> BootError {
    BootError::Setup(error.to_string())
}

/// Boots a VM whose main thread is the calling one. It is left running.
pub(crate) fn boot(
    options: Options,
    observer: Option<&'static dyn Observer>,
) -> std::result::Result<Attached, BootError> {
    let found = Jdk::find(options.java_home.as_deref())?;
    let classes = BootClasses::open(&found, &options).map_err(setup)?;
    let jdk = HostedJdk::install(found, options).ok_or(BootError::AlreadyBooted)?;
    prepare_process(&jdk.options);
    spare_core::start();

    let runtime = Runtime::start(runtime_config(jdk, classes.install())?, &JdkHost, observer).map_err(setup)?;
    jdk.set_runtime(runtime);
    ahead::start();
    jni_host::install().map_err(setup)?;
    let thread = Unattached::new(runtime, jdk.stack_size).map_err(|error| {
        setup(format!("cannot map the main thread's stack: {error}; lower -Xss, or raise `ulimit -v`"))
    })?;
    let thread = thread.attach();
    let started = start_library(&thread.scope());
    match started {
        Ok(true) => Ok(thread),
        Ok(false) => Err(BootError::Modules),
        Err(_) => Err(BootError::Exception(throwables::report_pending(&thread))),
    }
}

/// What HotSpot changes about the process that it inherits. Signals follow once there is a thread to handle them.
fn prepare_process(options: &Options) {
    if !options.keep_open_file_limit {
        limits::allow_most_open_files();
    }
    if options.ignore_container {
        cgroup::ignore();
    }
    // A preloaded library may have changed it.
    float::set_standard_mode();
}

fn runtime_config(jdk: &HostedJdk, library: &'static BootClasses) -> std::result::Result<RuntimeConfig, BootError> {
    let options = &jdk.options;
    let registry = Registry::new(RegistryConfig {
        library,
        injected: fields::injected(),
        verification: match options.verification {
            Verification::None => minijvm_loader::Verification::None,
            Verification::Remote => minijvm_loader::Verification::Remote,
            Verification::All => minijvm_loader::Verification::All,
        },
        newest_version: jdk.newest_class_version,
        preview: options.enable_preview,
        unrestricted_contended: options.unrestricted_contended,
        detailed_field_errors: jdk.capabilities.detailed_field_errors,
        verbose: options.verbose_class.into(),
    });
    let heap = minijvm_heap::Config {
        max: options.max_heap,
        max_percentage: options.max_heap_percentage,
        initial: options.initial_heap,
        stress: options.gc_stress as usize,
        verify: options.gc_verify,
        verbose: options.verbose_gc.into(),
    };
    let optimizer = minijvm_optimizer::start(options.optimize);
    Ok(RuntimeConfig { registry, heap, prober: options.prober, code_stress: options.code_stress.into(), optimizer })
}

/// The order is the one that the library's initializers assume. It is `false` if the module system did not start.
fn start_library(thread: &Thread) -> Result<bool> {
    let initialize =
        |names: &[&str]| names.iter().try_for_each(|name| thread.initialize(thread.boot_class(name)?, Trigger::Vm));
    thread.runtime().load_first_classes(thread)?;
    initialize(&["java/lang/String", "java/lang/System", "java/lang/Class"])?;
    if jdk().capabilities.unsafe_constants {
        describe_machine(thread)?;
    }
    threads::set_up(thread)?;
    if jdk().capabilities.modules {
        initialize(&["java/lang/Module"])?;
    }
    // The initializers of these two hand private access to the rest of the library.
    initialize(&["java/lang/reflect/Method", "java/lang/ref/Finalizer"])?;
    throwables::prepare(thread)?;
    if !jdk().capabilities.asks_for_pending_references {
        pending_references::start(thread)?;
    }
    if !jdk().capabilities.modules {
        start_in_one_phase(thread)?;
    } else if !start_in_three_phases(thread)? {
        return Ok(false);
    }
    if let Some(extension) = extension_point::installed() {
        extension.started(thread)?;
    }
    Ok(true)
}

/// Asking for the system class loader makes it, the extension loader and any security manager.
fn start_in_one_phase(thread: &Thread) -> Result<()> {
    thread.call_static("java/lang/System", "initializeSystemClass", "()V", &[])?;
    launch::system_loader(thread).map(drop)
}

fn start_in_three_phases(thread: &Thread) -> Result<bool> {
    // Properties, standard streams and signals.
    thread.call_static("java/lang/System", "initPhase1", "()V", &[])?;
    if jdk().capabilities.reflection_uses_method_handles {
        thread.initialize(thread.boot_class("java/lang/invoke/MethodHandleNatives")?, Trigger::Vm)?;
    }
    // The module system. The arguments choose the stream for errors, and ask for no stack trace.
    let arguments = [jdk().options.messages_on_stderr.into(), false.into()];
    if thread.call_static("java/lang/System", "initPhase2", "(ZZ)I", &arguments)?.int() != 0 {
        return Ok(false);
    }
    // The security manager and the system class loader.
    thread.call_static("java/lang/System", "initPhase3", "()V", &[]).map(|_| true)
}

/// Overwrites the placeholders in `UnsafeConstants`. Those left at zero say: little-endian, no cache line flush.
fn describe_machine(thread: &Thread) -> Result<()> {
    let page_size = minijvm_sys::limits::page_size() as i32;
    let constants = thread.boot_class("jdk/internal/misc/UnsafeConstants")?;
    thread.initialize(constants, Trigger::Vm)?;
    for (name, value) in [("ADDRESS_SIZE0", 8), ("PAGE_SIZE", page_size), ("UNALIGNED_ACCESS", 1)] {
        let field = constants.declared_field(name).ok_or_else(|| thread.throw("java/lang/NoSuchFieldError", name))?;
        thread.set_static(field, value.into());
    }
    Ok(())
}
