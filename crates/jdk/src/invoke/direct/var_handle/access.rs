//! The intrinsic that performs a `VarHandle` access. Its arguments are the handle, the coordinates, the values, and
//! last the site's description. It declines before it has any effect.

use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use minijvm_classfile::Kind;
use minijvm_heap::{ELEMENTS_OFFSET, Handle, Ref};
use minijvm_interpreter::{Leaf, LeafFn, Result, Slots, Thread};
use minijvm_loader::{Class, Method, Type, size_of_kind};

use super::handle_class::{HandleClass, Variable};
use crate::access_mode::Mode;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operation {
    Get,
    Set,
    CompareAndSet,
    CompareAndExchange,
    Exchange,
    Add,
    Or,
    And,
    Xor,
}

impl Operation {
    pub(super) fn value_count(self) -> usize {
        match self {
            Operation::Get => 0,
            Operation::CompareAndSet | Operation::CompareAndExchange => 2,
            _ => 1,
        }
    }
}

/// One call site. It lives in a `long[]`, the site's appendix, so that it goes away with the site.
///
/// No program can get at that array, and only `seen` changes once the site is linked.
pub(super) struct Site {
    operation: Operation,
    mode: Mode,
    kind: Kind,
    coordinates: usize,
    /// The type that a reference result must have, unless that is `Object`. The caller's loader has loaded it, and so
    /// keeps it alive.
    pub(super) result: Option<Type>,
    /// The class of the last handle seen here. Threads may overwrite each other's, so each checks what it reads.
    seen: AtomicPtr<HandleClass>,
}

pub(in crate::invoke::direct) fn leaf(method: Method) -> Option<LeafFn> {
    Some(match method.argument_count() {
        2 => access::<1>,
        3 => access::<2>,
        4 => access::<3>,
        5 => access::<4>,
        6 => access::<5>,
        _ => return None,
    })
}

/// # Safety
/// `arguments` are those of a generated `<access>`, whose last is at `SITE`.
unsafe fn access<'a, const SITE: usize>(_: Leaf<'a>, arguments: Slots<'a>) -> Option<u64> {
    // SAFETY: the appendix holds the `Site` that describes this call, and does not move before the next safepoint.
    unsafe { (*arguments.object(SITE)?.address(ELEMENTS_OFFSET).cast::<Site>()).access(arguments) }
}

impl Site {
    pub(super) fn new(operation: Operation, mode: Mode, kind: Kind, coordinates: usize) -> Site {
        Site { operation, mode, kind, coordinates, result: None, seen: AtomicPtr::default() }
    }

    pub(super) fn store(self, thread: &Thread) -> Result<Handle<'_>> {
        let array = thread.new_primitive_array(Kind::Long, &[0i64; size_of::<Site>().div_ceil(8)])?;
        // SAFETY: the array is new, large enough, and aligned for any word.
        unsafe { array.raw().address(ELEMENTS_OFFSET).cast::<Site>().write(self) };
        Ok(array)
    }

    fn class_of(&self, handle: Ref) -> &'static HandleClass {
        // SAFETY: the pointer is null or was made from a static reference.
        match unsafe { self.seen.load(Acquire).as_ref() } {
            Some(class) if class.ty == Type::of(handle) => class,
            _ => {
                let class = HandleClass::of(Type::of(handle));
                self.seen.store(ptr::from_ref(class).cast_mut(), Release);
                class
            }
        }
    }

    /// # Safety
    /// `arguments` have the kinds that this site describes.
    unsafe fn access(&self, arguments: Slots) -> Option<u64> {
        // SAFETY: the caller vouches for the arguments, and `class` for the handle's own fields. The JDK gave the
        // handle the offset and the type of a field of `receiver_type` or `base`. An element is checked here.
        unsafe {
            let handle = arguments.object(0)?;
            let class = self.class_of(handle);
            let is_set = |flag| handle.load::<u8>(flag, Relaxed) != 0;
            let type_in = |field| Some(Class::mirrored_by(handle.load_ref(field, Relaxed)?)?.ty());
            require(class.kind == self.kind && !is_set(class.exact))?;
            require(class.is_writable || self.operation == Operation::Get)?;

            let (holder, offset) = match (class.variable, self.coordinates) {
                (Variable::Field { receiver_type, offset }, 1) => {
                    let receiver = arguments.object(1)?;
                    require(Type::of(receiver).is_subtype_of(type_in(receiver_type)?))?;
                    (receiver, handle.load::<u64>(offset, Relaxed) as usize)
                }
                (Variable::Static { base, offset }, 0) => {
                    let mirror = handle.load_ref(base, Relaxed)?;
                    // An access during initialization is reported to whoever watches the class.
                    require(Class::mirrored_by(mirror)?.is_initialized())?;
                    (mirror, handle.load::<u64>(offset, Relaxed) as usize)
                }
                (Variable::Element { array_type }, 2) => {
                    let (array, index) = (arguments.object(1)?, usize::try_from(arguments.bits(2) as i32).ok()?);
                    let is_reference = self.kind == Kind::Reference;
                    require(if is_reference {
                        Type::of(array).is_subtype_of(type_in(array_type)?)
                    } else {
                        holds(array, self.kind)
                    })?;
                    require(index < array.length_unchecked())?;
                    let offset = ELEMENTS_OFFSET + index * size_of_kind(self.kind);
                    if is_reference {
                        return self.access_reference(arguments, array, offset, Type::of(array).element());
                    }
                    (array, offset)
                }
                (Variable::ByteView { big_endian }, 2) => return self.access_bytes(arguments, is_set(big_endian)),
                _ => return None,
            };
            match self.kind {
                Kind::Reference => self.access_reference(arguments, holder, offset, type_in(class.field_type)?),
                _ => Some(self.extend(self.access_primitive(arguments, holder.address(offset)))),
            }
        }
    }

    /// The heap's updates of references are volatile, which is strong enough for every mode.
    ///
    /// # Safety
    /// As for `access`, and `holder` has a variable of type `declared` at `offset`.
    unsafe fn access_reference(&self, arguments: Slots, holder: Ref, offset: usize, declared: Type) -> Option<u64> {
        require(self.result.is_none_or(|result| declared.is_subtype_of(result)))?;
        // SAFETY: the caller's promise, and each value is checked against the variable's type.
        let old = unsafe {
            let value = |index| {
                let value = arguments.object(self.coordinates + index);
                value.is_none_or(|value| Type::of(value).is_subtype_of(declared)).then_some(value)
            };
            match self.operation {
                Operation::Get => holder.load_ref(offset, self.mode.of_load()),
                Operation::Set => {
                    holder.store_ref(offset, value(1)?, self.mode.of_store());
                    None
                }
                Operation::Exchange => holder.swap_ref(offset, value(1)?),
                Operation::CompareAndSet => {
                    return Some(holder.compare_exchange_ref(offset, value(1)?, value(2)?).is_ok().into());
                }
                Operation::CompareAndExchange => {
                    holder.compare_exchange_ref(offset, value(1)?, value(2)?).unwrap_or_else(|old| old)
                }
                _ => return None,
            }
        };
        Some(old.map_or(0, Ref::bits))
    }

    /// Floating-point values are compared and stored as their bits.
    ///
    /// # Safety
    /// As for `access`, and `address` is that of a field or element of the site's kind.
    unsafe fn access_primitive(&self, arguments: Slots, address: *mut u8) -> u64 {
        let mode = self.mode;
        macro_rules! through {
            ($atomic:ty) => {{
                // SAFETY: the variable has this width, and so is aligned.
                let cell = unsafe { <$atomic>::from_ptr(address.cast()) };
                // SAFETY: an operation asks only for the values that it has.
                let value = |index| unsafe { arguments.bits(self.coordinates + index) } as _;
                let compare_exchange = || cell.compare_exchange(value(1), value(2), mode.of_update(), mode.of_load());
                match self.operation {
                    Operation::Get => cell.load(mode.of_load()),
                    Operation::Set => {
                        cell.store(value(1), mode.of_store());
                        0
                    }
                    Operation::Exchange => cell.swap(value(1), mode.of_update()),
                    Operation::CompareAndSet => compare_exchange().is_ok().into(),
                    Operation::CompareAndExchange => compare_exchange().unwrap_or_else(|old| old),
                    Operation::Add => cell.fetch_add(value(1), mode.of_update()),
                    Operation::Or => cell.fetch_or(value(1), mode.of_update()),
                    Operation::And => cell.fetch_and(value(1), mode.of_update()),
                    Operation::Xor => cell.fetch_xor(value(1), mode.of_update()),
                }
            }};
        }
        match size_of_kind(self.kind) {
            1 => through!(AtomicU8).into(),
            2 => through!(AtomicU16).into(),
            4 => through!(AtomicU32).into(),
            _ => through!(AtomicU64),
        }
    }

    /// Serves only `get` and `set`, for which the index need not be aligned.
    ///
    /// # Safety
    /// As for `access`, and the site has two coordinates.
    unsafe fn access_bytes(&self, arguments: Slots, big_endian: bool) -> Option<u64> {
        require(self.mode == Mode::Plain && matches!(self.operation, Operation::Get | Operation::Set))?;
        // SAFETY: the coordinates are a reference and an `int`, and a `set` has its value after them.
        let (array, start, value) = unsafe {
            let value = (self.operation == Operation::Set).then(|| arguments.bits(3));
            (arguments.object(1)?, usize::try_from(arguments.bits(2) as i32).ok()?, value)
        };
        require(holds(array, Kind::Byte))?;
        // SAFETY: it is a `byte[]`.
        let bytes = unsafe { array.elements_unchecked::<u8>() };
        let bytes = bytes.part(start..bytes.len())?;
        macro_rules! through {
            ($number:ty) => {{
                let ordered = |bits: $number| if big_endian { bits.to_be() } else { bits.to_le() };
                match value {
                    Some(value) => bytes.view().set(0, ordered(value as $number)).map(|()| 0)?,
                    None => ordered(bytes.view().get(0)?),
                }
            }};
        }
        Some(self.extend(match size_of_kind(self.kind) {
            2 => through!(u16).into(),
            4 => through!(u32).into(),
            _ => through!(u64),
        }))
    }

    /// Extends the sign of a `byte` or `short`, which a slot holds as an `int`.
    fn extend(&self, bits: u64) -> u64 {
        match self.kind {
            Kind::Byte => u64::from(bits as i8 as u32),
            Kind::Short => u64::from(bits as i16 as u32),
            _ => bits,
        }
    }
}

fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

fn holds(array: Ref, kind: Kind) -> bool {
    Class::of(array).component().is_some_and(|component| component.kind() == kind)
}
