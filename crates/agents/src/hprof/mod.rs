//! Writes the heap in HPROF 1.0.2, the format of HotSpot's heap dumps.
//!
//! A file has four parts, in the order that readers expect: names, the list of classes, stack traces, and the heap in
//! segments. The first three grow with the classes and frames, and are made in memory. Objects are written as they come.

mod classes;
mod format;
mod names;
mod objects;
mod roots;
mod segments;

use std::io::{self, Write};
use std::time::UNIX_EPOCH;

use crate::snapshot::Snapshot;
use classes::Classes;
use format::{ID_SIZE, MAGIC, Put};
use names::Names;
use segments::Segments;

/// Returns warnings of what the format cannot hold.
pub(crate) fn write(file: &mut dyn Write, heap: Snapshot) -> io::Result<Vec<String>> {
    let (classes, mut names) = (Classes::find(heap), Names::default());
    let class_list = classes.records(&mut names);
    let class_items: Vec<_> = classes.entries.iter().map(|entry| classes.item(entry, heap, &mut names)).collect();
    let stacks = roots::stack_records(heap, &classes, &mut names)?;

    let now = UNIX_EPOCH.elapsed().unwrap_or_default();
    file.write_all(Vec::new().slice(MAGIC).u32(ID_SIZE as u32).u64(now.as_millis() as u64))?;
    for records in [names.records, class_list, stacks] {
        file.write_all(&records)?;
    }

    let mut segments = Segments::new(file);
    for item in class_items {
        segments.next()?.slice(&item);
    }
    let warnings = objects::write(&mut segments, heap, &classes)?;
    roots::write(&mut segments, heap, &classes)?;
    segments.finish()?;
    Ok(warnings)
}
