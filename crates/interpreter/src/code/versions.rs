//! A method's code: its translation, what the optimizer made of that, and older code that frames may still be running.

use std::sync::Arc;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::{Code, Ip};

/// A list, newest first. It is read with no lock, grows only at its head, and shrinks only while the world is stopped.
#[derive(Default)]
pub(crate) struct Versions(AtomicPtr<Version>);

struct Version {
    /// Optimized code shares the translations that its frames may go back to.
    code: Arc<Code>,
    older: AtomicPtr<Version>,
}

impl Versions {
    /// # Safety
    /// Each item is used only until the next safepoint, or while a frame runs it.
    #[inline]
    pub(crate) unsafe fn all<'a>(&self) -> impl Iterator<Item = &'a Arc<Code>> + use<'a> {
        // SAFETY: the caller's promise.
        let follow = |link: &AtomicPtr<Version>| unsafe { link.load(Acquire).as_ref() };
        std::iter::successors(follow(&self.0), move |version| follow(&version.older)).map(|version| &version.code)
    }

    /// The translation that is not withdrawn.
    ///
    /// # Safety
    /// As for [`Versions::all`].
    pub(crate) unsafe fn current<'a>(&self) -> Option<&'a Arc<Code>> {
        // SAFETY: the caller's promise.
        unsafe { self.all() }.find(|code| code.derivation.is_none()).filter(|code| !code.is_withdrawn())
    }

    /// Its first instruction.
    pub(crate) fn current_start(&self) -> Option<Ip> {
        // SAFETY: it is used at once.
        unsafe { self.current() }.map(|code| code.at(0))
    }

    pub(crate) fn has_any(&self) -> bool {
        !self.0.load(Relaxed).is_null()
    }

    /// The caller keeps other writers away.
    pub(crate) fn push(&self, code: Arc<Code>) {
        let version = Version { code, older: AtomicPtr::new(self.0.load(Relaxed)) };
        self.0.store(Box::into_raw(Box::new(version)), Release);
    }

    /// The caller keeps other writers away.
    pub(crate) fn withdraw(&self, is_chosen: impl Fn(&Code) -> bool) {
        // SAFETY: each is used at once.
        unsafe { self.all() }.filter(|code| is_chosen(code)).for_each(|code| code.is_withdrawn.store(true, Relaxed));
    }

    /// Frees the withdrawn versions that are neither in use nor shared. Tells whether to try again later.
    ///
    /// # Safety
    /// The world is stopped, and `is_in_use` is true of all code that a frame stands in, suspended or not.
    pub(crate) unsafe fn free_withdrawn(&self, is_in_use: impl Fn(&Code) -> bool) -> bool {
        let (mut link, mut any_left) = (&self.0, false);
        // SAFETY: no other thread is using the list.
        while let Some(version) = unsafe { link.load(Relaxed).as_ref() } {
            let is_withdrawn = version.code.is_withdrawn();
            if is_withdrawn && Arc::strong_count(&version.code) == 1 && !is_in_use(&version.code) {
                let unlinked = link.swap(version.older.load(Relaxed), Relaxed);
                // SAFETY: `push` boxed it, and nothing leads to it any more.
                drop(unsafe { Box::from_raw(unlinked) });
            } else {
                any_left |= is_withdrawn;
                link = &version.older;
            }
        }
        any_left
    }
}

impl Drop for Versions {
    fn drop(&mut self) {
        let mut next = std::mem::take(self.0.get_mut());
        while !next.is_null() {
            // SAFETY: `push` boxed it, and its method is being unloaded.
            next = unsafe { Box::from_raw(next) }.older.into_inner();
        }
    }
}
