use minijvm_heap::statistics;

use super::{attach, define, hooked, method, translated};
use crate::Thread;
use crate::code::Form;

/// For each call in `m`: how many locals and how many temporaries hold references, before it and while its callee runs.
fn maps_at_calls(class: &str, m: &str) -> Vec<[(usize, usize); 2]> {
    let thread = attach();
    let members = format!("static native Object make(); static native void use(Object a, Object b); static {m}");
    let code = translated(&thread, method(define(&thread, class, &members), "m"));
    let count = |index, in_call| {
        let locals = code.references(index, in_call).filter(|&slot| slot < code.frame.locals.into()).count();
        (locals, code.references(index, in_call).count() - locals)
    };
    let calls = code.instructions().filter(|&index| code.operation(index).form() == Form::Call);
    calls.map(|index| [count(index, false), count(index, true)]).collect()
}

#[test]
fn only_reference_arguments_count_at_the_start() {
    assert_eq!(maps_at_calls("Arguments", "void m(long a, Object b, int c, int[] d) { make(); }"), [[(2, 0); 2]]);
}

#[test]
fn a_temporary_counts_until_it_is_passed_on() {
    let maps = maps_at_calls("Temporaries", "void m() { use(make(), make()); make(); }");
    assert_eq!(maps, [[(0, 0); 2], [(0, 1); 2], [(0, 2), (0, 0)], [(0, 0); 2]]);
}

#[test]
fn a_local_counts_until_a_number_takes_its_slot() {
    let maps =
        maps_at_calls("Reuse", "int m(int n) { { Object o = make(); make(); } int i = n * 3; make(); return i; }");
    assert_eq!(maps, [[(0, 0); 2], [(1, 0); 2], [(0, 0); 2]]);
}

#[test]
fn a_slot_that_is_a_number_on_one_way_does_not_count_where_the_ways_meet() {
    let maps =
        maps_at_calls("Merge", "void m(int n) { if (n > 0) { Object o = make(); } else { int i = n; } make(); }");
    assert_eq!(maps, [[(0, 0); 2]; 2]);
}

#[test]
fn a_handler_does_not_trust_a_slot_that_its_range_overwrites() {
    let m = "void m(int n) { { int a = n; Object o = make(); }
        try { int a = n, i = 1 / n; make(); } catch (RuntimeException e) { make(); } }";
    // Only `e`, which has the slot of `a`, counts in the handler.
    assert_eq!(maps_at_calls("Handler", m).iter().map(|[before, _]| before.0).sum::<usize>(), 1);
}

#[test]
fn frames_of_more_than_one_word_of_slots_are_mapped() {
    let locals: String = (0..70).map(|n| format!("int i{n} = n; Object o{n} = o;")).collect();
    assert_eq!(maps_at_calls("Wide", &format!("void m(int n, Object o) {{ {locals} make(); }}")), [[(71, 0); 2]]);
}

#[test]
fn a_young_collection_leaves_out_the_frames_that_have_not_run() {
    let thread = attach();
    let members = "static native void hook();
        static void m(Object kept, int depth) { if (depth > 0) m(kept, depth - 1); if (depth % 50 == 0) hook(); }";
    let m = method(define(&thread, "Settling", members), "m");
    const OWN_SLOTS: usize = 2;
    // It stands in for the collector, and takes the slot that it sees as number `young` to hold a young object.
    let slots_seen = |thread: &Thread, young| {
        let mut seen = 0;
        thread.view().update_young(&mut |_| {
            seen += 1;
            seen == young
        });
        seen - OWN_SLOTS
    };
    let scan_thrice =
        move |thread: &Thread| [slots_seen(thread, OWN_SLOTS + 10), slots_seen(thread, 0), slots_seen(thread, 0)];
    let kept = thread.new_object(m.class()).unwrap();
    let collections = || [statistics().young_collections.count, statistics().full_collections.count];
    // Another test's collection would settle the frames too.
    let undisturbed = || {
        let before = collections();
        let scans = hooked(scan_thrice, || _ = thread.call(m, &[kept.into(), 100.into()]).unwrap());
        (collections() == before).then_some(scans)
    };
    assert_eq!(std::iter::repeat_with(undisturbed).flatten().next().unwrap(), [[101, 10, 0], [1, 0, 0], [1, 0, 0]]);
}
