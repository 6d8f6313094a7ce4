//! Loads and stores of several bytes at any address, in memory that other threads may be using.
//!
//! Rust's atomics must be aligned and of one width, and `memcpy` may move single bytes. An access here counts as a row
//! of relaxed atomic accesses, in no fixed order, to the widest values of up to 8 bytes for which its address is aligned.
//!
//! The architecture promises that only for an aligned access, and for each aligned lane of a vector. So the address
//! chooses the width of the lanes.

use std::arch::aarch64::uint8x16_t;
use std::arch::asm;
use std::mem::transmute_copy;
use std::sync::atomic::{Ordering::Release, fence};

/// Runs `$access!` with the lanes of a vector of 8 or 16 bytes that suit the address. Any suit an odd one.
macro_rules! in_lanes {
    ($access:ident, $address:expr, [$of_8:literal, $of_4:literal, $of_2:literal], $($operand:tt)*) => {
        match $address.addr() % 8 {
            0 => $access!($of_8, $($operand)*),
            4 => $access!($of_4, $($operand)*),
            _ => $access!($of_2, $($operand)*),
        }
    };
}

/// Loads `SIZE` bytes: 1, 2, 4, 8, 16 or 64.
///
/// # Safety
/// The bytes are readable, and any store that races with this is atomic.
#[inline(always)]
pub unsafe fn load<const SIZE: usize>(address: *const u8) -> [u8; SIZE] {
    const { assert!(matches!(SIZE, 1 | 2 | 4 | 8 | 16 | 64)) };
    let (word, [a, b, c, d]): (u64, [uint8x16_t; 4]);
    macro_rules! read {
        ($($arguments:tt)*) => { asm!($($arguments)*, at = in(reg) address, options(nostack, preserves_flags)) };
    }
    macro_rules! one {
        ($lanes:literal, $vector:ident) => { read!(concat!("ld1 {{{:v}.", $lanes, "}}, [{at}]"), out(vreg) $vector) };
    }
    // One instruction can take only neighbouring registers.
    macro_rules! four {
        ($lanes:literal,) => {
            read!(
                concat!("ld1 {{v28.", $lanes, " - v31.", $lanes, "}}, [{at}]"),
                out("v28") a, out("v29") b, out("v30") c, out("v31") d
            )
        };
    }
    // SAFETY: the caller's promise.
    unsafe {
        match SIZE {
            1 => read!("ldrb {:w}, [{at}]", lateout(reg) word),
            2 => read!("ldrh {:w}, [{at}]", lateout(reg) word),
            4 if address.addr().is_multiple_of(4) => read!("ldr {:w}, [{at}]", lateout(reg) word),
            4 => read!(
                "ldrh {0:w}, [{at}]; ldrh {1:w}, [{at}, 2]; orr {0:w}, {0:w}, {1:w}, lsl 16",
                out(reg) word, out(reg) _
            ),
            8 => in_lanes!(one, address, ["1d", "2s", "4h"], word),
            16 => {
                in_lanes!(one, address, ["2d", "4s", "8h"], a);
                return transmute_copy(&a);
            }
            _ => {
                in_lanes!(four, address, ["2d", "4s", "8h"],);
                return transmute_copy(&[a, b, c, d]);
            }
        }
        transmute_copy(&word)
    }
}

/// Stores `SIZE` bytes: 1, 2, 4, 8, 16 or 64.
///
/// # Safety
/// The bytes are writable, and any access that races with this is atomic.
#[inline(always)]
pub unsafe fn store<const SIZE: usize>(address: *mut u8, bytes: [u8; SIZE]) {
    const { assert!(matches!(SIZE, 1 | 2 | 4 | 8 | 16 | 64)) };
    macro_rules! write {
        ($($arguments:tt)*) => { asm!($($arguments)*, at = in(reg) address, options(nostack, preserves_flags)) };
    }
    macro_rules! one {
        ($lanes:literal, $type:ty) => {
            write!(concat!("st1 {{{:v}.", $lanes, "}}, [{at}]"), in(vreg) transmute_copy::<_, $type>(&bytes))
        };
    }
    macro_rules! four {
        ($lanes:literal,) => {{
            let [a, b, c, d] = transmute_copy::<_, [uint8x16_t; 4]>(&bytes);
            write!(
                concat!("st1 {{v28.", $lanes, " - v31.", $lanes, "}}, [{at}]"),
                in("v28") a, in("v29") b, in("v30") c, in("v31") d
            )
        }};
    }
    // SAFETY: as in `load`.
    unsafe {
        match SIZE {
            1 => write!("strb {:w}, [{at}]", in(reg) bytes[0]),
            2 => write!("strh {:w}, [{at}]", in(reg) transmute_copy::<_, u16>(&bytes)),
            4 if address.addr().is_multiple_of(4) => {
                write!("str {:w}, [{at}]", in(reg) transmute_copy::<_, u32>(&bytes))
            }
            4 => {
                let [low, high] = transmute_copy::<_, [u16; 2]>(&bytes);
                write!("strh {:w}, [{at}]; strh {:w}, [{at}, 2]", in(reg) low, in(reg) high);
            }
            8 => in_lanes!(one, address, ["1d", "2s", "4h"], u64),
            16 => in_lanes!(one, address, ["2d", "4s", "8h"], uint8x16_t),
            _ => in_lanes!(four, address, ["2d", "4s", "8h"],),
        }
    }
}

/// Goes before a copy into shared memory. If it holds pointers, whoever acquires one then sees what that points to.
///
/// The fence covers what this thread wrote. What another one wrote needs none, since the processor keeps each store
/// after the load that gave its value.
#[inline(always)]
pub fn prepare_copy(holds_pointers: bool) {
    if holds_pointers {
        fence(Release);
    }
}
