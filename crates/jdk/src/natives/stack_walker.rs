//! The natives behind `java.lang.StackWalker`.
//!
//! `callStackWalk` fills a first batch of frames and calls back into Java, which asks for more with the "anchor"
//! that it was given: the address of a [`Walk`] on the native stack. The frames below it stay put meanwhile.

use std::sync::OnceLock;

use minijvm_heap::Handle;
use minijvm_interpreter::{Frame, Result, Thread, Value};
use minijvm_loader::{Class, Method, Revision};

use crate::fields::{classes, fields, methods};
use crate::stack_trace::Place;
use crate::typed_natives::{Natives, Trusted, natives, yes};
use crate::{invoke, jdk, throwables};

pub(super) const NATIVES: Natives = natives! {
    static "checkStackWalkModes" "()Z" => yes,
    instance "callStackWalk" "(JIII[Ljava/lang/Object;)Ljava/lang/Object;" => walk,
    instance "callStackWalk"
        "(JILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[Ljava/lang/Object;)Ljava/lang/Object;"
        => walk_with_continuation::<i64>,
    instance "callStackWalk"
        "(IILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[Ljava/lang/Object;)Ljava/lang/Object;"
        => walk_with_continuation::<i32>,
    instance "fetchStackFrames" "(JJII[Ljava/lang/Object;)I" => fetch_to_end_index,
    instance "fetchStackFrames" "(IJIII[Ljava/lang/Object;)I" => fetch_count,
    instance "expandStackFrameInfo" "()V" => expand,
};

// The bits of a walk's mode.
const CLASSES_ONLY: i64 = 0x2;
const FINDS_CALLER: i64 = 0x4;
const SHOW_HIDDEN: i64 = 0x20;
const LIVE_FRAMES: i64 = 0x100;

// The flags of a `ClassFrameInfo`, above its method's modifiers.
const CALLER_SENSITIVE: i32 = 0x10_0000;
const HIDDEN: i32 = 0x40_0000;
const WALKER_FLAGS: i32 = !0xff_ffff;

classes! { RESOLVED_METHOD = "java/lang/invoke/ResolvedMethodName" }

fields! {
    "java/lang/StackFrameInfo" {
        METHOD: u64 = "vmMethod",
        REVISION: u64 = "vmRevision",
        BCI: i32 = "bci",
        SHORT_BCI: u16 = "bci",
        MEMBER_NAME: Object = "memberName",
        NAME: Object = "name",
        TYPE: Object = "type",
    }
    "java/lang/ClassFrameInfo" { CLASS_OR_MEMBER: Object = "classOrMemberName", FLAGS: i32 = "flags" }
    "java/lang/invoke/ResolvedMethodName" { HOLDER: Object = "vmholder" }
}

methods! {
    "java/lang/StackStreamFactory$AbstractStackWalker" { DO_STACK_WALK = "doStackWalk" "(JIIII)Ljava/lang/Object;" }
}

struct Walk<'a, 't> {
    mode: i64,
    remaining: &'a mut dyn Iterator<Item = Frame<'t>>,
}

/// There are no continuations, so the two arguments that name one are null.
#[expect(clippy::too_many_arguments, reason = "they are the Java method's")]
fn walk_with_continuation<'t, Mode: Into<i64>>(
    thread: &'t Thread,
    this: Handle<'t>,
    mode: Mode,
    skip: i32,
    _scope: Option<Handle<'t>>,
    _continuation: Option<Handle<'t>>,
    size: i32,
    start: i32,
    frames: Handle<'t>,
) -> Result<Option<Handle<'t>>> {
    walk(thread, this, mode.into(), skip, size, start, frames)
}

fn walk<'t>(
    thread: &'t Thread,
    this: Handle<'t>,
    mode: i64,
    _skip: i32,
    size: i32,
    start: i32,
    frames: Handle<'t>,
) -> Result<Option<Handle<'t>>> {
    if mode & LIVE_FRAMES != 0 {
        return Err(throwables::unsupported(thread, "LiveStackFrame"));
    }
    let is_walker = |class: Class| {
        class.name() == "java/lang/StackWalker" || class.name().starts_with("java/lang/StackStreamFactory$")
    };
    let shows_hidden = mode & SHOW_HIDDEN != 0 && mode & FINDS_CALLER == 0;
    let mut remaining = thread
        .frames()
        .skip_while(|frame| is_walker(frame.method().class()))
        .filter(|frame| shows_hidden || !frame.method().is_hidden())
        .peekable();
    if let Some(asking) =
        remaining.peek().filter(|frame| mode & FINDS_CALLER != 0 && frame.method().is_caller_sensitive())
    {
        let message = format!("StackWalker::getCallerClass called from @CallerSensitive {} method", asking.method());
        return Err(thread.throw("java/lang/UnsupportedOperationException", &message));
    }

    let mut walk = Walk { mode, remaining: &mut remaining };
    let count = fill_batch(thread, &mut walk, size, start, frames)?;
    let anchor = Value::Long((&raw mut walk).expose_provenance() as i64);
    let arguments = [this.into(), anchor, Value::Int(0), count.into(), start.into(), (start + count).into()];
    thread.call(DO_STACK_WALK.get(thread)?, &arguments).map(Value::object)
}

fn fetch_to_end_index(
    thread: &Thread,
    _this: Handle,
    _mode: i64,
    anchor: Trusted<i64>,
    size: i32,
    start: i32,
    frames: Handle,
) -> Result<i32> {
    Ok(start + fetch(thread, anchor, size, start, frames)?)
}

#[expect(clippy::too_many_arguments, reason = "they are the Java method's")]
fn fetch_count(
    thread: &Thread,
    _this: Handle,
    _mode: i32,
    anchor: Trusted<i64>,
    _last_count: i32,
    size: i32,
    start: i32,
    frames: Handle,
) -> Result<i32> {
    fetch(thread, anchor, size, start, frames)
}

fn fetch(thread: &Thread, anchor: Trusted<i64>, size: i32, start: i32, frames: Handle) -> Result<i32> {
    // SAFETY: the walker refuses use from another thread or after `doStackWalk` returns, so the anchor is the
    // address of the `Walk` in a call of `walk` further down this stack, which does not touch it meanwhile.
    let walk = unsafe { &mut *std::ptr::with_exposed_provenance_mut::<Walk>(anchor.get() as usize) };
    fill_batch(thread, walk, size, start, frames)
}

/// Describes the next frames in Java's buffer, and returns how many.
fn fill_batch(thread: &Thread, walk: &mut Walk, size: i32, start: i32, frames: Handle) -> Result<i32> {
    let (size, start) = (size as usize, start as usize);
    let end = if jdk().capabilities.batch_size_includes_reserved { size } else { start + size };
    let mut count = 0;
    for (index, frame) in (start..end.min(frames.length())).zip(&mut *walk.remaining) {
        let thread = &*thread.scope();
        if !jdk().capabilities.class_frame_info && walk.mode & CLASSES_ONLY != 0 {
            thread.set_element(frames, index, Some(frame.method().class().mirror(thread.mutator())));
        } else {
            describe(thread, thread.non_null(frames.element(thread.mutator(), index))?, frame, walk.mode)?;
        }
        count += 1;
    }
    Ok(count)
}

fn describe(thread: &Thread, info: Handle, frame: Frame, mode: i64) -> Result<()> {
    let method = frame.method();
    if !jdk().capabilities.class_frame_info {
        let name = thread.non_null(MEMBER_NAME.object(thread, info))?;
        invoke::describe_method(thread, name, method);
    } else {
        let flags = i32::from(method.access().bits())
            | if method.is_caller_sensitive() { CALLER_SENSITIVE } else { 0 }
            | if method.is_hidden() { HIDDEN } else { 0 };
        FLAGS.set(info, FLAGS.get(info) & WALKER_FLAGS | flags);
        let mirror = method.class().mirror(thread.mutator());
        if mode & CLASSES_ONLY != 0 {
            CLASS_OR_MEMBER.set_object(info, mirror);
            return Ok(());
        }
        let resolved = RESOLVED_METHOD.allocate(thread)?;
        HOLDER.set_object(resolved, mirror);
        CLASS_OR_MEMBER.set_object(info, resolved);
    }
    let bci = frame.bci().unwrap_or(0);
    if has_short_bci(info) {
        SHORT_BCI.set(info, bci)
    } else {
        BCI.set(info, bci.into())
    }
    REVISION.set(info, frame.declaration().revision.bits());
    METHOD.set(info, method.bits());
    Ok(())
}

/// The place that a `StackFrameInfo` describes.
pub(super) fn place_of(thread: &Thread, info: Handle) -> Result<Place> {
    match METHOD.get(info) {
        0 => Err(thread.throw("java/lang/InternalError", "the StackFrameInfo describes no frame")),
        // SAFETY: only `describe` writes the injected fields, and it gives `info` a path to the method's class.
        bits => Ok(unsafe {
            Place::at(Method::from_bits(bits), Some(Revision::from_bits(REVISION.get(info))), bci_of(info))
        }),
    }
}

fn expand(thread: &Thread, this: Handle) -> Result<()> {
    let method = place_of(thread, this)?.method;
    NAME.set_object(this, thread.intern_str(method.name())?);
    if TYPE.object(thread, this).is_none() {
        TYPE.set_object(this, thread.intern_str(method.descriptor())?);
    }
    Ok(())
}

fn bci_of(info: Handle) -> u16 {
    if has_short_bci(info) { SHORT_BCI.get(info) } else { BCI.get(info) as u16 }
}

/// The field was widened in an update of JDK 11.
fn has_short_bci(info: Handle) -> bool {
    static IS_SHORT: OnceLock<bool> = OnceLock::new();
    *IS_SHORT.get_or_init(|| Class::of_handle(info).find_typed_field("bci", "S").is_some())
}
