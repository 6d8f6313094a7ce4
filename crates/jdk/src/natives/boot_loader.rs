//! `jdk.internal.loader.BootLoader`: the bootstrap loader's packages and its unnamed module.

use std::collections::BTreeSet;

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};

use super::class_names::internal_name;
use crate::reflection::string_array;
use crate::typed_natives::{Natives, natives};

pub(super) const NATIVES: Natives = natives! {
    static "getSystemPackageNames" "()[Ljava/lang/String;" => package_names,
    static "getSystemPackageLocation" "(Ljava/lang/String;)Ljava/lang/String;" => package_location,
    static "setBootLoaderUnnamedModule0" "(Ljava/lang/Module;)V" => set_unnamed_module,
};

/// The packages from which a class has been loaded.
pub(super) fn packages(thread: &Thread) -> BTreeSet<String> {
    let classes = thread.registry().boot().classes();
    classes.iter().map(|class| class.package()).filter(|name| !name.is_empty()).map(String::from).collect()
}

fn package_names(thread: &Thread) -> Result<Handle<'_>> {
    string_array(thread, packages(thread))
}

/// The module's URL or the path entry of such a package, or null.
pub(super) fn package_location(thread: &Thread, package: String) -> Option<String> {
    let package = internal_name(&package);
    let class = thread.registry().boot().classes().into_iter().find(|class| class.package() == package)?;
    class.module().location().map(String::from).or_else(|| class.source())
}

fn set_unnamed_module(thread: &Thread, module: Handle) {
    thread.registry().boot().unnamed_module().set_object(module);
}
