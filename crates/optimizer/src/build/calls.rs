//! Finding out which method a call runs.

use minijvm_classfile::Kind;
use minijvm_classfile::bytecode::{Instruction as Bytecode, Invocation};
use minijvm_interpreter::optimizing::{Access, Operation, Operation::*, Premise, Shortcut, shortcut, skipped_with};
use minijvm_loader::{Class, Dispatch, Method, Type};
use smallvec::{SmallVec, smallvec};

use super::knowledge::Fact;
use super::operations::is_reference_class;
use super::paths::Path;
use super::walk::Walk;
use super::{Builder, add_once};
use crate::graph::{Node, Operands, Value, type_from};
use crate::meaning::Leaving;
use crate::notes::Notes;

/// A call is tested for this many types at most, each of which must have been this share of its receivers.
const MOST_TYPES: usize = 2;
const LEAST_SHARE: f32 = 0.25;

/// The paths that come out of a call, each with its result.
pub(super) type Outcomes = SmallVec<[(Path, Value); 1]>;

/// A call instruction.
pub(super) struct Call<'a> {
    pub walk: &'a Walk,
    pub index: usize,
    /// The call as the translation has it.
    node: Node,
}

impl Call<'_> {
    pub(super) fn with(&self, operation: Operation, method: Method, arguments: &[Value]) -> Node {
        Node { is_reference: self.node.is_reference, ..Node::of(operation, arguments, Operands::of_method(method)) }
    }

    /// The method that it resolved to, and the class or interface that it names.
    fn named(&self) -> Option<(Method, Class, Invocation)> {
        let Bytecode::Invoke(invocation, entry) = self.walk.code.bytecode(self.index) else { return None };
        let revision = self.walk.code.sources[0].declaration.revision;
        let class = minijvm_linker::peek_class(revision, revision.pool().member(entry)?.class_index)?;
        Some((minijvm_linker::peek_method(revision, entry)?, class, invocation))
    }
}

impl Builder<'_> {
    pub(super) fn call(&mut self, walk: &Walk, mut path: Path, index: usize) -> Outcomes {
        let (instruction, guard) = self.thread.runtime().call_at(&walk.code, index);
        let operation = match instruction.opcode.operation() {
            Watch => {
                Notes::of(&walk.code).progress.lock().profile.tally(index).expect("it is watched").opcode.operation()
            }
            operation => operation,
        };
        let mut arguments: SmallVec<[Value; 8]> =
            walk.code.arguments(index).map(|slot| path.slots[usize::from(slot)]).collect();
        let operands = Operands { c: instruction.c, x: instruction.x, y: instruction.y, guard };
        let node = Node { is_reference: walk.code.gives_reference(index), ..Node::of(operation, &arguments, operands) };
        let call = &Call { walk, index, node };
        let get = |builder: &mut Self, mut path: Path, operation| {
            let value = builder.access(&mut path, Node::of(operation, &arguments[..1], Operands::x(operands.x)));
            smallvec![(path, value)]
        };
        match operation {
            CallStatic | CallSpecial | CallLeaf | CallLeafSpecial | InlineConstructor => {
                self.direct(call, path, operands.method(), &arguments)
            }
            InlineSquareRoot => {
                let root = self.compute(&mut path, Node::of(SquareRoot, &arguments, Operands::default()));
                smallvec![(path, root)]
            }
            InlineGetByte => get(self, path, GetByte),
            InlineGetInt => get(self, path, GetInt),
            InlineGetLong if call.named().is_some_and(|it| it.0.descriptor() == "()D") => get(self, path, GetDouble),
            InlineGetLong => get(self, path, GetLong),
            InlineGetRef if call.named().is_none_or(|it| is_reference_class(it.0.class())) => {
                get(self, path, GetVolatileRef)
            }
            InlineGetRef => get(self, path, GetRef),
            InlineGetVolatileByte => get(self, path, GetVolatileByte),
            InlineGetVolatileInt => get(self, path, GetVolatileInt),
            InlineGetVolatileLong => get(self, path, GetVolatileLong),
            InlineGetVolatileRef => get(self, path, GetVolatileRef),
            CallCached | CachedGetByte | CachedGetInt | CachedGetLong | CachedGetRef => {
                self.dispatched(call, path, Some(type_from(guard)))
            }
            CallVirtual | CallVirtualChecked | CallInterface | CallInterfaceChecked => {
                self.dispatched(call, path, None)
            }
            CallChecked if self.fits(&path, arguments[0], type_from(guard)) => {
                self.direct(call, path, operands.method(), &arguments)
            }
            CallAppended | CallAppendedSpecial if self.gains(&path, call, operands.method()) => {
                arguments.push(self.rooted(guard));
                self.direct(call, path, operands.method(), &arguments)
            }
            CallHandle | CallMember | CallMemberVirtual => self.through_handle(call, path, operation),
            _ => self.unchanged(call, path),
        }
    }

    fn unchanged(&mut self, call: &Call, path: Path) -> Outcomes {
        self.keep_call(call, path, call.node.clone())
    }

    pub(super) fn keep_call(&mut self, call: &Call, mut path: Path, node: Node) -> Outcomes {
        let state = Some(self.exact_state(call.walk, &path, call.index));
        let result = self.barrier(&mut path, Node { state, ..node });
        smallvec![(path, result)]
    }

    /// Whether it is worth a guard to know that a call runs `method`.
    fn gains(&self, path: &Path, call: &Call, method: Method) -> bool {
        match shortcut(self.thread, method) {
            Shortcut::None => self.to_inline(call.walk, path, method).is_some(),
            Shortcut::Substitute(_) => false,
            _ => true,
        }
    }

    /// A virtual or interface call, which so far has had just the `cached` type of receiver, or several.
    fn dispatched(&mut self, call: &Call, mut path: Path, cached: Option<Type>) -> Outcomes {
        let (arguments, receiver) = (&call.node.inputs, call.node.inputs[0]);
        let Some((resolved, named, invocation)) = call.named() else { return self.unchanged(call, path) };
        let select = |ty: Type| if ty.class().is_subtype_of(named) { ty.selected(resolved) } else { None };
        if let Some(exact) = self.exact_type(&path, receiver) {
            return match select(exact) {
                Some(method) => self.direct(call, path, method, arguments),
                None => self.unchanged(call, path),
            };
        }
        if let (Invocation::Virtual, Dispatch::Virtual(_)) = (invocation, resolved.dispatch())
            && let Some(method) = select(named.ty()).filter(|&method| !self.hierarchy.is_overridden(method))
        {
            add_once(&mut self.relied.never_overridden, method);
            return self.direct(call, path, method, arguments);
        }
        let Some(cached) = cached else { return self.by_profile(call, path, select) };
        match select(cached).filter(|&method| self.gains(&path, call, method)) {
            Some(method) => {
                let operands = Operands { y: call.index as u32, ..Operands::x(cached.bits()) };
                self.append_checked(&path, Node::of(GuardType, &[receiver], operands));
                path.known.learn(receiver, Fact::Is(cached));
                self.direct(call, path, method, arguments)
            }
            None => self.unchanged(call, path),
        }
    }

    /// Tests for the commonest types of receiver, and makes the call as it is for the rest.
    fn by_profile(&mut self, call: &Call, mut path: Path, select: impl Fn(Type) -> Option<Method>) -> Outcomes {
        let Some(mut tally) = call.walk.profile.tally(call.index).cloned() else { return self.unchanged(call, path) };
        tally.outcomes.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
        let (receiver, mut outcomes, mut remaining) = (call.node.inputs[0], Outcomes::new(), tally.total as f32 + 0.5);
        for &(bits, count) in tally.outcomes.iter().take(MOST_TYPES) {
            let is_common = count as f32 >= LEAST_SHARE * tally.total as f32;
            let Some(method) = select(type_from(bits)).filter(|&it| is_common && self.gains(&path, call, it)) else {
                continue;
            };
            self.stand_at(call.walk, call.index);
            let test = Node::of(IfType, &[receiver], Operands { y: bits, ..Operands::default() });
            let [mut matched, other] = self.split(path, test, count as f32 / remaining);
            matched.known.learn(receiver, Fact::Is(type_from(bits)));
            outcomes.extend(self.direct(call, matched, method, &call.node.inputs));
            (path, remaining) = (other, remaining - count as f32);
        }
        self.stand_at(call.walk, call.index);
        outcomes.extend(self.unchanged(call, path));
        outcomes
    }

    /// `invokeBasic`, or one of the `linkTo` methods, whose last argument names the callee.
    fn through_handle(&mut self, call: &Call, path: Path, operation: Operation) -> Outcomes {
        let all = &call.node.inputs[..];
        let Some((&member, passed)) = all.split_last() else { return self.unchanged(call, path) };
        let (target, arguments) = match operation {
            CallHandle => (self.graph.constant_object(all[0]).and_then(|handle| self.lambda_form(handle)), all),
            _ => (self.graph.constant_object(member).and_then(|member| self.member_target(member)), passed),
        };
        let selected = target.filter(|method| method.argument_count() == arguments.len()).and_then(|method| {
            let dispatches = operation == CallMemberVirtual && method.dispatch() != Dispatch::Direct;
            if dispatches { self.select_member(&path, method, arguments[0]) } else { Some(method) }
        });
        match selected.filter(|&method| self.takes(call, method, arguments)) {
            Some(method) => self.direct(call, path, method, arguments),
            None => self.unchanged(call, path),
        }
    }

    fn select_member(&mut self, path: &Path, named: Method, receiver: Value) -> Option<Method> {
        if let Some(exact) = self.exact_type(path, receiver) {
            return if exact.class().is_subtype_of(named.class()) { exact.selected(named) } else { None };
        }
        let is_only = !named.class().is_interface() && !named.is_abstract() && !self.hierarchy.is_overridden(named);
        if is_only {
            add_once(&mut self.relied.never_overridden, named);
        }
        is_only.then_some(named)
    }

    /// Whether `method` has references just where the call has. Code that cannot be reached may pass any handle.
    fn takes(&self, call: &Call, method: Method, arguments: &[Value]) -> bool {
        use minijvm_classfile::descriptor::{parameters, return_type};
        let is_reference = |descriptor| Kind::of(descriptor) == Kind::Reference;
        let receiver = (!method.is_static()).then_some(true);
        let expected = receiver.into_iter().chain(parameters(method.descriptor()).map(is_reference));
        expected.eq(arguments.iter().map(|&argument| self.graph[argument].is_reference))
            && is_reference(return_type(method.descriptor())) == call.node.is_reference
    }

    /// A call that is known to run `method`, unless its receiver is null.
    fn direct(&mut self, call: &Call, mut path: Path, method: Method, arguments: &[Value]) -> Outcomes {
        let is_static = method.is_static();
        if !is_static && arguments[0] == Value::NULL {
            self.trap(path, Leaving::Throwing);
            return Outcomes::new();
        }
        self.keep_loaded(method.class());
        let found = shortcut(self.thread, method);
        if !matches!(found, Shortcut::None | Shortcut::Substitute(_)) {
            self.assume(Premise::Behaviour(method));
        }
        let known = match found {
            Shortcut::Getter { kind, offset, is_volatile } => {
                let is_volatile = is_volatile || is_reference_class(method.class());
                let plain = Access::GetField.to(kind).expect("no field is void");
                let operation = if is_volatile { plain.volatile() } else { plain };
                Some(self.access(&mut path, Node::of(operation, &arguments[..1], Operands::x(offset))))
            }
            Shortcut::SquareRoot => Some(self.compute(&mut path, Node::of(SquareRoot, arguments, Operands::default()))),
            Shortcut::EmptyConstructor => {
                skipped_with(method).for_each(|skipped| self.assume(Premise::Behaviour(skipped)));
                if self.exact_type(&path, arguments[0]).is_none_or(|exact| exact.class().has_finalizer()) {
                    return self.keep_call(call, path, call.with(InlineConstructor, method, arguments));
                }
                Some(Value::ZERO)
            }
            Shortcut::Leaf => return self.intrinsic(call, path, method, arguments),
            Shortcut::Substitute(_) => None,
            Shortcut::None => self.hint(call, &mut path, method, arguments),
        };
        if let Some(result) = known {
            return smallvec![(path, result)];
        }
        if let (Shortcut::None, Some(callee)) = (found, self.to_inline(call.walk, &path, method)) {
            if !is_static {
                self.require_non_null(&mut path, arguments[0]);
            }
            return self.inline(call, path, callee, arguments);
        }
        if !is_static {
            path.known.learn(arguments[0], Fact::NonNull);
        }
        self.keep_call(call, path, call.with(if is_static { CallStatic } else { CallSpecial }, method, arguments))
    }
}
