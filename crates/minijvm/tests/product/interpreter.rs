//! The register form, and the machine code of the handlers that run it.

use std::process::Command;

use insta::assert_snapshot;
use minijvm_testkit::{Run, compile, minijvm, minijvm_path};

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

/// Stable Rust doesn't promise that a final call becomes a jump. A handler that called the next would use more native
/// stack with each instruction; it would have a `call`, and no jump to a computed address.
#[test]
fn every_handler_of_an_optimized_build_jumps_to_the_next() {
    let code = Command::new("objdump")
        .args(["--disassemble", "--demangle", "--no-show-raw-insn"])
        .arg(minijvm_path())
        .succeed();
    if !code.contains("::execute::driver::stop>:") {
        assert!(std::env::var_os("MINIJVM_TEST_BINARY").is_none(), "the optimized build has no tail-call driver");
        return eprintln!("skipped: this build dispatches from a loop");
    }
    let is_handler =
        |function: &&str| function.lines().next().is_some_and(|name| name.contains("::execute::driver::handler"));
    let handlers: Vec<_> = code.split("\n\n").filter(is_handler).collect();
    assert!(handlers.len() > 1000, "found only {} handlers", handlers.len());
    for handler in handlers {
        let has = |mnemonic: &str, operand: &str| {
            let mut instructions = handler.lines().filter_map(|line| line.split_once('\t')?.1.split_once(' '));
            instructions.any(|(name, operands)| name == mnemonic && operands.trim_start().starts_with(operand))
        };
        assert!(!has("call", "") || has("jmp", "*"), "this handler calls the next:\n{handler}");
    }
}
