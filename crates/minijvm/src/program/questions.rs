//! The flags that ask about the JDK, which build tools use to probe one. The JDK's own launcher words the answers.

use anyhow::Result;
use minijvm_jdk::{JavaValue, Options, Vm};

use super::version::VersionArgs;
use crate::settings::VmArgs;

const LAUNCHER: &str = "sun.launcher.LauncherHelper";

#[derive(clap::Args)]
#[group(skip)]
pub struct Questions {
    #[command(flatten)]
    pub version: VersionArgs,
    /// List the observable modules, and exit
    #[arg(long, help_heading = "Module options")]
    list_modules: bool,
    /// Print what a module requires and exports, and exit [also: -d]
    #[arg(long, value_name = "MODULE", help_heading = "Module options")]
    describe_module: Option<String>,
    /// Report conflicts and damaged modules on the module path, and exit
    #[arg(long, help_heading = "Module options")]
    validate_modules: bool,
    #[arg(long, hide = true)]
    show_resolved_modules: bool,
    /// `-XshowSettings` as typed.
    #[arg(long, hide = true)]
    show_settings: Option<String>,
}

impl Questions {
    pub fn any(&self) -> bool {
        self.replace_program() || self.version.any() || self.show_resolved_modules || self.show_settings.is_some()
    }

    /// Whether the answers are all there is to do.
    pub fn replace_program(&self) -> bool {
        self.version.replace_program() || self.list_modules || self.describe_module.is_some() || self.validate_modules
    }

    pub fn are_about_modules(&self) -> bool {
        self.list_modules || self.describe_module.is_some() || self.validate_modules || self.show_resolved_modules
    }

    /// The library validates modules as it boots.
    pub fn adjust(&self, options: &mut Options) {
        if self.validate_modules {
            options.properties.push(("jdk.module.validation".into(), "true".into()));
        }
    }

    /// Boots a VM with `boot`, and prints the answers in `java`'s order.
    pub fn boot_and_answer(
        &self,
        options: Options,
        settings: &VmArgs,
        boot: impl FnOnce(Options) -> Result<Vm>,
    ) -> Result<Vm> {
        let sizes = [options.initial_heap, options.max_heap, options.stack_size];
        let vm = boot(options)?;
        if let Some(flag) = &self.show_settings {
            let to_standard_error = JavaValue::Boolean(true);
            let mut arguments = vec![to_standard_error, JavaValue::String(flag.clone())];
            // Zero stands for a size that was not given.
            arguments.extend(sizes.map(|size| JavaValue::Long(size.unwrap_or(0) as i64)));
            let descriptor = if settings.jdk()?.has_modules() {
                "(ZLjava/lang/String;JJJ)V"
            } else {
                let is_server_machine = JavaValue::Boolean(true);
                arguments.push(is_server_machine);
                "(ZLjava/lang/String;JJJZ)V"
            };
            vm.call_static(LAUNCHER, "showSettings", descriptor, &arguments)?;
        }
        if self.show_resolved_modules {
            vm.call_static(LAUNCHER, "showResolvedModules", "()V", &[])?;
        }
        if self.list_modules {
            vm.call_static(LAUNCHER, "listModules", "()V", &[])?;
        } else if let Some(module) = &self.describe_module {
            vm.call_static(LAUNCHER, "describeModule", "(Ljava/lang/String;)V", &[JavaValue::String(module.clone())])?;
        } else {
            self.version.print(&vm, settings)?;
        }
        Ok(vm)
    }
}
