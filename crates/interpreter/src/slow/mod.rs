//! The slow paths: everything that may resolve, collect, block or throw.
//!
//! Each starts with the thread at an instruction that has had no effect yet, so the frame's reference map is the one
//! from before that instruction. It then does the instruction's work, or makes a second try succeed, or throws.

mod calls;
mod entry;
mod fields;
mod held_locks;
mod objects;
pub(crate) mod shortcut;
mod site;
mod step;
mod stress;
mod unwind;

use minijvm_classfile::bytecode::Instruction as Bytecode;
use minijvm_loader::errors;

use crate::code::{Form, Operation};
use crate::execute::{self, Exit, Start};
use crate::probing::Activity;
use crate::{Args, Result, Thread, Thrown, method_state, sync};
pub use site::Site;
pub use step::Step;

/// Runs the frames above the innermost boundary until they return to it, or an exception reaches it.
#[inline]
pub(crate) fn run_to_boundary(thread: &Thread, mut start: Start) -> Result<()> {
    loop {
        let exit = execute::run(thread, start);
        if exit == Exit::Finish {
            return Ok(());
        }
        start = recover_or_unwind(thread, exit)?;
    }
}

#[inline]
fn recover_or_unwind(thread: &Thread, exit: Exit) -> Result<Start> {
    let thread = &*thread.scope();
    let start = recover(thread, exit).or_else(|Thrown| unwind::to_handler(thread))?;
    thread.probe(Activity::SlowPath(exit));
    Ok(start)
}

/// Runs again the slow path in which the innermost frame was suspended: a native method's, or that of a lock.
pub(crate) fn repeat_suspended(thread: &Thread) -> Result<Start> {
    let innermost = thread.view().activations().next().expect("a frame was resumed");
    let Some((code, index)) = innermost.place else { return recover_or_unwind(thread, Exit::Native) };
    let site = Site { thread, code, index, fp: innermost.fp };
    thread.stack.accumulators.set(site.retry().accumulators);
    recover_or_unwind(thread, if site.operation() == Operation::Lock { Exit::Lock } else { Exit::Listed })
}

/// How handlers go on once the frames are suspended. The thread then stands at their boundary, and that only finishes.
const SUSPENDED: Start = Start { opcode: None, accumulators: [0; 2] };

/// A method starts with its first argument in the accumulator.
pub(crate) fn at_entry(thread: &Thread) -> Start {
    Start { opcode: None, accumulators: [thread.stack.position().1.get(0), 0] }
}

fn recover(thread: &Thread, exit: Exit) -> Result<Start> {
    let (ip, fp) = thread.stack.position();
    let method = fp.method().expect("a boundary only finishes");
    if exit == Exit::Native {
        stress::count_slow_path(thread);
        return entry::call_native(thread, method);
    }
    // SAFETY: the frame stands there until the slow path is over.
    match unsafe { method_state::place(method, ip) } {
        Some((code, index)) => {
            let site = Site { thread, code, index, fp };
            site.store_accumulators();
            if code.derivation.is_some() {
                return thread.runtime().optimizer().recover(site, exit);
            } else if exit == Exit::Watch {
                return Ok(thread.runtime().optimizer().watched(site));
            }
            // SAFETY: a handler left it so.
            unsafe { serve(site, exit) }
        }
        None if exit == Exit::Prepare => entry::prepare(thread, method),
        None if exit == Exit::PrepareBody => entry::prepare_body(thread, method),
        None => Err(null_pointer(thread)),
    }
}

/// The slow path for `exit`.
///
/// # Safety
/// The instruction's handler has just ended with `exit`, and the frame is ready for a safepoint there.
pub unsafe fn serve(site: Site, exit: Exit) -> Result<Start> {
    let thread = site.thread;
    stress::count_slow_path(thread);
    match exit {
        Exit::Count => Ok(thread.runtime().optimizer().counted(site)),
        Exit::Resolve => resolve(site),
        Exit::Select => calls::link_and_call(site, exit),
        Exit::SelectMember => calls::call_member(site),
        Exit::Safepoint => {
            thread.mutator().safepoint();
            Ok(site.retry())
        }
        Exit::CheckStack => check_stack(site),
        Exit::Allocate => objects::allocate(site),
        Exit::NewMultiArray => objects::allocate_nested(site),
        Exit::CheckType => objects::check_type(site),
        Exit::CheckStore => objects::wrong_element(site),
        Exit::Lock => Ok(if sync::lock_or_suspend(thread, site.non_null(1)?) { site.proceed() } else { SUSPENDED }),
        Exit::Unlock => sync::unlock(thread, site.non_null(1)?).map(|()| site.proceed()),
        Exit::Listed => held_locks::update(site),
        Exit::RegisterFinalizer => {
            thread.runtime().host().register_finalizer(thread, site.non_null(1)?).map(|()| site.proceed())
        }
        Exit::Observe => {
            thread.runtime().observer.entered(thread, site.code.method(), Args::of(site.fp));
            Ok(site.proceed())
        }
        Exit::Step => Ok(step::show(site)),
        Exit::Throw => Err(thread.throw_made(site.non_null(1))),
        Exit::NullPointer => Err(null_pointer(thread)),
        Exit::OutOfBounds => Err(objects::out_of_bounds(site)),
        Exit::DivisionByZero => Err(thread.throw("java/lang/ArithmeticException", "/ by zero")),
        Exit::Finish | Exit::Prepare | Exit::PrepareBody | Exit::Native => unreachable!("only stubs exit so"),
        Exit::Watch | Exit::Trap | Exit::Abandon => unreachable!("the optimizer serves {exit:?}"),
    }
}

/// The JDK asks for the helpful message only when someone reads it.
fn null_pointer(thread: &Thread) -> Thrown {
    thread.throw("java/lang/NullPointerException", "")
}

/// Serves a call whose poll failed, and the start of a method with a large frame.
fn check_stack(site: Site) -> Result<Start> {
    let (thread, callee) = (site.thread, site.callee_frame());
    let is_call = site.operation().form() == Form::Call;
    thread.check_room(callee)?;
    if is_call && thread.stack.is_past_limit(callee) {
        // A critical section goes on where the handler would fail again. The handler has made the frame.
        thread.stack.set_position(method_state::entry(callee.method().expect("a call's frame")), callee);
        return Ok(at_entry(thread));
    }
    thread.mutator().safepoint();
    Ok(if is_call { site.retry() } else { site.proceed() })
}

/// Resolves the instruction's symbolic reference (JVMS 5.4.3), and rewrites it to hold the result.
fn resolve(site: Site) -> Result<Start> {
    use Bytecode::*;
    match site.bytecode() {
        GetField(index) | PutField(index) => fields::resolve_instance(site, index),
        GetStatic(index) | PutStatic(index) => fields::resolve_static(site, index),
        Ldc(index) | Ldc2(index) => fields::resolve_constant(site, index),
        Invoke(..) | InvokeDynamic(_) => calls::link_and_call(site, Exit::Resolve),
        New(_) => objects::resolve_new(site),
        NewArray(_) | NewReferenceArray(_) => objects::resolve_type(site),
        CheckCast(index) | InstanceOf(index) => objects::resolve_type_test(site, index),
        _ => Err(site.thread.throw(errors::VERIFY, "an instruction has nothing to resolve")),
    }
}
