//! Calls from Java into C.
//!
//! The System V x86-64 convention fills six integer registers and eight vector registers independently, and puts
//! the remaining arguments on the stack in order. A callee ignores what it didn't ask for. So any native method can
//! be called through one function type that sets all of those, and that reads both result registers.

use minijvm_classfile::{Kind, descriptor};
use minijvm_interpreter::{Args, Result, Thread, Thrown, Value};
use minijvm_loader::Method;
use smallvec::SmallVec;

use crate::env::Env;
use crate::symbol;
use crate::types::{value_bits, value_from_bits};

const FEW_STACK_WORDS: usize = 8;
/// A method has at most 255 parameters (JVMS 4.3.3).
const MOST_STACK_WORDS: usize = 256;

/// Runs the C function behind a native method, looking it up on the first call.
pub fn call_native(thread: &Thread, method: Method, args: Args) -> Result<Value> {
    let address = symbol::address(thread, method)?;
    let env = Env::of(thread);
    let target = if method.is_static() { method.class().mirror(thread.mutator()) } else { args.this() };

    let signature = method.descriptor();
    let mut call = Call::default();
    call.push(Kind::Long, std::ptr::from_ref(env) as u64);
    call.push(Kind::Reference, value_bits(target.into()));
    for (index, parameter) in (usize::from(!method.is_static())..).zip(descriptor::parameters(signature)) {
        let kind = Kind::of(parameter);
        call.push(kind, value_bits(args.value(index, kind)));
    }
    // SAFETY: a library is trusted to define its function with the parameters that the method declares.
    let returned = env.call_c(|| unsafe { call.run(address) });

    if thread.pending_exception().is_some() {
        return Err(Thrown);
    }
    let kind = Kind::of(descriptor::return_type(signature));
    let bits = if is_floating(kind) { returned.xmm0.to_bits() } else { returned.rax };
    Ok(value_from_bits(thread, kind, bits))
}

fn is_floating(kind: Kind) -> bool {
    matches!(kind, Kind::Float | Kind::Double)
}

#[derive(Default)]
struct Call {
    integers: [u64; 6],
    integer_count: usize,
    vectors: [f64; 8],
    vector_count: usize,
    stack: SmallVec<[u64; FEW_STACK_WORDS]>,
}

#[repr(C)]
struct Returned {
    rax: u64,
    xmm0: f64,
}

/// A structure this large is passed by copying it to the stack, where the callee expects its last arguments.
#[repr(C)]
struct StackWords<const N: usize>([u64; N]);

#[rustfmt::skip]
type AnyFunction<const N: usize> = unsafe extern "C" fn(
    u64, u64, u64, u64, u64, u64,
    f64, f64, f64, f64, f64, f64, f64, f64,
    StackWords<N>,
) -> Returned;

impl Call {
    fn push(&mut self, kind: Kind, bits: u64) {
        if is_floating(kind) && self.vector_count < self.vectors.len() {
            self.vectors[self.vector_count] = f64::from_bits(bits);
            self.vector_count += 1;
        } else if !is_floating(kind) && self.integer_count < self.integers.len() {
            self.integers[self.integer_count] = bits;
            self.integer_count += 1;
        } else {
            self.stack.push(bits);
        }
    }

    /// # Safety
    /// `address` is a C function that takes the pushed arguments.
    unsafe fn run(&self, address: usize) -> Returned {
        // SAFETY: the caller's promise; either size holds every stack word.
        unsafe {
            if self.stack.len() <= FEW_STACK_WORDS {
                self.run_with::<FEW_STACK_WORDS>(address)
            } else {
                self.run_with::<MOST_STACK_WORDS>(address)
            }
        }
    }

    /// # Safety
    /// As for `run`.
    #[inline(never)]
    unsafe fn run_with<const N: usize>(&self, address: usize) -> Returned {
        let mut stack = StackWords([0; N]);
        stack.0[..self.stack.len()].copy_from_slice(&self.stack);
        let [rdi, rsi, rdx, rcx, r8, r9] = self.integers;
        let [x0, x1, x2, x3, x4, x5, x6, x7] = self.vectors;
        // SAFETY: each argument is where the calling convention puts it; see the module's comment.
        unsafe {
            let function = std::mem::transmute::<usize, AnyFunction<N>>(address);
            function(rdi, rsi, rdx, rcx, r8, r9, x0, x1, x2, x3, x4, x5, x6, x7, stack)
        }
    }
}
