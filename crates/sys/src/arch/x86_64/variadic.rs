//! Variadic C functions: reading a `va_list`, and making one.

/// A `va_list` is a pointer to this. A copy reads on from the same place, as after `va_copy`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VaList {
    integer_offset: u32,
    vector_offset: u32,
    overflow: *const u64,
    saved_registers: *const u8,
}

const INTEGERS_END: u32 = 6 * 8;
const VECTORS_END: u32 = INTEGERS_END + 8 * 16;

impl VaList {
    /// The bits above the argument's own width are undefined.
    ///
    /// # Safety
    /// The next argument is an integer or a pointer.
    #[inline]
    pub unsafe fn next_integer(&mut self) -> u64 {
        let offset = self.integer_offset;
        if offset >= INTEGERS_END {
            // SAFETY: once the registers of its kind have run out, an argument is on the stack.
            return unsafe { self.next_on_stack() };
        }
        self.integer_offset += 8;
        // SAFETY: the variadic function saved this register.
        unsafe { self.saved_registers.add(offset as usize).cast::<u64>().read() }
    }

    /// # Safety
    /// The next argument is a `double`, or a `float`, which C widens to one.
    #[inline]
    pub unsafe fn next_double(&mut self) -> f64 {
        let offset = self.vector_offset;
        if offset >= VECTORS_END {
            // SAFETY: as in `next_integer`.
            return f64::from_bits(unsafe { self.next_on_stack() });
        }
        self.vector_offset += 16;
        // SAFETY: as in `next_integer`.
        unsafe { self.saved_registers.add(offset as usize).cast::<f64>().read() }
    }

    /// # Safety
    /// Another argument is on the stack.
    #[inline]
    unsafe fn next_on_stack(&mut self) -> u64 {
        // SAFETY: the caller's promise.
        let word = unsafe { self.overflow.read() };
        self.overflow = self.overflow.wrapping_add(1);
        word
    }
}

/// Defines a variadic C function, which stable Rust cannot do. It has two to four named parameters, all integers
/// or pointers, and calls `$target` with those and a `&VaList` of the rest.
///
/// `variadic!(pub fn print, named: 3, target: print_list);`
#[macro_export]
macro_rules! variadic {
    // The register of the argument after the named ones.
    (@register 2) => { "rdx" };
    (@register 3) => { "rcx" };
    (@register 4) => { "r8" };
    ($(#[$attribute:meta])* $visibility:vis fn $name:ident $(<$type:ident: $bound:path>)?, named: $named:tt, target: $target:path) => {
        $(#[$attribute])*
        #[unsafe(naked)]
        $visibility unsafe extern "C" fn $name $(<$type: $bound>)? () {
            ::std::arch::naked_asm!(
                "sub rsp, 200",
                "mov [rsp + 16], rdx",
                "mov [rsp + 24], rcx",
                "mov [rsp + 32], r8",
                "mov [rsp + 40], r9",
                "movaps [rsp + 48], xmm0",
                "movaps [rsp + 64], xmm1",
                "movaps [rsp + 80], xmm2",
                "movaps [rsp + 96], xmm3",
                "movaps [rsp + 112], xmm4",
                "movaps [rsp + 128], xmm5",
                "movaps [rsp + 144], xmm6",
                "movaps [rsp + 160], xmm7",
                "mov dword ptr [rsp + 176], {named} * 8", // integer_offset
                "mov dword ptr [rsp + 180], 48",          // vector_offset
                "lea rax, [rsp + 208]",
                "mov [rsp + 184], rax",                   // overflow
                "mov [rsp + 192], rsp",                   // saved_registers
                concat!("lea ", $crate::variadic!(@register $named), ", [rsp + 176]"),
                "call {target}",
                "add rsp, 200",
                "ret",
                named = const $named,
                target = sym $target,
            )
        }
    };
}
