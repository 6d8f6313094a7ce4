//! The transcendental functions of `Math`. `StrictMath` keeps the JDK's own.

use super::typed::{Intrinsics, intrinsics};
use crate::jdk;

pub(super) const INTRINSICS: Intrinsics = intrinsics! {
    "java/lang/Math" {
        // HotSpot has routines of its own for these too. They are within the one ulp that `Math` allows.
        static "sin" "(D)D" => |angle: f64| if is_moderate(angle) { angle.sin() } else { libm::sin(angle) },
        static "cos" "(D)D" => |angle: f64| if is_moderate(angle) { angle.cos() } else { libm::cos(angle) },
        static "tan" "(D)D" => |angle: f64| if is_moderate(angle) { angle.tan() } else { libm::tan(angle) },
        static "exp" "(D)D" => f64::exp,
        static "log" "(D)D" => f64::ln,
        static "log10" "(D)D" => decimal_logarithm,
        static "pow" "(DD)D" => power,
        // For these it has them in some JDKs. In the others, these too give the bits that `StrictMath` does.
        static "tanh" "(D)D" => hyperbolic_tangent,
        static "cbrt" "(D)D" => |x: f64| jdk().capabilities.own_cbrt_and_tanh.then(|| libm::cbrt(x)),
        // These always do, so that a program prints what it prints on HotSpot.
        static "asin" "(D)D" => libm::asin,
        static "acos" "(D)D" => libm::acos,
        static "atan" "(D)D" => libm::atan,
        static "atan2" "(DD)D" => arc_tangent,
        static "expm1" "(D)D" => libm::expm1,
    }
};

/// glibc reduces a larger angle with too few bits of π, and near a multiple of π/2 is then off by thousands of ulps.
/// The `libm` crate is slower, and reduces as `StrictMath` does.
fn is_moderate(angle: f64) -> bool {
    angle.abs() < 1e8
}

/// Near 1, the crate is an ulp from the nearest number for one argument in fifty. The processor is slower, but is not.
fn decimal_logarithm(x: f64) -> f64 {
    if (0.25..4.0).contains(&x) { minijvm_sys::math::log10(x) } else { libm::log10(x) }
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

/// Next to the vertical axis, the crate and `StrictMath` round differently.
fn arc_tangent(y: f64, x: f64) -> Option<f64> {
    (y.abs() < x.abs() * 1e15).then(|| libm::atan2(y, x))
}

/// Each range has the form of the identity that cancels least there.
fn hyperbolic_tangent(x: f64) -> f64 {
    let magnitude = match x.abs() {
        tiny @ ..1e-17 => tiny,
        small @ ..1.0 => {
            let below_one = libm::expm1(-2.0 * small);
            -below_one / (below_one + 2.0)
        }
        large if jdk().capabilities.own_cbrt_and_tanh => 1.0 - 2.0 / ((2.0 * large).exp() + 1.0),
        large => 1.0 - 2.0 / (libm::expm1(2.0 * large) + 2.0),
    };
    magnitude.copysign(x)
}
