//! Long copies through 32-byte registers, on processors that have them. Accesses count as those of [`block`] do.
//!
//! [`block`]: super::block

use std::arch::asm;
use std::arch::x86_64::{__m256i, _mm256_set_epi64x, _mm256_shuffle_epi8};

const WIDTH: usize = size_of::<__m256i>();
/// How many registers are loaded before any is stored.
const BATCH: usize = 4;
/// The least size that is worth a call.
pub const SHORTEST: usize = 256;

/// `memmove` that splits no value of up to 8 bytes. Does nothing and gives false if it cannot be done here.
///
/// # Safety
/// `size` bytes are readable at `source` and writable at `target`, and all that races with this is atomic.
#[inline(never)]
pub unsafe fn copy(source: *const u8, target: *mut u8, size: usize) -> bool {
    let is_possible = size >= SHORTEST && is_x86_feature_detected!("avx2");
    if is_possible {
        // SAFETY: the caller's promise, and the processor has the instructions.
        unsafe { copy_reversing::<1>(source, target, size) };
    }
    is_possible
}

/// The same, but it reverses the bytes of each value, of which `size` holds a whole number.
///
/// # Safety
/// As for [`copy`].
pub unsafe fn copy_swapped<T>(source: *const u8, target: *mut u8, size: usize) -> bool {
    let is_possible = size >= SHORTEST && is_x86_feature_detected!("avx2");
    // SAFETY: as in `copy`.
    unsafe {
        match size_of::<T>() {
            2 if is_possible => copy_reversing::<2>(source, target, size),
            4 if is_possible => copy_reversing::<4>(source, target, size),
            8 if is_possible => copy_reversing::<8>(source, target, size),
            _ => return false,
        }
    }
    true
}

/// Copies the middle in batches whose stores are aligned, as far as whole values allow. The ends are loaded before
/// that and stored after it, so the ranges may overlap.
#[target_feature(enable = "avx2")]
unsafe fn copy_reversing<const VALUE_SIZE: usize>(source: *const u8, target: *mut u8, size: usize) {
    const STRIDE: usize = BATCH * WIDTH;
    // Each byte of `order` is the index of the one that goes there.
    let flipped = (VALUE_SIZE as i64 - 1) * 0x0101_0101_0101_0101;
    let (low, high) = (0x0706_0504_0302_0100 ^ flipped, 0x0f0e_0d0c_0b0a_0908 ^ flipped);
    let order = _mm256_set_epi64x(high, low, high, low);
    let load = |offset: usize| {
        let vector;
        // SAFETY: no offset below is above `size - WIDTH`.
        unsafe {
            let at = source.add(offset);
            asm!("vmovdqu {}, [{}]", out(ymm_reg) vector, in(reg) at, options(nostack, preserves_flags));
        }
        if VALUE_SIZE == 1 { vector } else { _mm256_shuffle_epi8(vector, order) }
    };
    // SAFETY: as for the loads.
    let store = |offset: usize, vector: __m256i| unsafe {
        asm!("vmovdqu [{}], {}", in(reg) target.add(offset), in(ymm_reg) vector, options(nostack, preserves_flags));
    };
    let load_batch = |at: usize| [load(at), load(at + WIDTH), load(at + 2 * WIDTH), load(at + 3 * WIDTH)];
    let store_batch = |at: usize, [first, second, third, fourth]: [__m256i; BATCH]| {
        store(at, first);
        store(at + WIDTH, second);
        store(at + 2 * WIDTH, third);
        store(at + 3 * WIDTH, fourth);
    };

    let (first, last) = (load(0), load_batch(size - STRIDE));
    let start = target.addr().wrapping_neg() % WIDTH / 8 * 8;
    let batches = (size - start) / STRIDE;
    let forwards = target.addr().wrapping_sub(source.addr()) >= size;
    let (mut offset, step) =
        if forwards { (start, STRIDE) } else { (start + (batches - 1) * STRIDE, STRIDE.wrapping_neg()) };
    for _ in 0..batches {
        store_batch(offset, load_batch(offset));
        offset = offset.wrapping_add(step);
    }
    store(0, first);
    store_batch(size - STRIDE, last);
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Compares `copy` with a plain one that reverses each `value_size` bytes, unless it declines.
    fn check(value_size: usize, copy: unsafe fn(*const u8, *mut u8, usize) -> bool) {
        for size in (SHORTEST..SHORTEST + 160).step_by(value_size) {
            for (from, to) in (0..70).chain([300, 500]).flat_map(|shift| [(shift, 3), (0, shift)]) {
                let mut actual: Vec<u8> = (0..1000).map(|index| (index % 251) as u8).collect();
                let (mut expected, start) = (actual.clone(), actual.as_mut_ptr());
                // SAFETY: both ranges lie in the vector.
                let is_done = unsafe { copy(start.add(from), start.add(to), size) };
                assert_eq!(is_done, is_x86_feature_detected!("avx2"));
                if is_done {
                    expected.copy_within(from..from + size, to);
                    expected[to..to + size].chunks_mut(value_size).for_each(<[u8]>::reverse);
                }
                assert!(actual == expected, "{size} bytes from {from} to {to}");
            }
        }
    }

    #[test]
    fn copies_and_swaps_at_every_size_alignment_and_overlap() {
        check(1, copy);
        check(2, copy_swapped::<u16>);
        check(4, copy_swapped::<u32>);
        check(8, copy_swapped::<u64>);
    }
}
