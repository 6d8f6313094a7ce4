//! Every class and loader in the VM, from the first ones to their unloading.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, Ordering};

use hashbrown::{HashMap, HashSet};
use minijvm_classfile::Kind;
use minijvm_heap::{Handle, Owner};
use parking_lot::Mutex;

use crate::constraints::Constraints;
use crate::define::mirror::{self, MirrorClass};
use crate::loader::LoaderFields;
use crate::model::free;
use crate::{Class, Context, Library, Loader, Result};

/// A field that the VM adds to a JDK class: class, name and descriptor.
pub(crate) type InjectedField = (&'static str, &'static str, &'static str);

/// Which classes are verified.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Verification {
    None,
    /// All but those that are [known to be well formed](Class::is_known_well_formed) (`-Xverify:remote`).
    #[default]
    Remote,
    /// The JDK's own too. Generated code never is: it may break the rules on purpose.
    All,
}

pub struct RegistryConfig {
    pub library: &'static dyn Library,
    /// Fields to add to the JDK's classes: class, name and descriptor.
    pub injected: &'static [(&'static str, &'static str, &'static str)],
    pub verification: Verification,
    /// The newest major version of a class file that this JDK runs.
    pub newest_version: u16,
    pub preview: bool,
    /// Whether `@Contended` counts in every class, and not only in the JDK's (`-XX:-RestrictContended`).
    pub unrestricted_contended: bool,
    /// Whether a `NoSuchFieldError` names the class and the field's type, as later JDKs' do.
    pub detailed_field_errors: bool,
    /// Whether to print each class that is defined (`-verbose:class`).
    pub verbose: AtomicBool,
}

/// Classes that the VM itself needs at hand.
pub struct WellKnown {
    pub object: Class,
    pub class: Class,
    pub string: Class,
    pub throwable: Class,
    pub object_array: Class,
}

const PRIMITIVES: [Kind; 9] =
    [Kind::Boolean, Kind::Byte, Kind::Char, Kind::Short, Kind::Int, Kind::Long, Kind::Float, Kind::Double, Kind::Void];

/// What goes when an owner dies.
#[derive(Default)]
struct Estate {
    loaders: Vec<Loader>,
    /// Every class that was built, even one that then failed a check or lost a race.
    built: Vec<Class>,
    published: Vec<Class>,
}

pub struct Registry {
    config: RegistryConfig,
    boot: Loader,
    estates: Mutex<HashMap<Owner, Estate>>,
    pub(crate) constraints: Constraints,
    next_id: AtomicU64,
    unloaded: AtomicU64,
    initial_entry: AtomicPtr<()>,
    pub(crate) mirror_class: OnceLock<MirrorClass>,
    loader_fields: OnceLock<LoaderFields>,
    well_known: OnceLock<WellKnown>,
    /// Indexed by `Kind`.
    primitives: [OnceLock<Class>; PRIMITIVES.len() + 1],
    /// Held while a `ClassLoader` object is given its `Loader`.
    pub(crate) attaching: Mutex<()>,
    /// Each with whether a thread has claimed it.
    pub(crate) drafts: Mutex<HashMap<&'static str, (Class, bool)>>,
}

impl Registry {
    /// A registry with no class in it, which lasts as long as the process. It doesn't touch the heap.
    pub fn new(config: RegistryConfig) -> &'static Registry {
        Box::leak(Box::new(Registry {
            boot: Loader::new_boot(config.library),
            config,
            estates: Mutex::default(),
            constraints: Constraints::default(),
            next_id: AtomicU64::new(1),
            unloaded: AtomicU64::new(0),
            initial_entry: AtomicPtr::default(),
            mirror_class: OnceLock::new(),
            loader_fields: OnceLock::new(),
            well_known: OnceLock::new(),
            primitives: Default::default(),
            attaching: Mutex::new(()),
            drafts: Mutex::new(HashMap::with_capacity(800)),
        }))
    }

    /// Sets what [`Method::entry`](crate::Method::entry) starts as, for classes loaded from now on.
    ///
    /// # Safety
    /// The interpreter can run any method from `entry`.
    pub unsafe fn set_initial_entry(&self, entry: *mut ()) {
        self.initial_entry.store(entry, Ordering::Relaxed);
    }

    /// Loads the well-known classes, the primitive types and their arrays. It comes before any other loading.
    pub fn start(&self, context: &dyn Context) -> Result<()> {
        let context = &*context.scope();
        let load = |name| self.boot.load(context, name);
        let (object, class) = (load("java/lang/Object")?, load("java/lang/Class")?);
        self.mirror_class.get_or_init(|| MirrorClass::new(class));
        self.classes().into_iter().try_for_each(|early| mirror::create(context, early, None))?;

        for kind in PRIMITIVES {
            let primitive = crate::define::arrays::primitive(context, kind, object)?;
            self.primitives[kind as usize].get_or_init(|| primitive);
            if kind != Kind::Void {
                primitive.array_class(context)?;
            }
        }
        let known = WellKnown {
            object,
            class,
            string: load("java/lang/String")?,
            throwable: load("java/lang/Throwable")?,
            object_array: object.array_class(context)?,
        };
        self.well_known.get_or_init(|| known);
        let class_loader = load("java/lang/ClassLoader")?;
        self.loader_fields.get_or_init(|| LoaderFields::new(class_loader));
        Ok(())
    }

    pub fn config(&self) -> &RegistryConfig {
        &self.config
    }

    #[inline]
    pub fn boot(&self) -> Loader {
        self.boot
    }

    #[inline]
    pub fn well_known(&self) -> &WellKnown {
        self.well_known.get().expect("the registry is started")
    }

    /// `int.class`, `void.class` and so on.
    #[inline]
    pub fn primitive(&self, kind: Kind) -> Class {
        *self.primitives[kind as usize].get().expect("a primitive kind, once the registry is started")
    }

    /// `int[].class` and so on.
    #[inline]
    pub fn primitive_array(&self, kind: Kind) -> Class {
        self.primitive(kind).existing_array_class().expect("any primitive kind but void has one from the start")
    }

    /// Whether `object` is an instance of a bootstrap class, which it can't be if that isn't loaded.
    pub fn is_instance(&self, object: Handle, class: &str) -> bool {
        self.boot.find_loaded(class).is_some_and(|class| Class::of_handle(object).is_subtype_of(class))
    }

    /// Every class, interface and array class, oldest first. Some may be unloaded at the next safepoint.
    pub fn classes(&self) -> Vec<Class> {
        let mut classes: Vec<_> = self.estates.lock().values().flat_map(|estate| &estate.published).copied().collect();
        classes.sort_unstable_by_key(|class| class.id());
        classes
    }

    /// The classes that [`Registry::unload`] would free with `owner`.
    pub fn classes_of(&self, owner: Owner) -> Vec<Class> {
        self.estates.lock().get(&owner).map(|estate| estate.published.clone()).unwrap_or_default()
    }

    /// How many classes and interfaces have been unloaded.
    pub fn unloaded_count(&self) -> u64 {
        self.unloaded.load(Ordering::Relaxed)
    }

    /// Frees the classes, modules and loaders of owners that the collector found dead, with their extensions.
    ///
    /// # Safety
    /// Nothing uses their metadata again.
    pub unsafe fn unload(&self, dead: &[Owner]) {
        let estates: Vec<_> = {
            let mut all = self.estates.lock();
            dead.iter().filter_map(|owner| all.remove(owner)).collect()
        };
        let loaders: HashSet<_> = estates.iter().flat_map(|estate| &estate.loaders).copied().collect();
        if !loaders.is_empty() {
            self.constraints.purge(&loaders);
        }
        let count = estates.iter().flat_map(|estate| &estate.published).filter(|class| !class.is_array()).count();
        self.unloaded.fetch_add(count as u64, Ordering::Relaxed);
        // SAFETY: nothing reaches a dead owner's metadata but the tables that it has just been taken out of.
        unsafe {
            estates.iter().flat_map(|estate| &estate.built).for_each(|class| free(class.0));
            loaders.into_iter().for_each(|loader| free(loader.0));
        }
    }

    pub(crate) fn next_id(&self) -> u64 {
        self.next_id.fetch_add(1, Ordering::Relaxed)
    }

    pub(crate) fn adopt(&self, class: Class) {
        if !class.owner().is_permanent() {
            self.estates.lock().entry(class.owner()).or_default().built.push(class);
        }
    }

    pub(crate) fn adopt_loader(&self, loader: Loader) {
        self.estates.lock().entry(loader.owner()).or_default().loaders.push(loader);
    }

    pub(crate) fn publish(&self, class: Class) {
        self.estates.lock().entry(class.owner()).or_default().published.push(class);
    }

    pub(crate) fn initial_entry(&self) -> *mut () {
        self.initial_entry.load(Ordering::Relaxed)
    }

    pub(crate) fn loader_fields(&self) -> &LoaderFields {
        self.loader_fields.get().expect("the registry is started")
    }

    pub(crate) fn injected_into(&self, class: &str) -> Box<[InjectedField]> {
        crate::loader::INJECTED.iter().chain(self.config.injected).filter(|field| field.0 == class).copied().collect()
    }
}
