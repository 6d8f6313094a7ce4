//! Variadic C functions: reading a `va_list`, and making one.

/// A `va_list` is this, and C passes it as a pointer to a copy. A copy reads on from the same place, as after `va_copy`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct VaList {
    overflow: *const u64,
    /// Where the saved registers of each kind end.
    integers_end: *const u8,
    vectors_end: *const u8,
    /// From there to the next argument: negative until those registers have run out.
    integer_offset: i32,
    vector_offset: i32,
}

impl VaList {
    /// The bits above the argument's own width are undefined.
    ///
    /// # Safety
    /// The next argument is an integer or a pointer.
    #[inline]
    pub unsafe fn next_integer(&mut self) -> u64 {
        let offset = self.integer_offset;
        if offset >= 0 {
            // SAFETY: once the registers of its kind have run out, an argument is on the stack.
            return unsafe { self.next_on_stack() };
        }
        self.integer_offset += 8;
        // SAFETY: the variadic function saved this register.
        unsafe { self.integers_end.offset(offset as isize).cast::<u64>().read() }
    }

    /// # Safety
    /// The next argument is a `double`, or a `float`, which C widens to one.
    #[inline]
    pub unsafe fn next_double(&mut self) -> f64 {
        let offset = self.vector_offset;
        if offset >= 0 {
            // SAFETY: as in `next_integer`.
            return f64::from_bits(unsafe { self.next_on_stack() });
        }
        self.vector_offset += 16;
        // SAFETY: as in `next_integer`.
        unsafe { self.vectors_end.offset(offset as isize).cast::<f64>().read() }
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
    ($(#[$attribute:meta])* $visibility:vis fn $name:ident $(<$type:ident: $bound:path>)?, named: $named:tt, target: $target:path) => {
        $(#[$attribute])*
        #[unsafe(naked)]
        $visibility unsafe extern "C" fn $name $(<$type: $bound>)? () {
            ::std::arch::naked_asm!(
                "stp x29, x30, [sp, -224]!",
                "mov x29, sp",
                "stp q0, q1, [sp, 48]",
                "stp q2, q3, [sp, 80]",
                "stp q4, q5, [sp, 112]",
                "stp q6, q7, [sp, 144]",
                "stp x2, x3, [sp, 176]",
                "stp x4, x5, [sp, 192]",
                "stp x6, x7, [sp, 208]",
                "add x9, sp, 224",
                "stp x9, x9, [sp, 16]",  // overflow and integers_end
                "add x9, sp, 176",
                "str x9, [sp, 32]",      // vectors_end
                "mov w9, ({named} - 8) * 8",
                "mov w10, -8 * 16",
                "stp w9, w10, [sp, 40]", // integer_offset and vector_offset
                "add x{named}, sp, 16",
                "bl {target}",
                "ldp x29, x30, [sp], 224",
                "ret",
                named = const $named,
                target = sym $target,
            )
        }
    };
}
