//! Calls from Java into C.

use minijvm_classfile::Kind;
use minijvm_interpreter::{Args, Result, Thread, Thrown, Value};
use minijvm_loader::Method;
use minijvm_sys::c_call::Call;

use crate::env::Env;
use crate::reference::Object;
use crate::symbol;
use crate::types::{JavaType, value_from_bits};

/// Runs the C function behind a native method, looking it up on the first call.
///
/// # Safety
/// `args` are the arguments of `method`.
pub unsafe fn call_native<'t>(thread: &'t Thread, method: Method, args: Args<'t>) -> Result<Value<'t>> {
    let address = symbol::address(thread, method)?;
    let env = Env::of(thread);
    let target = match method.is_static() {
        true => Some(method.class().mirror(thread.mutator())),
        // SAFETY: the receiver is the first argument.
        false => unsafe { args.object(0) },
    };

    // Every call reads the descriptor, so it is taken as bytes, which need no check.
    let descriptor = method.file().pool().utf8_bytes(method.member().descriptor_index);
    let mut kinds = Kinds(descriptor.unwrap_or_default().iter());
    let mut call = Call::default();
    call.push_integer(std::ptr::from_ref(env) as u64);
    call.push_integer(Object::argument(target).bits());
    for (index, kind) in (usize::from(!method.is_static())..).zip(&mut kinds) {
        // SAFETY: the descriptor gives the argument this kind. A slot holds a small integer as C wants it, as an `int`.
        unsafe {
            match kind {
                Kind::Reference => call.push_integer(Object::argument(args.object(index)).bits()),
                Kind::Float | Kind::Double => call.push_float(args.bits(index)),
                _ => call.push_integer(args.bits(index)),
            }
        }
    }
    // SAFETY: a library is trusted to define its function with the parameters that the method declares.
    unsafe { env.call_c(|| call.run(address)) };

    if thread.pending_exception().is_some() {
        return Err(Thrown);
    }
    let kind = kinds.next().unwrap_or(Kind::Void);
    let bits = if matches!(kind, Kind::Float | Kind::Double) { call.float_result() } else { call.integer_result() };
    Ok(value_from_bits(thread, kind, bits))
}

/// The kinds in a method descriptor: those of the parameters, then `None`, and then that of the result.
struct Kinds<'a>(std::slice::Iter<'a, u8>);

impl Iterator for Kinds<'_> {
    type Item = Kind;

    #[inline(always)]
    fn next(&mut self) -> Option<Kind> {
        let mut is_array = false;
        loop {
            match *self.0.next()? {
                b'(' => {}
                b')' => return None,
                b'[' => is_array = true,
                b'L' => return self.0.find(|&&byte| byte == b';').map(|_| Kind::Reference),
                _ if is_array => return Some(Kind::Reference),
                letter => return Some(Kind::of(char::from(letter).encode_utf8(&mut [0; 2]))),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parenthesis_in_a_class_name_does_not_end_the_parameters() {
        let mut kinds = Kinds(b"(Z[[DLa)F;[La;D)F".iter());
        let parameters: Vec<Kind> = kinds.by_ref().collect();
        assert_eq!(parameters, [Kind::Boolean, Kind::Reference, Kind::Reference, Kind::Reference, Kind::Double]);
        assert_eq!(kinds.next(), Some(Kind::Float));
    }
}
