//! Stable Rust doesn't promise that a final call becomes a jump. A handler that called the next would use more native
//! stack with each instruction, so the machine code of each is read.

mod listing;
mod rules;

use std::process::Command;

use minijvm_testkit::{Run, minijvm_path};

use listing::Listing;

#[test]
#[ignore = "needs the release build"]
fn every_handler_jumps_to_the_next() {
    let objdump = |options: &[&str]| Command::new("objdump").args(options).arg(minijvm_path()).succeed();
    let code = objdump(&["--disassemble", "--demangle", "--no-show-raw-insn"]);
    let relocations = objdump(&["--dynamic-reloc"]);
    let listing = Listing::parse(&code, &relocations);
    let named = |part| listing.functions.iter().filter(move |function| function.name.contains(part));
    assert!(named("::execute::driver::stop").count() > 0, "this build has no tail-call driver");
    let handlers: Vec<_> = named("::execute::driver::handler").collect();
    assert!(handlers.len() > 1000, "found only {} handlers", handlers.len());
    for handler in handlers {
        rules::check(handler, &listing).unwrap_or_else(|fault| panic!("{fault}\n{}", handler.text));
    }
}
