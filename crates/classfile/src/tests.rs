//! The decoders. Real and damaged classes are tested where there is a JDK to take them from: in `linker` and `minijvm`.

use crate::bytecode::{Instruction, decode, mnemonic};
use crate::{Kind, descriptor, text};

#[test]
fn every_opcode_decodes_to_the_kind_in_its_mnemonic() {
    for opcode in 0..=201 {
        let code = [opcode, 0, 0, 0, 0];
        let kind = match decode(&code, 0) {
            Ok((Instruction::Load(kind, _) | Instruction::Store(kind, _), _)) => kind,
            Ok((Instruction::ArrayLoad(kind) | Instruction::ArrayStore(kind) | Instruction::Negate(kind), _)) => kind,
            Ok((Instruction::Compare(kind, _) | Instruction::Convert(kind, _), _)) => kind,
            Ok((Instruction::Binary(kind, operator), _)) => {
                assert_eq!(mnemonic(opcode)[1..], format!("{operator:?}").to_lowercase());
                kind
            }
            _ => continue,
        };
        let prefix = if kind == Kind::Reference { "a" } else { &kind.name()[..1] };
        assert!(mnemonic(opcode).starts_with(prefix), "{} is {kind:?}", mnemonic(opcode));
    }
    assert_eq!((mnemonic(201), mnemonic(202)), ("jsr_w", "<illegal>"));
}

#[test]
fn wide_forms_fold_and_targets_are_absolute() {
    assert_eq!(decode(&[196, 132, 1, 0, 0xff, 0xfe], 0), Ok((Instruction::Increment(256, -2), 6)));
    assert_eq!(decode(&[0, 0, 167, 0xff, 0xfe], 2), Ok((Instruction::Goto(0), 5)));
    assert!(decode(&[196, 0, 0, 0], 0).is_err() && decode(&[17, 1], 0).is_err() && decode(&[], 1).is_err());
}

#[test]
fn a_table_switch_may_end_at_the_largest_key() {
    let words = [20, i32::MAX - 1, i32::MAX, 30, -1].map(i32::to_be_bytes).concat();
    let code = [&[0, 170, 0, 0][..], &words].concat();
    let Ok((Instruction::TableSwitch(switch), 24)) = decode(&code, 1) else { panic!("not a whole switch") };
    assert_eq!((switch.default(), switch.cases().collect()), (21, vec![(i32::MAX - 1, 31), (i32::MAX, 0)]));
}

#[test]
fn a_class_name_in_a_descriptor_may_hold_a_parenthesis() {
    let method = "(La)b;[[IJ)[La)b;";
    assert_eq!(descriptor::parameters(method).collect::<Vec<_>>(), ["La)b;", "[[I", "J"]);
    assert_eq!(descriptor::java_name(descriptor::return_type(method)), "a)b[]");
}

#[test]
fn modified_utf8_keeps_nul_and_surrogates() {
    assert_eq!(text::to_string(b"\xc0\x80\xed\xa0\xbd\xed\xb8\x80"), "\0\u{1f600}");
    assert_eq!(text::to_utf16(b"a\xed\xa0\x80"), [0x61, 0xd800]);
    assert_ne!(text::to_string(b"\xed\xa0\x80"), text::to_string(b"\xed\xa0\x81"));
    assert_ne!(text::to_string(b"\xc1\x81"), "A");
    assert!(text::is_well_formed(b"\xc1\x81", true) && !text::is_well_formed(b"\xc1\x81", false));
}
