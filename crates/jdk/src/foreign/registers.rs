//! The registers that the System V x86-64 convention passes values in, and the machine code that loads and saves them.

use std::arch::{asm, naked_asm};

use super::{Storage, upcall};

/// `rax`, `rcx`, `rdx`, three that carry nothing, `rsi`, `rdi`, `r8` and `r9`, as machine code numbers them.
pub(super) const INTEGERS: usize = 10;
pub(super) const VECTORS: usize = 8;

/// How many functions there are for C to call Java through.
pub(super) const ENTRIES: usize = 4096;
/// Each is one `call` instruction.
const ENTRY_SIZE: usize = 5;

#[derive(Default)]
#[repr(C)]
pub(super) struct Registers {
    integers: [u64; INTEGERS],
    /// The low halves, which are all that C's scalars and small structures use.
    vectors: [u64; VECTORS],
}

impl Registers {
    pub(super) fn at(&mut self, storage: Storage) -> Option<&mut u64> {
        match storage {
            Storage::Integer(number) => self.integers.get_mut(number),
            Storage::Vector(number) => self.vectors.get_mut(number),
            _ => None,
        }
    }

    /// Calls `function` with these registers and these words on the stack, and keeps the result registers.
    ///
    /// # Safety
    /// It is a C function that takes those arguments.
    pub(super) unsafe fn call(&mut self, function: u64, stack: &[u64]) {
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

/// The address that C calls to reach upcall number `index`.
pub(super) fn entry(index: usize) -> usize {
    entries as *const () as usize + index * ENTRY_SIZE
}

/// The inverse of [`entry`].
pub(super) fn index_of(address: usize) -> usize {
    address.wrapping_sub(entry(0)) / ENTRY_SIZE
}

/// A fixed row of entry points, since the VM generates no machine code. Each calls the code after the row, which
/// learns from the return address which one it was, and saves the arguments as a `Registers`.
#[unsafe(naked)]
extern "C" fn entries() {
    naked_asm!(
        ".rept {count}",
        "call 2f",
        ".endr",
        "2: pop r11",
        "sub rsp, {size} + 8",
        "mov [rsp + 8], rcx; mov [rsp + 16], rdx; mov [rsp + 48], rsi",
        "mov [rsp + 56], rdi; mov [rsp + 64], r8; mov [rsp + 72], r9",
        ".irp n, 0, 1, 2, 3, 4, 5, 6, 7",
        "movq qword ptr [rsp + 80 + 8 * \\n], xmm\\n",
        ".endr",
        "lea rdi, [r11 - {entry_size}]",
        "mov rsi, rsp",
        "lea rdx, [rsp + {size} + 16]",
        "call {run}",
        "mov rax, [rsp]; mov rdx, [rsp + 16]",
        "movq xmm0, qword ptr [rsp + 80]; movq xmm1, qword ptr [rsp + 88]",
        "add rsp, {size} + 8",
        "ret",
        count = const ENTRIES,
        size = const size_of::<Registers>(),
        entry_size = const ENTRY_SIZE,
        run = sym upcall::run,
    )
}
