//! What programs can see of the VM besides their own output, and what they get for an unsupported feature.

use minijvm_testkit::{Run, compile, jdks, minijvm, minijvm_on};

use crate::files::ECHO;

#[test]
fn the_class_path_is_the_working_folder_by_default() {
    assert_eq!(minijvm().current_dir(compile(ECHO)).args(["Main", "$java.class.path"]).succeed(), "[.]\n");
}

#[test]
fn an_unsupported_feature_is_named() {
    let classes = compile(
        r#"public class Main {
            public static void main(String[] args) throws Exception {
                var live = Class.forName("java.lang.LiveStackFrame").getMethod("getStackWalker");
                live.setAccessible(true);
                try {
                    ((StackWalker) live.invoke(null)).forEach(System.out::println);
                } catch (UnsupportedOperationException e) {
                    System.out.println(e.getMessage());
                }
                var type = Class.forName("jdk.internal.misc.Unsafe");
                try {
                    type.getMethod("getUncompressedObject", long.class).invoke(type.getMethod("getUnsafe").invoke(null), 0);
                } catch (java.lang.reflect.InvocationTargetException e) {
                    System.out.println(e.getCause().getMessage());
                }
                try {
                    Class.forName("jdk.jfr.EventFactory");
                } catch (ExceptionInInitializerError e) {
                    System.out.println(e.getCause().getMessage());
                }
                System.out.println(jdk.jfr.FlightRecorder.isAvailable());
            }
        }"#,
    );
    for jdk in jdks() {
        let opens = ["java.lang", "jdk.internal.misc"].map(|name| format!("--add-opens=java.base/{name}=ALL-UNNAMED"));
        assert_eq!(
            minijvm_on(jdk).args(opens).arg(classes.join("Main.class")).succeed(),
            "minijvm does not support LiveStackFrame\nminijvm does not support Unsafe.getUncompressedObject\n\
             minijvm does not support Flight Recorder\nfalse\n"
        );
    }
}
