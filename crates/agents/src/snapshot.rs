//! The heap and the threads at one instant, for histograms and heap dumps.

use minijvm_heap::{Ref, Still};
use minijvm_interpreter::{Thread, ThreadView};

/// Which objects a tool wants to see.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Objects {
    /// Those that a full collection leaves. Other threads may make a few more before they are stopped again.
    Live,
    All,
}

impl Objects {
    pub(crate) fn all_if(wants_all: bool) -> Objects {
        if wants_all { Objects::All } else { Objects::Live }
    }
}

/// It exists only while the world is stopped.
#[derive(Clone, Copy)]
pub(crate) struct Snapshot<'a> {
    viewer: &'a Thread,
    still: Still<'a>,
    threads: &'a [ThreadView<'a>],
}

impl<'a> Snapshot<'a> {
    pub(crate) fn take<T>(viewer: &Thread, objects: Objects, look: impl FnOnce(Snapshot) -> T) -> T {
        if objects == Objects::Live {
            viewer.mutator().collect_for_inspection();
        }
        viewer.stop_the_world(|threads| viewer.mutator().hold_still(|still| look(Snapshot { viewer, still, threads })))
    }

    pub(crate) fn objects(self) -> impl Iterator<Item = Ref<'a>> {
        // SAFETY: the world is stopped for as long as `'a` lasts.
        unsafe { self.still.objects() }
    }

    /// The thread that looks.
    pub(crate) fn viewer(self) -> &'a Thread {
        self.viewer
    }

    pub(crate) fn still(self) -> Still<'a> {
        self.still
    }

    pub(crate) fn threads(self) -> &'a [ThreadView<'a>] {
        self.threads
    }
}
