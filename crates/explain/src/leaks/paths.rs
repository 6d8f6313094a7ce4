//! A path through the search's tree, folded and put into words.
//!
//! Equal steps in a row, as along a linked list, are one *run*. Of many runs only the first and the last are kept.
//! Each node on a path is measured once, so thousands of paths can share a long stretch.

use hashbrown::{HashMap, HashSet};
use minijvm_classfile::descriptor;
use minijvm_heap::{ELEMENTS_OFFSET, REFERENCE_SIZE, Ref};
use minijvm_interpreter::Thread;
use minijvm_loader::{Class, Field};

use super::roots::Roots;
use super::search::{Link, NodeId, Tree};
use crate::report::loading::{Path, Step, Via};

/// How many runs are kept at each end of a path.
const RUNS_AT_EACH_END: usize = 12;

/// The path from the root to one node.
#[derive(Clone, Copy)]
struct Measure {
    /// Its index among the roots, and its node.
    root: (u32, NodeId),
    steps: usize,
    runs: usize,
    /// The node from which its last run starts.
    before_last_run: NodeId,
    /// The node at which its first runs end.
    end_of_head: NodeId,
}

pub struct Paths<'t, 'a> {
    tree: &'t Tree<'a>,
    measures: HashMap<NodeId, Measure>,
}

impl<'t, 'a> Paths<'t, 'a> {
    pub fn new(tree: &'t Tree<'a>, ends: impl Iterator<Item = NodeId>) -> Self {
        let mut on_paths = HashSet::new();
        for mut id in ends {
            while on_paths.insert(id) {
                id = tree.node(id).holder;
            }
        }
        let mut holders_first: Vec<_> = on_paths.into_iter().collect();
        holders_first.sort_unstable();
        let mut paths = Paths { tree, measures: HashMap::with_capacity(holders_first.len()) };
        for id in holders_first {
            paths.measures.insert(id, paths.measure(id));
        }
        paths
    }

    fn measure(&self, id: NodeId) -> Measure {
        let node = self.tree.node(id);
        if let Link::Root(index) = node.link {
            return Measure { root: (index, id), steps: 0, runs: 0, before_last_run: id, end_of_head: id };
        }
        let (holder, before) = (self.tree.node(node.holder), self.measures[&node.holder]);
        let class = Class::of(node.object);
        let repeats = node.link == holder.link
            && class == Class::of(holder.object)
            && class == Class::of(self.tree.node(holder.holder).object)
            && Class::mirrored_by(node.object).is_none();
        let runs = if repeats { before.runs } else { before.runs + 1 };
        Measure {
            root: before.root,
            steps: before.steps + 1,
            runs,
            before_last_run: if repeats { before.before_last_run } else { node.holder },
            end_of_head: if runs <= RUNS_AT_EACH_END { id } else { before.end_of_head },
        }
    }

    pub fn describe(&self, viewer: &Thread, roots: &Roots, end: NodeId) -> Path {
        let Measure { root: (root_index, root_node), steps: length, end_of_head, .. } = self.measures[&end];
        let mut steps = Vec::new();
        let start_of_tail = self.add_runs(&mut steps, end, end_of_head);
        if start_of_tail != end_of_head {
            let times = self.measures[&start_of_tail].steps - self.measures[&end_of_head].steps;
            steps.push(Step { via: Via::Omitted, times, object: type_of(self.tree.node(start_of_tail).object) });
        }
        self.add_runs(&mut steps, end_of_head, root_node);
        steps.reverse();
        let (object, origin) = roots[root_index as usize];
        Path { root: origin.describe(viewer, type_of(object)), steps, length }
    }

    /// Adds the runs from `id` back towards `limit`, as many as one end keeps, and gives the node that it came to.
    fn add_runs(&self, steps: &mut Vec<Step>, mut id: NodeId, limit: NodeId) -> NodeId {
        for _ in 0..RUNS_AT_EACH_END {
            if id == limit {
                break;
            }
            let (node, measure) = (self.tree.node(id), self.measures[&id]);
            let times = measure.steps - self.measures[&measure.before_last_run].steps;
            let via = via(self.tree.node(node.holder).object, node.link, node.object);
            steps.push(Step { via, times, object: type_of(node.object) });
            id = measure.before_last_run;
        }
        id
    }
}

fn via(holder: Ref, link: Link, target: Ref) -> Via {
    match link {
        Link::Offset(offset) if Class::of(holder).is_array() => {
            Via::Element((offset - ELEMENTS_OFFSET) / REFERENCE_SIZE)
        }
        Link::Offset(offset) => {
            let field = field_at(holder, offset).expect("an object has references only in its fields");
            let (class, name) = (field.class().java_name(), field.name().to_owned());
            if field.is_static() { Via::Static { class, name } } else { Via::Field { class, name } }
        }
        Link::Class => Via::Class,
        Link::Metadata if Class::mirrored_by(target).is_some() => Via::Keeps,
        Link::Metadata if Class::of(target).ancestry().any(|it| it.name() == "java/lang/ClassLoader") => Via::Uses,
        Link::Metadata => Via::Constant,
        Link::Root(_) => unreachable!("no step leads to a root"),
    }
}

/// A class's statics lie in its `Class` object.
fn field_at(object: Ref, offset: usize) -> Option<Field> {
    let own = Class::of(object).ancestry().flat_map(Class::all_fields).filter(|field| !field.is_static());
    let statics = Class::mirrored_by(object).into_iter().flat_map(Class::all_fields).filter(|field| field.is_static());
    own.chain(statics).find(|field| field.offset() == offset)
}

/// `java.util.HashMap`, `java.lang.Object[]`, or for a `Class` object, `class shop.Cart`.
fn type_of(object: Ref) -> String {
    let name = |class: Class| if class.is_array() { descriptor::java_name(class.name()) } else { class.java_name() };
    match Class::mirrored_by(object) {
        Some(class) => format!("class {}", name(class)),
        None => name(Class::of(object)),
    }
}
