//! `java.lang.Module`: the module system tells the VM what it needs for access checks.

use minijvm_heap::Handle;
use minijvm_interpreter::{Args, Result, Thread, Thrown, Value};
use minijvm_loader::{Audience, Loader, Module, ModuleDescription, ModuleError, errors};

use super::Natives;
use super::class_loader::internal_name;
use crate::fields::fields;

pub(super) const NATIVES: Natives = &[
    ("defineModule0", "(Ljava/lang/Module;ZLjava/lang/String;Ljava/lang/String;[Ljava/lang/Object;)V", define),
    ("addReads0", "(Ljava/lang/Module;Ljava/lang/Module;)V", add_reads),
    ("addExports0", "(Ljava/lang/Module;Ljava/lang/String;Ljava/lang/Module;)V", |thread, args| {
        export(thread, args, Audience::Module(module_of(thread, args.object(2))?))
    }),
    ("addExportsToAll0", "(Ljava/lang/Module;Ljava/lang/String;)V", |thread, args| {
        export(thread, args, Audience::Everyone)
    }),
    ("addExportsToAllUnnamed0", "(Ljava/lang/Module;Ljava/lang/String;)V", |thread, args| {
        export(thread, args, Audience::AllUnnamed)
    }),
];

fields! { "java/lang/Module" { NAME = "name", LOADER = "loader", VM_MODULE = "vmModule" } }

/// An object that was never defined to the VM is its loader's unnamed module.
fn module_of(thread: &Thread, object: Option<Handle>) -> Result<Module> {
    let object = thread.non_null(object)?;
    match VM_MODULE.get::<u64>(object) {
        0 => Ok(Loader::of(thread, LOADER.object(thread, object))?.unnamed_module()),
        // SAFETY: only `define` writes the field, and the object keeps the module's loader alive.
        bits => Ok(unsafe { Module::from_bits(bits) }),
    }
}

fn define(thread: &Thread, args: Args) -> Result<Value> {
    let object = thread.non_null(args.object(0))?;
    let name = thread.string(thread.non_null(NAME.object(thread, object))?);
    let loader = Loader::of(thread, LOADER.object(thread, object))?;
    let text = |index| args.object(index).map(|text| thread.string(text));
    let description = ModuleDescription { is_open: args.boolean(1), version: text(2), location: text(3) };
    let names = args
        .object(4)
        .into_iter()
        .flat_map(|array| (0..array.length()).filter_map(move |index| array.element(thread.mutator(), index)));
    let packages = names.map(|package| internal_name(thread, package)).collect();
    let module = loader.define_module(thread, object, &name, description, packages).map_err(|e| refuse(thread, e))?;
    VM_MODULE.set(object, module.bits());
    Ok(Value::Void)
}

fn add_reads(thread: &Thread, args: Args) -> Result<Value> {
    let other = args.object(1).map(|other| module_of(thread, Some(other))).transpose()?;
    module_of(thread, args.object(0))?.add_reads(other);
    Ok(Value::Void)
}

fn export(thread: &Thread, args: Args, audience: Audience) -> Result<Value> {
    let package = internal_name(thread, thread.non_null(args.object(1))?);
    module_of(thread, args.object(0))?.add_export(&package, audience).map_err(|error| refuse(thread, error))?;
    Ok(Value::Void)
}

/// `ModuleLayer` turns an `IllegalStateException` into a `LayerInstantiationException`.
fn refuse(thread: &Thread, error: ModuleError) -> Thrown {
    let class = match error {
        ModuleError::UnknownPackage { .. } => errors::ILLEGAL_ARGUMENT,
        _ => "java/lang/IllegalStateException",
    };
    thread.throw(class, &error.to_string())
}
