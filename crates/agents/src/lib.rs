//! What reaches into a running VM. Internal to minijvm: nothing here is a stable API.
//!
//! The `jdk` crate knows it only as an [`Extension`], which does nothing until a program or a tool asks.

mod attach;
mod commands;
mod heap_dump;
mod hprof;
mod instrument;
mod snapshot;

use minijvm_interpreter::{NativeFn, Result, Thread};
use minijvm_jdk::extension::{self, Extension, HeapDumpOptions};
use minijvm_jdk::typed_natives;
use minijvm_loader::{Definition, Loader, Method, Transformed};

pub use attach::Request;
pub use instrument::{BadAgent, prepare_agents};

/// The text for a tool, or why there is none.
type Reply = std::result::Result<String, String>;

/// Turns a pending exception into the reason for a failure.
fn caught<T>(thread: &Thread, result: Result<T>) -> std::result::Result<T, String> {
    result.map_err(|_| extension::take_exception_text(thread))
}

/// Offers this crate's services in the VM that is about to boot.
pub fn install() {
    extension::install(&Agents);
}

struct Agents;

impl Extension for Agents {
    fn find_native(&self, method: Method) -> Option<NativeFn> {
        let natives = match extension::current_name(&method.class()) {
            "sun/instrument/InstrumentationImpl" => instrument::NATIVES,
            "com/sun/management/internal/HotSpotDiagnostic" => heap_dump::NATIVES,
            "com/sun/management/internal/DiagnosticCommandImpl" => commands::bean::NATIVES,
            _ => return None,
        };
        typed_natives::find(natives, method)
    }

    fn wrapper_of(&self, native: Method) -> Option<Method> {
        instrument::wrapper_of(native)
    }

    fn transform(&self, thread: &Thread, loader: Loader, definition: &Definition) -> Option<Transformed> {
        instrument::on_load(thread, loader, definition)
    }

    fn started(&self, thread: &Thread) -> Result<()> {
        attach::started(thread);
        instrument::run_premains(thread);
        Ok(())
    }

    fn takes_quit_signal(&self, thread: &Thread) -> bool {
        attach::takes_quit_signal(thread)
    }

    fn dump_heap(&self, thread: &Thread, options: &HeapDumpOptions, say: &mut dyn FnMut(&str)) {
        heap_dump::dump_for_error(thread, options, say);
    }

    fn aborting(&self) {
        attach::close();
    }
}
