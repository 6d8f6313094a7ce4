//! `java.lang.String` and `StringUTF16`.

use minijvm_interpreter::Thread;

use crate::typed_natives::{Natives, natives, no};

pub(super) const NATIVES: Natives = natives! {
    instance "intern" "()Ljava/lang/String;" => Thread::intern,
    static "isBigEndian" "()Z" => no,
};
