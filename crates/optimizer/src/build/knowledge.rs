//! What is known on one path: the types of its objects, and the results that need not be computed again.

use minijvm_interpreter::optimizing::Operation;
use minijvm_loader::Type;

use super::Builder;
use super::paths::Path;
use crate::graph::{Kind, Node, Value, type_from};
use crate::meaning::{Family, Memory};

/// Each list is searched from end to end and copied at each branch, so the oldest entries are forgotten.
const MOST_ENTRIES: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Fact {
    NonNull,
    /// It is null, or of this type or a subtype.
    Fits(Type),
    /// It is an object of this very type.
    Is(Type),
}

/// An operation with its inputs and operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Question {
    operation: Operation,
    inputs: [Value; 2],
    operands: [u32; 2],
    /// Where a write would change the answer.
    memory: Option<Memory>,
}

impl Question {
    pub(super) fn of(node: &Node) -> Self {
        let input = |number| node.inputs.get(number).copied().unwrap_or(Value::ZERO);
        Self {
            operation: node.operation().expect("only operations are repeated"),
            inputs: [input(0), input(1)],
            operands: [node.operands.x, node.operands.y],
            memory: node.memory().filter(|_| node.family() == Some(Family::Read)),
        }
    }

    fn asks_same(&self, other: &Self) -> bool {
        self.inputs == other.inputs && self.operation == other.operation && self.operands == other.operands
    }

    /// The same, for a field that never changes.
    pub(super) fn settled(self) -> Self {
        Self { memory: None, ..self }
    }
}

#[derive(Clone, Default)]
pub(super) struct Knowledge {
    facts: Vec<(Value, Fact)>,
    answers: Vec<(Question, Value)>,
}

fn push_limited<T>(list: &mut Vec<T>, item: T) {
    if list.len() == MOST_ENTRIES {
        list.drain(..MOST_ENTRIES / 4);
    }
    list.push(item);
}

impl Knowledge {
    pub(super) fn learn(&mut self, value: Value, fact: Fact) {
        if !self.facts.contains(&(value, fact)) {
            push_limited(&mut self.facts, (value, fact));
        }
    }

    pub(super) fn remember(&mut self, question: Question, answer: Value) {
        push_limited(&mut self.answers, (question, answer));
    }

    pub(super) fn recall(&self, question: &Question) -> Option<Value> {
        self.answers.iter().find(|(asked, _)| asked.asks_same(question)).map(|&(_, answer)| answer)
    }

    pub(super) fn forget(&mut self, written: Memory) {
        self.answers.retain(|(question, _)| question.memory != Some(written));
    }

    pub(super) fn forget_memory(&mut self) {
        self.answers.retain(|(question, _)| question.memory.is_none());
    }

    /// Keeps what `other` knows too.
    pub(super) fn meet(&mut self, other: &Knowledge) {
        self.facts.retain(|fact| other.facts.contains(fact));
        self.answers.retain(|(question, answer)| other.answers.iter().any(|it| it.1 == *answer && it.0 == *question));
    }
}

impl Builder<'_> {
    fn facts(&self, path: &Path, value: Value) -> impl Iterator<Item = Fact> {
        let node = &self.graph[value];
        let inborn = match node.kind {
            Kind::Object(object) => object.map(Type::of),
            Kind::Operation(Operation::New | Operation::NewArray) => Some(type_from(node.operands.x)),
            _ => node.is_box.then(|| node.operands.method().class().ty()),
        };
        let learnt = path.known.facts.iter().filter(move |it| it.0 == value).map(|it| it.1);
        let is_mirror = node.kind == Kind::Operation(Operation::ClassOf);
        inborn.map(Fact::Is).into_iter().chain(learnt).chain(is_mirror.then_some(Fact::NonNull))
    }

    pub(super) fn is_non_null(&self, path: &Path, value: Value) -> bool {
        self.facts(path, value).any(|fact| !matches!(fact, Fact::Fits(_)))
    }

    pub(super) fn exact_type(&self, path: &Path, value: Value) -> Option<Type> {
        self.facts(path, value).find_map(|fact| if let Fact::Is(exact) = fact { Some(exact) } else { None })
    }

    /// Whether it is sure to pass a cast to `wanted`.
    pub(super) fn fits(&self, path: &Path, value: Value, wanted: Type) -> bool {
        let implies = |fact| matches!(fact, Fact::Fits(it) | Fact::Is(it) if it.class().is_subtype_of(wanted.class()));
        value == Value::NULL || self.facts(path, value).any(implies)
    }

    /// The strongest thing that is known of it, beside a cast.
    pub(super) fn best_fact(&self, path: &Path, value: Value) -> Option<Fact> {
        self.exact_type(path, value).map(Fact::Is).or_else(|| self.is_non_null(path, value).then_some(Fact::NonNull))
    }
}
