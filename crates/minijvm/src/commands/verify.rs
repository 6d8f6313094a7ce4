//! `minijvm verify`: links classes eagerly and reports what would fail at run time.

use anyhow::{Result, ensure};
use minijvm_classpath::ClassPath;
use minijvm_explain::aliases::Aliases;
use minijvm_explain::verify::{self, Baseline, Report, verify};
use minijvm_jdk::{Jdk, Options, Vm};

use super::FINDINGS;
use super::criteria::{CriteriaArgs, expect_matches};
use super::input::{Input, InputArgs, Inputs, find_class};
use crate::output::{self, Output, OutputArgs};
use crate::{progress, vm_thread};

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Also exit with code 3 if a class is missing or was not checked
    #[arg(long)]
    strict: bool,
    /// The report's format [default: text]
    #[arg(long, value_enum)]
    format: Option<Format>,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    criteria: CriteriaArgs,
    #[command(flatten)]
    inputs: InputArgs,
}

#[derive(Clone, Copy, PartialEq, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub fn run(args: Args) -> Result<i32> {
    let baseline = args.criteria.baseline(Baseline::parse, &args.output, args.format == Some(Format::Json))?;
    let (only, sources) = (args.criteria.only(), args.criteria.sources()?);
    let Inputs { list, jdk, mut options, unpacked } = args.inputs.read()?;
    let inputs = open(list, &jdk, &mut options).map_err(|error| unpacked.reword(error))?;
    let classes: Vec<_> = inputs.iter().flat_map(|input| &input.names).map(|name| name.replace('/', ".")).collect();
    expect_matches(&only, &classes, "the inputs")?;
    let format = args.output.format(args.format);
    let output = args.output.open(Output::Stdout)?;
    let mut report = link(&inputs, options, jdk.version, &unpacked.aliases).map_err(|error| unpacked.reword(error))?;
    drop(unpacked);

    if let Some(baseline) = &baseline {
        report.compare_with(baseline);
    }
    report.narrow(&only);
    match format {
        Format::Text => output.write_styled(&report.text(&sources))?,
        Format::Json => output.write(&report.json())?,
    }
    let has_gaps = args.strict && report.has_new_gaps();
    if has_gaps {
        output::print_note("error: a class is missing or was not checked, which --strict does not allow");
    }
    Ok(if report.has_new_problems() || has_gaps { FINDINGS } else { 0 })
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
                inputs.push(verify::Input::class_in(origin, name, release)?);
            }
            Input::Module { name, classes } => {
                inputs.push(verify::Input::module(&name, classes, &jdk.image())?);
                options.add_module(&name);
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
