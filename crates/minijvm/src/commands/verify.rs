//! `minijvm verify`: links classes eagerly and reports what would fail at run time.

use anyhow::{Result, ensure};
use minijvm_explain::aliases::Aliases;
use minijvm_explain::verify::{self, Report, verify};
use minijvm_jdk::{Jdk, Options, Vm};
use minijvm_loader::source::ClassPath;

use super::FINDINGS;
use super::input::{Input, InputArgs, Inputs, find_class};
use crate::output::{Output, OutputArgs};
use crate::{progress, vm_thread};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// The report's format [default: text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    inputs: InputArgs,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub fn run(args: Args) -> Result<i32> {
    let Inputs { list, jdk, mut options, unpacked } = args.inputs.read()?;
    let inputs = open(list, &jdk, &mut options).map_err(|error| unpacked.reword(error))?;
    let format = args.output.format(args.format);
    let output = args.output.open(Output::Stdout)?;
    let report = link(&inputs, options, jdk.version, &unpacked.aliases).map_err(|error| unpacked.reword(error))?;
    drop(unpacked);
    match format {
        Format::Text => output.write_styled(&report.text())?,
        Format::Json => output.write(&report.json())?,
    }
    Ok(if report.has_problems() { FINDINGS } else { 0 })
}

/// Opens the inputs, and has `options` make them loadable.
fn open(list: Vec<Input>, jdk: &Jdk, options: &mut Options) -> Result<Vec<verify::Input>> {
    let (mut inputs, mut roots, release) = (Vec::new(), Vec::new(), jdk.version);
    for input in list {
        match input {
            Input::Roots(parts) => {
                for part in parts {
                    inputs.push(verify::Input::classes_in(&part.path, part.classes, release)?);
                    roots.push(part.path);
                }
            }
            Input::ClassFile(path) => {
                let input = verify::Input::class_file(&path)?;
                roots.extend(input.root.clone());
                inputs.push(input);
            }
            Input::Class(typed) => {
                let class_path = ClassPath::open(&options.class_path, release);
                let (name, origin) = find_class(&class_path, &typed, &options.class_path, release)?;
                inputs.push(verify::Input::classes_in(origin, vec![name], release)?);
            }
            Input::Module { name, classes } => {
                inputs.push(verify::Input::module(&name, classes, &jdk.image())?);
                add_module(options, name);
            }
        }
    }
    ensure!(inputs.iter().any(|input| !input.names.is_empty()), "a module descriptor holds no class; name its folder");
    roots.dedup();
    for root in &roots {
        let shown = root.display().to_string();
        ensure!(!shown.contains(':'), "{shown} cannot be on a class path, because its name has a `:`; rename it");
    }
    options.class_path.splice(..0, roots);
    Ok(inputs)
}

/// Does what `--add-modules` does: the JDK resolves some of its modules only on request.
fn add_module(options: &mut Options, module: String) {
    const PROPERTY: &str = "jdk.module.addmods.";
    let count = options.properties.iter().filter(|(name, _)| name.starts_with(PROPERTY)).count();
    options.properties.push((format!("{PROPERTY}{count}"), module));
}

fn link(inputs: &[verify::Input], mut options: Options, release: u32, aliases: &Aliases) -> Result<Report> {
    // The inputs' own loader would be their code.
    options.properties.retain(|(name, _)| name != "java.system.class.loader");
    // There is no shutdown hook to run, and a signal must remove what was unpacked.
    options.reduce_signals = true;
    let class_path = options.class_path.clone();
    vm_thread::run(|| {
        let bar = progress::bar("verifying", inputs.iter().map(|input| input.names.len()).sum());
        Ok(Vm::boot(options)?.enter(|thread| verify(thread, inputs, &class_path, release, aliases, || bar.inc(1)))?)
    })
}
