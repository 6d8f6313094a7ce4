use std::sync::Arc;

use minijvm_classfile::ClassFile;
use minijvm_loader::{Edition, Method, Resolved};

use super::{RUNTIME, attach, define, method};
use crate::{method_state, redefine};

/// The address of the first instruction of the code that waits for the method's first call.
fn translate_ahead(method: Method) -> *mut () {
    // SAFETY: the tests' classes stay.
    assert!(std::thread::spawn(move || unsafe { RUNTIME.translate_ahead(method) }).join().unwrap());
    method_state::of(&method).ahead.lock().as_ref().unwrap().at(0).address()
}

#[test]
fn the_first_call_takes_the_code_that_was_made_ahead() {
    let thread = attach();
    let m = method(define(&thread, "Early", "static int m(int n) { return n + 1; }"), "m");
    let start = translate_ahead(m);
    assert_eq!(thread.call(m, &[1.into()]).unwrap().int(), 2);
    assert_eq!(m.entry(), start);
    // SAFETY: the class stays.
    assert!(!unsafe { RUNTIME.translate_ahead(m) });
}

#[test]
fn a_redefinition_outdates_the_code_that_was_made_ahead() {
    let thread = attach();
    let class = define(&thread, "Outdated", "static int m() { return 1; }");
    translate_ahead(method(class, "m"));
    let compile = || minijvm_testkit::compile("class Outdated { static int m() { return 2; } }");
    let bytes = std::fs::read(thread.mutator().blocked(compile).join("Outdated.class")).unwrap();
    let file = Arc::new(ClassFile::parse(bytes.into()).unwrap());
    // SAFETY: the class is linked, and `javac` made a file with the same members.
    unsafe { redefine(&thread, vec![(class, Edition { file, is_changed: true, untransformed: None })]) };
    assert_eq!(thread.call(method(class, "m"), &[]).unwrap().int(), 2);
}

#[test]
fn a_draft_is_unknown_until_it_is_loaded_and_its_hints_resolve_nothing() {
    const NAME: &str = "java/util/zip/Adler32";
    let (thread, registry) = (attach(), RUNTIME.registry());
    let draft = registry.draft(NAME).unwrap();
    let (callee, revision) = (draft.declared_method("update", "(II)I").unwrap(), draft.revision().unwrap());
    let is_call =
        |&index: &u16| revision.pool().member(index).is_some_and(|it| it.name == "update" && it.descriptor == "(II)I");
    let index = (1..revision.pool().len() as u16).find(is_call).unwrap();
    // SAFETY: the entry names that method of its own class.
    unsafe { revision.record_hint(index, Resolved::Method(callee)) };
    assert!(revision.hint(index).is_some() && revision.resolved(index).is_none());
    assert!(registry.boot().find_loaded(NAME).is_none() && !registry.classes().contains(&draft));

    assert_eq!(thread.boot_class(NAME).unwrap(), draft);
    assert!(draft.id() > draft.interfaces()[0].id());
    assert_eq!(minijvm_linker::resolve_method(&*thread, revision, index).unwrap(), callee);
    assert!(revision.hint(index).is_none());
}
