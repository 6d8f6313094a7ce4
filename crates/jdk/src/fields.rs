//! Internal: the JDK's classes, fields and methods that the VM uses, each looked up by name once, on first use.
//!
//! ```text
//! classes! { THREAD = "java/lang/Thread" }
//! fields! { "java/lang/Thread" { EETOP: i64 = "eetop", pub(crate) NAME: Object = "name" } }
//! methods! { "java/lang/Thread" { EXIT = "exit" "()V", NEW = "<init>" "(Ljava/lang/String;)V" } }
//! ```

use std::sync::OnceLock;

use minijvm_heap::{Handle, Primitive, Ref};
use minijvm_interpreter::{Result, Thread, Trigger, Value};
pub use minijvm_loader::Object;
use minijvm_loader::{Class, Field, Holder, Method, TypedField};
use smallvec::SmallVec;

use crate::jdk;

/// Fields that the VM adds to the JDK's classes, hidden from reflection: class, name and descriptor.
const INJECTED: &[(&str, &str, &str)] = &[
    ("java/lang/Class", "vmDeclaringClass", "Ljava/lang/Object;"),
    ("java/lang/Class", "vmProtectionDomain", "Ljava/lang/Object;"),
    ("java/lang/Class", "vmSigners", "Ljava/lang/Object;"),
    ("java/lang/invoke/MemberName", "vmtarget", "J"),
    ("java/lang/reflect/Executable", "vmHandle", "Ljava/lang/Object;"),
    ("java/lang/StackFrameInfo", "vmMethod", "J"),
    ("java/lang/StackFrameInfo", "vmRevision", "J"),
    ("java/lang/Thread", "vmScopedValueCache", "Ljava/lang/Object;"),
    ("jdk/internal/vm/Continuation", "vmFrames", "Ljava/lang/Object;"),
];

/// Those, and the ones that this JDK is too old to declare.
pub(crate) fn injected() -> &'static [(&'static str, &'static str, &'static str)] {
    let missing = jdk().capabilities.missing_fields.concat();
    [INJECTED, &missing].concat().leak()
}

/// A class of the bootstrap loader, by today's name.
pub struct JdkClass {
    name: &'static str,
    class: OnceLock<Class>,
}

impl JdkClass {
    pub const fn new(name: &'static str) -> Self {
        Self { name, class: OnceLock::new() }
    }

    /// The class, loaded but maybe not initialized.
    pub fn get(&self, thread: &Thread) -> Result<Class> {
        if let Some(&class) = self.class.get() {
            return Ok(class);
        }
        let class = thread.boot_class(jdk().capabilities.spelling(self.name))?;
        Ok(*self.class.get_or_init(|| class))
    }

    pub fn initialized(&self, thread: &Thread) -> Result<Class> {
        let class = self.get(thread)?;
        thread.initialize(class, Trigger::Vm)?;
        Ok(class)
    }

    /// A new instance on which no constructor has run.
    pub fn allocate<'t>(&self, thread: &'t Thread) -> Result<Handle<'t>> {
        thread.new_object(self.initialized(thread)?)
    }
}

/// What a field can hold: a number, of which a `boolean` is a `u8`, or [`Object`].
pub trait Content: Copy {
    fn token(field: Field) -> Option<TypedField<Self>>;
}

impl Content for Object {
    fn token(field: Field) -> Option<TypedField<Object>> {
        field.of_objects()
    }
}

macro_rules! numbers {
    ($($number:ty)*) => {$(
        impl Content for $number {
            fn token(field: Field) -> Option<TypedField<$number>> {
                field.of_numbers()
            }
        }
    )*};
}

numbers!(u8 i8 u16 i16 u32 i32 u64 i64 f32 f64);

/// A field of a JDK class, which holds a `T`. Reads acquire and writes release.
///
/// No use of it loads a class or collects garbage. Its class must be loaded already, as a holder proves.
pub struct JdkField<T> {
    class: &'static str,
    name: &'static str,
    token: OnceLock<TypedField<T>>,
}

impl<T: Content> JdkField<T> {
    pub const fn new(class: &'static str, name: &'static str) -> Self {
        Self { class, name, token: OnceLock::new() }
    }

    /// The token of a field whose class is loaded.
    #[inline]
    pub fn token(&self) -> TypedField<T> {
        self.token.get().copied().unwrap_or_else(|| self.find())
    }

    #[cold]
    fn find(&self) -> TypedField<T> {
        let Self { class, name, .. } = self;
        let loaded = jdk().runtime().registry().boot().find_loaded(jdk().capabilities.spelling(class));
        let field =
            loaded.unwrap_or_else(|| panic!("{class}.{name} is used before its class is loaded")).find_field(name);
        let token = field.and_then(T::token).unwrap_or_else(|| panic!("this JDK has no {class}.{name} of that type"));
        *self.token.get_or_init(|| token)
    }
}

impl<T: Content + Primitive> JdkField<T> {
    #[inline]
    pub fn get(&self, holder: impl Holder) -> T {
        self.token().get(holder)
    }

    #[inline]
    pub fn set(&self, holder: impl Holder, value: T) {
        self.token().set(holder, value);
    }
}

impl JdkField<Object> {
    #[inline]
    pub fn object<'t>(&self, thread: &'t Thread, holder: Handle) -> Option<Handle<'t>> {
        self.token().object(thread.mutator(), holder)
    }

    #[inline]
    pub fn set_object<'v>(&self, holder: Handle, value: impl Into<Option<Handle<'v>>>) {
        self.token().set_object(holder, value.into());
    }

    #[inline]
    pub fn read<'a>(&self, holder: Ref<'a>) -> Option<Ref<'a>> {
        self.token().read(holder)
    }
}

/// A method or constructor of a JDK class.
pub struct JdkMethod {
    class: JdkClass,
    name: &'static str,
    descriptor: &'static str,
    method: OnceLock<Method>,
}

impl JdkMethod {
    pub const fn new(class: &'static str, name: &'static str, descriptor: &'static str) -> Self {
        Self { class: JdkClass::new(class), name, descriptor, method: OnceLock::new() }
    }

    pub fn get(&self, thread: &Thread) -> Result<Method> {
        if let Some(&method) = self.method.get() {
            return Ok(method);
        }
        let class = self.class.get(thread)?;
        minijvm_linker::link(thread, class)?;
        let method =
            class.find_method(self.name, &jdk().capabilities.spelled_descriptor(self.descriptor)).ok_or_else(|| {
                let message = format!("this JDK has no {}.{}{}", self.class.name, self.name, self.descriptor);
                thread.throw("java/lang/NoSuchMethodError", &message)
            })?;
        Ok(*self.method.get_or_init(|| method))
    }

    /// Calls it as bytecode would: a static method initializes its class, and others dispatch on the receiver.
    pub fn call<'t>(&self, thread: &'t Thread, arguments: &[Value]) -> Result<Value<'t>> {
        let method = self.get(thread)?;
        if method.is_static() {
            thread.initialize(method.class(), Trigger::Vm)?;
            thread.call(method, arguments)
        } else {
            thread.call_virtual(method, arguments)
        }
    }

    /// Allocates an instance and runs this constructor on it.
    pub fn construct<'t>(&self, thread: &'t Thread, arguments: &[Value]) -> Result<Handle<'t>> {
        let object = self.class.allocate(thread)?;
        let all: SmallVec<[Value; 12]> = [object.into()].into_iter().chain(arguments.iter().copied()).collect();
        thread.call(self.get(thread)?, &all)?;
        Ok(object)
    }
}

#[doc(hidden)]
#[macro_export]
macro_rules! jdk_classes {
    ($($visibility:vis $item:ident = $name:literal),* $(,)?) => {
        $($visibility static $item: $crate::fields::JdkClass = $crate::fields::JdkClass::new($name);)*
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! jdk_fields {
    (@content Object) => { $crate::fields::Object };
    (@content $number:ident) => { $number };
    ($($class:literal { $($visibility:vis $item:ident: $content:ident = $name:literal),* $(,)? })*) => {
        $($($visibility static $item: $crate::fields::JdkField<$crate::fields::fields!(@content $content)> =
            $crate::fields::JdkField::new($class, $name);)*)*
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! jdk_methods {
    ($($class:literal { $($visibility:vis $item:ident = $name:literal $descriptor:literal),* $(,)? })*) => {
        $($($visibility static $item: $crate::fields::JdkMethod =
            $crate::fields::JdkMethod::new($class, $name, $descriptor);)*)*
    };
}

pub use {jdk_classes as classes, jdk_fields as fields, jdk_methods as methods};
