//! Handlers that call and return. None of them recurses or allocates.

use std::sync::atomic::Ordering::{self, Acquire};

use minijvm_heap::Ref;
use minijvm_loader::{Class, Method, Type};

use super::Exit;
use super::machine::{Break, Machine, Outcome, ensure};
use super::objects::{method_from, non_null, type_from};
use super::word::{Object, Stored, Variable, Word};
use crate::code::{Form, Ip, LeafEntry, Mode};
use crate::native::{LeafFn, Slots};
use crate::probing::Activity;
use crate::stack::Fp;
use crate::{Leaf, Thread, method_state};

/// What a call demands of its first argument.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Receiver {
    Absent,
    NonNull,
    /// Its type is the inline cache's guard.
    Guarded,
    /// It implements the guard, which the verifier doesn't prove for an interface.
    Implementing,
}

/// The method that a `MemberName` stands for.
#[inline(always)]
fn member_target(member: Ref<'static>, offset: usize) -> Outcome<Method> {
    let bits = Variable::<i64>::at(member, offset).load(Acquire) as u64;
    ensure(bits != 0, Exit::NullPointer).map(|()| method_from(bits))
}

/// Lets the probe see that the time was an intrinsic's. The result passes through, so no handler needs to save it.
#[cold]
#[inline(never)]
fn probe_intrinsic(ip: Ip, fp: Fp, thread: &Thread, has_frame: bool, result: Option<u64>) -> Option<u64> {
    thread.stack.set_position(ip, fp);
    thread.probe(if has_frame { Activity::Native } else { Activity::Intrinsic(method_from(ip.xy())) });
    std::hint::black_box(result)
}

impl Machine<'_> {
    #[inline(always)]
    fn first_argument(&self) -> u64 {
        if self.mode == Mode(0) { 0 } else { self.fp.get(self.ip.argument(0).into()) }
    }

    #[inline(always)]
    fn receiver(&self, demand: Receiver) -> Outcome<Ref<'static>> {
        let receiver = non_null(Object::from_slot(self.first_argument()))?;
        let fits = match demand {
            Receiver::Absent | Receiver::NonNull => true,
            Receiver::Guarded => Type::of(receiver).bits() == self.ip.guard(),
            Receiver::Implementing => Type::of(receiver).implements(type_from(self.ip.guard())),
        };
        ensure(fits, Exit::Select).map(|()| receiver)
    }

    #[inline(always)]
    fn check_receiver(&self, demand: Receiver) -> Outcome {
        if demand == Receiver::Absent { Ok(()) } else { self.receiver(demand).map(drop) }
    }

    /// Copies the arguments to where the callee's frame will be, and the first one to the accumulator.
    #[inline(always)]
    fn pass_arguments(&mut self) -> Fp {
        let callee = self.fp.plus(self.ip.operand(1).into());
        self.accumulator = self.first_argument();
        callee.set(0, self.accumulator);
        if self.mode == Mode::SPREAD {
            let first = usize::from(self.ip.argument(0));
            (1..self.ip.argument(1).into()).for_each(|n| callee.set(n, self.fp.get(first + n)));
        } else {
            (1..self.mode.0.into()).for_each(|n| callee.set(n, self.fp.get(self.ip.argument(n).into())));
        }
        callee
    }

    #[inline(always)]
    fn enter(&mut self, callee: Fp, method: Method) -> Outcome {
        self.enter_at(callee, method, method_state::entry(method))
    }

    #[inline(always)]
    fn enter_at(&mut self, callee: Fp, method: Method, entry: Ip) -> Outcome {
        callee.link(self.ip, self.fp, Some(method));
        // One comparison finds both a full stack and a wanted safepoint, which lowers the limit to 0.
        ensure(callee.address() < self.thread.mutator().poll_limit(), Exit::CheckStack)?;
        (self.fp, self.ip) = (callee, entry);
        Err(Break::Jumped)
    }

    #[inline(always)]
    fn call(&mut self, method: Option<Method>) -> Outcome {
        let method = method.ok_or_else(|| Break::from(Exit::Select))?;
        let callee = self.pass_arguments();
        self.enter(callee, method)
    }

    #[inline(always)]
    pub(super) fn call_direct(&mut self, demand: Receiver) -> Outcome {
        self.check_receiver(demand)?;
        self.call(Some(method_from(self.ip.xy())))
    }

    #[inline(always)]
    pub(super) fn call_virtual(&mut self, demand: Receiver) -> Outcome {
        self.call(Type::of(self.receiver(demand)?).virtual_method(self.ip.cell().number()))
    }

    #[inline(always)]
    pub(super) fn call_interface(&mut self, demand: Receiver) -> Outcome {
        let receiver = Type::of(self.receiver(demand)?);
        let interface = type_from(if demand == Receiver::Implementing { self.ip.x() } else { self.ip.guard() });
        // SAFETY: resolution wrote the index of a method of that interface.
        self.call(unsafe { receiver.interface_method(interface, self.ip.cell().number()) })
    }

    #[inline(always)]
    pub(super) fn call_with_appendix(&mut self, demand: Receiver) -> Outcome {
        self.check_receiver(demand)?;
        let callee = self.pass_arguments();
        let appendix = self.rooted(self.ip.guard()).to_slot();
        callee.set(self.ip.cell().number().into(), appendix);
        if self.mode == Mode(0) {
            self.accumulator = appendix;
        }
        self.enter(callee, method_from(self.ip.xy()))
    }

    /// The method behind `handle.form.vmentry`.
    #[inline(always)]
    fn lambda_form(&self, handle: Ref<'static>) -> Outcome<Method> {
        let layout = self.thread.runtime().member_offsets.get();
        let form = non_null(Variable::at(handle, layout.form).load(Acquire))?;
        member_target(non_null(Variable::at(form, layout.vmentry).load(Acquire))?, layout.target)
    }

    #[inline(always)]
    pub(super) fn call_handle(&mut self) -> Outcome {
        self.call(Some(self.lambda_form(self.receiver(Receiver::NonNull)?)?))
    }

    /// `invokeBasic` as the target of another call: the frame becomes the lambda form's.
    #[inline(always)]
    pub(super) fn enter_handle(&mut self) -> Outcome {
        self.accumulator = self.fp.get(0);
        let method = self.lambda_form(non_null(Object::from_slot(self.accumulator))?)?;
        self.fp.link(self.fp.call_site(), self.fp.caller(), Some(method));
        self.ip = method_state::entry(method);
        Err(Break::Jumped)
    }

    #[inline(always)]
    pub(super) fn call_member(&mut self, dispatches: bool) -> Outcome {
        let callee = self.pass_arguments();
        let member = non_null(Object::from_slot(callee.get(self.ip.cell().number().into())))?;
        let named = member_target(member, self.thread.runtime().member_offsets.get().target)?;
        if named.is_static() {
            return self.enter(callee, named);
        }
        let receiver = Type::of(self.receiver(Receiver::NonNull)?);
        let selected = if dispatches { receiver.selected(named) } else { Some(named) };
        self.enter(callee, selected.ok_or_else(|| Break::from(Exit::SelectMember))?)
    }

    /// Runs the intrinsic of the `EnterLeaf` at `entry`.
    #[inline(always)]
    fn run_leaf(&mut self, entry: Ip, arguments: Fp) -> Option<u64> {
        // SAFETY: `xy` of an `EnterLeaf` is written from a `LeafFn`.
        let leaf = unsafe { std::mem::transmute::<u64, LeafFn>(entry.xy()) };
        // SAFETY: these are the arguments of the method that it was found for.
        let mut result = Leaf::enter_intrinsic(self.thread, |thread| unsafe { leaf(thread, Slots::of(arguments)) });
        if self.thread.is_alarmed() {
            result = probe_intrinsic(self.ip, self.fp, self.thread, self.form != Form::Call, result);
        }
        self.double_accumulator = 0.0; // Dead after a call, so this spares saving it around the leaf.
        result
    }

    /// Completes the call with the intrinsic's result or, if it declines, enters the method behind it.
    #[inline(always)]
    pub(super) fn call_leaf(&mut self, demand: Receiver) -> Outcome {
        self.check_receiver(demand)?;
        let callee = self.pass_arguments();
        if let Some(result) = self.run_leaf(method_state::entry(method_from(self.ip.xy())), callee) {
            return self.result(result);
        }
        std::hint::cold_path();
        self.accumulator = callee.get(0);
        let method = method_from(self.ip.xy());
        self.enter_at(callee, method, method_state::entry(method).plus_cells(1))
    }

    #[inline(always)]
    pub(super) fn enter_leaf(&mut self) -> Outcome {
        let result = self.run_leaf(self.ip, self.fp);
        self.accumulator = self.fp.get(0);
        if result.is_some() { self.return_to_caller(result) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn enter_body(&mut self) -> Outcome {
        // SAFETY: only a `LeafEntry` has this operation.
        self.ip = unsafe { LeafEntry::body(self.ip) }.ok_or_else(|| Break::from(Exit::PrepareBody))?;
        Err(Break::Jumped)
    }

    /// A constructor that only calls `Object`'s has work to do only for a finalizable object.
    #[inline(always)]
    pub(super) fn inline_constructor(&mut self) -> Outcome {
        if Class::of(self.receiver(Receiver::NonNull)?).has_finalizer() {
            std::hint::cold_path();
            return self.call_direct(Receiver::NonNull);
        }
        Ok(())
    }

    #[inline(always)]
    pub(super) fn inline_square_root(&mut self) -> Outcome {
        self.result(f64::from_slot(self.first_argument()).sqrt().to_bits())
    }

    #[inline(always)]
    pub(super) fn inline_getter<T: Stored>(&mut self, demand: Receiver, ordering: Ordering) -> Outcome {
        self.result(Variable::<T>::at(self.receiver(demand)?, self.ip.x() as usize).load(ordering))
    }

    #[inline(always)]
    fn return_to_caller(&mut self, value: Option<u64>) -> Outcome {
        (self.ip, self.fp) = (self.fp.call_site(), self.fp.caller());
        if let Some(value) = value {
            self.result(value)?;
        }
        self.ip = self.ip.plus_cells(2);
        Err(Break::Jumped)
    }

    #[inline(always)]
    pub(super) fn return_value<T: Word>(&mut self, narrow: impl FnOnce(T) -> T) -> Outcome {
        self.return_to_caller(Some(narrow(self.c()).to_slot()))
    }

    #[inline(always)]
    pub(super) fn return_void(&mut self) -> Outcome {
        self.return_to_caller(None)
    }
}
