//! Handlers that make, test and lock objects, and read and write fields and elements.

use std::sync::atomic::{Ordering, compiler_fence, fence};

use minijvm_heap::{ELEMENTS_OFFSET, Ref, Root};
use minijvm_loader::{Class, Type};

use super::Exit;
use super::calls::method_from;
use super::machine::{Break, Machine, Step, ensure};
use super::word::{Object, Stored, Word};
use crate::code::{Opcode, Operation};
use crate::{initializing_thread, sync};

#[inline(always)]
pub(super) fn non_null(object: Object) -> Step<Ref> {
    object.ok_or_else(|| Exit::NullPointer.into())
}

#[inline(always)]
pub(super) fn rooted(root: u32) -> Object {
    // SAFETY: resolution writes into code only roots that live as long as the code.
    unsafe { Root::from_bits(root) }.get()
}

#[inline(always)]
pub(super) fn type_from(bits: u32) -> Type {
    // SAFETY: resolution writes into code only types that live as long as the code.
    unsafe { Type::from_bits(bits) }
}

/// Stores the low `width` bits of a value, and keeps later loads from passing the store (JLS 17.4).
#[inline(always)]
fn store_fenced(object: Ref, offset: usize, width: u16, bits: u64) -> Step {
    match width {
        32 => i32::from_slot(bits).store(object, offset),
        64 => i64::from_slot(bits).store(object, offset),
        1 => bool::from_slot(bits).store(object, offset),
        8 => i8::from_slot(bits).store(object, offset),
        _ => i16::from_slot(bits).store(object, offset),
    }
    fence(Ordering::SeqCst);
    Ok(())
}

impl Machine<'_> {
    #[inline(always)]
    pub(super) fn load_root(&mut self) -> Step {
        self.result(rooted(self.ip.x()))
    }

    /// The array in `b`, and the offset of its element `index`.
    #[inline(always)]
    fn element<T: Stored>(&self, index: u32) -> Step<(Ref, usize)> {
        let array = non_null(self.b())?;
        ensure(index < array.length() as u32, Exit::OutOfBounds)?;
        Ok((array, ELEMENTS_OFFSET + index as usize * T::SIZE))
    }

    #[inline(always)]
    pub(super) fn load_element<T: Stored>(&mut self) -> Step {
        let (array, offset) = self.element::<T>(self.c())?;
        self.result(T::load(array, offset))
    }

    #[inline(always)]
    pub(super) fn store_element<T: Stored>(&mut self) -> Step {
        let (array, offset) = self.element::<T>(self.a())?;
        self.c::<T>().store(array, offset);
        Ok(())
    }

    /// `bastore` serves both kinds of array, and a `boolean[]` takes only the lowest bit.
    #[inline(always)]
    pub(super) fn store_byte_or_boolean(&mut self) -> Step {
        let (array, offset) = self.element::<i8>(self.a())?;
        let mask = if Type::of(array).bits() == self.thread.runtime().boolean_array_type() { 1 } else { -1 };
        (self.c::<i8>() & mask).store(array, offset);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn store_reference(&mut self) -> Step {
        let (array, offset) = self.element::<Object>(self.a())?;
        let value: Object = self.c();
        if let Some(value) = value {
            ensure(Type::of(value).is_subtype_quick(Type::of(array).element()), Exit::CheckStore)?;
        }
        value.store(array, offset);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn length(&mut self) -> Step {
        self.result(non_null(self.b())?.length() as u32)
    }

    /// On x86-64 a plain load is also a volatile one.
    #[inline(always)]
    pub(super) fn get_field<T: Stored>(&mut self) -> Step {
        self.result(T::load(non_null(self.b())?, self.ip.x() as usize))
    }

    #[inline(always)]
    pub(super) fn put_field<T: Stored>(&mut self) -> Step {
        self.c::<T>().store(non_null(self.b())?, self.ip.x() as usize);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn put_volatile<T: Word>(&mut self) -> Step {
        store_fenced(non_null(self.b())?, self.ip.x() as usize, self.ip.operand(0), self.c::<T>().to_slot())
    }

    #[inline(always)]
    pub(super) fn put_volatile_reference(&mut self) -> Step {
        self.put_field::<Object>().inspect(|()| fence(Ordering::SeqCst))
    }

    #[inline(always)]
    fn mirror(&self) -> Ref {
        // SAFETY: the root of a mirror is never null.
        unsafe { rooted(self.ip.x()).unwrap_unchecked() }
    }

    #[inline(always)]
    pub(super) fn get_static<T: Stored>(&mut self) -> Step {
        self.result(T::load(self.mirror(), self.ip.y() as usize))
    }

    #[inline(always)]
    pub(super) fn put_static<T: Stored>(&mut self) -> Step {
        self.b::<T>().store(self.mirror(), self.ip.y() as usize);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn put_static_fenced(&mut self) -> Step {
        store_fenced(self.mirror(), self.ip.y() as usize, self.ip.operand(0), self.b())
    }

    #[inline(always)]
    pub(super) fn put_static_fenced_reference(&mut self) -> Step {
        self.put_static::<Object>().inspect(|()| fence(Ordering::SeqCst))
    }

    #[inline(always)]
    fn allocated(&mut self, object: Object) -> Step {
        ensure(object.is_some(), Exit::Allocate)?;
        self.result(object)
    }

    #[inline(always)]
    pub(super) fn new_object(&mut self) -> Step {
        self.allocated(self.thread.mutator().try_allocate(type_from(self.ip.x()).shape(), self.ip.y() as usize))
    }

    /// A negative length reads as one too large for any allocation buffer.
    #[inline(always)]
    pub(super) fn new_array(&mut self) -> Step {
        self.allocated(self.thread.mutator().try_allocate_array(type_from(self.ip.x()).shape(), self.b()))
    }

    /// Whether `object` is of type `x`. `y` remembers one type that passed the slow test.
    #[inline(always)]
    fn is_instance(&self, object: Ref) -> Step<bool> {
        let (actual, wanted) = (Type::of(object), type_from(self.ip.x()));
        if actual.is_subtype_quick(wanted) || actual.bits() == self.ip.y() {
            return Ok(true);
        }
        ensure(wanted.quick_check_is_exact(), Exit::CheckType)?;
        Ok(false)
    }

    #[inline(always)]
    pub(super) fn check_cast(&mut self) -> Step {
        let Some(object) = self.b() else { return Ok(()) };
        ensure(self.is_instance(object)?, Exit::CheckType)
    }

    #[inline(always)]
    pub(super) fn instance_of(&mut self) -> Step {
        let Some(object) = self.b() else { return self.result(false) };
        self.result(self.is_instance(object)?)
    }

    #[inline(always)]
    pub(super) fn lock(&mut self) -> Step {
        ensure(sync::try_lock(self.thread, non_null(self.b())?), Exit::Lock)
    }

    #[inline(always)]
    pub(super) fn unlock(&mut self) -> Step {
        ensure(sync::try_unlock(self.thread, non_null(self.b())?), Exit::Unlock)
    }

    #[inline(always)]
    pub(super) fn register_finalizer(&mut self) -> Step {
        ensure(!Class::of(non_null(self.b())?).has_finalizer(), Exit::RegisterFinalizer)
    }

    /// Lets the thread that is initializing the instruction's class through, and only that one.
    #[inline(always)]
    pub(super) fn guarded(&mut self) -> Step {
        let (opcode, xy) = (Opcode(self.ip.operand(2)), self.ip.xy());
        // The operands are this form's if it is still guarded after they were read.
        compiler_fence(Ordering::Acquire);
        ensure(self.ip.opcode() == Operation::Guarded.opcode(), Exit::Resolve)?;
        let class = match opcode.operation() {
            Operation::New => type_from(xy as u32).class(),
            Operation::CallStatic => method_from(xy).class(),
            _ => Type::from_mirror(non_null(rooted(xy as u32))?).class(),
        };
        ensure(initializing_thread(class) == Some(self.thread.id()), Exit::Resolve)?;
        Err(Break::As(opcode))
    }
}
