//! `ByteBuffer`s over memory outside the heap.

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Value};

use crate::fields::{fields, methods};
use crate::jdk;

fields! { "java/nio/Buffer" { ADDRESS: u64 = "address", CAPACITY: i32 = "capacity" } }
methods! { "java/nio/DirectByteBuffer" { NEW = "<init>" "(JI)V", NEW_WITH_LONG = "<init>" "(JJ)V" } }

/// # Safety
/// That memory stays usable for as long as Java has the buffer.
pub(crate) unsafe fn new(thread: &Thread, address: usize, capacity: i64) -> Result<Handle<'_>> {
    let address = Value::Long(address as i64);
    if jdk().capabilities.long_buffer_capacity {
        NEW_WITH_LONG.construct(thread, &[address, capacity.into()])
    } else {
        NEW.construct(thread, &[address, (capacity as i32).into()])
    }
}

/// The address and capacity of a buffer that is direct.
pub(crate) fn memory_of(buffer: Handle) -> (usize, i64) {
    (ADDRESS.get(buffer) as usize, CAPACITY.get(buffer).into())
}
