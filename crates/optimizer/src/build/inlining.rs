//! Which calls are inlined, and inlining them.

use std::sync::Arc;

use minijvm_interpreter::optimizing::{Code, HEADER_SLOTS, SPARE_SLOTS, translation};
use minijvm_loader::Method;

use super::Builder;
use super::calls::{Call, Outcomes};
use super::paths::Path;
use super::walk::Walk;
use crate::flow::Flow;
use crate::graph::{Scope, Value};
use crate::notes;

/// The most instructions that a callee may have run, if it is called at least so often for each entry to the code.
const SIZES: [(f32, usize); 4] = [(0.6, 90), (0.1, 30), (RARE, TINY), (0.0, TINY / 2)];
const RARE: f32 = 0.01;
/// About what a call and its return cost.
const TINY: usize = 6;
/// A graph of this size takes only tiny callees.
const MOST_NODES: usize = 800;
const MOST_RECURSIONS: usize = 1;
/// Of any callee, counting what has never run.
const MOST_CELLS: usize = 600;
const MOST_DEPTH: usize = 12;
/// Method handles are many thin layers, which the JDK counts on its VM to inline.
const FORCED: &str = "Ljdk/internal/vm/annotation/ForceInline;";
const FORBIDDEN: &str = "Ljdk/internal/vm/annotation/DontInline;";
/// A thread that closes memory waits until it has seen each other one outside such a method, with no check behind it.
const SCOPED: &str = "Ljdk/internal/misc/ScopedMemoryAccess$Scoped;";
const MOST_FORCED_DEPTH: usize = 40;
const MOST_FORCED_NODES: usize = 3000;

pub(super) struct Callee(Arc<Code>, Arc<Flow>);

impl Builder<'_> {
    /// The scopes that `walk` is in, innermost first.
    fn scopes_around(&self, walk: &Walk) -> impl Iterator<Item = &Scope> {
        let scope = |number: u16| &self.graph.scopes[usize::from(number)];
        std::iter::successors(Some(scope(walk.scope)), move |inner| inner.caller.map(|place| scope(place.scope)))
    }

    /// The code of `method`, if a call on `path` should be inlined. The larger it is, the more often that must run.
    pub(super) fn to_inline(&self, walk: &Walk, path: &Path, method: Method) -> Option<Callee> {
        let code = translation(self.thread, method).filter(|code| code.origins.len() <= MOST_CELLS)?;
        if !self.thread.has_native_room() {
            return None;
        }
        let (mut depth, mut recursions, mut slots) = (0, 0, usize::from(code.frame.size));
        for scope in self.scopes_around(walk) {
            depth += 1;
            if scope.code.method() == method {
                recursions += 1;
            }
            slots += usize::from(scope.code.frame.size) + HEADER_SLOTS;
        }
        // The frames that are rebuilt must fit wherever one small frame does.
        if slots > SPARE_SLOTS || depth > MOST_FORCED_DEPTH || self.graph.nodes.len() > MOST_FORCED_NODES {
            return None;
        }
        let flow = notes::flow(&code)?;
        let earned = SIZES.iter().find(|(frequency, _)| path.frequency >= *frequency).map_or(0, |&(_, size)| size);
        let most_size = match earned {
            _ if depth > MOST_DEPTH || recursions > MOST_RECURSIONS => 0,
            _ if self.graph.nodes.len() >= MOST_NODES => earned.min(TINY),
            _ => earned,
        };
        let is_forced = || path.frequency >= RARE && method.has_vm_annotation(FORCED);
        let is_wanted = flow.size <= most_size && !method.has_vm_annotation(FORBIDDEN) || is_forced();
        (is_wanted && !method.has_vm_annotation(SCOPED)).then_some(Callee(code, flow))
    }

    pub(super) fn inline(
        &mut self,
        call: &Call,
        mut path: Path,
        Callee(code, flow): Callee,
        arguments: &[Value],
    ) -> Outcomes {
        let Call { walk, index, .. } = *call;
        let caller = self.frame(walk, &path, index, walk.flow.needed_in_call(&walk.code, index), 0);
        let mut slots = arguments.to_vec();
        slots.resize(code.frame.size.into(), Value::ZERO);
        let own_slots = std::mem::replace(&mut path.slots, slots);
        let mut inner = self.open_scope(code, flow, Some(caller));
        self.run_from(&mut inner, path, 0);
        self.stand_at(walk, index);
        inner.returned.into_iter().map(|(path, result)| (Path { slots: own_slots.clone(), ..path }, result)).collect()
    }
}
