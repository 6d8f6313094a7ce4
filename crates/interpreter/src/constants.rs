//! Loadable constants and linked call sites. Each has one outcome, whichever threads race for it (JVMS 5.4.3).

use minijvm_classfile::{Constant, Kind, Pool};
use minijvm_heap::{Handle, Root};
use minijvm_loader::{Context, Event, Result, Revision, Thrown, errors};

use crate::class_state::{self, Key, Outcome, Target};
use crate::host::Linked;
use crate::thread::Thread;
use crate::value::Value;

fn keep(from: Revision, object: Option<Handle>) -> Root {
    from.class().owner().root(object)
}

/// The recorded outcome for `key`, which `link` is asked for if there is none. A `LinkageError` is recorded too.
fn link_once(
    thread: &Thread,
    (from, index): (Revision, u16),
    key: Key,
    link: impl FnOnce() -> Result<Outcome>,
) -> Result<Outcome> {
    let outcomes = &class_state::of_pool(&from).linkages;
    let known = outcomes.lock().get(&key).copied();
    let outcome = match known.map_or_else(|| thread.check_stack().and_then(|()| link()), Ok) {
        Ok(outcome) => outcome,
        Err(Thrown) => {
            let error =
                thread.pending_exception().filter(|&error| thread.registry().is_instance(error, errors::LINKAGE));
            error.ok_or(Thrown)?;
            Outcome::Failed(keep(from, thread.take_exception()))
        }
    };
    let first = *outcomes.lock().entry(key).or_insert(outcome);
    match first {
        Outcome::Failed(error) => Err(thread.throw_made(thread.non_null(error.get(thread.mutator())))),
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
        Outcome::Call(Target { method, appendix: appendix.map(|appendix| keep(from, Some(appendix))) })
    };
    match link_once(thread, (from, index), key, || link().map(keep_alive))? {
        Outcome::Call(target) => Ok(target),
        _ => Err(thread.throw(errors::VERIFY, "a call names a constant")),
    }
}

/// The interned string for the text entry at `index`.
pub(crate) fn literal<'t>(thread: &'t Thread, pool: Pool, index: u16) -> Result<Handle<'t>> {
    // Only ASCII is sure to read the same as Rust text: a Java string may hold half a surrogate pair.
    match Some(minijvm_loader::text(pool, index)).filter(|text| text.is_ascii()) {
        Some(ascii) => thread.intern_str(ascii),
        None => thread.intern_utf16(&pool.utf16(index).unwrap_or_default()),
    }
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
                Value::Ref(object) => Outcome::Object(keep(from, object)),
                number => Outcome::Number(kind, number.bits()),
            };
            let link = || thread.runtime().host().link_constant(thread, from, index).map(record);
            match link_once(thread, (from, index), Key::Entry(index), link)? {
                Outcome::Number(kind, bits) => Value::number(kind, bits),
                Outcome::Object(root) => root.get(thread.mutator()).into(),
                Outcome::Call(_) | Outcome::Failed(_) => return Err(not_loadable()),
            }
        }
        _ => return Err(not_loadable()),
    })
}
