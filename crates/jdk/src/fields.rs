//! The JDK's classes, fields and methods that the VM uses, each looked up by name once, on first use.
//!
//! ```text
//! classes! { THREAD = "java/lang/Thread" }
//! fields! { "java/lang/Thread" { EETOP = "eetop", pub(crate) NAME = "name" } }
//! methods! { "java/lang/Thread" { EXIT = "exit" "()V", NEW = "<init>" "(Ljava/lang/String;)V" } }
//! ```

use std::sync::OnceLock;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::fence;

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Trigger, Value};
use minijvm_loader::{Class, Field, Method};
use smallvec::SmallVec;

use crate::jdk;

/// Fields that the VM adds to the JDK's classes, hidden from reflection: class, name and descriptor.
pub(crate) const INJECTED: &[(&str, &str, &str)] = &[
    ("java/lang/Class", "vmProtectionDomain", "Ljava/lang/Object;"),
    ("java/lang/Class", "vmSigners", "Ljava/lang/Object;"),
    ("java/lang/invoke/MemberName", "vmtarget", "J"),
    ("java/lang/StackFrameInfo", "vmMethod", "J"),
    ("java/lang/Thread", "vmScopedValueCache", "Ljava/lang/Object;"),
];

/// A class of the bootstrap loader.
pub(crate) struct JdkClass {
    name: &'static str,
    class: OnceLock<Class>,
}

impl JdkClass {
    pub(crate) const fn new(name: &'static str) -> Self {
        Self { name, class: OnceLock::new() }
    }

    /// The class, loaded but maybe not initialized.
    pub(crate) fn get(&self, thread: &Thread) -> Result<Class> {
        match self.class.get() {
            Some(&class) => Ok(class),
            None => thread.boot_class(self.name).map(|class| *self.class.get_or_init(|| class)),
        }
    }

    pub(crate) fn initialized(&self, thread: &Thread) -> Result<Class> {
        let class = self.get(thread)?;
        thread.initialize(class, Trigger::Vm)?;
        Ok(class)
    }

    /// A new instance on which no constructor has run.
    pub(crate) fn allocate(&self, thread: &Thread) -> Result<Handle> {
        thread.new_object(self.initialized(thread)?)
    }
}

/// A field of a JDK class. The first use loads the class, and so may collect garbage, unless an instance exists.
pub(crate) struct JdkField {
    class: &'static str,
    name: &'static str,
    found: OnceLock<(Field, usize)>,
}

impl JdkField {
    pub(crate) const fn new(class: &'static str, name: &'static str) -> Self {
        Self { class, name, found: OnceLock::new() }
    }

    #[inline]
    fn found(&self) -> (Field, usize) {
        self.found.get().copied().unwrap_or_else(|| self.find())
    }

    #[cold]
    fn find(&self) -> (Field, usize) {
        let loaded = jdk().runtime().registry().boot().find_loaded(self.class);
        let class = loaded.or_else(|| Thread::current()?.boot_class(self.class).ok());
        let field = class.and_then(|class| class.find_field(self.name));
        let field = field.unwrap_or_else(|| panic!("cannot find the JDK's field {}.{}", self.class, self.name));
        *self.found.get_or_init(|| (field, field.offset()))
    }

    pub(crate) fn field(&self) -> Field {
        self.found().0
    }

    #[inline]
    pub(crate) fn offset(&self) -> usize {
        self.found().1
    }

    /// Reads a primitive; a `boolean` is a `u8`.
    pub(crate) fn get<T: Copy>(&self, holder: Handle) -> T {
        holder.get(self.offset())
    }

    pub(crate) fn set<T: Copy>(&self, holder: Handle, value: T) {
        holder.set(self.offset(), value);
    }

    /// Reads what [`JdkField::set_release`] wrote. All that its writer did before is then visible.
    pub(crate) fn get_acquire<T: Copy>(&self, holder: Handle) -> T {
        let value = self.get(holder);
        fence(Acquire);
        value
    }

    /// Publishes `value`, such as the address of metadata, to threads that may get `holder` through a race.
    pub(crate) fn set_release<T: Copy>(&self, holder: Handle, value: T) {
        fence(Release);
        self.set(holder, value);
    }

    pub(crate) fn object(&self, thread: &Thread, holder: Handle) -> Option<Handle> {
        holder.get_ref(thread.mutator(), self.offset())
    }

    pub(crate) fn set_object(&self, holder: Handle, value: impl Into<Option<Handle>>) {
        holder.set_ref(self.offset(), value.into());
    }
}

/// A method or constructor of a JDK class.
pub(crate) struct JdkMethod {
    class: JdkClass,
    name: &'static str,
    descriptor: &'static str,
    method: OnceLock<Method>,
}

impl JdkMethod {
    pub(crate) const fn new(class: &'static str, name: &'static str, descriptor: &'static str) -> Self {
        Self { class: JdkClass::new(class), name, descriptor, method: OnceLock::new() }
    }

    pub(crate) fn get(&self, thread: &Thread) -> Result<Method> {
        if let Some(&method) = self.method.get() {
            return Ok(method);
        }
        let class = self.class.get(thread)?;
        minijvm_linker::link(thread, class)?;
        let method = class.find_method(self.name, self.descriptor).ok_or_else(|| {
            let message = format!("this JDK has no {}.{}{}", self.class.name, self.name, self.descriptor);
            thread.throw("java/lang/NoSuchMethodError", &message)
        })?;
        Ok(*self.method.get_or_init(|| method))
    }

    /// Calls it as bytecode would: a static method initializes its class, and others dispatch on the receiver.
    pub(crate) fn call(&self, thread: &Thread, arguments: &[Value]) -> Result<Value> {
        let method = self.get(thread)?;
        if method.is_static() {
            thread.initialize(method.class(), Trigger::Vm)?;
            thread.call(method, arguments)
        } else {
            thread.call_virtual(method, arguments)
        }
    }

    /// Allocates an instance and runs this constructor on it.
    pub(crate) fn construct(&self, thread: &Thread, arguments: &[Value]) -> Result<Handle> {
        let object = self.class.allocate(thread)?;
        let all: SmallVec<[Value; 12]> = [object.into()].into_iter().chain(arguments.iter().copied()).collect();
        thread.call(self.get(thread)?, &all)?;
        Ok(object)
    }
}

macro_rules! classes {
    ($($visibility:vis $item:ident = $name:literal),* $(,)?) => {
        $($visibility static $item: $crate::fields::JdkClass = $crate::fields::JdkClass::new($name);)*
    };
}

macro_rules! fields {
    ($($class:literal { $($visibility:vis $item:ident = $name:literal),* $(,)? })*) => {
        $($($visibility static $item: $crate::fields::JdkField = $crate::fields::JdkField::new($class, $name);)*)*
    };
}

macro_rules! methods {
    ($($class:literal { $($visibility:vis $item:ident = $name:literal $descriptor:literal),* $(,)? })*) => {
        $($($visibility static $item: $crate::fields::JdkMethod =
            $crate::fields::JdkMethod::new($class, $name, $descriptor);)*)*
    };
}

pub(crate) use {classes, fields, methods};
