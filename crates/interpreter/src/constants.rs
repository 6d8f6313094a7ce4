//! Loadable constants and linked call sites. Each has one outcome, whichever threads race for it (JVMS 5.4.3).

use hashbrown::HashMap;
use minijvm_classfile::{Constant, Kind, Pool};
use minijvm_heap::{Handle, Root};
use minijvm_loader::{Class, Field, Method, errors};
use parking_lot::Mutex;

use crate::{Linked, Result, Thread, Thrown, Value, state};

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
enum Outcome {
    Number(Kind, u64),
    Object(Root),
    Call(Target),
    Failed(Root),
}

/// The outcomes for one class.
#[derive(Default)]
pub(crate) struct Linkages(Mutex<HashMap<Key, Outcome>>);

fn keep(class: Class, object: Option<Handle>) -> Root {
    class.owner().root(object.map(Handle::raw))
}

impl Thread {
    /// The recorded outcome for `key`, which `link` is asked for if there is none. A `LinkageError` is recorded too.
    fn link_once(&self, class: Class, key: Key, link: impl FnOnce() -> Result<Outcome>) -> Result<Outcome> {
        let outcomes = &state::of_class(class).linkages.0;
        let known = outcomes.lock().get(&key).copied();
        let outcome = match known.map_or_else(|| self.check_stack().and_then(|()| link()), Ok) {
            Ok(outcome) => outcome,
            Err(Thrown) => {
                let error =
                    self.pending_exception().filter(|&error| self.registry().is_instance(error, errors::LINKAGE));
                error.ok_or(Thrown)?;
                Outcome::Failed(keep(class, self.take_exception()))
            }
        };
        let first = *outcomes.lock().entry(key).or_insert(outcome);
        match first {
            Outcome::Failed(error) => Err(self.throw_made(self.non_null(self.rooted(error)))),
            _ => Ok(first),
        }
    }

    fn rooted(&self, root: Root) -> Option<Handle> {
        root.get().map(|object| self.mutator().handle(object))
    }

    pub(crate) fn linked_call(&self, class: Class, key: Key, link: impl FnOnce() -> Result<Linked>) -> Result<Target> {
        let keep_alive = |Linked { method, appendix }| {
            keep(class, Some(method.class().mirror(self.mutator())));
            Outcome::Call(Target { method, appendix: appendix.map(|appendix| keep(class, Some(appendix))) })
        };
        match self.link_once(class, key, || link().map(keep_alive))? {
            Outcome::Call(target) => Ok(target),
            _ => Err(self.throw(errors::VERIFY, "a call names a constant")),
        }
    }

    /// The interned string for the text entry at `index`.
    pub(crate) fn literal(&self, pool: Pool, index: u16) -> Result<Handle> {
        // Only ASCII is sure to read the same as Rust text: a Java string may hold half a surrogate pair.
        match pool.utf8(index).filter(|text| text.is_ascii()) {
            Some(ascii) => self.intern_str(ascii),
            None => self.intern_utf16(&pool.utf16(index).unwrap_or_default()),
        }
    }

    /// What `ldc` of the entry at `index` in the constant pool of `class` gives.
    pub fn constant(&self, class: Class, index: u16) -> Result<Value> {
        let not_loadable =
            || self.throw(errors::VERIFY, &format!("entry {index} of {class} is not a loadable constant"));
        let pool = class.file().ok_or_else(not_loadable)?.pool();
        Ok(match pool.get(index).ok_or_else(not_loadable)? {
            Constant::Integer(value) => value.into(),
            Constant::Long(value) => value.into(),
            Constant::Float(value) => value.into(),
            Constant::Double(value) => value.into(),
            Constant::Class(_) => minijvm_linker::resolve_class(self, class, index)?.mirror(self.mutator()).into(),
            Constant::String(text) => self.literal(pool, text)?.into(),
            Constant::MethodType(_) | Constant::MethodHandle { .. } | Constant::Dynamic { .. } => {
                let kind = pool.dynamic(index).map_or(Kind::Reference, |dynamic| Kind::of(dynamic.descriptor));
                let record = |value| match value {
                    Value::Ref(object) => Outcome::Object(keep(class, object)),
                    number => Outcome::Number(kind, number.bits()),
                };
                let link = || self.runtime().host().link_constant(self, class, index).map(record);
                match self.link_once(class, Key::Entry(index), link)? {
                    Outcome::Number(kind, bits) => Value::from_bits(self.mutator(), kind, bits),
                    Outcome::Object(root) => self.rooted(root).into(),
                    Outcome::Call(_) | Outcome::Failed(_) => return Err(not_loadable()),
                }
            }
            _ => return Err(not_loadable()),
        })
    }
}

/// Whether a static will never change again, so that code may hold its value.
pub(crate) fn is_constant(field: Field) -> bool {
    let class = field.class();
    // Before version 53 any method of a class may store to its finals. `System.out` and its kin change (JLS 17.5.4).
    let finals_hold = class.is_trusted() || class.file().is_some_and(|file| file.version().major >= 53);
    field.is_static() && field.is_final() && class.is_initialized() && finals_hold && class.name() != "java/lang/System"
}
