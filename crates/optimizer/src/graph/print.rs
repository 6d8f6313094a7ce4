//! The graph as text, which `RUST_LOG=minijvm_optimizer=trace` shows after each pass.

use std::fmt::{self, Display, Formatter};

use minijvm_interpreter::optimizing::Operation::*;
use minijvm_loader::Class;

use super::{BlockId, Graph, Kind, Node, StateId, Value, type_from};
use crate::meaning::Memory;

impl Display for Value {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "v{}", self.0)
    }
}

impl Display for BlockId {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "b{}", self.0)
    }
}

impl Graph {
    fn operand(&self, value: Value) -> String {
        match self[value].kind {
            Kind::Number(bits) => (bits as i64).to_string(),
            Kind::Object(None) => "null".to_owned(),
            Kind::Object(Some(object)) => format!("<{}>", Class::of(object)),
            _ => value.to_string(),
        }
    }

    /// The last part is the innermost frame: its scope, its instruction, and what its slots hold.
    fn state(&self, state: StateId) -> String {
        let frame = |frame: &super::Frame| {
            let slots = self.contents[frame.contents.clone()].iter();
            let slots: String = slots.map(|&(slot, value)| format!(" r{slot}={}", self.operand(value))).collect();
            format!(" [{}@{}{slots}]", frame.scope, frame.index)
        };
        let unmade = self[state].unmade.iter().map(|unmade| {
            let fields = unmade.fields.iter().map(|&(offset, value)| format!(" +{offset}={}", self.operand(value)));
            format!(" {{{}{}}}", unmade.object, fields.collect::<String>())
        });
        let frames: Vec<_> = self.chain(state).map(frame).collect();
        unmade.chain(frames.into_iter().rev()).collect()
    }
}

/// What a node names beside its inputs.
fn subject(node: &Node) -> Option<String> {
    Some(match (node.operation()?, node.memory()) {
        (_, Some(Memory::Field(offset) | Memory::Static(_, offset))) => format!("+{offset}"),
        (New | NewArray | CheckCast | InstanceOf | GuardType, _) => type_from(node.operands.x).class().to_string(),
        (IfType | IfNotType, _) => type_from(node.operands.y).class().to_string(),
        (CallStatic | CallSpecial | CallCached | CallLeaf | CallLeafSpecial, _) => {
            format!("{:?}", node.operands.method())
        }
        (DivIntBy | RemIntBy, _) => node.operands.y.to_string(),
        _ => return None,
    })
}

impl Display for Graph {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        for id in self.block_ids() {
            writeln!(f, "{id}: x{:.2}", self[id].frequency)?;
            for &value in &self[id].nodes {
                let node = &self[value];
                let result = if node.has_slot() { format!("{value} = ") } else { String::new() };
                let name = node.operation().map_or_else(|| format!("{:?}", node.kind), |it| format!("{it:?}"));
                let mut parts: Vec<_> = node.inputs.iter().map(|&input| self.operand(input)).collect();
                parts.extend(subject(node));
                if self[id].nodes.last() == Some(&value) {
                    parts.extend(self[id].successors.iter().map(BlockId::to_string));
                }
                let state = node.state.filter(|_| self.marks_state(node)).map(|state| self.state(state));
                let line = format!("{result}{name} {}", parts.join(", "));
                writeln!(f, "  {}{}", line.trim_end(), state.unwrap_or_default())?;
            }
        }
        Ok(())
    }
}
