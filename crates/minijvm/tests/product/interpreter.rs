//! The register form.

use insta::assert_snapshot;
use minijvm_testkit::{Run, compile, minijvm};

const METHODS: &str = r#"
public abstract class Main {
    long total;
    int count;
    static int loop(int[] values) { int sum = 0; for (int i = 0; i < values.length; i++) sum += values[i] * 3; return sum; }
    static int overwritten(int a, int b) { return a + (a = b) + a / 10; }
    static boolean unordered(double a, double b) { return !(a < b) && a >= 0; }
    synchronized long postIncrement() { return total++ + count--; }
    static int choose(int key) { return switch (key) { case 1, 2 -> 10; case 900 -> 20; default -> -key; }; }
    int guarded(Object value) { try { return ((Main) value).many(1, count, 3, 4, 5, 6); } finally { count = 0; } }
    abstract int many(int a, int b, int c, int d, int e, int f);
}"#;

#[test]
fn translates_to_register_form() {
    let report = minijvm().args(["inspect", "--code", "-cp"]).arg(compile(METHODS)).arg("Main").succeed();
    let methods = report.split("\n\n").filter(|section| section.contains(" @0 "));
    assert_snapshot!(methods.collect::<Vec<_>>().join("\n\n"));
}
