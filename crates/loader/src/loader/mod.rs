//! A class loader as the VM sees it: the classes that it has defined or was asked for (JVMS 5.3).

mod grants;
mod lifetime;
mod object;

use hashbrown::{HashMap, HashSet};
use minijvm_classfile::Kind;
use minijvm_heap::{Handle, Owner, Root};
use parking_lot::Mutex;

pub(crate) use self::object::{INJECTED, LoaderFields};
use crate::define::arrays::MAX_DIMENSIONS;
use crate::define::check_circularity;
use crate::model::{allocate, metadata_pointer};
use crate::module::{Module, Modules, package_of};
use crate::{Class, Context, Definition, Library, Result, Thrown, errors};

metadata_pointer! {
    /// The bootstrap loader, or the VM's side of a `java.lang.ClassLoader`.
    Loader => LoaderData
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Boot,
    Platform,
    Application,
    /// Holds one accessor that reflection generated.
    Reflective,
    Custom,
}

pub(crate) struct LoaderData {
    role: Role,
    library: &'static dyn Library,
    owner: Owner,
    object: Option<Root>,
    /// The classes of which it is an initiating loader. Array classes hang off their components instead.
    classes: Mutex<HashMap<&'static str, Class>>,
    /// The other loaders that defined some of those, and that it therefore keeps alive.
    kept: Mutex<HashSet<Loader>>,
    grants: Mutex<Vec<grants::Grants>>,
    pub(crate) modules: Modules,
}

impl Loader {
    pub(crate) fn new_boot(library: &'static dyn Library) -> Loader {
        Loader::new(Role::Boot, library, Owner::permanent(), None)
    }

    fn new(role: Role, library: &'static dyn Library, owner: Owner, object: Option<Root>) -> Loader {
        // Booting loads some hundreds of classes.
        let classes = Mutex::new(HashMap::with_capacity(if role == Role::Boot { 800 } else { 0 }));
        Loader(allocate(|place| {
            let modules = Modules::new(Loader(place), role == Role::Boot && library.has_modules());
            let (kept, grants) = Default::default();
            LoaderData { role, library, owner, object, classes, kept, grants, modules }
        }))
    }

    pub fn owner(self) -> Owner {
        self.data().owner
    }

    pub fn library(self) -> &'static dyn Library {
        self.data().library
    }

    pub fn is_boot(self) -> bool {
        self.data().role == Role::Boot
    }

    /// Whether it is the bootstrap or the platform loader, which alone may define classes in `java.*`.
    pub(crate) fn is_privileged(self) -> bool {
        matches!(self.data().role, Role::Boot | Role::Platform)
    }

    /// Whether it is the bootstrap, platform or application loader. These are never unloaded.
    pub(crate) fn is_built_in(self) -> bool {
        self.is_privileged() || self.data().role == Role::Application
    }

    pub(crate) fn is_reflective(self) -> bool {
        self.data().role == Role::Reflective
    }

    /// The class of this name, if this loader is recorded as an initiating loader of it. It loads nothing.
    pub fn find_loaded(self, name: &str) -> Option<Class> {
        let element = name.trim_start_matches('[');
        if element.len() == name.len() {
            return self.data().classes.lock().get(name).copied();
        }
        let element = self.data().classes.lock().get(element.strip_prefix('L')?.strip_suffix(';')?).copied()?;
        name.bytes().take_while(|&byte| byte == b'[').try_fold(element, |class, _| class.existing_array_class())
    }

    /// Loads a class or array class for a symbolic reference: one that is absent is a `NoClassDefFoundError`.
    pub fn load(self, context: &dyn Context, name: &str) -> Result<Class> {
        match self.try_load(context, name) {
            Ok(Some(class)) => Ok(class),
            Ok(None) => Err(context.throw(errors::NO_CLASS_DEFINITION, name)),
            Err(Thrown) => Err(wrap_not_found(context, name)),
        }
    }

    /// Loads a class or array class. One that is absent is `None`, or whatever a Java loader throws for it.
    pub fn try_load(self, context: &dyn Context, name: &str) -> Result<Option<Class>> {
        if name.starts_with('[') {
            return self.load_array(context, name);
        }
        if let Some(class) = self.find_loaded(name) {
            return Ok(Some(class));
        }
        // An accessor means the classes that its target does, so the target's loader must not be asked a second time.
        if self.is_reflective() {
            return self.parent(context)?.try_load(context, name);
        }
        check_circularity(context, self, name)?;
        let context = &*context.scope();
        match self.object(context.mutator()) {
            None => self.load_from_boot_sources(context, name),
            Some(object) => match self.load_core_class(context, name)? {
                None => self.load_in_java(context, object, name),
                found => Ok(found),
            },
        }
    }

    /// JVMS 5.3.3. The name may be anything that `Class.forName` was given.
    fn load_array(self, context: &dyn Context, name: &str) -> Result<Option<Class>> {
        let descriptor = name.trim_start_matches('[');
        let dimensions = name.len() - descriptor.len();
        let element = match descriptor.strip_prefix('L').and_then(|rest| rest.strip_suffix(';')) {
            _ if dimensions > MAX_DIMENSIONS => None,
            Some(element) if !element.starts_with('[') => self.try_load(context, element)?,
            None if descriptor.len() == 1 && "ZBCSIJFD".contains(descriptor) => {
                Some(context.registry().primitive(Kind::of(descriptor)))
            }
            _ => None,
        };
        element.map(|element| (0..dimensions).try_fold(element, |class, _| class.array_class(context))).transpose()
    }

    /// JVMS 5.3.1. Threads that race each derive the class, and all take the first one recorded.
    fn load_from_boot_sources(self, context: &dyn Context, name: &str) -> Result<Option<Class>> {
        let draft = context.registry().claim_draft(name);
        let found = match draft.and_then(|draft| Some((draft.revision()?, draft.data().origin.clone()))) {
            Some((revision, origin)) => Ok(Some((revision.lasting_file().bytes().into(), origin))),
            None => self.library().find(name, self.named_module_for(package_of(name)).as_ref().and_then(Module::name)),
        };
        let found = found.map_err(|error| context.throw(errors::NO_CLASS_DEFINITION, &format!("{name}: {error}")))?;
        let Some((bytes, origin)) = found else { return Ok(None) };
        let definition = Definition { name: Some(name), bytes, ..Definition::default() };
        Ok(Some(self.derive(context, definition, origin, draft)?.0))
    }

    /// The JDK's own loaders pass a name in `java.*` straight to the bootstrap loader, so they needn't be asked.
    fn load_core_class(self, context: &dyn Context, name: &str) -> Result<Option<Class>> {
        if !self.is_built_in() || !name.starts_with("java/") {
            return Ok(None);
        }
        let class = context.registry().boot().try_load(context, name)?;
        class.map(|class| self.record(context, class)).transpose()
    }

    /// JVMS 5.3.2. A loader that is not parallel capable is locked until its answer is recorded, so that a thread
    /// that waited for the lock doesn't ask again.
    fn load_in_java(self, context: &dyn Context, object: Handle, name: &str) -> Result<Option<Class>> {
        if Loader::is_parallel_capable(context, object) {
            return self.ask(context, object, name);
        }
        context.lock(object);
        let loaded = self.find_loaded(name).map_or_else(|| self.ask(context, object, name), |class| Ok(Some(class)));
        context.unlock(object).and(loaded)
    }

    /// A loader that answers with a class of another name has not found the class.
    fn ask(self, context: &dyn Context, object: Handle, name: &str) -> Result<Option<Class>> {
        let answer = context.load_with(object, name)?.map(Class::from_mirror);
        let answer = answer.filter(|class| class.name() == name && !class.is_primitive() && !class.is_hidden());
        let Some(class) = answer else { return Ok(None) };
        match self.record(context, class)? {
            recorded if recorded == class => Ok(Some(class)),
            recorded => Err(self.duplicate_definition(context, recorded)),
        }
    }

    /// Makes this an initiating loader of `class` unless it already has a class of that name, and gives the one it has.
    pub(crate) fn record(self, context: &dyn Context, class: Class) -> Result<Class> {
        let insert = || *self.data().classes.lock().entry(class.lasting_name()).or_insert(class);
        let recorded = context.registry().constraints.admit(context, self, class, insert)?;
        self.keep_alive(context, recorded.loader());
        Ok(recorded)
    }

    /// The classes of which it is an initiating loader, in no order.
    pub fn classes(self) -> Vec<Class> {
        self.data().classes.lock().values().copied().collect()
    }
}

impl Class {
    /// Loads a class or array class that this one names.
    pub fn load_named(self, context: &dyn Context, name: &str) -> Result<Class> {
        let class = self.loader().load(context, name)?;
        context.check_package_access(self, class).map(|()| class)
    }

    /// The type that a field descriptor of this class, or `V`, names.
    pub fn load_descriptor(self, context: &dyn Context, descriptor: &str) -> Result<Class> {
        match Kind::of(descriptor) {
            Kind::Reference => self.load_named(context, minijvm_classfile::descriptor::class_name(descriptor)),
            primitive => Ok(context.registry().primitive(primitive)),
        }
    }
}

/// Turns a pending `ClassNotFoundException` into a `NoClassDefFoundError` (JVMS 5.3).
#[cold]
fn wrap_not_found(context: &dyn Context, name: &str) -> Thrown {
    let Some(exception) = context.take_exception() else { return Thrown };
    match context.registry().is_instance(exception, errors::CLASS_NOT_FOUND) {
        true => context.throw_caused(errors::NO_CLASS_DEFINITION, name, exception),
        false => context.throw_object(exception),
    }
}
