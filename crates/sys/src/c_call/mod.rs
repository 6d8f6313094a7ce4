//! The C calling convention: calls to a function whose signature is known only at run time, calls back from C
//! ([`upcall`]), and variadic functions ([`VaList`], [`variadic!`](crate::variadic)).

pub mod upcall;

use std::ffi::{c_char, c_int, c_void};

use smallvec::SmallVec;

use crate::arch::registers::INTEGER_ARGUMENTS;
pub use crate::arch::registers::Registers;
pub use crate::arch::variadic::VaList;

unsafe extern "C" {
    pub fn vfprintf(stream: *mut c_void, format: *const c_char, arguments: &mut VaList) -> c_int;
    pub fn vsnprintf(buffer: *mut c_char, size: usize, format: *const c_char, arguments: &mut VaList) -> c_int;
}

/// The arguments of one call, and afterwards its result. Each value is the low bits of a 64-bit word.
///
/// Either push the arguments in order, or put each where the convention wants it.
#[derive(Default)]
pub struct Call {
    pub registers: Registers,
    stack: SmallVec<[u64; 8]>,
    integers_pushed: usize,
    floats_pushed: usize,
}

impl Call {
    /// Adds an integer or a pointer. Each kind of argument fills its own registers, and then goes on the stack.
    #[inline]
    pub fn push_integer(&mut self, bits: u64) {
        match INTEGER_ARGUMENTS.get(self.integers_pushed) {
            Some(&number) => self.registers.integers[number] = bits,
            None => self.stack.push(bits),
        }
        self.integers_pushed += 1;
    }

    /// Adds a `float` or a `double`.
    #[inline]
    pub fn push_float(&mut self, bits: u64) {
        match self.registers.vectors.get_mut(self.floats_pushed) {
            Some(register) => *register = bits,
            None => self.stack.push(bits),
        }
        self.floats_pushed += 1;
    }

    pub fn set_stack_word(&mut self, index: usize, bits: u64) {
        if index >= self.stack.len() {
            self.stack.resize(index + 1, 0);
        }
        self.stack[index] = bits;
    }

    /// # Safety
    /// `function` is the address of a C function that takes these arguments.
    #[inline]
    pub unsafe fn run(&mut self, function: usize) {
        // SAFETY: the caller's promise.
        unsafe { self.registers.call(function, &self.stack) }
    }

    #[inline]
    pub fn integer_result(&self) -> u64 {
        self.registers.integers[0]
    }

    #[inline]
    pub fn float_result(&self) -> u64 {
        self.registers.vectors[0]
    }
}

/// The error number that the last C function on this thread left.
#[inline]
pub fn errno() -> c_int {
    // SAFETY: each thread has its own, for as long as it runs.
    unsafe { *libc::__errno_location() }
}
