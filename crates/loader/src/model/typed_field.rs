//! The safe way to a field: a token that knows the field's type, and checks that an object has the field.

use std::marker::PhantomData;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::{self, Release, SeqCst};

use minijvm_classfile::Kind;
use minijvm_heap::{Handle, Mutator, Primitive, Ref};

use super::{Class, Field, Type};

/// A field that holds a `T`: a number of the field's size, or [`Object`].
///
/// Reads acquire and writes release, so the VM can publish through a field what it keeps outside the heap. A volatile
/// field's are sequentially consistent.
#[derive(Clone, Copy)]
pub struct TypedField<T> {
    field: Field,
    /// The type of the objects that have it, unless it is static.
    holder: Option<Type>,
    offset: u32,
    is_volatile: bool,
    content: PhantomData<T>,
}

/// The content of a field that holds references.
#[derive(Clone, Copy)]
pub enum Object {}

/// A [`Handle`] or a [`Ref`].
pub trait Holder: Copy {
    /// Lends the object's address.
    ///
    /// # Safety
    /// `access` reaches no safepoint.
    unsafe fn with<R>(self, access: impl FnOnce(Ref) -> R) -> R;
}

impl Holder for Ref<'_> {
    #[inline(always)]
    unsafe fn with<R>(self, access: impl FnOnce(Ref) -> R) -> R {
        access(self)
    }
}

impl Holder for Handle<'_> {
    #[inline(always)]
    unsafe fn with<R>(self, access: impl FnOnce(Ref) -> R) -> R {
        // SAFETY: the caller's promise.
        access(unsafe { self.raw() })
    }
}

impl Field {
    /// Its token, if it holds numbers of the size of `T`.
    #[inline]
    pub fn of_numbers<T: Primitive>(self) -> Option<TypedField<T>> {
        (self.kind() != Kind::Reference && self.size() == size_of::<T>()).then(|| self.token())
    }

    /// Its token, if it holds references.
    #[inline]
    pub fn of_objects(self) -> Option<TypedField<Object>> {
        (self.kind() == Kind::Reference).then(|| self.token())
    }

    #[inline]
    fn token<T>(self) -> TypedField<T> {
        let (holder, offset) = ((!self.is_static()).then(|| self.class().ty()), self.offset() as u32);
        TypedField { field: self, holder, offset, is_volatile: self.is_volatile(), content: PhantomData }
    }

    /// Whether `object` has this field: it is an instance of the field's class or, for a static, that class's mirror.
    pub fn is_in(self, object: Ref) -> bool {
        match self.is_static() {
            true => Class::mirrored_by(object) == Some(self.class()),
            false => Class::of(object).is_subtype_of(self.class()),
        }
    }

    #[inline(never)]
    fn require_in(self, object: Ref) {
        assert!(self.is_in(object), "an instance of {} has no field {self}", Class::of(object));
    }
}

impl<T: Copy> TypedField<T> {
    pub fn field(self) -> Field {
        self.field
    }

    #[inline(always)]
    pub fn offset(self) -> usize {
        self.offset as usize
    }

    /// The offset, for an object that must have the field.
    #[inline(always)]
    fn offset_in(self, object: Ref) -> usize {
        if !self.holder.is_some_and(|holder| Type::of(object).is_subtype_of(holder)) {
            std::hint::cold_path();
            self.field.require_in(object);
        }
        self.offset()
    }

    #[inline(always)]
    fn store_ordering(self) -> Ordering {
        if self.is_volatile { SeqCst } else { Release }
    }
}

impl<T: Primitive> TypedField<T> {
    #[inline(always)]
    pub fn get(self, holder: impl Holder) -> T {
        // SAFETY: the object has the field, which has this size.
        unsafe { holder.with(|object| object.load(self.offset_in(object), SeqCst)) }
    }

    #[inline(always)]
    pub fn set(self, holder: impl Holder, value: T) {
        // SAFETY: as in `get`.
        unsafe { holder.with(|object| object.store(self.offset_in(object), value, self.store_ordering())) }
    }
}

impl TypedField<i32> {
    /// Tells whether the field held `expected`.
    pub fn compare_exchange(self, holder: impl Holder, expected: i32, new: i32) -> bool {
        // SAFETY: the object has the field, which has this size.
        unsafe {
            holder.with(|object| {
                let cell = AtomicI32::from_ptr(object.address(self.offset_in(object)).cast());
                cell.compare_exchange(expected, new, SeqCst, SeqCst).is_ok()
            })
        }
    }
}

impl TypedField<Object> {
    /// Gives what the field held.
    pub fn swap<'t>(self, mutator: &'t Mutator, holder: Handle, value: Option<Handle>) -> Option<Handle<'t>> {
        mutator.hold_still(|still| {
            let (holder, value) = (still.get(holder), value.map(|value| still.get(value)));
            // SAFETY: the object has the field, which holds references.
            unsafe { holder.swap_ref(self.offset_in(holder), value) }.map(|previous| mutator.handle(previous))
        })
    }

    #[inline(always)]
    pub fn read<'a>(self, holder: Ref<'a>) -> Option<Ref<'a>> {
        // SAFETY: the object has the field, which holds references.
        unsafe { holder.load_ref(self.offset_in(holder), SeqCst) }
    }

    /// Debug builds check the value's class.
    #[inline(always)]
    pub fn write(self, holder: Ref, value: Option<Ref>) {
        debug_assert!(
            value.is_none_or(|value| Class::of(value).may_be(self.field.descriptor())),
            "{:?} cannot hold this value",
            self.field
        );
        // SAFETY: as in `read`.
        unsafe { holder.store_ref(self.offset_in(holder), value, self.store_ordering()) }
    }

    #[inline]
    pub fn object<'t>(self, mutator: &'t Mutator, holder: Handle) -> Option<Handle<'t>> {
        // SAFETY: making a handle is no safepoint.
        self.read(unsafe { holder.raw() }).map(|object| mutator.handle(object))
    }

    #[inline]
    pub fn set_object(self, holder: Handle, value: Option<Handle>) {
        // SAFETY: both are used at once.
        unsafe { self.write(holder.raw(), value.map(|value| value.raw())) }
    }
}
