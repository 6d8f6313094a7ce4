//! `java.lang.Module`: the module system tells the VM what it needs for access checks.

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Thrown};
use minijvm_loader::{Audience, Class, Loader, Module, ModuleDescription, ModuleError, errors};

use super::class_names::internal_name;
use crate::fields::fields;
use crate::reflection::STRING;
use crate::typed_natives::{Natives, natives};

pub(super) const NATIVES: Natives = natives! {
    static "defineModule0" "(Ljava/lang/Module;ZLjava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V" => define,
    static "addReads0" "(Ljava/lang/Module;Ljava/lang/Module;)V" => add_reads,
    static "addExports0" "(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V" => export_to_module,
    static "addExportsToAll0" "(Ljava/lang/Module;Ljava/lang/String;)V" => export_to_everyone,
    static "addExportsToAllUnnamed0" "(Ljava/lang/Module;Ljava/lang/String;)V" => export_to_unnamed,
};

fields! { "java/lang/Module" { NAME: Object = "name", LOADER: Object = "loader", VM_MODULE: u64 = "vmModule" } }

/// An object that was never defined to the VM is its loader's unnamed module.
fn module_of(thread: &Thread, object: Handle) -> Result<Module> {
    match VM_MODULE.get(object) {
        0 => Ok(Loader::of(thread, LOADER.object(thread, object))?.unnamed_module()),
        // SAFETY: only `define` writes the field, and the object keeps the module's loader alive.
        bits => Ok(unsafe { Module::from_bits(bits) }),
    }
}

pub(super) fn define(
    thread: &Thread,
    object: Handle,
    is_open: bool,
    version: Option<String>,
    location: Option<String>,
    packages: Option<Handle>,
) -> Result<()> {
    let name = thread.string(thread.non_null(NAME.object(thread, object))?);
    let loader = Loader::of(thread, LOADER.object(thread, object))?;
    let description = ModuleDescription { is_open, version, location };
    let names = packages
        .into_iter()
        .flat_map(|array| (0..array.length()).filter_map(move |index| array.element(thread.mutator(), index)));
    let packages = names.map(|package| package_name(thread, package)).collect::<Result<_>>()?;
    let module = loader.define_module(thread, object, &name, description, packages).map_err(|e| refuse(thread, e))?;
    VM_MODULE.set(object, module.bits());
    Ok(())
}

/// The names come in an `Object[]`, which could hold anything.
fn package_name(thread: &Thread, package: Handle) -> Result<String> {
    if Class::of_handle(package) != STRING.get(thread)? {
        return Err(thread.throw(errors::ILLEGAL_ARGUMENT, "Bad package name"));
    }
    Ok(internal_name(&thread.string(package)))
}

fn add_reads(thread: &Thread, from: Handle, to: Option<Handle>) -> Result<()> {
    let to = to.map(|to| module_of(thread, to)).transpose()?;
    module_of(thread, from)?.add_reads(to);
    Ok(())
}

fn export_to_module(thread: &Thread, from: Handle, package: String, to: Handle) -> Result<()> {
    export(thread, from, &package, Audience::Module(module_of(thread, to)?))
}

fn export_to_everyone(thread: &Thread, from: Handle, package: String) -> Result<()> {
    export(thread, from, &package, Audience::Everyone)
}

fn export_to_unnamed(thread: &Thread, from: Handle, package: String) -> Result<()> {
    export(thread, from, &package, Audience::AllUnnamed)
}

fn export(thread: &Thread, from: Handle, package: &str, audience: Audience) -> Result<()> {
    module_of(thread, from)?.add_export(&internal_name(package), audience).map_err(|error| refuse(thread, error))
}

/// `ModuleLayer` turns either exception into a `LayerInstantiationException`.
fn refuse(thread: &Thread, error: ModuleError) -> Thrown {
    let class = match error {
        ModuleError::UnknownPackage { .. } | ModuleError::ProhibitedPackage { .. } | ModuleError::SecondBase => {
            errors::ILLEGAL_ARGUMENT
        }
        _ => "java/lang/IllegalStateException",
    };
    thread.throw(class, &error.to_string())
}
