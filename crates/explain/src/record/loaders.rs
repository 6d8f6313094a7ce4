//! What `--loaders` adds to a recording: who is asked for a class, which loaders are closed, and when to look for leaks.
//!
//! The time to look is the start of the shutdown. After it, the JDK has dropped its shutdown hooks, and a server has
//! stopped the loaders that were still in use. If `main` is the last thread to end, the shutdown starts just before
//! that, since an ending thread drops its thread locals.

use std::collections::BTreeMap;

use minijvm_heap::{Handle, Weak};
use minijvm_interpreter::{Args, Thread};
use minijvm_loader::Method;

use super::Recorder;
use super::identities::State;
use crate::journal::{Delegation, LoaderId};
use crate::leaks;
use crate::report::Place;
use crate::report::loading::{Leak, Leaks, Loading};
use crate::vm::delegation::{delegation_step, is_loaders, request};
use crate::vm::{frames, objects};

#[derive(Default)]
pub(super) struct Lifecycles {
    /// The loaders that were closed, and not started again.
    closed: BTreeMap<LoaderId, Closing>,
    /// What was found as `main` ended, unless the program has gone on since.
    at_end_of_main: Option<Leaks>,
    at_shutdown: Option<Leaks>,
}

/// The first call that ended a loader's life.
struct Closing {
    loader: Weak,
    method: String,
    at: Option<Place>,
}

/// A call that `--loaders` watches.
enum Call {
    Delegation(&'static str),
    Close,
    Start,
    EndOfThread,
    /// The last thread that is no daemon has ended.
    Shutdown,
    /// `System.exit`, `Runtime.halt` or a signal.
    Exit,
}

impl Call {
    fn of(method: Method) -> Option<Call> {
        let is_lifecycle = || !method.is_static() && method.descriptor().starts_with("()") && is_loaders(method);
        match (method.class().name(), method.name()) {
            (objects::THREAD, "exit") => Some(Call::EndOfThread),
            ("java/lang/Shutdown", "shutdown") => Some(Call::Shutdown),
            ("java/lang/Shutdown", "exit" | "halt") => Some(Call::Exit),
            (_, "close" | "stop" | "destroy" | "dispose") if is_lifecycle() => Some(Call::Close),
            (_, "start") if is_lifecycle() => Some(Call::Start),
            _ => delegation_step(method).map(Call::Delegation),
        }
    }
}

impl Recorder {
    pub(super) fn watches_for_loaders(&self, method: Method) -> bool {
        self.settings.loaders && Call::of(method).is_some()
    }

    pub(super) fn entered_for_loaders(&self, thread: &Thread, method: Method, arguments: Args) {
        let Some(call) = Call::of(method) else { return };
        let receiver = || arguments.values()[0].object();
        match call {
            Call::Delegation(step) => {
                self.with_state(thread, |thread, state| ask(thread, state, method, step, arguments))
            }
            Call::Close => self.with_state(thread, |thread, state| close(thread, state, method, receiver())),
            Call::Start => self.with_state(thread, |thread, state| {
                let loader = state.loader(thread, receiver());
                state.lifecycles.closed.remove(&loader);
            }),
            Call::EndOfThread => self.end_thread(thread),
            Call::Shutdown => {
                let earlier = self.state.lock().lifecycles.at_end_of_main.take();
                self.start_shutdown(thread, earlier);
            }
            Call::Exit => self.start_shutdown(thread, None),
        }
    }

    fn end_thread(&self, thread: &Thread) {
        let mut state = self.state.lock();
        if Some(state.thread(thread)) == state.main_thread {
            drop(state);
            let found = self.find_leaks(thread);
            self.state.lock().lifecycles.at_end_of_main = Some(found);
        } else if !is_daemon(&thread.scope()) {
            state.lifecycles.at_end_of_main = None;
        }
    }

    fn start_shutdown(&self, thread: &Thread, found: Option<Leaks>) {
        let is_first = self.state.lock().lifecycles.at_shutdown.is_none();
        if is_first {
            let found = found.unwrap_or_else(|| self.find_leaks(thread));
            self.state.lock().lifecycles.at_shutdown.get_or_insert(found);
        }
    }

    /// The closed loaders that are reachable now. The caller must not hold the state's lock.
    fn find_leaks(&self, thread: &Thread) -> Leaks {
        thread.stop_the_world(|threads| {
            let state = self.state.lock();
            let closed = &state.lifecycles.closed;
            let loaders: Vec<_> = closed.values().map(|closing| &closing.loader).collect();
            let paths = leaks::shortest_paths(thread, threads, &loaders);
            let sources = state.journal.loader_sources();
            let reachable = closed.iter().zip(paths).filter_map(|((id, closing), path)| {
                Some(Leak {
                    path: path?,
                    loader: state.journal.loader_name(*id),
                    source: sources.get(id).map(|source| source.to_string()),
                    closed_by: closing.method.clone(),
                    closed_at: closing.at.clone(),
                })
            });
            Leaks { closed_loaders: closed.len(), reachable: reachable.collect() }
        })
    }

    /// The loaders' part of the report. The caller must not hold the state's lock.
    pub(super) fn loading(&self, thread: &Thread) -> Option<Loading> {
        if !self.settings.loaders {
            return None;
        }
        let state = self.state.lock();
        let loading = state.journal.loading(self.settings.all);
        let found = state.lifecycles.at_shutdown.as_ref().or(state.lifecycles.at_end_of_main.as_ref()).cloned();
        drop(state);
        Some(Loading { leaks: found.unwrap_or_else(|| self.find_leaks(thread)), ..loading })
    }
}

fn ask(thread: &Thread, state: &mut State, method: Method, step: &'static str, arguments: Args) {
    let Some((loader, name)) = request(method, arguments) else { return };
    let loader = state.loader(thread, loader);
    let depth = thread.frames().filter(|frame| delegation_step(frame.method()).is_some()).count();
    let id = state.thread(thread);
    state.journal.ask(id, depth, thread.string(name), Delegation { loader, method: step });
}

fn close(thread: &Thread, state: &mut State, method: Method, loader: Option<Handle>) {
    let Some(object) = loader else { return };
    let loader = state.loader(thread, loader);
    let caller = thread.frames().skip(1).find(|frame| frames::is_written_by_user(frame.method()));
    state.lifecycles.at_end_of_main = None;
    state.lifecycles.closed.entry(loader).or_insert_with(|| Closing {
        loader: Weak::new(object),
        method: method.name().to_owned(),
        at: caller.map(frames::frame_place),
    });
}

/// Later JDKs keep the flag in a holder, which a virtual thread lacks: it is always a daemon.
fn is_daemon(thread: &Thread) -> bool {
    let flag = thread.object().and_then(|object| {
        objects::field(thread, object, objects::THREAD, "daemon").or_else(|| {
            let holder = objects::object_field(thread, object, objects::THREAD, "holder")?;
            objects::field(thread, holder, "java/lang/Thread$FieldHolder", "daemon")
        })
    });
    flag.is_none_or(|flag| flag.boolean())
}
