//! Arithmetic on natural numbers that are sequences of 64-bit limbs, the least significant first.

use smallvec::{SmallVec, smallvec};

pub(super) type Limbs = SmallVec<[u64; 32]>;

/// Adds `number * factor` to as many limbs of `sum`, and gives the carry.
#[inline]
fn add_product(sum: &mut [u64], number: &[u64], factor: u64) -> u64 {
    let mut carry = 0;
    for (sum, &limb) in sum.iter_mut().zip(number) {
        (*sum, carry) = limb.carrying_mul_add(factor, *sum, carry);
    }
    carry
}

/// It has as many limbs as both together.
pub(super) fn product(first: &[u64], second: &[u64]) -> Limbs {
    let (long, short) = if first.len() < second.len() { (second, first) } else { (first, second) };
    let mut product: Limbs = smallvec![0; long.len() + short.len()];
    for (shift, &factor) in short.iter().enumerate() {
        product[shift + long.len()] = add_product(&mut product[shift..], long, factor);
    }
    product
}

/// Montgomery's reduction: `number / R` modulo `modulus`, where `R` is 2 to the power of the modulus's width.
///
/// `number` has twice its limbs, and is less than `modulus * R`. `inverse * modulus` is -1 in its lowest limb.
pub(super) fn reduce<'n>(number: &'n mut [u64], modulus: &[u64], inverse: u64) -> &'n [u64] {
    let mut overflow = false;
    // Each multiple of the modulus clears one more low limb.
    for shift in 0..modulus.len() {
        let factor = number[shift].wrapping_mul(inverse);
        let carry = add_product(&mut number[shift..], modulus, factor);
        let above = &mut number[shift + modulus.len()];
        (*above, overflow) = above.carrying_add(carry, overflow);
    }
    let high = &mut number[modulus.len()..];
    if overflow || high.iter().rev().ge(modulus.iter().rev()) {
        let mut borrow = false;
        for (limb, &taken) in high.iter_mut().zip(modulus) {
            (*limb, borrow) = limb.borrowing_sub(taken, borrow);
        }
    }
    high
}

#[cfg(test)]
mod tests {
    use super::*;

    const MAX: u64 = u64::MAX;

    #[test]
    fn a_product_carries_through_every_limb() {
        assert_eq!(product(&[MAX, MAX], &[MAX, MAX])[..], [1, 0, MAX - 1, MAX]);
        assert_eq!(product(&[2], &[MAX, MAX, 1])[..], [MAX - 1, MAX, 3, 0]);
    }

    #[test]
    fn a_reduction_that_overflows_its_limbs_is_brought_below_the_modulus() {
        // Modulo R - 1, R is 1 and the factors are -1.
        let (modulus, factor) = ([MAX, MAX], [MAX - 1, MAX]);
        assert_eq!(reduce(&mut product(&factor, &factor), &modulus, 1), [1, 0]);
    }
}
