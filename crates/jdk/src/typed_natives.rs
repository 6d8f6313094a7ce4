//! Internal: natives as ordinary Rust functions, whose signatures the compiler checks against their Java descriptors.
//!
//! ```text
//! const NATIVES: Natives = natives! {
//!     instance "wait" "(J)V" => wait,
//!     static "isBigEndian" "()Z" => || false,
//! };
//!
//! fn wait(thread: &Thread, this: Handle, milliseconds: i64) -> Result<()> { ... }
//! ```
//!
//! | Rust | Java | As a parameter |
//! | --- | --- | --- |
//! | `bool`, `i8`, `u16`, `i16`, `i32`, `i64`, `f32`, `f64` | `Z`, `B`, `C`, `S`, `I`, `J`, `F`, `D` | |
//! | `Handle` | Any reference, or the receiver | Null throws `NullPointerException` |
//! | `Class` | `java.lang.Class`, or the receiver in that class | The same |
//! | `String` | `java.lang.String`, copied | The same |
//! | `Option` of those three | The same | Null is `None` |
//! | [`Trusted`] of any of those | The same | The same, for a native that cannot check it |
//! | `&Thread` | Nothing | The calling thread |
//! | [`Rest`] | All further arguments | They are not read |
//!
//! A result is one of those values or `()`, in a `Result` if the native can throw. All of this is inlined into one
//! [`NativeFn`] for each row, so a call pays only for its null checks and conversions.

use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_interpreter::{Args, NativeFn, Result, Thread, Value};
use minijvm_loader::{Class, Method};

use crate::jdk;

/// The natives of a class, or of a few whose methods differ in name or descriptor.
pub type Natives = &'static [Native];

#[doc(hidden)]
#[macro_export]
macro_rules! jdk_natives {
    (@is_static static) => { true };
    (@is_static instance) => { false };
    ($($form:tt $name:literal $descriptor:expr => $function:expr),* $(,)?) => {
        &[$({
            use ::minijvm_interpreter as vm;
            use $crate::typed_natives::{Function, Native, Signature};

            /// # Safety
            /// `args` are those of a method that [`find`] gave this for.
            unsafe fn run<'t>(thread: &'t vm::Thread, args: vm::Args<'t>) -> vm::Result<vm::Value<'t>> {
                let function = $function;
                // SAFETY: the assertion below compares the function with the descriptor, and `find` hands this out
                // only for a method that has that descriptor and that kind of receiver.
                unsafe { Function::call(function, thread, args) }
            }

            let (signature, is_static) = (Signature::of(&$function), $crate::typed_natives::natives!(@is_static $form));
            let fits = signature.fits($descriptor, is_static);
            assert!(fits, concat!("the function for the native `", $name, "` does not fit its descriptor"));
            Native { name: $name, descriptor: $descriptor, receiver: signature.receiver(is_static), run }
        }),*]
    };
}

pub use jdk_natives as natives;

/// A row of a table.
pub struct Native {
    pub name: &'static str,
    pub descriptor: &'static str,
    pub receiver: Receiver,
    pub run: NativeFn,
}

/// What a native is called on, which a descriptor doesn't say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Receiver {
    None,
    Object,
    Mirror,
}

impl Native {
    /// Whether a method of `class` that has this row's name and descriptor passes the receiver that the row expects.
    pub fn suits(&self, class: &str, is_static: bool) -> bool {
        match self.receiver {
            Receiver::None => is_static,
            Receiver::Object => !is_static,
            Receiver::Mirror => !is_static && class == "java/lang/Class",
        }
    }
}

/// The code that `table` has for `method`.
pub fn find(table: Natives, method: Method) -> Option<NativeFn> {
    let fits = |descriptor| {
        descriptor == method.descriptor() || jdk().capabilities.spelled_descriptor(descriptor) == method.descriptor()
    };
    let row = table.iter().find(|row| row.name == method.name() && fits(row.descriptor))?;
    row.suits(method.class().name(), method.is_static()).then_some(row.run)
}

/// A last parameter that stands for all the remaining arguments, of which the native needs none.
pub struct Rest;

/// An argument that the native cannot check, such as an address, and that the JDK's Java code vouches for.
///
/// Only a call from Java makes one, so Rust code cannot pass such a native a wrong value.
#[derive(Clone, Copy)]
pub struct Trusted<P>(P);

impl<P> Trusted<P> {
    #[inline(always)]
    pub fn get(self) -> P {
        self.0
    }
}

/// For a native that only tells the VM of something that it has no use for.
pub fn nothing(_: Rest) {}

pub fn yes(_: Rest) -> bool {
    true
}

pub fn no(_: Rest) -> bool {
    false
}

pub fn null<'t>(_: Rest) -> Option<Handle<'t>> {
    None
}

/// What a Rust type stands for in a descriptor.
#[derive(Clone, Copy)]
pub enum JavaType {
    /// A primitive or `void`, by its letter.
    Letter(u8),
    Reference,
    Class,
    String,
    Absent,
    Rest,
}

impl JavaType {
    /// Takes the first type off `descriptor`, if it is this one.
    const fn strip(self, descriptor: &[u8]) -> Option<&[u8]> {
        let (first, rest) = descriptor.split_at(length_of_first_type(descriptor));
        let fits = match (self, first) {
            (JavaType::Letter(letter), [found]) => letter == *found,
            (JavaType::Reference, [b'L' | b'[', ..])
            | (JavaType::Class, b"Ljava/lang/Class;")
            | (JavaType::String, b"Ljava/lang/String;") => true,
            _ => false,
        };
        if fits { Some(rest) } else { None }
    }
}

const fn length_of_first_type(descriptor: &[u8]) -> usize {
    match descriptor {
        [] => 0,
        [b'[', component @ ..] => 1 + length_of_first_type(component),
        [b'L', ..] => position(descriptor, b';') + 1,
        _ => 1,
    }
}

const fn position(descriptor: &[u8], wanted: u8) -> usize {
    let mut index = 0;
    while descriptor[index] != wanted {
        index += 1;
    }
    index
}

/// The parameters and the result of a Rust function.
#[derive(Clone, Copy)]
pub struct Signature {
    parameters: &'static [JavaType],
    result: JavaType,
}

impl Signature {
    pub const fn of<'t, P, F: Function<'t, P>>(_: &F) -> Signature {
        F::SIGNATURE
    }

    /// The parameters that Java passes: all but a leading `&Thread`.
    const fn java_parameters(self) -> &'static [JavaType] {
        match self.parameters {
            [JavaType::Absent, passed @ ..] | passed => passed,
        }
    }

    pub const fn receiver(self, is_static: bool) -> Receiver {
        match self.java_parameters() {
            _ if is_static => Receiver::None,
            [JavaType::Class, ..] => Receiver::Mirror,
            _ => Receiver::Object,
        }
    }

    pub const fn fits(self, descriptor: &str, is_static: bool) -> bool {
        let mut expected = match self.java_parameters() {
            all if is_static => all,
            all @ [JavaType::Rest] => all,
            [JavaType::Reference | JavaType::Class, after_receiver @ ..] => after_receiver,
            _ => return false,
        };
        let descriptor = descriptor.as_bytes();
        let ([b'(', declared @ ..], [b')', result @ ..]) = descriptor.split_at(position(descriptor, b')')) else {
            return false;
        };
        let mut declared = declared;
        loop {
            (expected, declared) = match (expected, declared) {
                ([], []) | ([JavaType::Rest], _) => return matches!(self.result.strip(result), Some([])),
                ([], _) => return false,
                ([first, others @ ..], _) => match first.strip(declared) {
                    Some(remaining) => (others, remaining),
                    None => return false,
                },
            };
        }
    }
}

/// A type that a native can take.
pub trait Parameter<'t>: Sized {
    const TYPE: JavaType;

    /// # Safety
    /// The argument at `index` is of [`Self::TYPE`].
    unsafe fn read(thread: &'t Thread, args: Args<'t>, index: usize) -> Result<Self>;
}

/// A type that a native can return.
pub trait Outcome<'t> {
    const TYPE: JavaType;

    fn finish(self, thread: &'t Thread) -> Result<Value<'t>>;
}

/// A Java primitive, for natives that are the same for each.
pub trait Primitive: Copy {
    const KIND: Kind;

    /// From a slot or from memory. The bits above the type's own are ignored.
    fn from_bits(bits: u64) -> Self;
    fn value(self) -> Value<'static>;
    /// As a slot holds it.
    fn bits(self) -> u64;
}

macro_rules! primitives {
    ($($type:ident: $letter:literal, $kind:ident, $variant:ident, $from_bits:expr, $bits:expr;)*) => {$(
        impl Primitive for $type {
            const KIND: Kind = Kind::$kind;

            #[inline(always)]
            fn from_bits(bits: u64) -> $type {
                $from_bits(bits)
            }

            #[inline(always)]
            fn value(self) -> Value<'static> {
                Value::$variant(self.into())
            }

            #[inline(always)]
            fn bits(self) -> u64 {
                $bits(self)
            }
        }

        impl<'t> Parameter<'t> for $type {
            const TYPE: JavaType = JavaType::Letter($letter);

            #[inline(always)]
            unsafe fn read(_: &'t Thread, args: Args<'t>, index: usize) -> Result<$type> {
                // SAFETY: the caller's promise.
                Ok(Primitive::from_bits(unsafe { args.bits(index) }))
            }
        }

        impl<'t> Outcome<'t> for $type {
            const TYPE: JavaType = JavaType::Letter($letter);

            #[inline(always)]
            fn finish(self, _: &'t Thread) -> Result<Value<'t>> {
                Ok(self.value())
            }
        }
    )*};
}

primitives! {
    bool: b'Z', Boolean, Int, |bits| bits as u8 != 0, u64::from;
    i8: b'B', Byte, Int, |bits| bits as i8, |byte| u64::from(byte as u32);
    u16: b'C', Char, Int, |bits| bits as u16, u64::from;
    i16: b'S', Short, Int, |bits| bits as i16, |short| u64::from(short as u32);
    i32: b'I', Int, Int, |bits| bits as i32, |int| u64::from(int as u32);
    i64: b'J', Long, Long, |bits| bits as i64, i64::cast_unsigned;
    f32: b'F', Float, Float, |bits| f32::from_bits(bits as u32), |float| u64::from(f32::to_bits(float));
    f64: b'D', Double, Double, f64::from_bits, f64::to_bits;
}

/// A type that stands for an object.
pub trait Object<'t>: Sized {
    const TYPE: JavaType;

    /// # Safety
    /// `object` is of [`Self::TYPE`].
    unsafe fn from_handle(thread: &'t Thread, object: Handle<'t>) -> Self;
    fn into_handle(self, thread: &'t Thread) -> Result<Handle<'t>>;
}

impl<'t> Object<'t> for Handle<'t> {
    const TYPE: JavaType = JavaType::Reference;

    #[inline(always)]
    unsafe fn from_handle(_: &'t Thread, object: Handle<'t>) -> Handle<'t> {
        object
    }

    #[inline(always)]
    fn into_handle(self, _: &'t Thread) -> Result<Handle<'t>> {
        Ok(self)
    }
}

/// The mirror in the native's frame keeps the class loaded.
impl<'t> Object<'t> for Class {
    const TYPE: JavaType = JavaType::Class;

    #[inline(always)]
    unsafe fn from_handle(_: &'t Thread, mirror: Handle<'t>) -> Class {
        Class::from_mirror(mirror)
    }

    #[inline(always)]
    fn into_handle(self, thread: &'t Thread) -> Result<Handle<'t>> {
        Ok(self.mirror(thread.mutator()))
    }
}

impl<'t> Object<'t> for String {
    const TYPE: JavaType = JavaType::String;

    #[inline(always)]
    unsafe fn from_handle(thread: &'t Thread, string: Handle<'t>) -> String {
        thread.string(string)
    }

    #[inline(always)]
    fn into_handle(self, thread: &'t Thread) -> Result<Handle<'t>> {
        thread.new_string(&self)
    }
}

impl<'t, O: Object<'t>> Parameter<'t> for O {
    const TYPE: JavaType = O::TYPE;

    #[inline(always)]
    unsafe fn read(thread: &'t Thread, args: Args<'t>, index: usize) -> Result<O> {
        // SAFETY: the caller's promise.
        Ok(unsafe { O::from_handle(thread, thread.non_null(args.object(index))?) })
    }
}

impl<'t, O: Object<'t>> Parameter<'t> for Option<O> {
    const TYPE: JavaType = O::TYPE;

    #[inline(always)]
    unsafe fn read(thread: &'t Thread, args: Args<'t>, index: usize) -> Result<Option<O>> {
        // SAFETY: the caller's promise.
        Ok(unsafe { args.object(index).map(|object| O::from_handle(thread, object)) })
    }
}

impl<'t, P: Parameter<'t>> Parameter<'t> for Trusted<P> {
    const TYPE: JavaType = P::TYPE;

    #[inline(always)]
    unsafe fn read(thread: &'t Thread, args: Args<'t>, index: usize) -> Result<Trusted<P>> {
        // SAFETY: the caller's promise.
        unsafe { P::read(thread, args, index) }.map(Trusted)
    }
}

impl<'t> Parameter<'t> for &'t Thread {
    const TYPE: JavaType = JavaType::Absent;

    #[inline(always)]
    unsafe fn read(thread: &'t Thread, _: Args<'t>, _: usize) -> Result<&'t Thread> {
        Ok(thread)
    }
}

impl<'t> Parameter<'t> for Rest {
    const TYPE: JavaType = JavaType::Rest;

    #[inline(always)]
    unsafe fn read(_: &'t Thread, _: Args<'t>, _: usize) -> Result<Rest> {
        Ok(Rest)
    }
}

impl<'t, O: Object<'t>> Outcome<'t> for O {
    const TYPE: JavaType = O::TYPE;

    #[inline(always)]
    fn finish(self, thread: &'t Thread) -> Result<Value<'t>> {
        self.into_handle(thread).map(Value::from)
    }
}

impl<'t, O: Object<'t>> Outcome<'t> for Option<O> {
    const TYPE: JavaType = O::TYPE;

    #[inline(always)]
    fn finish(self, thread: &'t Thread) -> Result<Value<'t>> {
        self.map_or(Ok(Value::Ref(None)), |object| object.finish(thread))
    }
}

impl<'t> Outcome<'t> for () {
    const TYPE: JavaType = JavaType::Letter(b'V');

    #[inline(always)]
    fn finish(self, _: &'t Thread) -> Result<Value<'t>> {
        Ok(Value::Void)
    }
}

impl<'t, T: Outcome<'t>> Outcome<'t> for Result<T> {
    const TYPE: JavaType = T::TYPE;

    #[inline(always)]
    fn finish(self, thread: &'t Thread) -> Result<Value<'t>> {
        self?.finish(thread)
    }
}

/// A function that can be a native. `P` is the tuple of its parameters.
pub trait Function<'t, P> {
    const SIGNATURE: Signature;

    /// # Safety
    /// `args` are those of a method that [`Self::SIGNATURE`] fits.
    unsafe fn call(self, thread: &'t Thread, args: Args<'t>) -> Result<Value<'t>>;
}

/// Reads the argument at `index`, and moves on to the next.
///
/// # Safety
/// As for [`Parameter::read`].
#[inline(always)]
unsafe fn next<'t, P: Parameter<'t>>(thread: &'t Thread, args: Args<'t>, index: &mut usize) -> Result<P> {
    // SAFETY: the caller's promise.
    let parameter = unsafe { P::read(thread, args, *index) };
    if !matches!(P::TYPE, JavaType::Absent) {
        *index += 1;
    }
    parameter
}

impl<'t, F: FnOnce() -> R, R: Outcome<'t>> Function<'t, ()> for F {
    const SIGNATURE: Signature = Signature { parameters: &[], result: R::TYPE };

    #[inline(always)]
    unsafe fn call(self, thread: &'t Thread, _: Args<'t>) -> Result<Value<'t>> {
        self().finish(thread)
    }
}

/// Implements [`Function`] for as many parameters as it is given names, and for each smaller number down to one.
macro_rules! functions {
    () => {};
    ($($parameter:ident)+) => {
        impl<'t, F, R, $($parameter),+> Function<'t, ($($parameter,)+)> for F
        where
            F: FnOnce($($parameter),+) -> R,
            R: Outcome<'t>,
            $($parameter: Parameter<'t>),+
        {
            const SIGNATURE: Signature = Signature { parameters: &[$($parameter::TYPE),+], result: R::TYPE };

            #[inline(always)]
            unsafe fn call(self, thread: &'t Thread, args: Args<'t>) -> Result<Value<'t>> {
                let mut index = 0;
                // SAFETY: the caller's promise. A call evaluates its arguments from left to right.
                unsafe { self($(next::<$parameter>(thread, args, &mut index)?),+) }.finish(thread)
            }
        }

        functions!(@shorter $($parameter)+);
    };
    (@shorter $first:ident $($others:ident)*) => { functions!($($others)*); };
}

functions!(P1 P2 P3 P4 P5 P6 P7 P8 P9 P10 P11);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_parameter_and_the_result_must_match() {
        let signature = Signature::of(&|_: &Thread, _: Option<Handle>, _: i64| 0_i32);
        for descriptor in ["(Ljava/lang/Object;J)I", "([[IJ)I", "([La/B;J)I"] {
            assert!(signature.fits(descriptor, true), "{descriptor}");
        }
        for descriptor in ["([BI)I", "(IJ)I", "([B[J)I", "([B)I", "([BJJ)I", "([BJ)Z", "([BJ)V", "([BJ)[I", "([BJ)II"] {
            assert!(!signature.fits(descriptor, true), "{descriptor}");
        }
    }

    #[test]
    fn classes_and_strings_stand_only_for_their_own_types() {
        let signature = Signature::of(&|_: Class| String::new());
        assert!(signature.fits("(Ljava/lang/Class;)Ljava/lang/String;", true));
        assert!(!signature.fits("(Ljava/lang/Object;)Ljava/lang/String;", true));
        assert!(!signature.fits("([Ljava/lang/Class;)Ljava/lang/String;", true));
        assert!(!signature.fits("(Ljava/lang/Class;)Ljava/lang/Class;", true));
    }

    #[test]
    fn an_instance_method_takes_its_receiver_first() {
        let signature = Signature::of(&|_: Handle, _: i64| ());
        assert!(signature.fits("(J)V", false));
        assert!(!signature.fits("(J)V", true));
        assert!(!Signature::of(&|_: i64| ()).fits("(J)V", false));
        assert!(!Signature::of(&|_: String| ()).fits("()V", false));
    }

    #[test]
    fn the_rest_comes_last_and_the_thread_first() {
        assert!(Signature::of(&nothing).fits("(IJ)V", false));
        assert!(!Signature::of(&nothing).fits("(IJ)I", true));
        assert!(!Signature::of(&|_: Rest, _: i32| ()).fits("(JI)V", true));
        assert!(!Signature::of(&|_: i32, _: &Thread| ()).fits("(I)V", true));
    }

    #[test]
    fn a_row_suits_only_the_receiver_that_it_declares() {
        const TABLE: Natives = natives! {
            static "a" "()V" => nothing,
            instance "b" "()V" => nothing,
            instance "c" "()Z" => Class::is_array,
        };
        let suited = |class, is_static| TABLE.iter().map(|row| row.suits(class, is_static)).collect::<Vec<_>>();
        assert_eq!(suited("java/lang/Class", true), [true, false, false]);
        assert_eq!(suited("java/lang/Class", false), [false, true, true]);
        assert_eq!(suited("java/lang/Object", false), [false, true, false]);
    }
}
