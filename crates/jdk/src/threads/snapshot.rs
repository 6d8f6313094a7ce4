//! What threads are doing at one instant: for stack traces, thread dumps and `ThreadMXBean`.

use hashbrown::HashMap;
use minijvm_classfile::Access;
use minijvm_heap::{Handle, Ref};
use minijvm_interpreter::sync::{self, Wait};
use minijvm_interpreter::{Thread, ThreadView};
use minijvm_loader::Class;

use super::live;
use super::object::{PARK_BLOCKER, STATUS, is_mountable};
use super::subjects::{OWNER, SYNCHRONIZER, Subject, Unmounted, synchronizer_owner};
use super::virtual_state::State;
use super::wait_times::WaitTimes;
use crate::stack_trace::{self, Place};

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
    /// The objects that it has locked, each with an index into `places`. As in HotSpot, one that it waits on counts.
    pub(crate) locked: Vec<(usize, Handle<'t>)>,
    pub(crate) blocked_count: u64,
    pub(crate) waited_count: u64,
    pub(crate) wait_times: Option<WaitTimes>,
    /// The virtual thread that it carries, whose frames and wait are not its own.
    pub(crate) guest: Option<Box<Snapshot<'t>>>,
    /// What carries it, if it is a virtual thread.
    pub(crate) carrier: Option<Handle<'t>>,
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

    fn take(observer: &'t Thread, threads: &Views, object: Handle<'t>) -> Option<Self> {
        if is_mountable(object) {
            return Snapshot::of_virtual(observer, threads, object);
        }
        let own = Snapshot {
            status: STATUS.get(object),
            wait_times: live::wait_times_of(object).map(WaitTimes::until_now),
            ..Snapshot::with_no_frames(object)
        };
        // A thread is alive from its start on, which is before it attaches.
        let id = live::find(object)?.id();
        let Some(&thread) = threads.get(&id) else { return Some(own) };
        let blocked_count = thread.monitor_waits();
        let own = Snapshot { blocked_count, waited_count: thread.waits() - blocked_count, ..own };
        let Some(calls) = thread.carrier_calls() else { return Some(own.running_on(observer, threads, thread)) };
        // JDK 21 lets a virtual thread pass for its carrier while it calls the scheduler.
        let guest = thread.object().filter(|&guest| !guest.same(object)).map(|guest| guest.copy_to(observer.mutator()));
        let guest = guest.and_then(|guest| Snapshot::of_virtual(observer, threads, guest)).map(Box::new);
        let carrier = Subject { object: Some(object), calls, wait: Wait::None, lock_id: Some(id) };
        Some(Snapshot { guest, ..own.doing(observer, threads, carrier) })
    }

    fn of_virtual(observer: &'t Thread, threads: &Views, object: Handle<'t>) -> Option<Self> {
        let carries_it = |thread: &&ThreadView| {
            thread.carrier_calls().is_some() && thread.object().is_some_and(|it| it.same(object))
        };
        let mut snapshot = Snapshot::with_no_frames(object);
        if let Some(&thread) = threads.values().find(carries_it) {
            snapshot.carrier = thread.platform_object().map(|carrier| carrier.copy_to(observer.mutator()));
            snapshot = snapshot.running_on(observer, threads, thread);
        } else {
            snapshot = observer.mutator().hold_still(|still| match Unmounted::of(observer, still, object) {
                Some(unmounted) => snapshot.doing(observer, threads, unmounted.subject()),
                None => snapshot,
            });
        }
        let is_alive = is_mountable(object) && State::of(object) != Some(State::Terminated);
        is_alive.then(|| Snapshot { status: snapshot.wait.status() as i32, ..snapshot })
    }

    fn running_on(self, observer: &'t Thread, threads: &Views, thread: ThreadView) -> Self {
        let snapshot = self.doing(observer, threads, thread.into());
        let in_native = matches!(snapshot.wait, Wait::None)
            && !thread.is_running()
            && snapshot.places.first().is_some_and(|place| place.method.is_native());
        Snapshot { in_native, ..snapshot }
    }

    /// Adds the frames, the locks and the wait.
    fn doing(self, observer: &'t Thread, threads: &Views, subject: Subject) -> Self {
        let (object, places) = (self.object, stack_trace::visible(subject.calls));
        places.iter().for_each(|place| observer.mutator().keep_alive(place.method.class().owner()));
        let wait = keep(observer, subject.wait);
        let (blocker, holder) = match wait {
            Wait::Monitor(lock) | Wait::Notification { object: lock, .. } => {
                // A thread that has just been given the lock has yet to notice.
                let owner = sync::owner_of(lock).filter(|&id| Some(id) != subject.lock_id);
                (Some(lock), owner.and_then(|id| platform_holder(observer, threads, id)))
            }
            Wait::Park { .. } => (PARK_BLOCKER.object(observer, object), synchronizer_owner(observer, object)),
            _ => (None, None),
        };
        Snapshot { locked: locked_objects(observer, subject), places, wait, blocker, holder, ..self }
    }

    fn with_no_frames(object: Handle<'t>) -> Self {
        Snapshot {
            object,
            status: 0,
            in_native: false,
            places: Vec::new(),
            wait: Wait::None,
            blocker: None,
            holder: None,
            locked: Vec::new(),
            blocked_count: 0,
            waited_count: 0,
            wait_times: None,
            guest: None,
            carrier: None,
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

type Views<'a> = HashMap<u32, ThreadView<'a>>;

fn by_id<'a>(threads: &[ThreadView<'a>]) -> Views<'a> {
    threads.iter().map(|&thread| (thread.id(), thread)).collect()
}

/// The platform thread whose monitors have this owner, or that carries the virtual thread whose monitors do.
fn platform_holder<'t>(observer: &'t Thread, threads: &Views, owner: u32) -> Option<Handle<'t>> {
    let thread = threads.get(&owner).or_else(|| threads.values().find(|thread| thread.lock_id() == owner))?;
    thread.platform_object().map(|object| object.copy_to(observer.mutator()))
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
pub(crate) fn locked_objects<'t>(observer: &'t Thread, thread: Subject) -> Vec<(usize, Handle<'t>)> {
    let is_locked = |object: Handle| match thread.wait {
        Wait::Notification { object: awaited, .. } if awaited.same(object) => true,
        _ => thread.lock_id.is_some_and(|id| sync::owner_of(object) == Some(id)),
    };
    let mut locked: Vec<(usize, Handle)> = Vec::new();
    for (depth, frame) in thread.calls.frames().filter(|frame| !frame.method().is_hidden()).enumerate() {
        let (method, running) = (frame.method(), frame.declaration());
        let catches_all = || running.code().is_some_and(|code| code.handlers().any(|handler| handler.catch_type == 0));
        if method.access().contains(Access::SYNCHRONIZED) || catches_all() {
            let objects = frame.references(observer.mutator()).into_iter();
            for object in objects.filter(|&object| is_locked(object)) {
                locked.retain(|(_, inner)| !inner.same(object));
                locked.push((depth, object));
            }
        }
    }
    locked
}
