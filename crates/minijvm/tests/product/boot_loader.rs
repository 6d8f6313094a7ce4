//! Where the bootstrap loader looks, besides the JDK's image.

use minijvm_testkit::{Run, Sources, compile, default_jdk, minijvm};

const FIND: &str = r#"public class Main {
    public static void main(String[] names) {
        for (String name : names) {
            try {
                System.out.println(Class.forName(name, true, null).getModule().getName());
            } catch (ClassNotFoundException e) {
                System.out.println("absent");
            }
        }
    }
}"#;

#[test]
fn a_patch_adds_to_its_module_and_the_appended_path_to_no_module() {
    let extras = Sources::new([
        ("jdk/internal/misc/Extra.java", "package jdk.internal.misc; class Extra {}"),
        ("own/Extra.java", "package own; class Extra {}"),
    ])
    .compile();
    for (flag, modules) in
        [("--patch-module=java.base=", "java.base\njava.base\n"), ("-Xbootclasspath/a:", "absent\nnull\n")]
    {
        for mut vm in [minijvm(), default_jdk().tool("java")] {
            vm.arg(format!("{flag}{}", extras.display())).arg("-cp").arg(compile(FIND));
            assert_eq!(vm.args(["Main", "jdk.internal.misc.Extra", "own.Extra"]).succeed(), modules);
        }
    }
}
