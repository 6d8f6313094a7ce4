//! What every thread is doing, read while the world is stopped.

use minijvm_heap::Handle;
use minijvm_interpreter::sync::{self, Wait as VmWait};
use minijvm_interpreter::{Thread, ThreadView, initializing_thread};
use minijvm_jdk::subjects::{Subject, awaited_unmounted, synchronizer_owner};
use minijvm_loader::Class;

use super::waits::{Activity, Obstacle, ThreadState, Wait};
use super::workers::works_for;
use crate::report::Note;
use crate::vm::{bytecode, frames, objects};

const VIRTUAL_THREAD: &str = "java/lang/VirtualThread";

/// Where the JDK's own threads rest until the collector or another thread gives them work.
const SERVICE_WAITS: [(&str, &str); 3] = [
    ("java/lang/ref/Reference", "waitForReferencePendingList"),
    ("java/lang/ref/ReferenceQueue", "remove"),
    (VIRTUAL_THREAD, "unblockVirtualThreads"),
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

const EXECUTORS: [&str; 2] = ["java/util/concurrent/ExecutorService", "java/util/concurrent/ThreadPerTaskExecutor"];

/// The class of the threads that the JDK's scheduler runs virtual threads on.
const CARRIER: &str = "jdk/internal/misc/CarrierThread";
/// A look takes time with the square of the threads, so it follows locks to no more than this many unmounted ones.
const MOST_UNMOUNTED: usize = 1000;

struct Snapshot<'a> {
    /// The thread that looks, and owns the handles.
    viewer: &'a Thread,
    /// A carrier is there as the virtual thread that it runs.
    threads: Vec<Member<'a>>,
    timeouts: Timeouts,
}

#[derive(Clone, Copy)]
struct Member<'a> {
    subject: Subject<'a>,
    /// What runs it, unless it is an unmounted virtual thread.
    view: Option<ThreadView<'a>>,
    progress: (u32, u64),
}

impl Member<'_> {
    fn is_initializing(self, class: Class) -> bool {
        self.view.is_some_and(|view| initializing_thread(class) == Some(view.id()))
    }

    fn awaited_class(self) -> Option<Class> {
        if let VmWait::Initialization(class) = self.subject.wait { Some(class) } else { None }
    }

    fn is_on_a_carrier(self) -> bool {
        self.view.and_then(ThreadView::platform_object).is_some_and(|it| Class::of_handle(it).name() == CARRIER)
    }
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
        viewer.mutator().hold_still(|still| {
            let unmounted = awaited_unmounted(viewer, still, threads, MOST_UNMOUNTED);
            let running =
                |&view: &_| Member { subject: Subject::from(view), view: Some(view), progress: progress(view) };
            let mut threads: Vec<_> = threads.iter().map(running).collect();
            threads.extend(unmounted.iter().map(|it| Member {
                subject: it.subject(),
                view: None,
                progress: (0, it.stamp),
            }));
            // The order in which threads start is a race, and the same deadlock should read the same in every run.
            threads.sort_by_cached_key(|thread| objects::thread_name(viewer, thread.subject));
            Snapshot { viewer, threads, timeouts }.states()
        })
    })
}

fn progress(thread: ThreadView) -> (u32, u64) {
    (thread.id(), thread.waits())
}

/// A class that waits for its superclass has no frame yet, and is found only if another thread waits for it in turn.
fn initializing(thread: Member, awaited: &[Class]) -> Vec<String> {
    let methods = thread.subject.calls.frames().map(|frame| frame.method());
    let mut classes: Vec<_> =
        methods.filter(|method| method.name() == "<clinit>").map(|method| method.class()).collect();
    classes.reverse();
    for &class in awaited {
        if thread.is_initializing(class) && !classes.contains(&class) {
            classes.push(class);
        }
    }
    classes.into_iter().map(Class::java_name).collect()
}

impl Snapshot<'_> {
    fn states(&self) -> Vec<ThreadState> {
        let awaited: Vec<_> = self.threads.iter().filter_map(|thread| thread.awaited_class()).collect();
        let starving = self.waiter_that_starves_carriers();
        let is_out_of_carriers = starving.is_some_and(|waiter| !self.can_add_carrier(self.threads[waiter]));
        let state = |&thread: &Member| ThreadState {
            name: objects::thread_name(self.viewer, thread.subject),
            initializing: initializing(thread, &awaited),
            activity: self.activity(thread, starving),
            at: frames::user_place(thread.subject.calls),
            progress: thread.progress,
            has_timeout: has_timeout(thread.subject),
            starves_carriers: is_out_of_carriers && thread.is_on_a_carrier(),
        };
        self.threads.iter().map(state).collect()
    }

    /// A virtual thread cannot leave its carrier while it initializes a class, or waits for another to. If each carrier
    /// is pinned so for one class, this is the first of those that wait.
    fn waiter_that_starves_carriers(&self) -> Option<usize> {
        let first = self.threads.iter().position(|it| it.is_on_a_carrier() && it.awaited_class().is_some())?;
        let class = self.threads[first].awaited_class()?;
        let mut carriers = self.threads.iter().filter(|thread| thread.is_on_a_carrier());
        carriers.all(|thread| thread.awaited_class() == Some(class) || thread.is_initializing(class)).then_some(first)
    }

    /// Whether the scheduler of the mounted thread `member` has started fewer carriers than it may.
    fn can_add_carrier(&self, member: Member) -> bool {
        let parallelism = member.view.and_then(ThreadView::platform_object).and_then(|carrier| {
            let pool = objects::object_field(self.viewer, carrier, "java/util/concurrent/ForkJoinWorkerThread", "pool");
            objects::field(self.viewer, pool?, "java/util/concurrent/ForkJoinPool", "parallelism")
        });
        let carriers = self.threads.iter().filter(|thread| thread.is_on_a_carrier()).count();
        parallelism.is_some_and(|most| (carriers as u64) < most.bits())
    }

    fn activity(&self, member: Member, starving: Option<usize>) -> Activity {
        let (thread, waiting) = (member.subject, |obstacle, owner| Activity::Waiting(Wait { obstacle, owner }));
        let position = |is_it: &dyn Fn(&Member) -> bool| self.threads.iter().position(is_it);
        match thread.wait {
            VmWait::Initialization(class) => {
                position(&|it| it.is_initializing(class)).map_or(Activity::Live, |owner| {
                    waiting(
                        Obstacle::Initialization { class: class.java_name(), purpose: purpose(thread, class) },
                        Some(owner),
                    )
                })
            }
            VmWait::Monitor(object) => sync::owner_of(object)
                .and_then(|id| position(&|it| it.subject.lock_id == Some(id)))
                .map_or(Activity::Live, |owner| waiting(self.monitor(thread, object, owner), Some(owner))),
            VmWait::None if member.view.is_none() && starving.is_some() => {
                waiting(Obstacle::Other("a carrier thread".to_owned()), starving)
            }
            wait if is_idle(thread, wait) => Activity::Idle,
            VmWait::Notification { object, timed } if !timed || self.timeouts == Timeouts::Ignore => {
                let joined = self.with_object(object).filter(|_| is_in(thread, objects::THREAD, "join"));
                let what = joined.map_or_else(|| unowned(thread), |joined| format!("{} to end", self.label(joined)));
                waiting(Obstacle::Other(what), joined.or_else(|| self.worker_of(member).filter(|_| timed)))
            }
            VmWait::Park { timed } if !has_timeout(thread) || self.timeouts == Timeouts::Ignore => {
                if let Some(joined) = self.joined_virtual_thread(thread) {
                    return waiting(Obstacle::Other(format!("{} to end", self.label(joined))), Some(joined));
                }
                let owner = self.lock_owner(thread);
                let what =
                    owner.map_or_else(|| unowned(thread), |owner| format!("a lock held by {}", self.label(owner)));
                waiting(Obstacle::Other(what), owner.or_else(|| self.worker_of(member).filter(|_| timed)))
            }
            VmWait::None | VmWait::Sleep | VmWait::Notification { .. } | VmWait::Park { .. } => Activity::Live,
        }
    }

    /// A loader locks itself while it loads a class, or if it is parallel capable, an object for that class's name.
    fn monitor(&self, thread: Subject, object: Handle, owner: usize) -> Obstacle {
        let held = format!("held by {}", self.label(owner));
        if let Some(loader) = objects::loader_name(self.viewer, object) {
            return Obstacle::Loader { what: format!("the lock of loader {loader}, {held}"), loader };
        }
        let loading = thread.calls.frames().next().filter(|frame| frame.method().name().starts_with("loadClass"));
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
    fn worker_of(&self, thread: Member) -> Option<usize> {
        let is_worker = |other: &Member| {
            let awaited = other.awaited_class().filter(|&class| thread.is_initializing(class));
            awaited.is_some_and(|class| works_for(self.viewer, other.subject, class, thread.subject))
        };
        if self.timeouts == Timeouts::Ignore { self.threads.iter().position(is_worker) } else { None }
    }

    /// The thread that holds the `java.util.concurrent` lock on which `thread` is parked.
    fn lock_owner(&self, thread: Subject) -> Option<usize> {
        self.with_object(synchronizer_owner(self.viewer, thread.object?)?)
    }

    /// The virtual thread that `thread` is joining. That is a wait for a latch, which the joined thread has in a field.
    fn joined_virtual_thread(&self, thread: Subject) -> Option<usize> {
        if !is_in(thread, VIRTUAL_THREAD, "joinNanos") {
            return None;
        }
        let viewer = &*self.viewer.scope();
        let blocker = objects::object_field(viewer, thread.object?, objects::THREAD, "parkBlocker")?;
        self.threads.iter().position(|other| {
            let latch =
                other.subject.object.and_then(|it| objects::object_field(viewer, it, VIRTUAL_THREAD, "termination"));
            let sync =
                latch.and_then(|it| objects::object_field(viewer, it, "java/util/concurrent/CountDownLatch", "sync"));
            sync.is_some_and(|sync| sync.same(blocker))
        })
    }

    fn with_object(&self, object: Handle) -> Option<usize> {
        self.threads.iter().position(|thread| thread.subject.object.is_some_and(|it| it.same(object)))
    }

    fn label(&self, index: usize) -> String {
        format!("thread \"{}\"", objects::thread_name(self.viewer, self.threads[index].subject))
    }
}

/// Whether `thread` is in a method of the JDK, above any frame of the user's, whose class and name start like these.
fn is_in(thread: Subject, class: &str, name: &str) -> bool {
    let mut methods = thread.calls.frames().map(|frame| frame.method()).take_while(|it| !frames::is_users(it.class()));
    methods.any(|method| method.class().name().starts_with(class) && method.name().starts_with(name))
}

/// An executor's `close` waits for the tasks a day at a time, and never gives up.
fn has_timeout(thread: Subject) -> bool {
    matches!(thread.wait, VmWait::Notification { timed: true, .. } | VmWait::Park { timed: true })
        && !EXECUTORS.iter().any(|class| is_in(thread, class, "close"))
}

fn is_idle(thread: Subject, wait: VmWait) -> bool {
    let is_in_any = |places: &[(&str, &str)]| places.iter().any(|(class, name)| is_in(thread, class, name));
    let awaits_task = match wait {
        // A scheduled pool times its wait when a task is due.
        VmWait::Park { timed } => !(timed && is_in(thread, "java/util/concurrent/ScheduledThreadPoolExecutor", "")),
        _ => false,
    };
    thread.calls.frames().next().is_none()
        || (awaits_task && is_in_any(&POOL_WAITS))
        || (is_in_any(&SERVICE_WAITS) && frames::from_user(thread.calls).next().is_none())
}

/// A wait that any thread might end.
fn unowned(thread: Subject) -> String {
    let call = frames::jdk_call(thread.calls).map(|method| frames::short_name(method.class().name(), method.name()));
    let call = call.unwrap_or_default();
    let known = UNOWNED_WAITS.iter().find(|(class, _)| is_in(thread, class, ""));
    format!("{}, in {call}", known.map_or("a signal from another thread", |(_, what)| what))
}

/// What `thread` needs `class` for. A lambda's body is a static method of the class that it is written in.
fn purpose(thread: Subject, class: Class) -> Option<Note> {
    let frame = thread.calls.frames().next()?;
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
