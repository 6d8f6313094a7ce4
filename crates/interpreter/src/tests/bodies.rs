use minijvm_loader::Method;

use super::patching::operations;
use super::{attach, define, hooked, method, translated};
use crate::code::{Code, Operation, Parts, Premise, Source};
use crate::{Thread, method_state};

fn versions(method: Method) -> usize {
    // SAFETY: they are only counted.
    unsafe { method_state::of(&method).versions.all() }.count()
}

fn invalidate(thread: &Thread, premise: Premise) {
    let runtime = thread.runtime();
    // SAFETY: the world is stopped.
    thread.stop_the_world(|_| unsafe {
        runtime.bodies.invalidate(&|it| it == premise, runtime.registry(), &runtime.patcher)
    });
}

#[test]
fn frames_finish_in_withdrawn_code_which_goes_when_they_have() {
    let thread = attach();
    let members = "static native void hook();
        static int m(int n) { int[] kept = { n }; hook(); return n == 0 ? 0 : m(n - 1) + kept[0]; }";
    let m = method(define(&thread, "Withdrawn", members), "m");
    let withdraw = move |thread: &Thread| {
        thread.runtime().bodies.withdraw(m);
        thread.mutator().collect();
        versions(m)
    };
    let alive = hooked(withdraw, || assert_eq!(thread.call(m, &[3.into()]).unwrap().int(), 6));
    assert_eq!(alive, [1, 2, 3, 4]);
    thread.mutator().collect();
    assert_eq!(versions(m), 0);
}

#[test]
fn code_of_a_suspended_frame_goes_with_the_token_of_its_period() {
    let thread = attach();
    let m = method(define(&thread, "Suspended", "static void m() {}"), "m");
    let bodies = &thread.runtime().bodies;
    let suspend_in_new_code = || {
        let (scope, period) = (thread.scope(), bodies.periods.current());
        let token = scope.new_object(m.class()).unwrap();
        bodies.periods.add_token(period, token);
        scope.call(m, &[]).unwrap();
        // SAFETY: it is used at once.
        unsafe { method_state::of(&m).versions.current() }.unwrap().suspensions.note(period);
        bodies.withdraw(m);
        minijvm_heap::Global::new(token)
    };
    // One collection finds a token dead, and the next frees its code.
    let versions_left = || {
        (0..2).for_each(|_| thread.mutator().collect());
        versions(m)
    };
    let early = suspend_in_new_code();
    assert_eq!(versions_left(), 1);
    let late = suspend_in_new_code();
    assert_eq!(versions_left(), 2);
    drop(late);
    assert_eq!(versions_left(), 1);
    drop(early);
    assert_eq!(versions_left(), 0);
}

#[test]
fn a_call_that_assumed_its_callee_is_undone_even_in_a_running_frame() {
    let thread = attach();
    let members = "static native void hook(); int n; private int get() { return n; }
        static int m(Assuming o) { int sum = 0; for (o.n = 1; o.n < 4; o.n++) { sum += o.get(); hook(); } return sum; }";
    let class = define(&thread, "Assuming", members);
    let (m, get) = (method(class, "m"), method(class, "get"));
    let break_premise = move |thread: &Thread| {
        let (code, _) = thread.view().activations().nth(1).unwrap().place.unwrap();
        let is_call = |&index: &usize| code.operation(index) == Operation::CallStatic;
        let call = code.at(code.instructions().find(is_call).unwrap());
        let before = call.opcode() == Operation::Unresolved.opcode();
        invalidate(thread, Premise::Behaviour(get));
        [before, call.opcode() == Operation::Unresolved.opcode()]
    };
    let run = || assert_eq!(thread.call(m, &[thread.new_object(class).unwrap().into()]).unwrap().int(), 6);
    assert_eq!(hooked(break_premise, run), [[false, true]; 3]);
    thread.mutator().collect();
    assert_eq!(versions(m), 0);
}

#[test]
fn code_that_holds_a_constant_is_withdrawn_with_it() {
    let thread = attach();
    let members = "static final int K = id(1); static int id(int n) { return n; } static int m() { return K; }";
    let class = define(&thread, "Folding", members);
    let (m, field) = (method(class, "m"), class.declared_field("K").unwrap());
    assert_eq!((thread.call(m, &[]).unwrap().int(), operations(m)), (1, vec![Operation::Return]));
    thread.set_static(field, 2.into());
    assert_eq!(thread.call(m, &[]).unwrap().int(), 1);
    invalidate(&thread, Premise::Constants(class));
    assert_eq!(thread.call(m, &[]).unwrap().int(), 2);
}

#[test]
fn an_inlined_instruction_shows_a_frame_for_each_link_of_its_origin() {
    let thread = attach();
    let members =
        "static native void hook();\n static void inner() { hook(); }\n static void outer() { hook();\n inner(); }";
    let class = define(&thread, "Inlining", members);
    let (outer, inner) = (method(class, "outer"), method(class, "inner"));
    // The body of `inner`, as if it were inlined at the second call in `outer`.
    let body = translated(&thread, inner);
    let [own, mut inlined] = [outer, inner].map(|method| Source::of(method).unwrap());
    inlined.caller = Some((0, 3));
    let parts = Parts {
        sources: smallvec::smallvec![own, inlined],
        // SAFETY: a cell is laid out as an instruction, and nobody runs this code.
        instructions: (0..body.origins.len())
            .map(|index| unsafe { body.at(index).address().cast::<crate::code::Instruction>().read() })
            .collect(),
        origins: body.origins.iter().map(|&origin| crate::code::Origin { source: 1, ..origin }).collect(),
        catchers: Box::default(),
        frame: body.frame,
        premises: Vec::new(),
    };
    thread.runtime().bodies.install(Code::new(parts));

    let trace =
        |thread: &Thread| thread.frames().map(|frame| (frame.method(), frame.bci(), frame.line())).collect::<Vec<_>>();
    let expected = [(method(class, "hook"), None, None), (inner, Some(0), Some(2)), (outer, Some(3), Some(4))];
    assert_eq!(hooked(trace, || _ = thread.call(outer, &[]).unwrap()), [expected]);
}

#[test]
fn a_skipped_constructor_is_assumed_with_those_that_it_calls() {
    let thread = attach();
    let m = method(define(&thread, "Skipping", "static Object m() { return new Skipping(); }"), "m");
    thread.call(m, &[]).unwrap();
    assert!(operations(m).contains(&Operation::InlineConstructor));
    // SAFETY: it is used at once.
    let code = unsafe { method_state::of(&m).versions.current() }.unwrap();
    let inherited = Premise::Behaviour(method(thread.registry().well_known().object, "<init>"));
    assert_eq!(code.drop_assumptions(|it| it == inherited), [Some(1)]);
}

#[test]
fn a_new_translation_loads_its_constants_from_the_same_cells() {
    let thread = attach();
    let m = method(define(&thread, "Sharing", r#"static Object m() { return "text"; }"#), "m");
    let cell = || {
        thread.runtime().bodies.withdraw(m);
        assert_eq!(thread.string(thread.call(m, &[]).unwrap().object().unwrap()), "text");
        method_state::entry(m).x()
    };
    assert_eq!(cell(), cell());
}
