//! Arrays. `Get…ArrayElements` copies, because objects move; the critical functions hold the collector off instead.

use minijvm_heap::{ELEMENTS_OFFSET, Handle, bulk};
use minijvm_interpreter::{Result, Thread};
use minijvm_loader::Class;

use super::{IsCopy, initialize_element, region, report_copy, room_to_lend, take_back};
use crate::env::Env;
use crate::reference::Object;
use crate::types::JavaType;

const OUT_OF_BOUNDS: &str = "java/lang/ArrayIndexOutOfBoundsException";

/// Release modes: copy back but keep the copy, and free it without copying back.
const JNI_COMMIT: i32 = 1;
const JNI_ABORT: i32 = 2;

pub(crate) extern "C" fn length(env: &Env, array: Object) -> i32 {
    env.run(|thread| Ok(array.non_null(thread)?.length() as i32))
}

pub(crate) extern "C" fn new_of_objects(env: &Env, length: i32, element: Object, initial: Object) -> Object {
    env.run_object(|thread| {
        let class = element.class(thread)?.array_class(thread)?;
        initialize_element(thread, class)?;
        let array = thread.new_array(class, length)?;
        if let Some(initial) = initial.get(thread) {
            for index in 0..array.length() {
                // SAFETY: C is trusted to pass an instance of `element`. HotSpot doesn't check it either.
                unsafe { array.set_element_unchecked(index, Some(initial)) };
            }
        }
        Ok(array)
    })
}

fn checked_index(thread: &Thread, array: Handle, index: i32) -> Result<usize> {
    let length = array.length();
    region(index, 1, length)
        .map(|range| range.start)
        .ok_or_else(|| thread.throw(OUT_OF_BOUNDS, &format!("Index {index} out of bounds for length {length}")))
}

pub(crate) extern "C" fn get_object(env: &Env, array: Object, index: i32) -> Object {
    env.run_value(|thread| {
        let array = array.non_null(thread)?;
        Ok(array.element(thread.mutator(), checked_index(thread, array, index)?).into())
    })
}

pub(crate) extern "C" fn set_object(env: &Env, array: Object, index: i32, value: Object) {
    env.run(|thread| {
        let (array, value) = (array.non_null(thread)?, value.get(thread));
        let index = checked_index(thread, array, index)?;
        if let (Some(class), Some(element)) = (value.map(Class::of_handle), Class::of_handle(array).component())
            && !class.is_subtype_of(element)
        {
            let (value_class, innermost) = (class.java_name(), element.element().java_name());
            let dimensions = "[]".repeat(element.name().bytes().take_while(|&byte| byte == b'[').count());
            let message = format!("type mismatch: can not store {value_class} to {innermost}[{index}]{dimensions}");
            return Err(thread.throw("java/lang/ArrayStoreException", &message));
        }
        // SAFETY: the value's class was just checked.
        unsafe { array.set_element_unchecked(index, value) };
        Ok(())
    })
}

pub(crate) extern "C" fn new<T: JavaType>(env: &Env, length: i32) -> Object {
    env.run_object(|thread| thread.new_array(thread.registry().primitive(T::KIND).array_class(thread)?, length))
}

/// Where the elements are, until the next safepoint.
fn elements<T>(array: Handle) -> *mut T {
    (array.bits() as usize + ELEMENTS_OFFSET) as *mut T
}

pub(crate) extern "C" fn get_elements<T: JavaType>(env: &Env, array: Object, is_copy: IsCopy) -> *mut T {
    env.run(|thread| {
        let array = array.non_null(thread)?;
        let copy = room_to_lend::<T>(array.length(), is_copy);
        if !copy.is_null() {
            // SAFETY: the array's elements are `T`s, and the copy has room for them all.
            unsafe { bulk::copy(elements(array), copy.cast(), array.length() * size_of::<T>()) };
        }
        Ok(copy)
    })
}

pub(crate) extern "C" fn release_elements<T: JavaType>(env: &Env, array: Object, copy: *mut T, mode: i32) {
    if mode != JNI_ABORT {
        set_region(env, array, 0, length(env, array), copy);
    }
    if mode != JNI_COMMIT {
        // SAFETY: C releases each copy once.
        unsafe { take_back(copy) };
    }
}

/// Calls `copy` with the address and length of a region that is in bounds and not empty.
fn with_region<T>(env: &Env, array: Object, start: i32, count: i32, copy: impl FnOnce(*mut T, usize)) {
    env.run(|thread| {
        let array = array.non_null(thread)?;
        let length = array.length();
        match region(start, count, length) {
            Some(range) if range.is_empty() => {}
            Some(range) => copy(elements::<T>(array).wrapping_add(range.start), range.len()),
            None if count < 0 => return Err(thread.throw(OUT_OF_BOUNDS, &format!("Length {count} is negative"))),
            None => {
                let end = i64::from(start) + i64::from(count);
                let message = format!("Array region {start}..{end} out of bounds for length {length}");
                return Err(thread.throw(OUT_OF_BOUNDS, &message));
            }
        }
        Ok(())
    })
}

pub(crate) extern "C" fn get_region<T: JavaType>(env: &Env, array: Object, start: i32, count: i32, buffer: *mut T) {
    // SAFETY: the region is in bounds, and C's buffer is as long. It need not be aligned.
    with_region(env, array, start, count, |region: *mut T, count| unsafe {
        bulk::copy(region.cast(), buffer.cast(), count * size_of::<T>());
    });
}

pub(crate) extern "C" fn set_region<T: JavaType>(env: &Env, array: Object, start: i32, count: i32, buffer: *const T) {
    // SAFETY: as in `get_region`.
    with_region(env, array, start, count, |region: *mut T, count| unsafe {
        bulk::copy(buffer.cast(), region.cast(), count * size_of::<T>());
    });
}

pub(crate) extern "C" fn get_critical(env: &Env, array: Object, is_copy: IsCopy) -> *mut u8 {
    env.run(|thread| {
        let array = array.non_null(thread)?;
        env.enter_critical_region();
        report_copy(is_copy, false);
        Ok(elements(array))
    })
}

pub(crate) extern "C" fn release_critical(env: &Env) {
    env.in_vm(|_| env.leave_critical_region());
}
