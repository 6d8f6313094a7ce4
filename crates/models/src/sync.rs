//! `minijvm_sys::sync` for the checker.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::Ordering;
use std::time::Duration;

pub use loom::hint::spin_loop;

/// `loom` takes `SeqCst` on an access for `AcqRel`, and honours it only on a fence. A fence after each such write is
/// one of the ways in which compilers implement it.
fn complete<T>(ordering: Ordering, result: T) -> T {
    if ordering == Ordering::SeqCst {
        loom::sync::atomic::fence(ordering);
    }
    result
}

macro_rules! atomics {
    ($($name:ident($value:ty): $($update:ident)*;)*) => {$(
        #[derive(Default)]
        pub struct $name(loom::sync::atomic::$name);

        #[allow(dead_code)]
        impl $name {
            pub fn new(value: $value) -> Self {
                Self(value.into())
            }

            pub fn load(&self, ordering: Ordering) -> $value {
                self.0.load(ordering)
            }

            pub fn store(&self, value: $value, ordering: Ordering) {
                complete(ordering, self.0.store(value, ordering))
            }

            pub fn compare_exchange(&self, old: $value, new: $value, on_success: Ordering, on_failure: Ordering) -> Result<$value, $value> {
                complete(on_success, self.0.compare_exchange(old, new, on_success, on_failure))
            }

            $(pub fn $update(&self, value: $value, ordering: Ordering) -> $value {
                complete(ordering, self.0.$update(value, ordering))
            })*
        }
    )*};
}

atomics! {
    AtomicBool(bool): swap;
    AtomicU8(u8):;
    AtomicU16(u16):;
    AtomicU32(u32): swap fetch_add fetch_sub fetch_or fetch_and;
    AtomicUsize(usize): swap;
}

pub fn load_acquire(word: &AtomicU16) -> u16 {
    word.load(Ordering::Acquire)
}

#[derive(Default)]
pub struct Mutex<T>(loom::sync::Mutex<T>);

pub struct MutexGuard<'a, T> {
    mutex: &'a Mutex<T>,
    /// Empty only inside a wait.
    held: Option<loom::sync::MutexGuard<'a, T>>,
}

impl<T> Mutex<T> {
    pub fn new(value: T) -> Self {
        Self(loom::sync::Mutex::new(value))
    }

    pub fn lock(&self) -> MutexGuard<'_, T> {
        MutexGuard { mutex: self, held: self.0.lock().ok() }
    }
}

impl<T> Deref for MutexGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.held.as_ref().unwrap()
    }
}

impl<T> DerefMut for MutexGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.held.as_mut().unwrap()
    }
}

#[derive(Default)]
pub struct Condvar(loom::sync::Condvar);

pub struct Woken;

impl Woken {
    pub fn timed_out(&self) -> bool {
        false
    }
}

impl Condvar {
    /// Times out at once, which a protocol that polls must cope with.
    pub fn wait_for<T>(&self, guard: &mut MutexGuard<T>, _: Duration) {
        guard.held = None;
        loom::thread::yield_now();
        *guard = guard.mutex.lock();
    }

    /// Never times out, so a lost notification shows as a deadlock.
    pub fn wait_while_for<T>(
        &self,
        guard: &mut MutexGuard<T>,
        condition: impl Fn(&mut T) -> bool,
        _: Duration,
    ) -> Woken {
        while condition(guard.held.as_mut().unwrap()) {
            guard.held = self.0.wait(guard.held.take().unwrap()).ok();
        }
        Woken
    }

    pub fn notify_one(&self) {
        self.0.notify_one();
    }

    pub fn notify_all(&self) {
        self.0.notify_all();
    }
}

#[derive(Default)]
pub struct RwLock<T>(loom::sync::RwLock<T>);

pub struct RwLockWriteGuard<'a, T>(loom::sync::RwLockWriteGuard<'a, T>);

impl<T> RwLock<T> {
    pub fn read(&self) -> loom::sync::RwLockReadGuard<'_, T> {
        self.0.read().unwrap()
    }

    pub fn write(&self) -> RwLockWriteGuard<'_, T> {
        RwLockWriteGuard(self.0.write().unwrap())
    }
}

impl<T> RwLockWriteGuard<'_, T> {
    pub fn unlock_fair(_: Self) {}
}

impl<T> Deref for RwLockWriteGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> DerefMut for RwLockWriteGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.0
    }
}
