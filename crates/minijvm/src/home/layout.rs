//! What a home holds, for a given JDK.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use minijvm_classpath::Image;
use minijvm_jdk::Jdk;

use super::tools::TOOLS;

/// The folders that every home has of its own.
const FOLDERS: [&str; 5] = ["bin", "lib", "lib/minijvm", "lib/minijvm/META-INF", "lib/minijvm/META-INF/services"];
/// Those that a home of JDK 8 has too, where the JDK does: its runtime, and the folders that hold HotSpot.
pub const OLD_FOLDERS: [&str; 7] =
    ["lib/amd64", "lib/aarch64", "jre", "jre/bin", "jre/lib", "jre/lib/amd64", "jre/lib/aarch64"];

/// The file that holds a JDK's classes is one of these.
pub const CLASS_LIBRARIES: [&str; 3] = ["lib/modules", "jre/lib/rt.jar", "lib/rt.jar"];

/// The files in `lib` that serve to start HotSpot: the launcher's library and list of VMs, and the kernel's way to run a jar.
const STARTERS: [&str; 6] = ["libjli.so", "jli", "jvm.cfg", "jvm.cfg-default", "jexec", "jar.binfmt"];
/// What makes a folder part of HotSpot, as `lib/server` is, or another runtime.
const SIGNS_OF_A_VM: [&str; 2] = ["libjvm.so", "bin/java"];

/// Paths within the home.
pub struct Layout {
    /// Parents come first. Any other folder is a link.
    pub folders: Vec<&'static str>,
    /// Each is a link to the same path within the JDK.
    pub links: BTreeSet<PathBuf>,
    /// Each is minijvm.
    pub programs: BTreeSet<PathBuf>,
}

impl Layout {
    pub fn for_jdk(jdk: &Jdk) -> Result<Layout> {
        let root = &jdk.installation;
        let old_folders = OLD_FOLDERS.into_iter().filter(|folder| !jdk.has_modules() && root.join(folder).is_dir());
        let folders: Vec<_> = FOLDERS.into_iter().chain(old_folders).collect();
        let is_own = |path: &Path| folders.iter().chain([&Jdk::HOME_MARKER]).any(|own| path == Path::new(own));
        let starts_hotspot = |path: &Path| {
            STARTERS.iter().any(|name| path.ends_with(name))
                || SIGNS_OF_A_VM.iter().any(|sign| root.join(path).join(sign).exists())
        };
        let (mut files, mut programs) = (entries(root, "")?, BTreeSet::from(["bin/java".into()]));
        for folder in folders.iter().filter(|folder| !folder.starts_with("lib/minijvm")) {
            let content = entries(root, folder)?;
            if folder.ends_with("bin") {
                // A program that is not known here gets a name too, which fails, or else `PATH` would lead on to the
                // real one.
                programs.extend(content.into_iter().filter(|path| !path.ends_with("minijvm")));
            } else {
                files.extend(content);
            }
        }
        let is_linked = |path: &PathBuf| !is_own(path) && !starts_hotspot(path) && root.join(path).exists();
        let links = files.into_iter().filter(is_linked).collect();

        // A `jlink` image may have a tool's module and no program for it.
        if jdk.has_modules() {
            let image = Image::open(jdk.image())?;
            let has_class = |class: &str| image.class(&class.replace('.', "/")).is_ok_and(|found| found.is_some());
            let tools = TOOLS.iter().filter(|tool| has_class(tool.class));
            programs.extend(tools.map(|tool| Path::new("bin").join(tool.name)));
        }
        Ok(Layout { folders, links, programs })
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
