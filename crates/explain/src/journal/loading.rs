//! Loaders, their names, and who was asked for which class.

use std::collections::{HashMap, HashSet};

use super::{Journal, LoaderId, ThreadId};
use crate::report::loading::{Ask, Leaks, LoadedClass, LoaderEntry, Loading};

pub struct LoaderRecord {
    /// The journal adds a number if it is taken.
    pub name: String,
    pub class: Option<String>,
    pub parent: Option<LoaderId>,
}

#[derive(Default)]
pub(super) struct Loaders {
    /// By id, each under its unique name.
    records: Vec<LoaderRecord>,
    /// How many loaders have asked for each name.
    namesakes: HashMap<String, usize>,
}

/// A call of `loadClass` or `findClass`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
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

/// The distinct requests that have ended, as class name and steps, numbered in that order.
pub(super) type Requests = HashMap<(String, Vec<Delegation>), usize>;

impl Journal {
    /// Loaders that share a name are numbered in the order of their first use, which is the same in every run.
    pub fn add_loader(&mut self, mut loader: LoaderRecord) -> LoaderId {
        let Loaders { records, namesakes } = &mut self.loaders;
        let number = namesakes.entry(loader.name.clone()).or_default();
        *number += 1;
        if *number > 1 {
            loader.name = format!("{}#{number}", loader.name);
        }
        records.push(loader);
        LoaderId(records.len() - 1)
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
        self.loaders.records[loader.0].name.clone()
    }

    /// Where the first class that has a source came from, for each loader that defined one.
    pub fn loader_sources(&self) -> HashMap<LoaderId, &str> {
        let users = self.classes.iter().filter(|class| class.is_users);
        users.rev().filter_map(|class| Some((class.loader, class.source.as_deref()?))).collect()
    }

    /// The loaders and their classes, with no leaks yet.
    pub fn loading(&self, with_jdk: bool) -> Loading {
        let mut requests = self.requests.clone();
        self.threads.iter().flat_map(|thread| &thread.requests).for_each(|open| open.file_in(&mut requests));
        let mut answered = self.by_class_found(&requests);

        let mut counts = vec![0; self.loaders.records.len()];
        for class in &self.classes {
            counts[class.loader.0] += 1;
        }
        let classes = self.classes.iter().filter(|class| with_jdk || class.is_users).map(|class| {
            let ask = |step: &Delegation| Ask { loader: self.loader_name(step.loader), method: step.method };
            let requests = answered.remove(&(class.name.as_str(), class.loader)).unwrap_or_default();
            LoadedClass {
                class: class.name.clone(),
                loader: self.loader_name(class.loader),
                source: class.source.clone(),
                requests: requests.iter().map(|steps| steps.iter().map(ask).collect()).collect(),
                phases: class.phases.clone(),
            }
        });
        let loaders = self.loaders.records.iter().zip(counts).map(|(loader, classes_defined)| LoaderEntry {
            name: loader.name.clone(),
            class: loader.class.clone(),
            parent: loader.parent.map(|parent| parent.0),
            classes_defined,
        });
        Loading { loaders: loaders.collect(), classes: classes.collect(), leaks: Leaks::default() }
    }

    /// The steps of `requests`, oldest first, by the name and the defining loader of the class that they found.
    fn by_class_found<'a>(&self, requests: &'a Requests) -> HashMap<(&'a str, LoaderId), Vec<&'a [Delegation]>> {
        let defined: HashSet<_> = self.classes.iter().map(|class| (class.name.as_str(), class.loader)).collect();
        let mut in_order: Vec<_> = requests.iter().collect();
        in_order.sort_unstable_by_key(|&(_, number)| number);
        let mut found: HashMap<_, Vec<_>> = HashMap::new();
        for ((name, steps), _) in in_order {
            // Delegation stops when a loader has the class, so of the copies of a class, a request found the one
            // whose loader was asked last.
            if let Some(last) = steps.iter().rfind(|step| defined.contains(&(name.as_str(), step.loader))) {
                found.entry((name.as_str(), last.loader)).or_default().push(steps.as_slice());
            }
        }
        found
    }
}

impl Request {
    fn file_in(&self, requests: &mut Requests) {
        let number = requests.len();
        requests.entry((self.name.clone(), self.steps.clone())).or_insert(number);
    }
}
