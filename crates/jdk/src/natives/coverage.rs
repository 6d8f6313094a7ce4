//! Checks that every native method of `java.base` is accounted for, on each JDK that is installed.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::process::Command;

use minijvm_classfile::{Access, ClassFile};
use minijvm_loader::source::Image;
use minijvm_testkit::{Run, files_under, jdks, workspace};

use super::{REGISTRATION, table_of, unsupported};
use crate::exports::UNUSED;
use crate::typed_natives::Native;

/// Each `Java_*` function in the JDK's libraries, with the VM entry points that its machine code refers to.
fn c_functions(home: &Path) -> HashMap<String, Vec<String>> {
    let of_java_base = ["libjava.so", "libjimage.so", "libnet.so", "libnio.so", "libzip.so"];
    let libraries = files_under(&home.join("lib"), "so");
    let libraries = libraries.iter().filter(|path| of_java_base.iter().any(|name| path.ends_with(name)));
    let listing = Command::new("objdump").args(["-d", "--no-show-raw-insn"]).args(libraries).succeed();
    let symbol = |line: &str| Some(line.split_once('<')?.1.split(['@', '>']).next()?.to_owned());
    let functions = listing.split("\n\n").filter_map(|function| {
        let name = symbol(function.lines().next()?).filter(|name| name.starts_with("Java_"))?;
        Some((name, function.lines().filter_map(symbol).filter(|callee| callee.starts_with("JVM_")).collect()))
    });
    functions.collect()
}

/// The short name of the JNI specification. No native in the JDK's libraries needs more escapes than these.
fn c_name(class: &str, method: &str) -> String {
    format!("Java_{}", format!("{class}/{method}").replace('_', "_1").replace('$', "_00024").replace('/', "_"))
}

/// The class, name and descriptor of each native method, but for those of method handles, which have no body at all.
fn natives_of_java_base(home: &Path) -> Vec<[String; 3]> {
    let image = Image::open(home.join("lib/modules")).unwrap();
    let mut natives = Vec::new();
    for class in image.class_names().unwrap() {
        let Some(("java.base", bytes)) = image.class(&class).unwrap() else { continue };
        let file = ClassFile::parse_trusted(bytes).unwrap();
        let is_polymorphic =
            |method| file.has_annotation(method, "Ljava/lang/invoke/MethodHandle$PolymorphicSignature;");
        for method in file.methods().iter().filter(|it| it.access.contains(Access::NATIVE) && !is_polymorphic(it)) {
            natives.push([&class, file.member_name(method), file.member_descriptor(method)].map(str::to_owned));
        }
    }
    natives
}

fn row_for(class: &str, name: &str, descriptor: &str) -> Option<&'static Native> {
    table_of(class)?.iter().chain(REGISTRATION).find(|row| row.name == name && row.descriptor == descriptor)
}

/// A row with the wrong receiver would never be bound.
#[test]
fn every_row_is_static_or_not_as_its_method_is() {
    for jdk in jdks() {
        let image = Image::open(jdk.home.join("lib/modules")).unwrap();
        let mut checked = 0;
        for class in image.class_names().unwrap().iter().filter(|class| table_of(class).is_some()) {
            let file = ClassFile::parse_trusted(image.class(class).unwrap().unwrap().1).unwrap();
            for method in file.methods().iter().filter(|method| method.access.contains(Access::NATIVE)) {
                let Some(row) = row_for(class, file.member_name(method), file.member_descriptor(method)) else {
                    continue;
                };
                let is_static = method.access.contains(Access::STATIC);
                assert!(row.suits(class, is_static), "JDK {}: the receiver of {class}.{}", jdk.version, row.name);
                checked += 1;
            }
        }
        assert!(checked > 250, "JDK {} seems to use only {checked} rows", jdk.version);
    }
}

#[test]
fn every_native_of_java_base_is_bound_or_documented_as_unsupported() {
    let page = std::fs::read_to_string(workspace().join("docs/compatibility.md")).unwrap();
    let mut problems = BTreeSet::new();
    for jdk in jdks() {
        let (functions, natives) = (c_functions(&jdk.home), natives_of_java_base(&jdk.home));
        assert!(natives.len() > 600, "JDK {} seems to have only {} natives", jdk.version, natives.len());
        let (mut in_vm, mut in_c, mut refused) = (0, 0, 0);
        for [class, name, descriptor] in &natives {
            if row_for(class, name, descriptor).is_some() {
                in_vm += 1;
            } else if let Some(feature) = unsupported::feature_of(class, name) {
                refused += 1;
                problems.extend((!page.contains(feature)).then(|| format!("not on the compatibility page: {feature}")));
            } else {
                in_c += 1;
                let short = c_name(class, name);
                let overload = || functions.iter().find(|(symbol, _)| symbol.starts_with(&format!("{short}__")));
                let problem = match functions.get_key_value(&short).or_else(overload) {
                    Some((_, callees)) => callees.iter().find(|callee| UNUSED.contains(&callee.as_str())).cloned(),
                    // Where it has a `registerNatives`, C registers these itself.
                    None if class == "java/nio/MappedMemoryUtils"
                        && functions.contains_key(&c_name(class, "registerNatives")) =>
                    {
                        None
                    }
                    // Only Windows calls it, and only its libraries define it.
                    None if class == "sun/nio/ch/Net" && name == "discardOOB" => None,
                    None => Some("a binding".into()),
                };
                problems.extend(problem.map(|missing| format!("JDK {}: {class}.{name} needs {missing}", jdk.version)));
            }
        }
        println!("JDK {}: {in_vm} natives in the VM, {in_c} in the JDK's C code, {refused} unsupported", jdk.version);
    }
    assert!(problems.is_empty(), "{problems:#?}");
}
