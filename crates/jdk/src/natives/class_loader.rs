//! `java.lang.ClassLoader`: defining classes, and finding those that are already there.

use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_interpreter::{Args, Result, Thread, Trigger, Value};
use minijvm_loader::{Class, Definition, Hidden, Loader};

use super::Natives;
use super::class::mirror_of;
use crate::fields::{classes, fields, methods};
use crate::options::AssertionScope;
use crate::{direct_buffers, jdk, reflection};

pub(super) const NATIVES: Natives = &[
    (
        "defineClass0",
        "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[BIILjava/security/ProtectionDomain;ZI\
         Ljava/lang/Object;)Ljava/lang/Class;",
        define_for_lookup,
    ),
    (
        "defineClass1",
        "(Ljava/lang/ClassLoader;Ljava/lang/String;[BIILjava/security/ProtectionDomain;Ljava/lang/String;)\
         Ljava/lang/Class;",
        |thread, args| define(thread, args, array_range(thread, args, 2)?),
    ),
    (
        "defineClass2",
        "(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/nio/ByteBuffer;IILjava/security/ProtectionDomain;\
         Ljava/lang/String;)Ljava/lang/Class;",
        |thread, args| define(thread, args, buffer_range(thread, args, 2)?),
    ),
    ("findBootstrapClass", "(Ljava/lang/String;)Ljava/lang/Class;", find_bootstrap_class),
    ("findLoadedClass0", "(Ljava/lang/String;)Ljava/lang/Class;", find_loaded_class),
    ("retrieveDirectives", "()Ljava/lang/AssertionStatusDirectives;", assertion_directives),
];

classes! { DIRECTIVES = "java/lang/AssertionStatusDirectives" }
fields! {
    "java/lang/Class" { CLASS_DATA = "classData" }
    "java/lang/AssertionStatusDirectives" {
        CLASSES = "classes", CLASS_ENABLED = "classEnabled", PACKAGES = "packages", PACKAGE_ENABLED = "packageEnabled",
        DEFAULT = "deflt",
    }
}
methods! {
    "java/lang/ClassLoader" {
        pub(crate) DEFINE_CLASS = "defineClass1"
            "(Ljava/lang/ClassLoader;Ljava/lang/String;[BIILjava/security/ProtectionDomain;Ljava/lang/String;)Ljava/lang/Class;",
    }
}

// The flags of `defineClass0`.
const NESTMATE: i32 = 1;
const HIDDEN: i32 = 2;
const STRONG: i32 = 4;
const VM_ANNOTATIONS: i32 = 8;

/// A class or package name with slashes for dots.
pub(super) fn internal_name(thread: &Thread, name: Handle) -> String {
    thread.string(name).replace('.', "/")
}

/// The range that the offset and length after argument `index` give, within `size` bytes.
fn range(thread: &Thread, args: Args, index: usize, size: usize) -> Result<std::ops::Range<usize>> {
    let (offset, length) = (args.int(index + 1), args.int(index + 2));
    match (usize::try_from(offset), usize::try_from(length)) {
        (Ok(offset), Ok(length)) if offset + length <= size => Ok(offset..offset + length),
        _ => {
            let end = i64::from(offset) + i64::from(length);
            let message = format!("Array region {offset}..{end} out of bounds for length {size}");
            Err(thread.throw("java/lang/ArrayIndexOutOfBoundsException", &message))
        }
    }
}

fn array_range(thread: &Thread, args: Args, index: usize) -> Result<Vec<u8>> {
    let array = thread.non_null(args.object(index))?;
    let range = range(thread, args, index, array.length())?;
    // SAFETY: it is a `byte[]`, and the slice is copied before any safepoint.
    Ok(unsafe { array.raw().elements::<u8>() }[range].to_vec())
}

fn buffer_range(thread: &Thread, args: Args, index: usize) -> Result<Vec<u8>> {
    let buffer = thread.non_null(args.object(index))?;
    let (address, capacity) = direct_buffers::memory_of(buffer);
    let range = range(thread, args, index, capacity as usize)?;
    if range.is_empty() {
        return Ok(Vec::new());
    }
    // SAFETY: `defineClass` passes only direct buffers, and the range is within this one's capacity.
    Ok(unsafe { std::slice::from_raw_parts((address + range.start) as *const u8, range.len()) }.to_vec())
}

/// `defineClass1` and `defineClass2`: loader, name, three arguments for the bytes, protection domain and source.
fn define(thread: &Thread, args: Args, bytes: Vec<u8>) -> Result<Value> {
    let loader = Loader::of(thread, args.object(0))?;
    let name = args.object(1).map(|name| internal_name(thread, name));
    let source = args.object(6).map(|source| thread.string(source));
    let definition = Definition {
        name: name.as_deref(),
        bytes: bytes.into(),
        source: source.as_deref(),
        hidden: None,
        // Only the JDK can pass the bootstrap loader, for a proxy or a method handle's species.
        generated: loader.is_boot(),
        fill_mirror: Some(&|mirror| reflection::set_protection_domain(mirror, args.object(5))),
    };
    Ok(mirror_of(thread, Some(loader.define(thread, definition)?)))
}

/// `Lookup.defineClass` and `Lookup.defineHiddenClass`.
fn define_for_lookup(thread: &Thread, args: Args) -> Result<Value> {
    let lookup = Class::from_mirror(thread.non_null(args.object(1))?);
    let name = args.object(2).map(|name| internal_name(thread, name));
    let has = |flag| args.int(8) & flag != 0;
    let nest_host = has(NESTMATE).then(|| minijvm_linker::nest_host(thread, lookup)).transpose()?;
    let source = if has(HIDDEN) { nest_host.unwrap_or(lookup).java_name() } else { "__JVM_LookupDefineClass__".into() };
    let definition = Definition {
        name: name.as_deref(),
        bytes: array_range(thread, args, 3)?.into(),
        source: Some(&source),
        hidden: has(HIDDEN).then_some(Hidden { nest_host, strong: has(STRONG), vm_annotations: has(VM_ANNOTATIONS) }),
        generated: lookup.loader().is_boot() && lookup.is_known_well_formed(),
        fill_mirror: Some(&|mirror| {
            reflection::set_protection_domain(mirror, args.object(6));
            CLASS_DATA.set_object(mirror, args.object(9));
        }),
    };
    let class = lookup.loader().define(thread, definition)?;
    if args.boolean(7) {
        thread.initialize(class, Trigger::MethodHandle)?;
    } else {
        minijvm_linker::link(thread, class)?;
    }
    Ok(mirror_of(thread, Some(class)))
}

fn find_bootstrap_class(thread: &Thread, args: Args) -> Result<Value> {
    let boot = thread.registry().boot();
    let class = args.object(0).map(|name| boot.try_load(thread, &internal_name(thread, name))).transpose()?;
    Ok(mirror_of(thread, class.flatten()))
}

fn find_loaded_class(thread: &Thread, args: Args) -> Result<Value> {
    let found = || Loader::existing(thread, args.this())?.find_loaded(&internal_name(thread, args.object(1)?));
    Ok(mirror_of(thread, found()))
}

/// The `-ea` and `-da` flags, for a loader whose assertion settings a program has begun to change.
fn assertion_directives(thread: &Thread, _: Args) -> Result<Value> {
    let assertions = &jdk().options.assertions;
    let directives = DIRECTIVES.allocate(thread)?;
    for (wants_class, names_field, flags_field) in
        [(true, &CLASSES, &CLASS_ENABLED), (false, &PACKAGES, &PACKAGE_ENABLED)]
    {
        let rules = assertions.rules.iter().filter_map(|rule| match (&rule.scope, wants_class) {
            (AssertionScope::Class(name), true) | (AssertionScope::Package(name), false) => {
                Some((name.as_str(), u8::from(rule.enabled)))
            }
            _ => None,
        });
        let (names, flags): (Vec<_>, Vec<_>) = rules.unzip();
        names_field.set_object(directives, reflection::string_array(thread, names)?);
        flags_field.set_object(directives, thread.new_primitive_array(Kind::Boolean, &flags)?);
    }
    DEFAULT.set(directives, u8::from(assertions.user));
    Ok(directives.into())
}
