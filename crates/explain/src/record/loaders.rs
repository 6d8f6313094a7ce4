//! What `--loaders` adds to a recording.

use minijvm_interpreter::{Args, Thread};
use minijvm_loader::Method;

use super::Recorder;
use crate::journal::Delegation;
use crate::report::loading::Loading;

impl Recorder {
    pub(super) fn watches_for_loaders(&self, method: Method) -> bool {
        self.settings.loaders && delegation_step(method).is_some()
    }

    pub(super) fn entered_for_loaders(&self, thread: &Thread, method: Method, arguments: Args) {
        let Some(step) = delegation_step(method) else { return };
        let arguments = arguments.values();
        self.with_state(thread, |thread, state| {
            let name_index = usize::from(!method.is_static());
            let Some(name) = arguments[name_index].object() else { return };
            let is_bootstrap = method.name() == "findBootstrapClassOrNull";
            let loader = state.loader(thread, if is_bootstrap { None } else { arguments[0].object() });
            let depth = thread.frames().filter(|frame| delegation_step(frame.method()).is_some()).count();
            let id = state.thread();
            state.journal.ask(id, depth, thread.string(name), Delegation { loader, method: step });
        });
    }

    /// The loaders' part of the report. The caller must not hold the state's lock.
    pub(super) fn loading(&self, _thread: &Thread) -> Option<Loading> {
        self.settings.loaders.then(|| self.state.lock().journal.loading(self.settings.all))
    }
}

/// Which of the two public steps of delegation `method` is. The JDK's own loaders take them under other names.
fn delegation_step(method: Method) -> Option<&'static str> {
    let is_jdks = method.class().is_trusted();
    let step = match method.name() {
        "loadClass" if !method.is_static() => "loadClass",
        "findClass" if !method.is_static() => "findClass",
        "loadClassOrNull" | "findBootstrapClassOrNull" if is_jdks => "loadClass",
        "findClassOnClassPathOrNull" if is_jdks => "findClass",
        _ => return None,
    };
    let takes_name = method.descriptor().starts_with("(Ljava/lang/String;");
    (takes_name && method.class().ancestry().any(|class| class.name() == "java/lang/ClassLoader")).then_some(step)
}
