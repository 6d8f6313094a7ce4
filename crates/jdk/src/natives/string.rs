//! `java.lang.String` and `StringUTF16`.

use super::{Natives, no};

pub(super) const NATIVES: Natives =
    &[("intern", "()Ljava/lang/String;", |t, a| Ok(t.intern(a.this())?.into())), ("isBigEndian", "()Z", no)];
