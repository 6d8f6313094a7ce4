//! Writes a lambda's class: a field for each captured value, and methods that forward to the implementation.

use std::sync::atomic::{AtomicU32, Ordering};

use minijvm_classfile::{Access, Kind, descriptor};

use super::{Lambda, Valid};
use crate::invoke::direct::assembler::{Assembler, op};
use crate::invoke::direct::class_writer::{ClassWriter, THIS};
use crate::invoke::reference_kind::*;
use crate::jdk;

/// Reflection leaves out a method with such a name.
const FACTORY: &str = "<new>";

const SERIALIZED_LAMBDA: &str = "java/lang/invoke/SerializedLambda";
const NEW_SERIALIZED_LAMBDA: &str = "(Ljava/lang/Class;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;I\
    Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V";

/// For the JDKs that number their lambda classes.
static COUNT: AtomicU32 = AtomicU32::new(0);

/// A captured value's field: its pool index and kind.
type Capture = (u16, Kind);

impl Lambda<'_> {
    pub(super) fn write(&self, valid: &Valid) -> ClassWriter {
        let suffix = if jdk().capabilities.numbered_lambda_classes {
            format!("$$Lambda${}", COUNT.fetch_add(1, Ordering::Relaxed) + 1)
        } else {
            "$$Lambda".into()
        };
        let mut class = ClassWriter::beside(self.site.caller, &suffix);
        valid.interfaces.iter().for_each(|interface| class.implement(interface.name()));
        let mut captures = Vec::new();
        for (number, descriptor) in (1..).zip(self.captures()) {
            let name = format!("arg${number}");
            class.field(Access::PRIVATE | Access::FINAL, &name, descriptor);
            captures.push((class.field_ref(THIS, &name, descriptor), Kind::of(descriptor)));
        }

        let constructor = format!("({})V", self.captures().collect::<String>());
        class.method(Access::PRIVATE, "<init>", &constructor, |code| {
            code.load(0);
            store_captures(code, &captures, 1);
            code.return_result();
        });
        for descriptor in self.descriptors() {
            let is_marked_bridge = descriptor != self.erased && jdk().capabilities.marked_lambda_bridges;
            let access = if is_marked_bridge { Access::PUBLIC | Access::BRIDGE } else { Access::PUBLIC };
            class.method(access, self.site.name, descriptor, |code| self.forward(code, &captures, descriptor));
        }
        if self.is_serializable {
            let access = Access::PRIVATE | Access::FINAL;
            class.method(access, "writeReplace", "()Ljava/lang/Object;", |code| self.serialize(code, &captures, valid));
        }
        if captures.is_empty() {
            // The one instance is the site's appendix.
            class.method(Access::STATIC, FACTORY, "(Ljava/lang/Object;)Ljava/lang/Object;", |code| {
                code.load(0);
                code.return_result();
            });
        } else {
            class.method(Access::STATIC, FACTORY, self.site.descriptor, |code| {
                code.emit_with(op::NEW, THIS);
                store_captures(code, &captures, 0);
                code.return_result();
            });
        }
        class
    }

    fn forward(&self, code: &mut Assembler, captures: &[Capture], descriptor: &str) {
        let target = self.target;
        let class = code.class.class(target.class);
        let class_descriptor = format!("L{};", target.class);
        let (opcode, receiver, result) = match self.kind {
            INVOKE_STATIC => (op::INVOKESTATIC, None, descriptor::return_type(target.descriptor)),
            NEW_INVOKE_SPECIAL => {
                code.emit_with(op::NEW, class);
                code.emit(op::DUP);
                (op::INVOKESPECIAL, None, class_descriptor.as_str())
            }
            _ => {
                let opcode = if target.is_interface { op::INVOKEINTERFACE } else { op::INVOKEVIRTUAL };
                (opcode, Some(class_descriptor.as_str()), descriptor::return_type(target.descriptor))
            }
        };
        for &(field, _) in captures {
            code.load(0);
            code.emit_with(op::GETFIELD, field);
        }
        let wanted = receiver.into_iter().chain(descriptor::parameters(target.descriptor)).skip(captures.len());
        let given = descriptor::parameters(descriptor).zip(descriptor::parameters(self.instantiated));
        for (argument, ((from, checked), to)) in (1..).zip(given.zip(wanted)) {
            code.load(argument);
            code.adapt(from, checked, to);
        }
        let method = code.class.method_ref(class, target.name, target.descriptor, target.is_interface);
        code.invoke(opcode, method, target.descriptor);
        let returned = descriptor::return_type(descriptor);
        code.adapt(result, returned, returned);
        code.return_result();
    }

    /// Describes the lambda so that the capturing class's `$deserializeLambda$` can make it again.
    fn serialize(&self, code: &mut Assembler, captures: &[Capture], valid: &Valid) {
        let holder = valid.method.class();
        // The JDK reports the handle as it cracks it, not as the constant pool spells it.
        let is_inherited_default = self.kind == INVOKE_VIRTUAL && holder.is_interface();
        let declaring = if is_inherited_default { self.target.class } else { holder.name() };
        let kind = match self.kind {
            INVOKE_INTERFACE if !holder.is_interface() => INVOKE_VIRTUAL,
            kind => kind,
        };
        code.emit_with_class(op::NEW, SERIALIZED_LAMBDA);
        code.emit(op::DUP);
        code.emit_with_class(op::LDC_W, self.site.caller.name());
        [valid.interfaces[0].name(), self.site.name, self.erased].iter().for_each(|text| code.push_string(text));
        code.push_int(kind.into());
        for text in [declaring, self.target.name, self.target.descriptor, self.instantiated] {
            code.push_string(text);
        }
        code.push_int(captures.len() as i16);
        code.emit_with_class(op::ANEWARRAY, "java/lang/Object");
        for (index, &(field, kind)) in (0..).zip(captures) {
            code.emit(op::DUP);
            code.push_int(index);
            code.load(0);
            code.emit_with(op::GETFIELD, field);
            if kind != Kind::Reference {
                code.box_primitive(kind);
            }
            code.emit(op::AASTORE);
        }
        code.call(op::INVOKESPECIAL, SERIALIZED_LAMBDA, "<init>", NEW_SERIALIZED_LAMBDA);
        code.return_result();
    }
}

/// Stores the arguments from `first` on in the object on the stack, and leaves it there.
fn store_captures(code: &mut Assembler, captures: &[Capture], first: usize) {
    for (argument, &(field, _)) in (first..).zip(captures) {
        code.emit(op::DUP);
        code.load(argument);
        code.emit_with(op::PUTFIELD, field);
    }
}
