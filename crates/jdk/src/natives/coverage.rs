//! Checks that every native method of `java.base` is accounted for, on each JDK that is installed.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::process::Command;

use minijvm_classfile::{Access, ClassFile};
use minijvm_classpath::{BOOTSTRAP_VIEW, Entry, Image};
use minijvm_testkit::{Jdk, Run, all_jdks, files_under, workspace};

use super::{REGISTRATION, tables_of, unsupported};
use crate::capabilities::Capabilities;
use crate::exports::UNUSED;
use crate::typed_natives::Native;

/// Each `Java_*` function in the JDK's libraries, with the VM entry points that its machine code refers to.
fn c_functions(home: &Path) -> HashMap<String, Vec<String>> {
    let of_java_base = ["libjava.so", "libjimage.so", "libnet.so", "libnio.so", "libunpack.so", "libzip.so"];
    let libraries = [files_under(&home.join("lib"), "so"), files_under(&home.join("jre/lib"), "so")].concat();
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

/// The packages of JDK 8 whose natives are in the libraries that became those of `java.base`.
const OLD_BASE: [&str; 9] = [
    "java/io/",
    "java/lang/",
    "java/net/",
    "java/nio/",
    "java/security/",
    "java/util/zip/",
    "java/util/concurrent/",
    "sun/misc/",
    "sun/reflect/",
];

struct NativeMethod {
    /// As this JDK spells it.
    class: String,
    name: String,
    descriptor: String,
    is_static: bool,
    is_in_base: bool,
}

/// Each class file of the JDK, and whether it is in `java.base`.
fn class_files(jdk: &Jdk) -> Vec<(ClassFile, bool)> {
    let parse = |bytes| ClassFile::parse_trusted(bytes).unwrap();
    let Ok(image) = Image::open(jdk.home.join("lib/modules")) else {
        let jar = Entry::open(&jdk.home.join("jre/lib/rt.jar"), BOOTSTRAP_VIEW).unwrap();
        let is_in_base = |name: &str| OLD_BASE.iter().any(|package| name.starts_with(package));
        let read = |name: String| (parse(jar.find(&name).unwrap().unwrap().into()), is_in_base(&name));
        return jar.class_names().unwrap().into_iter().map(read).collect();
    };
    let found = image.class_names().unwrap().into_iter().filter_map(|name| image.class(&name).unwrap());
    found.map(|(module, bytes)| (parse(bytes), module == "java.base")).collect()
}

/// All but those of method handles, which have no body at all.
fn native_methods(jdk: &Jdk) -> Vec<NativeMethod> {
    let mut natives = Vec::new();
    for (file, is_in_base) in class_files(jdk) {
        let is_polymorphic =
            |method| file.has_annotation(method, "Ljava/lang/invoke/MethodHandle$PolymorphicSignature;");
        for method in file.methods().iter().filter(|it| it.access.contains(Access::NATIVE) && !is_polymorphic(it)) {
            let [class, name, descriptor] =
                [file.name(), file.member_name(method), file.member_descriptor(method)].map(str::to_owned);
            let is_static = method.access.contains(Access::STATIC);
            natives.push(NativeMethod { class, name, descriptor, is_static, is_in_base });
        }
    }
    natives
}

/// The rows that have the method's name and descriptor.
fn rows_for(capabilities: &Capabilities, method: &NativeMethod) -> Vec<&'static Native> {
    let tables =
        Vec::from_iter(tables_of(capabilities.current_name(&method.class), capabilities).into_iter().flatten());
    let rows = tables.iter().copied().chain(tables.first().and(Some(REGISTRATION))).flatten();
    rows.filter(|row| row.name == method.name && capabilities.spelled_descriptor(row.descriptor) == method.descriptor)
        .collect()
}

/// A row with the wrong receiver would never be bound.
#[test]
fn every_row_is_static_or_not_as_its_method_is() {
    for jdk in all_jdks() {
        let (capabilities, mut checked) = (Capabilities::of(jdk.version).unwrap(), 0);
        for method in native_methods(jdk) {
            let (rows, NativeMethod { class, name, .. }) = (rows_for(&capabilities, &method), &method);
            let is_bound = rows.iter().any(|row| row.suits(class, method.is_static));
            assert!(is_bound || rows.is_empty(), "JDK {}: the receiver of {class}.{name}", jdk.version);
            checked += usize::from(is_bound);
        }
        assert!(checked > 250, "JDK {} seems to use only {checked} rows", jdk.version);
    }
}

#[test]
fn every_native_of_java_base_is_bound_or_documented_as_unsupported() {
    let page = std::fs::read_to_string(workspace().join("docs/compatibility.md")).unwrap();
    let mut problems = BTreeSet::new();
    for jdk in all_jdks() {
        let (capabilities, functions) = (Capabilities::of(jdk.version).unwrap(), c_functions(&jdk.home));
        let natives = Vec::from_iter(native_methods(jdk).into_iter().filter(|method| method.is_in_base));
        assert!(
            natives.len() > if capabilities.modules { 600 } else { 400 },
            "JDK {} seems to have only {} natives",
            jdk.version,
            natives.len()
        );
        let (mut in_vm, mut in_c, mut refused) = (0, 0, 0);
        for method @ NativeMethod { class, name, .. } in &natives {
            if rows_for(&capabilities, method).iter().any(|row| row.suits(class, method.is_static)) {
                in_vm += 1;
            } else if let Some(feature) = unsupported::feature_of(capabilities.current_name(class), name) {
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
                    // Only Windows calls these, and only its libraries define them.
                    None if class == "sun/nio/ch/Net" && (name == "discardOOB" || name.starts_with("remote")) => None,
                    None => Some("a binding".into()),
                };
                problems.extend(problem.map(|missing| format!("JDK {}: {class}.{name} needs {missing}", jdk.version)));
            }
        }
        println!("JDK {}: {in_vm} natives in the VM, {in_c} in the JDK's C code, {refused} unsupported", jdk.version);
    }
    assert!(problems.is_empty(), "{problems:#?}");
}
