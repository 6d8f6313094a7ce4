//! What threads are doing at one instant: for stack traces, thread dumps and `ThreadMXBean`.

use minijvm_classfile::Access;
use minijvm_heap::Handle;
use minijvm_interpreter::Thread;
use minijvm_interpreter::sync::{self, Wait};
use minijvm_loader::Class;

use super::live;
use super::object::{PARK_BLOCKER, STATUS};
use crate::fields::fields;
use crate::stack_trace::{self, Place};

const SYNCHRONIZER: &str = "java/util/concurrent/locks/AbstractOwnableSynchronizer";

fields! { "java/util/concurrent/locks/AbstractOwnableSynchronizer" { OWNER = "exclusiveOwnerThread" } }

/// One live thread. The handles are the observer's, and its scope keeps the methods loaded.
pub(crate) struct Snapshot {
    pub(crate) object: Handle,
    pub(crate) status: i32,
    pub(crate) in_native: bool,
    pub(crate) places: Vec<Place>,
    /// The object of a wait may not be read from here: it is `blocker`.
    pub(crate) wait: Wait,
    /// What it is waiting to lock, waiting on, or parked for.
    pub(crate) blocker: Option<Handle>,
    /// The thread that holds `blocker`.
    pub(crate) holder: Option<Handle>,
    /// The objects that it has locked, each with an index into `places`.
    pub(crate) locked: Vec<(usize, Handle)>,
    pub(crate) blocked_count: u64,
    pub(crate) waited_count: u64,
}

impl Snapshot {
    /// Of each of `objects` that is alive, all at the same instant.
    pub(crate) fn of_each(observer: &Thread, objects: &[Option<Handle>]) -> Vec<Option<Snapshot>> {
        observer.mutator().stop_the_world(|| objects.iter().map(|&object| Snapshot::take(observer, object?)).collect())
    }

    pub(crate) fn of(observer: &Thread, object: Handle) -> Option<Snapshot> {
        observer.mutator().stop_the_world(|| Snapshot::take(observer, object))
    }

    pub(crate) fn of_platform_threads(observer: &Thread) -> Vec<Snapshot> {
        let take = |object| Snapshot::take(observer, object);
        observer.mutator().stop_the_world(|| live::platform_threads(observer).into_iter().filter_map(take).collect())
    }

    fn take(observer: &Thread, object: Handle) -> Option<Snapshot> {
        let thread = live::find(object)?;
        let places = stack_trace::visible(&thread);
        places.iter().for_each(|place| observer.mutator().keep_alive(place.method.class().owner()));
        let wait = thread.sync.waiting();
        let (blocker, holder) = match wait {
            Wait::Monitor(lock) | Wait::Notification { object: lock, .. } => {
                let holder = sync::owner_of(lock.raw()).and_then(|id| live::object_of(observer, id));
                (Some(observer.mutator().handle(lock.raw())), holder)
            }
            Wait::Park { .. } => {
                let blocker = PARK_BLOCKER.object(observer, object);
                (blocker, blocker.and_then(|blocker| synchronizer_owner(observer, blocker)))
            }
            Wait::Initialization(class) => {
                observer.mutator().keep_alive(class.owner());
                (None, None)
            }
            _ => (None, None),
        };
        let blocked_count = thread.sync.monitor_waits();
        Some(Snapshot {
            object,
            status: STATUS.get(object),
            in_native: matches!(wait, Wait::None)
                && !thread.mutator().is_running()
                && places.first().is_some_and(|place| place.method.is_native()),
            locked: locked_objects(observer, &thread),
            places,
            wait,
            blocker,
            // A thread that has just been given the lock has yet to notice.
            holder: holder.filter(|holder| !holder.same(object) || matches!(wait, Wait::Park { .. })),
            blocked_count,
            waited_count: thread.sync.waits() - blocked_count,
        })
    }

    /// Every held lock of `java.util.concurrent`, with its holder. Only a search of the whole heap finds them.
    pub(crate) fn held_synchronizers(observer: &Thread) -> Vec<(Handle, Handle)> {
        let Some(class) = observer.registry().boot().find_loaded(SYNCHRONIZER) else { return Vec::new() };
        let is_held = |object| Class::of(object).is_subtype_of(class) && object.get_ref(OWNER.offset()).is_some();
        let held = observer.mutator().find_objects(is_held).into_iter();
        held.filter_map(|lock| Some((lock, OWNER.object(observer, lock)?))).collect()
    }
}

/// Locks do not record who took them, so each is put down to the outermost frame that holds its object and could have:
/// that of a synchronized method, or of one with a catch-all handler, as a synchronized block has.
fn locked_objects(observer: &Thread, thread: &Thread) -> Vec<(usize, Handle)> {
    let mut locked: Vec<(usize, Handle)> = Vec::new();
    for (depth, frame) in thread.frames().filter(|frame| !frame.method().is_hidden()).enumerate() {
        let method = frame.method();
        let catches_all = || method.code().is_some_and(|code| code.handlers().any(|handler| handler.catch_type == 0));
        if method.access().contains(Access::SYNCHRONIZED) || catches_all() {
            for object in frame.references().into_iter().filter(|&object| sync::owner_of(object) == Some(thread.id())) {
                locked.retain(|(_, inner)| inner.raw() != object);
                locked.push((depth, observer.mutator().handle(object)));
            }
        }
    }
    locked
}

fn synchronizer_owner(observer: &Thread, blocker: Handle) -> Option<Handle> {
    observer.registry().is_instance(blocker, SYNCHRONIZER).then(|| OWNER.object(observer, blocker))?
}
