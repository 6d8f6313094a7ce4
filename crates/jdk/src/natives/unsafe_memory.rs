//! The natives of `Unsafe` that touch memory, at a base object plus an offset or, with a null base, at an address.
//!
//! Java vouches for every address here: that is what makes the class unsafe. Intrinsics take the common accesses;
//! these remain for the rest, such as a static of a class whose initialization is being watched.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicU8, AtomicU16, AtomicU32, AtomicU64, fence};

use minijvm_classfile::Kind;
use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Value};
use minijvm_loader::Field;

use crate::bus_errors;
use crate::reflection::mirrored_class;
use crate::typed_natives::Primitive;

/// Runs `access`, and throws if it meets a bus error.
///
/// # Safety
/// As for [`bus_errors::attempt`].
unsafe fn attempt<T>(thread: &Thread, access: impl FnOnce() -> T + Copy) -> Result<T> {
    // SAFETY: the caller's promise.
    unsafe { bus_errors::attempt(access) }
        .ok_or_else(|| thread.throw("java/lang/InternalError", "a fault occurred in an unsafe memory access operation"))
}

/// The address is good until the next safepoint.
fn address(base: Option<Handle>, offset: i64) -> *mut u8 {
    base.map_or(std::ptr::with_exposed_provenance_mut(offset as usize), |base| base.raw().address(offset as usize))
}

/// The static field that is being accessed, if its class is not initialized yet: an observer may want to know.
fn early_static(thread: &Thread, base: Option<Handle>, offset: i64, kind: Kind) -> Option<Field> {
    let class = mirrored_class(thread, base?).filter(|class| !class.is_initialized())?;
    class.fields().find(|field| field.is_static() && field.offset() as i64 == offset && field.kind() == kind)
}

/// Reads a `P`, atomically if it is aligned.
///
/// # Safety
/// The bytes of a `P` at `at` are readable.
unsafe fn load<P: Primitive>(at: *mut u8) -> P {
    // SAFETY: the caller's promise. Each atomic is aligned, and a `bool`, being one byte, is never read as itself.
    unsafe {
        P::from_bits(match size_of::<P>() {
            1 => AtomicU8::from_ptr(at).load(Relaxed).into(),
            _ if !at.cast::<P>().is_aligned() => return at.cast::<P>().read_unaligned(),
            2 => AtomicU16::from_ptr(at.cast()).load(Relaxed).into(),
            4 => AtomicU32::from_ptr(at.cast()).load(Relaxed).into(),
            _ => AtomicU64::from_ptr(at.cast()).load(Relaxed),
        })
    }
}

/// Writes a `P`, atomically if it is aligned.
///
/// # Safety
/// The bytes of a `P` at `at` are writable.
unsafe fn store<P: Primitive>(at: *mut u8, new: P) {
    let bits = new.value().bits();
    // SAFETY: the caller's promise. Each atomic is aligned.
    unsafe {
        match size_of::<P>() {
            1 => AtomicU8::from_ptr(at).store(bits as u8, Relaxed),
            _ if !at.cast::<P>().is_aligned() => at.cast::<P>().write_unaligned(new),
            2 => AtomicU16::from_ptr(at.cast()).store(bits as u16, Relaxed),
            4 => AtomicU32::from_ptr(at.cast()).store(bits as u32, Relaxed),
            _ => AtomicU64::from_ptr(at.cast()).store(bits, Relaxed),
        }
    }
}

/// Gives a plain load the order of a volatile one.
fn volatile_load<T>(load: impl FnOnce() -> T) -> T {
    fence(SeqCst);
    let loaded = load();
    fence(Acquire);
    loaded
}

/// Gives a plain store the order of a volatile one.
fn volatile_store<T>(store: impl FnOnce() -> T) -> T {
    fence(Release);
    let outcome = store();
    fence(SeqCst);
    outcome
}

pub(super) fn full_fence(_this: Handle) {
    fence(SeqCst);
}

pub(super) fn get<P: Primitive>(thread: &Thread, _this: Handle, base: Option<Handle>, offset: i64) -> Result<P> {
    if let Some(field) = early_static(thread, base, offset, P::KIND) {
        return Ok(P::from_bits(thread.get_static(field).bits()));
    }
    let at = address(base, offset);
    // SAFETY: see the module's note.
    unsafe { attempt(thread, || load(at)) }
}

pub(super) fn get_volatile<P: Primitive>(
    thread: &Thread,
    this: Handle,
    base: Option<Handle>,
    offset: i64,
) -> Result<P> {
    volatile_load(|| get(thread, this, base, offset))
}

pub(super) fn get_reference(thread: &Thread, _this: Handle, base: Handle, offset: i64) -> Option<Handle> {
    match early_static(thread, Some(base), offset, Kind::Reference) {
        Some(field) => thread.get_static(field).object(),
        None => base.get_ref(thread.mutator(), offset as usize),
    }
}

pub(super) fn get_reference_volatile(thread: &Thread, this: Handle, base: Handle, offset: i64) -> Option<Handle> {
    volatile_load(|| get_reference(thread, this, base, offset))
}

pub(super) fn put<P: Primitive>(
    thread: &Thread,
    _this: Handle,
    base: Option<Handle>,
    offset: i64,
    new: P,
) -> Result<()> {
    if let Some(field) = early_static(thread, base, offset, P::KIND) {
        thread.set_static(field, new.value());
        return Ok(());
    }
    let at = address(base, offset);
    // SAFETY: see the module's note.
    unsafe { attempt(thread, || store(at, new)) }
}

pub(super) fn put_volatile<P: Primitive>(
    thread: &Thread,
    this: Handle,
    base: Option<Handle>,
    offset: i64,
    new: P,
) -> Result<()> {
    volatile_store(|| put(thread, this, base, offset, new))
}

pub(super) fn put_reference(thread: &Thread, _this: Handle, base: Handle, offset: i64, new: Option<Handle>) {
    match early_static(thread, Some(base), offset, Kind::Reference) {
        Some(field) => thread.set_static(field, new.into()),
        None => base.set_ref(offset as usize, new),
    }
}

pub(super) fn put_reference_volatile(thread: &Thread, this: Handle, base: Handle, offset: i64, new: Option<Handle>) {
    volatile_store(|| put_reference(thread, this, base, offset, new));
}

/// Tells the observer of an exchange that is about to change an early static.
fn announce_exchange(thread: &Thread, base: Option<Handle>, offset: i64, kind: Kind, expected: Value, new: Value) {
    if let Some(field) = early_static(thread, base, offset, kind)
        && thread.get_static(field).bits() == expected.bits()
    {
        thread.announce_store(field, new);
    }
}

/// Gives the `int` or `long` that was there, and has replaced it if that was the expected one.
pub(super) fn compare_and_exchange<P: Primitive>(
    thread: &Thread,
    _this: Handle,
    base: Option<Handle>,
    offset: i64,
    expected: P,
    new: P,
) -> Result<P> {
    const { assert!(matches!(P::KIND, Kind::Int | Kind::Long)) };
    announce_exchange(thread, base, offset, P::KIND, expected.value(), new.value());
    let (at, expected, new) = (address(base, offset), expected.value().bits(), new.value().bits());
    // SAFETY: see the module's note.
    let found = unsafe {
        attempt(thread, || {
            if P::KIND == Kind::Long {
                let (Ok(found) | Err(found)) =
                    AtomicU64::from_ptr(at.cast()).compare_exchange(expected, new, SeqCst, SeqCst);
                return found;
            }
            let (Ok(found) | Err(found)) =
                AtomicU32::from_ptr(at.cast()).compare_exchange(expected as u32, new as u32, SeqCst, SeqCst);
            found.into()
        })
    };
    found.map(P::from_bits)
}

pub(super) fn compare_and_set<P: Primitive + Eq>(
    thread: &Thread,
    this: Handle,
    base: Option<Handle>,
    offset: i64,
    expected: P,
    new: P,
) -> Result<bool> {
    Ok(compare_and_exchange(thread, this, base, offset, expected, new)? == expected)
}

pub(super) fn compare_and_exchange_reference(
    thread: &Thread,
    _this: Handle,
    base: Handle,
    offset: i64,
    expected: Option<Handle>,
    new: Option<Handle>,
) -> Option<Handle> {
    announce_exchange(thread, Some(base), offset, Kind::Reference, expected.into(), new.into());
    let (expected, new) = (expected.map(Handle::raw), new.map(Handle::raw));
    let (Ok(found) | Err(found)) = base.raw().compare_exchange_ref(offset as usize, expected, new);
    found.map(|found| thread.mutator().handle(found))
}

pub(super) fn compare_and_set_reference(
    thread: &Thread,
    this: Handle,
    base: Handle,
    offset: i64,
    expected: Option<Handle>,
    new: Option<Handle>,
) -> bool {
    let found = compare_and_exchange_reference(thread, this, base, offset, expected, new);
    found.map(Handle::raw) == expected.map(Handle::raw)
}

pub(super) fn allocate(this: Handle, size: i64) -> i64 {
    reallocate(this, 0, size)
}

/// The new address, or 0 if there is no memory. Address 0 allocates.
pub(super) fn reallocate(_this: Handle, address: i64, size: i64) -> i64 {
    // SAFETY: see the module's note.
    let moved = unsafe { libc::realloc(std::ptr::with_exposed_provenance_mut(address as usize), size as usize) };
    moved.expose_provenance() as i64
}

pub(super) fn free(_this: Handle, address: i64) {
    // SAFETY: see the module's note.
    unsafe { libc::free(std::ptr::with_exposed_provenance_mut(address as usize)) };
}

pub(super) fn fill(
    thread: &Thread,
    _this: Handle,
    base: Option<Handle>,
    offset: i64,
    size: i64,
    byte: i8,
) -> Result<()> {
    let at = address(base, offset);
    // SAFETY: see the module's note.
    unsafe { attempt(thread, || at.write_bytes(byte as u8, size as usize)) }
}

pub(super) fn copy(
    thread: &Thread,
    this: Handle,
    source: Option<Handle>,
    source_offset: i64,
    target: Option<Handle>,
    target_offset: i64,
    size: i64,
) -> Result<()> {
    copy_and_swap(thread, this, source, source_offset, target, target_offset, size, 1)
}

/// Copies between ranges that may overlap, then reverses the bytes of each element.
#[expect(clippy::too_many_arguments, reason = "they are the Java method's")]
pub(super) fn copy_and_swap(
    thread: &Thread,
    _this: Handle,
    source: Option<Handle>,
    source_offset: i64,
    target: Option<Handle>,
    target_offset: i64,
    size: i64,
    element_size: i64,
) -> Result<()> {
    let (source, target) = (address(source, source_offset), address(target, target_offset));
    let (size, element_size) = (size as usize, element_size as usize);
    // SAFETY: see the module's note.
    unsafe {
        attempt(thread, || {
            std::ptr::copy(source, target, size);
            if element_size > 1 {
                std::slice::from_raw_parts_mut(target, size).chunks_exact_mut(element_size).for_each(<[u8]>::reverse);
            }
        })
    }
}
