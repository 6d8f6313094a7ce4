//! A word in which a higher crate keeps its own state for a class or method.

use std::any::TypeId;
use std::sync::atomic::{AtomicPtr, Ordering};

/// A box made on first use. It is one word, not `OnceLock<Box<dyn Any>>`'s three, since every method has one.
#[derive(Default)]
pub(crate) struct Extension(AtomicPtr<Header>);

struct Header {
    content: TypeId,
    free: unsafe fn(*mut Header),
}

#[repr(C)]
struct Boxed<T> {
    header: Header,
    value: T,
}

/// # Safety
/// `header` starts a leaked `Box<Boxed<T>>` that nothing uses.
unsafe fn free<T>(header: *mut Header) {
    // SAFETY: the caller's promise.
    drop(unsafe { Box::from_raw(header.cast::<Boxed<T>>()) });
}

impl Extension {
    #[inline]
    pub(crate) fn get<T: 'static>(&self) -> Option<&T> {
        let header = self.0.load(Ordering::Acquire);
        // SAFETY: a pointer that isn't null is to a box that lives as long as `self`.
        let content = unsafe { header.as_ref() }?.content;
        assert!(content == TypeId::of::<T>(), "an extension holds one type only");
        // SAFETY: the header says that the box holds a `T`.
        Some(unsafe { &(*header.cast::<Boxed<T>>()).value })
    }

    #[inline]
    pub(crate) fn get_or_default<T: Default + Send + Sync + 'static>(&self) -> &T {
        self.get().unwrap_or_else(|| self.fill())
    }

    #[cold]
    fn fill<T: Default + Send + Sync + 'static>(&self) -> &T {
        let header = Header { content: TypeId::of::<T>(), free: free::<T> };
        let ours = Box::into_raw(Box::new(Boxed { header, value: T::default() })).cast::<Header>();
        if self.0.compare_exchange(std::ptr::null_mut(), ours, Ordering::Release, Ordering::Relaxed).is_err() {
            // SAFETY: another thread's box won, so ours was never shared.
            unsafe { free::<T>(ours) };
        }
        self.get().expect("just filled")
    }
}

impl Drop for Extension {
    fn drop(&mut self) {
        let header = *self.0.get_mut();
        if !header.is_null() {
            // SAFETY: the box is ours, and its header names the function that frees it.
            unsafe { ((*header).free)(header) };
        }
    }
}
