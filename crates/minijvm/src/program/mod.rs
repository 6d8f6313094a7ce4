//! The program that a command line names, and running it. `run` and `explain` share all of this.

pub mod class_file;
mod questions;
mod version;

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use minijvm_jdk::{Launch, Options, Vm};
use minijvm_loader::source::Jar;

use crate::settings::VmArgs;
use crate::{statistics, vm_thread};

#[derive(clap::Args)]
#[group(skip)]
pub struct ProgramArgs {
    /// A class file, class name or source file, then the program's own arguments
    #[arg(value_name = "PROGRAM", value_hint = clap::ValueHint::FilePath)]
    program: Vec<String>,
    /// PROGRAM is a jar whose manifest names the main class [also: -jar]
    #[arg(long, conflicts_with = "module")]
    jar: bool,
    /// PROGRAM is a module, or module/class
    #[arg(short, long)]
    module: bool,
    /// PROGRAM is a source file in this version of the language
    #[arg(long, value_name = "VERSION", conflicts_with_all = ["jar", "module"])]
    source: Option<String>,
    /// At exit, print instructions by kind, the hottest methods, classes loaded and collections
    #[arg(long)]
    stats: bool,
    #[command(flatten)]
    version: version::VersionArgs,
    #[command(flatten)]
    vm: VmArgs,
    #[command(flatten)]
    questions: questions::Questions,
}

/// A program that is ready to start.
pub struct Program {
    pub options: Options,
    pub launch: Launch,
    pub arguments: Vec<String>,
    questions: questions::Questions,
}

impl ProgramArgs {
    /// Finds the program and checks what can be checked before boot. There is none after `--version`.
    pub fn prepare(self) -> Result<Option<Program>> {
        let mut options = self.vm.options()?;
        if self.version.replace_program() || self.questions.replace_program() {
            if self.questions.any() {
                vm_thread::run(|| self.questions.answer(&Vm::boot(options)?))?;
            }
            return self.version.print(&self.vm).map(|()| None);
        }
        self.version.print(&self.vm)?;
        let Some((target, arguments)) = self.program.split_first() else {
            bail!("no program to run: name a class file, a class, a source file, -jar FILE or -m MODULE");
        };
        let launch = self.launch(target, &mut options)?;
        let main = if let Launch::Class(name) = &launch { name } else { target };
        let command = [main].into_iter().chain(arguments).map(String::as_str).collect::<Vec<_>>().join(" ");
        options.properties.insert(0, ("sun.java.command".into(), command));
        options.stats = self.stats;
        Ok(Some(Program { options, launch, arguments: arguments.to_vec(), questions: self.questions }))
    }

    fn launch(&self, target: &str, options: &mut Options) -> Result<Launch> {
        let path = Path::new(target);
        if self.jar {
            let jar = Jar::open(existing(path)?, self.vm.jdk()?.version)?;
            ensure!(
                jar.attribute("Main-Class").is_some(),
                "no main manifest attribute: {target} has no Main-Class line that ends with a line break; add one, \
                 or name the class, as in `minijvm -cp {target} Main`"
            );
            ensure!(
                jar.attribute("Launcher-Agent-Class").is_none(),
                "Launcher-Agent-Class, in the manifest of {target}, is not supported: minijvm has no agent interface; \
                 to run without the agent, name the class, as in `minijvm -cp {target} Main`"
            );
            options.class_path = vec![path.into()];
            Ok(Launch::Jar(path.into()))
        } else if self.module {
            let module = target.split_once('/').map_or(target, |(module, _)| module);
            options.properties.push(("jdk.module.main".into(), module.into()));
            Ok(Launch::Module(target.into()))
        } else if self.source.is_some() || target.ends_with(".java") {
            self.prepare_source_launcher(options);
            Ok(Launch::Source(existing(path)?.into()))
        } else if target.ends_with(".class") {
            let main = class_file::locate(existing(path)?, &self.vm.jdk()?)?;
            options.class_path.insert(0, main.root);
            Ok(Launch::Class(main.name))
        } else if target.ends_with(".jar") && path.is_file() {
            bail!("{target} is a jar; run it with `minijvm -jar {target}`")
        } else {
            Ok(Launch::Class(target.into()))
        }
    }

    /// The source launcher compiles against all default modules, and takes `javac`'s options from the VM's.
    fn prepare_source_launcher(&self, options: &mut Options) {
        let added = options.properties.iter().filter(|(name, _)| name.starts_with("jdk.module.addmods.")).count();
        options.properties.push((format!("jdk.module.addmods.{added}"), "ALL-DEFAULT".into()));
        options.properties.extend(self.source.clone().map(|version| ("jdk.internal.javac.source".into(), version)));
        options.vm_arguments.push("--add-modules=ALL-DEFAULT".into());
    }
}

impl Program {
    /// Boots a VM with `boot`, runs the program to its end, and returns its exit code.
    pub fn run(self, boot: impl FnOnce(Options) -> Result<Vm> + Send) -> Result<i32> {
        if self.options.stats {
            minijvm_jdk::on_exit(statistics::print);
        }
        vm_thread::run(move || {
            let vm = boot(self.options)?;
            self.questions.answer(&vm)?;
            Ok(vm.run_main(&self.launch, &self.arguments))
        })
    }
}

fn existing(path: &Path) -> Result<&Path> {
    let exists = path.try_exists().with_context(|| format!("cannot read {}", path.display()))?;
    let source = path.with_extension("java");
    match exists {
        true => Ok(path),
        false if source.exists() => {
            bail!("{} does not exist; compile it first with `javac {}`", path.display(), source.display())
        }
        false => bail!("{} does not exist; check the file's name and the working folder", path.display()),
    }
}
