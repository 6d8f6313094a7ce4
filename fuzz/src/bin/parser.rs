//! The format checks, and the readers on files that have had none.
#![no_main]

use std::hint::black_box;

use minijvm_classfile::{ClassFile, bytecode, descriptor};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    black_box(ClassFile::parse(bytes.to_vec().into()).is_ok());
    let Ok(class) = ClassFile::parse_trusted(bytes.to_vec().into()) else { return };
    let pool = class.pool();
    for (index, _) in pool.iter() {
        black_box((pool.utf16(index), pool.member(index), pool.dynamic(index), class.bootstrap_method(index - 1)));
    }
    black_box((class.name(), class.super_name(), class.interface_names().count(), class.source_file()));
    black_box((class.signature(), class.inner_classes().count(), class.enclosing_method(), class.record_components()));
    black_box((class.nest_host(), class.nest_members().count(), class.permitted_subclasses().map(Iterator::count)));
    for member in class.fields().iter().chain(class.methods()) {
        let text = class.member_descriptor(member);
        black_box((descriptor::parameters(text).count(), descriptor::java_name(descriptor::return_type(text))));
        black_box((class.constant_value(member), class.member_signature(member), class.has_annotation(member, "LA;")));
        black_box((class.exceptions(member).count(), class.method_parameters(member)));
        let Some(code) = class.code(member) else { continue };
        black_box((code.handlers().count(), code.line_at(1), code.local_name(0, 0), code.stack_map()));
        black_box(bytecode::instructions(code.bytecode).flat_map(|(_, instruction)| instruction.targets()).count());
    }
});
