//! Writes the code of one method of a generated class.

use minijvm_classfile::{Access, Kind, descriptor};

use super::class_writer::{ClassWriter, THIS, put};

/// The opcodes that generated code uses (JVMS 6.5).
pub(super) mod op {
    pub(crate) const SIPUSH: u8 = 0x11;
    pub(crate) const LDC_W: u8 = 0x13;
    pub(crate) const ILOAD: u8 = 0x15;
    pub(crate) const AASTORE: u8 = 0x53;
    pub(crate) const POP: u8 = 0x57;
    pub(crate) const DUP: u8 = 0x59;
    pub(crate) const IADD: u8 = 0x60;
    pub(crate) const IMUL: u8 = 0x68;
    pub(crate) const I2L: u8 = 0x85;
    pub(crate) const I2F: u8 = 0x86;
    pub(crate) const I2D: u8 = 0x87;
    pub(crate) const L2F: u8 = 0x89;
    pub(crate) const L2D: u8 = 0x8a;
    pub(crate) const F2D: u8 = 0x8d;
    pub(crate) const LCMP: u8 = 0x94;
    pub(crate) const IFEQ: u8 = 0x99;
    pub(crate) const IFNE: u8 = 0x9a;
    pub(crate) const IF_ICMPNE: u8 = 0xa0;
    pub(crate) const IF_ICMPGT: u8 = 0xa3;
    pub(crate) const IF_ACMPNE: u8 = 0xa6;
    pub(crate) const IRETURN: u8 = 0xac;
    pub(crate) const GETFIELD: u8 = 0xb4;
    pub(crate) const PUTFIELD: u8 = 0xb5;
    pub(crate) const INVOKEVIRTUAL: u8 = 0xb6;
    pub(crate) const INVOKESPECIAL: u8 = 0xb7;
    pub(crate) const INVOKESTATIC: u8 = 0xb8;
    pub(crate) const INVOKEINTERFACE: u8 = 0xb9;
    pub(crate) const INVOKEDYNAMIC: u8 = 0xba;
    pub(crate) const NEW: u8 = 0xbb;
    pub(crate) const ANEWARRAY: u8 = 0xbd;
    pub(crate) const CHECKCAST: u8 = 0xc0;
    pub(crate) const INSTANCEOF: u8 = 0xc1;
    pub(crate) const IFNONNULL: u8 = 0xc7;
}

/// Room on the operand stack beyond the arguments of the largest call.
const SPARE_STACK: usize = 6;

/// A forward branch whose target is not written yet.
#[must_use]
pub(super) struct Branch(usize);

pub(super) struct Assembler<'a> {
    pub(super) class: &'a mut ClassWriter,
    code: Vec<u8>,
    /// The kind and local variable of each argument, the receiver included.
    arguments: Vec<(Kind, u8)>,
    result: Kind,
    locals: usize,
    largest_call: usize,
}

/// How many local variables the parameters take.
pub(super) fn parameter_slots(descriptor: &str) -> usize {
    descriptor::parameters(descriptor).map(|parameter| Kind::of(parameter).slots()).sum()
}

/// Loads and returns come in runs of opcodes with this order.
fn position(kind: Kind) -> u8 {
    match kind {
        Kind::Long => 1,
        Kind::Float => 2,
        Kind::Double => 3,
        Kind::Reference => 4,
        Kind::Void => 5,
        _ => 0,
    }
}

impl ClassWriter {
    /// Adds a method whose code `body` writes.
    pub(super) fn method(&mut self, access: Access, name: &str, descriptor: &str, body: impl FnOnce(&mut Assembler)) {
        let mut assembler = Assembler::new(self, descriptor, access.contains(Access::STATIC));
        body(&mut assembler);
        let code = assembler.finish();
        self.method_with_code(access, name, descriptor, code);
    }
}

impl<'a> Assembler<'a> {
    fn new(class: &'a mut ClassWriter, descriptor: &str, is_static: bool) -> Self {
        let receiver = (!is_static).then_some(Kind::Reference);
        let (mut arguments, mut locals) = (Vec::new(), 0);
        for kind in receiver.into_iter().chain(descriptor::parameters(descriptor).map(Kind::of)) {
            arguments.push((kind, locals as u8));
            locals += kind.slots();
        }
        let result = Kind::of(descriptor::return_type(descriptor));
        Assembler { class, code: Vec::with_capacity(64), arguments, result, locals, largest_call: 0 }
    }

    pub(super) fn emit(&mut self, opcode: u8) {
        self.code.push(opcode);
    }

    pub(super) fn emit_with(&mut self, opcode: u8, operand: u16) {
        self.code.push(opcode);
        put(&mut self.code, &[operand]);
    }

    pub(super) fn emit_with_class(&mut self, opcode: u8, class: &str) {
        let class = self.class.class(class);
        self.emit_with(opcode, class);
    }

    pub(super) fn push_int(&mut self, value: i16) {
        self.emit_with(op::SIPUSH, value as u16);
    }

    pub(super) fn push_string(&mut self, text: &str) {
        let string = self.class.string(text);
        self.emit_with(op::LDC_W, string);
    }

    pub(super) fn load(&mut self, argument: usize) {
        let (kind, local) = self.arguments[argument];
        self.code.extend([op::ILOAD + position(kind), local]);
    }

    pub(super) fn return_result(&mut self) {
        self.emit(op::IRETURN + position(self.result));
    }

    pub(super) fn return_int(&mut self, value: i16) {
        self.push_int(value);
        self.return_result();
    }

    /// Calls a method of a class that is not an interface.
    pub(super) fn call(&mut self, opcode: u8, class: &str, name: &str, descriptor: &str) {
        let class = self.class.class(class);
        let method = self.class.method_ref(class, name, descriptor, false);
        self.invoke(opcode, method, descriptor);
    }

    /// Calls a static method of the class that is being written.
    pub(super) fn call_own(&mut self, name: &str, descriptor: &str) {
        let method = self.class.method_ref(THIS, name, descriptor, false);
        self.invoke(op::INVOKESTATIC, method, descriptor);
    }

    /// Emits any of the five invocation instructions for the pool entry `target`.
    pub(super) fn invoke(&mut self, opcode: u8, target: u16, descriptor: &str) {
        let slots = parameter_slots(descriptor);
        self.largest_call = self.largest_call.max(slots);
        self.emit_with(opcode, target);
        match opcode {
            op::INVOKEINTERFACE => self.code.extend([slots as u8 + 1, 0]),
            op::INVOKEDYNAMIC => self.code.extend([0, 0]),
            _ => {}
        }
    }

    pub(super) fn branch(&mut self, opcode: u8) -> Branch {
        self.emit_with(opcode, 0);
        Branch(self.code.len() - 3)
    }

    /// Makes the next instruction the target of `branch`.
    pub(super) fn land(&mut self, Branch(at): Branch) {
        let distance = (self.code.len() - at) as u16;
        self.code[at + 1..at + 3].copy_from_slice(&distance.to_be_bytes());
    }

    /// The body of the `Code` attribute.
    fn finish(self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(self.code.len() + 12);
        put(&mut bytes, &[(self.largest_call + SPARE_STACK) as u16, self.locals as u16, 0, self.code.len() as u16]);
        bytes.extend(self.code);
        // No handlers and no attributes.
        put(&mut bytes, &[0, 0]);
        bytes
    }
}
