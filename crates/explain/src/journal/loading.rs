//! Loaders, their names, and who was asked for which class.

use std::collections::HashMap;

use super::{Journal, LoaderId, ThreadId};
use crate::report::loading::{Ask, LoadedClass, LoaderEntry, Loading};

pub struct LoaderRecord {
    /// Not unique.
    pub name: String,
    pub class: Option<String>,
    pub parent: Option<LoaderId>,
}

pub(super) type Loaders = Vec<LoaderRecord>;

/// A call of `loadClass` or `findClass`.
#[derive(Clone, Copy, PartialEq)]
pub struct Delegation {
    pub loader: LoaderId,
    pub method: &'static str,
}

/// The calls for one class name that one outermost call has led to.
pub(super) struct Request {
    name: String,
    depth: usize,
    steps: Vec<Delegation>,
}

/// The distinct requests that have ended, by class name.
pub(super) type Requests = HashMap<String, Vec<Vec<Delegation>>>;

impl Journal {
    pub fn add_loader(&mut self, loader: LoaderRecord) -> LoaderId {
        self.loaders.push(loader);
        LoaderId(self.loaders.len() - 1)
    }

    /// A loader is asked for `name`, inside `depth` other such calls. Returns go unseen, but a call that is no deeper
    /// than a request's first shows that the request has ended.
    pub fn ask(&mut self, thread: ThreadId, depth: usize, name: String, step: Delegation) {
        let open = &mut self.threads[thread.0].requests;
        while let Some(ended) = open.pop_if(|request| request.depth >= depth) {
            ended.file_in(&mut self.requests);
        }
        match open.last_mut().filter(|request| request.name == name) {
            Some(request) if request.steps.last() == Some(&step) => {}
            Some(request) => request.steps.push(step),
            None => open.push(Request { name, depth, steps: vec![step] }),
        }
    }

    pub fn loader_name(&self, loader: LoaderId) -> String {
        self.loader_names().swap_remove(loader.0)
    }

    /// Loaders that share a name are numbered in the order of their first use, which is the same in every run.
    pub(super) fn loader_names(&self) -> Vec<String> {
        let mut seen: HashMap<&str, usize> = HashMap::new();
        let names =
            self.loaders.iter().map(|loader| match seen.entry(&loader.name).and_modify(|n| *n += 1).or_insert(1) {
                1 => loader.name.clone(),
                number => format!("{}#{number}", loader.name),
            });
        names.collect()
    }

    pub fn loading(&self, with_jdk: bool) -> Loading {
        let names = self.loader_names();
        let mut requests = self.requests.clone();
        self.threads.iter().flat_map(|thread| &thread.requests).for_each(|open| open.file_in(&mut requests));

        let mut definers: HashMap<&str, Vec<LoaderId>> = HashMap::new();
        let mut counts = vec![0; self.loaders.len()];
        for class in &self.classes {
            definers.entry(&class.name).or_default().push(class.loader);
            counts[class.loader.0] += 1;
        }
        let classes = self.classes.iter().filter(|class| with_jdk || class.is_users).map(|class| {
            // Delegation stops when a loader has the class, so of the copies of a class, a request found the one
            // whose loader was asked last.
            let definers = &definers[class.name.as_str()];
            let led_here = |steps: &&Vec<Delegation>| {
                steps
                    .iter()
                    .rfind(|step| definers.contains(&step.loader))
                    .is_some_and(|step| step.loader == class.loader)
            };
            let ask = |step: &Delegation| Ask { loader: names[step.loader.0].clone(), method: step.method };
            let requests = requests.get(&class.name).into_iter().flatten().filter(led_here);
            LoadedClass {
                class: class.name.clone(),
                loader: names[class.loader.0].clone(),
                source: class.source.clone(),
                requests: requests.map(|steps| steps.iter().map(ask).collect()).collect(),
                phases: class.phases.clone(),
            }
        });
        let loaders =
            self.loaders.iter().zip(&names).zip(counts).map(|((loader, name), classes_defined)| LoaderEntry {
                name: name.clone(),
                class: loader.class.clone(),
                parent: loader.parent.map(|parent| parent.0),
                classes_defined,
            });
        Loading { loaders: loaders.collect(), classes: classes.collect() }
    }
}

impl Request {
    fn file_in(&self, requests: &mut Requests) {
        let known = requests.entry(self.name.clone()).or_default();
        if !known.contains(&self.steps) {
            known.push(self.steps.clone());
        }
    }
}
