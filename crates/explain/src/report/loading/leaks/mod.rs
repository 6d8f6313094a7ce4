//! Closed loaders that are still reachable, and what holds them.

mod html;
mod json;
mod text;

use std::collections::BTreeSet;

use crate::groups;
use crate::report::Place;

#[derive(Clone, Default)]
pub struct Leaks {
    /// How many loaders had been closed or stopped, reachable or not.
    pub closed_loaders: usize,
    pub reachable: Vec<Leak>,
}

#[derive(Clone)]
pub struct Leak {
    pub loader: String,
    /// Where its first class came from, which tells a server's applications apart.
    pub source: Option<String>,
    /// The method that was called, such as `close` or `stop`.
    pub closed_by: String,
    pub closed_at: Option<Place>,
    pub path: Path,
}

/// A chain of strong references.
#[derive(Clone)]
pub struct Path {
    pub root: Root,
    pub steps: Vec<Step>,
    /// The number of steps before they were folded.
    pub length: usize,
}

#[derive(Clone)]
pub struct Root {
    pub kind: RootKind,
    /// A static field, with its class.
    pub field: Option<String>,
    pub thread: Option<String>,
    /// Where the frame stands.
    pub at: Option<Place>,
    /// The type of the object that the path starts with.
    pub object: String,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum RootKind {
    /// A class that is never unloaded.
    Class,
    /// A static field of such a class.
    Static,
    /// What such a class has resolved.
    Constant,
    Thread,
    /// The class of a running method.
    Running,
    Local,
    Global,
    Handle,
}

#[derive(Clone)]
pub struct Step {
    pub via: Via,
    /// How many steps it stands for.
    pub times: usize,
    /// The type of the object that it leads to.
    pub object: String,
}

#[derive(Clone)]
pub enum Via {
    Field {
        class: String,
        name: String,
    },
    Static {
        class: String,
        name: String,
    },
    Element(usize),
    /// From an object to its class.
    Class,
    /// From a loader to a class that it has defined or resolved.
    Keeps,
    /// From a loader to another, whose classes it has loaded.
    Uses,
    /// From a loader or a hidden class to what its code has resolved.
    Constant,
    /// The middle of a long path.
    Omitted,
}

/// What the leaks of one cause have in common, wherever in a collection each one lies.
#[derive(PartialEq, Eq, Hash)]
struct Cause<'a> {
    kind: RootKind,
    root: [Option<&'a str>; 3],
    /// The threads of a pool differ in a number.
    thread: Option<String>,
    fields: BTreeSet<&'a str>,
}

impl Path {
    fn cause(&self) -> Cause<'_> {
        let Root { kind, field, thread, at, object } = &self.root;
        let mut fields = BTreeSet::new();
        let mut holder = object;
        for step in &self.steps {
            // A step between two objects of one class only moves along a list or down a tree.
            if let Via::Field { name, .. } | Via::Static { name, .. } = &step.via
                && step.object != *holder
            {
                fields.insert(name.as_str());
            }
            holder = &step.object;
        }
        Cause {
            kind: *kind,
            root: [field.as_deref(), at.as_ref().map(|at| at.class.as_str()), at.as_ref().map(|at| at.method.as_str())],
            thread: thread.as_ref().map(|name| name.replace(|c: char| c.is_ascii_digit(), "")),
            fields,
        }
    }
}

impl Leaks {
    /// The leaks of each cause, in the order of their first loaders.
    fn by_cause(&self) -> Vec<Vec<&Leak>> {
        groups::in_order(&self.reachable, |&leak| Some(leak.path.cause()))
    }
}
