//! `MINIJVM_CODE_STRESS=N`: translates methods anew while they run, to show that nothing holds on to old code.

use crate::{Thread, method_state};

/// How many of the innermost frames lose their method's code each time.
const DEPTH: usize = 3;
/// A frame searches its method's versions one by one, and a deep recursion could otherwise have one for each frame.
const MOST_VERSIONS: usize = 8;
/// Of the times that this happens, one in this many also stops the world.
const STOP_PERIOD: u64 = 32;

/// Counts a slow path. The innermost frame must be ready for a safepoint.
#[inline]
pub(super) fn count_slow_path(thread: &Thread) {
    if thread.runtime().code_stress != 0 {
        apply(thread);
    }
}

#[cold]
fn apply(thread: &Thread) {
    let (runtime, count) = (thread.runtime(), thread.slow_paths.get() + 1);
    thread.slow_paths.set(count);
    if !count.is_multiple_of(runtime.code_stress) {
        return;
    }
    let innermost = || thread.view().activations().take(DEPTH);
    for method in innermost().map(|activation| activation.method) {
        // SAFETY: they are only counted.
        if unsafe { method_state::of(&method).versions.all() }.count() < MOST_VERSIONS {
            runtime.bodies.withdraw(method);
        }
    }
    if (count / runtime.code_stress).is_multiple_of(STOP_PERIOD) {
        thread.mutator().stop_the_world(|| {
            let premise = innermost().find_map(|activation| activation.place?.0.premises().pop());
            // SAFETY: the world is stopped.
            unsafe {
                if let Some(premise) = premise {
                    runtime.bodies.invalidate(&|it| it == premise, runtime.registry(), &runtime.patcher);
                }
                runtime.free_withdrawn_code();
            }
        });
    }
}
