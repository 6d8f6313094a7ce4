//! A thread that ends while it holds a lock through `MonitorEnter` leaves it free.

use std::process::Command;

use minijvm_testkit::{Fixture, Run, jdks, minijvm_on};

#[test]
fn later_threads_do_not_own_the_lock_and_can_take_it() {
    let taken = |name| format!("{name}: held before false, inside true\n");
    let abandoned = |name| format!("{name}: abandoned true\n{}", taken(name).repeat(3));
    let expected = abandoned("once") + &abandoned("nested") + &taken("after main");

    let fixture = Fixture::named("jni/abandoned-lock");
    let folder = tempfile::tempdir().unwrap();
    let library = folder.path().join("libenter.so");
    for jdk in jdks() {
        let mut compiler = Command::new("cc");
        for headers in ["include", "include/linux"] {
            compiler.arg("-I").arg(jdk.home.join(headers));
        }
        compiler.args(["-shared", "-fPIC", "-o"]).arg(&library).arg(fixture.folder.join("enter.c")).succeed();

        let found = minijvm_on(jdk).args(fixture.arguments()).arg(&library).run();
        assert_eq!(found.stdout, expected, "on JDK {}: {found:?}", jdk.version);
    }
}
