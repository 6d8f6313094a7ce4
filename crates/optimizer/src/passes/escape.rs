//! Does without the objects that never leave the code, such as iterators, lambdas and boxes.
//!
//! Each field of such an object becomes a variable, with phis where ways join. A state that names the object describes
//! it instead, so that it can be made after all if the frame is rebuilt.

use minijvm_interpreter::optimizing::{Operation, Operation::*};
use minijvm_loader::Type;
use smallvec::SmallVec;

use crate::graph::{BlockId, Graph, Kind, Node, Operands, Replacements, StateId, Unmade, Value, type_from};
use crate::meaning::{self, Family, Memory};

/// One field of one object.
struct Variable {
    object: Value,
    offset: u32,
    is_reference: bool,
    /// The last block that writes it.
    last_write: BlockId,
}

/// What each variable holds, once its object has been made.
type Contents = Vec<Option<Value>>;

struct Unmaking<'a> {
    graph: &'a mut Graph,
    is_unmade: Vec<bool>,
    variables: Vec<Variable>,
    replacements: Replacements,
    /// The phis of loops, each with its block and its variable. Their later inputs are added at the end.
    open_phis: Vec<(BlockId, usize, Value)>,
}

/// Tells whether there were any.
pub(super) fn unmake_objects(graph: &mut Graph) -> bool {
    let is_unmade = find_unescaping(graph);
    if !is_unmade.contains(&true) {
        return false;
    }
    let variables = find_variables(graph, &is_unmade);
    let mut unmaking =
        Unmaking { graph, is_unmade, variables, replacements: Replacements::default(), open_phis: Vec::new() };
    let mut at_ends: Vec<Contents> = Vec::new();
    for block in unmaking.graph.block_ids() {
        let mut contents = unmaking.at_start(block, &at_ends);
        let mut nodes = std::mem::take(&mut unmaking.graph[block].nodes);
        nodes.retain(|&value| unmaking.keeps(value, &mut contents));
        unmaking.graph[block].nodes = nodes;
        at_ends.push(contents);
    }
    let Unmaking { graph, is_unmade, replacements, open_phis, .. } = unmaking;
    for (block, variable, phi) in open_phis {
        let ends = graph[block].predecessors.iter().map(|from| at_ends[from.number()][variable]);
        graph[phi].inputs = ends.map(|value| value.expect("it was made before the loop")).collect();
    }
    for (node, _) in graph.nodes.iter_mut().zip(is_unmade).filter(|it| it.1) {
        (node.kind, node.state) = (Kind::Unmade, None);
        node.inputs.clear();
    }
    graph.substitute(&replacements);
    true
}

fn type_made(node: &Node) -> Option<Type> {
    match node.operation()? {
        New => Some(type_from(node.operands.x)),
        _ => node.is_box.then(|| node.operands.method().class().ty()),
    }
}

/// Whether `user` only reads or writes a field of `made`, its first input, or checks what is certain.
fn is_harmless(user: &Node, made: &Node) -> bool {
    let Some(ty) = type_made(made) else { return false };
    match (user.operation(), user.family(), user.memory()) {
        (Some(GuardNonNull), ..) => true,
        (Some(GuardType), ..) => user.operands.x == ty.bits(),
        (Some(CheckCast), ..) => ty.class().is_subtype_of(type_from(user.operands.x).class()),
        (Some(operation), Some(family @ (Family::Read | Family::Write)), Some(Memory::Field(offset))) => {
            // Code that cannot be reached may take it for an object of any class.
            let is_reference = matches!(operation, GetRef | PutRef);
            let field = meaning::field_at(ty.class(), offset);
            field.is_some_and(|field| (field.kind() == minijvm_classfile::Kind::Reference) == is_reference)
                && (family == Family::Read || !made.is_box)
        }
        _ => false,
    }
}

fn find_unescaping(graph: &Graph) -> Vec<bool> {
    let mut is_unmade = vec![false; graph.nodes.len()];
    graph.placed().for_each(|value| is_unmade[value.number()] = type_made(&graph[value]).is_some());
    for user in graph.placed().map(|value| &graph[value]) {
        for (number, &input) in user.inputs.iter().enumerate() {
            if is_unmade[input.number()] && (number > 0 || !is_harmless(user, &graph[input])) {
                is_unmade[input.number()] = false;
            }
        }
    }
    is_unmade
}

fn find_variables(graph: &Graph, is_unmade: &[bool]) -> Vec<Variable> {
    let mut variables: Vec<Variable> = Vec::new();
    for block in graph.block_ids() {
        for write in graph[block].nodes.iter().map(|&value| &graph[value]) {
            let base = write.base().filter(|base| is_unmade[base.number()] && write.family() == Some(Family::Write));
            let (Some(object), offset) = (base, write.operands.x) else { continue };
            match variables.iter_mut().find(|it| it.object == object && it.offset == offset) {
                Some(variable) => variable.last_write = block,
                None => {
                    let is_reference = write.operation() == Some(PutRef);
                    variables.push(Variable { object, offset, is_reference, last_write: block });
                }
            }
        }
    }
    variables
}

fn default_value(is_reference: bool) -> Value {
    if is_reference { Value::NULL } else { Value::ZERO }
}

impl Unmaking<'_> {
    fn is_unmade(&self, value: Value) -> bool {
        self.is_unmade.get(value.number()) == Some(&true)
    }

    fn at_start(&mut self, block: BlockId, at_ends: &[Contents]) -> Contents {
        let earlier: SmallVec<[&Contents; 2]> = self.graph[block]
            .predecessors
            .iter()
            .filter(|&&from| from < block)
            .map(|it| &at_ends[it.number()])
            .collect();
        let is_loop = self.graph.is_loop_header(block);
        if earlier.len() <= 1 && !is_loop {
            return earlier.first().map_or_else(|| vec![None; self.variables.len()], |&only| only.clone());
        }
        let joined = |number: usize| {
            let inputs: SmallVec<[Value; 4]> = earlier.iter().map(|it| it[number]).collect::<Option<_>>()?;
            let Variable { is_reference, last_write, .. } = self.variables[number];
            let may_change = is_loop && last_write >= block;
            if !may_change && inputs.iter().all(|&input| input == inputs[0]) {
                return Some(inputs[0]);
            }
            let phi = self.graph.add(Node { is_reference, ..Node::new(Kind::Phi, &inputs) });
            self.graph[block].nodes.insert(0, phi);
            if is_loop {
                self.open_phis.push((block, number, phi));
            }
            Some(phi)
        };
        (0..earlier[0].len()).map(joined).collect()
    }

    /// Does to `contents` what the node does to its object, and tells whether the node is still needed.
    fn keeps(&mut self, value: Value, contents: &mut Contents) -> bool {
        let node = &self.graph[value];
        if self.is_unmade(value) {
            let own = self.variables.iter().zip(contents).filter(|it| it.0.object == value);
            own.for_each(|(variable, content)| *content = Some(default_value(variable.is_reference)));
            return false;
        }
        if let Some(state) = node.state.filter(|_| self.graph.marks_state(node)) {
            self.describe(state, contents);
            return true;
        }
        let Some(object) = node.base().filter(|&base| self.is_unmade(base)) else { return true };
        let variable = self.variables.iter().position(|it| it.object == object && it.offset == node.operands.x);
        match (node.family(), node.operation()) {
            (Some(Family::Write), operation) => {
                let (stored, one) = (node.inputs[1], self.graph.number(1));
                let narrowed = (operation == Some(PutBoolean)).then(|| self.narrow(value, AndInt, &[stored, one]));
                contents[variable.expect("each write has one")] = Some(narrowed.unwrap_or(stored));
                narrowed == Some(value)
            }
            (Some(Family::Read), operation) => {
                let boxed = self.graph[object].inputs.first().copied();
                let held = boxed.or_else(|| contents[variable?]).unwrap_or(default_value(node.is_reference));
                let read = match operation {
                    Some(GetByte) => self.narrow(value, IntToByte, &[held]),
                    Some(GetChar) => self.narrow(value, IntToChar, &[held]),
                    Some(GetShort) => self.narrow(value, IntToShort, &[held]),
                    _ => held,
                };
                if read != value {
                    self.replacements.set(value, read);
                }
                read == value
            }
            _ => false,
        }
    }

    /// Drops the bits that a narrow field would. The access's own node does that, unless the result is a constant.
    fn narrow(&mut self, access: Value, operation: Operation, inputs: &[Value]) -> Value {
        if let Some(bits) = self.graph.bits(inputs[0]).and_then(|bits| meaning::compute(operation, bits, 1)) {
            return self.graph.number(bits);
        }
        self.graph[access] =
            Node { place: self.graph[access].place, ..Node::of(operation, inputs, Operands::default()) };
        access
    }

    fn describe(&mut self, state: StateId, contents: &Contents) {
        let mut named: SmallVec<[Value; 4]> = self.graph.state_values(state).filter(|&it| self.is_unmade(it)).collect();
        named.sort_unstable();
        named.dedup();
        for object in named {
            let own = self.variables.iter().zip(contents).filter(|it| it.0.object == object);
            let fields = own.map(|(variable, content)| (variable.offset, content.expect("it has been made")));
            let boxed = self.graph[object].inputs.iter().map(|&input| (0, input));
            let unmade = Unmade { object, fields: boxed.chain(fields).collect() };
            self.graph[state].unmade.push(unmade);
        }
    }
}
