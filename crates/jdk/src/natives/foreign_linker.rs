//! The natives through which `java.lang.foreign` makes and frees its stubs. `crate::foreign` does the work.

use super::{Natives, yes};
use crate::foreign::{downcall, upcall};

pub(super) const NATIVES: Natives = &[
    ("isSupported0", "()Z", yes),
    (
        "makeDowncallStub",
        "(Ljava/lang/invoke/MethodType;Ljdk/internal/foreign/abi/ABIDescriptor;[Ljdk/internal/foreign/abi/VMStorage;\
         [Ljdk/internal/foreign/abi/VMStorage;ZIZ)J",
        downcall::make,
    ),
    ("freeDowncallStub0", "(J)Z", downcall::free),
    (
        "makeUpcallStub",
        "(Ljava/lang/invoke/MethodHandle;Ljdk/internal/foreign/abi/ABIDescriptor;\
         Ljdk/internal/foreign/abi/UpcallLinker$CallRegs;ZJ)J",
        upcall::make,
    ),
    ("freeUpcallStub0", "(J)Z", upcall::free),
];
