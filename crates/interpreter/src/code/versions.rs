//! A method's translations: the one that calls enter, and older ones that frames may still be running.

use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicPtr};

use super::Code;

/// A list, newest first. It is read with no lock, grows only at its head, and shrinks only while the world is stopped.
#[derive(Default)]
pub(crate) struct Versions(AtomicPtr<Version>);

struct Version {
    code: Code,
    is_withdrawn: AtomicBool,
    older: AtomicPtr<Version>,
}

impl Versions {
    /// # Safety
    /// Each item is used only until the next safepoint, or while a frame runs its code.
    #[inline]
    unsafe fn versions<'a>(&self) -> impl Iterator<Item = &'a Version> + use<'a> {
        // SAFETY: the caller's promise.
        let follow = |link: &AtomicPtr<Version>| unsafe { link.load(Acquire).as_ref() };
        std::iter::successors(follow(&self.0), move |version| follow(&version.older))
    }

    /// # Safety
    /// Each item is used only until the next safepoint, or while a frame runs it.
    #[inline]
    pub(crate) unsafe fn all<'a>(&self) -> impl Iterator<Item = &'a Code> + use<'a> {
        // SAFETY: the caller's promise.
        unsafe { self.versions() }.map(|version| &version.code)
    }

    /// The code that calls should enter.
    ///
    /// # Safety
    /// As for [`Versions::all`].
    pub(crate) unsafe fn current<'a>(&self) -> Option<&'a Code> {
        // SAFETY: the caller's promise.
        let newest = unsafe { self.versions() }.next()?;
        (!newest.is_withdrawn.load(Relaxed)).then_some(&newest.code)
    }

    pub(crate) fn has_any(&self) -> bool {
        !self.0.load(Relaxed).is_null()
    }

    /// Makes `code` the current one. The caller keeps other writers away, here and in the next.
    pub(crate) fn push(&self, code: Code) {
        let version =
            Version { code, is_withdrawn: AtomicBool::new(false), older: AtomicPtr::new(self.0.load(Relaxed)) };
        self.0.store(Box::into_raw(Box::new(version)), Release);
    }

    pub(crate) fn withdraw_current(&self) {
        // SAFETY: it is used at once.
        if let Some(newest) = unsafe { self.versions() }.next() {
            newest.is_withdrawn.store(true, Relaxed);
        }
    }

    /// Frees the withdrawn versions that are not running. Tells whether any withdrawn one is left.
    ///
    /// # Safety
    /// The world is stopped, and `is_running` is true of all code that a frame stands in.
    pub(crate) unsafe fn free_withdrawn(&self, is_running: impl Fn(&Code) -> bool) -> bool {
        let (mut link, mut any_left) = (&self.0, false);
        // SAFETY: no other thread is using the list.
        while let Some(version) = unsafe { link.load(Relaxed).as_ref() } {
            let is_withdrawn = version.is_withdrawn.load(Relaxed);
            if is_withdrawn && !is_running(&version.code) {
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
        let mut next = std::mem::replace(self.0.get_mut(), ptr::null_mut());
        while !next.is_null() {
            // SAFETY: `push` boxed it, and its method is being unloaded.
            next = unsafe { Box::from_raw(next) }.older.into_inner();
        }
    }
}
