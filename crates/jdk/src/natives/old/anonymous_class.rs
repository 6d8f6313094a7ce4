//! `Unsafe.defineAnonymousClass`, the forerunner of hidden classes.
//!
//! Here it is a hidden class with a host, whose access it has. It is verified, because any program can have the JDK
//! define one for a lambda.
//!
//! Its definer may also replace entries of the constant pool, a string even by any object. Such an entry becomes a
//! method type, because for those the interpreter asks `invoke`, which finds the object in the class's data. Only
//! a caller of `Unsafe` can ask for that, and such a class is not verified.

use minijvm_classfile::{ClassFile, Constant, Kind};
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};
use minijvm_loader::{Class, Definition, Hidden, Resolved, errors};

use crate::boxing::unbox;
use crate::reflection::{CLASS_DATA, mirrored_class, protection_domain, set_protection_domain};

/// Where the first entry of the constant pool starts in a class file.
const POOL_START: usize = 10;
const UTF8: u8 = 1;
const METHOD_TYPE: u8 = 16;

pub(super) fn define<'t>(
    thread: &'t Thread,
    _this: Handle<'t>,
    host: Class,
    bytes: Handle<'t>,
    patches: Option<Handle<'t>>,
) -> Result<Class> {
    let host = host.host().unwrap_or(host);
    if host.file().is_none() {
        return Err(thread.throw(errors::ILLEGAL_ARGUMENT, "the host is an array or a primitive type"));
    }
    // A copy, which no other thread can change.
    let patches = patches.map(|it| thread.mutator().clone_object(it)).transpose();
    let patches = patches.map_err(|_| thread.throw_out_of_memory())?;
    let file = host.loader().parse(thread, bytes.to_vec())?;
    let patch_at =
        |index: u16| patches.filter(|it| usize::from(index) < it.length())?.element(thread.mutator(), index.into());
    let domain = protection_domain(thread, host);
    let nest_host = Some(minijvm_linker::nest_host(thread, host)?);
    let class = host.loader().define(
        thread,
        Definition {
            name: moved_name(&file, host).as_deref(),
            bytes: patched(thread, &file, patch_at)?.into(),
            source: Some(&host.java_name()),
            hidden: Some(Hidden { nest_host, strong: false, vm_annotations: true, host: Some(host) }),
            generated: patches.is_some() || host.loader().is_boot() && host.is_known_well_formed(),
            domain,
            fill_mirror: Some(&|mirror| {
                set_protection_domain(mirror, domain);
                CLASS_DATA.set_object(mirror, patches);
            }),
        },
    )?;
    let revision = class.revision().expect("it was defined from a file");
    for index in 1..file.pool().len() as u16 {
        if let Some(Constant::Class(_)) = file.pool().get(index)
            && let Some(named) = patch_at(index).and_then(|patch| mirrored_class(thread, patch))
        {
            // SAFETY: the definer vouches for it, and the class's data keeps it loaded.
            unsafe { revision.record_resolved(index, Resolved::Class(named)) };
        }
    }
    minijvm_linker::link(thread, class).map(|()| class)
}

/// A class of the JDK's, or with no package, moves into its host's package.
fn moved_name(file: &ClassFile, host: Class) -> Option<String> {
    let (package, simple_name) = file.name().rsplit_once('/').unwrap_or(("", file.name()));
    let moves = package != host.package() && (package.is_empty() || package.starts_with("java/"));
    moves.then(|| format!("{}/{simple_name}", host.package()).trim_start_matches('/').to_owned())
}

/// The file's bytes, with the entries that have a patch rewritten.
fn patched<'t>(thread: &'t Thread, file: &ClassFile, patch_at: impl Fn(u16) -> Option<Handle<'t>>) -> Result<Vec<u8>> {
    let (head, mut rest) = file.bytes().split_at(POOL_START);
    let mut bytes = head.to_vec();
    for index in 1..file.pool().len() as u16 {
        let Some(constant) = file.pool().get(index) else { continue };
        let (entry, following) = rest.split_at(entry_size(constant, rest));
        rest = following;
        let Some(patch) = patch_at(index) else {
            bytes.extend(entry);
            continue;
        };
        bytes.extend(patched_entry(thread, constant, entry, patch).ok_or_else(|| {
            let message = format!("Illegal patch at constant pool entry {index} in class file {}", file.name());
            thread.throw("java/lang/ClassFormatError", &message)
        })?);
    }
    bytes.extend(rest);
    Ok(bytes)
}

/// JVMS 4.4.
fn entry_size(constant: Constant, bytes: &[u8]) -> usize {
    match constant {
        Constant::Utf8 => 3 + usize::from(u16::from_be_bytes([bytes[1], bytes[2]])),
        Constant::Class(_) | Constant::String(_) | Constant::MethodType(_) => 3,
        Constant::MethodHandle { .. } => 4,
        Constant::Long(_) | Constant::Double(_) => 9,
        _ => 5,
    }
}

/// `None` if the patch doesn't suit the entry.
fn patched_entry(thread: &Thread, constant: Constant, entry: &[u8], patch: Handle) -> Option<Vec<u8>> {
    let number = |kind| {
        let bits = unbox(thread, patch).filter(|&(found, _)| found == kind)?.1.bits().to_be_bytes();
        Some([&entry[..1], &bits[bits.len() - entry[1..].len()..]].concat())
    };
    match constant {
        Constant::String(_) => Some([&[METHOD_TYPE], &entry[1..]].concat()),
        Constant::Class(_) => mirrored_class(thread, patch).map(|_| entry.to_vec()),
        Constant::Utf8 if Class::of_handle(patch) == thread.registry().well_known().string => {
            let text = cesu8::to_java_cesu8(&thread.string(patch)).into_owned();
            Some([&[UTF8][..], &u16::try_from(text.len()).ok()?.to_be_bytes(), &text].concat())
        }
        Constant::Integer(_) => number(Kind::Int),
        Constant::Float(_) => number(Kind::Float),
        Constant::Long(_) => number(Kind::Long),
        Constant::Double(_) => number(Kind::Double),
        _ => None,
    }
}
