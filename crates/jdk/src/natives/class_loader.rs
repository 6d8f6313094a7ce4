//! `java.lang.ClassLoader`: defining classes, and finding those that are already there.

use std::ops::Range;

use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Trigger};
use minijvm_loader::{Class, Definition, Hidden, Loader, errors};

use super::class_names::{self, internal_name};
use crate::fields::{classes, fields, methods};
use crate::jdk;
use crate::options::AssertionScope;
use crate::reflection::{CLASS_DATA, set_protection_domain, string_array};
use crate::typed_natives::{Natives, natives};

pub(super) const NATIVES: Natives = natives! {
    static "defineClass0"
        "(Ljava/lang/ClassLoader;Ljava/lang/Class;Ljava/lang/String;[BIILjava/security/ProtectionDomain;ZI\
         Ljava/lang/Object;)Ljava/lang/Class;" => define_for_lookup,
    static "defineClass1"
        "(Ljava/lang/ClassLoader;Ljava/lang/String;[BIILjava/security/ProtectionDomain;Ljava/lang/String;)\
         Ljava/lang/Class;" => define_from_array,
    static "defineClass2"
        "(Ljava/lang/ClassLoader;Ljava/lang/String;Ljava/nio/ByteBuffer;IILjava/security/ProtectionDomain;\
         Ljava/lang/String;)Ljava/lang/Class;" => define_from_buffer,
    static "findBootstrapClass" "(Ljava/lang/String;)Ljava/lang/Class;" => find_bootstrap_class,
    instance "findLoadedClass0" "(Ljava/lang/String;)Ljava/lang/Class;" => find_loaded_class,
    static "retrieveDirectives" "()Ljava/lang/AssertionStatusDirectives;" => assertion_directives,
};

classes! { DIRECTIVES = "java/lang/AssertionStatusDirectives" }
fields! {
    "java/lang/AssertionStatusDirectives" {
        CLASSES: Object = "classes",
        CLASS_ENABLED: Object = "classEnabled",
        PACKAGES: Object = "packages",
        PACKAGE_ENABLED: Object = "packageEnabled",
        DEFAULT: u8 = "deflt",
    }
}

// The flags of `defineClass0`.
const NESTMATE: i32 = 1;
const HIDDEN: i32 = 2;
const STRONG: i32 = 4;
const VM_ANNOTATIONS: i32 = 8;

/// The range that `offset` and `length` give, within `size` bytes.
fn range(thread: &Thread, offset: i32, length: i32, size: usize) -> Result<Range<usize>> {
    match (usize::try_from(offset), usize::try_from(length)) {
        (Ok(offset), Ok(length)) if offset + length <= size => Ok(offset..offset + length),
        _ => {
            let end = i64::from(offset) + i64::from(length);
            let message = format!("Array region {offset}..{end} out of bounds for length {size}");
            Err(thread.throw("java/lang/ArrayIndexOutOfBoundsException", &message))
        }
    }
}

/// A copy, so that no other thread can change a class once it has been checked.
fn array_range(thread: &Thread, array: Handle, offset: i32, length: i32) -> Result<Vec<u8>> {
    let range = range(thread, offset, length, array.length())?;
    let mut bytes = vec![0; range.len()];
    array.read_elements(range.start, &mut bytes);
    Ok(bytes)
}

methods! {
    "java/nio/ByteBuffer" {
        DUPLICATE = "duplicate" "()Ljava/nio/ByteBuffer;",
        READ = "get" "([B)Ljava/nio/ByteBuffer;",
    }
    "java/nio/Buffer" { SEEK = "position" "(I)Ljava/nio/Buffer;" }
}

/// The buffer does the reading, since only it knows whether its arena is still open.
fn buffer_range(thread: &Thread, buffer: Handle, offset: i32, length: i32) -> Result<Vec<u8>> {
    let bytes = thread.new_array(thread.registry().primitive_array(Kind::Byte), length)?;
    let view = DUPLICATE.call(thread, &[buffer.into()])?;
    SEEK.call(thread, &[view, offset.into()])?;
    READ.call(thread, &[view, bytes.into()])?;
    Ok(bytes.to_vec())
}

#[expect(clippy::too_many_arguments, reason = "they are the Java method's")]
pub(super) fn define_from_array(
    thread: &Thread,
    loader: Option<Handle>,
    name: Option<String>,
    array: Handle,
    offset: i32,
    length: i32,
    domain: Option<Handle>,
    source: Option<String>,
) -> Result<Class> {
    define(thread, loader, name, array_range(thread, array, offset, length)?, domain, source)
}

#[expect(clippy::too_many_arguments, reason = "they are the Java method's")]
pub(super) fn define_from_buffer(
    thread: &Thread,
    loader: Option<Handle>,
    name: Option<String>,
    buffer: Handle,
    offset: i32,
    length: i32,
    domain: Option<Handle>,
    source: Option<String>,
) -> Result<Class> {
    define(thread, loader, name, buffer_range(thread, buffer, offset, length)?, domain, source)
}

fn name_to_define(thread: &Thread, given: Option<String>) -> Result<Option<String>> {
    let Some(name) = given.as_deref().map(internal_name) else { return Ok(None) };
    class_names::check_length(thread, &name, errors::NO_CLASS_DEFINITION).map(|()| Some(name))
}

pub(crate) fn define(
    thread: &Thread,
    loader: Option<Handle>,
    name: Option<String>,
    bytes: Vec<u8>,
    domain: Option<Handle>,
    source: Option<String>,
) -> Result<Class> {
    let loader = Loader::of(thread, loader)?;
    let name = name_to_define(thread, name)?;
    let definition = Definition {
        name: name.as_deref(),
        bytes: bytes.into(),
        source: source.as_deref(),
        hidden: None,
        // Only the JDK can pass the bootstrap loader, for a proxy or a method handle's species.
        generated: loader.is_boot(),
        domain,
        fill_mirror: Some(&|mirror| set_protection_domain(mirror, domain)),
    };
    loader.define(thread, definition)
}

/// `Lookup.defineClass` and `Lookup.defineHiddenClass`.
#[expect(clippy::too_many_arguments, reason = "they are the Java method's")]
fn define_for_lookup(
    thread: &Thread,
    _loader: Option<Handle>,
    lookup: Class,
    name: Option<String>,
    array: Handle,
    offset: i32,
    length: i32,
    domain: Option<Handle>,
    initialize: bool,
    flags: i32,
    class_data: Option<Handle>,
) -> Result<Class> {
    let name = name_to_define(thread, name)?;
    let has = |flag| flags & flag != 0;
    let nest_host = has(NESTMATE).then(|| minijvm_linker::nest_host(thread, lookup)).transpose()?;
    let source = if has(HIDDEN) { nest_host.unwrap_or(lookup).java_name() } else { "__JVM_LookupDefineClass__".into() };
    let definition = Definition {
        name: name.as_deref(),
        bytes: array_range(thread, array, offset, length)?.into(),
        source: Some(&source),
        hidden: has(HIDDEN).then_some(Hidden {
            nest_host,
            strong: has(STRONG),
            vm_annotations: has(VM_ANNOTATIONS),
            host: None,
        }),
        generated: lookup.loader().is_boot() && lookup.is_known_well_formed(),
        domain,
        fill_mirror: Some(&|mirror| {
            set_protection_domain(mirror, domain);
            CLASS_DATA.set_object(mirror, class_data);
        }),
    };
    let class = lookup.loader().define(thread, definition)?;
    if initialize {
        thread.initialize(class, Trigger::MethodHandle)?;
    } else {
        minijvm_linker::link(thread, class)?;
    }
    Ok(class)
}

pub(super) fn find_bootstrap_class(thread: &Thread, name: Option<String>) -> Result<Option<Class>> {
    let name = name.as_deref().map(internal_name).filter(|name| class_names::is_well_formed(name));
    name.map_or(Ok(None), |name| thread.registry().boot().try_load(thread, &name))
}

fn find_loaded_class(thread: &Thread, this: Handle, name: Option<String>) -> Option<Class> {
    Loader::existing(thread, this)?.find_loaded(&internal_name(&name?))
}

/// The `-ea` and `-da` flags, for a loader whose assertion settings a program has begun to change.
fn assertion_directives(thread: &Thread) -> Result<Handle<'_>> {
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
        names_field.set_object(directives, string_array(thread, names)?);
        flags_field.set_object(directives, thread.new_primitive_array(Kind::Boolean, &flags)?);
    }
    DEFAULT.set(directives, u8::from(assertions.user));
    Ok(directives)
}
