//! Finding a name in the JDK's image, as the platform and application loaders do in Java.

use super::typed::{Intrinsics, Latin1, intrinsics};

pub(super) const INTRINSICS: Intrinsics = intrinsics! {
    "jdk/internal/jimage/ImageStringsReader" { static "unmaskedHashCode" "(Ljava/lang/String;I)I" => hash }
};

/// 32-bit FNV, over modified UTF-8. There, all of ASCII but zero is its own encoding.
fn hash(Latin1(name): Latin1, seed: i32) -> Option<i32> {
    const PRIME: i32 = 0x0100_0193;
    name.iter().try_fold(seed, |hash, &byte| (byte as i8 > 0).then(|| hash.wrapping_mul(PRIME) ^ i32::from(byte)))
}
