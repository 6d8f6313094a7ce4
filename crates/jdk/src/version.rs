//! Tells the version of a JDK without running it.

use std::path::Path;
use std::{fs, io};

use minijvm_classfile::{ClassFile, Constant};
use minijvm_classpath::Image;

use crate::old::jars::{self, RUNTIME_JAR};

pub(crate) struct Version {
    /// As in `17.0.15` or `1.8.0_472`.
    pub(crate) full: String,
    pub(crate) with_build: String,
}

impl Version {
    /// From the `release` file in `root`. Some packages leave that out, and then the classes in `runtime` tell.
    pub(crate) fn of(root: &Path, runtime: &Path) -> io::Result<Version> {
        match fs::read_to_string(root.join("release")) {
            Ok(text) => Version::in_release(&text).ok_or_else(|| io::Error::other("it has no JAVA_VERSION line")),
            Err(error) => Version::in_library(runtime).ok_or(error),
        }
    }

    /// The first number, or the second after `1.`.
    pub(crate) fn feature(&self) -> Option<u32> {
        self.full.strip_prefix("1.").unwrap_or(&self.full).split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
    }

    fn in_release(text: &str) -> Option<Version> {
        let value = |key| text.lines().find_map(|line| Some(line.strip_prefix(key)?.trim_matches('"').to_owned()));
        let full = value("JAVA_VERSION=")?;
        Some(Version { with_build: value("JAVA_RUNTIME_VERSION=").unwrap_or_else(|| full.clone()), full })
    }

    fn in_library(runtime: &Path) -> Option<Version> {
        let bytes = Image::read_class(&runtime.join("lib/modules"), "java/lang/VersionProps")
            .or_else(|_| jars::open_once(&runtime.join(RUNTIME_JAR))?.find("sun/misc/Version"))
            .ok()??;
        let file = ClassFile::parse(bytes.into()).ok()?;
        let constant = |name| {
            let field = file.fields().iter().find(|field| file.member_name(field) == name)?;
            let Constant::String(text) = file.constant_value(field)? else { return None };
            file.pool().utf8(text).map(String::from)
        };
        Some(Version { full: constant("java_version")?, with_build: constant("java_runtime_version")? })
    }
}
