//! Loading constraints (JVMS 5.3.4): promises that several loaders mean one class by one name.

use hashbrown::{HashMap, HashSet};
use minijvm_classfile::descriptor;
use parking_lot::Mutex;

use crate::{Class, Context, Loader, Registry, Result, describe_class, errors};

#[derive(Default)]
struct Constraint {
    loaders: HashSet<Loader>,
    /// The class that they must all mean, once one of them has loaded it.
    class: Option<Class>,
}

/// For each name, disjoint sets of loaders. Loaders record classes under this lock, so a check can't go stale.
#[derive(Default)]
pub(crate) struct Constraints(Mutex<HashMap<Box<str>, Vec<Constraint>>>);

impl Constraints {
    /// Runs `record`, which enters `class` in the loader's table, unless that would break a constraint.
    pub(crate) fn admit(
        &self,
        context: &dyn Context,
        loader: Loader,
        class: Class,
        record: impl FnOnce() -> Class,
    ) -> Result<Class> {
        let mut table = self.0.lock();
        let constraint = table.get_mut(class.name()).into_iter().flatten().find(|set| set.loaders.contains(&loader));
        let Some(constraint) = constraint else { return Ok(record()) };
        let required = *constraint.class.get_or_insert(class);
        if required == class || loader.find_loaded(class.name()).is_some() {
            return Ok(record());
        }
        // Throwing may collect, so the mirror keeps the other class loaded.
        let _mirror = required.mirror(context.mutator());
        drop(table);
        let message = format!(
            "loader constraint violation: loader {} wants to load {} {class}. A different {} with the same name was \
             previously loaded by {}. ({})",
            loader.describe(context),
            class.noun(),
            required.noun(),
            required.loader().describe(context),
            describe_class(context, required, true),
        );
        Err(context.throw(errors::LINKAGE, &message))
    }

    /// Binds two loaders to one class for `name`, and tells whether they can still be.
    fn impose(&self, name: &str, loaders: [Loader; 2]) -> bool {
        let mut table = self.0.lock();
        let loaded = loaders.map(|loader| loader.find_loaded(name));
        if let [Some(first), Some(second)] = loaded {
            return first == second;
        }
        let sets = table.entry_ref(name).or_default();
        let involves = |set: &Constraint| loaders.iter().any(|loader| set.loaders.contains(loader));
        let bound = sets.iter().filter(|set| involves(set)).map(|set| set.class);
        let mut classes = loaded.into_iter().chain(bound).flatten();
        let class = classes.next();
        if classes.any(|other| Some(other) != class) {
            return false;
        }
        let mut merged = Constraint { loaders: loaders.into(), class };
        for mut set in sets.extract_if(.., |set| involves(set)) {
            if set.loaders.len() > merged.loaders.len() {
                std::mem::swap(&mut set.loaders, &mut merged.loaders);
            }
            merged.loaders.extend(set.loaders);
        }
        sets.push(merged);
        true
    }

    /// Forgets loaders that are about to be freed, and the classes that they defined.
    pub(crate) fn purge(&self, dead: &HashSet<Loader>) {
        self.0.lock().retain(|_, sets| {
            sets.retain_mut(|set| {
                set.loaders.retain(|loader| !dead.contains(loader));
                set.class.take_if(|class| dead.contains(&class.loader()));
                set.loaders.len() > 1
            });
            !sets.is_empty()
        });
    }
}

impl Registry {
    /// Binds two loaders to agree on each class in a field or method descriptor. Gives the name that they can't.
    pub fn constrain<'a>(&self, descriptor: &'a str, loaders: [Loader; 2]) -> std::result::Result<(), &'a str> {
        if loaders[0] == loaders[1] {
            return Ok(());
        }
        let impose = |field_type: &'a str| {
            let element = field_type.trim_start_matches('[');
            let Some(name) = element.strip_prefix('L').and_then(|rest| rest.strip_suffix(';')) else { return Ok(()) };
            // Only the JDK defines classes in `java.*`, so no two loaders disagree on those.
            if name.starts_with("java/") {
                return Ok(());
            }
            if self.constraints.impose(name, loaders) { Ok(()) } else { Err(name) }
        };
        if descriptor.starts_with('(') {
            descriptor::parameters(descriptor).chain([descriptor::return_type(descriptor)]).try_for_each(impose)
        } else {
            impose(descriptor)
        }
    }
}
