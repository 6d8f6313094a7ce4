//! The one way to copy, fill and compare memory that other threads may be using.
//!
//! No value is ever torn (JLS 17.6). The ranges hold whole values of one size, a power of two. Each access is at least
//! that wide and starts a multiple of it from an end of the range, so it covers whole values too.

use minijvm_sys::block::{load, store};
use minijvm_sys::wide;

/// `memmove`.
///
/// # Safety
/// `size` bytes are readable at `source` and writable at `target`, and all that races with this is atomic.
#[inline]
pub unsafe fn copy(source: *const u8, target: *mut u8, size: usize) {
    // SAFETY: the caller's promise.
    unsafe {
        match size {
            wide::SHORTEST.. if wide::copy(source, target, size) => {}
            64.. => copy_by::<64>(source, target, size),
            32.. => copy_by::<16>(source, target, size),
            16.. => copy_ends::<16>(source, target, size),
            8.. => copy_ends::<8>(source, target, size),
            4.. => copy_ends::<4>(source, target, size),
            2.. => copy_ends::<2>(source, target, size),
            1 => store(target, load::<1>(source)),
            0 => {}
        }
    }
}

/// Copies one to two widths, as the first and the last, which may overlap.
#[inline(always)]
unsafe fn copy_ends<const WIDTH: usize>(source: *const u8, target: *mut u8, size: usize) {
    // SAFETY: both accesses lie within the ranges.
    unsafe {
        let (first, last) = (load::<WIDTH>(source), load::<WIDTH>(source.add(size - WIDTH)));
        store(target, first);
        store(target.add(size - WIDTH), last);
    }
}

/// Copies at least one width, in the direction that reads each byte before it is overwritten.
#[inline(always)]
unsafe fn copy_by<const WIDTH: usize>(source: *const u8, target: *mut u8, size: usize) {
    let last = size - WIDTH;
    let forwards = target.addr().wrapping_sub(source.addr()) >= size;
    let far_end = if forwards { last } else { 0 };
    // SAFETY: no offset is above `last`.
    unsafe {
        let remainder = load::<WIDTH>(source.add(far_end));
        for step in 0..last.div_ceil(WIDTH) {
            let offset = if forwards { step * WIDTH } else { last - step * WIDTH };
            store(target.add(offset), load::<WIDTH>(source.add(offset)));
        }
        store(target.add(far_end), remainder);
    }
}

/// Fills with copies of a value, which `pattern` repeats to its own width.
///
/// # Safety
/// `size` bytes are writable at `target`, and all that races with this is atomic.
#[inline]
pub unsafe fn fill(target: *mut u8, size: usize, pattern: u64) {
    // SAFETY: the caller's promise.
    unsafe {
        match size {
            64.. => fill_by::<64>(target, size, pattern),
            16.. => fill_by::<16>(target, size, pattern),
            8.. => fill_by::<8>(target, size, pattern),
            4.. => fill_by::<4>(target, size, pattern),
            2.. => fill_by::<2>(target, size, pattern),
            1 => fill_by::<1>(target, size, pattern),
            0 => {}
        }
    }
}

#[inline(always)]
unsafe fn fill_by<const WIDTH: usize>(target: *mut u8, size: usize, pattern: u64) {
    let block: [u8; WIDTH] = std::array::from_fn(|index| pattern.to_ne_bytes()[index % 8]);
    let last = size - WIDTH;
    // SAFETY: no offset is above `last`.
    unsafe {
        (0..last.div_ceil(WIDTH)).for_each(|step| store(target.add(step * WIDTH), block));
        store(target.add(last), block);
    }
}

/// The offset of the first byte at which the ranges differ.
///
/// # Safety
/// `size` bytes are readable at both addresses, and all that races with this is atomic.
#[inline]
pub(crate) unsafe fn mismatch(first: *const u8, second: *const u8, size: usize) -> Option<usize> {
    // SAFETY: the caller's promise.
    unsafe {
        match size {
            16.. => mismatch_by::<16>(first, second, size),
            8.. => mismatch_by::<8>(first, second, size),
            4.. => mismatch_by::<4>(first, second, size),
            2.. => mismatch_by::<2>(first, second, size),
            1 => mismatch_by::<1>(first, second, size),
            0 => None,
        }
    }
}

#[inline(always)]
unsafe fn mismatch_by<const WIDTH: usize>(first: *const u8, second: *const u8, size: usize) -> Option<usize> {
    let last = size - WIDTH;
    (0..last.div_ceil(WIDTH)).map(|step| step * WIDTH).chain([last]).find_map(|offset| {
        // SAFETY: no offset is above `last`.
        let (first, second) = unsafe { (load::<WIDTH>(first.add(offset)), load::<WIDTH>(second.add(offset))) };
        let differing = || first.iter().zip(second).position(|(&first, second)| first != second);
        if first == second { None } else { Some(offset + differing()?) }
    })
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

    use super::*;

    #[test]
    fn copies_as_memmove_does_at_every_size_and_overlap() {
        for size in 0..200 {
            for (from, to) in (0..140).flat_map(|shift| [(shift, 0), (0, shift)]) {
                let mut expected: Vec<u8> = (0..400).map(|index| (index % 251) as u8).collect();
                let mut actual = expected.clone();
                expected.copy_within(from..from + size, to);
                let start = actual.as_mut_ptr();
                // SAFETY: both ranges lie in the vector.
                unsafe { copy(start.add(from), start.add(to), size) };
                assert_eq!(actual, expected, "{size} bytes from {from} to {to}");
            }
        }
    }

    #[test]
    fn fills_exactly_its_range_with_values_of_each_size() {
        for value in [&[9][..], &[1, 2], &[1, 2, 3, 4], &[1, 2, 3, 4, 5, 6, 7, 8]] {
            let pattern = u64::from_ne_bytes(std::array::from_fn(|index| value[index % value.len()]));
            for count in 0..150 {
                let mut actual = vec![0; 8 + count * value.len() + 8];
                // SAFETY: the range lies in the vector.
                unsafe { fill(actual.as_mut_ptr().add(8), count * value.len(), pattern) };
                assert_eq!(actual, [vec![0; 8], value.repeat(count), vec![0; 8]].concat());
            }
        }
    }

    #[test]
    fn finds_the_first_difference_and_none_past_the_end() {
        for size in 0..40 {
            for differing in 0..=size {
                let (first, mut second) = ([7; 48], [7; 48]);
                second[differing..].fill(8);
                // SAFETY: both arrays are longer than `size`.
                let found = unsafe { mismatch(first.as_ptr(), second.as_ptr(), size) };
                assert_eq!(found, (differing < size).then_some(differing));
            }
        }
    }

    #[test]
    fn a_racing_thread_sees_no_torn_value() {
        const SHARED_WORDS: usize = 1001;
        let shared: Vec<AtomicU64> = (0..SHARED_WORDS).map(|_| AtomicU64::new(0)).collect();
        let (done, address) = (AtomicBool::new(false), || shared.as_ptr().cast::<u8>().cast_mut());
        let torn = std::thread::scope(|threads| {
            threads.spawn(|| {
                let ones = [u64::MAX; SHARED_WORDS];
                for words in (1..=SHARED_WORDS).cycle().take_while(|_| !done.load(Relaxed)) {
                    // SAFETY: the ranges lie in `ones` and `shared`.
                    unsafe {
                        copy(ones.as_ptr().cast(), address(), words * 8);
                        fill(address(), words * 8, 0);
                    }
                }
            });
            let mut seen = [0_u64; SHARED_WORDS];
            let torn = (0..20_000).find_map(|_| {
                // SAFETY: both hold that many bytes.
                unsafe { copy(address(), seen.as_mut_ptr().cast(), SHARED_WORDS * 8) };
                seen.into_iter().find(|&word| word != 0 && word != u64::MAX)
            });
            done.store(true, Relaxed);
            torn
        });
        assert_eq!(torn, None);
    }
}
