//! `Math`, and the bit operations of the number classes.

use minijvm_interpreter::Slots;

use super::{Leaves, int};

/// The C library's functions are within the one ulp that `Math` allows. `StrictMath` keeps the JDK's own.
pub(super) const MATH: Leaves = &[
    ("sin", "(D)D", |_, a| double(a.double(0).sin())),
    ("cos", "(D)D", |_, a| double(a.double(0).cos())),
    ("tan", "(D)D", |_, a| double(a.double(0).tan())),
    ("exp", "(D)D", |_, a| double(a.double(0).exp())),
    ("log", "(D)D", |_, a| double(a.double(0).ln())),
    ("log10", "(D)D", |_, a| double(log10(a.double(0)))),
    ("pow", "(DD)D", |_, a| power(a)),
    ("floor", "(D)D", |_, a| double(a.double(0).floor())),
    ("ceil", "(D)D", |_, a| double(a.double(0).ceil())),
    ("rint", "(D)D", |_, a| double(a.double(0).round_ties_even())),
    ("fma", "(DDD)D", |_, a| double(a.double(0).mul_add(a.double(1), a.double(2)))),
    ("fma", "(FFF)F", |_, a| Some(a.float(0).mul_add(a.float(1), a.float(2)).to_bits().into())),
    ("abs", "(I)I", |_, a| int(a.int(0).wrapping_abs())),
    ("abs", "(J)J", |_, a| long(a.long(0).wrapping_abs())),
    ("abs", "(D)D", |_, a| double(a.double(0).abs())),
    ("min", "(II)I", |_, a| int(a.int(0).min(a.int(1)))),
    ("max", "(II)I", |_, a| int(a.int(0).max(a.int(1)))),
    ("min", "(JJ)J", |_, a| long(a.long(0).min(a.long(1)))),
    ("max", "(JJ)J", |_, a| long(a.long(0).max(a.long(1)))),
    ("addExact", "(II)I", |_, a| int(a.int(0).checked_add(a.int(1))?)),
    ("addExact", "(JJ)J", |_, a| long(a.long(0).checked_add(a.long(1))?)),
    ("subtractExact", "(II)I", |_, a| int(a.int(0).checked_sub(a.int(1))?)),
    ("subtractExact", "(JJ)J", |_, a| long(a.long(0).checked_sub(a.long(1))?)),
    ("multiplyExact", "(II)I", |_, a| int(a.int(0).checked_mul(a.int(1))?)),
    ("multiplyExact", "(JJ)J", |_, a| long(a.long(0).checked_mul(a.long(1))?)),
    ("multiplyHigh", "(JJ)J", |_, a| long(((i128::from(a.long(0)) * i128::from(a.long(1))) >> 64) as i64)),
];

/// Of `Integer`, `Long`, `Float` and `Double`, whose descriptors differ.
pub(super) const BITS: Leaves = &[
    ("bitCount", "(I)I", |_, a| Some(a.int(0).count_ones().into())),
    ("bitCount", "(J)I", |_, a| Some(a.long(0).count_ones().into())),
    ("numberOfLeadingZeros", "(I)I", |_, a| Some(a.int(0).leading_zeros().into())),
    ("numberOfLeadingZeros", "(J)I", |_, a| Some(a.long(0).leading_zeros().into())),
    ("numberOfTrailingZeros", "(I)I", |_, a| Some(a.int(0).trailing_zeros().into())),
    ("numberOfTrailingZeros", "(J)I", |_, a| Some(a.long(0).trailing_zeros().into())),
    ("reverseBytes", "(I)I", |_, a| int(a.int(0).swap_bytes())),
    ("reverseBytes", "(J)J", |_, a| long(a.long(0).swap_bytes())),
    ("floatToRawIntBits", "(F)I", |_, a| int(a.int(0))),
    ("intBitsToFloat", "(I)F", |_, a| int(a.int(0))),
    ("doubleToRawLongBits", "(D)J", |_, a| long(a.long(0))),
    ("longBitsToDouble", "(J)D", |_, a| long(a.long(0))),
    ("floatToIntBits", "(F)I", |_, a| int(a.int(0)).filter(|_| !a.float(0).is_nan())),
    ("doubleToLongBits", "(D)J", |_, a| long(a.long(0)).filter(|_| !a.double(0).is_nan())),
];

fn long(value: i64) -> Option<u64> {
    Some(value as u64)
}

fn double(value: f64) -> Option<u64> {
    Some(value.to_bits())
}

/// C and Java disagree on powers of 1 and -1 whose exponent is not finite.
fn power(arguments: Slots) -> Option<u64> {
    let (base, exponent) = (arguments.double(0), arguments.double(1));
    double(if exponent == 2.0 { base * base } else { base.powf(exponent) }).filter(|_| exponent.is_finite())
}

/// glibc's `log10` can be off by more than one ulp. The x87 unit works with 11 more bits.
fn log10(mut value: f64) -> f64 {
    // SAFETY: the code reads and writes only `value`, and leaves the x87 stack empty.
    unsafe {
        std::arch::asm!(
            "fldlg2", "fld qword ptr [{0}]", "fyl2x", "fstp qword ptr [{0}]",
            in(reg) &raw mut value,
            out("st(0)") _, out("st(1)") _, out("st(2)") _, out("st(3)") _,
            out("st(4)") _, out("st(5)") _, out("st(6)") _, out("st(7)") _,
            options(nostack),
        );
    }
    value
}
