//! Loadable constants and linked call sites. Each has one outcome, whichever threads race for it (JVMS 5.4.3).

use hashbrown::HashMap;
use minijvm_classfile::{Constant, Kind, Pool};
use minijvm_heap::{Handle, Root};
use minijvm_loader::{Context, Event, Method, Result, Revision, Thrown, errors};
use parking_lot::Mutex;

use crate::host::Linked;
use crate::thread::Thread;
use crate::value::Value;

/// What the interpreter keeps for each revision of a class.
#[derive(Default)]
struct PoolState {
    /// What its dynamic constants and call sites were linked to.
    linkages: Mutex<HashMap<Key, Linkage>>,
    constant_roots: Mutex<HashMap<u16, Root>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Key {
    Entry(u16),
    /// Each `invokedynamic` instruction is a call site of its own.
    Instruction(Method, u16),
}

/// What a call site calls.
#[derive(Clone, Copy)]
pub(crate) struct Target {
    pub method: Method,
    pub appendix: Option<Root>,
}

#[derive(Clone, Copy)]
enum Linkage {
    Number(Kind, u64),
    Object(Root),
    Call(Target),
    Failed(Root),
}

/// Puts `object` in the root that code loads the pool entry at `index` from. Every translation of a method shares it.
pub(crate) fn constant_root(from: Revision, index: u16, object: Option<Handle>) -> Root {
    let mut roots = from.extension::<PoolState>().constant_roots.lock();
    let root = *roots.entry(index).or_insert_with(|| keep(from, None));
    root.set(object);
    root
}

fn keep(from: Revision, object: Option<Handle>) -> Root {
    from.class().owner().root(object)
}

/// The recorded outcome for `key`, which `link` is asked for if there is none. A `LinkageError` is recorded too.
fn link_once(
    thread: &Thread,
    (from, index): (Revision, u16),
    key: Key,
    link: impl FnOnce() -> Result<Linkage>,
) -> Result<Linkage> {
    let outcomes = &from.extension::<PoolState>().linkages;
    let known = outcomes.lock().get(&key).copied();
    let is_linkage_error = |error| thread.registry().is_instance(error, errors::LINKAGE);
    let outcome = match known.map_or_else(|| thread.check_stack().and_then(|()| link()), Ok) {
        Ok(outcome) => outcome,
        Err(Thrown) if thread.pending_exception().is_some_and(is_linkage_error) => {
            Linkage::Failed(keep(from, thread.take_exception()))
        }
        Err(Thrown) => return Err(Thrown),
    };
    let first = *outcomes.lock().entry(key).or_insert(outcome);
    match first {
        Linkage::Failed(error) => Err(thread.throw_made(thread.non_null(error.get(thread.mutator())))),
        _ if known.is_some() => Ok(first),
        _ => {
            thread.report(Event::Resolved(from, index));
            Ok(first)
        }
    }
}

pub(crate) fn linked_call<'t>(
    thread: &'t Thread,
    (from, index): (Revision, u16),
    key: Key,
    link: impl FnOnce() -> Result<Linked<'t>>,
) -> Result<Target> {
    let keep_alive = |Linked { method, appendix }| {
        keep(from, Some(method.class().mirror(thread.mutator())));
        Linkage::Call(Target { method, appendix: appendix.map(|appendix| keep(from, Some(appendix))) })
    };
    match link_once(thread, (from, index), key, || link().map(keep_alive))? {
        Linkage::Call(target) => Ok(target),
        _ => Err(thread.throw(errors::VERIFY, "a call names a constant")),
    }
}

/// The interned string for the text entry at `index`.
pub(crate) fn literal<'t>(thread: &'t Thread, pool: Pool, index: u16) -> Result<Handle<'t>> {
    // Only ASCII is sure to read the same as Rust text: a Java string may hold half a surrogate pair.
    let text = minijvm_loader::text(pool, index);
    if text.is_ascii() { thread.intern_str(text) } else { thread.intern_utf16(&pool.utf16(index).unwrap_or_default()) }
}

/// What `ldc` of the entry at `index` in the constant pool of `from` gives.
pub fn loadable_constant(thread: &Thread, from: Revision, index: u16) -> Result<Value<'_>> {
    let (class, pool) = (from.class(), from.pool());
    let not_loadable = || thread.throw(errors::VERIFY, &format!("entry {index} of {class} is not a loadable constant"));
    Ok(match pool.get(index).ok_or_else(not_loadable)? {
        Constant::Integer(value) => value.into(),
        Constant::Long(value) => value.into(),
        Constant::Float(value) => value.into(),
        Constant::Double(value) => value.into(),
        Constant::Class(_) => minijvm_linker::resolve_class(thread, from, index)?.mirror(thread.mutator()).into(),
        Constant::String(text) => literal(thread, pool, text)?.into(),
        Constant::MethodType(_) | Constant::MethodHandle { .. } | Constant::Dynamic { .. } => {
            let kind = pool.dynamic(index).map_or(Kind::Reference, |dynamic| Kind::of(dynamic.descriptor));
            let record = |value| match value {
                Value::Ref(object) => Linkage::Object(keep(from, object)),
                number => Linkage::Number(kind, number.bits()),
            };
            let link = || thread.runtime().host().link_constant(thread, from, index).map(record);
            match link_once(thread, (from, index), Key::Entry(index), link)? {
                Linkage::Number(kind, bits) => Value::number(kind, bits),
                Linkage::Object(root) => root.get(thread.mutator()).into(),
                Linkage::Call(_) | Linkage::Failed(_) => return Err(not_loadable()),
            }
        }
        _ => return Err(not_loadable()),
    })
}
