//! What threads are doing at one instant: for stack traces, thread dumps and `ThreadMXBean`.

use hashbrown::HashMap;
use minijvm_classfile::Access;
use minijvm_heap::{Handle, Ref};
use minijvm_interpreter::sync::{self, Wait};
use minijvm_interpreter::{Thread, ThreadView};
use minijvm_loader::Class;

use super::live;
use super::object::{PARK_BLOCKER, STATUS};
use super::wait_times::WaitTimes;
use crate::fields::fields;
use crate::stack_trace::{self, Place};

const SYNCHRONIZER: &str = "java/util/concurrent/locks/AbstractOwnableSynchronizer";

fields! { "java/util/concurrent/locks/AbstractOwnableSynchronizer" { OWNER: Object = "exclusiveOwnerThread" } }

/// One live thread. The handles are the observer's, and its scope keeps the methods loaded.
pub(crate) struct Snapshot<'t> {
    pub(crate) object: Handle<'t>,
    pub(crate) status: i32,
    pub(crate) in_native: bool,
    pub(crate) places: Vec<Place>,
    pub(crate) wait: Wait<'t>,
    /// What it is waiting to lock, waiting on, or parked for.
    pub(crate) blocker: Option<Handle<'t>>,
    /// The thread that holds `blocker`.
    pub(crate) holder: Option<Handle<'t>>,
    /// The objects that it has locked, each with an index into `places`.
    pub(crate) locked: Vec<(usize, Handle<'t>)>,
    pub(crate) blocked_count: u64,
    pub(crate) waited_count: u64,
    pub(crate) wait_times: Option<WaitTimes>,
}

impl<'t> Snapshot<'t> {
    /// Of each of `objects` that is alive, all at the same instant.
    pub(crate) fn of_each(observer: &'t Thread, objects: &[Option<Handle<'t>>]) -> Vec<Option<Self>> {
        observer.stop_the_world(|threads| {
            let threads = by_id(threads);
            objects.iter().map(|&object| Snapshot::take(observer, &threads, object?)).collect()
        })
    }

    pub(crate) fn of(observer: &'t Thread, object: Handle<'t>) -> Option<Self> {
        Snapshot::of_each(observer, &[Some(object)]).pop()?
    }

    pub(crate) fn of_platform_threads(observer: &'t Thread) -> Vec<Self> {
        observer.stop_the_world(|threads| {
            let threads = by_id(threads);
            let objects = live::platform_threads(observer).into_iter();
            objects.filter_map(|object| Snapshot::take(observer, &threads, object)).collect()
        })
    }

    fn take(observer: &'t Thread, threads: &HashMap<u32, ThreadView>, object: Handle<'t>) -> Option<Self> {
        // A thread is alive from its start on, which is before it attaches.
        let Some(&thread) = threads.get(&live::find(object)?.id()) else { return Some(Snapshot::yet_to_run(object)) };
        let places = stack_trace::visible(thread);
        places.iter().for_each(|place| observer.mutator().keep_alive(place.method.class().owner()));
        let wait = keep(observer, thread.waiting());
        let (blocker, holder) = match wait {
            Wait::Monitor(lock) | Wait::Notification { object: lock, .. } => {
                (Some(lock), sync::owner_of(lock).and_then(|id| live::object_of(observer, id)))
            }
            Wait::Park { .. } => {
                let blocker = PARK_BLOCKER.object(observer, object);
                (blocker, blocker.and_then(|blocker| synchronizer_owner(observer, blocker)))
            }
            _ => (None, None),
        };
        let blocked_count = thread.monitor_waits();
        Some(Snapshot {
            object,
            status: STATUS.get(object),
            in_native: matches!(wait, Wait::None)
                && !thread.is_running()
                && places.first().is_some_and(|place| place.method.is_native()),
            locked: locked_objects(observer, thread),
            places,
            wait,
            blocker,
            // A thread that has just been given the lock has yet to notice.
            holder: holder.filter(|holder| !holder.same(object) || matches!(wait, Wait::Park { .. })),
            blocked_count,
            waited_count: thread.waits() - blocked_count,
            wait_times: live::wait_times_of(object).map(WaitTimes::until_now),
        })
    }

    fn yet_to_run(object: Handle<'t>) -> Self {
        Snapshot {
            object,
            status: STATUS.get(object),
            in_native: false,
            places: Vec::new(),
            wait: Wait::None,
            blocker: None,
            holder: None,
            locked: Vec::new(),
            blocked_count: 0,
            waited_count: 0,
            wait_times: live::wait_times_of(object),
        }
    }

    /// Every held lock of `java.util.concurrent`, with its holder. Only a search of the whole heap finds them.
    pub(crate) fn held_synchronizers(observer: &'t Thread) -> Vec<(Handle<'t>, Handle<'t>)> {
        let Some(class) = observer.registry().boot().find_loaded(SYNCHRONIZER) else { return Vec::new() };
        let owner = OWNER.token();
        let is_held = |object: Ref| Class::of(object).is_subtype_of(class) && owner.read(object).is_some();
        let held = observer.mutator().find_objects(is_held).into_iter();
        held.filter_map(|lock| Some((lock, OWNER.object(observer, lock)?))).collect()
    }
}

fn by_id<'a>(threads: &[ThreadView<'a>]) -> HashMap<u32, ThreadView<'a>> {
    threads.iter().map(|&thread| (thread.id(), thread)).collect()
}

/// A copy of a stopped thread's wait that lasts as long as the observer's handles.
fn keep<'t>(observer: &'t Thread, wait: Wait) -> Wait<'t> {
    let mutator = observer.mutator();
    match wait {
        Wait::None => Wait::None,
        Wait::Initialization(class) => {
            mutator.keep_alive(class.owner());
            Wait::Initialization(class)
        }
        Wait::Monitor(object) => Wait::Monitor(object.copy_to(mutator)),
        Wait::Notification { object, timed } => Wait::Notification { object: object.copy_to(mutator), timed },
        Wait::Park { timed } => Wait::Park { timed },
        Wait::Sleep => Wait::Sleep,
    }
}

/// Locks do not record who took them, so each is put down to the outermost frame that holds its object and could have:
/// that of a synchronized method, or of one with a catch-all handler, as a synchronized block has.
fn locked_objects<'t>(observer: &'t Thread, thread: ThreadView) -> Vec<(usize, Handle<'t>)> {
    let mut locked: Vec<(usize, Handle)> = Vec::new();
    for (depth, frame) in thread.frames().filter(|frame| !frame.method().is_hidden()).enumerate() {
        let (method, running) = (frame.method(), frame.declaration());
        let catches_all = || running.code().is_some_and(|code| code.handlers().any(|handler| handler.catch_type == 0));
        if method.access().contains(Access::SYNCHRONIZED) || catches_all() {
            let objects = frame.references(observer.mutator()).into_iter();
            for object in objects.filter(|&object| sync::owner_of(object) == Some(thread.id())) {
                locked.retain(|(_, inner)| !inner.same(object));
                locked.push((depth, object));
            }
        }
    }
    locked
}

fn synchronizer_owner<'t>(observer: &'t Thread, blocker: Handle) -> Option<Handle<'t>> {
    observer.registry().is_instance(blocker, SYNCHRONIZER).then(|| OWNER.object(observer, blocker))?
}
