//! `redefineClasses` and `retransformClasses`. Every file is checked before any class changes.

use std::sync::Arc;

use minijvm_classfile::ClassFile;
use minijvm_interpreter::{Result, Thread, Thrown};
use minijvm_jdk::extension;
use minijvm_jdk::fields::fields;
use minijvm_loader::{Class, Edition, Revision, State, errors};
use parking_lot::{Condvar, Mutex};

use super::transform::Subject;
use super::{INTERNAL_ERROR, limits};

const INVALID_CLASS: &str = "class redefinition failed: invalid class";

/// An agent that goes back and forth between a few files costs the memory of each only once.
const RECENT_REVISIONS: usize = 8;
/// A method's slot has 16 bits, and a deleted method keeps its slot.
const MAX_METHODS: usize = u16::MAX as usize;

fields! { "java/lang/Class" { REDEFINED_COUNT: i32 = "classRedefinedCount" } }

/// A class and its new bytes, or none to retransform it. A handle to its mirror keeps it loaded.
pub(super) type Request = (Class, Option<Vec<u8>>);

pub(super) fn is_modifiable(class: Class) -> bool {
    class.revision().is_some() && !class.is_hidden()
}

pub(super) fn redefine(thread: &Thread, requests: Vec<Request>) -> Result<()> {
    let classes: Vec<_> = requests.iter().map(|&(class, _)| class).collect();
    if !classes.iter().all(|&class| is_modifiable(class)) {
        return Err(thread.throw("java/lang/instrument/UnmodifiableClassException", "Invalid class"));
    }
    let _claim = Claim::on(thread, &classes);
    let mut changes = Vec::new();
    for (class, bytes) in requests {
        changes.push((class, next_edition(&thread.scope(), class, bytes)?));
    }
    if changes.iter().any(|(class, edition)| outgrows_slots(*class, &edition.file)) {
        return Err(thread.throw(INTERNAL_ERROR, "class redefinition failed: the class has had over 65,535 methods"));
    }
    for (class, _) in changes.iter().filter(|(class, edition)| edition.is_changed && class.loader().is_boot()) {
        extension::note_change(class.name());
    }
    // SAFETY: `next_edition` has linked each class, and verified and compared its file.
    unsafe { minijvm_interpreter::redefine(thread, changes) };
    forget_reflection_data(thread, &classes);
    Ok(())
}

fn newest(class: Class) -> Revision {
    class.revision().expect("a modifiable class has a file")
}

/// Transforms the bytes, and checks that the class may have the result.
fn next_edition(thread: &Thread, class: Class, given: Option<Vec<u8>>) -> Result<Edition> {
    let subject = Subject::redefining(thread, &class);
    let untransformed: Arc<[u8]> = match given {
        Some(bytes) => subject.pass(thread, &bytes, false).unwrap_or(bytes).into(),
        None if class.state() == State::Failed => return Err(thread.throw(INTERNAL_ERROR, INVALID_CLASS)),
        None => {
            let Edition { file, untransformed, .. } = newest(class).edition().clone();
            untransformed.unwrap_or_else(|| file.bytes().into())
        }
    };
    let transformed = subject.pass(thread, &untransformed, true);
    let bytes = transformed.as_deref().unwrap_or(&untransformed);
    let (file, is_changed) = match earlier_edition(class, bytes) {
        Some(earlier) => (earlier.file, earlier.is_changed),
        None => (Arc::new(parse(thread, class, bytes)?), true),
    };
    minijvm_linker::link(thread, class).map_err(|Thrown| rethrow(thread, INTERNAL_ERROR, INVALID_CLASS))?;
    limits::check(newest(class).file(), &file, extension::options().redefinition_adds_methods).map_err(|attempt| {
        let message = format!("class redefinition failed: attempted to {attempt}");
        thread.throw("java/lang/UnsupportedOperationException", &message)
    })?;
    let edition = Edition { file, is_changed, untransformed: transformed.map(|_| untransformed) };
    minijvm_linker::verify_edition(thread, class, &edition).map_err(|Thrown| rethrow(thread, errors::VERIFY, ""))?;
    Ok(edition)
}

/// The class's first edition or a recent one, if it has these bytes.
fn earlier_edition(class: Class, bytes: &[u8]) -> Option<Edition> {
    let mut candidates = [newest(class).first()].into_iter().chain(newest(class).history().take(RECENT_REVISIONS));
    candidates.find(|revision| revision.file().bytes() == bytes).map(|revision| revision.edition().clone())
}

fn parse(thread: &Thread, class: Class, bytes: &[u8]) -> Result<ClassFile> {
    let file = class.loader().parse(thread, bytes.to_vec()).map_err(|Thrown| {
        let error = thread.pending_exception().map(Class::of_handle);
        error.map_or(Thrown, |error| rethrow(thread, error.name(), ""))
    })?;
    if file.name() != class.name() {
        return Err(thread.throw(errors::NO_CLASS_DEFINITION, "class names don't match"));
    }
    Ok(file)
}

/// Throws HotSpot's error, which gives no reason, with the pending one as its cause.
fn rethrow(thread: &Thread, class: &str, message: &str) -> Thrown {
    match thread.take_exception() {
        Some(error) if thread.registry().is_instance(error, "java/lang/VirtualMachineError") => {
            thread.throw_object(error)
        }
        Some(cause) => thread.throw_caused(class, message, cause),
        None => thread.throw(class, message),
    }
}

fn outgrows_slots(class: Class, file: &ClassFile) -> bool {
    let is_new =
        |member: &&_| class.declared_method(file.member_name(member), file.member_descriptor(member)).is_none();
    class.methods_ever().count() + file.methods().iter().filter(is_new).count() > MAX_METHODS
}

/// A `Class` keeps its members and annotations, inherited ones too, until its count changes.
fn forget_reflection_data(thread: &Thread, redefined: &[Class]) {
    static COUNTING: Mutex<()> = Mutex::new(());
    let thread = &*thread.scope();
    let _counting = COUNTING.lock();
    for class in thread.registry().classes() {
        if !class.is_array() && redefined.iter().any(|&changed| class.is_subtype_of(changed)) {
            let mirror = class.mirror(thread.mutator());
            REDEFINED_COUNT.set(mirror, REDEFINED_COUNT.get(mirror).wrapping_add(1));
        }
    }
}

/// The classes that are being redefined, each with the id of the thread that does it.
static CLAIMED: Mutex<Vec<(Class, u32)>> = Mutex::new(Vec::new());
static RELEASED: Condvar = Condvar::new();

/// Keeps other threads from redefining some classes, so that none starts from bytes that are about to be replaced.
struct Claim(Vec<Class>);

impl Claim {
    /// Waits until it can have them all. A transformer that redefines a class has its thread's claim already.
    fn on(thread: &Thread, classes: &[Class]) -> Claim {
        let id = thread.id();
        thread.mutator().blocked(|| {
            let mut claimed = CLAIMED.lock();
            RELEASED.wait_while(&mut claimed, |claimed| {
                claimed.iter().any(|(class, holder)| *holder != id && classes.contains(class))
            });
            let new: Vec<_> = classes.iter().copied().filter(|&class| !claimed.contains(&(class, id))).collect();
            claimed.extend(new.iter().map(|&class| (class, id)));
            Claim(new)
        })
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        CLAIMED.lock().retain(|(class, _)| !self.0.contains(class));
        RELEASED.notify_all();
    }
}
