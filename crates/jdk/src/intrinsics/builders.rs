//! `StringBuilder.append`, for Latin-1 text that fits the room there is.

use minijvm_interpreter::Slots;

use super::{Leaves, elements, strings};
use crate::fields::fields;

pub(super) const BUILDER: Leaves = &[
    ("append", "(Ljava/lang/String;)Ljava/lang/StringBuilder;", |_, a| append(a, strings::text(a, 1)?)),
    ("append", "(C)Ljava/lang/StringBuilder;", |_, a| append(a, &[a.int(1).try_into().ok()?])),
    ("append", "(I)Ljava/lang/StringBuilder;", |_, a| append(a, itoa::Buffer::new().format(a.int(1)).as_bytes())),
    ("append", "(J)Ljava/lang/StringBuilder;", |_, a| append(a, itoa::Buffer::new().format(a.long(1)).as_bytes())),
];

fields! {
    "java/lang/AbstractStringBuilder" { VALUE = "value", CODER = "coder", COUNT = "count" }
}

#[inline(always)]
fn append(arguments: Slots, text: &[u8]) -> Option<u64> {
    let builder = arguments.object(0).filter(|builder| builder.get::<u8>(CODER.offset()) == 0)?;
    let start = builder.get::<u32>(COUNT.offset()) as usize;
    elements(builder.get_ref(VALUE.offset()))?.get_mut(start..start + text.len())?.copy_from_slice(text);
    builder.set(COUNT.offset(), (start + text.len()) as u32);
    Some(builder.bits())
}
