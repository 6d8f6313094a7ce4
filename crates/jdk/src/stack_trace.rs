//! Stack traces. A throw records one word per frame; `StackTraceElement`s are built only if someone asks.

use std::fmt;
use std::sync::atomic::Ordering::Acquire;
use std::sync::atomic::fence;

use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_interpreter::{CallStack, Frame, Result, Thread};
use minijvm_loader::{Class, Declaration, Method, Revision};
use smallvec::SmallVec;

use crate::fields::{classes, fields};
use crate::jdk;
use crate::reflection::{OBJECT, array_of, class_name, optional_string};

/// The most frames that a throwable records by default, as in HotSpot.
const MAX_DEPTH: usize = 1024;

/// The line number of a native method, and of code with no line table.
const NATIVE_LINE: i32 = -2;
const UNKNOWN_LINE: i32 = -1;

classes! { ELEMENT = "java/lang/StackTraceElement" }

fields! {
    "java/lang/Throwable" { BACKTRACE: Object = "backtrace", DEPTH: i32 = "depth" }
    "java/lang/ClassLoader" { LOADER_NAME: Object = "name" }
    "java/lang/StackTraceElement" {
        CLASS_OBJECT: Object = "declaringClassObject",
        CLASS_LOADER_NAME: Object = "classLoaderName",
        MODULE_NAME: Object = "moduleName",
        MODULE_VERSION: Object = "moduleVersion",
        CLASS_NAME: Object = "declaringClass",
        METHOD_NAME: Object = "methodName",
        FILE_NAME: Object = "fileName",
        LINE_NUMBER: i32 = "lineNumber",
    }
}

/// Where a frame is: a method and, unless it is native, a bytecode offset and perhaps a line.
///
/// It does not keep the method's class loaded. The frame, the backtrace or a handle to the mirror must.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) method: Method,
    pub(crate) declaration: Declaration,
    pub(crate) bci: Option<u16>,
    line: Option<u16>,
}

impl Place {
    /// Set in a backtrace's first word if the frame that threw was left out. Methods are aligned, so the bit is free.
    const HIDDEN_TOP: u64 = 1;
    /// Set in a word that gives the revision of the place before it, where that is not the class's first.
    const REVISION: u64 = 2;
    const BCI_SHIFT: u32 = 48;

    pub(crate) fn of(frame: &Frame) -> Place {
        Place { method: frame.method(), declaration: frame.declaration(), bci: frame.bci(), line: frame.line() }
    }

    /// Where a frame was that may be gone by now. It ran `revision`, or else its class's first.
    pub(crate) fn at(method: Method, revision: Option<Revision>, bci: u16) -> Place {
        let revision = revision.or_else(|| method.class().revision().map(Revision::first));
        let declaration = revision.and_then(|it| it.declaration(method)).unwrap_or_else(|| method.declaration());
        let line = declaration.code().and_then(|code| code.line_at(bci.into()));
        Place { method, declaration, bci: (!method.is_native()).then_some(bci), line }
    }

    /// Leaves out the line, which is slow to find and seldom asked for.
    fn pack(frame: &Frame) -> u64 {
        frame.method().bits() | u64::from(frame.bci().unwrap_or(0)) << Self::BCI_SHIFT
    }

    /// # Safety
    /// The words are from [`record`], and their methods' classes are still loaded.
    unsafe fn unpack(words: &[u64], skipped: usize) -> impl Iterator<Item = Place> {
        words.chunk_by(|_, next| next & Self::REVISION != 0).skip(skipped).map(|words| {
            // SAFETY: the caller's promise.
            let method = unsafe { Method::from_bits(words[0] & ((1 << Self::BCI_SHIFT) - 1) & !Self::HIDDEN_TOP) };
            // SAFETY: as above.
            let revision = words.get(1).map(|word| unsafe { Revision::from_bits(word & !Self::REVISION) });
            Place::at(method, revision, (words[0] >> Self::BCI_SHIFT) as u16)
        })
    }
}

/// As a line of a stack trace has it, less the module.
impl fmt::Display for Place {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{}.{}", self.method.class().java_name(), self.method.name())?;
        match (self.declaration.file().source_file(), self.line) {
            _ if self.method.is_native() => write!(out, "(Native Method)"),
            (Some(file), Some(line)) => write!(out, "({file}:{line})"),
            (file, _) => write!(out, "({})", file.unwrap_or("Unknown Source")),
        }
    }
}

/// The frames that a stack trace shows, innermost first.
pub(crate) fn visible(calls: CallStack) -> Vec<Place> {
    calls.frames().filter(|frame| !frame.method().is_hidden()).map(|frame| Place::of(&frame)).collect()
}

/// Records the current stack in `throwable`, less the frames that are making it.
///
/// The backtrace is a `long[]` of packed places. If some of their classes could be unloaded, it is an `Object[]`
/// holding that array and then their mirrors.
pub(crate) fn record(thread: &Thread, throwable: Handle) -> Result<()> {
    let class = Class::of_handle(throwable);
    // Its `fillInStackTrace` methods are met first, and then its constructors.
    let mut is_constructing = false;
    let mut is_making = |method: Method| {
        is_constructing |= method.is_constructor();
        class.is_subtype_of(method.class())
            && if is_constructing { method.is_constructor() } else { method.name() == "fillInStackTrace" }
    };

    let mut words = SmallVec::<[u64; 64]>::new();
    let mut unloadable = SmallVec::<[Class; 4]>::new();
    let mut is_top_hidden = false;
    let mut depth = 0;
    let max_depth = jdk().options.max_trace_depth.unwrap_or(MAX_DEPTH);
    for frame in thread.frames() {
        let method = frame.method();
        // Any other frame, even a hidden one, ends the skipping.
        if words.is_empty() && !is_top_hidden && is_making(method) {
            continue;
        }
        if method.is_hidden() {
            is_top_hidden |= words.is_empty();
            continue;
        }
        words.push(Place::pack(&frame));
        let revision = frame.declaration().revision;
        if !revision.is_first() {
            words.push(revision.bits() | Place::REVISION);
        }
        let owner = method.class().owner();
        if !owner.is_permanent() && !unloadable.iter().any(|kept| kept.owner() == owner) {
            unloadable.push(method.class());
        }
        depth += 1;
        if depth == max_depth {
            break;
        }
    }

    if is_top_hidden && let Some(first) = words.first_mut() {
        *first |= Place::HIDDEN_TOP;
    }

    let mut backtrace = thread.new_primitive_array(Kind::Long, &words)?;
    if !unloadable.is_empty() {
        let mirrors = unloadable.iter().map(|class| class.mirror(thread.mutator()));
        let parts: SmallVec<[_; 5]> = [backtrace].into_iter().chain(mirrors).map(Some).collect();
        backtrace = thread.new_object_array(OBJECT.get(thread)?, &parts)?;
    }
    // The words are addresses, so no thread may see the backtrace before them: this store releases.
    BACKTRACE.set_object(throwable, backtrace);
    DEPTH.set(throwable, depth as i32);
    Ok(())
}

fn words_of(thread: &Thread, backtrace: Option<Handle>) -> Vec<u64> {
    // Java code may have read the backtrace with no ordering.
    fence(Acquire);
    let is_nested = |backtrace| Class::of_handle(backtrace).component().is_some_and(|class| !class.is_primitive());
    let words = backtrace.and_then(|it| if is_nested(it) { it.element(thread.mutator(), 0) } else { Some(it) });
    words.map(|words| words.to_vec()).unwrap_or_default()
}

/// The places in a backtrace. They are good while its handle is.
///
/// # Safety
/// It is from the `backtrace` field of a throwable.
pub(crate) unsafe fn decode(thread: &Thread, backtrace: Option<Handle>) -> Vec<Place> {
    let words = words_of(thread, backtrace);
    // SAFETY: only `record` writes that field, and a backtrace keeps its methods' classes loaded.
    unsafe { Place::unpack(&words, 0) }.collect()
}

/// The places that `throwable` recorded, innermost first. They are good until the thread's current scope ends.
pub(crate) fn recorded(thread: &Thread, throwable: Handle) -> Vec<Place> {
    // SAFETY: it is that field.
    unsafe { decode(thread, BACKTRACE.object(thread, throwable)) }
}

/// One of those.
pub(crate) fn recorded_at(thread: &Thread, throwable: Handle, index: usize) -> Option<Place> {
    let words = words_of(thread, BACKTRACE.object(thread, throwable));
    // SAFETY: as in `decode`.
    unsafe { Place::unpack(&words, index) }.next()
}

/// How many places `throwable` recorded.
pub(crate) fn depth(throwable: Handle) -> i32 {
    DEPTH.get(throwable)
}

/// Internal: the method and bytecode offset of each frame that `throwable` recorded, innermost first.
pub fn backtrace_of(thread: &Thread, throwable: Handle) -> Vec<(Declaration, Option<u16>)> {
    recorded(thread, throwable).into_iter().map(|place| (place.declaration, place.bci)).collect()
}

/// Where `throwable` was made, unless that frame is hidden.
pub(crate) fn origin(thread: &Thread, throwable: Handle) -> Option<Place> {
    let words = words_of(thread, BACKTRACE.object(thread, throwable));
    if words.first()? & Place::HIDDEN_TOP != 0 {
        return None;
    }
    // SAFETY: as in `decode`.
    unsafe { Place::unpack(&words, 0) }.next()
}

/// A new `StackTraceElement[]`.
pub(crate) fn elements<'t>(thread: &'t Thread, places: &[Place]) -> Result<Handle<'t>> {
    array_of(thread, ELEMENT.get(thread)?, places, |thread, &place| element(thread, place))
}

pub(crate) fn element(thread: &Thread, place: Place) -> Result<Handle<'_>> {
    let element = ELEMENT.allocate(thread)?;
    fill_element(thread, element, place).map(|()| element)
}

pub(crate) fn fill_element(thread: &Thread, element: Handle, place: Place) -> Result<()> {
    let class = place.method.class();
    if jdk().capabilities.modules {
        let loader = class.loader().object(thread.mutator());
        CLASS_OBJECT.set_object(element, class.mirror(thread.mutator()));
        CLASS_LOADER_NAME.set_object(element, loader.and_then(|loader| LOADER_NAME.object(thread, loader)));
        MODULE_NAME.set_object(element, optional_string(thread, class.module().name())?);
        MODULE_VERSION.set_object(element, optional_string(thread, class.module().version())?);
    }
    CLASS_NAME.set_object(element, class_name(thread, class)?);
    METHOD_NAME.set_object(element, thread.intern_str(place.method.name())?);
    FILE_NAME.set_object(element, optional_string(thread, place.declaration.file().source_file())?);
    let no_line = if place.method.is_native() { NATIVE_LINE } else { UNKNOWN_LINE };
    LINE_NUMBER.set(element, place.line.map_or(no_line, i32::from));
    Ok(())
}

/// The methods on the stack that count as callers: all but the plumbing of reflection and method handles.
pub(crate) fn callers(thread: &Thread) -> impl Iterator<Item = Method> {
    thread.frames().map(|frame| frame.method()).filter(|&method| !is_call_plumbing(method))
}

pub(crate) fn is_call_plumbing(method: Method) -> bool {
    let class = method.class();
    if method.is_hidden() && method.has_vm_annotation("Ljava/lang/invoke/LambdaForm$Compiled;") {
        return true;
    }
    let accessor = jdk().capabilities.spelling("jdk/internal/reflect/MethodAccessorImpl");
    match class.package() {
        "java/lang/reflect" => class.name() == "java/lang/reflect/Method" && method.name() == "invoke",
        package if accessor.strip_suffix("/MethodAccessorImpl") == Some(package) => {
            class.ancestry().any(|class| class.is_from_jdk() && class.name() == accessor)
        }
        _ => false,
    }
}
