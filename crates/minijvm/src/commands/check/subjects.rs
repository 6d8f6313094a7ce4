//! From the inputs of `check` to the classes that it touches.

use anyhow::{Result, bail};
use minijvm_classpath::{ClassPath, Image};
use minijvm_explain::check::{Check, ClassFiles};
use minijvm_jdk::{Jdk, Options};

use crate::commands::input::{Input, InputArgs, Inputs, Unpacked, find_class};
use crate::program::class_file;

pub struct Subjects {
    /// The internal names of the classes in the inputs' jars and folders, but for an application's libraries.
    classes: Vec<String>,
    /// The classes that are named one by one, as they were typed.
    named: Vec<String>,
    /// The modules of the JDK among the inputs.
    modules: Vec<String>,
    pub jdk: Jdk,
    /// Its class path starts with the inputs.
    pub options: Options,
    /// The temporary files on that class path, which go when this is dropped, and what a report calls them.
    pub unpacked: Unpacked,
}

pub fn read(args: &InputArgs) -> Result<Subjects> {
    let Inputs { list, jdk, options, unpacked } = args.read()?;
    let mut subjects = Subjects { classes: Vec::new(), named: Vec::new(), modules: Vec::new(), jdk, options, unpacked };
    let mut paths = Vec::new();
    for input in list {
        match input {
            Input::Roots(roots) => {
                paths.extend(roots.iter().map(|root| root.path.clone()));
                subjects.classes.extend(roots.into_iter().filter(|it| !it.is_dependency).flat_map(|it| it.classes));
            }
            Input::ClassFile(path) => {
                let located = class_file::locate(&path, &subjects.jdk)?;
                paths.push(located.root);
                subjects.named.push(located.name);
            }
            Input::Class(name) => subjects.named.push(name),
            Input::Module { name, classes } => {
                subjects.modules.push(name);
                subjects.classes.extend(classes);
            }
        }
    }
    subjects.options.class_path.splice(0..0, paths);
    Ok(subjects)
}

impl Subjects {
    pub fn plan(&self) -> Result<Check> {
        self.read_classes().map_err(|error| self.unpacked.reword(error))
    }

    fn read_classes(&self) -> Result<Check> {
        let (paths, release) = (&self.options.class_path, self.jdk.version);
        let class_path = &ClassPath::open(paths, release);
        let mut names = self.classes.clone();
        for class in &self.named {
            names.push(find_class(class_path, class, paths, release)?.0);
        }
        names.sort_unstable();
        names.dedup();
        let modules =
            if self.modules.is_empty() { None } else { Some((Image::open(self.jdk.image())?, &self.modules[..])) };
        let check = Check::plan(&ClassFiles { class_path, modules }, &names)?;
        // Otherwise the wrong folder would pass as free of hazards.
        if let Some(first) = check.unreadable().first()
            && check.unreadable().len() >= names.len()
        {
            bail!("no class can be checked, such as {}: {}", first.class, first.reason);
        }
        Ok(check)
    }
}
