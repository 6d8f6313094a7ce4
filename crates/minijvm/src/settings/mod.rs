//! The options that every command shares: which JDK, which class path, and how the VM is set up.

mod class_path;
mod extra;
mod modules;

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};
use minijvm_jdk::{AssertionRule, AssertionScope, Assertions, Jdk, Options};

use crate::output;

const JMX_PORT: &str = "com.sun.management.jmxremote.port";

#[derive(clap::Args, Clone)]
#[group(skip)]
pub struct VmArgs {
    /// The JDK to run on [default: the bundled runtime, JAVA_HOME, or the owner of `java` on PATH]
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    java_home: Option<PathBuf>,
    /// Folders and jars, joined by `:`; `dir/*` means the jars in dir [also: -cp, -classpath]
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    class_path: Option<String>,
    /// Set a system property, as -Dname=value
    #[arg(short = 'D', value_name = "NAME=VALUE")]
    properties: Vec<String>,
    /// Allow classes that use the JDK's preview features
    #[arg(long)]
    enable_preview: bool,
    #[arg(long, hide = true, value_parser = ["enabled", "disabled"])]
    finalization: Option<String>,
    #[arg(short = 'X', hide = true)]
    extra: Vec<String>,
    #[arg(long, hide = true)]
    assertions: Vec<String>,
    #[arg(long, hide = true, value_parser = ["class", "gc", "jni", "module"])]
    verbose: Vec<String>,
    #[arg(long, hide = true)]
    vm_argument: Vec<String>,
    #[command(flatten)]
    modules: modules::ModuleArgs,
}

impl VmArgs {
    /// The JDK that these options choose.
    pub fn jdk(&self) -> Result<Jdk> {
        Ok(Jdk::find(self.java_home.as_deref())?)
    }

    /// What to boot with. The class path is that of `-cp` or `CLASSPATH`, and empty if there is neither.
    pub fn options(&self) -> Result<Options> {
        let mut options = Options::default();
        options.java_home = self.java_home.clone();
        let class_path = self.class_path.clone().or_else(|| Some(env::var_os("CLASSPATH")?.to_string_lossy().into()));
        options.class_path = class_path.as_deref().map(class_path::expand).unwrap_or_default();
        options.properties = self.properties.iter().map(|property| name_and_value(property)).collect();
        if options.properties.iter().any(|(name, _)| name == JMX_PORT) {
            output::print_note(&format!("warning: -D{JMX_PORT} is ignored: minijvm starts no JMX agent"));
        }
        options.properties.extend(self.modules.properties());
        options.enable_preview = self.enable_preview;
        options.no_finalization = self.finalization.as_deref() == Some("disabled");
        options.verbose_class = self.verbose.iter().any(|subject| subject == "class");
        options.verbose_gc = self.verbose.iter().any(|subject| subject == "gc");
        options.vm_arguments = self.vm_argument.clone();
        options.gc_stress = number_in("MINIJVM_GC_STRESS")?;
        options.code_stress = number_in("MINIJVM_CODE_STRESS")?;
        options.gc_verify = number_in("MINIJVM_GC_VERIFY")? != 0;
        self.assertions.iter().for_each(|flag| apply_assertion_flag(flag, &mut options.assertions));
        extra::apply(&self.extra, &mut options)?;
        Ok(options)
    }
}

fn name_and_value(property: &str) -> (String, String) {
    let (name, value) = property.split_once('=').unwrap_or((property, ""));
    (name.into(), value.into())
}

fn number_in(variable: &str) -> Result<u32> {
    let Some(value) = env::var_os(variable).filter(|value| !value.is_empty()) else { return Ok(0) };
    value.to_string_lossy().parse().with_context(|| format!("{variable} must be a whole number, not {value:?}"))
}

/// `flag` is the scanner's spelling of `-ea` and its kin: `on`, `off`, `system-on` or `system-off`, a colon, and
/// the pattern if there is one.
fn apply_assertion_flag(flag: &str, assertions: &mut Assertions) {
    let (switch, pattern) = flag.split_once(':').unwrap_or((flag, ""));
    let enabled = switch.ends_with("on");
    let rule = |scope| AssertionRule { scope, enabled };
    match (pattern, pattern.strip_suffix("...")) {
        _ if switch.starts_with("system") => assertions.system = enabled,
        ("", _) => assertions.user = enabled,
        (_, Some(package)) => assertions.rules.push(rule(AssertionScope::Package(package.into()))),
        (class, None) => assertions.rules.push(rule(AssertionScope::Class(class.into()))),
    }
}
