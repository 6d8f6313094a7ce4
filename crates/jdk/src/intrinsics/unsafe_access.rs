//! `Unsafe`'s loads, stores, atomic updates and fences.
//!
//! Each `unsafe fn` here trusts that its arguments are those of the methods that [`find`] gives it for: the receiver,
//! a base, an offset, and any values. Java vouches for the address, which is what makes the class unsafe. That
//! includes its alignment, unless the access is a plain load or store.

use std::sync::atomic::Ordering::{Acquire, Release, SeqCst};
use std::sync::atomic::{AtomicU32, AtomicU64, fence};

use minijvm_heap::{Primitive, Ref};
use minijvm_interpreter::{LeafFn, Slots};
use minijvm_loader::{Class, Method};
use minijvm_sys::bus_error;

use super::access_mode::Mode;

const BASE: usize = 1;
const OFFSET: usize = 2;
const VALUE: usize = 3;
const SECOND_VALUE: usize = 4;

/// The result of a `void` method.
const DONE: Option<u64> = Some(0);

/// A leaf for `$access` that has `$mode` compiled in, so that a call makes no choice of ordering.
macro_rules! in_mode {
    ($mode:expr, $access:expr) => {
        in_mode!($mode, $access, Plain Opaque Acquire Release Volatile)
    };
    ($mode:expr, $access:expr, $($each:ident)*) => {
        match $mode {
            $(Mode::$each => {
                unsafe fn run(_: minijvm_interpreter::Leaf, slots: Slots) -> Option<u64> {
                    // SAFETY: the caller's promise.
                    unsafe { $access(slots, Mode::$each) }
                }
                run as LeafFn
            })*
        }
    };
}

macro_rules! fence {
    ($ordering:ident) => {
        |_, _| {
            fence($ordering);
            DONE
        }
    };
}

/// Reads the operation, the type and the ordering from a name such as `getAndAddIntRelease`.
pub(super) fn find(method: Method) -> Option<LeafFn> {
    let name = method.name();
    match name {
        "loadFence" | "loadLoadFence" => return Some(fence!(Acquire)),
        "storeFence" | "storeStoreFence" => return Some(fence!(Release)),
        "fullFence" => return Some(fence!(SeqCst)),
        _ if method.is_static() || !method.descriptor().starts_with("(Ljava/lang/Object;J") => return None,
        _ => {}
    }
    let name = &*current_name(name);
    const TYPES: [&str; 9] = ["Reference", "Int", "Long", "Byte", "Boolean", "Char", "Short", "Float", "Double"];
    let ty = TYPES.into_iter().find(|&ty| name.contains(ty))?;
    let untyped = name.replacen(ty, "", 1);
    let (operation, mode) = Mode::split(&untyped);
    // A load or store with one more argument than these chooses a byte order.
    Some(match (operation, ty, method.argument_count() - VALUE) {
        ("get", "Reference", 0) => in_mode!(mode, get_reference),
        ("get", "Boolean", 0) => in_mode!(mode, get_boolean),
        ("get", "Byte", 0) => in_mode!(mode, get_int::<i8>),
        ("get", "Char", 0) => in_mode!(mode, get_int::<u16>),
        ("get", "Short", 0) => in_mode!(mode, get_int::<i16>),
        ("get", "Int" | "Float", 0) => in_mode!(mode, get_int::<i32>),
        ("get", _, 0) => in_mode!(mode, get::<u64>),
        ("put", "Reference", 1) => in_mode!(mode, put_reference),
        ("put", "Byte" | "Boolean", 1) => in_mode!(mode, put::<u8>),
        ("put", "Char" | "Short", 1) => in_mode!(mode, put::<u16>),
        ("put", "Int" | "Float", 1) => in_mode!(mode, put::<u32>),
        ("put", _, 1) => in_mode!(mode, put::<u64>),
        ("compareAndSet" | "weakCompareAndSet", "Reference", 2) => in_mode!(mode, compare_and_set_reference),
        ("compareAndSet" | "weakCompareAndSet", "Int", 2) => in_mode!(mode, int::compare_and_set),
        ("compareAndSet" | "weakCompareAndSet", "Long", 2) => in_mode!(mode, long::compare_and_set),
        ("getAndSet", "Reference", 1) => in_mode!(mode, swap_reference),
        ("getAndSet", "Int", 1) => in_mode!(mode, int::swap),
        ("getAndSet", "Long", 1) => in_mode!(mode, long::swap),
        ("getAndAdd", "Int", 1) => in_mode!(mode, int::add),
        ("getAndAdd", "Long", 1) => in_mode!(mode, long::add),
        _ => return None,
    })
}

/// JDK 8 and 11 have other words for some operations.
fn current_name(name: &str) -> String {
    let name = name.replacen("Object", "Reference", 1).replacen("compareAndSwap", "compareAndSet", 1);
    match name.strip_prefix("putOrdered") {
        Some(ty) => format!("put{ty}Release"),
        None => name,
    }
}

/// The base, or null, and the offset. Declines for the statics of a class that is not initialized, which an observer
/// may be watching.
#[inline(always)]
unsafe fn place(slots: Slots<'_>) -> Option<(Option<Ref<'_>>, usize)> {
    // SAFETY: the caller's promise.
    let (base, offset) = unsafe { (slots.object(BASE), slots.bits(OFFSET) as usize) };
    base.and_then(Class::mirrored_by).is_none_or(Class::is_initialized).then_some((base, offset))
}

/// Runs `work`, which must be one access to memory, on the address. Declines after a bus error.
#[inline(always)]
unsafe fn access<R>(slots: Slots, work: impl FnOnce(*mut u8) -> R + Copy) -> Option<R> {
    // SAFETY: the caller's promise.
    unsafe {
        match place(slots)? {
            (Some(base), offset) => Some(work(base.address(offset))),
            (None, address) => bus_error::attempt(move || work(std::ptr::with_exposed_provenance_mut(address))),
        }
    }
}

#[inline(always)]
unsafe fn get<T: Primitive>(slots: Slots, mode: Mode) -> Option<T> {
    // SAFETY: the caller's promise.
    unsafe {
        match mode {
            Mode::Plain => access(slots, |at| T::load_unaligned(at)),
            _ => access(slots, move |at| T::load(at, mode.of_load())),
        }
    }
}

#[inline(always)]
unsafe fn get_int<T: Primitive + Into<i32>>(slots: Slots, mode: Mode) -> Option<u64> {
    // SAFETY: the caller's promise.
    unsafe { get::<T>(slots, mode) }.map(|value| (value.into() as u32).into())
}

#[inline(always)]
unsafe fn get_boolean(slots: Slots, mode: Mode) -> Option<u64> {
    // SAFETY: the caller's promise.
    unsafe { get::<u8>(slots, mode) }.map(|value| (value != 0).into())
}

/// `T` is an unsigned number.
#[inline(always)]
unsafe fn put<T: Primitive + TryFrom<u64>>(slots: Slots, mode: Mode) -> Option<u64> {
    let low_bits = u64::MAX >> (64 - 8 * size_of::<T>());
    // SAFETY: the caller's promise.
    unsafe {
        let value = T::try_from(slots.bits(VALUE) & low_bits).ok()?;
        match mode {
            Mode::Plain => access(slots, move |at| value.store_unaligned(at)),
            _ => access(slots, move |at| value.store(at, mode.of_store())),
        }
    }
    .and(DONE)
}

/// A module with the atomic updates of one width.
macro_rules! updates {
    ($module:ident, $atomic:ident) => {
        mod $module {
            use super::*;

            #[inline(always)]
            pub(super) unsafe fn compare_and_set(slots: Slots, mode: Mode) -> Option<u64> {
                // SAFETY: the caller's promise.
                unsafe {
                    let (expected, new) = (slots.bits(VALUE) as _, slots.bits(SECOND_VALUE) as _);
                    access(slots, move |at| {
                        let cell = $atomic::from_ptr(at.cast());
                        cell.compare_exchange(expected, new, mode.of_update(), mode.of_load()).is_ok().into()
                    })
                }
            }

            updates!(@with_value $atomic, swap, swap);
            updates!(@with_value $atomic, add, fetch_add);
        }
    };
    (@with_value $atomic:ident, $name:ident, $operation:ident) => {
        #[inline(always)]
        pub(super) unsafe fn $name(slots: Slots, mode: Mode) -> Option<u64> {
            // SAFETY: the caller's promise.
            unsafe {
                let value = slots.bits(VALUE) as _;
                access(slots, move |at| $atomic::from_ptr(at.cast()).$operation(value, mode.of_update()) as u64)
            }
        }
    };
}

updates!(int, AtomicU32);
updates!(long, AtomicU64);

#[inline(always)]
unsafe fn get_reference(slots: Slots, mode: Mode) -> Option<u64> {
    // SAFETY: the caller's promise.
    unsafe {
        let (base, offset) = place(slots)?;
        Some(base?.load_ref(offset, mode.of_load()).map_or(0, Ref::bits))
    }
}

#[inline(always)]
unsafe fn put_reference(slots: Slots, mode: Mode) -> Option<u64> {
    // SAFETY: the caller's promise.
    unsafe {
        let (base, offset) = place(slots)?;
        base?.store_ref(offset, slots.object(VALUE), mode.of_store());
    }
    DONE
}

// The heap's updates of references are volatile, which is strong enough for every mode.

#[inline(always)]
unsafe fn compare_and_set_reference(slots: Slots, _: Mode) -> Option<u64> {
    // SAFETY: the caller's promise.
    unsafe {
        let (base, offset) = place(slots)?;
        Some(base?.compare_exchange_ref(offset, slots.object(VALUE), slots.object(SECOND_VALUE)).is_ok().into())
    }
}

#[inline(always)]
unsafe fn swap_reference(slots: Slots, _: Mode) -> Option<u64> {
    // SAFETY: the caller's promise.
    unsafe {
        let (base, offset) = place(slots)?;
        Some(base?.swap_ref(offset, slots.object(VALUE)).map_or(0, Ref::bits))
    }
}
