//! `Unsafe`'s loads, stores and atomic updates. The arguments are the receiver, a base, an offset, and any values.
//!
//! On x86-64 every load acquires and every store releases, so only a volatile store needs more than a plain one.

use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicI32, AtomicI64, fence};

use minijvm_heap::Ref;
use minijvm_interpreter::{LeafFn, Slots, Thread};
use minijvm_loader::{Class, Method, Type};

use super::{DONE, int, reference};
use crate::bus_errors;

/// Reads the operation, the type and the ordering from a name such as `getAndAddIntRelease`.
pub(super) fn find(method: Method) -> Option<LeafFn> {
    let name = method.name();
    match name {
        "loadFence" | "storeFence" | "storeStoreFence" | "loadLoadFence" => return Some(|_, _| DONE),
        "fullFence" => return Some(|_, _| fenced(DONE)),
        _ if !method.descriptor().starts_with("(Ljava/lang/Object;J") => return None,
        _ => {}
    }
    const TYPES: [&str; 9] = ["Reference", "Int", "Long", "Byte", "Boolean", "Char", "Short", "Float", "Double"];
    let (value, (operation, ordering)) = TYPES.into_iter().find_map(|value| Some((value, name.split_once(value)?)))?;
    let arguments = method.argument_count();
    let (put, put_volatile): (LeafFn, LeafFn) = match value {
        "Reference" => (put_reference, |t, a| fenced(put_reference(t, a))),
        "Byte" | "Boolean" => (put::<1>, |t, a| fenced(put::<1>(t, a))),
        "Char" | "Short" => (put::<2>, |t, a| fenced(put::<2>(t, a))),
        "Int" | "Float" => (put::<4>, |t, a| fenced(put::<4>(t, a))),
        _ => (put::<8>, |t, a| fenced(put::<8>(t, a))),
    };
    Some(match (operation, value) {
        // The forms with one more argument choose a byte order.
        ("get", _) if arguments != 3 => return None,
        ("put", _) if arguments != 4 => return None,
        ("get", "Reference") => |t, a| reference(base(t, a)??.get_ref(a.long(2) as usize)),
        ("get", "Boolean") => |t, a| int(get::<u8>(t, a)? != 0),
        ("get", "Byte") => |t, a| int(get::<i8>(t, a)?),
        ("get", "Char") => |t, a| int(get::<u16>(t, a)?),
        ("get", "Short") => |t, a| int(get::<i16>(t, a)?),
        ("get", "Int" | "Float") => |t, a| int(get::<i32>(t, a)?),
        ("get", _) => get::<u64>,
        ("put", _) if ordering == "Volatile" => put_volatile,
        ("put", _) => put,
        ("compareAndSet" | "weakCompareAndSet", "Reference") => {
            |t, a| int(base(t, a)??.compare_exchange_ref(a.long(2) as usize, a.object(3), a.object(4)).is_ok())
        }
        ("compareAndSet" | "weakCompareAndSet", "Int") => |t, a| {
            int(update(t, a, move |at: &AtomicI32| at.compare_exchange(a.int(3), a.int(4), SeqCst, SeqCst).is_ok())?)
        },
        ("compareAndSet" | "weakCompareAndSet", "Long") => |t, a| {
            int(update(t, a, move |at: &AtomicI64| at.compare_exchange(a.long(3), a.long(4), SeqCst, SeqCst).is_ok())?)
        },
        ("getAndSet", "Reference") => |t, a| reference(base(t, a)??.swap_ref(a.long(2) as usize, a.object(3))),
        ("getAndSet", "Int") => |t, a| int(update(t, a, move |at: &AtomicI32| at.swap(a.int(3), SeqCst))?),
        ("getAndSet", "Long") => |t, a| update(t, a, move |at: &AtomicI64| at.swap(a.long(3), SeqCst) as u64),
        ("getAndAdd", "Int") => |t, a| int(update(t, a, move |at: &AtomicI32| at.fetch_add(a.int(3), SeqCst))?),
        ("getAndAdd", "Long") => |t, a| update(t, a, move |at: &AtomicI64| at.fetch_add(a.long(3), SeqCst) as u64),
        _ => return None,
    })
}

fn fenced(result: Option<u64>) -> Option<u64> {
    fence(SeqCst);
    result
}

/// The base, or null. Declines for the statics of a class that is not initialized, which an observer may be watching.
#[inline(always)]
fn base(thread: &Thread, arguments: Slots) -> Option<Option<Ref>> {
    let is_mirror = |base| Class::of(base) == thread.registry().well_known().class;
    match arguments.object(1) {
        Some(base) if is_mirror(base) && !Type::from_mirror(base).class().is_initialized() => None,
        base => Some(base),
    }
}

/// Runs a plain load, store or atomic update on the address that the arguments name. Declines after a bus error.
#[inline(always)]
fn access<T, R>(thread: &Thread, arguments: Slots, work: impl FnOnce(*mut T) -> R + Copy) -> Option<R> {
    let offset = arguments.long(2) as usize;
    match base(thread, arguments)? {
        Some(base) => Some(work(base.address(offset).cast())),
        // SAFETY: the callers' work is one access to memory.
        None => unsafe { bus_errors::attempt(move || work(std::ptr::with_exposed_provenance_mut(offset))) },
    }
}

fn get<T>(thread: &Thread, arguments: Slots) -> Option<T> {
    // SAFETY: Java vouches for the address, which is what makes the class unsafe.
    access(thread, arguments, |at: *mut T| unsafe { at.read_unaligned() })
}

fn put<const SIZE: usize>(thread: &Thread, arguments: Slots) -> Option<u64> {
    let low_bytes = *arguments.long(3).to_le_bytes().first_chunk::<SIZE>()?;
    // SAFETY: as in `get`.
    access(thread, arguments, move |at: *mut [u8; SIZE]| unsafe { at.write(low_bytes) }).and(DONE)
}

fn put_reference(thread: &Thread, arguments: Slots) -> Option<u64> {
    base(thread, arguments)??.set_ref(arguments.long(2) as usize, arguments.object(3));
    DONE
}

#[inline(always)]
fn update<Atomic, R>(thread: &Thread, arguments: Slots, work: impl FnOnce(&Atomic) -> R + Copy) -> Option<R> {
    // SAFETY: as in `get`.
    access(thread, arguments, move |at: *mut Atomic| work(unsafe { &*at }))
}
