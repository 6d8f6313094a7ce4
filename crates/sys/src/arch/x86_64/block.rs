//! Loads and stores of several bytes at any address, in memory that other threads may be using.
//!
//! Rust's atomics must be aligned and of one width, and `memcpy` may move single bytes. An access here counts as a row
//! of relaxed atomic accesses, in no fixed order, to the widest values of up to 8 bytes for which its address is aligned.

use std::arch::asm;
use std::arch::x86_64::__m128i;
use std::mem::transmute_copy;

/// Loads `SIZE` bytes: 1, 2, 4, 8, 16 or 64.
///
/// # Safety
/// The bytes are readable, and any store that races with this is atomic.
#[inline(always)]
pub unsafe fn load<const SIZE: usize>(address: *const u8) -> [u8; SIZE] {
    const { assert!(matches!(SIZE, 1 | 2 | 4 | 8 | 16 | 64)) };
    let (word, [a, b, c, d]): (u64, [__m128i; 4]);
    macro_rules! read {
        ($($arguments:tt)*) => { asm!($($arguments)*, at = in(reg) address, options(nostack, preserves_flags)) };
    }
    // SAFETY: the caller's promise. The processor splits an access only between cache lines.
    unsafe {
        match SIZE {
            1 => read!("movzx {:e}, byte ptr [{at}]", lateout(reg) word),
            2 => read!("movzx {:e}, word ptr [{at}]", lateout(reg) word),
            4 => read!("mov {:e}, [{at}]", lateout(reg) word),
            8 => read!("mov {}, [{at}]", lateout(reg) word),
            16 => {
                read!("movups {}, [{at}]", out(xmm_reg) a);
                return transmute_copy(&a);
            }
            _ => {
                read!(
                    "movups {}, [{at}]; movups {}, [{at} + 16]; movups {}, [{at} + 32]; movups {}, [{at} + 48]",
                    out(xmm_reg) a, out(xmm_reg) b, out(xmm_reg) c, out(xmm_reg) d
                );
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
    // SAFETY: as in `load`.
    unsafe {
        match SIZE {
            1 => write!("mov [{at}], {}", in(reg_byte) bytes[0]),
            2 => write!("mov [{at}], {:x}", in(reg) transmute_copy::<_, u16>(&bytes)),
            4 => write!("mov [{at}], {:e}", in(reg) transmute_copy::<_, u32>(&bytes)),
            8 => write!("mov [{at}], {}", in(reg) transmute_copy::<_, u64>(&bytes)),
            16 => write!("movups [{at}], {}", in(xmm_reg) transmute_copy::<_, __m128i>(&bytes)),
            _ => {
                let [a, b, c, d] = transmute_copy::<_, [__m128i; 4]>(&bytes);
                write!(
                    "movups [{at}], {}; movups [{at} + 16], {}; movups [{at} + 32], {}; movups [{at} + 48], {}",
                    in(xmm_reg) a, in(xmm_reg) b, in(xmm_reg) c, in(xmm_reg) d
                );
            }
        }
    }
}

/// Goes before a copy into shared memory. If it holds pointers, whoever acquires one then sees what that points to.
///
/// That takes nothing here, where every load acquires and every store releases.
#[inline(always)]
pub fn prepare_copy(_holds_pointers: bool) {}
