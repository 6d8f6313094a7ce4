//! The object by which suspended frames keep their code from being freed. See the interpreter's `Periods`.

use std::sync::LazyLock;

use minijvm_classfile::Kind;
use minijvm_heap::{Handle, Owner, Root};
use minijvm_interpreter::{Result, Thread};

/// A `long[]` that holds the number of its period. Threads that race may each make one, and any of them will do.
static LATEST: LazyLock<Root> = LazyLock::new(|| Owner::permanent().root(None));

/// The current period, and a token of it. It may throw `OutOfMemoryError`.
pub(crate) fn current(thread: &Thread) -> Result<(u64, Handle<'_>)> {
    let periods = &thread.runtime().bodies.periods;
    let period = periods.current();
    let period_of = |token| thread.mutator().hold_still(|still| still.get(token).elements::<u64>()?.get(0));
    if let Some(token) = LATEST.get(thread.mutator()).filter(|&token| period_of(token) == Some(period)) {
        return Ok((period, token));
    }
    let token = thread.new_primitive_array(Kind::Long, &[period as i64])?;
    periods.add_token(period, token);
    LATEST.set(Some(token));
    Ok((period, token))
}
