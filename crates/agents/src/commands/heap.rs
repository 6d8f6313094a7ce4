//! The commands that look at the heap.

use std::cmp::Reverse;

use hashbrown::HashMap;
use minijvm_heap::{Usage, statistics};
use minijvm_interpreter::Thread;
use minijvm_jdk::extension::module_label;
use minijvm_loader::Class;

use crate::heap_dump::HeapDump;
use crate::snapshot::{Objects, Snapshot};

#[derive(Clone, Copy, Default)]
struct Tally {
    instances: usize,
    bytes: usize,
}

/// The number and the size of each class's instances, largest first.
pub(crate) fn histogram(thread: &Thread, objects: Objects) -> String {
    let mut rows: Vec<_> = Snapshot::take(thread, objects, |heap| {
        let mut tallies = HashMap::<Class, Tally>::new();
        // What the collection left is old. A young object was made since, and may be garbage already.
        for object in heap.objects().filter(|object| objects == Objects::All || !object.is_young()) {
            let tally = tallies.entry(Class::of(object)).or_default();
            tally.instances += 1;
            tally.bytes += object.size();
        }
        tallies.into_iter().map(|(class, tally)| (name_with_module(class), tally)).collect()
    });
    rows.sort_by_cached_key(|(name, tally)| (Reverse(tally.bytes), name.clone()));

    let mut text = format!(" num     #instances         #bytes  class name (module)\n{:-<55}\n", "");
    let mut total = Tally::default();
    for (rank, (name, Tally { instances, bytes })) in (1..).zip(rows) {
        text += &format!("{rank:4}: {instances:13}  {bytes:13}  {}\n", name.escape_debug());
        total.instances += instances;
        total.bytes += bytes;
    }
    text + &format!("Total {:13}  {:13}\n", total.instances, total.bytes)
}

fn name_with_module(class: Class) -> String {
    class.java_name() + &module_label(class).map(|module| format!(" ({module})")).unwrap_or_default()
}

/// `level` is that of the compression, as the user typed it.
pub(crate) fn dump(thread: &Thread, path: &str, objects: Objects, level: Option<&str>, overwrite: bool) -> String {
    let gzip_level = match level.map(str::parse) {
        None => 0,
        Some(Ok(level @ 1..=9)) => level,
        Some(_) => return format!("Compression level out of range (1-9): {}\n", level.unwrap_or_default()),
    };
    HeapDump { path: path.into(), objects, gzip_level, overwrite }.write_for_tool(thread)
}

/// The generations have the names of HotSpot's serial collector's.
pub(super) fn info() -> String {
    let heap = statistics();
    let line =
        |name, usage: Usage| format!(" {name:20} total {}K, used {}K\n", usage.committed >> 10, usage.used >> 10);
    let metadata = format!(" {:20} used {}K\n", "Metaspace", heap.metadata.used >> 10);
    [line("def new generation", heap.young), line("tenured generation", heap.old), metadata].concat()
}
