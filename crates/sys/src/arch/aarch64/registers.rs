//! The registers that C passes values in, and the call that loads them.

use std::arch::asm;

/// The integer registers that take arguments, in order: `x0` to `x7`.
pub const INTEGER_ARGUMENTS: [usize; 8] = [0, 1, 2, 3, 4, 5, 6, 7];

/// A copy of the registers that carry arguments and results. Register 0 of either kind holds a result.
#[derive(Default)]
#[repr(C)]
pub struct Registers {
    /// `x0` to `x7`, and `x8`, which says where a large result goes.
    pub integers: [u64; Registers::INTEGERS],
    /// The low halves, which are all that C's scalars and small structures use.
    pub vectors: [u64; Registers::VECTORS],
}

impl Registers {
    pub const INTEGERS: usize = 9;
    pub const VECTORS: usize = 8;
    /// How many kinds of register the convention uses: just those two.
    pub const KINDS: u8 = 2;
    /// The most registers that a result takes: a structure of four floating-point numbers has one for each.
    pub const MOST_RESULTS: usize = 4;

    /// Calls `function` with these registers and these words on the stack, and keeps the result registers.
    ///
    /// # Safety
    /// It is a C function that takes those arguments.
    #[inline]
    pub(crate) unsafe fn call(&mut self, function: usize, stack: &[u64]) {
        let [x0, x1, x2, x3, x4, x5, x6, x7, x8] = &mut self.integers;
        let [v0, v1, v2, v3, v4, v5, v6, v7] = &mut self.vectors;
        // SAFETY: the stack stays aligned to 16 bytes, and is restored from x20, which the callee preserves.
        unsafe {
            asm!(
                "mov x20, sp",
                "sub x12, x20, x10, lsl 3",
                "and sp, x12, -16",
                "b 3f",
                "2: ldr x12, [x11, x10, lsl 3]",
                "str x12, [sp, x10, lsl 3]",
                "3: subs x10, x10, 1",
                "b.hs 2b",
                "blr x9",
                "mov sp, x20",
                in("x9") function, in("x10") stack.len(), in("x11") stack.as_ptr(), out("x12") _, out("x20") _,
                inout("x0") *x0, inout("x1") *x1, in("x2") *x2, in("x3") *x3,
                in("x4") *x4, in("x5") *x5, in("x6") *x6, in("x7") *x7, in("x8") *x8,
                inout("v0") *v0, inout("v1") *v1, inout("v2") *v2, inout("v3") *v3,
                in("v4") *v4, in("v5") *v5, in("v6") *v6, in("v7") *v7,
                clobber_abi("C"),
            );
        }
    }
}
