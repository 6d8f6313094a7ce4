//! Run-time modules (JVMS 5.3.6): which packages each has, whom it exports them to, and which modules it reads.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use hashbrown::{HashMap, HashSet};
use minijvm_heap::{Handle, Root};
use parking_lot::Mutex;

use crate::define::mirror::give_early_mirrors_their_module;
use crate::model::{allocate, free, metadata_pointer};
use crate::{Context, Loader};

const BASE: &str = "java.base";

metadata_pointer! {
    /// A named module, or a loader's unnamed one. It lives as long as its loader.
    Module => ModuleData
}

pub(crate) struct ModuleData {
    /// Others refer to it by this, which stays harmless once it is unloaded.
    id: u64,
    loader: Loader,
    name: Option<Box<str>>,
    /// `java.base` has classes before it is defined.
    description: OnceLock<ModuleDescription>,
    object: OnceLock<Root>,
    reads: Mutex<HashSet<u64>>,
    reads_all_unnamed: AtomicBool,
}

#[derive(Default)]
pub struct ModuleDescription {
    pub version: Option<String>,
    pub location: Option<String>,
    /// An open module exports every package, as far as the VM is concerned.
    pub is_open: bool,
}

/// To whom a package is exported.
#[derive(Clone, Copy)]
pub enum Audience {
    Everyone,
    AllUnnamed,
    Module(Module),
}

struct Package {
    module: Module,
    to_everyone: bool,
    to_all_unnamed: bool,
    to_modules: HashSet<u64>,
}

#[derive(Debug, thiserror::Error)]
pub enum ModuleError {
    #[error("Class loader must be the boot class loader")]
    SecondBase,
    #[error("Class loader (instance of): {loader} tried to define prohibited package name: {package}")]
    ProhibitedPackage { loader: String, package: String },
    #[error("Module {0} is already defined")]
    DuplicateModule(String),
    #[error("Package {package} for module {module} is already in another module, {other}, defined to the class loader")]
    DuplicatePackage { package: String, module: String, other: String },
    #[error("Package {package} for module {module} is already in the unnamed module defined to the class loader")]
    UnnamedPackage { package: String, module: String },
    #[error("Package {package} not found in from_module {module}")]
    UnknownPackage { package: String, module: String },
}

/// A loader's modules.
pub(crate) struct Modules {
    unnamed: Module,
    /// The bootstrap loader's `java.base`.
    base: Option<Module>,
    named: Mutex<Vec<Module>>,
    /// The packages of the named ones, by internal name.
    packages: Mutex<HashMap<Box<str>, Package>>,
    /// The packages that the unnamed one has classes in.
    unnamed_packages: Mutex<HashSet<Box<str>>>,
}

impl Modules {
    pub(crate) fn new(loader: Loader, has_base: bool) -> Self {
        Self {
            unnamed: Module::new(loader, None),
            base: has_base.then(|| Module::new(loader, Some(BASE))),
            named: Mutex::default(),
            packages: Mutex::default(),
            unnamed_packages: Mutex::default(),
        }
    }

    /// `java.base` until it is defined, since every class that is loaded before then is its.
    fn early_base(&self) -> Option<Module> {
        self.base.filter(|base| base.data().description.get().is_none())
    }
}

impl Drop for Modules {
    fn drop(&mut self) {
        for module in self.named.get_mut().drain(..).chain([self.unnamed]) {
            // SAFETY: a module goes with its loader, and other loaders' modules hold only its id.
            unsafe { free(module.0) };
        }
    }
}

/// The package part of an internal class name.
pub(crate) fn package_of(name: &str) -> &str {
    &name[..name.bytes().rposition(|byte| byte == b'/').unwrap_or(0)]
}

impl Loader {
    pub fn unnamed_module(self) -> Module {
        self.data().modules.unnamed
    }

    /// The named module that a class in this package would be in.
    pub(crate) fn named_module_for(self, package: &str) -> Option<Module> {
        let modules = &self.data().modules;
        modules.early_base().or_else(|| modules.packages.lock().get(package).map(|package| package.module))
    }

    /// The module for a class that it is defining.
    pub fn module_of_class(self, package: &str) -> Module {
        self.named_module_for(package).unwrap_or_else(|| {
            self.data().modules.unnamed_packages.lock().get_or_insert_with(package, |package| package.into());
            self.unnamed_module()
        })
    }

    /// Defines a named module for a `java.lang.Module` object. Packages have internal names.
    pub fn define_module(
        self,
        context: &dyn Context,
        object: Handle,
        name: &str,
        description: ModuleDescription,
        packages: Vec<String>,
    ) -> Result<Module, ModuleError> {
        if name == BASE && !self.is_boot() {
            return Err(ModuleError::SecondBase);
        }
        let is_reserved = |package: &&String| package.split('/').next() == Some("java");
        if !self.is_privileged()
            && let Some(package) = packages.iter().find(is_reserved)
        {
            let (loader, package) = (self.describe(context), package.replace('/', "."));
            return Err(ModuleError::ProhibitedPackage { loader, package });
        }
        let modules = &self.data().modules;
        let (mut named, mut table) = (modules.named.lock(), modules.packages.lock());
        if named.iter().any(|module| module.name() == Some(name)) {
            return Err(ModuleError::DuplicateModule(name.into()));
        }
        let unnamed = modules.unnamed_packages.lock();
        if let Some(taken) = packages.iter().find(|p| table.contains_key(p.as_str()) || unnamed.contains(p.as_str())) {
            let (package, module) = (taken.replace('/', "."), name.to_owned());
            return Err(match table.get(taken.as_str()).and_then(|package| package.module.name()) {
                Some(other) => ModuleError::DuplicatePackage { package, module, other: other.into() },
                None => ModuleError::UnnamedPackage { package, module },
            });
        }

        let base = modules.base.filter(|_| name == BASE);
        let module = base.unwrap_or_else(|| Module::new(self, Some(name)));
        module.set_object(object);
        let package = || Package { module, to_everyone: false, to_all_unnamed: false, to_modules: HashSet::new() };
        table.extend(packages.into_iter().map(|name| (name.into(), package())));
        named.push(module);
        module.data().description.get_or_init(|| description);
        drop((named, table, unnamed));
        if base.is_some() {
            give_early_mirrors_their_module(context);
        }
        Ok(module)
    }
}

impl Module {
    fn new(loader: Loader, name: Option<&str>) -> Module {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Module(allocate(|_| ModuleData {
            id: NEXT_ID.fetch_add(1, Relaxed),
            loader,
            name: name.map(Box::from),
            description: OnceLock::new(),
            object: OnceLock::new(),
            reads: Mutex::default(),
            reads_all_unnamed: AtomicBool::new(false),
        }))
    }

    fn loader(self) -> Loader {
        self.data().loader
    }

    /// `None` for an unnamed module.
    pub fn name(&self) -> Option<&str> {
        self.data().name.as_deref()
    }

    pub fn version(&self) -> Option<&str> {
        self.data().description.get()?.version.as_deref()
    }

    pub fn location(&self) -> Option<&str> {
        self.data().description.get()?.location.as_deref()
    }

    /// Whether it is one of the JDK's own.
    pub(crate) fn is_from_image(self) -> bool {
        self.location().is_some_and(|location| location.starts_with("jrt:/"))
    }

    /// Its `java.lang.Module`, which early in the boot doesn't exist yet.
    pub fn object(self, context: &dyn Context) -> Option<Handle<'_>> {
        match self.data().object.get() {
            Some(root) => root.get(context.mutator()),
            None => self.loader().unnamed_module_object(context),
        }
    }

    /// Only the bootstrap loader's unnamed module needs telling: the others' are in a field of their loader.
    pub fn set_object(self, object: Handle) {
        self.data().object.get_or_init(|| self.loader().owner().root(Some(object)));
    }

    /// `None` stands for all unnamed modules.
    pub fn add_reads(self, other: Option<Module>) {
        match other {
            Some(other) => drop(self.data().reads.lock().insert(other.data().id)),
            None => self.data().reads_all_unnamed.store(true, Relaxed),
        }
    }

    pub fn add_export(self, package: &str, audience: Audience) -> Result<(), ModuleError> {
        let Some(name) = self.name() else { return Ok(()) };
        let mut packages = self.loader().data().modules.packages.lock();
        let Some(entry) = packages.get_mut(package).filter(|entry| entry.module == self) else {
            return Err(ModuleError::UnknownPackage { package: package.replace('/', "."), module: name.into() });
        };
        match audience {
            Audience::Everyone => entry.to_everyone = true,
            Audience::AllUnnamed => entry.to_all_unnamed = true,
            Audience::Module(module) => drop(entry.to_modules.insert(module.data().id)),
        }
        Ok(())
    }

    pub(crate) fn reads(self, other: Module) -> bool {
        self.name().is_none()
            || other.loader().data().modules.base == Some(other)
            || other.name().is_none() && self.data().reads_all_unnamed.load(Relaxed)
            || self.data().reads.lock().contains(&other.data().id)
    }

    pub(crate) fn exports_to(self, package: &str, reader: Module) -> bool {
        self.data().description.get().is_none_or(|description| description.is_open)
            || self.loader().data().modules.packages.lock().get(package).is_some_and(|package| {
                package.to_everyone
                    || package.to_all_unnamed && reader.name().is_none()
                    || package.to_modules.contains(&reader.data().id)
            })
    }

    /// `module java.base`, or `unnamed module @0x…` with its object's identity hash.
    pub(crate) fn describe(self, context: &dyn Context) -> String {
        match (self.name(), self.object(context)) {
            (Some(name), _) => format!("module {name}"),
            (None, Some(object)) => format!("unnamed module @{:#x}", context.identity_hash(object)),
            (None, None) => "unnamed module".into(),
        }
    }
}
