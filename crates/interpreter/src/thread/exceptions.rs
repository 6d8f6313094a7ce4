//! Throwing from Rust: the exception waits on the thread while `Err(Thrown)` travels up.

use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_loader::{Result, Thrown};

use super::Thread;
use crate::value::Value;

impl Thread {
    pub fn throw_object(&self, exception: Handle) -> Thrown {
        self.exception.set(exception.bits());
        Thrown
    }

    /// If making the exception failed, that failure is pending instead.
    pub(crate) fn throw_made(&self, exception: Result<Handle>) -> Thrown {
        exception.map_or(Thrown, |exception| self.throw_object(exception))
    }

    /// Throws a new instance of a bootstrap class. An empty message means none.
    #[cold]
    pub fn throw(&self, class: &str, message: &str) -> Thrown {
        self.exception.set(0);
        self.throw_made(self.runtime().host().new_throwable(self, class, message, None))
    }

    #[cold]
    pub fn throw_caused(&self, class: &str, message: &str, cause: Handle) -> Thrown {
        self.exception.set(0);
        self.throw_made(self.runtime().host().new_throwable(self, class, message, Some(cause)))
    }

    #[cold]
    pub fn throw_out_of_memory(&self) -> Thrown {
        self.throw_object(self.runtime().host().out_of_memory_error(self))
    }

    pub fn pending_exception(&self) -> Option<Handle<'_>> {
        // SAFETY: the collector keeps it current.
        unsafe { Value::from_bits(self.mutator(), Kind::Reference, self.exception.get()) }.object()
    }

    pub fn take_exception(&self) -> Option<Handle<'_>> {
        let exception = self.pending_exception();
        self.exception.set(0);
        exception
    }

    pub fn non_null<'a>(&self, object: Option<Handle<'a>>) -> Result<Handle<'a>> {
        object.ok_or_else(|| self.throw("java/lang/NullPointerException", ""))
    }
}
