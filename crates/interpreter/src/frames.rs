//! Walking a thread's frames, for stack traces and for the collector.

use minijvm_classfile::Kind;
use minijvm_heap::{Handle, Ref, Visitor};
use minijvm_loader::Method;

use crate::code::{Code, Ip};
use crate::stack::Fp;
use crate::{Thread, Value, signature, state};

/// A method's activation. It is good until that returns and, on another thread, only while that is stopped.
#[derive(Clone, Copy)]
pub struct Frame {
    method: Method,
    pub(crate) ip: Ip,
    pub(crate) fp: Fp,
    /// Its instruction is a call whose callee is running. Otherwise the instruction has not begun.
    in_call: bool,
}

impl Frame {
    pub fn method(&self) -> Method {
        self.method
    }

    /// The code and the index in it, unless the frame is at a stub and so holds only its arguments.
    pub(crate) fn place(&self) -> Option<(&'static Code, usize)> {
        state::place(self.method, self.ip)
    }

    /// The offset of the bytecode that is running. A native method has none.
    pub fn bci(&self) -> Option<u16> {
        match self.place() {
            Some((code, index)) => Some(code.origins[index].bci),
            None => (!self.method.is_native()).then_some(0),
        }
    }

    pub fn line(&self) -> Option<u16> {
        self.method.code()?.line_at(self.bci()?.into())
    }

    fn reference_slots(&self, mut visit: impl FnMut(usize)) {
        match self.place() {
            Some((code, index)) => code.references(index, self.in_call).for_each(visit),
            // Its descriptor says nothing of its arguments, and it only passes them on or throws.
            None if self.method.is_signature_polymorphic() => {}
            None => {
                let kinds = signature::argument_kinds(self.method).enumerate();
                kinds.filter(|&(_, kind)| kind == Kind::Reference).for_each(|(slot, _)| visit(slot));
            }
        }
    }

    /// The objects that the frame holds, some perhaps twice. They are good until the next safepoint.
    pub fn references(&self) -> Vec<Ref> {
        let mut objects = Vec::new();
        // SAFETY: these slots hold references or null.
        self.reference_slots(|slot| objects.extend(unsafe { Ref::from_bits(self.fp.get(slot)) }));
        objects
    }

    /// The reference in the slot that argument `index` came in, if it holds one.
    pub fn object_parameter(&self, thread: &Thread, index: usize) -> Option<Handle> {
        let mut bits = 0;
        self.reference_slots(|slot| bits = if slot == index { self.fp.get(slot) } else { bits });
        Value::from_bits(thread.mutator(), Kind::Reference, bits).object()
    }

    pub(crate) fn visit(&self, visitor: &mut dyn Visitor) {
        visitor.owner(self.method.class().owner());
        self.reference_slots(|slot| visitor.slot(self.fp.slot(slot)));
    }
}

impl Thread {
    /// The frames of Java and native methods, innermost first.
    pub fn frames(&self) -> impl Iterator<Item = Frame> + use<> {
        let (mut ip, mut fp) = self.stack().position();
        let mut in_call = false;
        std::iter::from_fn(move || {
            while !fp.is_bottom() {
                let frame = fp.method().map(|method| Frame { method, ip, fp, in_call });
                (ip, fp, in_call) = (fp.call_site(), fp.caller(), frame.is_some());
                if frame.is_some() {
                    return frame;
                }
            }
            None
        })
    }
}
