use minijvm_classfile::Kind;

use super::{attach, define, method};
use crate::code::Opcode;
use crate::code::Operation::{self, *};
use crate::{Thread, Value, method_state};

/// The operation that each instruction of the method's current code has now, whether it is fused or not.
pub(super) fn operations(method: minijvm_loader::Method) -> Vec<Operation> {
    // SAFETY: it is used at once.
    let code = unsafe { method_state::of(&method).versions.current() }.unwrap();
    code.instructions().map(|index| code.instruction(index).opcode.operation()).collect()
}

fn call(thread: &Thread, method: minijvm_loader::Method, argument: Value) -> i32 {
    thread.call(method, &[argument]).unwrap().int()
}

#[test]
fn each_access_has_a_volatile_twin_with_the_same_operands() {
    let is_plain_access =
        |name: &str| (name.starts_with("Get") || name.starts_with("Put")) && !name.contains("Volatile");
    let accesses: Vec<_> =
        Operation::ALL.iter().filter(|operation| is_plain_access(&format!("{operation:?}"))).collect();
    assert_eq!(accesses.len(), 27);
    for plain in accesses {
        let (name, twin) = (format!("{plain:?}"), plain.volatile());
        assert_eq!(format!("{twin:?}"), format!("{}Volatile{}", &name[..3], &name[3..]));
        assert_eq!((twin.roles(), twin.form()), (plain.roles(), plain.form()));
    }
}

#[test]
fn volatile_accesses_resolve_to_operations_of_their_own() {
    let thread = attach();
    let members = "volatile int v; int p; static volatile short s; private int get() { return v; }
        static int m(Volatiles o) { o.v = 1; o.p = 2; s = 4; return o.v + o.p + s + o.get(); }";
    let class = define(&thread, "Volatiles", members);
    assert_eq!(call(&thread, method(class, "m"), thread.new_object(class).unwrap().into()), 8);
    let mut accesses = operations(method(class, "m"));
    accesses.retain(|operation| ![Move, AddInt, Return].contains(operation));
    let reads = [GetVolatileInt, GetInt, GetVolatileStaticShort, InlineGetVolatileInt];
    assert_eq!(accesses, [&[PutVolatileInt, PutInt, PutVolatileStaticShort][..], &reads].concat());
}

#[test]
fn a_cache_gives_way_to_a_table_and_keeps_its_target() {
    let thread = attach();
    let first =
        define(&thread, "FirstReceiver", "int f() { return 1; } static int m(FirstReceiver o) { return o.f(); }");
    let source = "class FirstReceiver { int f() { return 1; } } class SecondReceiver extends FirstReceiver { int f() { return 2; } }";
    let classes = thread.mutator().blocked(|| minijvm_testkit::compile(source));
    let bytes = std::fs::read(classes.join("SecondReceiver.class")).unwrap().into();
    let second = first.loader().define(&*thread, minijvm_loader::Definition { bytes, ..Default::default() }).unwrap();
    let m = method(first, "m");
    let target = || method_state::entry(m).xy();

    assert_eq!(call(&thread, m, thread.new_object(first).unwrap().into()), 1);
    assert_eq!((operations(m)[0], target()), (CallCached, method(first, "f").bits()));
    assert_eq!(call(&thread, m, thread.new_object(second).unwrap().into()), 2);
    assert_eq!((operations(m)[0], target()), (CallVirtual, method(first, "f").bits()));
}

#[test]
fn a_constant_that_the_initializer_read_keeps_the_operands_it_had_then() {
    let thread = attach();
    let members = "static final int K = id(7), EARLY = early(0); static int id(int n) { return n; }
        static int early(int n) { return K; } static int late(int n) { return K; }";
    let class = define(&thread, "Guarding", members);
    let (early, late) = (method(class, "early"), method(class, "late"));
    assert_eq!(operations(early), [Guarded, Return]);
    assert_eq!([early, late].map(|method| call(&thread, method, 0.into())), [7, 7]);
    assert_eq!((operations(early), operations(late)), (vec![GetStaticInt, Return], vec![Return]));
}

#[test]
fn an_instruction_is_fused_once_it_is_resolved() {
    let thread = attach();
    let class = define(&thread, "Fusing", "int[] all; static int m(Fusing o) { return o.all.length; }");
    let m = method(class, "m");
    let is_read_fused = |code: &crate::code::Code| usize::from(code.at(0).opcode().0) >= Opcode::PLAIN;
    let fresh = super::translated(&thread, m);
    thread.runtime().patcher.prepare(fresh.view());
    assert!(!is_read_fused(&fresh));
    let object = thread.new_object(class).unwrap();
    thread.set_field(
        object,
        class.declared_field("all").unwrap(),
        thread.new_primitive_array(Kind::Int, &[0]).unwrap().into(),
    );
    call(&thread, m, object.into());
    // SAFETY: it is used at once.
    assert!(is_read_fused(unsafe { method_state::of(&m).versions.current() }.unwrap()));
    assert_eq!(operations(m), [GetRef, Length, Return]);
}
