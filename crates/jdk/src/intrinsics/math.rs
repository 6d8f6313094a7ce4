//! The exact operations of `Math`, and the bit operations of the number classes.

use std::cmp::Ordering;

use half::f16;

use super::typed::{Intrinsics, intrinsics};

pub(super) const INTRINSICS: Intrinsics = intrinsics! {
    "java/lang/Math" {
        static "floor" "(D)D" => f64::floor,
        static "ceil" "(D)D" => f64::ceil,
        static "rint" "(D)D" => f64::round_ties_even,
        static "round" "(D)J" => round,
        static "fma" "(DDD)D" => f64::mul_add,
        static "fma" "(FFF)F" => f32::mul_add,
        static "abs" "(I)I" => i32::wrapping_abs,
        static "abs" "(J)J" => i64::wrapping_abs,
        static "abs" "(D)D" => f64::abs,
        static "abs" "(F)F" => f32::abs,
        static "min" "(DD)D" => |first: f64, second: f64| pick(first, second, Ordering::Less),
        static "max" "(DD)D" => |first: f64, second: f64| pick(first, second, Ordering::Greater),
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
        static "unsignedMultiplyHigh" "(JJ)J" => |x: i64, y: i64| (x as u64).carrying_mul(y as u64, 0).1 as i64,
    }
    "java/lang/Integer" {
        static "bitCount" "(I)I" => |value: i32| value.count_ones() as i32,
        static "numberOfLeadingZeros" "(I)I" => |value: i32| value.leading_zeros() as i32,
        static "numberOfTrailingZeros" "(I)I" => |value: i32| value.trailing_zeros() as i32,
        static "reverseBytes" "(I)I" => i32::swap_bytes,
        static "reverse" "(I)I" => i32::reverse_bits,
        static "divideUnsigned" "(II)I" => |x: i32, y: i32| Some((x as u32).checked_div(y as u32)? as i32),
        static "remainderUnsigned" "(II)I" => |x: i32, y: i32| Some((x as u32).checked_rem(y as u32)? as i32),
    }
    "java/lang/Long" {
        static "bitCount" "(J)I" => |value: i64| value.count_ones() as i32,
        static "numberOfLeadingZeros" "(J)I" => |value: i64| value.leading_zeros() as i32,
        static "numberOfTrailingZeros" "(J)I" => |value: i64| value.trailing_zeros() as i32,
        static "reverseBytes" "(J)J" => i64::swap_bytes,
        static "reverse" "(J)J" => i64::reverse_bits,
        static "divideUnsigned" "(JJ)J" => |x: i64, y: i64| Some((x as u64).checked_div(y as u64)? as i64),
        static "remainderUnsigned" "(JJ)J" => |x: i64, y: i64| Some((x as u64).checked_rem(y as u64)? as i64),
    }
    "java/lang/Float" {
        static "floatToRawIntBits" "(F)I" => |value: f32| value.to_bits() as i32,
        static "floatToIntBits" "(F)I" => |value: f32| (!value.is_nan()).then_some(value.to_bits() as i32),
        static "intBitsToFloat" "(I)F" => |bits: i32| f32::from_bits(bits as u32),
        static "floatToFloat16" "(F)S" => to_half,
        static "float16ToFloat" "(S)F" => from_half,
    }
    "java/lang/Double" {
        static "doubleToRawLongBits" "(D)J" => |value: f64| value.to_bits() as i64,
        static "doubleToLongBits" "(D)J" => |value: f64| (!value.is_nan()).then_some(value.to_bits() as i64),
        static "longBitsToDouble" "(J)D" => |bits: i64| f64::from_bits(bits as u64),
    }
};

/// The bits of a NaN are left to the JDK, here and in the other direction.
fn to_half(value: f32) -> Option<i16> {
    (!value.is_nan()).then(|| f16::from_f32_const(value).to_bits() as i16)
}

fn from_half(bits: i16) -> Option<f32> {
    Some(f16::from_bits(bits as u16)).filter(|half| !half.is_nan()).map(f16::to_f32_const)
}

/// Of two zeros, or with a NaN, the order does not decide.
fn pick<T: PartialOrd>(first: T, second: T, wanted: Ordering) -> Option<T> {
    let order = first.partial_cmp(&second).filter(|order| order.is_ne())?;
    Some(if order == wanted { first } else { second })
}

/// Halves go up. Subtracting the floor is exact, where adding a half would round.
fn round(value: f64) -> i64 {
    let floor = value.floor();
    (if value - floor >= 0.5 { floor + 1.0 } else { floor }) as i64
}
