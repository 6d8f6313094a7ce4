//! What a home holds, for a given JDK.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use minijvm_jdk::Jdk;
use minijvm_loader::source::Image;

use super::tools::TOOLS;

/// The folders that a home has of its own. Any other is a link.
pub const FOLDERS: [&str; 5] = ["bin", "lib", "lib/minijvm", "lib/minijvm/META-INF", "lib/minijvm/META-INF/services"];

/// The files in `lib` that serve to start HotSpot: the launcher's library and list of VMs, and the kernel's way to run a jar.
const STARTERS: [&str; 5] = ["libjli.so", "jvm.cfg", "jvm.cfg-default", "jexec", "jar.binfmt"];
/// What makes a folder part of HotSpot, as `lib/server` is, or another runtime.
const SIGNS_OF_A_VM: [&str; 2] = ["libjvm.so", "bin/java"];

/// Paths within the home.
pub struct Layout {
    /// Each is a link to the same path within the JDK.
    pub links: BTreeSet<PathBuf>,
    /// Each is minijvm.
    pub programs: BTreeSet<PathBuf>,
}

impl Layout {
    pub fn for_jdk(jdk: &Jdk) -> Result<Layout> {
        let root = &jdk.installation;
        let is_own = |path: &Path| FOLDERS.iter().chain([&Jdk::HOME_MARKER]).any(|own| path == Path::new(own));
        let starts_hotspot = |path: &Path| {
            STARTERS.iter().any(|name| path.ends_with(name))
                || SIGNS_OF_A_VM.iter().any(|sign| root.join(path).join(sign).exists())
        };
        let files = entries(root, "")?.into_iter().chain(entries(root, "lib")?);
        let links = files.filter(|path| !is_own(path) && !starts_hotspot(path) && root.join(path).exists()).collect();

        // A `jlink` image may have a tool's module and no program for it. A program that is not known here gets a name
        // too, which fails, or else `PATH` would lead on to the real one.
        let image = Image::open(jdk.image())?;
        let has_class = |class: &str| image.class(&class.replace('.', "/")).is_ok_and(|found| found.is_some());
        let tools = TOOLS.iter().filter(|tool| has_class(tool.class)).map(|tool| tool.name);
        let known = tools.chain(["java"]).map(|name| Path::new("bin").join(name));
        let others = entries(root, "bin")?.into_iter().filter(|path| !path.ends_with("minijvm"));
        Ok(Layout { links, programs: known.chain(others).collect() })
    }
}

/// What `folder` in `root` holds, as paths within `root`. A missing folder holds nothing.
pub fn entries(root: &Path, folder: &str) -> Result<Vec<PathBuf>> {
    let path = root.join(folder);
    if !path.is_dir() {
        return Ok(Vec::new());
    }
    let paths = fs::read_dir(&path).and_then(|all| all.map(|it| Ok(Path::new(folder).join(it?.file_name()))).collect());
    paths.with_context(|| format!("cannot read {}", path.display()))
}
