//! Faster ways to run the JDK methods that HotSpot also treats specially.
//!
//! An intrinsic handles the plain case with no frame. For anything else, such as an index out of range, it declines
//! before it has had any effect and the JDK's own code runs, so exceptions and stack traces stay the JDK's.
//!
//! Other threads may be writing any array but a string's. So an intrinsic reads each value once, and then checks and
//! uses its own copy.

pub(crate) mod access_mode;
mod arrays;
mod boxes;
mod builders;
mod coding;
mod math;
mod objects;
mod results;
mod strings;
mod typed;
mod unsafe_access;

use minijvm_interpreter::Intrinsic;
use minijvm_loader::Method;

const TABLES: [typed::Intrinsics; 7] = [
    arrays::INTRINSICS,
    boxes::INTRINSICS,
    builders::INTRINSICS,
    coding::INTRINSICS,
    math::INTRINSICS,
    objects::INTRINSICS,
    strings::INTRINSICS,
];

pub(crate) fn find(method: Method) -> Option<Intrinsic> {
    let class = Some(method.class()).filter(|class| class.is_trusted() && !class.is_hidden())?;
    let leaf = match class.name() {
        "java/lang/Math" | "java/lang/StrictMath" if method.name() == "sqrt" => return Some(Intrinsic::SquareRoot),
        "jdk/internal/misc/Unsafe" => unsafe_access::find(method),
        name => {
            let mut rows =
                TABLES.into_iter().flatten().filter(|&&(class, _)| class == name).flat_map(|&(_, rows)| rows);
            rows.find(|row| row.is_for(method)).map(|row| row.run)
        }
    };
    leaf.map(Intrinsic::Leaf)
}
