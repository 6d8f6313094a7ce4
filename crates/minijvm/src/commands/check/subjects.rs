//! From the inputs of `check` to the classes that it touches.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use minijvm_explain::check::Check;
use minijvm_jdk::{Jdk, Options};
use minijvm_loader::source::{ClassPath, Entry};

use crate::commands::input::{Input, InputArgs, find_class};
use crate::program::class_file;

pub struct Subjects {
    inputs: Vec<Source>,
    jdk: Jdk,
    /// Its class path starts with the inputs.
    pub options: Options,
}

/// The classes of one input: the folder or jar that it adds to the class path, and the one class that it names.
struct Source {
    root: Option<PathBuf>,
    class: Option<String>,
}

pub fn read(args: &InputArgs) -> Result<Subjects> {
    let (inputs, jdk, mut options) = args.read()?;
    let inputs: Vec<_> = inputs.into_iter().map(|input| Source::of(input, &jdk)).collect::<Result<_>>()?;
    options.class_path.splice(0..0, inputs.iter().filter_map(|input| input.root.clone()));
    Ok(Subjects { inputs, jdk, options })
}

impl Source {
    fn of(input: Input, jdk: &Jdk) -> Result<Source> {
        Ok(match input {
            Input::File(path) if path.is_file() && path.extension().is_some_and(|it| it == "class") => {
                let located = class_file::locate(&path, jdk)?;
                Source { root: Some(located.root), class: Some(located.name) }
            }
            Input::File(path) => Source { root: Some(path), class: None },
            Input::Class(name) => Source { root: None, class: Some(name) },
        })
    }
}

impl Subjects {
    pub fn plan(&self) -> Result<Check> {
        let (inputs, paths, jdk) = (&self.inputs, &self.options.class_path, &self.jdk);
        let class_path = &ClassPath::open(paths, jdk.version);
        let mut names = Vec::new();
        for input in inputs {
            if let Some(class) = &input.class {
                names.push(find_class(class_path, class, paths, jdk.version)?.0);
            } else if let Some(root) = &input.root {
                let classes = Entry::open(root, jdk.version)?.class_names()?;
                ensure!(!classes.is_empty(), "{} holds no class files", root.display());
                names.extend(classes);
            }
        }
        names.sort_unstable();
        names.dedup();
        let check = Check::plan(class_path, &names)?;
        // Otherwise the wrong folder would pass as free of hazards.
        if let unreadable @ [first, ..] = check.unreadable() {
            ensure!(
                unreadable.len() < names.len(),
                "no class can be checked, such as {}: {}",
                first.class,
                first.reason
            );
        }
        Ok(check)
    }
}
