//! The instructions that neither jump nor call. Each becomes a node only if what is known doesn't settle it.

use minijvm_classfile::bytecode::{self, Instruction as Bytecode};
use minijvm_interpreter::optimizing::{Operation, Operation::*};
use minijvm_loader::{Class, Type};

use super::Builder;
use super::knowledge::{Fact, Question};
use super::paths::Path;
use super::walk::Walk;
use crate::graph::{Kind, Node, Operands, Value, type_from};
use crate::meaning::{self, Family, Leaving, Memory};

/// The collector writes the fields of `Reference`, so they are read as if they were volatile.
pub(super) fn is_reference_class(class: Class) -> bool {
    class.name() == "java/lang/ref/Reference"
}

impl Builder<'_> {
    /// Gives its result, or any value if it has none.
    pub(super) fn operate(&mut self, walk: &Walk, path: &mut Path, index: usize, node: Node) -> Value {
        let operation = node.operation().expect("it was decoded");
        match (operation, meaning::family(operation)) {
            (Move | MoveDouble | MoveRef, _) => node.inputs[0],
            (LoadRoot, _) => self.rooted(node.operands.x),
            (CheckCast, _) => self.cast(path, node.inputs[0], type_from(node.operands.x)),
            (InstanceOf, _) => self.test_type(path, node.inputs[0], type_from(node.operands.x)),
            (GetStaticByte | GetStaticChar | GetStaticShort | GetStaticInt, _)
            | (GetStaticLong | GetStaticDouble | GetStaticRef, _) => {
                self.constant_static(walk, index, &node).unwrap_or_else(|| self.access(path, node))
            }
            (GetRef, _) if is_reference_class(walk.code.method().class()) => {
                self.access(path, Node { kind: Kind::Operation(GetVolatileRef), ..node })
            }
            (Lock | Unlock, _) => {
                let state = Some(self.exact_state(walk, path, index));
                self.barrier(path, Node { state, ..node })
            }
            (_, Family::Allocation) => self.append_checked(path, node),
            (Length, _) | (_, Family::Read | Family::Write | Family::Barrier) => self.access(path, node),
            _ => self.compute(path, node),
        }
    }

    /// Adds a node after which nothing is known of memory, and which must not be run again.
    pub(super) fn barrier(&mut self, path: &mut Path, node: Node) -> Value {
        path.known.forget_memory();
        path.checkpoint = None;
        self.append(path, node)
    }

    /// Only `c` can be a constant in an instruction.
    pub(super) fn put_constant_last(&mut self, node: &mut Node) {
        let &[b, c] = &node.inputs[..] else { return };
        match node.operation() {
            Some(operation @ (SubInt | SubLong)) if let Some(bits) = self.graph.bits(c) => {
                node.kind = Kind::Operation(if operation == SubInt { AddInt } else { AddLong });
                node.inputs[1] = self.graph.number(bits.wrapping_neg());
            }
            operation if self.graph[b].is_constant() && (b == Value::NULL || !self.graph[c].is_constant()) => {
                if let Some(exchanged) = operation.and_then(meaning::exchanged) {
                    node.kind = Kind::Operation(exchanged);
                    node.inputs.swap(0, 1);
                }
            }
            _ => {}
        }
    }

    /// Arithmetic.
    pub(super) fn compute(&mut self, path: &mut Path, mut node: Node) -> Value {
        self.put_constant_last(&mut node);
        let operation = node.operation().expect("it computes");
        let b = self.graph.bits(node.inputs[0]);
        let c = node.inputs.get(1).map_or(Some(0), |&c| self.graph.bits(c));
        let folded = match operation {
            DivIntBy => b.and_then(|b| meaning::compute(DivInt, b, node.operands.y.into())),
            RemIntBy => b.and_then(|b| meaning::compute(RemInt, b, node.operands.y.into())),
            _ => b.zip(c).and_then(|(b, c)| meaning::compute(operation, b, c)),
        };
        if let Some(bits) = folded {
            return self.graph.number(bits);
        }
        if c.is_some_and(|c| meaning::is_identity(operation, c)) {
            return node.inputs[0];
        }
        let may_fail = node.family() != Some(Family::Pure) && c.is_none_or(|c| c as i32 == 0);
        self.once(path, node, may_fail)
    }

    /// Adds a node with no effect, unless the path has its result already.
    pub(super) fn once(&mut self, path: &mut Path, node: Node, may_fail: bool) -> Value {
        let question = Question::of(&node);
        if let Some(known) = path.known.recall(&question) {
            return known;
        }
        let value = if may_fail { self.append_checked(path, node) } else { self.append(path, node) };
        path.known.remember(question, value);
        value
    }

    pub(super) fn require_non_null(&mut self, path: &mut Path, object: Value) {
        if !self.is_non_null(path, object) {
            self.append_checked(path, Node::of(GuardNonNull, &[object], Operands::default()));
            path.known.learn(object, Fact::NonNull);
        }
    }

    /// Whether an access through `base` may find it null. The access then does the work of a guard just before it.
    fn checks_for_null(&mut self, path: &mut Path, base: Value) -> bool {
        let is_guard = |node: &Node| node.operation() == Some(GuardNonNull) && node.inputs[0] == base;
        let follows_guard = self.graph[path.block].nodes.last().is_some_and(|&last| is_guard(&self.graph[last]));
        if follows_guard {
            self.graph[path.block].nodes.pop();
        }
        let is_unknown = !self.is_non_null(path, base);
        if is_unknown {
            path.known.learn(base, Fact::NonNull);
        }
        follows_guard || is_unknown
    }

    /// Reads or writes a field, a static or an element, or reads a length.
    pub(super) fn access(&mut self, path: &mut Path, node: Node) -> Value {
        if let Some(known) = self.constant_read(&node).or_else(|| path.known.recall(&Question::of(&node))) {
            return known;
        }
        let may_be_null = node.base().is_some_and(|base| self.checks_for_null(path, base));
        let may_fail = may_be_null || matches!(node.memory(), Some(Memory::Elements(_)));
        let family = node.family();
        if matches!(family, Some(Family::Read | Family::Checked)) {
            let target = self.present_target(&node);
            let value = self.once(path, node, may_fail);
            let Some(target) = target else { return value };
            self.require_equal(path, value, target);
            return target;
        }
        let value = if may_fail { self.append_checked(path, node) } else { self.append(path, node) };
        if family == Some(Family::Write) {
            self.note_write(path, value);
        } else {
            path.known.forget_memory();
            path.checkpoint = None;
        }
        value
    }

    fn note_write(&mut self, path: &mut Path, write: Value) {
        let node = &self.graph[write];
        path.known.forget(node.memory().expect("it writes"));
        // Running again from the checkpoint makes another object, so nobody could see what was done to this one.
        let fresh = node.base().filter(|&base| self.graph[base].family() == Some(Family::Allocation));
        path.checkpoint = path.checkpoint.filter(|&checkpoint| fresh.is_some_and(|base| base > checkpoint));
        let (Some(read), Some((&stored, address))) =
            (node.operation().and_then(meaning::read_back), node.inputs.split_last())
        else {
            return;
        };
        // A store has its index first, and a load its array.
        let address: smallvec::SmallVec<[Value; 2]> = address.iter().rev().copied().collect();
        let question = Question::of(&Node::of(read, &address, node.operands));
        let is_capture = fresh.is_some_and(|base| self.is_captured(&self.graph[base], node));
        path.known.remember(if is_capture { question.settled() } else { question }, stored);
    }

    /// Gives the object back.
    pub(super) fn cast(&mut self, path: &mut Path, object: Value, wanted: Type) -> Value {
        if wanted.class().is_primitive() {
            self.require_equal(path, object, Value::NULL);
        } else if !self.fits(path, object, wanted) {
            self.append_checked(path, Node::of(CheckCast, &[object], Operands::x(wanted.bits())));
            path.known.learn(object, Fact::Fits(wanted));
        }
        object
    }

    /// A test of a primitive type stands for one whose class is not resolved, because it has only met null.
    pub(super) fn test_type(&mut self, path: &mut Path, object: Value, wanted: Type) -> Value {
        if wanted.class().is_primitive() || object == Value::NULL {
            self.require_equal(path, object, Value::NULL);
            return Value::ZERO;
        }
        let fits = self.fits(path, object, wanted);
        if self.exact_type(path, object).is_some() || fits && self.is_non_null(path, object) {
            return self.graph.number(fits.into());
        }
        self.once(path, Node::of(InstanceOf, &[object], Operands::x(wanted.bits())), false)
    }

    /// Leaves the code unless the two objects are one.
    pub(super) fn require_equal(&mut self, path: &mut Path, object: Value, expected: Value) {
        if object != expected {
            let branch = Node::of(Operation::IfNeRef, &[object, expected], Operands::default());
            let [other, same] = self.split(path.clone(), branch, 0.0);
            self.trap(other, Leaving::Unexpected);
            *path = same;
        }
    }

    /// Whether it is sure to be 0 or 1.
    pub(super) fn is_boolean(&self, value: Value) -> bool {
        let node = &self.graph[value];
        match node.kind {
            Kind::Number(bits) => bits <= 1,
            Kind::Operation(InstanceOf) => true,
            Kind::Operation(operation) if operation == GetByte || node.is_call() => {
                let source = &self.graph.scopes[usize::from(node.place.scope)].code.sources[0];
                let kind = match bytecode::decode(source.bytecode(), node.place.bci.into()) {
                    Ok((Bytecode::GetField(index) | Bytecode::Invoke(_, index), _)) => {
                        source.declaration.revision.pool().summary(index).map(|(_, kind)| kind)
                    }
                    _ => None,
                };
                kind == Some(minijvm_classfile::Kind::Boolean)
            }
            _ => false,
        }
    }
}
