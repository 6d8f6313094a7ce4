//! `Math`, and the bit operations of the number classes.

use super::typed::{Intrinsics, intrinsics};

pub(super) const INTRINSICS: Intrinsics = intrinsics! {
    // These are within the one ulp that `Math` allows. `StrictMath` keeps the JDK's own.
    "java/lang/Math" {
        static "sin" "(D)D" => |angle: f64| if is_moderate(angle) { angle.sin() } else { libm::sin(angle) },
        static "cos" "(D)D" => |angle: f64| if is_moderate(angle) { angle.cos() } else { libm::cos(angle) },
        static "tan" "(D)D" => |angle: f64| if is_moderate(angle) { angle.tan() } else { libm::tan(angle) },
        static "exp" "(D)D" => f64::exp,
        static "log" "(D)D" => f64::ln,
        static "log10" "(D)D" => minijvm_sys::math::log10,
        static "pow" "(DD)D" => power,
        static "floor" "(D)D" => f64::floor,
        static "ceil" "(D)D" => f64::ceil,
        static "rint" "(D)D" => f64::round_ties_even,
        static "fma" "(DDD)D" => f64::mul_add,
        static "fma" "(FFF)F" => f32::mul_add,
        static "abs" "(I)I" => i32::wrapping_abs,
        static "abs" "(J)J" => i64::wrapping_abs,
        static "abs" "(D)D" => f64::abs,
        static "min" "(II)I" => i32::min,
        static "max" "(II)I" => i32::max,
        static "min" "(JJ)J" => i64::min,
        static "max" "(JJ)J" => i64::max,
        static "addExact" "(II)I" => i32::checked_add,
        static "addExact" "(JJ)J" => i64::checked_add,
        static "subtractExact" "(II)I" => i32::checked_sub,
        static "subtractExact" "(JJ)J" => i64::checked_sub,
        static "multiplyExact" "(II)I" => i32::checked_mul,
        static "multiplyExact" "(JJ)J" => i64::checked_mul,
        static "multiplyHigh" "(JJ)J" => |x: i64, y: i64| ((i128::from(x) * i128::from(y)) >> 64) as i64,
    }
    "java/lang/Integer" {
        static "bitCount" "(I)I" => |value: i32| value.count_ones() as i32,
        static "numberOfLeadingZeros" "(I)I" => |value: i32| value.leading_zeros() as i32,
        static "numberOfTrailingZeros" "(I)I" => |value: i32| value.trailing_zeros() as i32,
        static "reverseBytes" "(I)I" => i32::swap_bytes,
    }
    "java/lang/Long" {
        static "bitCount" "(J)I" => |value: i64| value.count_ones() as i32,
        static "numberOfLeadingZeros" "(J)I" => |value: i64| value.leading_zeros() as i32,
        static "numberOfTrailingZeros" "(J)I" => |value: i64| value.trailing_zeros() as i32,
        static "reverseBytes" "(J)J" => i64::swap_bytes,
    }
    "java/lang/Float" {
        static "floatToRawIntBits" "(F)I" => |value: f32| value.to_bits() as i32,
        static "floatToIntBits" "(F)I" => |value: f32| (!value.is_nan()).then_some(value.to_bits() as i32),
        static "intBitsToFloat" "(I)F" => |bits: i32| f32::from_bits(bits as u32),
    }
    "java/lang/Double" {
        static "doubleToRawLongBits" "(D)J" => |value: f64| value.to_bits() as i64,
        static "doubleToLongBits" "(D)J" => |value: f64| (!value.is_nan()).then_some(value.to_bits() as i64),
        static "longBitsToDouble" "(J)D" => |bits: i64| f64::from_bits(bits as u64),
    }
};

/// glibc reduces a larger angle with too few bits of π, and near a multiple of π/2 is then off by thousands of ulps.
/// The `libm` crate is slower, and reduces as `StrictMath` does.
fn is_moderate(angle: f64) -> bool {
    angle.abs() < 1e8
}

/// Squares and square roots are rounded exactly, as in HotSpot.
fn power(base: f64, exponent: f64) -> f64 {
    match exponent {
        2.0 => base * base,
        0.5 if base > 0.0 => base.sqrt(),
        // C gives NaN if the base is a signalling NaN.
        0.0 => 1.0,
        // C gives 1.
        _ if base.abs() == 1.0 && !exponent.is_finite() => f64::NAN,
        _ => base.powf(exponent),
    }
}
