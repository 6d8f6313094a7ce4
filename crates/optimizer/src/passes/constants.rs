//! Gives a node of its own to each constant that an instruction cannot hold, so that it has a slot and can leave a loop.

use minijvm_interpreter::optimizing::{Operation, Operation::*};

use crate::graph::{Graph, Kind, Node, Operands, Value};

/// Whether an instruction of `operation` has room for `constant` in place of `c`.
pub(crate) fn is_immediate(operation: Operation, constant: Kind) -> bool {
    let form = operation.form();
    let reads_all_bits = || {
        let is_long = (IfEqLong as u8..=IfNotLeDouble as u8).contains(&(operation as u8));
        is_long || matches!(operation, PutLong | PutDouble | PutVolatileLong | PutVolatileDouble)
    };
    operation.roles()[2].is_input()
        && match constant {
            Kind::Object(None) => form.has_wide_constant() || form.has_narrow_constant(),
            Kind::Number(_) if form.has_wide_constant() => true,
            Kind::Number(bits) if form.has_narrow_constant() => !reads_all_bits() || i32::try_from(bits as i64).is_ok(),
            _ => false,
        }
}

pub(super) fn load(graph: &mut Graph) {
    let mut loaded: Vec<(Value, Value)> = Vec::new();
    for block in graph.block_ids() {
        loaded.clear();
        let mut position = 0;
        while let Some(&user) = graph[block].nodes.get(position) {
            for number in 0..graph[user].inputs.len() {
                let (node, constant) = (&graph[user], graph[user].inputs[number]);
                let Some(operation) = node.operation().filter(|_| graph[constant].is_constant()) else { continue };
                if number + 1 == node.inputs.len() && is_immediate(operation, graph[constant].kind) {
                    continue;
                }
                let (place, copy) = (node.place, if graph[constant].is_reference { MoveRef } else { Move });
                let found = loaded.iter().find(|it| it.0 == constant).map(|it| it.1);
                if let Some(value) = found {
                    graph[user].inputs[number] = value;
                    continue;
                }
                let value = graph.add(Node { place, ..Node::of(copy, &[constant], Operands::default()) });
                graph[user].inputs[number] = value;
                graph[block].nodes.insert(position, value);
                position += 1;
                loaded.push((constant, value));
            }
            position += 1;
        }
    }
}
