//! What every thread is doing, read while the world is stopped.

use minijvm_heap::Handle;
use minijvm_interpreter::sync::{self, Wait as VmWait};
use minijvm_interpreter::{Thread, ThreadView, initializing_thread};
use minijvm_loader::Class;

use super::waits::{Activity, Obstacle, ThreadState, Wait};
use super::workers::works_for;
use crate::report::Note;
use crate::vm::{bytecode, frames, objects};

/// Where the JDK's own threads rest until the collector or another thread gives them work.
const SERVICE_WAITS: [(&str, &str); 3] = [
    ("java/lang/ref/Reference", "waitForReferencePendingList"),
    ("java/lang/ref/ReferenceQueue", "remove"),
    ("java/lang/VirtualThread", "unblockVirtualThreads"),
];

/// Where pool workers wait for a task. They time out only to end.
const POOL_WAITS: [(&str, &str); 2] =
    [("java/util/concurrent/ThreadPoolExecutor", "getTask"), ("java/util/concurrent/ForkJoinPool", "awaitWork")];

/// What a thread waits for in these classes.
const UNOWNED_WAITS: [(&str, &str); 4] = [
    ("java/util/concurrent/ForkJoinTask", "a fork-join task"),
    ("java/util/concurrent/CompletableFuture", "a future"),
    ("java/util/concurrent/FutureTask", "a future"),
    ("java/util/concurrent/locks/ReentrantReadWriteLock", "the readers of a lock to leave"),
];

struct Snapshot<'a> {
    /// The thread that looks, and owns the handles.
    viewer: &'a Thread,
    threads: Vec<ThreadView<'a>>,
    timeouts: Timeouts,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Timeouts {
    /// A thread in a timed wait is going to run.
    Count,
    /// It waits like any other, and for its worker if it has one.
    Ignore,
}

pub(super) fn take(viewer: &Thread, timeouts: Timeouts) -> Vec<ThreadState> {
    let viewer = &*viewer.scope();
    viewer.stop_the_world(|threads| {
        // The order in which threads start is a race, and the same deadlock should read the same in every run.
        let mut threads = threads.to_vec();
        threads.sort_by_cached_key(|&thread| objects::thread_name(viewer, thread));
        let snapshot = Snapshot { viewer, threads, timeouts };
        let awaited = snapshot.threads.iter().filter_map(|thread| match thread.waiting() {
            VmWait::Initialization(class) => Some(class),
            _ => None,
        });
        let awaited: Vec<_> = awaited.collect();
        let state = |&thread: &ThreadView| ThreadState {
            name: objects::thread_name(viewer, thread),
            initializing: initializing(thread, &awaited),
            activity: snapshot.activity(thread),
            at: frames::user_place(thread),
            progress: (thread.id(), thread.waits()),
            has_timeout: matches!(
                thread.waiting(),
                VmWait::Notification { timed: true, .. } | VmWait::Park { timed: true }
            ),
        };
        snapshot.threads.iter().map(state).collect()
    })
}

/// A class that waits for its superclass has no frame yet, and is found only if another thread waits for it in turn.
fn initializing(thread: ThreadView, awaited: &[Class]) -> Vec<String> {
    let initializers = thread.frames().map(|frame| frame.method()).filter(|method| method.name() == "<clinit>");
    let mut classes: Vec<_> = initializers.map(|method| method.class()).collect();
    classes.reverse();
    for &class in awaited {
        if initializing_thread(class) == Some(thread.id()) && !classes.contains(&class) {
            classes.push(class);
        }
    }
    classes.into_iter().map(Class::java_name).collect()
}

impl Snapshot<'_> {
    fn activity(&self, thread: ThreadView) -> Activity {
        let waiting = |obstacle, owner| Activity::Waiting(Wait { obstacle, owner });
        let with_id = |id: Option<u32>| self.threads.iter().position(|thread| Some(thread.id()) == id);
        match thread.waiting() {
            VmWait::Initialization(class) => with_id(initializing_thread(class)).map_or(Activity::Live, |owner| {
                waiting(
                    Obstacle::Initialization { class: class.java_name(), purpose: purpose(thread, class) },
                    Some(owner),
                )
            }),
            VmWait::Monitor(object) => with_id(sync::owner_of(object))
                .map_or(Activity::Live, |owner| waiting(self.monitor(thread, object, owner), Some(owner))),
            wait if is_idle(thread, wait) => Activity::Idle,
            VmWait::Notification { object, timed } if !timed || self.timeouts == Timeouts::Ignore => {
                let joined = self.with_object(object).filter(|_| is_in(thread, objects::THREAD, "join"));
                let what = joined.map_or_else(|| unowned(thread), |joined| format!("{} to end", self.label(joined)));
                waiting(Obstacle::Other(what), joined.or_else(|| self.worker_of(thread).filter(|_| timed)))
            }
            VmWait::Park { timed } if !timed || self.timeouts == Timeouts::Ignore => {
                let owner = self.lock_owner(thread);
                let what =
                    owner.map_or_else(|| unowned(thread), |owner| format!("a lock held by {}", self.label(owner)));
                waiting(Obstacle::Other(what), owner.or_else(|| self.worker_of(thread).filter(|_| timed)))
            }
            VmWait::None | VmWait::Sleep | VmWait::Notification { .. } | VmWait::Park { .. } => Activity::Live,
        }
    }

    /// A loader locks itself while it loads a class, or if it is parallel capable, an object for that class's name.
    fn monitor(&self, thread: ThreadView, object: Handle, owner: usize) -> Obstacle {
        let held = format!("held by {}", self.label(owner));
        if let Some(loader) = objects::loader_name(self.viewer, object) {
            return Obstacle::Loader { what: format!("the lock of loader {loader}, {held}"), loader };
        }
        let loading = thread.frames().next().filter(|frame| frame.method().name().starts_with("loadClass"));
        let parameter = |index| loading?.object_parameter(self.viewer.mutator(), index);
        match parameter(0).and_then(|it| objects::loader_name(self.viewer, it)) {
            Some(loader) => {
                let name = parameter(1).filter(|&it| Class::of_handle(it).name() == "java/lang/String");
                let class = name.map_or("a class".to_owned(), |name| self.viewer.string(name));
                Obstacle::Loader { what: format!("the lock of loader {loader} for {class}, {held}"), loader }
            }
            None => {
                Obstacle::Other(format!("the monitor of {}, {held}", objects::describe_object(self.viewer, object)))
            }
        }
    }

    /// A thread that works for `thread`, and waits for a class that `thread` is initializing.
    fn worker_of(&self, thread: ThreadView) -> Option<usize> {
        let is_worker = |&other: &ThreadView| match other.waiting() {
            VmWait::Initialization(class) => {
                initializing_thread(class) == Some(thread.id()) && works_for(self.viewer, other, class, thread)
            }
            _ => false,
        };
        (self.timeouts == Timeouts::Ignore).then(|| self.threads.iter().position(is_worker))?
    }

    /// The thread that holds the `java.util.concurrent` lock on which `thread` is parked.
    fn lock_owner(&self, thread: ThreadView) -> Option<usize> {
        let lock = objects::object_field(self.viewer, thread.object()?, objects::THREAD, "parkBlocker")?;
        let holder = "java/util/concurrent/locks/AbstractOwnableSynchronizer";
        self.with_object(objects::object_field(self.viewer, lock, holder, "exclusiveOwnerThread")?)
    }

    fn with_object(&self, object: Handle) -> Option<usize> {
        self.threads.iter().position(|thread| thread.object().is_some_and(|it| it.same(object)))
    }

    fn label(&self, index: usize) -> String {
        format!("thread \"{}\"", objects::thread_name(self.viewer, self.threads[index]))
    }
}

/// Whether `thread` is in a method of the JDK, above any frame of the user's, whose class and name start like these.
fn is_in(thread: ThreadView, class: &str, name: &str) -> bool {
    let mut methods = thread.frames().map(|frame| frame.method()).take_while(|it| !frames::is_users(it.class()));
    methods.any(|method| method.class().name().starts_with(class) && method.name().starts_with(name))
}

fn is_idle(thread: ThreadView, wait: VmWait) -> bool {
    let is_in_any = |places: &[(&str, &str)]| places.iter().any(|(class, name)| is_in(thread, class, name));
    let awaits_task = match wait {
        // A scheduled pool times its wait when a task is due.
        VmWait::Park { timed } => !(timed && is_in(thread, "java/util/concurrent/ScheduledThreadPoolExecutor", "")),
        _ => false,
    };
    thread.frames().next().is_none()
        || (awaits_task && is_in_any(&POOL_WAITS))
        || (is_in_any(&SERVICE_WAITS) && frames::from_user(thread).next().is_none())
}

/// A wait that any thread might end.
fn unowned(thread: ThreadView) -> String {
    let call = frames::jdk_call(thread).map(|method| frames::short_name(method.class().name(), method.name()));
    let call = call.unwrap_or_default();
    let known = UNOWNED_WAITS.iter().find(|(class, _)| is_in(thread, class, ""));
    format!("{}, in {call}", known.map_or("a signal from another thread", |(_, what)| what))
}

/// What `thread` needs `class` for. A lambda's body is a static method of the class that it is written in.
fn purpose(thread: ThreadView, class: Class) -> Option<Note> {
    let frame = thread.frames().next()?;
    let caller = frame.declaration();
    let member = bytecode::static_member(&caller, frame.bci()?).filter(|member| member.class == class.name())?;
    let Some(method) = class.declared_method(member.name, member.descriptor) else {
        return Some(Note::new(format!("to use {}", frames::short_name(member.class, member.name)), &None));
    };
    let text = match member.name.starts_with("lambda$") {
        true => format!("to call a lambda body, which is a method of {}", class.java_name()),
        false => format!("to call {}", frames::short_name(member.class, member.name)),
    };
    Some(Note::new(text, &Some(frames::place(method.declaration(), Some(0)))))
}
