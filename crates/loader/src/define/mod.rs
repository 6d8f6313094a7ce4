//! Deriving a class from its bytes (JVMS 5.3.5).

pub(crate) mod arrays;
mod build;
mod contended;
mod drafts;
pub(crate) mod layout;
pub(crate) mod mirror;
mod supertypes;

use std::borrow::Cow;
use std::io::{self, Write};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use minijvm_classfile::{ClassFile, Rules};
use minijvm_heap::Handle;

pub(crate) use self::supertypes::check_circularity;
use crate::model::{Origin, Traits};
use crate::module::package_of;
use crate::{Class, Context, Edition, Event, Loader, Result, Verification, errors};

/// A request to define a class.
#[derive(Default)]
pub struct Definition<'a> {
    /// The internal name that the bytes must have. For a hidden class, the name to give it instead of theirs.
    pub name: Option<&'a str>,
    pub bytes: Cow<'static, [u8]>,
    /// Where the bytes came from, for people to read.
    pub source: Option<&'a str>,
    pub hidden: Option<Hidden>,
    /// The VM or the JDK generated the bytes, so they need no format check and no verification.
    pub generated: bool,
    /// The class's protection domain, for [`Context::transform`].
    pub domain: Option<Handle<'a>>,
    /// Fills in the new mirror's protection domain or class data, before other threads can find the class.
    pub fill_mirror: Option<&'a dyn Fn(Handle)>,
}

/// What [`Context::transform`] has made of a class file that is being defined.
pub struct Transformed {
    pub bytes: Vec<u8>,
    /// See [`Edition::untransformed`].
    pub untransformed: Option<Arc<[u8]>>,
}

/// How to define a hidden class: one that no loader finds by name.
#[derive(Clone, Copy, Default)]
pub struct Hidden {
    /// The host of the nest that it joins. Without one, it hosts its own.
    pub nest_host: Option<Class>,
    /// Whether it lives as long as its loader, and not just as long as it is in use.
    pub strong: bool,
    /// Whether the VM heeds its `jdk.internal` annotations, whatever its loader.
    pub vm_annotations: bool,
    /// Makes it an *anonymous* class, which may do all that its host may, and shows in stack traces.
    pub host: Option<Class>,
}

impl Loader {
    /// Defines a class with this as its defining loader. Even a hidden one lasts until the caller's handle scope ends.
    pub fn define(self, context: &dyn Context, definition: Definition<'_>) -> Result<Class> {
        let origin = definition.source.map_or(Origin::Unknown, |source| Origin::Described(source.into()));
        let (class, is_new) = self.derive(context, definition, origin, None)?;
        if is_new { Ok(class) } else { Err(self.duplicate_definition(context, class)) }
    }

    /// Gives the class, and false if the loader already had one of that name. `draft` was made from the same bytes.
    pub(crate) fn derive(
        self,
        context: &dyn Context,
        mut definition: Definition<'_>,
        origin: Origin,
        draft: Option<Class>,
    ) -> Result<(Class, bool)> {
        context.check_stack()?;
        let owner = self.owner_for(context, definition.hidden);
        let context = &*context.scope();
        let traits = self.traits_of(&definition, &origin);
        let edition = self.edition_of(context, &mut definition, traits, draft)?;
        let (file, is_changed) = (Arc::clone(&edition.file), edition.is_changed);
        let name = self.check_name(context, &definition, &file)?;
        let supertypes = supertypes::load(context, self, &file, definition.hidden.is_none().then_some(name))?;
        if definition.hidden.is_none()
            && let Some(earlier) = self.find_loaded(name)
        {
            return Ok((earlier, false));
        }

        if !layout::has_room(supertypes.superclass, &file) {
            let message =
                format!("instances of {name} would be over the limit of {} MiB", layout::MAX_INSTANCE_SIZE >> 20);
            return Err(context.throw(errors::LINKAGE, &message));
        }
        let (id, hidden_name) = (context.registry().next_id(), definition.hidden.map(|_| name.to_owned()));
        let class = draft.filter(|&draft| !is_changed && supertypes.are_those_of(draft)).unwrap_or_else(|| {
            let parts = build::Parts { id, loader: self, owner, edition, hidden_name, origin, traits, supertypes };
            build::instance_class(context.registry(), parts)
        });
        class.data().id.store(id, Relaxed);
        if let Some(hidden) = definition.hidden {
            let nest_host = *class.known_nest_host().get_or_init(|| hidden.nest_host.unwrap_or(class));
            if let Some(host) = hidden.host {
                _ = class.data().late.host.set(host);
            }
            // A nest host that is hidden too could otherwise be unloaded first.
            if nest_host != class && nest_host.is_hidden() {
                owner.root(nest_host.mirror_root().get(context.mutator()));
            }
        }
        if is_changed || !traits.contains(Traits::FROM_JDK | Traits::WELL_FORMED) {
            supertypes::check(context, class)?;
        }
        mirror::create(context, class, definition.fill_mirror)?;
        // The mirror holds the protection domain that this asks about.
        for supertype in class.interfaces().iter().chain(&class.superclass()) {
            context.check_package_access(class, *supertype)?;
        }

        let recorded = if class.is_hidden() { class } else { self.record(context, class)? };
        if recorded == class {
            context.registry().publish(class);
            if context.registry().config().verbose.load(Relaxed) {
                announce(class);
            }
            context.report(Event::Defined(class));
        }
        Ok((recorded, recorded == class))
    }

    /// Takes the bytes out of `definition`, has them transformed, and parses the result.
    fn edition_of(
        self,
        context: &dyn Context,
        definition: &mut Definition<'_>,
        traits: Traits,
        draft: Option<Class>,
    ) -> Result<Edition> {
        let (file, is_changed, untransformed) = match context.transform(self, definition) {
            Some(Transformed { bytes, untransformed }) => (self.parse(context, bytes)?, true, untransformed),
            None if let Some(revision) = draft.and_then(Class::revision) => return Ok(revision.edition().clone()),
            None => (parse(context, self, std::mem::take(&mut definition.bytes), traits)?, false, None),
        };
        Ok(Edition { file: Arc::new(file), is_changed, untransformed })
    }

    /// Checks the format of a class file that nobody vouches for, by the rules for this loader's classes.
    pub fn parse(self, context: &dyn Context, bytes: Vec<u8>) -> Result<ClassFile> {
        parse(context, self, bytes.into(), Traits::empty())
    }

    fn traits_of(self, definition: &Definition<'_>, origin: &Origin) -> Traits {
        // The platform and application loaders read their share of the JDK in Java.
        let is_jdks = match origin {
            Origin::Image(_) | Origin::Jar(_) => true,
            // Its source is the name of its host, which a program chooses.
            _ if definition.hidden.is_some() => false,
            Origin::Described(source) => self.is_built_in() && !self.is_boot() && self.library().is_own_source(source),
            Origin::Patch(_) | Origin::Unknown => false,
        };
        let has_vm_annotations = definition.hidden.is_some_and(|hidden| hidden.vm_annotations);
        let mut traits = Traits::empty();
        traits.set(Traits::FROM_JDK, is_jdks || matches!(origin, Origin::Patch(_)));
        traits.set(Traits::WELL_FORMED, is_jdks || definition.generated);
        traits.set(Traits::HIDDEN, definition.hidden.is_some());
        traits.set(Traits::PRIVILEGED, self.is_privileged() || has_vm_annotations);
        traits
    }

    /// The name that the class will have, short of a hidden class's suffix.
    fn check_name<'a>(
        self,
        context: &dyn Context,
        definition: &Definition<'a>,
        file: &'a ClassFile,
    ) -> Result<&'a str> {
        let name = definition.name.unwrap_or(file.name());
        if definition.hidden.is_none() && name != file.name() {
            let message = format!("{name} (wrong name: {})", file.name());
            return Err(context.throw(errors::NO_CLASS_DEFINITION, &message));
        }
        if name.starts_with("java/") && !self.is_privileged() {
            let message = format!("Prohibited package name: {}", package_of(name).replace('/', "."));
            return Err(context.throw(errors::SECURITY, &message));
        }
        Ok(name)
    }

    #[cold]
    pub(crate) fn duplicate_definition(self, context: &dyn Context, earlier: Class) -> crate::Thrown {
        let message = format!(
            "loader {} attempted duplicate {} definition for {earlier}. ({})",
            self.describe(context),
            earlier.noun(),
            crate::describe_class(context, earlier, true),
        );
        context.throw(errors::LINKAGE, &message)
    }
}

fn parse(context: &dyn Context, loader: Loader, bytes: Cow<'static, [u8]>, traits: Traits) -> Result<ClassFile> {
    let config = context.registry().config();
    let checks_the_jdk = traits.contains(Traits::FROM_JDK) && config.verification == Verification::All;
    let parsed = if traits.contains(Traits::WELL_FORMED) && !checks_the_jdk {
        ClassFile::parse_trusted(bytes)
    } else {
        // The JDK's own classes may use preview features whatever the options say.
        let preview = config.preview || checks_the_jdk;
        let rules = Rules { newest: config.newest_version, preview, old_identifiers: !loader.is_built_in() };
        ClassFile::parse_for(bytes, rules)
    };
    parsed.map_err(|error| context.throw(error.exception_class(), &error.to_string()))
}

/// Prints the line of `-verbose:class`. A closed output is no reason to stop the program.
fn announce(class: Class) {
    let source = class.source().unwrap_or_else(|| "__JVM_DefineClass__".into());
    let _ =
        writeln!(io::stdout(), "[class,load] {} source: {}", class.java_name().escape_debug(), source.escape_debug());
}
