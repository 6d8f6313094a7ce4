//! Faster ways to run the JDK methods that HotSpot also treats specially.
//!
//! An intrinsic handles the plain case with no frame. For anything else, such as an index out of range, it declines
//! before it has had any effect and the JDK's own code runs, so exceptions and stack traces stay the JDK's.
//!
//! Other threads may be writing any array but a string's. So an intrinsic reads each value once, and then checks and
//! uses its own copy. One that works long on each byte of its input takes that in `portions`.

mod access_mode;
mod arrays;
mod base64_blocks;
mod big_integers;
mod boxes;
mod buffers;
mod builders;
mod checksums;
mod ciphers;
mod coding;
mod digests;
mod image;
mod limbs;
mod math;
mod new_strings;
mod objects;
mod portions;
mod results;
mod search;
mod strings;
mod threads;
mod transcendental;
mod typed;
mod unsafe_access;

use std::sync::LazyLock;

use hashbrown::HashSet;
use minijvm_interpreter::Intrinsic;
use minijvm_loader::Method;

use self::typed::{Intrinsics, LongIntrinsics};
use crate::jdk;

const FOR_EVERY_JDK: &[Intrinsics] = &[
    arrays::INTRINSICS,
    base64_blocks::INTRINSICS,
    big_integers::INTRINSICS,
    boxes::INTRINSICS,
    buffers::INTRINSICS,
    checksums::INTRINSICS,
    coding::INTRINSICS,
    digests::INTRINSICS,
    math::INTRINSICS,
    objects::INTRINSICS,
    threads::INTRINSICS,
    transcendental::INTRINSICS,
];

/// Only these may take a string's text without a check.
const FOR_COMPACT_STRINGS: &[Intrinsics] =
    &[builders::INTRINSICS, image::INTRINSICS, new_strings::INTRINSICS, search::INTRINSICS, strings::INTRINSICS];

const UNSAFE: &str = "jdk/internal/misc/Unsafe";

/// The tables that suit this JDK.
struct Tables {
    short: Vec<Intrinsics>,
    long: Vec<LongIntrinsics>,
    /// Every method is looked up on its first call, and few are in these.
    classes: HashSet<&'static str>,
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let mut short = FOR_EVERY_JDK.to_vec();
    let mut long = vec![base64_blocks::LONG_INTRINSICS, checksums::LONG_INTRINSICS, digests::LONG_INTRINSICS];
    if jdk().capabilities.compact_strings {
        short.extend(FOR_COMPACT_STRINGS);
    }
    if jdk().capabilities.ciphers_in_base {
        short.push(ciphers::INTRINSICS);
        long.push(ciphers::LONG_INTRINSICS);
    }
    let of_long = long.iter().copied().flatten().map(|&(class, _)| class);
    let classes = short.iter().copied().flatten().map(|&(class, _)| class).chain(of_long).collect();
    Tables { short, long, classes }
});

pub(crate) fn find(method: Method) -> Option<Intrinsic> {
    let class = Some(method.class()).filter(|class| class.is_from_jdk() && !class.is_hidden())?;
    match class.name() {
        "java/lang/Math" | "java/lang/StrictMath" if method.name() == "sqrt" => Some(Intrinsic::SquareRoot),
        name if name == jdk().capabilities.spelling(UNSAFE) => unsafe_access::find(method).map(Intrinsic::Leaf),
        name if !TABLES.classes.contains(name) => None,
        name => find_in(&TABLES.short, name, method)
            .map(Intrinsic::Leaf)
            .or_else(|| find_in(&TABLES.long, name, method).map(Intrinsic::Substitute)),
    }
}

fn find_in<F: Copy>(tables: &[Intrinsics<F>], class: &str, method: Method) -> Option<F> {
    let mut rows = tables.iter().copied().flatten().filter(|&&(name, _)| name == class).flat_map(|&(_, rows)| rows);
    let name = method.name();
    rows.find(|row| row.name == name && row.is_for(method)).map(|row| row.run)
}
