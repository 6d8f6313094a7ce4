//! The natives of `Unsafe` that touch memory, at a base object plus an offset or, with a null base, at an address.
//!
//! Java vouches for every address here: that is what makes the class unsafe. Intrinsics take the common accesses;
//! these remain for the rest, such as a static of a class whose initialization is being watched.

use std::sync::atomic::{self, AtomicI32, AtomicI64, Ordering::SeqCst};

use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_interpreter::{Args, Result, Thread, Value};
use minijvm_loader::{Class, Field};

use crate::bus_errors;

/// Runs `access`, and throws if it meets a bus error.
///
/// # Safety
/// As for [`bus_errors::attempt`].
unsafe fn attempt<T>(thread: &Thread, access: impl FnOnce() -> T + Copy) -> Result<T> {
    // SAFETY: the caller's promise.
    unsafe { bus_errors::attempt(access) }
        .ok_or_else(|| thread.throw("java/lang/InternalError", "a fault occurred in an unsafe memory access operation"))
}

/// The address that the arguments at `index` and after it name. It is good until the next safepoint.
fn address(args: Args, index: usize) -> *mut u8 {
    let offset = args.long(index + 1) as usize;
    args.object(index).map_or(std::ptr::with_exposed_provenance_mut(offset), |base| base.raw().address(offset))
}

/// The static field that is being accessed, if its class is not initialized yet: an observer may want to know.
fn early_static(thread: &Thread, args: Args, kind: Kind) -> Option<Field> {
    let is_mirror = |&base: &Handle| Class::of_handle(base) == thread.registry().well_known().class;
    let class = Some(Class::from_mirror(args.object(1).filter(is_mirror)?)).filter(|class| !class.is_initialized())?;
    class.fields().find(|field| field.is_static() && field.offset() as i64 == args.long(2) && field.kind() == kind)
}

/// A load, which on x86-64 is as good as a volatile one.
pub(super) fn get(thread: &Thread, args: Args, kind: Kind) -> Result<Value> {
    if let Some(field) = early_static(thread, args, kind) {
        return Ok(thread.get_static(field));
    }
    if kind == Kind::Reference {
        return Ok(thread.non_null(args.object(1))?.get_ref(thread.mutator(), args.long(2) as usize).into());
    }
    let at = address(args, 1);
    // SAFETY: see the module's note.
    unsafe {
        attempt(thread, || match kind {
            Kind::Boolean => (at.read() != 0).into(),
            Kind::Byte => Value::Int(at.cast::<i8>().read().into()),
            Kind::Char => Value::Int(at.cast::<u16>().read_unaligned().into()),
            Kind::Short => Value::Int(at.cast::<i16>().read_unaligned().into()),
            Kind::Int => at.cast::<i32>().read_unaligned().into(),
            Kind::Long => at.cast::<i64>().read_unaligned().into(),
            Kind::Float => at.cast::<f32>().read_unaligned().into(),
            _ => at.cast::<f64>().read_unaligned().into(),
        })
    }
}

pub(super) fn put(thread: &Thread, args: Args, kind: Kind) -> Result<Value> {
    if let Some(field) = early_static(thread, args, kind) {
        thread.set_static(field, args.value(3, kind));
        return Ok(Value::Void);
    }
    if kind == Kind::Reference {
        thread.non_null(args.object(1))?.set_ref(args.long(2) as usize, args.object(3));
        return Ok(Value::Void);
    }
    let at = address(args, 1);
    // SAFETY: see the module's note.
    unsafe {
        attempt(thread, || match kind {
            Kind::Boolean | Kind::Byte => at.write(args.int(3) as u8),
            Kind::Char | Kind::Short => at.cast::<u16>().write_unaligned(args.int(3) as u16),
            Kind::Int => at.cast::<i32>().write_unaligned(args.int(3)),
            Kind::Long => at.cast::<i64>().write_unaligned(args.long(3)),
            Kind::Float => at.cast::<f32>().write_unaligned(args.float(3)),
            _ => at.cast::<f64>().write_unaligned(args.double(3)),
        })?;
    }
    Ok(Value::Void)
}

pub(super) fn put_volatile(thread: &Thread, args: Args, kind: Kind) -> Result<Value> {
    put(thread, args, kind).and_then(|_| fence(thread, args))
}

pub(super) fn fence(_: &Thread, _: Args) -> Result<Value> {
    atomic::fence(SeqCst);
    Ok(Value::Void)
}

/// The value that was there, as `Ok` if it was the expected one and has been replaced.
fn exchange(thread: &Thread, args: Args, kind: Kind) -> Result<std::result::Result<Value, Value>> {
    fn values<T>(outcome: std::result::Result<T, T>, value: impl Fn(T) -> Value) -> std::result::Result<Value, Value> {
        outcome.map(&value).map_err(&value)
    }
    if let Some(field) = early_static(thread, args, kind)
        && thread.get_static(field).bits() == args.value(3, kind).bits()
    {
        thread.announce_store(field, args.value(4, kind));
    }
    let at = address(args, 1);
    Ok(match kind {
        Kind::Int => {
            let (expected, new) = (args.int(3), args.int(4));
            // SAFETY: see the module's note.
            let outcome = unsafe {
                attempt(thread, || AtomicI32::from_ptr(at.cast()).compare_exchange(expected, new, SeqCst, SeqCst))
            };
            values(outcome?, Value::Int)
        }
        Kind::Long => {
            let (expected, new) = (args.long(3), args.long(4));
            // SAFETY: see the module's note.
            let outcome = unsafe {
                attempt(thread, || AtomicI64::from_ptr(at.cast()).compare_exchange(expected, new, SeqCst, SeqCst))
            };
            values(outcome?, Value::Long)
        }
        _ => {
            let base = thread.non_null(args.object(1))?.raw();
            let [expected, new] = [3, 4].map(|index| args.object(index).map(Handle::raw));
            let outcome = base.compare_exchange_ref(args.long(2) as usize, expected, new);
            values(outcome, |found| found.map(|found| thread.mutator().handle(found)).into())
        }
    })
}

pub(super) fn compare_and_set(thread: &Thread, args: Args, kind: Kind) -> Result<Value> {
    Ok(exchange(thread, args, kind)?.is_ok().into())
}

pub(super) fn compare_and_exchange(thread: &Thread, args: Args, kind: Kind) -> Result<Value> {
    Ok(exchange(thread, args, kind)?.unwrap_or_else(|found| found))
}

/// The new address, or 0 if there is no memory. Address 0 allocates.
pub(super) fn reallocate(address: i64, size: i64) -> Value {
    // SAFETY: see the module's note.
    let moved = unsafe { libc::realloc(std::ptr::with_exposed_provenance_mut(address as usize), size as usize) };
    Value::Long(moved.expose_provenance() as i64)
}

pub(super) fn free(_: &Thread, args: Args) -> Result<Value> {
    // SAFETY: see the module's note.
    unsafe { libc::free(std::ptr::with_exposed_provenance_mut(args.long(1) as usize)) };
    Ok(Value::Void)
}

pub(super) fn fill(thread: &Thread, args: Args) -> Result<Value> {
    // SAFETY: see the module's note.
    unsafe { attempt(thread, || address(args, 1).write_bytes(args.int(4) as u8, args.long(3) as usize)) }
        .map(Value::from)
}

/// Copies between ranges that may overlap, then reverses the bytes of each element.
pub(super) fn copy(thread: &Thread, args: Args, element_size: usize) -> Result<Value> {
    let (source, target, size) = (address(args, 1), address(args, 3), args.long(5) as usize);
    // SAFETY: see the module's note.
    unsafe {
        attempt(thread, || {
            std::ptr::copy(source, target, size);
            if element_size > 1 {
                std::slice::from_raw_parts_mut(target, size).chunks_exact_mut(element_size).for_each(<[u8]>::reverse);
            }
            Value::Void
        })
    }
}
