//! Shortening the input of a 32-bit CRC by carry-less multiplication, straight from memory that others may be writing.
//!
//! A CRC is the remainder of a polynomial. A block counts the same once it is multiplied by the remainder of `x^n` and
//! added to the block `n` bits further on. So all blocks can be *folded* into the last.

use std::arch::asm;
use std::arch::x86_64::*;

/// The size of a block: four of the widest vectors, which are multiplied side by side.
pub const BLOCK: usize = 4 * size_of::<__m512i>();

/// What moves the two halves of 16 bytes on by a block.
#[derive(Clone, Copy)]
pub struct Factors([i64; 2]);

impl Factors {
    /// `polynomial` has its highest term in the lowest bit, as the CRCs that read each byte from there do.
    pub const fn of(polynomial: u32) -> Factors {
        Factors([power_of_x(8 * BLOCK + 32, polynomial), power_of_x(8 * BLOCK - 32, polynomial)])
    }
}

/// The remainder of `x^exponent`, a bit higher up, since a product of reversed factors comes out a bit too low.
const fn power_of_x(mut exponent: usize, polynomial: u32) -> i64 {
    let mut remainder = 1_u32 << 31;
    while exponent > 0 {
        remainder = (remainder >> 1) ^ ((remainder & 1) * polynomial);
        exponent -= 1;
    }
    (remainder as i64) << 1
}

/// One block that leaves a CRC's register, started at zero, as `count` blocks leave it when started at `register`.
/// `None` if there are no blocks, or if the processor lacks the instructions.
///
/// # Safety
/// The blocks are readable at `source`, and any store that races with this is atomic.
pub unsafe fn fold(factors: Factors, register: u32, source: *const u8, count: usize) -> Option<[u8; BLOCK]> {
    // SAFETY: the caller's promise, and the processor has the instructions.
    folders().next().filter(|_| count > 0).map(|folder| unsafe { folder(factors, register, source, count) })
}

type Folder = unsafe fn(Factors, u32, *const u8, usize) -> [u8; BLOCK];

/// Those that the processor can run, widest first.
fn folders() -> impl Iterator<Item = Folder> {
    let widths: [(bool, Folder); 2] =
        [(is_x86_feature_detected!("avx512f"), fold_512), (is_x86_feature_detected!("avx2"), fold_256)];
    widths.into_iter().filter(|width| width.0 && is_x86_feature_detected!("vpclmulqdq")).map(|width| width.1)
}

macro_rules! folder {
    ($name:ident, $features:literal, $vector:ty, $class:ident, $repeat:ident, $widen:ident, $multiply:ident, $xor:ident) => {
        #[target_feature(enable = $features)]
        unsafe fn $name(Factors([low, high]): Factors, register: u32, source: *const u8, count: usize) -> [u8; BLOCK] {
            const WIDTH: usize = size_of::<$vector>();
            let load = |block: usize, lane: usize| {
                let vector: $vector;
                // SAFETY: it lies in one of the blocks.
                unsafe {
                    let at = source.add(block * BLOCK + lane * WIDTH);
                    asm!("vmovups {}, [{}]", out($class) vector, in(reg) at, options(nostack, preserves_flags));
                }
                vector
            };
            let factors = $repeat(_mm_set_epi64x(high, low));
            let mut lanes: [$vector; BLOCK / WIDTH] = std::array::from_fn(|lane| load(0, lane));
            lanes[0] = $xor(lanes[0], $widen(_mm_set_epi64x(0, register.into())));
            for block in 1..count {
                for (lane, sum) in lanes.iter_mut().enumerate() {
                    let (low, high) = ($multiply::<0x00>(*sum, factors), $multiply::<0x11>(*sum, factors));
                    *sum = $xor($xor(low, load(block, lane)), high);
                }
            }
            // SAFETY: any bits are bytes.
            unsafe { std::mem::transmute::<[$vector; BLOCK / WIDTH], [u8; BLOCK]>(lanes) }
        }
    };
}

folder! {
    fold_256, "avx2,vpclmulqdq", __m256i, ymm_reg,
    _mm256_broadcastsi128_si256, _mm256_zextsi128_si256, _mm256_clmulepi64_epi128, _mm256_xor_si256
}
folder! {
    fold_512, "avx512f,vpclmulqdq", __m512i, zmm_reg,
    _mm512_broadcast_i32x4, _mm512_zextsi128_si512, _mm512_clmulepi64_epi128, _mm512_xor_si512
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bit_by_bit(polynomial: u32, register: u32, bytes: &[u8]) -> u32 {
        let shift = |register: u32, _| (register >> 1) ^ ((register & 1) * polynomial);
        bytes.iter().fold(register, |register, &byte| (0..8).fold(register ^ u32::from(byte), shift))
    }

    #[test]
    fn a_folded_block_has_the_remainder_of_all() {
        let bytes: Vec<u8> = (0..5 * BLOCK).map(|index| (index * index % 251) as u8).collect();
        for (polynomial, count) in [(0xedb8_8320, 1), (0xedb8_8320, 5), (0x82f6_3b78, 2), (0x82f6_3b78, 5)] {
            // SAFETY: the vector has that many blocks.
            let folded = unsafe { fold(Factors::of(polynomial), 0x1234_5678, bytes.as_ptr(), count) };
            let whole = bit_by_bit(polynomial, 0x1234_5678, &bytes[..count * BLOCK]);
            let expected = is_x86_feature_detected!("vpclmulqdq").then_some(whole);
            assert_eq!(folded.map(|block| bit_by_bit(polynomial, 0, &block)), expected);
            for folder in folders() {
                // SAFETY: as above.
                let block = unsafe { folder(Factors::of(polynomial), 0x1234_5678, bytes.as_ptr(), count) };
                assert_eq!(bit_by_bit(polynomial, 0, &block), whole);
            }
        }
    }
}
