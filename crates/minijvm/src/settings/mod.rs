//! The options that every command shares: which JDK, which class path, and how the VM is set up.

mod class_path;
mod extra;
mod ignored;
mod modules;
mod properties;

use std::env;
use std::path::Path;

use anyhow::{Context, Result, bail};
use minijvm_jdk::{AssertionRule, AssertionScope, Assertions, Jdk, Options};
use minijvm_optimizer::Optimize;
use minijvm_sys::encoding;

pub use self::class_path::{expand as expand_class_path, jars_matching, searched_paths};
pub use self::extra::ignores_unrecognized;
pub use self::modules::require_modules;
use crate::output;

#[derive(clap::Args)]
#[group(skip)]
pub struct VmArgs {
    /// The JDK to run on [default: the bundled runtime, JAVA_HOME, or the owner of `java` on PATH]
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    java_home: Option<String>,
    /// Folders and jars, joined by `:`; `dir/*` means the jars in dir [also: -cp, -classpath]
    #[arg(long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    class_path: Option<String>,
    /// Set a system property, as -Dname=value
    #[arg(short = 'D', value_name = "NAME=VALUE")]
    properties: Vec<String>,
    /// Allow classes that use the JDK's preview features
    #[arg(long)]
    enable_preview: bool,
    /// Which code is optimized [default: MINIJVM_OPTIMIZE, or hot]
    #[arg(long, value_name = "CODE", value_parser = ["none", "hot", "all"])]
    optimize: Option<String>,
    #[arg(long, hide = true, value_parser = ["enabled", "disabled"])]
    finalization: Option<String>,
    #[arg(short = 'X', hide = true)]
    extra: Vec<String>,
    #[arg(long, hide = true)]
    assertions: Vec<String>,
    #[arg(long, hide = true)]
    verbose: Vec<String>,
    #[arg(long, hide = true)]
    vm_argument: Vec<String>,
    #[command(flatten)]
    modules: modules::ModuleArgs,
}

impl VmArgs {
    /// The JDK that these options choose.
    pub fn jdk(&self) -> Result<Jdk> {
        find_jdk(self.java_home.as_deref())
    }

    /// What to boot with. The class path is that of `-cp` or `CLASSPATH`, and empty if there is neither.
    pub fn options(&self) -> Result<Options> {
        let mut options = Options::default();
        let jdk = self.jdk()?;
        if let Some(java) = &jdk.stands_in_for {
            let (java, version, home) = (java.display(), jdk.version, jdk.home.display());
            output::print_note(&format!(
                "note: using JDK {version} at {home}, because `java` on PATH ({java}) belongs to no supported JDK; \
                 set JAVA_HOME to choose one"
            ));
        }
        options.java_home = Some(jdk.home.clone());
        let class_path = self.class_path.clone().or_else(|| env::var_os("CLASSPATH").map(encoding::decode));
        options.class_path = class_path.as_deref().map(class_path::expand).unwrap_or_default();
        options.properties = properties::parse(&self.properties, &jdk);
        options.properties.extend(self.modules.properties(&jdk)?);
        options.enable_preview = self.enable_preview;
        // Every supported JDK that has modules has preview features too.
        if self.enable_preview && !jdk.has_modules() {
            output::warn(&format!("--enable-preview is ignored; JDK {} has no preview features", jdk.version));
        }
        options.no_finalization = self.finalization.as_deref() == Some("disabled");
        for subject in &self.verbose {
            match &**subject {
                "class" => options.verbose_class = true,
                "gc" => options.verbose_gc = true,
                _ => {
                    output::warn(&format!("-verbose:{subject} is ignored; minijvm has -verbose:class and -verbose:gc"))
                }
            }
        }
        options.vm_arguments = self.vm_argument.clone();
        options.gc_stress = number_in("MINIJVM_GC_STRESS")?;
        options.code_stress = number_in("MINIJVM_CODE_STRESS")?;
        options.optimize = match self.optimize.clone().or_else(|| env::var("MINIJVM_OPTIMIZE").ok()).as_deref() {
            Some("none") => Optimize::None,
            None | Some("" | "hot") => Optimize::Hot,
            Some("all") => Optimize::All,
            Some(other) => bail!("MINIJVM_OPTIMIZE must be none, hot or all, not {other:?}"),
        };
        options.gc_verify = number_in("MINIJVM_GC_VERIFY")? != 0;
        for flag in &self.assertions {
            apply_assertion_flag(flag, &mut options.assertions);
        }
        extra::apply(&self.extra, &jdk, &mut options)?;
        Ok(options)
    }
}

/// `java_home` is the value of `--java-home`, if there is one.
pub fn find_jdk(java_home: Option<&str>) -> Result<Jdk> {
    let home = java_home.map(encoding::encode);
    Ok(Jdk::find(home.as_deref().map(Path::new))?)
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
