//! The inputs of `check` and `verify`.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use minijvm_explain::naming::spellings;
use minijvm_explain::suggest;
use minijvm_jdk::{Jdk, Options};
use minijvm_loader::source::ClassPath;
use minijvm_sys::encoding;

use crate::advice;
use crate::settings::VmArgs;

#[derive(clap::Args)]
#[group(skip)]
pub struct InputArgs {
    /// Jars, folders, class files, or names of classes on the class path. Give their dependencies with -cp
    #[arg(value_name = "INPUT", required = true, value_hint = clap::ValueHint::AnyPath)]
    inputs: Vec<String>,
    #[command(flatten)]
    vm: VmArgs,
}

impl InputArgs {
    /// The VM's options, without a look at the inputs.
    pub fn options(&self) -> Result<Options> {
        self.vm.options()
    }

    /// As for `java`, a class name is looked up in the working folder if there is no class path.
    pub fn read(&self) -> Result<(Vec<Input>, Jdk, Options)> {
        let (jdk, mut options) = (self.vm.jdk()?, self.vm.options()?);
        let inputs: Vec<_> = self.inputs.iter().map(|typed| Input::of(typed)).collect::<Result<_>>()?;
        if options.class_path.is_empty() && inputs.iter().any(|input| matches!(input, Input::Class(_))) {
            options.class_path.push(".".into());
        }
        Ok((inputs, jdk, options))
    }
}

pub enum Input {
    /// A jar, a folder or a class file.
    File(PathBuf),
    /// The name of a class on the class path.
    Class(String),
}

impl Input {
    fn of(typed: &str) -> Result<Input> {
        let path = PathBuf::from(encoding::encode(typed));
        if typed.ends_with(".java") && path.is_file() {
            bail!("{typed} is a source file; compile it with `javac -d classes {typed}`, and name that folder")
        } else if path.exists() {
            Ok(Input::File(path))
        } else if typed.contains('/') || [".jar", ".class", ".java"].iter().any(|end| typed.ends_with(end)) {
            bail!("{typed} does not exist; check the file's name and the working folder")
        } else {
            Ok(Input::Class(typed.to_owned()))
        }
    }
}

/// The internal name of the class that `typed` names, and the jar or folder that holds it. `paths` are the class path's.
pub fn find_class<'a>(
    class_path: &'a ClassPath,
    typed: &str,
    paths: &[PathBuf],
    release: u32,
) -> Result<(String, &'a Path)> {
    for name in spellings(typed) {
        if let Some(found) = class_path.find(&name)? {
            return Ok((name, found.origin));
        }
    }
    let similar = advice::classes(typed, paths, release);
    let question = suggest::question(&similar).map(|question| format!("; {question}")).unwrap_or_default();
    bail!("{typed} is not a file, a folder or a class on the class path{question}")
}
