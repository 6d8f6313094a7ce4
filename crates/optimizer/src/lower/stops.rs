//! Writes the recipe: the graph's states, with slots and roots in place of values.

use hashbrown::HashMap;
use minijvm_heap::Root;
use minijvm_interpreter::Thread;
use minijvm_loader::Class;

use super::slots::Allocation;
use crate::bits::{Slots, bit};
use crate::graph::{FrameId, Graph, Kind, StateId, Value, type_from};
use crate::meaning::field_at;
use crate::recipe::{self, Constant, Held, Making, Recipe, Stop};
use crate::roots::Roots;

pub(super) struct Stops<'a> {
    thread: &'a Thread,
    graph: &'a Graph,
    allocation: &'a Allocation,
    recipe: Recipe,
    /// The recipe's number for each of the graph's states, frames and constants that it has.
    states: Vec<Option<u16>>,
    frames: Vec<Option<u16>>,
    constants: HashMap<Value, u16>,
}

impl<'a> Stops<'a> {
    pub(super) fn new(thread: &'a Thread, graph: &'a Graph, allocation: &'a Allocation) -> Self {
        let scopes = graph.scopes.iter().map(|scope| scope.code.clone()).collect();
        let roots = Roots::of(graph.scopes[0].code.method().class().owner());
        let recipe = Recipe::new(scopes, roots, graph.has_moved_checks);
        let (states, frames) = (vec![None; graph.states.len()], vec![None; graph.frames.len()]);
        Self { thread, graph, allocation, recipe, states, frames, constants: HashMap::new() }
    }

    /// `of_cells` are the numbers of their stops. `None` if something has too large a number.
    pub(super) fn finish(mut self, of_cells: Vec<Option<usize>>) -> Option<Recipe> {
        let longest = of_cells.len().max(self.graph.nodes.len()).max(self.graph.frames.len());
        self.recipe.stop_numbers = of_cells.into_iter().map(|stop| stop.map_or(u16::MAX, |it| it as u16)).collect();
        self.recipe.shrink();
        (longest < u16::MAX.into()).then_some(self.recipe)
    }

    pub(super) fn keep_loaded(&mut self, class: Class) {
        self.recipe.roots.add(class.mirror(self.thread.mutator()));
    }

    /// The cell that holds a constant object.
    pub(super) fn root(&mut self, object: Value) -> Root {
        let number = self.constant(object);
        match self.recipe.constants[usize::from(number)] {
            Constant::Object(root) => root,
            Constant::Number(_) => unreachable!("{object} is an object"),
        }
    }

    fn constant(&mut self, value: Value) -> u16 {
        *self.constants.entry(value).or_insert_with(|| {
            let constant = match self.graph.constant_object(value) {
                Some(object) => Constant::Object(self.recipe.roots.add(self.thread.mutator().handle(object))),
                None => Constant::Number(self.graph.bits(value).unwrap_or_default()),
            };
            self.recipe.constants.push(constant);
            self.recipe.constants.len() as u16 - 1
        })
    }

    /// The stop at a node that has not begun, if it has a state. `also` are slots that hold copies of references.
    pub(super) fn before(&mut self, value: Value, also: Slots) -> Option<usize> {
        self.stop(value, self.allocation[value].references | also)
    }

    /// The stop at a call whose callee is running. What was only passed to that must not be kept alive.
    pub(super) fn in_call(&mut self, call: Value) -> Option<usize> {
        let (around, state) = (&self.allocation[call], self.graph[call].state?);
        let innermost = &self.graph[self.graph[state].frame];
        let passed = innermost.contents.len() - innermost.passed..innermost.contents.len();
        let kept = self.graph.state_values(state).enumerate().filter(|(number, _)| !passed.contains(number));
        let kept = kept.filter(|&(_, value)| self.graph[value].has_slot());
        let kept = kept.fold(0, |slots, (_, value)| slots | bit(self.allocation[value].slot));
        self.stop(call, around.references & (kept | !around.last_read))
    }

    fn stop(&mut self, value: Value, references: Slots) -> Option<usize> {
        let node = &self.graph[value];
        let stop = Stop::new(self.state(node.state?), references, node.is_call() && node.is_reference);
        if self.recipe.stops.last() != Some(&stop) {
            self.recipe.stops.push(stop);
        }
        Some(self.recipe.stops.len() - 1)
    }

    fn state(&mut self, id: StateId) -> u16 {
        if let Some(number) = self.states[id.number()] {
            return number;
        }
        let state = &self.graph[id];
        let (frame, start) = (self.frame(state.frame), self.recipe.unmade.len() as u32);
        for unmade in &state.unmade {
            let node = &self.graph[unmade.object];
            let making = if node.is_box {
                Making::Box(node.operands.method(), self.held(unmade.fields[0].1))
            } else {
                let class = type_from(node.operands.x).class();
                let field = |&(offset, value)| (field_at(class, offset).expect("it was looked up"), self.held(value));
                Making::Instance(class, unmade.fields.iter().map(field).collect())
            };
            self.recipe.unmade.push((unmade.object.0 as u16, making));
        }
        let unmade = start..self.recipe.unmade.len() as u32;
        self.recipe.states.push(recipe::State { frame, is_exact: state.is_exact, unmade });
        *self.states[id.number()].insert(self.recipe.states.len() as u16 - 1)
    }

    fn frame(&mut self, id: FrameId) -> u16 {
        if let Some(number) = self.frames[id.number()] {
            return number;
        }
        let frame = &self.graph[id];
        let (caller, start) = (frame.caller.map(|caller| self.frame(caller)), self.recipe.contents.len() as u32);
        for &(slot, value) in &self.graph.contents[frame.contents.clone()] {
            let held = self.held(value);
            self.recipe.contents.push((slot as u8, held));
        }
        let (scope, index, contents) = (frame.scope, frame.index as u16, start..self.recipe.contents.len() as u32);
        self.recipe.frames.push(recipe::Frame { caller, scope, index, contents });
        *self.frames[id.number()].insert(self.recipe.frames.len() as u16 - 1)
    }

    fn held(&mut self, value: Value) -> Held {
        match self.graph[value].kind {
            Kind::Number(_) | Kind::Object(_) => Held::Constant(self.constant(value)),
            Kind::Unmade => Held::Unmade(value.0 as u16),
            _ => Held::Slot(self.allocation[value].slot as u8),
        }
    }
}
