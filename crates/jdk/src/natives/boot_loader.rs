//! `jdk.internal.loader.BootLoader`: the bootstrap loader's packages and its unnamed module.

use std::collections::BTreeSet;

use minijvm_interpreter::{Args, Result, Thread, Value};

use super::Natives;
use super::class_loader::internal_name;
use crate::reflection;

pub(super) const NATIVES: Natives = &[
    ("getSystemPackageNames", "()[Ljava/lang/String;", package_names),
    ("getSystemPackageLocation", "(Ljava/lang/String;)Ljava/lang/String;", package_location),
    ("setBootLoaderUnnamedModule0", "(Ljava/lang/Module;)V", set_unnamed_module),
];

/// The packages from which a class has been loaded.
fn package_names(thread: &Thread, _: Args) -> Result<Value> {
    let classes = thread.registry().boot().classes();
    let names: BTreeSet<_> = classes.iter().map(|class| class.package()).filter(|name| !name.is_empty()).collect();
    Ok(reflection::string_array(thread, names)?.into())
}

/// The module's URL or the path entry of such a package, or null.
fn package_location(thread: &Thread, args: Args) -> Result<Value> {
    let package = internal_name(thread, thread.non_null(args.object(0))?);
    let class = thread.registry().boot().classes().into_iter().find(|class| class.package() == package);
    let location = class.and_then(|class| class.module().location().map(String::from).or_else(|| class.source()));
    Ok(location.map(|location| thread.new_string(&location)).transpose()?.into())
}

fn set_unnamed_module(thread: &Thread, args: Args) -> Result<Value> {
    thread.registry().boot().unnamed_module().set_object(thread.non_null(args.object(0))?);
    Ok(Value::Void)
}
