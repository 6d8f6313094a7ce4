//! Advice for a program that is not where the command line says.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, Result, bail};
use minijvm_explain::suggest;
use minijvm_jdk::{Jdk, Options};
use minijvm_sys::encoding;

use crate::{advice, output};

struct Wanted {
    class: String,
    class_path: Vec<PathBuf>,
    java_home: Option<PathBuf>,
}

/// The JDK's launcher ends the process when it finds no main class, so the advice must come from an exit hook.
pub fn advise_at_exit(class: &str, options: &Options) {
    static WANTED: OnceLock<Wanted> = OnceLock::new();
    let (class_path, java_home) = (options.class_path.clone(), options.java_home.clone());
    WANTED.get_or_init(|| Wanted { class: class.into(), class_path, java_home });
    minijvm_jdk::on_exit(|_, code| {
        if code == 1
            && !minijvm_jdk::has_found_main()
            && let Some(advice) = WANTED.wait().advice()
        {
            output::print_note(&format!("hint: {advice}"));
        }
        code
    });
}

impl Wanted {
    fn advice(&self) -> Option<String> {
        let release = Jdk::find(self.java_home.as_deref()).ok()?.version;
        if advice::has_class(&self.class, &self.class_path, release) {
            return None;
        }
        let source = format!("{}.java", self.class);
        let has_source = Path::new(&encoding::encode(&source)).is_file();
        let is_a_word = self.class.chars().all(|letter| letter.is_ascii_lowercase());
        let subcommand =
            suggest::nearest(&self.class, advice::SUBCOMMANDS).filter(|name| is_a_word && *name != self.class);
        suggest::question(&advice::main_classes(&self.class, &self.class_path, release))
            .or_else(|| has_source.then(|| format!("did you mean {source}?")))
            .or_else(|| subcommand.map(|name| format!("did you mean the subcommand `minijvm {name}`?")))
    }
}

/// The file that `typed` names, if it exists.
pub fn existing(typed: &str, options: &Options) -> Result<PathBuf> {
    let path = PathBuf::from(encoding::encode(typed));
    if path.try_exists().with_context(|| format!("cannot read {typed}"))? {
        return Ok(path);
    }
    if let Some(stem) = typed.strip_suffix(".class") {
        let release = Jdk::find(options.java_home.as_deref())?.version;
        if advice::has_class(stem, &options.class_path, release) {
            bail!("{typed} does not exist; to run a class on the class path, leave out `.class`: {stem}");
        }
        if let Some(question) = suggest::question(&advice::main_classes(stem, &options.class_path, release)) {
            bail!("{typed} does not exist; {question}");
        }
        if path.with_extension("java").is_file() {
            bail!("{typed} does not exist; compile it first with `javac {stem}.java`, or run {stem}.java");
        }
    }
    bail!("{typed} does not exist; check the file's name and the working folder")
}
