//! The elements of arrays, which other threads may be reading and writing too.

use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::ops::Range;

use minijvm_sys::block;

use crate::barrier::{record, record_all};
use crate::object::Slot;
use crate::shape::Form;
use crate::{ELEMENTS_OFFSET, HEADER_SIZE, Primitive, REFERENCE_SIZE, Ref, bulk};

const VECTOR_SIZE: usize = 16;

/// Part of a primitive array, as values of `T`. It lends no slice, since that would promise that nobody writes.
#[derive(Clone, Copy)]
pub struct Elements<'a, T> {
    start: *mut T,
    length: usize,
    array: PhantomData<Ref<'a>>,
}

impl<'a> Ref<'a> {
    /// The contents of a primitive array. `T` need not be its element type: a `byte[]` can be seen as `char`s.
    #[inline(always)]
    pub fn elements<T: Primitive>(self) -> Option<Elements<'a, T>> {
        let shape = self.shape();
        (shape.form() == Form::PrimitiveArray).then(|| Elements {
            start: self.address(ELEMENTS_OFFSET).cast(),
            length: self.stored_length() * shape.element_size() / size_of::<T>(),
            array: PhantomData,
        })
    }

    /// The same, for hot code that knows what it has.
    ///
    /// # Safety
    /// It is a primitive array whose elements have the size of `T`.
    #[inline(always)]
    pub unsafe fn elements_unchecked<T: Primitive>(self) -> Elements<'a, T> {
        Elements { start: self.address(ELEMENTS_OFFSET).cast(), length: self.stored_length(), array: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn element_slot(self, index: usize) -> Option<Slot> {
        let exists = self.shape().form() == Form::ReferenceArray && index < self.stored_length();
        exists.then(|| self.slot(ELEMENTS_OFFSET + index * REFERENCE_SIZE))
    }

    /// What an array of references holds at `index`, if it is one and that long.
    #[inline(always)]
    pub fn element(self, index: usize) -> Option<Option<Ref<'a>>> {
        self.element_slot(index).map(Slot::get)
    }

    /// # Safety
    /// `value` has the array's component type.
    #[inline]
    pub unsafe fn set_element_unchecked(self, index: usize, value: Option<Ref>) {
        self.element_slot(index).expect("the array has no such element").set(value);
    }

    /// Copies the elements at `from` to `target`, which may be this array. `None` if a range is out of bounds.
    ///
    /// # Safety
    /// Whatever this array can hold, `target` can.
    #[inline]
    pub unsafe fn copy_elements(self, from: Range<usize>, target: Ref, to: usize) -> Option<()> {
        let count = from.end.checked_sub(from.start)?;
        if from.end > self.array_length()? || count > target.array_length()?.checked_sub(to)? {
            return None;
        }
        let size = self.shape().element_size();
        let offset = |index: usize| ELEMENTS_OFFSET + index * size;
        block::prepare_copy(target.shape().form() == Form::ReferenceArray);
        // SAFETY: both ranges lie in arrays with elements of this size.
        unsafe { bulk::copy(self.address(offset(from.start)), target.address(offset(to)), count * size) };
        if !target.is_young() && target.shape().form() == Form::ReferenceArray {
            record_all(target.slot(offset(to)), count);
        }
        Some(())
    }

    /// Copies all but the header to a new object of the same shape and size.
    #[inline]
    pub(crate) fn copy_contents(self, copy: Ref, size: usize) {
        // SAFETY: both objects have that size.
        unsafe { bulk::copy(self.address(HEADER_SIZE), copy.address(HEADER_SIZE), size - HEADER_SIZE) };
        if !copy.is_young() {
            copy.for_each_slot(|slot| record(slot, slot.get()));
        }
    }
}

impl<'a, T: Primitive> Elements<'a, T> {
    /// Values outside the heap.
    ///
    /// # Safety
    /// They can be read and written during `'a`, and all that races with that is atomic.
    #[inline(always)]
    pub unsafe fn at(address: usize, length: usize) -> Self {
        Elements { start: std::ptr::with_exposed_provenance_mut(address), length, array: PhantomData }
    }

    /// The same bytes as values of another type, as many as fit.
    #[inline(always)]
    pub fn view<U: Primitive>(self) -> Elements<'a, U> {
        Elements { start: self.start.cast(), length: self.length * size_of::<T>() / size_of::<U>(), array: PhantomData }
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.length
    }

    #[inline(always)]
    pub fn is_empty(self) -> bool {
        self.length == 0
    }

    /// Whether both are the very same elements.
    #[inline(always)]
    pub fn is_same(self, other: Elements<T>) -> bool {
        self.start == other.start && self.length == other.length
    }

    /// Where the first element is.
    #[inline(always)]
    pub fn bytes(self) -> *mut u8 {
        self.start.cast()
    }

    #[inline(always)]
    pub fn part(self, range: Range<usize>) -> Option<Self> {
        let length = range.end.checked_sub(range.start).filter(|_| range.end <= self.length)?;
        Some(Self { start: self.start.wrapping_add(range.start), length, array: PhantomData })
    }

    #[inline(always)]
    pub fn get(self, index: usize) -> Option<T> {
        // SAFETY: it is within bounds.
        (index < self.length).then(|| unsafe { T::load_unaligned(self.start.add(index).cast()) })
    }

    /// `None` if `index` is out of bounds.
    #[inline(always)]
    pub fn set(self, index: usize, value: T) -> Option<()> {
        if index >= self.length {
            return None;
        }
        // SAFETY: it is within bounds.
        unsafe { value.store_unaligned(self.start.add(index).cast()) };
        Some(())
    }

    /// Reads each element once, in order.
    #[inline(always)]
    pub fn values(self) -> impl Iterator<Item = T> {
        (0..self.length).map_while(move |index| self.get(index))
    }

    /// A copy of the `N` elements from `start` on, if there are that many. They must fill whole vector registers,
    /// where the compiler can then work on all of them at once.
    #[inline(always)]
    pub fn chunk<const N: usize>(self, start: usize) -> Option<[T; N]> {
        const { assert!(size_of::<[T; N]>().is_multiple_of(VECTOR_SIZE)) };
        let source = self.part(start..start.checked_add(N)?)?.bytes();
        let mut values = [T::default(); N];
        let target = values.as_mut_ptr().cast::<[u8; VECTOR_SIZE]>();
        for index in 0..size_of::<[T; N]>() / VECTOR_SIZE {
            // SAFETY: both hold `N` values, and any bits are a value.
            unsafe { target.add(index).write(block::load(source.add(index * VECTOR_SIZE))) };
        }
        Some(values)
    }

    /// The reverse of [`Elements::chunk`].
    #[inline(always)]
    pub fn set_chunk<const N: usize>(self, start: usize, values: [T; N]) -> Option<()> {
        const { assert!(size_of::<[T; N]>().is_multiple_of(VECTOR_SIZE)) };
        let target = self.part(start..start.checked_add(N)?)?.bytes();
        let source = values.as_ptr().cast::<[u8; VECTOR_SIZE]>();
        for index in 0..size_of::<[T; N]>() / VECTOR_SIZE {
            // SAFETY: both hold `N` values.
            unsafe { block::store(target.add(index * VECTOR_SIZE), source.add(index).read()) };
        }
        Some(())
    }

    #[inline]
    pub fn fill(self, value: T) {
        // SAFETY: these are the elements' own bytes.
        unsafe { bulk::fill(self.bytes(), self.length * size_of::<T>(), value.repeated()) }
    }

    /// Overwrites the elements from `start` on. `None` if there are too few.
    #[inline]
    pub fn write(self, start: usize, values: &[T]) -> Option<()> {
        let target = self.part(start..start.checked_add(values.len())?)?;
        // SAFETY: both have this size.
        unsafe { bulk::copy(values.as_ptr().cast(), target.bytes(), size_of_val(values)) };
        Some(())
    }

    /// Fills `values` with the elements from `start` on. `None` if there are too few.
    #[inline]
    pub fn read(self, start: usize, values: &mut [T]) -> Option<()> {
        let source = self.part(start..start.checked_add(values.len())?)?;
        // SAFETY: both have this size.
        unsafe { bulk::copy(source.bytes(), values.as_mut_ptr().cast(), size_of_val(values)) };
        Some(())
    }

    /// Copies as many of the first elements as `room` holds, and lends the copy.
    #[inline]
    pub fn copy_into(self, room: &mut [MaybeUninit<T>]) -> &mut [T] {
        let (target, length) = (room.as_mut_ptr().cast::<T>(), room.len().min(self.length));
        // SAFETY: both are that long, and the copy gives each of those elements a value.
        unsafe {
            bulk::copy(self.bytes(), target.cast(), length * size_of::<T>());
            std::slice::from_raw_parts_mut(target, length)
        }
    }

    pub fn to_vec(self) -> Vec<T> {
        let mut values = vec![T::default(); self.length];
        self.read(0, &mut values);
        values
    }

    /// The first index that both have and at which their bits differ.
    #[inline]
    pub fn mismatch(self, other: Elements<T>) -> Option<usize> {
        let size = self.length.min(other.length) * size_of::<T>();
        // SAFETY: both are at least that long.
        unsafe { bulk::mismatch(self.bytes(), other.bytes(), size) }.map(|offset| offset / size_of::<T>())
    }

    /// # Safety
    /// No thread writes these elements during `'a`.
    #[inline(always)]
    pub unsafe fn as_slice(self) -> &'a [T] {
        // SAFETY: the caller's promise.
        unsafe { std::slice::from_raw_parts(self.start, self.length) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn elements(values: &mut [u16]) -> Elements<'_, u16> {
        Elements { start: values.as_mut_ptr(), length: values.len(), array: PhantomData }
    }

    #[test]
    fn a_chunk_is_read_and_written_whole_or_not_at_all() {
        let mut values: Vec<u16> = (0..20).collect();
        let array = elements(&mut values);
        assert_eq!(array.chunk::<16>(4), Some(std::array::from_fn(|index| index as u16 + 4)));
        assert_eq!(array.chunk::<16>(5), None);
        assert_eq!(array.set_chunk(5, [98; 16]), None);
        assert_eq!(array.set_chunk(1, [99; 16]), Some(()));
        assert!(array.values().eq([0].into_iter().chain([99; 16]).chain(17..20)));
    }

    #[test]
    fn a_view_leaves_out_bytes_that_make_no_whole_value() {
        let mut values = [1, 1, 2];
        let words = elements(&mut values).view::<u32>();
        assert_eq!(words.to_vec(), [0x1_0001]);
        assert_eq!(words.set(1, 0), None);
    }
}
