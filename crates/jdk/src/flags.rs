//! The `-XX` flags that a program or a tool can ask about while the VM runs, and the few that it can change.

use std::fmt;
use std::sync::LazyLock;

use minijvm_heap::statistics;
use parking_lot::Mutex;

use crate::jdk;
use crate::options::HeapDumpOptions;

const ON_OUT_OF_MEMORY: &str = "HeapDumpOnOutOfMemoryError";
const PATH: &str = "HeapDumpPath";
const GZIP_LEVEL: &str = "HeapDumpGzipLevel";

static HEAP_DUMP: LazyLock<Mutex<HeapDumpOptions>> = LazyLock::new(|| Mutex::new(jdk().options.heap_dump.clone()));

/// What a flag is set to.
#[derive(Clone)]
#[allow(missing_docs)]
pub enum Setting {
    Switch(bool),
    Number(i64),
    Text(String),
}

/// A flag and its present setting. It is displayed as one would type it.
#[derive(Clone)]
#[allow(missing_docs)]
pub struct Flag {
    pub name: &'static str,
    pub setting: Setting,
}

impl Flag {
    /// Every flag, in the order of their names.
    pub fn all() -> [Flag; 10] {
        let size = |size: usize| Setting::Number(size as i64);
        let direct = jdk().options.property("sun.nio.MaxDirectMemorySize").and_then(|bytes| bytes.parse().ok());
        let heap_dump = heap_dump();
        let flags = [
            ("CompactStrings", Setting::Switch(jdk().capabilities.compact_strings)),
            (GZIP_LEVEL, Setting::Number(heap_dump.gzip_level.into())),
            (ON_OUT_OF_MEMORY, Setting::Switch(heap_dump.on_out_of_memory)),
            (PATH, Setting::Text(heap_dump.path)),
            ("MaxDirectMemorySize", size(direct.unwrap_or(0))),
            ("MaxHeapSize", size(statistics().max)),
            ("ObjectAlignmentInBytes", size(8)),
            ("ThreadStackSize", size(jdk().stack_size / 1024)),
            ("UseCompressedClassPointers", Setting::Switch(true)),
            ("UseCompressedOops", Setting::Switch(true)),
        ];
        flags.map(|(name, setting)| Flag { name, setting })
    }

    /// The flag of this name, if minijvm has it.
    pub fn named(name: &str) -> Option<Flag> {
        Flag::all().into_iter().find(|flag| flag.name == name)
    }

    pub(crate) fn is_writable(&self) -> bool {
        [ON_OUT_OF_MEMORY, PATH, GZIP_LEVEL].contains(&self.name)
    }

    /// Changes a flag, or says why not.
    pub fn set(name: &str, value: &str) -> Result<(), String> {
        match (name, value) {
            (ON_OUT_OF_MEMORY, "1" | "true") => HEAP_DUMP.lock().on_out_of_memory = true,
            (ON_OUT_OF_MEMORY, "0" | "false") => HEAP_DUMP.lock().on_out_of_memory = false,
            (ON_OUT_OF_MEMORY, _) => return Err(format!("flag '{name}' must be true or false")),
            (PATH, _) => HEAP_DUMP.lock().path = value.into(),
            (GZIP_LEVEL, _) => {
                let level = value.parse().ok().filter(|&level| level <= 9);
                HEAP_DUMP.lock().gzip_level = level.ok_or_else(|| format!("flag '{name}' must be from 0 to 9"))?;
            }
            _ if Flag::named(name).is_some() => return Err(format!("flag '{name}' cannot be changed")),
            _ => return Err(format!("flag '{name}' does not exist")),
        }
        Ok(())
    }
}

impl fmt::Display for Flag {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.setting {
            Setting::Switch(is_on) => write!(out, "-XX:{}{}", if *is_on { '+' } else { '-' }, self.name),
            Setting::Number(number) => write!(out, "-XX:{}={number}", self.name),
            Setting::Text(text) => write!(out, "-XX:{}={text}", self.name),
        }
    }
}

/// The flags for heap dumps as they are now.
pub(crate) fn heap_dump() -> HeapDumpOptions {
    HEAP_DUMP.lock().clone()
}
