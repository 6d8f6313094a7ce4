//! What the VM holds for a class once it is loaded.

mod class;
mod class_data;
mod extension;
mod field;
mod interfaces;
mod member_index;
mod method;
mod pool_cache;
mod progress;
mod relations;
mod revision;
mod typed_field;
mod types;

pub use class::Class;
pub use class_data::Origin;
pub(crate) use class_data::{ClassData, Late, Traits};
pub use field::Field;
pub(crate) use field::FieldData;
pub(crate) use interfaces::InterfaceTable;
pub use member_index::Signature;
pub(crate) use method::MethodData;
pub use method::{Dispatch, Method, text};
pub use pool_cache::Resolved;
pub use progress::{Progress, State};
pub(crate) use revision::History;
pub use revision::{Declaration, Edition, Revision};
pub use typed_field::{Holder, Object, TypedField};
pub use types::Type;

/// Declares a `Copy` pointer to metadata that compares by address. The crate's docs say how long it is valid.
macro_rules! metadata_pointer {
    ($(#[$doc:meta])* $name:ident => $data:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        #[repr(transparent)]
        pub struct $name(pub(crate) std::ptr::NonNull<$data>);

        // SAFETY: it acts as a shared reference, and metadata changes only through atomics and locks.
        unsafe impl Send for $name {}
        // SAFETY: as above.
        unsafe impl Sync for $name {}

        impl $name {
            #[inline]
            pub(crate) fn data(self) -> &'static $data {
                // SAFETY: metadata is written before its pointer is shared, and freed only when its owner is dead.
                unsafe { self.0.as_ref() }
            }

            /// Its address, which is a multiple of 8.
            #[inline]
            pub fn bits(self) -> u64 {
                self.0.as_ptr() as u64
            }

            /// # Safety
            /// `bits` came from [`Self::bits`], and the owner is still alive.
            #[inline]
            pub unsafe fn from_bits(bits: u64) -> Self {
                // SAFETY: the caller's promise.
                Self(unsafe { std::ptr::NonNull::new_unchecked(bits as *mut $data) })
            }
        }
    };
}
pub(crate) use metadata_pointer;

/// Declares methods that each tell whether `self.access()` has one flag.
macro_rules! flag_tests {
    ($($name:ident => $flag:ident,)*) => {$(
        #[inline]
        pub fn $name(self) -> bool {
            self.access().contains(minijvm_classfile::Access::$flag)
        }
    )*};
}
use flag_tests;

/// Boxes metadata whose parts point back at it. `build` may store the address but must not read through it.
pub(crate) fn allocate<T>(build: impl FnOnce(std::ptr::NonNull<T>) -> T) -> std::ptr::NonNull<T> {
    let place = std::ptr::NonNull::from(Box::leak(Box::<T>::new_uninit())).cast::<T>();
    // SAFETY: the allocation has room for a `T`, and nothing reads it yet.
    unsafe { place.write(build(place)) };
    place
}

/// # Safety
/// `place` came from [`allocate`], and is never used again.
pub(crate) unsafe fn free<T>(place: std::ptr::NonNull<T>) {
    // SAFETY: the caller's promise.
    drop(unsafe { Box::from_raw(place.as_ptr()) });
}
