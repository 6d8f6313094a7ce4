//! The natives behind `java.lang.StackWalker`.
//!
//! `callStackWalk` fills a first batch of frames and calls back into Java, which asks for more with the "anchor"
//! that it was given: the address of a [`Walk`] on the native stack. The frames below it stay put meanwhile.

use minijvm_heap::Handle;
use minijvm_interpreter::{Args, Result, Thread, Value};
use minijvm_loader::{Class, Method};

use super::{Natives, yes};
use crate::fields::{classes, fields, methods};
use crate::stack_trace::Place;
use crate::{invoke, jdk, throwables};

pub(super) const NATIVES: Natives = &[
    ("checkStackWalkModes", "()Z", yes),
    ("callStackWalk", "(JIII[Ljava/lang/Object;)Ljava/lang/Object;", |t, a| walk(t, a, a.long(1), 3)),
    (
        "callStackWalk",
        "(JILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[Ljava/lang/Object;)Ljava/lang/Object;",
        |t, a| walk(t, a, a.long(1), 5),
    ),
    (
        "callStackWalk",
        "(IILjdk/internal/vm/ContinuationScope;Ljdk/internal/vm/Continuation;II[Ljava/lang/Object;)Ljava/lang/Object;",
        |t, a| walk(t, a, a.int(1).into(), 5),
    ),
    ("fetchStackFrames", "(JJII[Ljava/lang/Object;)I", |t, a| Ok(Value::Int(fetch(t, a, 3)? + a.int(4)))),
    ("fetchStackFrames", "(IJIII[Ljava/lang/Object;)I", |t, a| Ok(Value::Int(fetch(t, a, 4)?))),
    ("expandStackFrameInfo", "()V", expand),
];

// The bits of a walk's mode.
const CLASSES_ONLY: i64 = 0x2;
const FINDS_CALLER: i64 = 0x4;
const SHOW_HIDDEN: i64 = 0x20;
const LIVE_FRAMES: i64 = 0x100;

// The flags of a frame on JDK 25, above its method's modifiers.
const CALLER_SENSITIVE: i32 = 0x10_0000;
const HIDDEN: i32 = 0x40_0000;
const WALKER_FLAGS: i32 = !0xff_ffff;

classes! { RESOLVED_METHOD = "java/lang/invoke/ResolvedMethodName" }

fields! {
    "java/lang/StackFrameInfo" { METHOD = "vmMethod", BCI = "bci", MEMBER_NAME = "memberName", NAME = "name", TYPE = "type" }
    "java/lang/ClassFrameInfo" { CLASS_OR_MEMBER = "classOrMemberName", FLAGS = "flags" }
    "java/lang/invoke/ResolvedMethodName" { HOLDER = "vmholder" }
}

methods! {
    "java/lang/StackStreamFactory$AbstractStackWalker" { DO_STACK_WALK = "doStackWalk" "(JIIII)Ljava/lang/Object;" }
}

struct Walk<'a> {
    mode: i64,
    remaining: &'a mut dyn Iterator<Item = Place>,
}

/// `buffer` is the position of the three arguments that end every variant: batch size, start index and array.
fn walk(thread: &Thread, args: Args, mode: i64, buffer: usize) -> Result<Value> {
    if mode & LIVE_FRAMES != 0 {
        return Err(throwables::unsupported(thread, "LiveStackFrame"));
    }
    let is_walker = |class: Class| {
        class.name() == "java/lang/StackWalker" || class.name().starts_with("java/lang/StackStreamFactory$")
    };
    let shows_hidden = mode & SHOW_HIDDEN != 0 && mode & FINDS_CALLER == 0;
    let mut remaining = (thread.frames().map(|frame| Place::of(&frame)))
        .skip_while(|place| is_walker(place.method.class()))
        .filter(|place| shows_hidden || !place.method.is_hidden())
        .peekable();
    if let Some(asking) =
        remaining.peek().filter(|place| mode & FINDS_CALLER != 0 && place.method.is_caller_sensitive())
    {
        let message = format!("StackWalker::getCallerClass called from @CallerSensitive {} method", asking.method);
        return Err(thread.throw("java/lang/UnsupportedOperationException", &message));
    }

    let mut walk = Walk { mode, remaining: &mut remaining };
    let (start, count) = (args.int(buffer + 1), fill_batch(thread, &mut walk, args, buffer)?);
    let anchor = Value::Long((&raw mut walk).expose_provenance() as i64);
    let arguments = [args.this().into(), anchor, Value::Int(0), count.into(), start.into(), (start + count).into()];
    thread.call(DO_STACK_WALK.get(thread)?, &arguments)
}

fn fetch(thread: &Thread, args: Args, buffer: usize) -> Result<i32> {
    // SAFETY: the walker refuses use from another thread or after `doStackWalk` returns, so the anchor is the
    // address of the `Walk` in a call of `walk` further down this stack, which does not touch it meanwhile.
    let walk = unsafe { &mut *std::ptr::with_exposed_provenance_mut::<Walk>(args.long(2) as usize) };
    fill_batch(thread, walk, args, buffer)
}

/// Describes the next frames in Java's buffer, and returns how many.
fn fill_batch(thread: &Thread, walk: &mut Walk, args: Args, buffer: usize) -> Result<i32> {
    let (size, start) = (args.int(buffer) as usize, args.int(buffer + 1) as usize);
    let frames = thread.non_null(args.object(buffer + 2))?;
    // The size counts frames before JDK 25, and then the buffer's reserved elements too.
    let end = if jdk().version < 25 { start + size } else { size };
    let mut count = 0;
    for (index, place) in (start..end.min(frames.length())).zip(&mut *walk.remaining) {
        let _scope = thread.mutator().scope();
        if jdk().version < 25 && walk.mode & CLASSES_ONLY != 0 {
            frames.set_element(index, Some(place.method.class().mirror(thread.mutator())));
        } else {
            describe(thread, thread.non_null(frames.element(thread.mutator(), index))?, place, walk.mode)?;
        }
        count += 1;
    }
    Ok(count)
}

fn describe(thread: &Thread, info: Handle, Place { method, bci }: Place, mode: i64) -> Result<()> {
    if jdk().version < 25 {
        let name = thread.non_null(MEMBER_NAME.object(thread, info))?;
        invoke::describe_method(thread, name, method);
    } else {
        let flags = i32::from(method.access().bits())
            | if method.is_caller_sensitive() { CALLER_SENSITIVE } else { 0 }
            | if method.is_hidden() { HIDDEN } else { 0 };
        FLAGS.set(info, FLAGS.get::<i32>(info) & WALKER_FLAGS | flags);
        let mirror = method.class().mirror(thread.mutator());
        if mode & CLASSES_ONLY != 0 {
            CLASS_OR_MEMBER.set_object(info, mirror);
            return Ok(());
        }
        let resolved = RESOLVED_METHOD.allocate(thread)?;
        HOLDER.set_object(resolved, mirror);
        CLASS_OR_MEMBER.set_object(info, resolved);
    }
    METHOD.set(info, method.bits());
    BCI.set(info, i32::from(bci.unwrap_or(0)));
    Ok(())
}

/// The place that a `StackFrameInfo` describes.
pub(super) fn place_of(thread: &Thread, info: Handle) -> Result<Place> {
    match METHOD.get(info) {
        0 => Err(thread.throw("java/lang/InternalError", "the StackFrameInfo describes no frame")),
        // SAFETY: only `describe` writes the injected field, and it gives `info` a path to the method's class.
        bits => Ok(Place { method: unsafe { Method::from_bits(bits) }, bci: Some(BCI.get::<i32>(info) as u16) }),
    }
}

fn expand(thread: &Thread, args: Args) -> Result<Value> {
    let method = place_of(thread, args.this())?.method;
    NAME.set_object(args.this(), thread.intern_str(method.name())?);
    if TYPE.object(thread, args.this()).is_none() {
        TYPE.set_object(args.this(), thread.intern_str(method.descriptor())?);
    }
    Ok(Value::Void)
}
