//! The module system's options. The JDK reads them from system properties while it boots.

use anyhow::{Result, ensure};
use minijvm_jdk::Jdk;

use crate::output::{self, LauncherError};

#[derive(clap::Args)]
#[group(skip)]
#[command(next_help_heading = "Module options")]
pub struct ModuleArgs {
    /// Modules, or folders of modules, joined by `:`
    #[arg(short = 'p', long, value_name = "PATH", value_hint = clap::ValueHint::AnyPath)]
    module_path: Option<String>,
    /// Resolve these root modules too
    #[arg(long, value_name = "MODULE,...")]
    add_modules: Vec<String>,
    /// Open a package to deep reflection
    #[arg(long, value_name = "MODULE/PACKAGE=TARGET")]
    add_opens: Vec<String>,
    /// Export a package
    #[arg(long, value_name = "MODULE/PACKAGE=TARGET")]
    add_exports: Vec<String>,
    /// Let a module read another
    #[arg(long, value_name = "MODULE=TARGET")]
    add_reads: Vec<String>,
    /// Add or replace classes in a module
    #[arg(long, value_name = "MODULE=PATH")]
    patch_module: Vec<String>,
    /// Observe only these modules
    #[arg(long, value_name = "MODULE,...")]
    limit_modules: Option<String>,
    /// Replace upgradeable modules of the JDK
    #[arg(long, value_name = "PATH")]
    upgrade_module_path: Option<String>,
    /// Let these modules call restricted methods
    #[arg(long, value_name = "MODULE,...")]
    enable_native_access: Vec<String>,
    #[arg(long, hide = true)]
    illegal_native_access: Option<String>,
    #[arg(long, hide = true)]
    sun_misc_unsafe_memory_access: Option<String>,
    #[arg(long, hide = true)]
    show_module_resolution: bool,
    /// Has had no effect since JDK 17.
    #[arg(long, hide = true)]
    illegal_access: Option<String>,
}

pub fn require_modules(jdk: &Jdk) -> Result<()> {
    let message = format!("JDK {} has no modules; leave out the module options, or use a later JDK", jdk.version);
    ensure!(jdk.has_modules(), LauncherError(message));
    Ok(())
}

impl ModuleArgs {
    pub fn properties(&self, jdk: &Jdk) -> Result<Vec<(String, String)>> {
        self.check(jdk)?;
        let illegal_access = self.illegal_access.clone().filter(|_| jdk.has_illegal_access_option());
        let shows_resolution = self.show_module_resolution.then(|| "true".into());
        let single = [
            ("jdk.module.path", &self.module_path),
            ("jdk.module.illegalAccess", &illegal_access),
            ("jdk.module.limitmods", &self.limit_modules),
            ("jdk.module.upgrade.path", &self.upgrade_module_path),
            ("jdk.module.illegal.native.access", &self.illegal_native_access),
            ("jdk.module.showModuleResolution", &shows_resolution),
            ("sun.misc.unsafe.memory.access", &self.sun_misc_unsafe_memory_access),
        ];
        let numbered = [
            ("addmods", &self.add_modules),
            ("addopens", &self.add_opens),
            ("addexports", &self.add_exports),
            ("addreads", &self.add_reads),
            ("patch", &self.patch_module),
            ("enable.native.access", &self.enable_native_access),
        ];
        let mut properties: Vec<_> =
            single.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value.clone()?))).collect();
        for (name, values) in numbered {
            for (index, value) in values.iter().enumerate() {
                properties.push((format!("jdk.module.{name}.{index}"), value.clone()));
            }
        }
        if !properties.is_empty() {
            require_modules(jdk)?;
        }
        Ok(properties)
    }

    /// What HotSpot objects to itself, in its words. The library checks the rest as it boots.
    fn check(&self, jdk: &Jdk) -> Result<()> {
        if let Some(mode) = self.illegal_access.as_ref().filter(|_| !jdk.has_illegal_access_option()) {
            require_modules(jdk)?;
            output::warn(&format!("Ignoring option --illegal-access={mode}; open each package with --add-opens"));
        }
        for patch in &self.patch_module {
            ensure!(patch.contains('='), "Missing '=' in --patch-module specification: write {patch}=PATH");
        }
        let base_patches = self.patch_module.iter().filter(|patch| patch.starts_with("java.base="));
        ensure!(
            base_patches.count() < 2,
            "Cannot specify java.base more than once to --patch-module; join paths with `:`"
        );
        Ok(())
    }
}
