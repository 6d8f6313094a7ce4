//! The intrinsic that performs a `VarHandle` access. Its arguments are the handle, the coordinates, the values, and
//! last the site's description. It declines before it has any effect.

use std::ptr;
use std::sync::atomic::Ordering::{Acquire, Release, SeqCst};
use std::sync::atomic::{AtomicPtr, AtomicU8, AtomicU16, AtomicU32, AtomicU64};

use minijvm_classfile::Kind;
use minijvm_heap::{ELEMENTS_OFFSET, Handle, Ref};
use minijvm_interpreter::{LeafFn, Result, Slots, Thread};
use minijvm_loader::{Class, Method, Type, size_of_kind};

use super::handle_class::{HandleClass, Variable};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operation {
    Get,
    Set,
    SetVolatile,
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
pub(super) struct Site {
    operation: Operation,
    kind: Kind,
    coordinates: usize,
    /// Whether the access mode is `get` or `set`, which ask for no atomicity.
    is_plain: bool,
    /// The class that a reference result must belong to, unless that is `Object`.
    pub(super) result: Option<Class>,
    /// The class of the last handle seen here.
    seen: AtomicPtr<HandleClass>,
}

pub(in crate::invoke::direct) fn leaf(method: Method) -> Option<LeafFn> {
    let leaves: [LeafFn; 5] = [access::<1>, access::<2>, access::<3>, access::<4>, access::<5>];
    leaves.get(method.argument_count().checked_sub(2)?).copied()
}

fn access<const SITE: usize>(_: &Thread, arguments: Slots) -> Option<u64> {
    // SAFETY: the appendix holds a `Site`, and does not move before the next safepoint.
    let site = unsafe { &*arguments.object(SITE)?.address(ELEMENTS_OFFSET).cast::<Site>() };
    site.access(arguments)
}

impl Site {
    pub(super) fn new(operation: Operation, kind: Kind, coordinates: usize, is_plain: bool) -> Site {
        Site { operation, kind, coordinates, is_plain, result: None, seen: AtomicPtr::default() }
    }

    pub(super) fn store(self, thread: &Thread) -> Result<Handle> {
        let array = thread.new_primitive_array(Kind::Long, &[0i64; size_of::<Site>().div_ceil(8)])?;
        // SAFETY: the array is large enough, and aligned for any word.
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

    fn access(&self, arguments: Slots) -> Option<u64> {
        let handle = arguments.object(0)?;
        let class = self.class_of(handle);
        require(class.kind == self.kind && handle.get::<u8>(class.exact) == 0)?;
        require(class.is_writable || self.operation == Operation::Get)?;
        let type_in = |field| handle.get_ref(field).map(Type::from_mirror);

        let (holder, offset) = match (class.variable, self.coordinates) {
            (Variable::Field { receiver_type, offset }, 1) => {
                let receiver = arguments.object(1)?;
                require(is_subtype(Type::of(receiver), type_in(receiver_type)?))?;
                (receiver, handle.get::<usize>(offset))
            }
            (Variable::Static { base, offset }, 0) => {
                let mirror = handle.get_ref(base)?;
                // An access during initialization is reported to whoever watches the class.
                require(Type::from_mirror(mirror).class().is_initialized())?;
                (mirror, handle.get::<usize>(offset))
            }
            (Variable::Element { array_type }, 2) => {
                let (array, index) = (arguments.object(1)?, usize::try_from(arguments.int(2)).ok()?);
                let is_reference = self.kind == Kind::Reference;
                require(if is_reference {
                    is_subtype(Type::of(array), type_in(array_type)?)
                } else {
                    holds(array, self.kind)
                })?;
                require(index < array.length())?;
                let offset = ELEMENTS_OFFSET + index * size_of_kind(self.kind);
                if is_reference {
                    return self.access_reference(arguments, array, offset, Type::of(array).element());
                }
                (array, offset)
            }
            (Variable::ByteView { big_endian }, 2) => {
                return self.access_bytes(arguments, handle.get::<u8>(big_endian) != 0);
            }
            _ => return None,
        };
        match self.kind {
            Kind::Reference => self.access_reference(arguments, holder, offset, type_in(class.field_type)?),
            _ => Some(self.extend(self.access_primitive(arguments, holder.address(offset)))),
        }
    }

    fn access_reference(&self, arguments: Slots, holder: Ref, offset: usize, declared: Type) -> Option<u64> {
        require(self.result.is_none_or(|result| is_subtype(declared, result.ty())))?;
        let value = |index| {
            let value = arguments.object(self.coordinates + index);
            value.is_none_or(|value| is_subtype(Type::of(value), declared)).then_some(value)
        };
        let old = match self.operation {
            Operation::Get => holder.get_ref(offset),
            Operation::Set => {
                holder.set_ref(offset, value(1)?);
                None
            }
            Operation::SetVolatile | Operation::Exchange => holder.swap_ref(offset, value(1)?),
            Operation::CompareAndSet => {
                return Some(holder.compare_exchange_ref(offset, value(1)?, value(2)?).is_ok().into());
            }
            Operation::CompareAndExchange => {
                holder.compare_exchange_ref(offset, value(1)?, value(2)?).unwrap_or_else(|old| old)
            }
            _ => return None,
        };
        Some(old.map_or(0, Ref::bits))
    }

    /// Floating-point values are compared and stored as their bits.
    fn access_primitive(&self, arguments: Slots, address: *mut u8) -> u64 {
        macro_rules! through {
            ($atomic:ty) => {{
                // SAFETY: the address is that of a field or element of this width, which is aligned.
                let cell = unsafe { <$atomic>::from_ptr(address.cast()) };
                let value = |index| self.value(arguments, index) as _;
                match self.operation {
                    Operation::Get => cell.load(SeqCst),
                    Operation::Set => {
                        cell.store(value(1), Release);
                        0
                    }
                    Operation::SetVolatile | Operation::Exchange => cell.swap(value(1), SeqCst),
                    Operation::CompareAndSet => {
                        cell.compare_exchange(value(1), value(2), SeqCst, SeqCst).is_ok().into()
                    }
                    Operation::CompareAndExchange => {
                        cell.compare_exchange(value(1), value(2), SeqCst, SeqCst).unwrap_or_else(|old| old)
                    }
                    Operation::Add => cell.fetch_add(value(1), SeqCst),
                    Operation::Or => cell.fetch_or(value(1), SeqCst),
                    Operation::And => cell.fetch_and(value(1), SeqCst),
                    Operation::Xor => cell.fetch_xor(value(1), SeqCst),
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

    fn access_bytes(&self, arguments: Slots, big_endian: bool) -> Option<u64> {
        let array = arguments.object(1).filter(|&array| self.is_plain && holds(array, Kind::Byte))?;
        let start = usize::try_from(arguments.int(2)).ok()?;
        // SAFETY: it is a `byte[]`, and there is no safepoint here.
        let bytes = unsafe { array.elements::<u8>() }.get_mut(start..)?;
        let bits = match size_of_kind(self.kind) {
            2 => self.access_chunk::<2>(arguments, bytes.first_chunk_mut()?, big_endian),
            4 => self.access_chunk::<4>(arguments, bytes.first_chunk_mut()?, big_endian),
            _ => self.access_chunk::<8>(arguments, bytes.first_chunk_mut()?, big_endian),
        };
        Some(self.extend(bits))
    }

    fn access_chunk<const N: usize>(&self, arguments: Slots, chunk: &mut [u8; N], big_endian: bool) -> u64 {
        let ordered = |bits: u64| if big_endian { bits.swap_bytes() >> (64 - 8 * N) } else { bits };
        if self.operation == Operation::Set {
            chunk.copy_from_slice(&ordered(self.value(arguments, 1)).to_le_bytes()[..N]);
        }
        let mut word = [0; 8];
        word[..N].copy_from_slice(chunk);
        ordered(u64::from_le_bytes(word))
    }

    /// The bits of the first or second value. Those above its width mean nothing.
    fn value(&self, arguments: Slots, index: usize) -> u64 {
        arguments.long(self.coordinates + index) as u64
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

#[inline]
fn is_subtype(ty: Type, of: Type) -> bool {
    ty == of || ty.is_subtype_quick(of) || !of.quick_check_is_exact() && ty.class().is_subtype_of(of.class())
}

fn holds(array: Ref, kind: Kind) -> bool {
    Class::of(array).component().is_some_and(|component| component.kind() == kind)
}
