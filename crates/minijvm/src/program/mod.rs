//! The program that a command line names, and running it. `run`, `explain` and `trace` share all of this.

pub mod class_file;
mod measurements;
mod missing;
mod questions;
mod version;

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use minijvm_classpath::Jar;
use minijvm_jdk::{Launch, Options, Vm};
use minijvm_sys::encoding;

use self::measurements::MeasurementArgs;
use self::missing::existing;
use crate::settings::{VmArgs, require_modules};
use crate::{advice, vm_thread};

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
    /// Start a Java agent before the program, and give it the options [also: -javaagent:JAR[=OPTIONS]]
    #[arg(long, value_name = "JAR[=OPTIONS]", value_hint = clap::ValueHint::FilePath)]
    javaagent: Vec<String>,
    #[command(flatten)]
    measurements: MeasurementArgs,
    /// Start the VM and find the main method, but do not run it
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    questions: questions::Questions,
    #[command(flatten)]
    vm: VmArgs,
}

/// A program that is ready to start.
pub struct Program {
    /// As it was typed.
    pub name: String,
    pub options: Options,
    pub launch: Launch,
    arguments: Vec<String>,
    questions: questions::Questions,
    measurements: MeasurementArgs,
    settings: VmArgs,
}

impl ProgramArgs {
    /// Finds the program and checks what can be checked before boot. There is none after `--version`.
    pub fn prepare(self) -> Result<Option<Program>> {
        if self.questions.version.print_without_boot(&self.vm)? {
            return Ok(None);
        }
        let mut options = self.vm.options()?;
        if self.module || self.questions.are_about_modules() {
            require_modules(&self.vm.jdk()?)?;
        }
        self.questions.adjust(&mut options);
        minijvm_agents::install();
        minijvm_agents::prepare_agents(&self.javaagent, &mut options)?;
        if let Some(target) = self.program.first().filter(|_| self.module) {
            let module = target.split_once('/').map_or(&**target, |(module, _)| module);
            options.properties.push(("jdk.module.main".into(), module.into()));
            options.vm_arguments.push(format!("-Djdk.module.main={module}"));
        }
        let Some((target, arguments)) = self.program.split_first().filter(|_| !self.questions.replace_program()) else {
            self.answer_without_program(options)?;
            return Ok(None);
        };
        let launch = self.launch(target, &mut options)?;
        let main = match &launch {
            Launch::Class(name) => name.clone(),
            Launch::Source(_) => {
                let advice =
                    || format!("JDK 8 cannot run a source file; compile it with `javac {target}`, or use a later JDK");
                format!("{} {target}", self.vm.jdk()?.source_launcher().with_context(advice)?)
            }
            _ => target.clone(),
        };
        let command = [&[main], arguments].concat().join(" ");
        options.properties.push(("sun.java.command".into(), command));
        options.dry_run = self.dry_run;
        Ok(Some(Program {
            name: target.clone(),
            measurements: self.measurements,
            options,
            launch,
            arguments: arguments.to_vec(),
            questions: self.questions,
            settings: self.vm,
        }))
    }

    fn answer_without_program(&self, options: Options) -> Result<()> {
        if self.questions.any() {
            let boot = |options| Ok(Vm::boot(options)?);
            vm_thread::run(|| self.questions.boot_and_answer(options, &self.vm, boot).map(drop))?;
        }
        ensure!(
            self.questions.replace_program(),
            "no program to run: name a class file, a class, a source file, -jar FILE or -m MODULE"
        );
        Ok(())
    }

    fn launch(&self, target: &str, options: &mut Options) -> Result<Launch> {
        let path = PathBuf::from(encoding::encode(target));
        if self.jar {
            let jar = Jar::open(&existing(target, options)?, self.vm.jdk()?.version)?;
            ensure!(
                jar.attribute("Main-Class").is_some(),
                "no main manifest attribute: {target} has no Main-Class line that ends with a line break; add one, \
                 or name the class, as in `minijvm -cp {target} Main`"
            );
            options.class_path = vec![path.clone()];
            Ok(Launch::Jar(path))
        } else if self.module {
            Ok(Launch::Module(target.into()))
        } else if self.source.is_some() {
            self.prepare_source_launcher(options);
            Ok(Launch::Source(path))
        } else if target.ends_with(".java") {
            // Without such a file, it may be a class called `java` in a package.
            if !path.exists() && advice::has_class(target, &options.class_path, self.vm.jdk()?.version) {
                return Ok(Launch::Class(target.into()));
            }
            self.prepare_source_launcher(options);
            Ok(Launch::Source(existing(target, options)?))
        } else if target.ends_with(".class") {
            let main = class_file::locate(&existing(target, options)?, &self.vm.jdk()?)?;
            options.class_path.insert(0, main.root);
            Ok(Launch::Class(main.name))
        } else if target.ends_with(".jar") && path.is_file() {
            bail!("{target} is a jar; run it with `minijvm -jar {target}`")
        } else {
            missing::advise_at_exit(target, options);
            Ok(Launch::Class(target.into()))
        }
    }

    /// The source launcher compiles against all default modules, and takes `javac`'s options from the VM's.
    fn prepare_source_launcher(&self, options: &mut Options) {
        options.add_module("ALL-DEFAULT");
        options.properties.extend(self.source.clone().map(|version| ("jdk.internal.javac.source".into(), version)));
        options.vm_arguments.push("--add-modules=ALL-DEFAULT".into());
    }
}

impl Program {
    /// Boots a VM with `boot`, runs the program to its end, and returns its exit code.
    pub fn run(mut self, boot: impl FnOnce(Options) -> Result<Vm> + Send) -> Result<i32> {
        self.measurements.start(&mut self.options, &self.name, matches!(self.launch, Launch::Source(_)))?;
        vm_thread::run(move || {
            let vm = self.questions.boot_and_answer(self.options, &self.settings, boot)?;
            Ok(vm.run_main(&self.launch, &self.arguments))
        })
    }
}
