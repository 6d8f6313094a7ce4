//! `HotSpotDiagnosticMXBean.getVMOption` and `setVMOption`. Libraries learn the sizes of objects and of the heap here.
//!
//! Any flag of HotSpot's that minijvm lacks does not exist, and gives the `IllegalArgumentException` that callers expect.

use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Value};

use crate::boxing;
use crate::fields::methods;
use crate::flags::{Flag, Setting};
use crate::reflection::string_array;
use crate::typed_natives::{Natives, natives, nothing};

methods! {
    "com/sun/management/internal/Flag" {
        NEW_FLAG = "<init>" "(Ljava/lang/String;Ljava/lang/Object;ZZLcom/sun/management/VMOption$Origin;)V",
    }
    "com/sun/management/VMOption$Origin" { ORIGIN = "valueOf" "(Ljava/lang/String;)Lcom/sun/management/VMOption$Origin;" }
}

pub(super) const NATIVES: Natives = natives! {
    static "initialize" "()V" => nothing,
    static "getInternalFlagCount" "()I" => || Flag::all().len() as i32,
    static "getAllFlagNames" "()[Ljava/lang/String;" => all_names,
    static "getFlags" "([Ljava/lang/String;[Lcom/sun/management/internal/Flag;I)I" => fill_flags,
    static "setBooleanValue" "(Ljava/lang/String;Z)V" => set::<bool>,
    static "setLongValue" "(Ljava/lang/String;J)V" => set::<i64>,
    static "setStringValue" "(Ljava/lang/String;Ljava/lang/String;)V" => set::<String>,
};

fn all_names(thread: &Thread) -> Result<Handle<'_>> {
    string_array(thread, Flag::all().map(|flag| flag.name))
}

/// Describes the flags that are named, or all if the array of names is null, and returns how many there are.
fn fill_flags(thread: &Thread, names: Option<Handle>, result: Handle, _count: i32) -> Result<i32> {
    let wanted: Option<Vec<String>> = names.map(|names| {
        let names = (0..names.length()).filter_map(|index| names.element(thread.mutator(), index));
        names.map(|name| thread.string(name)).collect()
    });
    let is_wanted = |flag: &Flag| wanted.as_ref().is_none_or(|wanted| wanted.iter().any(|wanted| wanted == flag.name));
    let found: Vec<_> = Flag::all().into_iter().filter(is_wanted).take(result.length()).collect();
    let origin = ORIGIN.call(thread, &[thread.new_string("OTHER")?.into()])?;
    for (index, flag) in found.iter().enumerate() {
        let value = match &flag.setting {
            Setting::Switch(is_on) => boxing::value_of(thread, Kind::Boolean, (*is_on).into())?,
            Setting::Number(number) => boxing::value_of(thread, Kind::Long, Value::Long(*number))?,
            Setting::Text(text) => thread.new_string(text)?.into(),
        };
        // The bean lists the flags that are both writable and meant for it.
        let (is_writable, is_external) = (flag.is_writable().into(), flag.is_writable().into());
        let arguments = [thread.new_string(flag.name)?.into(), value, is_writable, is_external, origin];
        thread.set_element(result, index, Some(NEW_FLAG.construct(thread, &arguments)?));
    }
    Ok(found.len() as i32)
}

fn set<T: ToString>(thread: &Thread, name: String, value: T) -> Result<()> {
    Flag::set(&name, &value.to_string()).map_err(|reason| thread.throw("java/lang/IllegalArgumentException", &reason))
}
