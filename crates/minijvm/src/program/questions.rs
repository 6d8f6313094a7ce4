//! The flags that ask about the JDK, which build tools use to probe one. The JDK's own launcher words the answers.

use anyhow::Result;
use minijvm_jdk::{JavaValue, Vm};

const LAUNCHER: &str = "sun.launcher.LauncherHelper";

#[derive(clap::Args)]
#[group(skip)]
pub struct Questions {
    /// List the observable modules, and exit
    #[arg(long, help_heading = "Module options")]
    list_modules: bool,
    /// Print what a module requires and exports, and exit [also: -d]
    #[arg(long, value_name = "MODULE", help_heading = "Module options")]
    describe_module: Option<String>,
    /// `-XshowSettings` as typed.
    #[arg(long, hide = true)]
    show_settings: Option<String>,
}

impl Questions {
    pub fn any(&self) -> bool {
        self.replace_program() || self.show_settings.is_some()
    }

    /// Whether the answers are all there is to do.
    pub fn replace_program(&self) -> bool {
        self.list_modules || self.describe_module.is_some()
    }

    pub fn answer(&self, vm: &Vm) -> Result<()> {
        if let Some(flag) = &self.show_settings {
            // With no sizes given, the launcher asks the VM for the heap's.
            let (to_standard_error, unset) = (JavaValue::Boolean(true), JavaValue::Long(0));
            let arguments = [to_standard_error, JavaValue::String(flag.clone()), unset.clone(), unset.clone(), unset];
            vm.call_static(LAUNCHER, "showSettings", "(ZLjava/lang/String;JJJ)V", &arguments)?;
        }
        if self.list_modules {
            vm.call_static(LAUNCHER, "listModules", "()V", &[])?;
        } else if let Some(module) = &self.describe_module {
            vm.call_static(LAUNCHER, "describeModule", "(Ljava/lang/String;)V", &[JavaValue::String(module.clone())])?;
        }
        Ok(())
    }
}
