//! `jdk.internal.misc.VM`, `VMSupport`, and the system properties that come from the VM.

use minijvm_interpreter::{Args, Result, Thread, Value};

use super::{Natives, nothing, system};
use crate::reflection::string_array;
use crate::{jdk, properties, stack_trace};

pub(super) const NATIVES: Natives = &[
    ("initialize", "()V", nothing),
    ("getNanoTimeAdjustment", "(J)J", nano_time_adjustment),
    ("getRuntimeArguments", "()[Ljava/lang/String;", |t, _| Ok(string_array(t, &jdk().options.vm_arguments)?.into())),
    ("latestUserDefinedLoader0", "()Ljava/lang/ClassLoader;", latest_user_defined_loader),
    ("vmProperties", "()[Ljava/lang/String;", |t, _| {
        Ok(string_array(t, properties::initial().into_iter().flat_map(|(key, value)| [key, value]))?.into())
    }),
    ("getVMTemporaryDirectory", "()Ljava/lang/String;", |t, _| Ok(t.new_string("/tmp")?.into())),
    ("initAgentProperties", "(Ljava/util/Properties;)Ljava/util/Properties;", |_, a| Ok(a.object(0).into())),
];

/// The nanoseconds since the given second of the epoch, or -1 if that is too far away for them to fit.
fn nano_time_adjustment(_: &Thread, args: Args) -> Result<Value> {
    let now = system::since_epoch();
    let seconds = (now.as_secs() as i64).saturating_sub(args.long(0));
    let fits = seconds.unsigned_abs() < 1 << 32;
    Ok(Value::Long(if fits { seconds * 1_000_000_000 + i64::from(now.subsec_nanos()) } else { -1 }))
}

/// The first loader up the stack that is neither the bootstrap nor the platform one. Deserialization asks.
fn latest_user_defined_loader(thread: &Thread, _: Args) -> Result<Value> {
    let classes = stack_trace::callers(thread).map(|method| method.class()).filter(|class| !class.is_magic_accessor());
    let mut loaders = classes.filter_map(|class| class.loader().object(thread.mutator()));
    let platform = "jdk/internal/loader/ClassLoaders$PlatformClassLoader";
    Ok(loaders.find(|&loader| minijvm_loader::Class::of_handle(loader).name() != platform).into())
}
