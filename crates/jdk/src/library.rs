//! Where the bootstrap loader finds its classes: in the JDK's image or, before modules, on a path of jars.

use std::sync::OnceLock;

use minijvm_classpath::{BOOTSTRAP_VIEW, ClassPath, Found, Image, SourceError};
use minijvm_loader::{BootClass, Library, Origin};
use minijvm_sys::encoding;

use crate::old::boot_path::BootPath;
use crate::{Jdk, Options, jdk};

pub(crate) struct BootClasses {
    own: Own,
    /// `-Xbootclasspath/a`, and what agents add.
    pub(crate) appended: ClassPath,
}

enum Own {
    Modules { image: Image, patches: Vec<(String, ClassPath)> },
    Jars(BootPath),
}

static BOOT_CLASSES: OnceLock<BootClasses> = OnceLock::new();

pub(crate) fn boot_classes() -> &'static BootClasses {
    BOOT_CLASSES.get().expect("Java runs only once boot has begun")
}

impl BootClasses {
    pub(crate) fn open(found: &Jdk, options: &Options) -> Result<BootClasses, SourceError> {
        let own = if found.has_modules() {
            Own::Modules { image: Image::open(found.image())?, patches: patches(options) }
        } else {
            Own::Jars(BootPath::of(&found.home, options))
        };
        Ok(BootClasses { own, appended: ClassPath::open(&options.boot_class_path, BOOTSTRAP_VIEW) })
    }

    pub(crate) fn install(self) -> &'static BootClasses {
        BOOT_CLASSES.get_or_init(|| self)
    }

    pub(crate) fn image(&self) -> Option<&Image> {
        if let Own::Modules { image, .. } = &self.own { Some(image) } else { None }
    }

    pub(crate) fn path(&self) -> Option<&BootPath> {
        if let Own::Jars(path) = &self.own { Some(path) } else { None }
    }

    /// A class of a named module is in that module's patch or the image, and never on the appended path.
    fn search(&self, name: &str, module: Option<&str>) -> Result<Option<BootClass>, SourceError> {
        let from_path = |found: Found<'_>, origin: fn(Box<str>) -> Origin| {
            (found.bytes.into(), origin(found.origin.to_string_lossy().into()))
        };
        let appended = || Ok(self.appended.find(name)?.map(|found| from_path(found, Origin::Described)));
        match (&self.own, module) {
            (Own::Jars(path), _) => path.find(name)?.map_or_else(appended, |found| Ok(Some(found))),
            (Own::Modules { .. }, None) => appended(),
            (Own::Modules { image, patches }, Some(module)) => {
                if let Some((_, patch)) = patches.iter().find(|(patched, _)| patched == module)
                    && let Some(found) = patch.find(name)?
                {
                    return Ok(Some(from_path(found, Origin::Patch)));
                }
                Ok(image.class(name)?.map(|(module, bytes)| (bytes, Origin::Image(module))))
            }
        }
    }
}

impl Library for BootClasses {
    fn find(&self, name: &str, module: Option<&str>) -> Result<Option<BootClass>, String> {
        self.search(name, module).map_err(|error| error.to_string())
    }

    fn is_own_source(&self, url: &str) -> bool {
        match &self.own {
            Own::Modules { .. } => url.starts_with("jrt:/"),
            Own::Jars(path) => path.is_standard_extension(url),
        }
    }

    fn has_modules(&self) -> bool {
        self.image().is_some()
    }

    /// HotSpot makes the frames of these two itself, so they have no annotation.
    fn hides_method(&self, class: &str, method: &str) -> bool {
        class == "jdk/internal/vm/Continuation" && matches!(method, "enterSpecial" | "doYield")
    }

    fn spelling<'n>(&self, name: &'n str) -> &'n str {
        jdk().capabilities.spelling(name)
    }
}

/// `--patch-module`, which the library itself applies to all modules but the bootstrap loader's.
fn patches(options: &Options) -> Vec<(String, ClassPath)> {
    let flags = options.properties.iter().filter(|(key, _)| key.starts_with("jdk.module.patch."));
    let patches = flags.filter_map(|(_, value)| value.split_once('='));
    let open = |paths: &str| ClassPath::open(paths.split(':').map(encoding::encode), BOOTSTRAP_VIEW);
    patches.map(|(module, paths)| (module.into(), open(paths))).collect()
}
