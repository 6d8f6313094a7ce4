//! Handlers that make, test and lock objects, and read and write fields and elements.

use std::sync::atomic::Ordering::{self, Relaxed};

use minijvm_heap::{ELEMENTS_OFFSET, Ref, Root, Still};
use minijvm_loader::{Class, Method, Type};

use super::Exit;
use super::machine::{Break, Machine, Outcome, ensure};
use super::word::{Object, Stored, Variable};
use crate::code::{Opcode, Operation};
use crate::initialization::initializing_thread;
use crate::sync;

#[inline(always)]
pub(super) fn non_null(object: Object) -> Outcome<Ref<'static>> {
    object.ok_or_else(|| Exit::NullPointer.into())
}

#[inline(always)]
pub(super) fn type_from(bits: u32) -> Type {
    // SAFETY: resolution writes into code only types that live as long as the code.
    unsafe { Type::from_bits(bits) }
}

#[inline(always)]
pub(super) fn method_from(bits: u64) -> Method {
    // SAFETY: code holds only methods that live as long as it does, and a `MemberName` keeps its own alive.
    unsafe { Method::from_bits(bits) }
}

impl Machine<'_> {
    #[inline(always)]
    fn still(&self) -> Still<'static> {
        // SAFETY: no handler reaches a safepoint, and what this lends ends with the handler.
        unsafe { Still::assume(&*std::ptr::from_ref(self.thread.mutator())) }
    }

    #[inline(always)]
    pub(super) fn rooted(&self, root: u32) -> Object {
        // SAFETY: resolution writes into code only roots that live as long as the code.
        self.still().root(unsafe { Root::from_bits(root) })
    }

    #[inline(always)]
    pub(super) fn load_root(&mut self) -> Outcome {
        self.result(self.rooted(self.ip.x()))
    }

    /// The array in `b`, and its length.
    #[inline(always)]
    fn array(&self) -> Outcome<(Ref<'static>, u32)> {
        let array = non_null(self.b())?;
        // SAFETY: verification proved that it is an array.
        Ok((array, unsafe { array.length_unchecked() } as u32))
    }

    #[inline(always)]
    fn element<T: Stored>(&self, index: u32) -> Outcome<Variable<T>> {
        let (array, length) = self.array()?;
        ensure(index < length, Exit::OutOfBounds)?;
        Ok(Variable::at(array, ELEMENTS_OFFSET + index as usize * T::SIZE))
    }

    #[inline(always)]
    pub(super) fn load_element<T: Stored>(&mut self) -> Outcome {
        self.result(self.element::<T>(self.c())?.load(Relaxed))
    }

    #[inline(always)]
    pub(super) fn store_element<T: Stored>(&mut self) -> Outcome {
        self.element::<T>(self.a())?.store(self.c(), Relaxed);
        Ok(())
    }

    /// `bastore` serves both kinds of array, and a `boolean[]` takes only the lowest bit.
    #[inline(always)]
    pub(super) fn store_byte_or_boolean(&mut self) -> Outcome {
        let element = self.element::<i8>(self.a())?;
        let mask = if Type::of(element.0).bits() == self.thread.runtime().boolean_array_type() { 1 } else { -1 };
        element.store(self.c::<i8>() & mask, Relaxed);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn store_reference(&mut self, thorough: bool) -> Outcome {
        let (element, value) = (self.element::<Object>(self.a())?, self.c::<Object>());
        if let Some(value) = value {
            let wanted = Type::of(element.0).element();
            ensure(self.is_instance(value, wanted, thorough, Operation::StoreRefThoroughly)?, Exit::CheckStore)?;
        }
        element.store(value, Relaxed);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn length(&mut self) -> Outcome {
        self.result(self.array()?.1)
    }

    #[inline(always)]
    pub(super) fn class_of(&mut self) -> Outcome {
        self.result(self.still().root(Class::of(non_null(self.b())?).mirror_root()))
    }

    #[inline(always)]
    fn field<T: Stored>(&self) -> Outcome<Variable<T>> {
        Ok(Variable::at(non_null(self.b())?, self.ip.x() as usize))
    }

    #[inline(always)]
    pub(super) fn get_field<T: Stored>(&mut self, ordering: Ordering) -> Outcome {
        self.result(self.field::<T>()?.load(ordering))
    }

    #[inline(always)]
    pub(super) fn put_field<T: Stored>(&mut self, ordering: Ordering) -> Outcome {
        self.field::<T>()?.store(self.c(), ordering);
        Ok(())
    }

    #[inline(always)]
    fn static_field<T: Stored>(&self) -> Variable<T> {
        // SAFETY: the root of a mirror is never null.
        Variable::at(unsafe { self.rooted(self.ip.x()).unwrap_unchecked() }, self.ip.y() as usize)
    }

    #[inline(always)]
    pub(super) fn get_static<T: Stored>(&mut self, ordering: Ordering) -> Outcome {
        self.result(self.static_field::<T>().load(ordering))
    }

    #[inline(always)]
    pub(super) fn put_static<T: Stored>(&mut self, ordering: Ordering) -> Outcome {
        self.static_field::<T>().store(self.b(), ordering);
        Ok(())
    }

    #[inline(always)]
    fn allocated(&mut self, object: Object) -> Outcome {
        ensure(object.is_some(), Exit::Allocate)?;
        self.result(object)
    }

    #[inline(always)]
    pub(super) fn new_object(&mut self) -> Outcome {
        let (shape, size) = (type_from(self.ip.x()).shape(), self.ip.y() as usize);
        // SAFETY: resolution wrote the size of that shape.
        self.allocated(unsafe { self.still().try_new_instance_unchecked(shape, size) })
    }

    /// A negative length reads as one too large for any allocation buffer.
    #[inline(always)]
    pub(super) fn new_array(&mut self) -> Outcome {
        self.allocated(self.still().try_new_array(type_from(self.ip.x()).shape(), self.b()))
    }

    /// Unless it is `thorough`, a test that takes more than one look goes on as the operation `twin`, which is.
    #[inline(always)]
    fn is_instance(&self, object: Ref, wanted: Type, thorough: bool, twin: Operation) -> Outcome<bool> {
        if thorough {
            return ensure(!wanted.is_void(), Exit::CheckType).map(|()| Type::of(object).is_subtype_of(wanted));
        }
        Type::of(object).is_subtype_at_once(wanted).ok_or(Break::As(twin.with(self.mode)))
    }

    #[inline(always)]
    fn tested_type(&self) -> Type {
        type_from(self.ip.cell().revised_x())
    }

    #[inline(always)]
    pub(super) fn check_cast(&mut self, thorough: bool) -> Outcome {
        let Some(object) = self.b() else { return Ok(()) };
        ensure(self.is_instance(object, self.tested_type(), thorough, Operation::CheckCastThoroughly)?, Exit::CheckType)
    }

    #[inline(always)]
    pub(super) fn instance_of(&mut self, thorough: bool) -> Outcome {
        let Some(object) = self.b() else { return self.result(false) };
        self.result(self.is_instance(object, self.tested_type(), thorough, Operation::InstanceOfThoroughly)?)
    }

    #[inline(always)]
    fn has_type(&self, bits: u32) -> bool {
        self.b::<Object>().is_some_and(|object| Type::of(object).bits() == bits)
    }

    #[inline(always)]
    pub(super) fn branch_on_type(&mut self, wanted: bool) -> Outcome {
        if self.has_type(self.ip.fixed_y()) == wanted { self.jump() } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn guard_type(&mut self) -> Outcome {
        ensure(self.has_type(self.ip.x()), Exit::Trap)
    }

    #[inline(always)]
    pub(super) fn guard_non_null(&mut self) -> Outcome {
        non_null(self.b()).map(drop)
    }

    #[inline(always)]
    pub(super) fn guard_index(&mut self) -> Outcome {
        ensure((0..self.c::<i32>()).contains(&self.b()), Exit::OutOfBounds)
    }

    #[inline(always)]
    pub(super) fn lock(&mut self) -> Outcome {
        ensure(sync::try_lock(self.thread, non_null(self.b())?), Exit::Lock)
    }

    #[inline(always)]
    pub(super) fn unlock(&mut self) -> Outcome {
        ensure(sync::try_unlock(self.thread, non_null(self.b())?), Exit::Unlock)
    }

    #[inline(always)]
    pub(super) fn register_finalizer(&mut self) -> Outcome {
        ensure(!Class::of(non_null(self.b())?).has_finalizer(), Exit::RegisterFinalizer)
    }

    /// Lets the thread that is initializing the instruction's class through, and only that one.
    #[inline(always)]
    pub(super) fn guarded(&mut self) -> Outcome {
        let (opcode, xy) = (Opcode(self.ip.cell().number()), self.ip.xy());
        let class = match opcode.operation() {
            Operation::New => Some(type_from(xy as u32).class()),
            Operation::CallStatic => Some(method_from(xy).class()),
            _ => self.rooted(xy as u32).and_then(Class::mirrored_by),
        };
        ensure(class.and_then(initializing_thread) == Some(self.thread.id()), Exit::Resolve)?;
        Err(Break::As(opcode))
    }
}
