//! `minijvm verify`: takes classes through all four stages of verification at once, and runs none of their code.

mod abstract_methods;
mod conflicts;
mod input;
mod references;
mod report;
mod search;
mod services;
mod stages;

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use minijvm_classpath::SourceError;
use minijvm_heap::Handle;
use minijvm_interpreter::{Thread, Thrown};
use minijvm_loader::Loader;

pub use input::Input;
pub use report::{Baseline, Report};

use crate::aliases::Aliases;
use crate::naming::{internal, system_loader};
use abstract_methods::AbstractMethods;
use search::Search;
use stages::Subject;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Unreadable(#[from] SourceError),
    #[error("cannot set up a class loader: {0}")]
    NoLoader(String),
    #[error("the VM ran out of memory; allow it more with -Xmx")]
    OutOfMemory,
    #[error("the JDK cannot read {class} from {place}; its manifest may be damaged, or `ulimit -n` too low")]
    Overlooked { class: String, place: String },
}

struct Verifier<'t> {
    thread: &'t Thread,
    search: &'t Search,
    report: Report,
    abstract_methods: AbstractMethods,
    /// The classes that a loader did not find, with dots.
    absent: BTreeSet<String>,
    ran_out_of_memory: bool,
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
    let search = &Search::open(class_path, inputs, release, aliases)?;
    let mut verifier = Verifier::new(thread, search);
    let no_loader = |Thrown| Error::NoLoader(stages::take_failure(thread).message);
    let application = system_loader(thread).map_err(no_loader)?;
    let application = Loader::of(thread, application.object()).map_err(no_loader)?;
    let mut done = HashSet::new();
    for input in inputs {
        let input_name = &aliases.name_of(&input.path);
        let mut own_loader = None;
        for name in &input.names {
            let bytes = input.read(name)?;
            let is_winner = search.winner(name).is_ok_and(|found| found.is_some_and(|(_, found)| found == bytes));
            let is_hidden = !is_winner && !input.is_module();
            // A class that another of its name hides is verified as if its input came first.
            let loader = match own_loader {
                _ if !is_hidden => application,
                Some(loader) => loader,
                None => *own_loader.insert(new_loader(thread, input.root.iter().chain(class_path)).map_err(no_loader)?),
            };
            if done.insert((loader, name)) {
                verifier.verify_class(Subject { input, input_name, name, loader, is_hidden }, bytes);
            }
            class_done();
        }
    }
    let mut read = HashSet::new();
    for input in inputs {
        if input.is_whole && read.insert(&input.path) {
            verifier.check_services(input, &aliases.name_of(&input.path), application)?;
        }
    }
    verifier.finish(application)
}

impl<'t> Verifier<'t> {
    fn new(thread: &'t Thread, search: &'t Search) -> Self {
        let (report, abstract_methods) = (Report::default(), AbstractMethods::default());
        Verifier { thread, search, report, abstract_methods, absent: BTreeSet::new(), ran_out_of_memory: false }
    }

    fn finish(mut self, application: Loader) -> Result<Report, Error> {
        if self.ran_out_of_memory {
            return Err(Error::OutOfMemory);
        }
        for class in &self.absent {
            self.confirm_absence(class, application)?;
        }
        self.abstract_methods.report(self.thread, &mut self.report);
        self.report.conflicts = self.search.conflicts()?.into_iter().collect();
        self.report.sealed = self.search.split_sealed_packages()?.into_iter().collect();
        let passed_over = self.search.unreadable.iter().map(|why| (None, format!("{why}; it is passed over")));
        self.report.warnings.extend(passed_over);
        Ok(self.report.sorted())
    }

    /// The JDK silently passes over a jar that it cannot open, which must not make its classes pass as missing.
    fn confirm_absence(&self, class: &str, application: Loader) -> Result<(), Error> {
        let Some((place, _)) = self.search.winner(&internal(class))? else { return Ok(()) };
        let is_in_module = is_in_a_modules_package(self.thread, application, class)
            .map_err(|Thrown| Error::NoLoader(stages::take_failure(self.thread).message))?;
        if is_in_module || place.is_implied {
            return Ok(());
        }
        Err(Error::Overlooked { class: class.into(), place: place.name.clone() })
    }
}

/// The application loader looks for such a class in that module alone.
fn is_in_a_modules_package(thread: &Thread, application: Loader, class: &str) -> Result<bool, Thrown> {
    const DESCRIPTOR: &str = "(Ljava/lang/String;)Ljdk/internal/loader/BuiltinClassLoader$LoadedModule;";
    if !application.library().has_modules() {
        return Ok(false);
    }
    let thread = &*thread.scope();
    let arguments = [thread.new_string(class)?.into()];
    let loader = thread.non_null(application.object(thread.mutator()))?;
    Ok(thread.call_method(loader, "findLoadedModule", DESCRIPTOR, &arguments)?.object().is_some())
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
    let parent = Loader::of(thread, system_loader(thread)?.object())?.parent(thread)?;
    let arguments = [urls.into(), parent.object(thread.mutator()).into()];
    let loader =
        thread.construct("java/net/URLClassLoader", "([Ljava/net/URL;Ljava/lang/ClassLoader;)V", &arguments)?;
    Loader::of(thread, Some(loader))
}
