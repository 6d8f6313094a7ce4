//! `HotSpotDiagnosticMXBean.getVMOption`, through which libraries learn the sizes of objects and of the heap.
//!
//! Any other flag of HotSpot's does not exist, and gives the `IllegalArgumentException` that callers expect.

use minijvm_classfile::Kind;
use minijvm_heap::{Handle, statistics};
use minijvm_interpreter::{Result, Thread, Value};

use crate::fields::methods;
use crate::reflection::string_array;
use crate::typed_natives::{Natives, natives, nothing};
use crate::{boxing, jdk};

methods! {
    "com/sun/management/internal/Flag" {
        NEW_FLAG = "<init>" "(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V",
    }
    "com/sun/management/VMOption$Origin" { ORIGIN = "valueOf" "(Ljava/lang/String;)Lcom/sun/management/VMOption$Origin;" }
}

pub(super) const NATIVES: Natives = natives! {
    static "initialize" "()V" => nothing,
    static "getInternalFlagCount" "()I" => || flags().len() as i32,
    static "getAllFlagNames" "()[Ljava/lang/String;" => all_names,
    static "getFlags" "([Ljava/lang/String;[Lcom/sun/management/internal/Flag;I)I" => fill_flags,
};

fn flags() -> [(&'static str, Kind, Value<'static>); 7] {
    let on = |name| (name, Kind::Boolean, true.into());
    let size = |name, size: usize| (name, Kind::Long, Value::Long(size as i64));
    let direct = jdk().options.property("sun.nio.MaxDirectMemorySize").and_then(|bytes| bytes.parse().ok());
    [
        on("CompactStrings"),
        on("UseCompressedClassPointers"),
        on("UseCompressedOops"),
        size("ObjectAlignmentInBytes", 8),
        size("MaxHeapSize", statistics().max),
        size("MaxDirectMemorySize", direct.unwrap_or(0)),
        size("ThreadStackSize", jdk().stack_size / 1024),
    ]
}

fn all_names(thread: &Thread) -> Result<Handle<'_>> {
    string_array(thread, flags().map(|(name, ..)| name))
}

/// Describes the flags that are named, or all if the array of names is null, and returns how many there are.
fn fill_flags(thread: &Thread, names: Option<Handle>, result: Handle, _count: i32) -> Result<i32> {
    let wanted: Option<Vec<String>> = names.map(|names| {
        let names = (0..names.length()).filter_map(|index| names.element(thread.mutator(), index));
        names.map(|name| thread.string(name)).collect()
    });
    let is_wanted = |name| wanted.as_ref().is_none_or(|wanted| wanted.iter().any(|wanted| wanted == name));
    let found: Vec<_> = flags().into_iter().filter(|&(name, ..)| is_wanted(name)).take(result.length()).collect();
    let origin = ORIGIN.call(thread, &[thread.new_string("OTHER")?.into()])?;
    for (index, &(name, kind, value)) in found.iter().enumerate() {
        let (name, value) = (thread.new_string(name)?.into(), boxing::value_of(thread, kind, value)?);
        let (is_writable, is_external) = (false.into(), false.into());
        thread.set_element(
            result,
            index,
            Some(NEW_FLAG.construct(thread, &[name, value, is_writable, is_external, origin])?),
        );
    }
    Ok(found.len() as i32)
}
