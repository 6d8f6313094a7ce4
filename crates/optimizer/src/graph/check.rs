//! Checks what every pass may rely on, and must leave true.

use minijvm_interpreter::optimizing::{Form, Role};

use super::{BlockId, Graph, Kind, Liveness, Value};
use crate::meaning::{Family, Memory};

type Checked = Result<(), String>;

fn require(condition: bool, complaint: impl FnOnce() -> String) -> Checked {
    if condition { Ok(()) } else { Err(complaint()) }
}

impl Graph {
    /// The first fault, if there is one.
    pub(crate) fn check(&self) -> Checked {
        for block in self.block_ids() {
            self.check_edges(block)?;
            self[block].nodes.iter().try_for_each(|&value| self.check_node(block, value))?;
        }
        // Only what is read on some way without being made there is live at the start.
        let unset = Liveness::of(self).at_start(BlockId(0)).next();
        unset.map_or(Ok(()), |value| Err(format!("{value} may be read before it is made")))
    }

    fn check_edges(&self, id: BlockId) -> Checked {
        let block = &self[id];
        let last = block.nodes.last().and_then(|&last| self[last].operation());
        let successors = match last.map(|operation| operation.form()) {
            Some(Form::Jump) => 1..=1,
            Some(Form::Branch) => 2..=2,
            Some(Form::TableSwitch | Form::LookupSwitch) => 1..=usize::MAX,
            Some(Form::Return | Form::End) => 0..=0,
            _ => return Err(format!("{id} has no end")),
        };
        require(successors.contains(&block.successors.len()), || format!("{id} has the wrong number of successors"))?;
        for &next in &block.successors {
            require(self[next].predecessors.contains(&id), || format!("{next} doesn't know of {id}"))?;
            let is_own = block.successors.len() == 1 || self[next].predecessors.len() == 1;
            require(is_own, || format!("the way from {id} to {next} has no room for moves"))?;
        }
        let polls = block.nodes.get(self.phis(id).count()).is_some_and(|&first| self[first].kind == Kind::Poll);
        require(polls || !self.is_loop_header(id), || format!("the loop at {id} has no poll"))
    }

    fn check_node(&self, block: BlockId, value: Value) -> Checked {
        let node = &self[value];
        let is_readable = |&input: &Value| self[input].has_slot() || self[input].is_constant();
        require(node.inputs.iter().all(is_readable), || format!("{value} reads what gives nothing"))?;
        if let Some(state) = node.used_state() {
            let is_described = |named: Value| self[state].unmade.iter().any(|unmade| unmade.object == named);
            let is_whole = self.state_values(state).all(|named| is_readable(&named) || is_described(named));
            require(is_whole, || format!("the state of {value} names what gives nothing"))?;
        }
        let are_references = node.inputs.iter().map(|&input| self[input].is_reference);
        if node.kind == Kind::Phi {
            let expected = std::iter::repeat_n(node.is_reference, self[block].predecessors.len());
            return require(are_references.eq(expected), || format!("the inputs of the phi {value} don't fit"));
        }
        let Some(operation) = node.operation() else { return Ok(()) };
        let roles = operation.roles().into_iter().filter(|role| role.is_input());
        let fits = node.is_call() || are_references.eq(roles.map(|role| role == Role::InRef));
        require(fits, || format!("the inputs of {value} don't fit {operation:?}"))?;
        let may_stop = node.is_call()
            || matches!(node.family(), Some(Family::Check | Family::Allocation))
            || matches!(node.memory(), Some(Memory::Elements(_)));
        require(!may_stop || node.state.is_some(), || format!("{value} has no state"))
    }
}

#[cfg(test)]
mod tests {
    use minijvm_interpreter::optimizing::Operation::{self, *};

    use super::super::{Node, Operands};
    use super::*;

    const START: BlockId = BlockId(0);
    const END: BlockId = BlockId(1);

    /// Adds its parameter to itself, and returns the sum from a second block.
    fn doubling() -> (Graph, Value) {
        let mut graph = Graph::new();
        let node = |operation: Operation, inputs: &[Value]| Node::of(operation, inputs, Operands::default());
        assert_eq!([graph.add_block(1.0), graph.add_block(1.0)], [START, END]);
        let parameter = graph.append(START, Node::new(Kind::Parameter(0), &[]));
        let sum = graph.append(START, node(AddInt, &[parameter, parameter]));
        graph.append(START, node(Jump, &[]));
        graph.link(START, END);
        graph.append(END, node(Return, &[sum]));
        (graph, sum)
    }

    fn fault_after(damage: impl FnOnce(&mut Graph, Value)) -> String {
        let (mut graph, sum) = doubling();
        assert_eq!(graph.check(), Ok(()));
        damage(&mut graph, sum);
        graph.check().unwrap_err()
    }

    #[test]
    fn each_kind_of_damage_is_named() {
        assert_eq!(fault_after(|graph, _| graph[END].nodes.clear()), "b1 has no end");
        assert_eq!(fault_after(|graph, _| graph[END].predecessors.clear()), "b1 doesn't know of b0");
        assert_eq!(fault_after(|graph, _| _ = graph[START].nodes.remove(1)), "v3 may be read before it is made");
        assert_eq!(fault_after(|graph, sum| graph[sum].inputs[0] = Value::NULL), "the inputs of v3 don't fit AddInt");
        assert_eq!(fault_after(|graph, sum| graph[sum].kind = Kind::Operation(GuardIndex)), "v3 has no state");
    }
}
