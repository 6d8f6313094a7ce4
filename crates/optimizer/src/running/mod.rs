//! The slow paths of optimized code.
//!
//! It allocates, locks and links calls as a translation does. For all else, and as soon as it is abandoned, it is left:
//! its frame becomes those of the translations, which then throw, catch, resolve or initialize.

mod rebuild;

use std::sync::atomic::Ordering::Relaxed;

use minijvm_heap::Ref;
use minijvm_interpreter::optimizing::{Code, Exit, Form, Operation, Site, Start, Unwinding, serve};
use minijvm_interpreter::{Result, Thrown};
use minijvm_loader::Type;

use crate::flow::acts_at;
use crate::graph::type_from;
use crate::meaning::{self, Leaving};
use crate::notes::Notes;
use crate::recipe::Recipe;
use rebuild::{Moment, rebuild};

pub(crate) fn recover(site: Site, exit: Exit, tolerated_traps: u32) -> Result<Start> {
    let (_, code, index) = site.parts();
    match exit {
        Exit::Safepoint => step_to_safepoint(site),
        Exit::Abandon => {
            // SAFETY: the frame has just come back from that call.
            leave(unsafe { site.move_to(code, index - 2) }, Moment::After)
        }
        Exit::Trap
        | Exit::NullPointer
        | Exit::OutOfBounds
        | Exit::DivisionByZero
        | Exit::CheckType
        | Exit::CheckStore => {
            note_trap(site, tolerated_traps);
            leave(site, Moment::Before)
        }
        _ => served(site, exit),
    }
}

/// Runs the interpreter's own slow path, during which the code may be abandoned.
fn served(site: Site, exit: Exit) -> Result<Start> {
    let (_, code, index) = site.parts();
    // SAFETY: each instruction that ends so has a stop.
    let start = unsafe { serve(site, exit) }?;
    match site.reached().filter(|_| code.is_abandoned()) {
        None => Ok(start),
        Some(reached) => {
            // SAFETY: it stood there a moment ago, and no result shares a slot with the state.
            leave(unsafe { site.move_to(code, index) }, if reached == index { Moment::Before } else { Moment::After })
        }
    }
}

/// Jumps are trapped, but only a stop is a safepoint. So it goes on an instruction at a time, and each loop has a stop.
fn step_to_safepoint(mut site: Site) -> Result<Start> {
    let (_, code, index) = site.parts();
    let recipe = Recipe::of(code);
    if recipe.stop(index).is_none() {
        let opcode = code.instruction(index).opcode;
        if !opcode.operation().form().jumps() {
            return Ok(Start { opcode: Some(opcode), ..site.retry() });
        }
        let target = meaning::destination(site);
        // SAFETY: that is all that the instruction does.
        site = unsafe { site.move_to(code, target) };
        if recipe.stop(target).is_none() {
            return Ok(site.retry());
        }
    }
    served(site, Exit::Safepoint)
}

/// Code that is often left unexpectedly is withdrawn, to be optimized again with what has been learnt.
fn note_trap(site: Site, tolerated: u32) {
    let (thread, code, index) = site.parts();
    let (recipe, instruction) = (Recipe::of(code), code.instruction(index));
    let is_failed_check = match instruction.opcode.operation() {
        Operation::Trap if instruction.x == Leaving::Throwing as u32 => return,
        // SAFETY: its input is a reference.
        Operation::GuardType if let Some(met) = unsafe { Ref::from_bits(site.input(1)) } => {
            let caller = &recipe.scopes[usize::from(code.origins[index].source)];
            let (call, expected) = (instruction.y as usize, type_from(instruction.x));
            Notes::of(caller).progress.lock().profile_mut().record_surprise(caller, call, expected, Type::of(met));
            false
        }
        operation => operation != Operation::Trap,
    };
    if is_failed_check && !recipe.has_moved_checks {
        return;
    }
    if recipe.traps.fetch_add(1, Relaxed) == tolerated - 1 {
        log::debug!(
            "withdrawing the code of {:?}, last left at {:?}",
            code.method(),
            code.position(index).0.declaration.method
        );
        Notes::of(&recipe.scopes[0]).progress.lock().is_cautious |= is_failed_check;
        thread.runtime().bodies.withdraw_optimized(code);
    }
}

fn leave(site: Site, moment: Moment) -> Result<Start> {
    let (_, code, index) = site.parts();
    let is_done = moment == Moment::After && Recipe::of(code).state(index).is_exact;
    let (rebuilt, made) = rebuild(site, moment);
    let start = if is_done { rebuilt.proceed() } else { rebuilt.retry() };
    made.map(|()| start)
}

/// Whether any of the methods that the instruction is in has a handler there, or a monitor to release.
fn acts_on_exception(code: &Code, index: usize) -> bool {
    let scopes = &Recipe::of(code).scopes;
    let innermost = (code.origins[index].source, code.origins[index].bci);
    let mut chain = std::iter::successors(Some(innermost), |&(source, _)| code.sources[usize::from(source)].caller);
    chain.any(|(source, bci)| acts_at(&scopes[usize::from(source)], bci))
}

pub(crate) fn unwind(site: Site) -> Unwinding {
    let (thread, code, index) = site.parts();
    let recipe = Recipe::of(code);
    let is_exact = recipe.state(index).is_exact;
    if !acts_on_exception(code, index) {
        return Unwinding::Passes;
    }
    let thread = &*thread.scope();
    let exception = thread.take_exception();
    let is_call = code.operation(index).form() == Form::Call;
    // SAFETY: the frame stands there, and those above it are gone.
    let (rebuilt, made) =
        rebuild(unsafe { site.move_to(code, index) }, if is_call { Moment::During } else { Moment::Before });
    match (made, exception) {
        (Ok(()), _) if !is_exact => return Unwinding::Repeats(rebuilt.retry()),
        (Ok(()), Some(exception)) => _ = thread.throw_object(exception),
        (Ok(()), None) | (Err(Thrown), _) => {}
    }
    Unwinding::Rebuilt
}
