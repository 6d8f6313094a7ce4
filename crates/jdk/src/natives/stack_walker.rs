//! The natives behind `java.lang.StackWalker`.
//!
//! `callStackWalk` fills a first batch of frames and calls back into Java, which asks for more with the "anchor"
//! that it was given: the address of a [`Walk`] on the native stack. The frames below it stay put meanwhile.

use std::sync::OnceLock;

use minijvm_heap::{Global, Handle};
use minijvm_interpreter::{Frame, Result, Thread, Value};
use minijvm_loader::{Class, Declaration, Method, Revision};

use crate::fields::{classes, fields, methods};
use crate::invoke::member_name;
use crate::reflection::OBJECT;
use crate::stack_trace::Place;
use crate::threads::{locked_objects, suspended_frames};
use crate::typed_natives::{Natives, Trusted, natives, yes};
use crate::{jdk, throwables};

pub(super) const NATIVES: Natives = natives! {
    static "checkStackWalkModes" "()Z" => yes,
    instance "callStackWalk" "(JIII[Ljava/lang/Object;)Ljava/lang/Object;" => walk_before_continuations,
    instance "callStackWalk"
        "(JILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[Ljava/lang/Object;)Ljava/lang/Object;"
        => walk::<i64>,
    instance "callStackWalk"
        "(IILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[Ljava/lang/Object;)Ljava/lang/Object;"
        => walk::<i32>,
    instance "fetchStackFrames" "(JJII[Ljava/lang/Object;)I" => fetch_to_end_index,
    instance "fetchStackFrames" "(IJIII[Ljava/lang/Object;)I" => fetch_count,
    instance "setContinuation" "(J[Ljava/lang/Object;Ljdk/internal/vm/Continuation;)V" => go_on_in,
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
    "java/lang/LiveStackFrameInfo" { MONITORS: Object = "monitors" }
    "java/lang/ClassFrameInfo" { CLASS_OR_MEMBER: Object = "classOrMemberName", FLAGS: i32 = "flags" }
    "java/lang/invoke/ResolvedMethodName" { HOLDER: Object = "vmholder" }
}

methods! {
    "java/lang/StackStreamFactory$AbstractStackWalker" { DO_STACK_WALK = "doStackWalk" "(JIIII)Ljava/lang/Object;" }
}

struct Walk<'t> {
    mode: i64,
    remaining: Box<dyn Iterator<Item = Walked<'t>> + 't>,
    /// The suspended frames that are being walked, which keep their classes loaded.
    _frozen: Option<Global>,
}

struct Walked<'t> {
    declaration: Declaration,
    bci: Option<u16>,
    monitors: Vec<Option<Handle<'t>>>,
}

impl Walked<'_> {
    fn of(frame: Frame) -> Self {
        Walked { declaration: frame.declaration(), bci: frame.bci(), monitors: Vec::new() }
    }
}

fn is_shown(frame: &Frame, mode: i64) -> bool {
    let shows_hidden = mode & SHOW_HIDDEN != 0 && mode & FINDS_CALLER == 0;
    shows_hidden || !frame.method().is_hidden()
}

fn is_walkers(frame: &Frame) -> bool {
    let class = frame.method().class();
    class.name() == "java/lang/StackWalker" || class.name().starts_with("java/lang/StackStreamFactory$")
}

impl<'t> Walk<'t> {
    fn of_caller(thread: &'t Thread, mode: i64) -> Result<Self> {
        let mut frames = thread.frames().skip_while(is_walkers).filter(move |frame| is_shown(frame, mode)).peekable();
        let asking = frames.peek().map(Frame::method);
        if let Some(asking) = asking.filter(|asking| mode & FINDS_CALLER != 0 && asking.is_caller_sensitive()) {
            let message = format!("StackWalker::getCallerClass called from @CallerSensitive {asking} method");
            return Err(thread.throw("java/lang/UnsupportedOperationException", &message));
        }
        if mode & LIVE_FRAMES == 0 {
            return Ok(Walk { mode, remaining: Box::new(frames.map(Walked::of)), _frozen: None });
        }
        // It serves `-Djdk.tracePinnedThreads`, and reads only the monitors.
        if asking.is_none_or(|asking| asking.class().name() != "java/lang/PinnedThreadPrinter") {
            return Err(throwables::unsupported(thread, "LiveStackFrame"));
        }
        let locked = locked_objects(thread, thread.view().into());
        let skipped = thread.frames().take_while(is_walkers).count();
        let with_monitors = move |(depth, frame)| {
            let monitors = locked.iter().filter(|&&(at, _)| at == depth).map(|&(_, object)| Some(object)).collect();
            Walked { monitors, ..Walked::of(frame) }
        };
        Ok(Walk { mode, remaining: Box::new((skipped..).zip(frames).map(with_monitors)), _frozen: None })
    }

    /// A continuation that is not suspended has no frames to show.
    fn of_continuation(thread: &Thread, mode: i64, continuation: Option<Handle>) -> Result<Self> {
        if mode & LIVE_FRAMES != 0 {
            return Err(throwables::unsupported(thread, "LiveStackFrame"));
        }
        let frozen = continuation.and_then(|continuation| suspended_frames::of(thread, continuation));
        let mut frames = Vec::new();
        thread.mutator().hold_still(|still| {
            if let Some(thawed) = frozen.map(|frozen| frozen.thaw(thread, still)) {
                frames.extend(thawed.calls().frames().filter(|frame| is_shown(frame, mode)).map(Walked::of));
            }
        });
        Ok(Walk { mode, remaining: Box::new(frames.into_iter()), _frozen: frozen.map(|it| Global::new(it.array())) })
    }
}

fn walk_before_continuations<'t>(
    thread: &'t Thread,
    this: Handle<'t>,
    mode: i64,
    skip: i32,
    size: i32,
    start: i32,
    frames: Handle<'t>,
) -> Result<Option<Handle<'t>>> {
    walk(thread, this, mode, skip, None, None, size, start, frames)
}

/// The only scope that the JDK's API names is that of virtual threads, at which a thread's frames end anyway.
#[expect(clippy::too_many_arguments, reason = "they are the Java method's")]
fn walk<'t, Mode: Into<i64>>(
    thread: &'t Thread,
    this: Handle<'t>,
    mode: Mode,
    _skip: i32,
    _scope: Option<Handle<'t>>,
    continuation: Option<Handle<'t>>,
    size: i32,
    start: i32,
    frames: Handle<'t>,
) -> Result<Option<Handle<'t>>> {
    let mut walk = match continuation {
        None => Walk::of_caller(thread, mode.into())?,
        Some(_) => Walk::of_continuation(thread, mode.into(), continuation)?,
    };
    let count = fill_batch(thread, &mut walk, size, start, frames)?;
    let anchor = Value::Long((&raw mut walk).expose_provenance() as i64);
    let arguments = [this.into(), anchor, Value::Int(0), count.into(), start.into(), (start + count).into()];
    thread.call(DO_STACK_WALK.get(thread)?, &arguments).map(Value::object)
}

/// The walk has come to the end of a continuation, and goes on in the one around it.
fn go_on_in(
    thread: &Thread,
    _this: Handle,
    anchor: Trusted<i64>,
    _frames: Handle,
    outer: Option<Handle>,
) -> Result<()> {
    with_walk(anchor, |walk| {
        *walk = Walk::of_continuation(thread, walk.mode, outer)?;
        Ok(())
    })
}

fn with_walk<T>(anchor: Trusted<i64>, work: impl FnOnce(&mut Walk) -> T) -> T {
    // SAFETY: the walker refuses use from another thread or after `doStackWalk` returns, so the anchor is the
    // address of the `Walk` in a call of `walk` further down this stack, which does not touch it meanwhile.
    work(unsafe { &mut *std::ptr::with_exposed_provenance_mut::<Walk>(anchor.get() as usize) })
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
    with_walk(anchor, |walk| fill_batch(thread, walk, size, start, frames))
}

/// Describes the next frames in Java's buffer, and returns how many.
fn fill_batch(thread: &Thread, walk: &mut Walk, size: i32, start: i32, frames: Handle) -> Result<i32> {
    let (size, start) = (size as usize, start as usize);
    let end = if jdk().capabilities.batch_size_includes_reserved { size } else { start + size };
    let mut count = 0;
    for (index, frame) in (start..end.min(frames.length())).zip(&mut walk.remaining) {
        let thread = &*thread.scope();
        if !jdk().capabilities.class_frame_info && walk.mode & CLASSES_ONLY != 0 {
            thread.set_element(frames, index, Some(frame.declaration.method.class().mirror(thread.mutator())));
        } else {
            describe(thread, thread.non_null(frames.element(thread.mutator(), index))?, frame, walk.mode)?;
        }
        count += 1;
    }
    Ok(count)
}

fn describe(thread: &Thread, info: Handle, frame: Walked, mode: i64) -> Result<()> {
    let method = frame.declaration.method;
    if mode & LIVE_FRAMES != 0 {
        MONITORS.set_object(info, thread.new_object_array(OBJECT.get(thread)?, &frame.monitors)?);
    }
    if !jdk().capabilities.class_frame_info {
        let name = thread.non_null(MEMBER_NAME.object(thread, info))?;
        member_name::describe_method(thread, name, method);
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
    let bci = frame.bci.unwrap_or(0);
    if has_short_bci(info) {
        SHORT_BCI.set(info, bci)
    } else {
        BCI.set(info, bci.into())
    }
    REVISION.set(info, frame.declaration.revision.bits());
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
