//! `--version` and its kin, which differ in their stream, in their detail, and in whether the program then runs.

use anyhow::{Result, ensure};
use minijvm_jdk::{JavaValue, Vm};

use crate::home::Role;
use crate::output::{LauncherError, Output};
use crate::settings::VmArgs;

const OWN_VERSION: &str = concat!("minijvm ", env!("CARGO_PKG_VERSION"));

#[derive(clap::Args)]
#[group(skip)]
pub struct VersionArgs {
    /// Print the versions of minijvm and of the JDK
    #[arg(short = 'V', long)]
    version: bool,
    /// Print the JDK's version with its build number
    #[arg(long)]
    full_version: bool,
    #[arg(long, hide = true)]
    show_version: bool,
    #[arg(long, hide = true)]
    version_on_stderr: bool,
    #[arg(long, hide = true)]
    full_version_on_stderr: bool,
    #[arg(long, hide = true)]
    show_version_on_stderr: bool,
}

impl VersionArgs {
    pub fn any(&self) -> bool {
        self.replace_program() || self.show_version || self.show_version_on_stderr
    }

    /// Whether printing the versions is all there is to do.
    pub fn replace_program(&self) -> bool {
        self.version || self.version_on_stderr
    }

    /// Prints what needs no VM, and tells whether there was any such answer.
    pub fn print_without_boot(&self, settings: &VmArgs) -> Result<bool> {
        if self.full_version {
            Output::Stdout.write(&format!("openjdk {}\n", settings.jdk()?.runtime_version))?;
        } else if self.full_version_on_stderr {
            Output::Stderr.write(&format!("openjdk full version \"{}\"\n", settings.jdk()?.runtime_version))?;
        } else if self.version && is_minijvm() && settings.jdk().is_err() {
            print_own(settings)?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Prints the versions if asked to. Scripts take `-version` as proof that a VM starts with their options.
    pub fn print(&self, vm: &Vm, settings: &VmArgs) -> Result<()> {
        if self.version || self.show_version {
            // Scripts read the second word of `java --version` as the JDK's version.
            if is_minijvm() {
                print_own(settings)?;
            } else {
                print_as_java(vm, settings, false)?;
            }
        }
        if self.version_on_stderr || self.show_version_on_stderr {
            print_as_java(vm, settings, true)?;
        }
        Ok(())
    }
}

fn is_minijvm() -> bool {
    matches!(Role::of_this_process(), Role::Minijvm)
}

fn print_as_java(vm: &Vm, settings: &VmArgs, to_standard_error: bool) -> Result<()> {
    if settings.jdk()?.has_modules() {
        vm.call_static("java.lang.VersionProps", "print", "(Z)V", &[JavaValue::Boolean(to_standard_error)])?;
    } else {
        ensure!(to_standard_error, LauncherError("Unrecognized option: --version; JDK 8 has only -version".into()));
        vm.call_static("sun.misc.Version", "print", "()V", &[])?;
    }
    Ok(())
}

fn print_own(settings: &VmArgs) -> Result<()> {
    let library = match settings.jdk() {
        Ok(jdk) => format!("JDK {} at {}", jdk.full_version, jdk.installation.display()),
        Err(error) => error.to_string(),
    };
    Output::Stdout.write(&format!("{OWN_VERSION}\n{library}\n"))
}
