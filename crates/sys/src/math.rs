//! Arithmetic that the processor does better than the C library.

pub use crate::arch::log10;
use crate::arch::wide_remainder;

const FRACTION_BITS: u64 = 52;
/// The exponent field of the infinities and NaNs.
const NOT_FINITE: u64 = 0x7ff;

/// `x % y`. Where the exponents are less than 64 apart, that is one division of the significands.
#[inline(always)]
pub fn remainder(x: f64, y: f64) -> f64 {
    if x.abs() < y.abs() {
        return x;
    }
    let exponent = |value: f64| value.abs().to_bits() >> FRACTION_BITS;
    let significand = |value: f64| value.to_bits() & ((1 << FRACTION_BITS) - 1) | 1 << FRACTION_BITS;
    let shift = exponent(x).wrapping_sub(exponent(y));
    if shift >= 64 || exponent(x) == NOT_FINITE || exponent(y) <= FRACTION_BITS {
        std::hint::cold_path();
        return x % y;
    }
    // SAFETY: one significand is less than twice the other, so the quotient is less than 2^64.
    let rest = unsafe { wide_remainder(u128::from(significand(x)) << shift, significand(y)) };
    let lowest_bit_of_y = f64::from_bits((exponent(y) - FRACTION_BITS) << FRACTION_BITS);
    (rest as i64 as f64 * lowest_bit_of_y).copysign(x)
}

#[cfg(test)]
mod tests {
    use super::{log10, remainder};

    #[test]
    fn a_remainder_has_the_bits_that_the_library_gives() {
        let exponents = [0, 1, 52, 53, 54, 116, 117, 1000, 1023, 1024, 1063, 1064, 1086, 1087, 1983, 2046, 2047];
        let fractions = [0, 1, 0xa_6666_6666_6666, 0x8_0000_0000_0000, 0xf_ffff_ffff_ffff];
        let positive =
            exponents.iter().flat_map(|exponent| fractions.map(|bits| f64::from_bits(exponent << 52 | bits)));
        let values: Vec<f64> = positive.flat_map(|value| [value, -value]).collect();
        for (x, y) in values.iter().flat_map(|&x| values.iter().map(move |&y| (x, y))) {
            let (actual, expected) = (remainder(x, y), x % y);
            assert!(actual.to_bits() == expected.to_bits() || actual.is_nan() && expected.is_nan(), "{x:e} % {y:e}");
        }
    }

    #[test]
    fn logarithms_of_powers_of_ten_are_exact() {
        assert_eq!([1.0, 1e3, 1e22, 0.0].map(log10), [0.0, 3.0, 22.0, f64::NEG_INFINITY]);
        assert!(log10(-1.0).is_nan());
    }
}
