//! Stable Rust doesn't promise that a final call becomes a jump. A handler that called the next would use more native
//! stack with each instruction, so the machine code of each is read. The binary may be for either processor.

mod aarch64;
mod listing;
mod ordering;
mod rules;
mod x86_64;

use std::process::Command;
use std::{env, fs};

use minijvm_testkit::{Run, minijvm_path};

use aarch64::AArch64;
use listing::{Listing, hexadecimal};
use x86_64::X86_64;

#[test]
#[ignore = "needs the release build"]
fn every_handler_jumps_to_the_next_and_orders_its_accesses() {
    const MACHINE: usize = 18;
    const AARCH64: u8 = 183;
    let is_aarch64 = fs::read(minijvm_path()).unwrap()[MACHINE] == AARCH64;
    let program = if is_aarch64 && env::consts::ARCH != "aarch64" { "aarch64-linux-gnu-objdump" } else { "objdump" };
    let objdump = |options: &[&str]| Command::new(program).args(options).arg(minijvm_path()).succeed();
    let code = objdump(&["--disassemble", "--demangle", "--no-show-raw-insn"]);
    let relocations = objdump(&["--dynamic-reloc"]);
    let listing = Listing::parse(&code, &relocations);

    let named = |part| listing.functions.iter().filter(move |function| function.name.contains(part));
    assert!(named("::execute::driver::stop").count() > 0, "this build has no tail-call driver");
    let handlers: Vec<_> = named("::execute::driver::handler").collect();
    assert!(handlers.len() > 1000, "found only {} handlers", handlers.len());
    let check = if is_aarch64 { rules::check::<AArch64> } else { rules::check::<X86_64> };
    for handler in handlers {
        check(handler, &listing).unwrap_or_else(|fault| panic!("{fault}\n{}", handler.text));
    }

    let symbols = objdump(&["--syms", "--demangle"]);
    let symbol = symbols.lines().find(|line| line.contains("::execute::handlers::HANDLERS")).unwrap();
    let table = ordering::Table { address: symbol.split(' ').next().and_then(hexadecimal).unwrap(), listing: &listing };
    if is_aarch64 { ordering::check_aarch64(&table) } else { ordering::check_x86_64(&table) }
}
