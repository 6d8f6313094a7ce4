//! What the embedder or the command line chooses about a VM.

use std::num::NonZero;
use std::path::PathBuf;

use minijvm_interpreter::probing::Prober;
use minijvm_optimizer::Optimize;

/// How to boot a VM. Start from [`Options::default`] and set the fields that matter.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The JDK to run on. Without one, [`Jdk::find`](crate::Jdk::find) chooses.
    pub java_home: Option<PathBuf>,
    /// The application's folders and jars. If there are none, the working folder.
    pub class_path: Vec<PathBuf>,
    /// Folders and jars that the bootstrap loader searches after the JDK's classes (`-Xbootclasspath/a`).
    pub boot_class_path: Vec<PathBuf>,
    /// Internal: those that it searches first, on JDK 8 (`-Xbootclasspath/p`).
    #[doc(hidden)]
    pub boot_class_path_prefix: Vec<PathBuf>,
    /// Internal: those that it searches in place of the JDK's, on JDK 8 (`-Xbootclasspath`).
    #[doc(hidden)]
    pub boot_class_path_base: Option<Vec<PathBuf>>,
    /// System properties (`-D`); a later one replaces an earlier one. Module options are properties too, such as
    /// `jdk.module.path` and `jdk.module.addopens.0`. Those that describe the VM, such as `java.vm.name`, stay.
    pub properties: Vec<(String, String)>,
    /// The heap's limit in bytes (`-Xmx`). By default it follows the memory of the machine or container.
    pub max_heap: Option<usize>,
    /// The default limit as a percentage of that memory (`-XX:MaxRAMPercentage`).
    pub max_heap_percentage: Option<f64>,
    /// The heap's size at the start, in bytes (`-Xms`).
    pub initial_heap: Option<usize>,
    /// The size of a Java thread's stack, in bytes (`-Xss`).
    pub stack_size: Option<usize>,
    /// What `Runtime.availableProcessors` answers (`-XX:ActiveProcessorCount`).
    pub processors: Option<NonZero<u16>>,
    /// The most frames that an exception records (`-XX:MaxJavaStackTraceDepth`). By default 1,024; 0 means all.
    pub max_trace_depth: Option<usize>,
    /// Ends the process with code 3 when the heap is full or an array is too long (`-XX:+ExitOnOutOfMemoryError`).
    pub exit_on_out_of_memory: bool,
    /// Aborts the process instead (`-XX:+CrashOnOutOfMemoryError`).
    pub crash_on_out_of_memory: bool,
    /// Shell commands to run the first time, before either (`-XX:OnOutOfMemoryError`). `%p` is the process's id.
    pub on_out_of_memory: Vec<String>,
    /// Internal: a heap dump before all of those, which only the command line can write.
    #[doc(hidden)]
    pub heap_dump: HeapDumpOptions,
    /// Reports those events, and modules that don't resolve, on standard error instead of standard output
    /// (`-XX:+DisplayVMOutputToStderr`).
    pub messages_on_stderr: bool,
    /// Makes [`Vm::run_main`](crate::Vm::run_main) stop once it has found `main`, with its class not initialized
    /// (`--dry-run`).
    pub dry_run: bool,
    /// Makes `System.gc` do nothing (`-XX:+DisableExplicitGC`).
    pub no_explicit_gc: bool,
    /// Leaves the limit on open files as it is (`-XX:-MaxFDLimit`). By default it is raised as far as allowed.
    pub keep_open_file_limit: bool,
    /// Leaves `SIGINT`, `SIGTERM`, `SIGHUP` and `SIGQUIT` alone (`-Xrs`), so they run no shutdown hook or thread dump.
    pub reduce_signals: bool,
    /// Internal: lets no tool attach (`-XX:+DisableAttachMechanism`). None can attach to an embedded VM.
    #[doc(hidden)]
    pub no_attach: bool,
    /// Internal: listens for tools from the start (`-XX:+StartAttachListener`).
    #[doc(hidden)]
    pub start_attach_listener: bool,
    /// Internal: whether a tool may load an agent, if the user has said so (`-XX:+EnableDynamicAgentLoading`).
    #[doc(hidden)]
    pub dynamic_agents: Option<bool>,
    /// Internal: lets a redefinition add and delete private methods (`-XX:+AllowRedefinitionToAddDeleteMethods`).
    #[doc(hidden)]
    pub redefinition_adds_methods: bool,
    /// Counts the processors and memory of the machine, and not of its container (`-XX:-UseContainerSupport`).
    pub ignore_container: bool,
    /// Never calls `finalize` (`--finalization=disabled`).
    pub no_finalization: bool,
    /// Gives the VM's `NullPointerException`s no message (`-XX:-ShowCodeDetailsInExceptionMessages`).
    pub no_null_messages: bool,
    /// Where `assert` statements are checked (`-ea`, `-da`, `-esa`).
    pub assertions: Assertions,
    /// Which classes are verified (`-Xverify`).
    pub verification: Verification,
    /// Whether classes may use the JDK's preview features (`--enable-preview`).
    pub enable_preview: bool,
    /// Pads `@Contended` fields in every class, and not only in the JDK's (`-XX:-RestrictContended`).
    pub unrestricted_contended: bool,
    /// Prints each class as it is loaded (`-verbose:class`).
    pub verbose_class: bool,
    /// Prints each collection (`-verbose:gc`).
    pub verbose_gc: bool,
    /// Internal: counts or samples what threads run (`--stats`, `--profile`).
    #[doc(hidden)]
    pub prober: Option<&'static dyn Prober>,
    /// Collects and moves objects after this many allocations, to find bugs in the VM. 0 is off.
    pub gc_stress: u32,
    /// Internal: has methods translated anew after this many slow paths, to find bugs in the VM. 0 is off.
    #[doc(hidden)]
    pub code_stress: u32,
    /// Internal: which code is optimized (`--optimize`).
    #[doc(hidden)]
    pub optimize: Optimize,
    /// Checks the whole heap around each collection, to find bugs in the VM.
    pub gc_verify: bool,
    /// The flags as they were typed, which a program reads from `RuntimeMXBean.getInputArguments`.
    pub vm_arguments: Vec<String>,
}

impl Options {
    /// Internal: does what `--add-modules` does.
    #[doc(hidden)]
    pub fn add_module(&mut self, module: &str) {
        const PROPERTY: &str = "jdk.module.addmods.";
        let number = self.properties.iter().filter(|(name, _)| name.starts_with(PROPERTY)).count();
        self.properties.push((format!("{PROPERTY}{number}"), module.into()));
    }

    /// Internal: the value that these options give a system property.
    #[doc(hidden)]
    pub fn property(&self, name: &str) -> Option<&str> {
        self.properties.iter().rfind(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }
}

/// Internal: the heap dump that running out of memory causes.
#[derive(Clone, Debug, Default)]
pub struct HeapDumpOptions {
    /// `-XX:+HeapDumpOnOutOfMemoryError`.
    pub on_out_of_memory: bool,
    /// A file or a folder, or empty for the working folder (`-XX:HeapDumpPath`).
    pub path: String,
    /// From 1 to 9, or 0 for no compression (`-XX:HeapDumpGzipLevel`).
    pub gzip_level: u32,
}

/// Which classes the linker verifies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verification {
    /// None: a damaged class can then corrupt memory.
    None,
    /// Those from outside the JDK.
    #[default]
    Remote,
    /// The JDK's too.
    All,
}

/// Where `assert` statements are checked. By default, nowhere.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Assertions {
    /// The default for classes that the bootstrap loader did not define (`-ea`).
    pub user: bool,
    /// The default for the bootstrap loader's classes (`-esa`).
    pub system: bool,
    /// Exceptions to the defaults. The most specific rule wins, and among equals the last.
    pub rules: Vec<AssertionRule>,
}

/// One `-ea:…` or `-da:…` flag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AssertionRule {
    /// The classes that it covers.
    pub scope: AssertionScope,
    /// Whether they check their assertions.
    pub enabled: bool,
}

/// The classes that an [`AssertionRule`] covers. Names have dots, as in `com.example`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum AssertionScope {
    /// One class.
    Class(String),
    /// A package and its subpackages. The empty name is the unnamed package alone.
    Package(String),
}

impl Assertions {
    /// Whether the class called `name` (with dots) checks its assertions.
    pub(crate) fn enabled_for(&self, name: &str, is_system: bool) -> bool {
        let last_rule = |scope| self.rules.iter().rfind(|rule| rule.scope == scope).map(|rule| rule.enabled);
        let packages = name.rmatch_indices('.').map(|(dot, _)| &name[..dot]);
        let unnamed = (!name.contains('.')).then_some("");
        last_rule(AssertionScope::Class(name.into()))
            .or_else(|| packages.chain(unnamed).find_map(|package| last_rule(AssertionScope::Package(package.into()))))
            .unwrap_or(if is_system { self.system } else { self.user })
    }
}

#[cfg(test)]
mod tests {
    use super::AssertionScope::{Class, Package};
    use super::*;

    #[test]
    fn the_most_specific_assertion_rule_wins() {
        let rules = [(Class("a.b.On".into()), true), (Package("a.b".into()), false), (Package("a".into()), true)];
        let rules = rules.map(|(scope, enabled)| AssertionRule { scope, enabled }).to_vec();
        let assertions = Assertions { user: false, system: true, rules };
        assert!(assertions.enabled_for("a.b.On", false));
        assert!(!assertions.enabled_for("a.b.c.Off", false));
        assert!(assertions.enabled_for("a.bc.On", false));
        assert!(!assertions.enabled_for("Main", false));
        assert!(assertions.enabled_for("java.lang.String", true));
    }
}
