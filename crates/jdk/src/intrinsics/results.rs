//! What the intrinsics of strings and of arrays compute alike.

/// A position as Java reports it, which is -1 if there is none.
#[inline(always)]
pub(super) fn position(found: Option<usize>) -> i32 {
    found.map_or(-1, |found| found as i32)
}

/// The hash that strings, arrays and lists share: times 31, plus the next value.
#[inline(always)]
pub(super) fn polynomial_hash(initial: i32, values: impl Iterator<Item: Into<i32>>) -> i32 {
    values.fold(initial, |hash, value| hash.wrapping_mul(31).wrapping_add(value.into()))
}
