//! The natives of `sun.instrument.InstrumentationImpl`. Each takes the number of its agent.

use std::iter::successors;
use std::sync::atomic::Ordering::Release;

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};
use minijvm_jdk::fields::fields;
use minijvm_jdk::typed_natives::{Natives, natives};
use minijvm_loader::{Class, Loader};

use super::agent::Agent;
use super::{INTERNAL_ERROR, redefinition, start};

pub(crate) const NATIVES: Natives = natives! {
    instance "jarFile" "(J)Ljava/lang/String;" => jar_file,
    instance "isModifiableClass0" "(JLjava/lang/Class;)Z" => is_modifiable,
    instance "isRetransformClassesSupported0" "(J)Z" => can_retransform,
    instance "setHasTransformers" "(JZ)V" => set_has_transformers::<false>,
    instance "setHasRetransformableTransformers" "(JZ)V" => set_has_transformers::<true>,
    instance "retransformClasses0" "(J[Ljava/lang/Class;)V" => retransform,
    instance "redefineClasses0" "(J[Ljava/lang/instrument/ClassDefinition;)V" => redefine,
    instance "getAllLoadedClasses0" "(J)[Ljava/lang/Class;" => loaded_classes,
    instance "getInitiatedClasses0" "(JLjava/lang/ClassLoader;)[Ljava/lang/Class;" => initiated_classes,
    instance "getObjectSize0" "(JLjava/lang/Object;)J" => object_size,
    instance "appendToClassLoaderSearch0" "(JLjava/lang/String;Z)V" => append_to_search,
    instance "setNativeMethodPrefixes" "(J[Ljava/lang/String;Z)V" => set_native_prefixes,
    static "loadAgent0" "(Ljava/lang/String;)V" => start::load_launcher_agent,
};

fields! { "java/lang/instrument/ClassDefinition" { CLASS: Object = "mClass", BYTES: Object = "mClassFile" } }

fn agent(thread: &Thread, number: i64) -> Result<&'static Agent> {
    let agent = usize::try_from(number).ok().and_then(|number| Agent::all().get(number).copied());
    agent.ok_or_else(|| thread.throw(INTERNAL_ERROR, "the Instrumentation belongs to no agent"))
}

fn elements<'t>(thread: &'t Thread, array: Handle<'t>) -> impl Iterator<Item = Option<Handle<'t>>> {
    (0..array.length()).map(move |index| array.element(thread.mutator(), index))
}

fn jar_file(thread: &Thread, _: Handle, number: i64) -> Result<String> {
    Ok(agent(thread, number)?.jar.path.clone())
}

fn is_modifiable(_: Handle, _: i64, class: Class) -> bool {
    redefinition::is_modifiable(class)
}

fn can_retransform(thread: &Thread, _: Handle, number: i64) -> Result<bool> {
    Ok(agent(thread, number)?.jar.can_retransform)
}

fn set_has_transformers<const CAN_RETRANSFORM: bool>(thread: &Thread, _: Handle, number: i64, any: bool) -> Result<()> {
    agent(thread, number)?.transformers(CAN_RETRANSFORM).any.store(any, Release);
    Ok(())
}

fn retransform(thread: &Thread, _: Handle, _: i64, classes: Handle) -> Result<()> {
    let requests = elements(thread, classes).map(|mirror| Ok((Class::from_mirror(thread.non_null(mirror)?), None)));
    redefinition::redefine(thread, requests.collect::<Result<_>>()?)
}

fn redefine(thread: &Thread, _: Handle, _: i64, definitions: Handle) -> Result<()> {
    let requests = elements(thread, definitions).map(|definition| {
        let definition = thread.non_null(definition)?;
        let (mirror, bytes) = (CLASS.object(thread, definition), BYTES.object(thread, definition));
        Ok((Class::from_mirror(thread.non_null(mirror)?), Some(thread.non_null(bytes)?.to_vec())))
    });
    redefinition::redefine(thread, requests.collect::<Result<_>>()?)
}

/// The mirrors are taken first, so that making the array unloads none of the classes.
fn class_array(thread: &Thread, classes: impl IntoIterator<Item = Class>) -> Result<Handle<'_>> {
    let mirrors: Vec<_> = classes.into_iter().map(|class| Some(class.mirror(thread.mutator()))).collect();
    thread.new_object_array(thread.registry().well_known().class, &mirrors)
}

fn loaded_classes<'t>(thread: &'t Thread, _: Handle<'t>, _: i64) -> Result<Handle<'t>> {
    class_array(thread, thread.registry().classes())
}

/// With the classes that the loader was asked for come their arrays, and those of the primitive types.
fn initiated_classes<'t>(thread: &'t Thread, _: Handle<'t>, _: i64, loader: Option<Handle<'t>>) -> Result<Handle<'t>> {
    let named = Loader::of(thread, loader)?.classes().into_iter();
    let with_arrays = named.flat_map(|class| successors(Some(class), |class| class.existing_array_class()));
    let of_primitives = thread.registry().classes().into_iter().filter(|class| class.element().is_primitive());
    class_array(thread, with_arrays.chain(of_primitives))
}

fn object_size(thread: &Thread, _: Handle, _: i64, object: Handle) -> i64 {
    thread.mutator().hold_still(|still| still.get(object).size()) as i64
}

fn append_to_search(thread: &Thread, _: Handle, _: i64, path: String, to_boot: bool) -> Result<()> {
    if to_boot { start::append_to_boot_search(thread, &path) } else { start::append_to_class_path(thread, &path) }
}

fn set_native_prefixes(thread: &Thread, _: Handle, number: i64, prefixes: Handle, can_retransform: bool) -> Result<()> {
    let prefixes = elements(thread, prefixes).flatten().map(|prefix| thread.string(prefix)).collect();
    *agent(thread, number)?.transformers(can_retransform).native_prefixes.lock() = prefixes;
    Ok(())
}
