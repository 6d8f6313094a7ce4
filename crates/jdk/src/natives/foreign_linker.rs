//! The natives through which `java.lang.foreign` makes and frees its stubs. `crate::foreign` does the work.

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};

use crate::foreign::{downcall, upcall};
use crate::typed_natives::{Natives, Rest, natives, yes};

pub(super) const SUPPORT: Natives = natives! { static "isSupported0" "()Z" => yes };

pub(super) const STUBS: Natives = natives! {
    static "makeDowncallStub"
        "(Ljava/lang/invoke/MethodType;Ljdk/internal/foreign/abi/ABIDescriptor;\
         [Ljdk/internal/foreign/abi/VMStorage;[Ljdk/internal/foreign/abi/VMStorage;ZIZ)J" => make_downcall,
    static "freeDowncallStub0" "(J)Z" => |address: i64| {
        // SAFETY: the JDK passes the address of a stub once, when its `NativeEntryPoint` is unreachable.
        unsafe { downcall::free(address) };
        true
    },
    static "makeUpcallStub"
        "(Ljava/lang/invoke/MethodHandle;Ljdk/internal/foreign/abi/ABIDescriptor;\
         Ljdk/internal/foreign/abi/UpcallLinker$CallRegs;ZJ)J" => make_upcall,
    static "freeUpcallStub0" "(J)Z" => upcall::free,
};

#[expect(clippy::too_many_arguments, reason = "the JDK declares them")]
fn make_downcall(
    thread: &Thread,
    _method_type: Option<Handle>,
    _abi: Option<Handle>,
    arguments: Handle,
    results: Handle,
    _needs_result_buffer: bool,
    _captured_state: i32,
    needs_transition: bool,
) -> Result<i64> {
    downcall::make(thread, arguments, results, !needs_transition)
}

fn make_upcall(thread: &Thread, target: Handle, _abi: Option<Handle>, convention: Handle, _: Rest) -> Result<i64> {
    upcall::make(thread, target, convention)
}
