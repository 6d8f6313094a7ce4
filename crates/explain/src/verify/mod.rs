//! `minijvm verify`: takes classes through all four stages of verification at once, and runs none of their code.

mod abstract_methods;
mod input;
mod references;
mod report;
mod stages;

use std::collections::HashSet;
use std::path::PathBuf;

use minijvm_heap::Handle;
use minijvm_interpreter::{Thread, Thrown};
use minijvm_loader::Loader;
use minijvm_loader::source::{ClassPath, SourceError};

pub use input::Input;
pub use report::Report;

use crate::aliases::Aliases;
use crate::naming::built_in_loader;
use abstract_methods::AbstractMethods;
use stages::Subject;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Unreadable(#[from] SourceError),
    #[error("cannot set up a class loader: {0}")]
    NoLoader(String),
}

struct Verifier<'t> {
    thread: &'t Thread,
    report: Report,
    abstract_methods: AbstractMethods,
}

/// Verifies the inputs on a VM that was booted with `class_path`, which has their roots. `release` is the JDK's.
pub fn verify(
    thread: &Thread,
    inputs: &[Input],
    class_path: &[PathBuf],
    release: u32,
    aliases: &Aliases,
    mut class_done: impl FnMut(),
) -> Result<Report, Error> {
    let mut verifier = Verifier { thread, report: Report::default(), abstract_methods: AbstractMethods::default() };
    let no_loader = |Thrown| Error::NoLoader(stages::take_failure(thread).message);
    let application = built_in_loader(thread, "getSystemClassLoader").map_err(no_loader)?;
    let application = Loader::of(thread, application.object()).map_err(no_loader)?;
    let visible = ClassPath::open(class_path, release);
    let mut done = HashSet::new();
    for input in inputs {
        let input_name = &aliases.name_of(&input.path);
        let mut own_loader = None;
        for name in &input.names {
            let bytes = input.read(name)?;
            let is_visible = visible.find(name).is_ok_and(|found| found.is_some_and(|found| found.bytes == bytes));
            // A class that another of its name hides is verified as if its input came first.
            let loader = match own_loader {
                _ if is_visible || input.is_module() => application,
                Some(loader) => loader,
                None => *own_loader.insert(new_loader(thread, input.root.iter().chain(class_path)).map_err(no_loader)?),
            };
            if done.insert((loader, name)) {
                verifier.verify_class(Subject { input, input_name, name, loader }, bytes);
            }
            class_done();
        }
    }
    verifier.abstract_methods.report(thread, &mut verifier.report);
    Ok(verifier.report.sorted())
}

/// A `URLClassLoader` beside the application loader. It lives as long as the current handle scope.
fn new_loader<'a>(thread: &Thread, paths: impl Iterator<Item = &'a PathBuf>) -> Result<Loader, Thrown> {
    let url = |path: &PathBuf| -> Result<Option<Handle>, Thrown> {
        let path = thread.new_string(&path.to_string_lossy())?;
        let file = thread.construct("java/io/File", "(Ljava/lang/String;)V", &[path.into()])?;
        let uri = thread.non_null(thread.call_method(file, "toURI", "()Ljava/net/URI;", &[])?.object())?;
        Ok(thread.call_method(uri, "toURL", "()Ljava/net/URL;", &[])?.object())
    };
    let urls = paths.map(url).collect::<Result<Vec<_>, _>>()?;
    let urls = thread.new_object_array(thread.boot_class("java/net/URL")?, &urls)?;
    let arguments = [urls.into(), built_in_loader(thread, "getPlatformClassLoader")?];
    let loader =
        thread.construct("java/net/URLClassLoader", "([Ljava/net/URL;Ljava/lang/ClassLoader;)V", &arguments)?;
    Loader::of(thread, Some(loader))
}
