//! Branches and switches: deciding them, weighing them, and learning from them.

use minijvm_interpreter::optimizing::{Form, Operation::*};
use minijvm_loader::Class;

use super::Builder;
use super::knowledge::Fact;
use super::paths::Path;
use super::walk::Walk;
use crate::graph::{Kind, Node, Operands, Value, type_from};
use crate::meaning;

impl Builder<'_> {
    /// Where the instruction at `index` goes on `path`, if it does nothing else and that is certain.
    pub(super) fn certain_target(&mut self, walk: &Walk, path: &Path, index: usize) -> Option<usize> {
        let (code, operation) = (&walk.code, walk.code.operation(index));
        let is_taken = match operation.form() {
            Form::Jump => true,
            Form::Branch => {
                let branch = self.decode(path, walk.instruction_at(index));
                self.decide(path, &branch)?
            }
            Form::TableSwitch | Form::LookupSwitch => {
                let key = self.graph.bits(path.slots[usize::from(code.instruction(index).b)])?;
                return Some(meaning::case_target(code, index, key as i32));
            }
            _ => return None,
        };
        if is_taken { code.targets(index).next() } else { Some(code.after(index)) }
    }

    fn decide(&self, path: &Path, branch: &Node) -> Option<bool> {
        let (operation, b, c) = (branch.operation()?, branch.inputs[0], branch.inputs[1]);
        if let (Some(b), Some(c)) = (self.graph.bits(b), self.graph.bits(c)) {
            return Some(meaning::is_taken(operation, b, c));
        }
        match operation {
            IfEqRef | IfNeRef if c == Value::NULL => self.is_non_null(path, b).then_some(operation == IfNeRef),
            IfEqRef | IfNeRef | IfEqInt | IfNeInt => (b == c).then_some(matches!(operation, IfEqRef | IfEqInt)),
            _ => None,
        }
    }

    pub(super) fn test_or_jump(&mut self, walk: &mut Walk, path: Path, index: usize) {
        if let Some(target) = self.certain_target(walk, &path, index) {
            return self.go_to(walk, path, index, target);
        }
        let mut node = self.decode(&path, walk.instruction_at(index));
        if walk.code.operation(index).form() != Form::Branch {
            return self.switch(walk, path, index, node);
        }
        self.put_constant_last(&mut node);
        self.test_type_for_class(&mut node);
        let (target, next) = (walk.code.targets(index).next().expect("a branch has one"), walk.code.after(index));
        let lesson = self.lesson(&node);
        let shows_if_passed = matches!(node.operation(), Some(IfEqRef | IfEqInt | IfNotType));
        let has_run = |index| walk.instruction_at(index).opcode.operation() != Unresolved;
        let probability = match (has_run(target), has_run(next)) {
            (true, false) => 1.0,
            (false, true) => 0.0,
            _ => walk.profile.probability(index, target, 2),
        };
        let [mut taken, mut passed] = self.split(path, node, probability);
        if let Some((object, fact)) = lesson {
            let shown = if shows_if_passed { &mut passed } else { &mut taken };
            shown.known.learn(object, Fact::NonNull);
            shown.known.learn(object, fact);
        }
        self.go_to(walk, passed, index, next);
        self.go_to(walk, taken, index, target);
    }

    /// `object.getClass() == Some.class` needs neither mirror.
    fn test_type_for_class(&mut self, branch: &mut Node) {
        let mirror = &self.graph[branch.inputs[0]];
        if let (Some(ClassOf), Some(other)) = (mirror.operation(), self.graph.constant_object(branch.inputs[1]))
            && let Some(class) = Class::mirrored_by(other)
        {
            let operation = if branch.operation() == Some(IfEqRef) { IfType } else { IfNotType };
            *branch = Node::of(operation, &mirror.inputs, Operands { y: class.ty().bits(), ..Operands::default() });
            self.keep_loaded(class);
        }
    }

    /// What a test shows of an object: one of its type if it passes, and one against null or false if that fails.
    fn lesson(&self, branch: &Node) -> Option<(Value, Fact)> {
        let tested = &self.graph[branch.inputs[0]];
        match (branch.operation()?, branch.inputs.get(1).copied().unwrap_or(Value::ZERO)) {
            (IfType | IfNotType, _) => Some((branch.inputs[0], Fact::Is(type_from(branch.operands.y)))),
            (IfEqRef | IfNeRef, Value::NULL) => Some((branch.inputs[0], Fact::NonNull)),
            (IfEqInt | IfNeInt, Value::ZERO) if tested.kind == Kind::Operation(InstanceOf) => {
                Some((tested.inputs[0], Fact::Fits(type_from(tested.operands.x))))
            }
            _ => None,
        }
    }

    fn switch(&mut self, walk: &mut Walk, path: Path, index: usize, mut node: Node) {
        let code = walk.code.clone();
        let mut targets = Vec::new();
        let mut way_to = |target| {
            super::add_once(&mut targets, target);
            targets.iter().position(|&it| it == target).expect("it was just added")
        };
        let ways: Vec<_> = code.targets(index).map(&mut way_to).collect();
        self.graph[path.block].cases = code.keys(index).zip(ways.into_iter().skip(1)).collect();
        node.operands.x = code.instruction(index).x;
        self.append(&path, node);
        let share = |target| walk.profile.probability(index, target, targets.len());
        let paths: Vec<_> = targets.iter().map(|&target| self.fork(path.clone(), share(target))).collect();
        paths.into_iter().zip(&targets).for_each(|(path, &target)| self.go_to(walk, path, index, target));
    }
}
