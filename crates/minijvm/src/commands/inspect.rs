//! `minijvm inspect`: shows a class as the VM holds it.

use std::path::PathBuf;

use anyhow::{Result, bail};
use minijvm_explain::suggest;
use minijvm_interpreter::Thread;
use minijvm_jdk::{Jdk, Vm};
use minijvm_study::inspect::inspect;
use minijvm_sys::encoding;

use super::FINDINGS;
use crate::output::{Output, OutputArgs};
use crate::program::class_file;
use crate::settings::VmArgs;
use crate::{advice, vm_thread};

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
        let located = class_file::locate(encoding::encode(&name).as_ref(), &args.vm.jdk()?)?;
        options.class_path.insert(0, located.root);
        name = located.name;
    }
    args.output.expect_text(|_| false);
    let output = args.output.open(Output::Stdout)?;
    let class_path = options.class_path.clone();
    let inspection = vm_thread::run(|| {
        Vm::boot(options)?.enter(|thread| match inspect(thread, &name, args.code) {
            Some(inspection) => Ok(inspection),
            None => {
                let advice = advice(thread, &name, &class_path, &args.vm.jdk()?)?;
                bail!("no class {name} in the JDK or on the class path; {advice}")
            }
        })
    })?;
    output.write_styled(&inspection.text)?;
    Ok(if inspection.is_refused { FINDINGS } else { 0 })
}

fn advice(thread: &Thread, typed: &str, class_path: &[PathBuf], jdk: &Jdk) -> Result<String> {
    if typed.ends_with(".java") {
        return Ok("compile a source file first, and name its class file".into());
    }
    if typed.ends_with(".jar") {
        return Ok(format!("name one class, as in `minijvm inspect -cp {typed} CLASS`"));
    }
    let element = typed.trim_end_matches("[]");
    let mut similar = advice::classes(element, class_path, jdk.version);
    similar.retain(|name| element == typed || !name.ends_with(".class"));
    if similar.is_empty() {
        // Whoever wants one of the JDK's internal classes knows its package.
        let is_likely = |name: &String| element.contains('.') || name.starts_with("java");
        similar = suggest::classes(element, jdk.class_names()?.into_iter().filter(is_likely));
        similar.truncate(suggest::MOST_OFFERED);
        // Its module may not be resolved.
        similar.retain(|name| inspect(thread, name, false).is_some());
    }
    let names: Vec<_> = similar.into_iter().map(|name| name + &typed[element.len()..]).collect();
    Ok(suggest::question(&names).unwrap_or("give its full name, and its folder or jar with -cp".into()))
}
