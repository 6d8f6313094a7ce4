//! The objects that are alive whatever else is, and why.

use minijvm_heap::{Handle, Owner, Ref, Still};
use minijvm_interpreter::{Frame, Thread, ThreadView};
use minijvm_loader::{Class, Field};

use crate::report::loading::{Root, RootKind};
use crate::vm::{frames, objects};

/// The `java.lang.Thread` that a root belongs to. A carrier's frames are not those of the virtual thread that it runs.
type Holder<'a> = Option<Handle<'a>>;

#[derive(Clone, Copy)]
pub enum Origin<'a> {
    /// The object is a class that is never unloaded.
    Class,
    Static(Field),
    /// Such a class has resolved it.
    Constant,
    Thread(Holder<'a>),
    /// The object is the class of the frame's method.
    Running(Holder<'a>, Frame<'a>),
    Local(Holder<'a>, Frame<'a>),
    Global,
    Handle(Holder<'a>),
}

pub type Roots<'a> = Vec<(Ref<'a>, Origin<'a>)>;

/// Of two paths that are equally short, the search takes the one whose root comes first. So those that tell most do.
pub fn all<'a>(viewer: &Thread, still: Still<'a>, threads: &[ThreadView<'a>]) -> Roots<'a> {
    let mut roots = Roots::new();
    let permanent = still.roots_of(Owner::permanent());
    let is_class = |object: &Ref| Class::mirrored_by(*object).is_some_and(|class| class.owner().is_permanent());
    let (classes, constants): (Vec<_>, Vec<_>) = permanent.into_iter().partition(is_class);

    roots.extend(classes.iter().map(|&mirror| (mirror, Origin::Class)));
    for object in threads.iter().filter_map(|thread| thread.platform_object()) {
        roots.push((still.get(object), Origin::Thread(Some(object))));
    }
    for class in classes.into_iter().filter_map(Class::mirrored_by) {
        let viewer = &*viewer.scope();
        for field in class.fields() {
            roots.extend(objects::static_object(viewer, field).map(|it| (still.get(it), Origin::Static(field))));
        }
    }
    for &thread in threads {
        let own = thread.frames().map(|frame| (thread.object(), frame));
        let carriers = thread.carrier_calls().into_iter().flat_map(|calls| calls.frames());
        for (holder, frame) in own.chain(carriers.map(|frame| (thread.platform_object(), frame))) {
            let viewer = &*viewer.scope();
            let class = still.root(frame.method().class().mirror_root());
            roots.extend(class.map(|class| (class, Origin::Running(holder, frame))));
            let locals = frame.references(viewer.mutator());
            roots.extend(locals.into_iter().map(|local| (still.get(local), Origin::Local(holder, frame))));
        }
    }
    // The reference object among them heads the collector's list of those that wait for their queues.
    roots.extend(constants.into_iter().filter(|it| it.referent().is_none()).map(|it| (it, Origin::Constant)));
    roots.extend(still.globals().into_iter().map(|object| (object, Origin::Global)));
    for &thread in threads {
        roots.extend(thread.handles().into_iter().map(|it| (still.get(it), Origin::Handle(thread.object()))));
    }
    roots
}

impl Origin<'_> {
    /// `object` describes what it holds.
    pub fn describe(self, viewer: &Thread, object: String) -> Root {
        let (kind, thread, frame) = match self {
            Origin::Class => (RootKind::Class, None, None),
            Origin::Static(_) => (RootKind::Static, None, None),
            Origin::Constant => (RootKind::Constant, None, None),
            Origin::Thread(thread) => (RootKind::Thread, Some(thread), None),
            Origin::Running(thread, frame) => (RootKind::Running, Some(thread), Some(frame)),
            Origin::Local(thread, frame) => (RootKind::Local, Some(thread), Some(frame)),
            Origin::Global => (RootKind::Global, None, None),
            Origin::Handle(thread) => (RootKind::Handle, Some(thread), None),
        };
        Root {
            kind,
            field: if let Origin::Static(field) = self { Some(field.to_string()) } else { None },
            thread: thread.map(|thread| objects::name_of_thread(&viewer.scope(), thread)),
            at: frame.map(frames::frame_place),
            object,
        }
    }
}
