//! Boots a VM, calls static methods, and watches a class being initialized.
//!
//!     cargo run -p minijvm-jdk --example embed

use std::error::Error;
use std::sync::mpsc;

use minijvm_jdk::{JavaValue, Options, Vm};

fn main() -> Result<(), Box<dyn Error>> {
    run()?.iter().for_each(|line| println!("{line}"));
    Ok(())
}

fn run() -> Result<Vec<String>, Box<dyn Error>> {
    let mut options = Options::default();
    options.max_heap = Some(64 << 20);
    options.properties.push(("greeting".into(), "hello from Rust".into()));

    let (log, lines) = mpsc::channel();
    let events = log.clone();
    let vm = Vm::boot_with_listener(options, move |event| {
        if event.class == "java.time.Year" {
            events.send(format!("{} {:?}", event.class, event.stage)).ok();
        }
    })?;

    let key = JavaValue::String("greeting".into());
    let greeting =
        vm.call_static("java.lang.System", "getProperty", "(Ljava/lang/String;)Ljava/lang/String;", &[key])?;
    log.send(format!("{greeting:?}"))?;

    // Only the first call initializes the class.
    for year in [1900, 2000] {
        let is_leap = vm.call_static("java.time.Year", "isLeap", "(J)Z", &[JavaValue::Long(year)])?;
        log.send(format!("{year} {is_leap:?}"))?;
    }

    // A Java exception is an error, and so are arguments that don't fit.
    for divisor in [JavaValue::Int(0), JavaValue::Null] {
        if let Err(error) = vm.call_static("java.lang.Math", "floorDiv", "(II)I", &[JavaValue::Int(1), divisor]) {
            log.send(error.to_string())?;
        }
    }
    Ok(lines.try_iter().collect())
}

#[test]
fn prints_what_the_manual_says_and_allows_no_second_vm() {
    let output = run().unwrap().join("\n");
    assert!(include_str!("../../../docs/embedding.md").contains(&format!("```text\n{output}\n```")), "{output}");
    assert!(matches!(Vm::boot(Options::default()), Err(minijvm_jdk::BootError::AlreadyBooted)));
}
