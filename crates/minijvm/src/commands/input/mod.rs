//! The inputs of `check` and `verify`.

mod layout;
mod scratch;
mod unpack;

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use minijvm_classpath::{ClassPath, Image};
use minijvm_explain::naming::spellings;
use minijvm_explain::suggest;
use minijvm_jdk::{Jdk, Options};
use minijvm_sys::{encoding, limits};

use self::layout::Root;
pub use self::unpack::Unpacked;
use crate::advice;
use crate::settings::{VmArgs, jars_matching, searched_paths};

#[derive(clap::Args)]
#[group(skip)]
pub struct InputArgs {
    /// Jars, WARs, folders of classes or of jars, 'lib/*', class files, classes on the class path, or modules of the
    /// JDK. Give their dependencies with -cp
    #[arg(value_name = "INPUT", required = true, value_hint = clap::ValueHint::AnyPath)]
    inputs: Vec<String>,
    #[command(flatten)]
    vm: VmArgs,
}

pub struct Inputs {
    pub list: Vec<Input>,
    pub jdk: Jdk,
    /// Its class path lacks the inputs.
    pub options: Options,
    /// The roots that came out of archives exist for as long as this does.
    pub unpacked: Unpacked,
}

pub enum Input {
    /// What a jar, a WAR, a folder or a wildcard stands for. There is a class in at least one.
    Roots(Vec<Root>),
    ClassFile(PathBuf),
    /// The name of a class on the class path, as it was typed.
    Class(String),
    /// A module of the JDK, and the internal names of its classes.
    Module {
        name: String,
        classes: Vec<String>,
    },
}

impl InputArgs {
    /// The VM's options, without a look at the inputs.
    pub fn options(&self) -> Result<Options> {
        self.vm.options()
    }

    /// As for `java`, a class name is looked up in the working folder if there is no class path.
    pub fn read(&self) -> Result<Inputs> {
        // An application may bring hundreds of jars, and each stays open.
        limits::allow_most_open_files();
        let (jdk, options) = (self.vm.jdk()?, self.vm.options()?);
        let mut inputs = Inputs { list: Vec::new(), jdk, options, unpacked: Unpacked::default() };
        for typed in &self.inputs {
            let input = inputs.interpret(typed).map_err(|error| inputs.unpacked.reword(error))?;
            inputs.list.push(input);
        }
        if inputs.list.iter().any(|input| matches!(input, Input::Class(_))) {
            inputs.options.class_path = searched_paths(&inputs.options.class_path);
        }
        Ok(inputs)
    }
}

impl Inputs {
    fn interpret(&mut self, typed: &str) -> Result<Input> {
        let path = PathBuf::from(encoding::encode(typed));
        let has_ending = |endings: &[&str]| endings.iter().any(|ending| typed.ends_with(ending));
        let roots = if has_ending(&[".java"]) && path.is_file() {
            bail!("{typed} is a source file; compile it with `javac -d classes {typed}`, and name that folder")
        } else if has_ending(&[".class"]) && path.is_file() {
            return Ok(Input::ClassFile(path));
        } else if path.exists() {
            layout::roots(&path, self.jdk.version, &mut self.unpacked)?
        } else if let Some(jars) = jars_matching(typed) {
            layout::roots_of_all(jars, self.jdk.version, &mut self.unpacked)?
        } else if typed == "*" || has_ending(&["/*"]) {
            bail!("{typed} matches no jar; check the folder's name and the working folder")
        } else if typed.contains('/') || has_ending(&[".jar", ".war", ".class", ".java"]) {
            bail!("{typed} does not exist; check the file's name and the working folder")
        } else {
            return self.class_or_module(typed);
        };
        ensure!(
            roots.iter().any(|root| !root.classes.is_empty()),
            "{typed} holds no class files; name what your build compiled, and give mere resources with -cp"
        );
        Ok(Input::Roots(roots))
    }

    /// A class comes before a module of the same name.
    fn class_or_module(&self, typed: &str) -> Result<Input> {
        let class_path = ClassPath::open(searched_paths(&self.options.class_path), self.jdk.version);
        let is_class = spellings(typed).any(|name| !matches!(class_path.find(&name), Ok(None)));
        let classes =
            if is_class || !self.jdk.has_modules() { Vec::new() } else { classes_of_module(&self.jdk, typed)? };
        Ok(if classes.is_empty() { Input::Class(typed.into()) } else { Input::Module { name: typed.into(), classes } })
    }
}

fn classes_of_module(jdk: &Jdk, module: &str) -> Result<Vec<String>> {
    let (image, mut classes) = (Image::open(jdk.image())?, Vec::new());
    for name in image.class_names()? {
        if image.class(&name)?.is_some_and(|(owner, _)| owner == module) {
            classes.push(name);
        }
    }
    classes.sort_unstable();
    Ok(classes)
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
    bail!("{typed} is not a file, a folder, a class on the class path or a JDK module that has classes{question}")
}
