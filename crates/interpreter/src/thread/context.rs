//! What a thread does for the loader and the linker.

use minijvm_heap::{Handle, Mutator};
use minijvm_loader::{Class, Context, Definition, Event, Loader, Registry, Result, Thrown, Transformed};

use super::Thread;
use crate::sync;

impl Context for Thread {
    fn mutator(&self) -> &Mutator {
        &self.mutator
    }

    fn registry(&self) -> &'static Registry {
        self.registry()
    }

    fn report(&self, event: Event) {
        if let Event::Defined(class) = event
            && let Some(file) = class.file()
        {
            self.mutator.charge(class.owner(), file.bytes().len());
            self.runtime.host().defined(class);
        }
        self.runtime.observer.class_event(self, event);
    }

    fn load_with(&self, loader: Handle, name: &str) -> Result<Option<Handle<'_>>> {
        self.runtime.host().load_with(self, loader, name)
    }

    fn transform(&self, loader: Loader, definition: &Definition) -> Option<Transformed> {
        self.runtime.host().transform(self, loader, definition)
    }

    fn check_package_access(&self, user: Class, named: Class) -> Result<()> {
        self.runtime.host().check_package_access(self, user, named)
    }

    fn lock(&self, object: Handle) {
        sync::lock(self, object);
    }

    fn unlock(&self, object: Handle) -> Result<()> {
        sync::unlock(self, object)
    }

    fn check_stack(&self) -> Result<()> {
        self.check_stack()
    }

    fn read_string(&self, string: Handle) -> String {
        self.string(string)
    }

    fn identity_hash(&self, object: Handle) -> i32 {
        sync::identity_hash(self, object)
    }

    fn throw(&self, class: &str, message: &str) -> Thrown {
        self.throw(class, message)
    }

    fn throw_caused(&self, class: &str, message: &str, cause: Handle) -> Thrown {
        self.throw_caused(class, message, cause)
    }

    fn throw_object(&self, exception: Handle) -> Thrown {
        self.throw_object(exception)
    }

    fn throw_out_of_memory(&self) -> Thrown {
        self.throw_out_of_memory()
    }

    fn take_exception(&self) -> Option<Handle<'_>> {
        self.take_exception()
    }
}
