//! `jdk.internal.misc.VM`, `VMSupport`, and the system properties that come from the VM.

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};
use minijvm_loader::Class;

use super::system;
use crate::reflection::string_array;
use crate::typed_natives::{Natives, Rest, natives, nothing};
use crate::{jdk, properties, stack_trace};

pub(super) const NATIVES: Natives = natives! {
    static "initialize" "()V" => nothing,
    static "getNanoTimeAdjustment" "(J)J" => nano_time_adjustment,
    static "getRuntimeArguments" "()[Ljava/lang/String;" => runtime_arguments,
    static "latestUserDefinedLoader0" "()Ljava/lang/ClassLoader;" => latest_user_defined_loader,
    static "vmProperties" "()[Ljava/lang/String;" => vm_properties,
    static "getVMTemporaryDirectory" "()Ljava/lang/String;" => || String::from("/tmp"),
    static "initAgentProperties" "(Ljava/util/Properties;)Ljava/util/Properties;" => add_agent_properties,
};

/// The nanoseconds since the given second of the epoch, or -1 if that is too far away for them to fit.
fn nano_time_adjustment(second: i64) -> i64 {
    let now = system::since_epoch();
    let seconds = (now.as_secs() as i64).saturating_sub(second);
    let fits = seconds.unsigned_abs() < 1 << 32;
    if fits { seconds * 1_000_000_000 + i64::from(now.subsec_nanos()) } else { -1 }
}

pub(super) fn runtime_arguments(thread: &Thread, _: Rest) -> Result<Handle<'_>> {
    string_array(thread, &jdk().options.vm_arguments)
}

/// The first loader up the stack that is neither the bootstrap nor the platform one. Deserialization asks.
pub(super) fn latest_user_defined_loader(thread: &Thread) -> Option<Handle<'_>> {
    let classes = stack_trace::callers(thread).map(|method| method.class()).filter(|class| !class.is_magic_accessor());
    let mut loaders = classes.filter_map(|class| class.loader().object(thread.mutator()));
    let platform = jdk().capabilities.spelling("jdk/internal/loader/ClassLoaders$PlatformClassLoader");
    loaders.find(|&loader| Class::of_handle(loader).name() != platform)
}

fn vm_properties(thread: &Thread) -> Result<Handle<'_>> {
    string_array(thread, properties::initial().into_iter().flat_map(|(key, value)| [key, value]))
}

/// There are none to add.
fn add_agent_properties(properties: Option<Handle>) -> Option<Handle> {
    properties
}
