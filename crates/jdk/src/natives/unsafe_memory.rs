//! The natives of `Unsafe` that touch memory, at a base object plus an offset or, with a null base, at an address.
//!
//! Java vouches for every address here: that is what makes the class unsafe. Intrinsics take the common accesses;
//! these remain for the rest, such as a static of a class whose initialization is being watched.

use std::sync::atomic::Ordering::{Acquire, Release, SeqCst};
use std::sync::atomic::{AtomicU32, AtomicU64, fence};

use minijvm_classfile::Kind;
use minijvm_heap::{Handle, Primitive as Number, bulk};
use minijvm_interpreter::{Leaf, Result, Thread, Value};
use minijvm_loader::Field;
use minijvm_sys::{bus_error, malloc, wide};

use crate::reflection::mirrored_class;
use crate::typed_natives::{Primitive, Trusted};

/// An offset in the base object, or an address if there is none.
pub(super) type Offset = Trusted<i64>;

/// Runs `access`, and throws if it meets a bus error.
///
/// # Safety
/// As for [`bus_error::attempt`].
unsafe fn attempt<T>(thread: &Thread, access: impl FnOnce() -> T + Copy) -> Result<T> {
    // SAFETY: the caller's promise.
    unsafe { bus_error::attempt(access) }
        .ok_or_else(|| thread.throw("java/lang/InternalError", "a fault occurred in an unsafe memory access operation"))
}

/// The address is good until the next safepoint.
fn address(base: Option<Handle>, offset: Offset) -> *mut u8 {
    std::ptr::with_exposed_provenance_mut(base.map_or(0, Handle::bits).wrapping_add_signed(offset.get()) as usize)
}

/// The static field that is being accessed, if its class is not initialized yet: an observer may want to know.
fn early_static(thread: &Thread, base: Option<Handle>, offset: Offset, kind: Kind) -> Option<Field> {
    let class = mirrored_class(thread, base?).filter(|class| !class.is_initialized())?;
    class.fields().find(|field| field.is_static() && field.offset() as i64 == offset.get() && field.kind() == kind)
}

/// Reads a `P`, atomically if it is aligned.
///
/// # Safety
/// The bytes of a `P` at `at` are readable.
unsafe fn load<P: Primitive>(at: *mut u8) -> P {
    // SAFETY: the caller's promise.
    P::from_bits(unsafe {
        match size_of::<P>() {
            1 => u8::load_unaligned(at).into(),
            2 => u16::load_unaligned(at).into(),
            4 => u32::load_unaligned(at).into(),
            _ => u64::load_unaligned(at),
        }
    })
}

/// Writes a `P`, atomically if it is aligned.
///
/// # Safety
/// The bytes of a `P` at `at` are writable.
unsafe fn store<P: Primitive>(at: *mut u8, new: P) {
    let bits = new.value().bits();
    // SAFETY: the caller's promise.
    unsafe {
        match size_of::<P>() {
            1 => (bits as u8).store_unaligned(at),
            2 => (bits as u16).store_unaligned(at),
            4 => (bits as u32).store_unaligned(at),
            _ => bits.store_unaligned(at),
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

pub(super) fn get<P: Primitive>(thread: &Thread, _this: Handle, base: Option<Handle>, offset: Offset) -> Result<P> {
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
    offset: Offset,
) -> Result<P> {
    volatile_load(|| get(thread, this, base, offset))
}

pub(super) fn get_reference<'t>(
    thread: &'t Thread,
    _this: Handle<'t>,
    base: Handle<'t>,
    offset: Offset,
) -> Option<Handle<'t>> {
    match early_static(thread, Some(base), offset, Kind::Reference) {
        Some(field) => thread.get_static(field).object(),
        None => Leaf::enter(thread, |leaf| {
            // SAFETY: see the module's note.
            let found = unsafe { leaf.still().get(base).load_ref(offset.get() as usize, Acquire) };
            found.map(|found| thread.mutator().handle(found))
        }),
    }
}

pub(super) fn get_reference_volatile<'t>(
    thread: &'t Thread,
    this: Handle<'t>,
    base: Handle<'t>,
    offset: Offset,
) -> Option<Handle<'t>> {
    volatile_load(|| get_reference(thread, this, base, offset))
}

pub(super) fn put<P: Primitive>(
    thread: &Thread,
    _this: Handle,
    base: Option<Handle>,
    offset: Offset,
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
    offset: Offset,
    new: P,
) -> Result<()> {
    volatile_store(|| put(thread, this, base, offset, new))
}

pub(super) fn put_reference(thread: &Thread, _this: Handle, base: Handle, offset: Offset, new: Option<Handle>) {
    match early_static(thread, Some(base), offset, Kind::Reference) {
        Some(field) => thread.set_static(field, new.into()),
        None => Leaf::enter(thread, |leaf| {
            let (base, new) = (leaf.still().get(base), new.map(|new| leaf.still().get(new)));
            // SAFETY: see the module's note.
            unsafe { base.store_ref(offset.get() as usize, new, Release) }
        }),
    }
}

pub(super) fn put_reference_volatile(thread: &Thread, this: Handle, base: Handle, offset: Offset, new: Option<Handle>) {
    volatile_store(|| put_reference(thread, this, base, offset, new));
}

/// Tells the observer of an exchange that is about to change an early static.
fn announce_exchange(thread: &Thread, base: Option<Handle>, offset: Offset, kind: Kind, expected: Value, new: Value) {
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
    offset: Offset,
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
    offset: Offset,
    expected: P,
    new: P,
) -> Result<bool> {
    Ok(compare_and_exchange(thread, this, base, offset, expected, new)? == expected)
}

pub(super) fn compare_and_exchange_reference<'t>(
    thread: &'t Thread,
    _this: Handle<'t>,
    base: Handle<'t>,
    offset: Offset,
    expected: Option<Handle<'t>>,
    new: Option<Handle<'t>>,
) -> Option<Handle<'t>> {
    announce_exchange(thread, Some(base), offset, Kind::Reference, expected.into(), new.into());
    Leaf::enter(thread, |leaf| {
        let [expected, new] = [expected, new].map(|object| object.map(|object| leaf.still().get(object)));
        // SAFETY: see the module's note.
        let (Ok(found) | Err(found)) =
            unsafe { leaf.still().get(base).compare_exchange_ref(offset.get() as usize, expected, new) };
        found.map(|found| thread.mutator().handle(found))
    })
}

pub(super) fn compare_and_set_reference(
    thread: &Thread,
    this: Handle,
    base: Handle,
    offset: Offset,
    expected: Option<Handle>,
    new: Option<Handle>,
) -> bool {
    let found = compare_and_exchange_reference(thread, this, base, offset, expected, new);
    found.map(Handle::bits) == expected.map(Handle::bits)
}

/// The address, or 0 if there is no memory.
pub(super) fn allocate(_this: Handle, size: i64) -> i64 {
    // SAFETY: a null block is always allowed.
    unsafe { malloc::reallocate(std::ptr::null_mut(), size as usize) }.expose_provenance() as i64
}

pub(super) fn reallocate(_this: Handle, block: Offset, size: i64) -> i64 {
    // SAFETY: see the module's note.
    unsafe { malloc::reallocate(address(None, block).cast(), size as usize) }.expose_provenance() as i64
}

pub(super) fn free(_this: Handle, block: Offset) {
    // SAFETY: see the module's note.
    unsafe { malloc::free(address(None, block).cast()) };
}

pub(super) fn fill(
    thread: &Thread,
    _this: Handle,
    base: Option<Handle>,
    offset: Offset,
    size: i64,
    byte: i8,
) -> Result<()> {
    let at = address(base, offset);
    // SAFETY: see the module's note.
    unsafe { attempt(thread, || bulk::fill(at, size as usize, byte.repeated())) }
}

pub(super) fn copy(
    thread: &Thread,
    _this: Handle,
    source: Option<Handle>,
    source_offset: Offset,
    target: Option<Handle>,
    target_offset: Offset,
    size: i64,
) -> Result<()> {
    let (source, target) = (address(source, source_offset), address(target, target_offset));
    // SAFETY: see the module's note.
    unsafe { attempt(thread, || bulk::copy(source, target, size as usize)) }
}

/// Copies between ranges that may overlap, and reverses the bytes of each element of 2, 4 or 8.
#[expect(clippy::too_many_arguments, reason = "they are the Java method's")]
pub(super) fn copy_and_swap(
    thread: &Thread,
    _this: Handle,
    source: Option<Handle>,
    source_offset: Offset,
    target: Option<Handle>,
    target_offset: Offset,
    size: i64,
    element_size: i64,
) -> Result<()> {
    copy_and_swap_statically(thread, source, source_offset, target, target_offset, size, element_size)
}

pub(super) fn copy_and_swap_statically(
    thread: &Thread,
    source: Option<Handle>,
    source_offset: Offset,
    target: Option<Handle>,
    target_offset: Offset,
    size: i64,
    element_size: i64,
) -> Result<()> {
    let (source, target) = (address(source, source_offset), address(target, target_offset));
    let size = size as usize;
    // SAFETY: see the module's note.
    unsafe {
        attempt(thread, || match element_size {
            2 => copy_swapped(source, target, size, u16::swap_bytes),
            4 => copy_swapped(source, target, size, u32::swap_bytes),
            _ => copy_swapped(source, target, size, u64::swap_bytes),
        })
    }
}

/// Each element is stored once, already swapped, so no other thread sees it halfway.
///
/// # Safety
/// As for [`bulk::copy`].
unsafe fn copy_swapped<T: Number>(source: *const u8, target: *mut u8, size: usize, swap: impl Fn(T) -> T) {
    // SAFETY: the caller's promise.
    if unsafe { wide::copy_swapped::<T>(source, target, size) } {
        return;
    }
    let count = size / size_of::<T>();
    let forwards = target.addr().wrapping_sub(source.addr()) >= size;
    for step in 0..count {
        let offset = size_of::<T>() * if forwards { step } else { count - 1 - step };
        // SAFETY: the element lies within both ranges.
        unsafe { swap(T::load_unaligned(source.add(offset))).store_unaligned(target.add(offset)) };
    }
}
