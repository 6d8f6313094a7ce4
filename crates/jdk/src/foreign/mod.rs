//! The linker of `java.lang.foreign`: calls from Java to any C function, and from C to a method handle.
//!
//! The JDK knows the calling convention. It reduces each call to primitives and says where each must go, and HotSpot
//! would generate code for those moves. Here they are kept as a list and carried out on a copy of the registers.

pub(crate) mod downcall;
pub(crate) mod upcall;

use minijvm_heap::Handle;
use minijvm_interpreter::{Result, Thread, Value};
use minijvm_sys::c_call::Registers;

use crate::fields::fields;
use crate::throwables;

fields! {
    "jdk/internal/foreign/abi/VMStorage" { TYPE: u8 = "type", INDEX: i32 = "indexOrOffset" }
}

/// Where a value goes, or comes from.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Storage {
    /// A register, by its number in machine code.
    Integer(usize),
    Vector(usize),
    /// A word of the arguments on the stack.
    Stack(usize),
    Function,
    /// Memory for a result that takes several registers.
    ResultBuffer,
    /// Memory in which to save `errno`.
    CapturedState,
    /// The value is an offset into the array before it, which may be null.
    Offset,
}

impl Storage {
    /// The register that this names, if it is one.
    fn register(self, registers: &mut Registers) -> Option<&mut u64> {
        match self {
            Storage::Integer(number) => Some(&mut registers.integers[number]),
            Storage::Vector(number) => Some(&mut registers.vectors[number]),
            _ => None,
        }
    }
}

// The values of `VMStorage.type` that the JDK uses. It numbers the processor's kinds of register first.
const INTEGER: u8 = 0;
const VECTOR: u8 = 1;
const STACK: u8 = Registers::KINDS;
const PLACEHOLDER: u8 = STACK + 1;

/// Reads a `VMStorage[]`.
fn storages(thread: &Thread, array: Handle) -> Result<Vec<Storage>> {
    let read = |storage: Handle| match (TYPE.get(storage), INDEX.get(storage) as usize) {
        (INTEGER, number @ ..Registers::INTEGERS) => Ok(Storage::Integer(number)),
        (VECTOR, number @ ..Registers::VECTORS) => Ok(Storage::Vector(number)),
        (STACK, offset) => Ok(Storage::Stack(offset / 8)),
        (PLACEHOLDER, 0) => Ok(Storage::Function),
        (PLACEHOLDER, 1) => Ok(Storage::ResultBuffer),
        (PLACEHOLDER, 2) => Ok(Storage::CapturedState),
        _ => Err(throwables::unsupported(thread, "passing values in x87 registers")),
    };
    (0..array.length()).map(|index| array.element(thread.mutator(), index).map_or(Ok(Storage::Offset), read)).collect()
}

/// A primitive as a register holds it. Unlike a slot, that has the sign of an `int` extended.
fn to_bits(value: Value) -> u64 {
    match value {
        Value::Int(value) => value as u64,
        Value::Long(value) => value as u64,
        Value::Float(value) => value.to_bits().into(),
        Value::Double(value) => value.to_bits(),
        Value::Void | Value::Ref(_) => 0,
    }
}

/// The place of each result register in the result buffer, where a vector register takes 16 bytes.
fn buffer_places(buffer: u64, results: &[Storage]) -> impl Iterator<Item = (Storage, *mut u64)> {
    results.iter().scan(buffer as usize, |next, &storage| {
        let place = std::ptr::with_exposed_provenance_mut(*next);
        *next += if matches!(storage, Storage::Vector(_)) { 16 } else { 8 };
        Some((storage, place))
    })
}
