//! The registers that C passes values in, and the call that loads them.

use std::arch::asm;

/// The integer registers that take arguments, in order: `rdi`, `rsi`, `rdx`, `rcx`, `r8` and `r9`.
pub const INTEGER_ARGUMENTS: [usize; 6] = [7, 6, 2, 1, 8, 9];

/// A copy of the registers that carry arguments and results. Register 0 of either kind holds a result.
#[derive(Default)]
#[repr(C)]
pub struct Registers {
    /// `rax`, `rcx`, `rdx`, three that carry nothing, `rsi`, `rdi`, `r8` and `r9`, as machine code numbers them.
    pub integers: [u64; Registers::INTEGERS],
    /// The low halves, which are all that C's scalars and small structures use.
    pub vectors: [u64; Registers::VECTORS],
}

impl Registers {
    pub const INTEGERS: usize = 10;
    pub const VECTORS: usize = 8;
    /// How many kinds of register the convention uses: those two, and the x87's for a `long double`.
    pub const KINDS: u8 = 3;
    /// The most registers that a result takes.
    pub const MOST_RESULTS: usize = 2;

    /// Calls `function` with these registers and these words on the stack, and keeps the result registers.
    ///
    /// # Safety
    /// It is a C function that takes those arguments.
    #[inline]
    pub(crate) unsafe fn call(&mut self, function: usize, stack: &[u64]) {
        let [rax, rcx, rdx, _, _, _, rsi, rdi, r8, r9] = &mut self.integers;
        let [xmm0, xmm1, xmm2, xmm3, xmm4, xmm5, xmm6, xmm7] = &mut self.vectors;
        // SAFETY: the stack is aligned for the call and restored from r12, which the callee preserves.
        unsafe {
            asm!(
                "mov r12, rsp",
                "test r10, 1",
                "jz 3f",
                "push 0",
                "jmp 3f",
                "2: push qword ptr [r13 + r10 * 8]",
                "3: sub r10, 1",
                "jae 2b",
                "call r11",
                "mov rsp, r12",
                in("r10") stack.len(), in("r11") function, out("r12") _, in("r13") stack.as_ptr(),
                inout("rax") *rax, in("rcx") *rcx, inout("rdx") *rdx,
                in("rsi") *rsi, in("rdi") *rdi, in("r8") *r8, in("r9") *r9,
                inout("xmm0") *xmm0, inout("xmm1") *xmm1, in("xmm2") *xmm2, in("xmm3") *xmm3,
                in("xmm4") *xmm4, in("xmm5") *xmm5, in("xmm6") *xmm6, in("xmm7") *xmm7,
                clobber_abi("C"),
            );
        }
    }
}
