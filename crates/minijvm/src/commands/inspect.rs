//! `minijvm inspect`: shows a class as the VM holds it.

use std::path::Path;

use anyhow::{Context, Result};
use minijvm_jdk::Vm;

use super::FINDINGS;
use crate::output::{Output, OutputArgs};
use crate::program::class_file;
use crate::settings::VmArgs;
use crate::vm_thread;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A class name such as com.example.Main or 'int[]', or a class file
    #[arg(value_name = "CLASS")]
    class: String,
    /// Add the constant pool, and each method's bytecode beside its register form
    #[arg(long)]
    code: bool,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    vm: VmArgs,
}

pub fn run(args: Args) -> Result<i32> {
    let mut options = args.vm.options()?;
    let mut name = args.class;
    if name.ends_with(".class") {
        let located = class_file::locate(Path::new(&name), &args.vm.jdk()?)?;
        options.class_path.insert(0, located.root);
        name = located.name;
    }
    let output = args.output.open(Output::Stdout)?;
    let inspection = vm_thread::run(|| {
        Vm::boot(options)?.enter(|thread| minijvm_explain::inspect::inspect(thread, &name, args.code)).with_context(|| {
            format!(
                "no class {name} in the JDK or on the class path; give its full name, and its folder or jar with -cp"
            )
        })
    })?;
    output.write_styled(&inspection.text)?;
    Ok(if inspection.is_refused { FINDINGS } else { 0 })
}
