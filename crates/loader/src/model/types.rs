//! The part of a class that casts and calls read. It sits in the shape, one load away from any object.

use std::ptr::{NonNull, null_mut};
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicPtr, AtomicU32};

use minijvm_classfile::Kind;
use minijvm_heap::{CLIENT_SIZE, Ref, Shape};

use super::interfaces::Bucket;
use super::{Class, Dispatch, Method, MethodData};

/// A class, as 32 bits. Its methods make no calls and never panic.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Type(pub(crate) Shape);

/// Classes this shallow have a fixed place in the display of each of their subclasses.
const DISPLAY_DEPTH: usize = 10;

// The places past the display say how else a type is found.

/// A deeper class: among the other type's superclasses.
const DEEP: u8 = DISPLAY_DEPTH as u8;
/// An array of references other than `Object[]`: by its component.
const COVARIANT: u8 = DEEP + 1;
/// An interface: in a hash table.
const HASHED: u8 = DEEP + 2;
/// `void`, which no object has.
const NOWHERE: u8 = DEEP + 3;

#[repr(C)]
struct TypeData {
    class: Class,
    vtable: AtomicPtr<Option<Method>>,
    /// The itables of all its interfaces, end to end. Made by the first interface call, and filled entry by entry.
    itables: AtomicPtr<AtomicPtr<MethodData>>,
    buckets: *const Bucket,
    bucket_mask: u32,
    vtable_length: AtomicU32,
    /// For an interface, where probing for it starts.
    hash: u32,
    element: u32,
    /// The type whose display this one extends, or else itself.
    parent: u32,
    display: [u32; DISPLAY_DEPTH],
    /// Where its subtypes' displays hold it.
    place: u8,
}

const _: () = assert!(size_of::<TypeData>() <= CLIENT_SIZE, "it must fit a shape's client area");

impl Type {
    /// Makes `shape` stand for `class`, with a display that extends that of `parent`.
    pub(crate) fn install(shape: Shape, class: Class, parent: Option<Class>) {
        static NO_BUCKETS: [Bucket; 1] = [Bucket { interface: 0, start: 0 }];
        let inherited = parent.map(|parent| parent.ty().data());
        let mut display = inherited.map_or([0; DISPLAY_DEPTH], |inherited| inherited.display);
        let place = match inherited {
            _ if class.is_interface() => HASHED,
            _ if class.kind() == Kind::Void => NOWHERE,
            // Only `Object` and the primitive types have no superclass.
            _ if class.component().and_then(Class::superclass).is_some() => COVARIANT,
            Some(inherited) => DEEP.min(inherited.place + 1),
            None => 0,
        };
        if let Some(entry) = display.get_mut(usize::from(place)) {
            *entry = class.shape().bits();
        }
        let buckets = &*class.data().interfaces.buckets;
        let buckets = if buckets.is_empty() { &NO_BUCKETS } else { buckets };
        let data = TypeData {
            class,
            vtable: AtomicPtr::new(null_mut()),
            itables: AtomicPtr::new(null_mut()),
            buckets: buckets.as_ptr(),
            bucket_mask: buckets.len() as u32 - 1,
            vtable_length: AtomicU32::new(0),
            hash: (u64::from(shape.bits()).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40) as u32,
            element: class.component().unwrap_or(class).shape().bits(),
            parent: parent.unwrap_or(class).shape().bits(),
            display,
            place,
        };
        // SAFETY: the client area is ours, aligned and large enough, and no object has this shape yet.
        unsafe { shape.client().cast::<TypeData>().write(data) };
    }

    /// Makes `shape` lead to `class` and no more: all that the second shape of a mirror is asked.
    pub(crate) fn install_mirrored(shape: Shape, class: Class) {
        // SAFETY: as in `install`; the other fields are valid as zeros.
        unsafe { (&raw mut (*shape.client().cast::<TypeData>()).class).write(class) };
    }

    #[inline(always)]
    fn data(self) -> &'static TypeData {
        // SAFETY: every shape is made by this crate, which installs its type before any use.
        unsafe { &*self.0.client().cast::<TypeData>() }
    }

    #[inline(always)]
    pub fn of(object: Ref) -> Type {
        Type(object.shape())
    }

    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0.bits()
    }

    /// # Safety
    /// `bits` came from [`Type::bits`], and the class is still loaded.
    #[inline(always)]
    pub unsafe fn from_bits(bits: u32) -> Type {
        // SAFETY: the caller's promise.
        Type(unsafe { Shape::from_bits(bits) })
    }

    #[inline(always)]
    pub fn shape(self) -> Shape {
        self.0
    }

    #[inline(always)]
    pub fn class(self) -> Class {
        self.data().class
    }

    /// An array's component type. Any other type gives itself.
    #[inline(always)]
    pub fn element(self) -> Type {
        // SAFETY: an array class and its component have one owner.
        unsafe { Type::from_bits(self.data().element) }
    }

    /// Whether a value of this type may be cast to `other` (JVMS 6.5, `checkcast`).
    #[inline(always)]
    pub fn is_subtype_of(mut self, mut other: Type) -> bool {
        loop {
            let place = other.data().place;
            if let Some(&entry) = self.data().display.get(usize::from(place)) {
                return entry == other.bits();
            }
            if place == HASHED {
                return self.bucket(other).is_some() || self == other;
            }
            // Only a deep class extends a deep one, and only a covariant array fits another.
            if self == other || self.data().place != place {
                return self == other;
            }
            if place == COVARIANT {
                (self, other) = (self.element(), other.element());
            } else {
                // SAFETY: a class keeps its superclass loaded.
                self = unsafe { Type::from_bits(self.data().parent) };
            }
        }
    }

    /// The same, if one look settles it. A loop would cost each handler that has this some registers.
    #[inline(always)]
    pub fn is_subtype_at_once(self, other: Type) -> Option<bool> {
        let (data, place) = (self.data(), other.data().place);
        if let Some(&entry) = data.display.get(usize::from(place)) {
            return Some(entry == other.bits());
        }
        // SAFETY: the mask keeps the position within the table, which lives as long as the class.
        let found = unsafe { *data.buckets.add((other.first_bucket() & data.bucket_mask) as usize) }.interface;
        if found == other.bits() || self == other {
            Some(true)
        } else {
            (found == 0 && place == HASHED).then_some(false)
        }
    }

    #[inline(always)]
    pub fn implements(self, interface: Type) -> bool {
        self.bucket(interface).is_some()
    }

    /// In a type test, `void` stands for a class that is not resolved yet.
    #[inline(always)]
    pub fn is_void(self) -> bool {
        self.data().place == NOWHERE
    }

    #[inline(always)]
    pub(super) fn first_bucket(self) -> u32 {
        self.data().hash
    }

    #[inline(always)]
    fn bucket(self, interface: Type) -> Option<Bucket> {
        let (data, mut position) = (self.data(), interface.first_bucket());
        loop {
            // SAFETY: the mask keeps the position within the table, which lives as long as the class.
            let bucket = unsafe { *data.buckets.add((position & data.bucket_mask) as usize) };
            match bucket.interface {
                found if found == interface.bits() => return Some(bucket),
                0 => return None,
                _ => position = position.wrapping_add(1),
            }
        }
    }

    /// `None` if the method is abstract or the table isn't there yet: the linker's `select` sorts out which.
    #[inline(always)]
    pub fn virtual_method(self, index: u16) -> Option<Method> {
        let data = self.data();
        if u32::from(index) >= data.vtable_length.load(Acquire) {
            return None;
        }
        // SAFETY: the length is published after the table, which lives as long as the class.
        unsafe { *data.vtable.load(Acquire).add(index.into()) }
    }

    /// `None` until the linker's `select` has filled the entry.
    ///
    /// # Safety
    /// `index` is what [`Method::dispatch`] gives for a method of `interface`.
    #[inline(always)]
    pub unsafe fn interface_method(self, interface: Type, index: u16) -> Option<Method> {
        let itables = NonNull::new(self.data().itables.load(Acquire))?;
        let position = self.bucket(interface)?.start as usize + usize::from(index);
        // SAFETY: an interface's itable has an entry for each of its methods.
        NonNull::new(unsafe { itables.add(position).as_ref() }.load(Acquire)).map(Method)
    }

    /// The method that a call of `resolved` runs for an instance, if the tables say. The linker's `select` fills them.
    #[inline(always)]
    pub fn selected(self, resolved: Method) -> Option<Method> {
        match resolved.dispatch() {
            Dispatch::Direct => Some(resolved),
            Dispatch::Virtual(index) => self.virtual_method(index),
            // SAFETY: the index is that method's.
            Dispatch::Interface(index) => unsafe { self.interface_method(resolved.class().ty(), index) },
        }
    }
}

impl Class {
    /// The vtable, in which an abstract method is `None`. It may be absent until the class is prepared.
    pub fn vtable(&self) -> Option<&[Option<Method>]> {
        self.data().late.vtable.get().map(|table| &**table)
    }

    /// Runs `prepare` unless a thread already has, and installs the vtable that it returns. Other threads wait, so
    /// it must not reach a safepoint.
    ///
    /// # Safety
    /// Each entry is what a call through that index selects.
    pub unsafe fn prepare_once(self, prepare: impl FnOnce() -> Box<[Option<Method>]>) {
        let table = self.data().late.vtable.get_or_init(prepare);
        // Each caller publishes it, since the thread that built it may not have come this far yet.
        let data = self.ty().data();
        data.vtable.store(table.as_ptr().cast_mut(), Release);
        data.vtable_length.store(table.len() as u32, Release);
    }

    /// Records in its itable that a call of the interface method `resolved` runs `selected`.
    ///
    /// # Safety
    /// That is what selection gives.
    pub unsafe fn fill_itable(self, resolved: Method, selected: Method) {
        let Some(bucket) = self.ty().bucket(resolved.class().ty()) else { return };
        let itables = self.data().interfaces.itables.get_or_init(|| {
            self.all_interfaces().iter().flat_map(|class| class.methods()).map(|_| AtomicPtr::default()).collect()
        });
        itables[bucket.start as usize + resolved.slot()].store(selected.0.as_ptr(), Release);
        self.ty().data().itables.store(itables.as_ptr().cast_mut(), Release);
    }
}

impl std::fmt::Debug for Type {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.class().fmt(f)
    }
}
