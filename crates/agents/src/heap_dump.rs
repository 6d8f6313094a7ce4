//! The file of a heap dump, and what is said about it, whoever asks: a tool, the program, or a full heap.

use std::fs::{File, OpenOptions};
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::PathBuf;
use std::process;
use std::time::Instant;

use flate2::Compression;
use flate2::write::GzEncoder;
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread};
use minijvm_jdk::extension::{HeapDumpOptions, with_process_id};
use minijvm_jdk::typed_natives::{Natives, natives};
use minijvm_sys::encoding;

use crate::hprof;
use crate::snapshot::{Objects, Snapshot};

pub(crate) const NATIVES: Natives = natives! {
    instance "dumpHeap0" "(Ljava/lang/String;Z)V" => dump_for_program,
};

pub(crate) struct HeapDump {
    pub(crate) path: PathBuf,
    pub(crate) objects: Objects,
    /// From 1 to 9, or 0 for no compression.
    pub(crate) gzip_level: u32,
    pub(crate) overwrite: bool,
}

impl HeapDump {
    /// Writes it, and tells of its progress in HotSpot's words.
    pub(crate) fn write(&self, thread: &Thread, say: &mut dyn FnMut(&str)) -> io::Result<()> {
        let (name, start) = (encoding::decode(&self.path), Instant::now());
        say(&format!("Dumping heap to {name} ..."));
        let file = match thread.mutator().blocked(|| self.create()) {
            Ok(file) => file,
            Err(error) => {
                say(&format!("Unable to create {name}: {}", reason(&error)));
                return Err(error);
            }
        };
        match self.fill(thread, &file) {
            Ok(warnings) => warnings.iter().for_each(|warning| say(&format!("Warning: {warning}"))),
            Err(error) => {
                say(&format!("Dump file is incomplete: {}", reason(&error)));
                return Err(error);
            }
        }
        let (size, seconds) = (file.metadata()?.len(), start.elapsed().as_secs_f64());
        say(&format!("Heap dump file created [{size} bytes in {seconds:.3} secs]"));
        Ok(())
    }

    /// The reply to a tool. As in HotSpot, a file that cannot be written is no failure of the request.
    pub(crate) fn write_for_tool(&self, thread: &Thread) -> String {
        let mut reply = String::new();
        _ = self.write(thread, &mut |line| reply.extend([line, "\n"]));
        reply
    }

    /// A heap holds secrets, so only the user may read it.
    fn create(&self) -> io::Result<File> {
        let mut options = OpenOptions::new();
        options.write(true).create(true).truncate(true).create_new(!self.overwrite).mode(0o600).open(&self.path)
    }

    fn fill(&self, thread: &Thread, mut file: &File) -> io::Result<Vec<String>> {
        Snapshot::take(thread, self.objects, |heap| {
            if self.gzip_level == 0 {
                return hprof::write(&mut file, heap);
            }
            let mut compressed = GzEncoder::new(file, Compression::new(self.gzip_level));
            let warnings = hprof::write(&mut compressed, heap)?;
            compressed.finish().map(|_| warnings)
        })
    }
}

/// The system's words for an error, less the number that Rust adds.
pub(crate) fn reason(error: &io::Error) -> String {
    error.to_string().split(" (os error").next().unwrap_or_default().into()
}

/// A full heap has just been collected, so this doesn't collect again.
pub(crate) fn dump_for_error(thread: &Thread, options: &HeapDumpOptions, say: &mut dyn FnMut(&str)) {
    let mut path = PathBuf::from(encoding::encode(&with_process_id(&options.path)));
    if options.path.is_empty() || path.is_dir() {
        path.push(format!("java_pid{}.hprof{}", process::id(), if options.gzip_level == 0 { "" } else { ".gz" }));
    }
    _ = HeapDump { path, objects: Objects::All, gzip_level: options.gzip_level, overwrite: false }.write(thread, say);
}

fn dump_for_program(thread: &Thread, _this: Handle, path: String, live: bool) -> Result<()> {
    let (path, objects) = (encoding::encode(&path).into(), Objects::all_if(!live));
    let written = HeapDump { path, objects, gzip_level: 0, overwrite: false }.write(thread, &mut |_| {});
    written.map_err(|error| thread.throw("java/io/IOException", &reason(&error)))
}
