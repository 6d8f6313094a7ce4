//! The natives through which `java.lang.foreign` makes and frees its stubs. `crate::foreign` does the work.

use crate::foreign::{downcall, upcall};
use crate::typed_natives::{Native, Receiver};
use crate::typed_natives::{Natives, natives, yes};

pub(super) const SUPPORT: Natives = natives! { static "isSupported0" "()Z" => yes };

/// These four read their arguments themselves, so nothing compares them with their descriptors.
pub(super) const STUBS: Natives = &[
    Native {
        name: "makeDowncallStub",
        descriptor: "(Ljava/lang/invoke/MethodType;Ljdk/internal/foreign/abi/ABIDescriptor;\
            [Ljdk/internal/foreign/abi/VMStorage;[Ljdk/internal/foreign/abi/VMStorage;ZIZ)J",
        receiver: Receiver::None,
        run: downcall::make,
    },
    Native { name: "freeDowncallStub0", descriptor: "(J)Z", receiver: Receiver::None, run: downcall::free },
    Native {
        name: "makeUpcallStub",
        descriptor: "(Ljava/lang/invoke/MethodHandle;Ljdk/internal/foreign/abi/ABIDescriptor;\
            Ljdk/internal/foreign/abi/UpcallLinker$CallRegs;ZJ)J",
        receiver: Receiver::None,
        run: upcall::make,
    },
    Native { name: "freeUpcallStub0", descriptor: "(J)Z", receiver: Receiver::None, run: upcall::free },
];
