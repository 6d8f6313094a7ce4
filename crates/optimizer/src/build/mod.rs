//! Makes the graph, by running a translation on values instead of numbers.
//!
//! A [`Path`] is one way through the code so far: what its slots hold, and what is known on it. A branch makes two paths
//! of one, and a join one of several. An inlined call runs its callee's translation in the same way.
//!
//! Copies, constants, and repeated loads and checks never become nodes, because what is known here decides what else can
//! be inlined. An instruction that has never run becomes a trap, so nothing is resolved or initialized.

mod branches;
mod calls;
mod constants;
mod inlining;
mod knowledge;
mod known_methods;
mod loops;
mod operations;
mod paths;
mod walk;

use std::sync::Arc;

use hashbrown::HashMap;
use minijvm_heap::Still;
use minijvm_interpreter::Thread;
use minijvm_interpreter::optimizing::{Code, Premise};
use minijvm_loader::{Class, Method};

use crate::bits;
use crate::flow::Flow;
use crate::graph::{Graph, Kind, Node, Place, Value};
use crate::hierarchy::Hierarchy;
use knowledge::{Fact, Knowledge};
use paths::Path;

/// What the code is right only with.
#[derive(Default)]
pub(crate) struct Relied {
    pub premises: Vec<Premise>,
    pub never_overridden: Vec<Method>,
    /// Classes that it learnt of from constant objects, and must keep loaded.
    pub classes: Vec<Class>,
}

fn add_once<T: PartialEq>(list: &mut Vec<T>, item: T) {
    if !list.contains(&item) {
        list.push(item);
    }
}

struct Builder<'a> {
    thread: &'a Thread,
    still: Still<'static>,
    hierarchy: &'a Hierarchy,
    graph: Graph,
    relied: Relied,
    /// The bytecode that new nodes are made from.
    place: Place,
    /// The constant arrays whose elements are constant once they are set (`@Stable`).
    stable_arrays: Vec<Value>,
    late_stores: HashMap<Class, Vec<String>>,
    /// Whether to hope for no more than has to be.
    is_cautious: bool,
}

/// The graph of `code` from the instruction at `start` on. No safepoint may come while it exists.
pub(crate) fn build(
    thread: &Thread,
    hierarchy: &Hierarchy,
    code: Arc<Code>,
    flow: Arc<Flow>,
    start: usize,
    is_cautious: bool,
) -> (Graph, Relied) {
    // SAFETY: the caller holds still.
    let still = unsafe { Still::assume(&*std::ptr::from_ref(thread.mutator())) };
    let (graph, relied, place) = (Graph::new(), Relied::default(), Place::default());
    let mut builder = Builder {
        thread,
        still,
        hierarchy,
        graph,
        relied,
        place,
        stable_arrays: Vec::new(),
        late_stores: HashMap::new(),
        is_cautious,
    };
    let path = builder.entry(&code, &flow, start);
    let mut walk = builder.open_scope(code, flow, None);
    builder.run_from(&mut walk, path, start);
    (builder.graph, builder.relied)
}

impl Builder<'_> {
    fn entry(&mut self, code: &Code, flow: &Flow, start: usize) -> Path {
        let (block, slots) = (self.graph.add_block(1.0), vec![Value::ZERO; code.frame.size.into()]);
        let mut path = Path { block, slots, known: Knowledge::default(), checkpoint: None, frequency: 1.0 };
        for slot in bits::each(flow.needed(start)) {
            let is_reference = code.references(start, false).any(|it| it == slot.into());
            let parameter = Node { is_reference, ..Node::new(Kind::Parameter(slot), &[]) };
            path.slots[usize::from(slot)] = self.append(&path, parameter);
        }
        if start == 0 && !code.method().is_static() {
            path.known.learn(path.slots[0], Fact::NonNull);
        }
        path
    }

    fn append(&mut self, path: &Path, node: Node) -> Value {
        self.graph.append(path.block, Node { place: self.place, ..node })
    }

    fn assume(&mut self, premise: Premise) {
        add_once(&mut self.relied.premises, premise);
    }

    fn keep_loaded(&mut self, class: Class) {
        if !self.graph.scopes[0].code.is_outlived_by(class) {
            add_once(&mut self.relied.classes, class);
        }
    }
}
