//! The JNI functions, grouped as the specification groups them. `table` gives each its index.
//!
//! C is trusted, as the specification allows: its pointers, identifiers and references are valid and of the right
//! type. Null objects and indexes out of bounds do throw.

pub(crate) mod arrays;
pub(crate) mod calls;
pub(crate) mod classes;
pub(crate) mod exceptions;
pub(crate) mod members;
pub(crate) mod objects;
pub(crate) mod references;
pub(crate) mod strings;

use minijvm_interpreter::{Result, Thread, Trigger};
use minijvm_loader::Class;
use minijvm_sys::malloc;

use crate::types::Boolean;

/// Initializes a class. For an array class, HotSpot's JNI initializes the class of its elements.
fn initialize_element(thread: &Thread, class: Class) -> Result<()> {
    thread.initialize(class.element(), Trigger::Jni)
}

/// The `jboolean *isCopy` parameter, which may be null.
type IsCopy<'a> = Option<&'a mut Boolean>;

fn report_copy(is_copy: IsCopy, copied: bool) {
    if let Some(is_copy) = is_copy {
        *is_copy = copied.into();
    }
}

/// Zeroed memory for `count` items, which C holds until it calls a release function. Null if there is none left.
fn room_to_lend<T>(count: usize, is_copy: IsCopy) -> *mut T {
    report_copy(is_copy, true);
    // One zero after the items ends a string.
    malloc::allocate_zeroed::<T>(count + 1)
}

/// Copies `items` for C.
fn lend<T: Copy>(items: &[T], is_copy: IsCopy) -> *mut T {
    let copy = room_to_lend::<T>(items.len(), is_copy);
    if !copy.is_null() {
        // SAFETY: the block is new, and holds the items.
        unsafe { copy.copy_from_nonoverlapping(items.as_ptr(), items.len()) };
    }
    copy
}

/// # Safety
/// `copy` came from [`room_to_lend`], and is taken back once.
unsafe fn take_back<T>(copy: *mut T) {
    // SAFETY: the caller's promise.
    unsafe { malloc::free(copy.cast()) }
}

/// The indexes from `start` to `start + count`, if a sequence of `length` has them all.
fn region(start: i32, count: i32, length: usize) -> Option<std::ops::Range<usize>> {
    let (start, count) = (usize::try_from(start).ok()?, usize::try_from(count).ok()?);
    (start + count <= length).then_some(start..start + count)
}
