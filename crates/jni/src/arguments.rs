//! The three ways in which C passes a Java method's arguments: `...`, a `va_list` and an array of `jvalue`.

use minijvm_classfile::{Kind, descriptor};
use minijvm_heap::Handle;
use minijvm_interpreter::{Thread, Value};
use minijvm_loader::Method;
use smallvec::SmallVec;

use crate::types::{JavaType, value_from_bits};

/// A source of arguments. C is trusted to pass those that the method declares.
pub(crate) trait Arguments: Sized {
    /// Yields the bits of each argument in turn, given its kind.
    fn reader(self) -> impl FnMut(Kind) -> u64;

    fn collect(self, thread: &Thread, receiver: Option<Handle>, method: Method) -> SmallVec<[Value; 8]> {
        let mut read = self.reader();
        let kinds = descriptor::parameters(method.descriptor()).map(Kind::of);
        let parameters = kinds.map(|kind| value_from_bits(thread, kind, read(kind)));
        receiver.map(Value::from).into_iter().chain(parameters).collect()
    }
}

/// `const jvalue *`
#[repr(transparent)]
pub(crate) struct ValueArray(*const u64);

impl Arguments for ValueArray {
    fn reader(mut self) -> impl FnMut(Kind) -> u64 {
        // SAFETY: the array has one eight-byte union for each parameter.
        move |_| unsafe { take(&mut self.0) }
    }
}

/// What a System V `va_list` points at.
#[derive(Clone, Copy)]
#[repr(C)]
pub(crate) struct VaList {
    integer_offset: u32,
    vector_offset: u32,
    overflow: *const u64,
    saved_registers: *const u8,
}

const INTEGERS_END: u32 = 6 * 8;
const VECTORS_END: u32 = INTEGERS_END + 8 * 16;

impl Arguments for &VaList {
    /// Reads from a copy, so that C can pass the same list again.
    fn reader(self) -> impl FnMut(Kind) -> u64 {
        let mut list = *self;
        move |kind| list.next_bits(kind)
    }
}

impl VaList {
    fn next_bits(&mut self, kind: Kind) -> u64 {
        let (offset, step, end) = match kind {
            Kind::Float | Kind::Double => (&mut self.vector_offset, 16, VECTORS_END),
            _ => (&mut self.integer_offset, 8, INTEGERS_END),
        };
        // SAFETY: an argument is in the saved registers until those of its class run out, and then on the stack.
        let bits = unsafe {
            if *offset < end {
                *offset += step;
                self.saved_registers.add((*offset - step) as usize).cast::<u64>().read()
            } else {
                take(&mut self.overflow)
            }
        };
        // C widens a variadic float to a double.
        if kind == Kind::Float { (f64::from_bits(bits) as f32).bits() } else { bits }
    }
}

/// # Safety
/// `cursor` points at a readable word.
unsafe fn take(cursor: &mut *const u64) -> u64 {
    let word = *cursor;
    *cursor = word.wrapping_add(1);
    // SAFETY: the caller's promise.
    unsafe { word.read() }
}

/// Defines a variadic C function, which stable Rust cannot do. It does what `va_start` would after `$named` integer
/// parameters, and calls `$target` with those and the `va_list`, which goes in `$register`.
macro_rules! variadic {
    ($name:ident $(<$type:ident>)?, $named:literal, $register:literal, $target:path) => {
        #[unsafe(naked)]
        pub(crate) unsafe extern "C" fn $name $(<$type: JavaType>)? () {
            std::arch::naked_asm!(
                "sub rsp, 200",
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
                concat!("lea ", $register, ", [rsp + 176]"),
                "call {target}",
                "add rsp, 200",
                "ret",
                named = const $named,
                target = sym $target,
            )
        }
    };
}
pub(crate) use variadic;
