//! Intrinsics as ordinary Rust functions, whose signatures the compiler checks against their Java descriptors.
//!
//! ```text
//! const INTRINSICS: Intrinsics = intrinsics! {
//!     "java/util/Arrays" { static "fill" "([II)V" => fill }
//! };
//!
//! fn fill(array: Elements<i32>, value: i32) { ... }
//! ```
//!
//! | Rust | Java | As a parameter, it declines |
//! | --- | --- | --- |
//! | `bool`, `i8`, `u16`, `i16`, `i32`, `i64`, `f32`, `f64` | `Z`, `B`, `C`, `S`, `I`, `J`, `F`, `D` | |
//! | `usize` | `I` | A negative number |
//! | `Ref` | Any reference | Null |
//! | `Class` | `java.lang.Class` | Null |
//! | `Text`, [`JavaString`] | `java.lang.String` | Null |
//! | [`Latin1`] | `java.lang.String` | Null, and UTF-16 |
//! | `Elements<T>` | An array of primitives, in which a `boolean` is a `u8` | Null |
//! | [`Nullable`] | As what it wraps | |
//! | `Leaf`, first | Nothing | |
//!
//! A result is a number, a `Ref`, a `Class`, a `Nullable` or `()`. Inside an `Option`, `None` declines. All of this is
//! inlined into one [`LeafFn`] for each row, which checks no type that the descriptor vouches for.

use minijvm_heap::{Elements, Handle, Ref};
use minijvm_interpreter::{Leaf, LeafFn, Slots, SubstituteFn, Text, Thread};
use minijvm_loader::{Class, Method};

use super::portions::Progress;
use crate::typed_natives::{self as native, Primitive, Signature};

/// Class names, each with rows for its methods. A row for a method that this JDK lacks is never used.
pub(super) type Intrinsics<F = LeafFn> = &'static [(&'static str, &'static [Row<F>])];

/// The same for intrinsics that work in portions, all of which give an `int` or nothing.
pub(super) type LongIntrinsics = Intrinsics<SubstituteFn>;

pub(super) struct Row<F = LeafFn> {
    pub(super) name: &'static str,
    pub(super) descriptor: &'static str,
    pub(super) is_static: bool,
    pub(super) run: F,
}

impl<F> Row<F> {
    /// `method` is one of the row's class.
    pub(super) fn is_for(&self, method: Method) -> bool {
        self.name == method.name() && self.descriptor == method.descriptor() && self.is_static == method.is_static()
    }
}

macro_rules! intrinsics {
    (@receiver static $class:literal) => { None::<&str> };
    (@receiver instance $class:literal) => { Some(concat!("L", $class, ";")) };
    ($($class:literal { $($form:tt $name:literal $descriptor:literal => $function:expr),* $(,)? })*) => {
        &[$(($class, &[$({
            use ::minijvm_interpreter as vm;
            use $crate::intrinsics::typed::{Function, Row, fits};

            /// # Safety
            /// `slots` are the arguments of a method that the row is for.
            unsafe fn run<'a>(leaf: vm::Leaf<'a>, slots: vm::Slots<'a>) -> Option<u64> {
                let function = $function;
                // SAFETY: the assertion below compares the function with that method's class and descriptor.
                unsafe { Function::call(function, leaf, slots) }
            }

            let receiver = intrinsics!(@receiver $form $class);
            let fits = fits(&$function, receiver, $descriptor);
            assert!(fits, concat!("the function for the intrinsic `", $name, "` does not fit its descriptor"));
            Row { name: $name, descriptor: $descriptor, is_static: receiver.is_none(), run: run as vm::LeafFn }
        }),*])),*]
    };
}

/// As `intrinsics!`, for functions that take a [`Progress`] first.
macro_rules! long_intrinsics {
    ($($class:literal { $($form:tt $name:literal $descriptor:literal => $function:expr),* $(,)? })*) => {
        &[$(($class, &[$({
            use ::minijvm_interpreter as vm;
            use $crate::intrinsics::typed::{Function, Row, Step, intrinsics, step_fits};

            /// # Safety
            /// `args` are the arguments of a method that the row is for.
            unsafe fn run<'t>(thread: &'t vm::Thread, args: vm::Args<'t>) -> vm::Result<Option<vm::Value<'t>>> {
                Ok($crate::intrinsics::portions::run(thread, args, |progress, leaf, slots| {
                    let function = Step::with($function, progress);
                    // SAFETY: the assertion below compares the function with that method's class and descriptor.
                    unsafe { Function::call(function, leaf, slots) }
                }))
            }

            let receiver = intrinsics!(@receiver $form $class);
            let fits = step_fits(&$function, receiver, $descriptor);
            assert!(fits, concat!("the function for the intrinsic `", $name, "` does not fit its descriptor"));
            Row { name: $name, descriptor: $descriptor, is_static: receiver.is_none(), run: run as vm::SubstituteFn }
        }),*])),*]
    };
}

pub(super) use {intrinsics, long_intrinsics};

/// The characters of a string that is Latin-1, as nearly all are.
pub(super) struct Latin1<'a>(pub(super) &'a [u8]);

/// A string whose characters may not be needed.
#[derive(Clone, Copy)]
pub(super) struct JavaString<'a> {
    leaf: Leaf<'a>,
    object: Ref<'a>,
}

impl<'a> JavaString<'a> {
    #[inline(always)]
    pub(super) fn object(self) -> Ref<'a> {
        self.object
    }

    /// `object`, if it is a string too.
    #[inline(always)]
    pub(super) fn like(self, object: Ref<'a>) -> Option<Self> {
        (object.shape() == self.object.shape()).then_some(JavaString { object, ..self })
    }

    #[inline(always)]
    pub(super) fn text(self) -> Option<Text<'a>> {
        // SAFETY: this type is made only of strings.
        unsafe { self.leaf.text_unchecked(self.object) }
    }
}

/// An object or null.
pub(super) struct Nullable<T>(pub(super) Option<T>);

/// Whether `function` can stand for a method, given the descriptors of that and of its receiver.
///
/// It must fit as the like native would, and each parameter that trusts its type must have exactly that one.
pub(super) const fn fits<'a, P, F: Function<'a, P>>(_: &F, receiver: Option<&str>, descriptor: &str) -> bool {
    type_fits::<P, F>(receiver, descriptor)
}

/// The same, for a function that takes a [`Progress`] first.
pub(super) const fn step_fits<'a, P, S: Step<'a, P>>(_: &S, receiver: Option<&str>, descriptor: &str) -> bool {
    matches!(descriptor.as_bytes(), [.., b')', b'I' | b'V']) && type_fits::<P, S::Plain>(receiver, descriptor)
}

const fn type_fits<'a, P, F: Function<'a, P>>(receiver: Option<&str>, descriptor: &str) -> bool {
    if !F::SIGNATURE.fits(descriptor, receiver.is_none()) {
        return false;
    }
    let parameters = descriptor.as_bytes().split_at(1).1;
    match (receiver, F::TRUSTED) {
        (Some(class), [first, others @ ..]) => {
            begin_with(class.as_bytes(), &[*first]) && begin_with(parameters, others)
        }
        (_, all) => begin_with(parameters, all),
    }
}

/// Whether the first of the field descriptors in `types` begins with the first of `prefixes`, and so on.
const fn begin_with(mut types: &[u8], prefixes: &[&str]) -> bool {
    let [prefix, others @ ..] = prefixes else { return true };
    let (mut prefix, mut is_in_name) = (prefix.as_bytes(), false);
    while let [letter, rest @ ..] = types {
        types = rest;
        match prefix {
            [wanted, ..] if *wanted != *letter => return false,
            [_, remaining @ ..] => prefix = remaining,
            [] => {}
        }
        is_in_name = *letter != b';' && (is_in_name || *letter == b'L');
        if !is_in_name && *letter != b'[' {
            break;
        }
    }
    prefix.is_empty() && begin_with(types, others)
}

/// A type that an intrinsic can take.
pub(super) trait Parameter<'a>: Sized {
    /// What a native would take in its place.
    type Native: native::Parameter<'static>;
    /// The descriptor that `read` relies on, if not just any reference will do.
    const TRUSTED: &'static str = "";
    /// How many of Java's arguments it stands for.
    const COUNT: usize = 1;

    /// # Safety
    /// The argument at `index` is of the type that `Native` and `TRUSTED` give.
    unsafe fn read(leaf: Leaf<'a>, slots: Slots<'a>, index: usize) -> Option<Self>;
}

impl<'a> Parameter<'a> for Leaf<'a> {
    type Native = &'static Thread;
    const COUNT: usize = 0;

    #[inline(always)]
    unsafe fn read(leaf: Leaf<'a>, _: Slots<'a>, _: usize) -> Option<Self> {
        Some(leaf)
    }
}

impl<'a, T: Primitive + native::Parameter<'static>> Parameter<'a> for T {
    type Native = T;

    #[inline(always)]
    unsafe fn read(_: Leaf<'a>, slots: Slots<'a>, index: usize) -> Option<T> {
        // SAFETY: the caller's promise.
        Some(T::from_bits(unsafe { slots.bits(index) }))
    }
}

impl<'a> Parameter<'a> for usize {
    type Native = i32;

    #[inline(always)]
    unsafe fn read(_: Leaf<'a>, slots: Slots<'a>, index: usize) -> Option<usize> {
        // SAFETY: the caller's promise.
        (unsafe { slots.bits(index) } as i32).try_into().ok()
    }
}

impl<'a> Parameter<'a> for Nullable<Ref<'a>> {
    type Native = Handle<'static>;

    #[inline(always)]
    unsafe fn read(_: Leaf<'a>, slots: Slots<'a>, index: usize) -> Option<Self> {
        // SAFETY: the caller's promise.
        Some(Nullable(unsafe { slots.object(index) }))
    }
}

/// Makes each type a [`Parameter`] that is converted from an object of the given descriptor.
macro_rules! objects {
    ($($type:ty: $trusted:literal, |$leaf:pat_param, $object:ident| $convert:expr;)*) => {$(
        impl<'a> Parameter<'a> for $type {
            type Native = Handle<'static>;
            const TRUSTED: &'static str = $trusted;

            #[inline(always)]
            unsafe fn read($leaf: Leaf<'a>, slots: Slots<'a>, index: usize) -> Option<Self> {
                // SAFETY: the caller promises an argument of this descriptor, which is all that a conversion needs.
                unsafe {
                    let $object = slots.object(index)?;
                    $convert
                }
            }
        }
    )*};
}

objects! {
    Ref<'a>: "", |_, object| Some(object);
    Class: "Ljava/lang/Class;", |_, mirror| Class::mirrored_by(mirror);
    Text<'a>: "Ljava/lang/String;", |leaf, string| leaf.text_unchecked(string);
    Latin1<'a>: "Ljava/lang/String;", |leaf, string| leaf.text_unchecked(string)?.latin1().map(Latin1);
    JavaString<'a>: "Ljava/lang/String;", |leaf, object| Some(JavaString { leaf, object });
    Elements<'a, u8>: "[Z", |_, array| Some(array.elements_unchecked());
    Elements<'a, i8>: "[B", |_, array| Some(array.elements_unchecked());
    Elements<'a, u16>: "[C", |_, array| Some(array.elements_unchecked());
    Elements<'a, i16>: "[S", |_, array| Some(array.elements_unchecked());
    Elements<'a, i32>: "[I", |_, array| Some(array.elements_unchecked());
    Elements<'a, i64>: "[J", |_, array| Some(array.elements_unchecked());
    Elements<'a, f32>: "[F", |_, array| Some(array.elements_unchecked());
    Elements<'a, f64>: "[D", |_, array| Some(array.elements_unchecked());
}

/// A type that an intrinsic can return.
pub(super) trait Outcome {
    /// What a native would return in its place.
    type Native: native::Outcome<'static>;

    /// As a slot holds it, or `None` to decline.
    fn finish(self, leaf: Leaf) -> Option<u64>;
}

impl<T: Primitive + native::Outcome<'static>> Outcome for T {
    type Native = T;

    #[inline(always)]
    fn finish(self, _: Leaf) -> Option<u64> {
        Some(self.bits())
    }
}

impl Outcome for () {
    type Native = ();

    #[inline(always)]
    fn finish(self, _: Leaf) -> Option<u64> {
        Some(0)
    }
}

/// A length or an index, which is known to fit an `int`.
impl Outcome for usize {
    type Native = i32;

    #[inline(always)]
    fn finish(self, _: Leaf) -> Option<u64> {
        Some(self as u64)
    }
}

impl Outcome for Ref<'_> {
    type Native = Handle<'static>;

    #[inline(always)]
    fn finish(self, _: Leaf) -> Option<u64> {
        Some(self.bits())
    }
}

impl Outcome for Class {
    type Native = Class;

    #[inline(always)]
    fn finish(self, leaf: Leaf) -> Option<u64> {
        leaf.still().root(self.mirror_root()).map(Ref::bits)
    }
}

impl<T: Outcome<Native: native::Object<'static>>> Outcome for Nullable<T> {
    type Native = T::Native;

    #[inline(always)]
    fn finish(self, leaf: Leaf) -> Option<u64> {
        self.0.map_or(Some(0), |object| object.finish(leaf))
    }
}

impl<T: Outcome> Outcome for Option<T> {
    type Native = T::Native;

    #[inline(always)]
    fn finish(self, leaf: Leaf) -> Option<u64> {
        self?.finish(leaf)
    }
}

/// A function that can be an intrinsic. `P` is the tuple of its parameters.
pub(super) trait Function<'a, P> {
    const SIGNATURE: Signature;
    /// [`Parameter::TRUSTED`] for each of Java's arguments.
    const TRUSTED: &'static [&'static str];

    /// # Safety
    /// `slots` are the arguments of a method that the function [`fits`].
    unsafe fn call(self, leaf: Leaf<'a>, slots: Slots<'a>) -> Option<u64>;
}

/// A [`Function`] that takes a [`Progress`] before its parameters.
pub(super) trait Step<'a, P> {
    /// A function of the same parameters and result.
    type Plain: Function<'a, P>;

    fn with(self, progress: &mut Progress) -> impl Function<'a, P>;
}

/// Reads the argument at `index`, and moves on to the next.
///
/// # Safety
/// As for [`Parameter::read`].
#[inline(always)]
unsafe fn next<'a, P: Parameter<'a>>(leaf: Leaf<'a>, slots: Slots<'a>, index: &mut usize) -> Option<P> {
    // SAFETY: the caller's promise.
    let parameter = unsafe { P::read(leaf, slots, *index) };
    *index += P::COUNT;
    parameter
}

/// Implements both traits for as many parameters as it is given names, and for each smaller number down to one.
macro_rules! functions {
    () => {};
    ($($parameter:ident)+) => {
        impl<'a, F, R, $($parameter),+> Function<'a, ($($parameter,)+)> for F
        where
            F: FnOnce($($parameter),+) -> R,
            R: Outcome,
            $($parameter: Parameter<'a>),+
        {
            const SIGNATURE: Signature =
                <fn($($parameter::Native),+) -> R::Native as native::Function<($($parameter::Native,)+)>>::SIGNATURE;
            const TRUSTED: &'static [&'static str] = {
                let all: &[&str] = &[$($parameter::TRUSTED),+];
                // Only the first can be a `Leaf`.
                all.split_at(all.len() $(- $parameter::COUNT)+).1
            };

            #[inline(always)]
            unsafe fn call(self, leaf: Leaf<'a>, slots: Slots<'a>) -> Option<u64> {
                let mut index = 0;
                // SAFETY: the caller's promise. A call evaluates its arguments from left to right.
                unsafe { self($(next::<$parameter>(leaf, slots, &mut index)?),+) }.finish(leaf)
            }
        }

        impl<'a, F, R, $($parameter),+> Step<'a, ($($parameter,)+)> for F
        where
            F: FnOnce(&mut Progress, $($parameter),+) -> R,
            R: Outcome,
            $($parameter: Parameter<'a>),+
        {
            type Plain = fn($($parameter),+) -> R;

            #[inline(always)]
            #[expect(non_snake_case, reason = "each parameter is named for its type")]
            fn with(self, progress: &mut Progress) -> impl Function<'a, ($($parameter,)+)> {
                move |$($parameter: $parameter),+| self(progress, $($parameter),+)
            }
        }

        functions!(@shorter $($parameter)+);
    };
    (@shorter $first:ident $($others:ident)*) => { functions!($($others)*); };
}

functions!(P1 P2 P3 P4 P5 P6 P7 P8);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn elements_stand_only_for_arrays_of_their_own_type() {
        let function = |_: Leaf, _: Ref, _: usize, _: Elements<i32>| Some(0_usize);
        for descriptor in ["(Ljava/lang/Object;I[I)I", "([[LI;I[I)I", "([BI[I)I"] {
            assert!(fits(&function, None, descriptor), "{descriptor}");
        }
        for descriptor in ["([II[B)I", "([II[[I)I", "([IILjava/lang/Object;)I", "([IJ[I)I", "([II[I)V", "([II)I"] {
            assert!(!fits(&function, None, descriptor), "{descriptor}");
        }
    }

    #[test]
    fn a_receiver_must_be_of_the_class_that_is_trusted() {
        let function = |_: Text, _: Latin1| true;
        assert!(fits(&function, Some("Ljava/lang/String;"), "(Ljava/lang/String;)Z"));
        assert!(!fits(&function, Some("Ljava/lang/StringBuilder;"), "(Ljava/lang/String;)Z"));
        assert!(!fits(&function, Some("Ljava/lang/String;"), "(Ljava/lang/Object;)Z"));
        assert!(!fits(&function, None, "(Ljava/lang/String;)Z"));
    }
}
