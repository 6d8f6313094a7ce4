//! `jdk.internal.vm.Continuation`, on which the JDK builds its virtual threads.

use std::iter::successors;

use minijvm_continuations::{self as continuations, Guest, Pinned};
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};

use crate::fields::{fields, methods};
use crate::jdk;
use crate::threads::{subjects, suspended_frames};
use crate::typed_natives::{Natives, natives, yes};

pub(super) const SUPPORT: Natives = natives! { static "isSupported0" "()Z" => yes };

pub(super) const NATIVES: Natives = natives! {
    static "registerNatives" "()V" => suspended_frames::set_up,
    static "enterSpecial" "(Ljdk/internal/vm/Continuation;ZZ)V" => enter,
    // SAFETY: it returns at once.
    static "doYield" "()I" => |thread: &Thread| unsafe { continuations::try_yield(thread) }.map(reason),
    static "isPinned0" "(Ljdk/internal/vm/ContinuationScope;)I" => pinned_in,
    static "pin" "()V" => |thread: &Thread| require(thread, continuations::pin(), "Pin overflow"),
    static "unpin" "()V" => |thread: &Thread| require(thread, continuations::unpin(), "Not pinned"),
};

fields! {
    "java/lang/Thread" { CURRENT: Object = "cont" }
    "jdk/internal/vm/Continuation" { PARENT: Object = "parent", SCOPE: Object = "scope" }
}

methods! { "jdk/internal/vm/Continuation" { ENTER = "enter" "(Ljdk/internal/vm/Continuation;Z)V" } }

/// Runs the continuation until it ends or is suspended.
fn enter(thread: &Thread, continuation: Handle, is_started: bool, is_virtual_thread: bool) -> Result<()> {
    let guest = match is_virtual_thread {
        true => Guest::VirtualThread { takes_monitors_along: jdk().capabilities.monitors_unmount },
        false => Guest::Continuation,
    };
    let frames = if is_started {
        let not_suspended = || thread.throw("java/lang/IllegalStateException", "Continuation is not suspended");
        let frames = suspended_frames::replace(thread, continuation, None).ok_or_else(not_suspended)?;
        continuations::resume(thread, guest, frames)?
    } else {
        if is_virtual_thread && let Some(object) = thread.object() {
            subjects::note_start(object);
        }
        let method = ENTER.get(thread)?;
        continuations::start(thread, guest, || thread.call(method, &[continuation.into(), false.into()]).map(drop))?
    };
    if frames.is_some() {
        suspended_frames::replace(thread, continuation, frames);
    }
    Ok(())
}

/// The JDK's number for why a continuation cannot yield.
fn reason(pinned: Option<Pinned>) -> i32 {
    match pinned {
        None => 0,
        Some(Pinned::CriticalSection) => 2,
        Some(Pinned::Native) => 3,
        Some(Pinned::Monitor) => 4,
    }
}

fn pinned_in(thread: &Thread, scope: Option<Handle>) -> i32 {
    let innermost = thread.platform_object().and_then(|carrier| CURRENT.object(thread, carrier));
    let has_scope = |continuation| SCOPE.object(thread, continuation).zip(scope).is_some_and(|(own, it)| own.same(it));
    let around = successors(innermost, |&inner| PARENT.object(thread, inner)).position(has_scope);
    reason(continuations::pinned(thread, around.unwrap_or(usize::MAX)))
}

fn require(thread: &Thread, has_worked: bool, message: &str) -> Result<()> {
    if has_worked { Ok(()) } else { Err(thread.throw("java/lang/IllegalStateException", message)) }
}
