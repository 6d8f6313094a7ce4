//! `--version` and its three kin, which differ in their stream and in whether the program then runs.

use anyhow::Result;

use crate::output::Output;
use crate::settings::VmArgs;

const OWN_VERSION: &str = concat!("minijvm ", env!("CARGO_PKG_VERSION"));

#[derive(clap::Args)]
#[group(skip)]
pub struct VersionArgs {
    /// Print the versions of minijvm and of the JDK
    #[arg(short = 'V', long)]
    version: bool,
    #[arg(long, hide = true)]
    show_version: bool,
    #[arg(long, hide = true)]
    version_on_stderr: bool,
    #[arg(long, hide = true)]
    show_version_on_stderr: bool,
}

impl VersionArgs {
    /// Whether printing the versions is all there is to do.
    pub fn replace_program(&self) -> bool {
        self.version || self.version_on_stderr
    }

    /// Prints the versions if asked to.
    pub fn print(&self, vm: &VmArgs) -> Result<()> {
        if self.version || self.show_version {
            let library = match vm.jdk() {
                Ok(jdk) => format!("JDK {} at {}", jdk.full_version, jdk.home.display()),
                Err(error) => error.to_string(),
            };
            Output::Stdout.write(&format!("{OWN_VERSION}\n{library}\n"))?;
        }
        if self.version_on_stderr || self.show_version_on_stderr {
            // Start scripts and build tools read the quoted Java version from the first line.
            let jdk = vm.jdk()?;
            let (version, home) = (jdk.full_version, jdk.home.display());
            Output::Stderr.write(&format!("openjdk version \"{version}\"\n{OWN_VERSION} on the JDK at {home}\n"))?;
        }
        Ok(())
    }
}
