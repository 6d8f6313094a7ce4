//! What the optimizer knows of each operation: its family, and its result for constant inputs.

use minijvm_heap::Ref;
use minijvm_interpreter::optimizing::{Code, Form, Operation, Operation::*, Site};
use minijvm_loader::{Class, Field};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// Its result follows from its inputs, and it cannot fail.
    Pure,
    /// The same, but it may fail: a division, an array's length, or an object's class.
    Checked,
    /// It gives nothing, and only fails or not.
    Check,
    /// It reads a field, a static or an element, none of them volatile.
    Read,
    Write,
    /// Other threads' writes may show after it: a volatile access, a lock or a call.
    Barrier,
    Allocation,
    Control,
}

fn is_within(operation: Operation, first: Operation, last: Operation) -> bool {
    (first as u8..=last as u8).contains(&(operation as u8))
}

pub(crate) fn family(operation: Operation) -> Family {
    match operation {
        DivInt | RemInt | DivLong | RemLong | Length | ClassOf => Family::Checked,
        CheckCast | GuardNonNull | GuardType | GuardIndex => Family::Check,
        New | NewArray => Family::Allocation,
        InstanceOf => Family::Pure,
        _ if (operation as u8) < Jump as u8 => Family::Pure,
        _ if !operation.form().falls_through() || operation.form().jumps() => Family::Control,
        _ if is_within(operation, LoadByte, LoadRef) => Family::Read,
        _ if is_within(operation, GetByte, GetRef) || is_within(operation, GetStaticByte, GetStaticRef) => Family::Read,
        _ if is_within(operation, StoreByte, StoreRef) => Family::Write,
        _ if is_within(operation, PutBoolean, PutRef) => Family::Write,
        _ if is_within(operation, PutStaticBoolean, PutStaticRef) => Family::Write,
        _ => Family::Barrier,
    }
}

/// Why code is left, which is `x` of a `Trap`.
#[derive(Clone, Copy)]
pub(crate) enum Leaving {
    /// It was hoped that control would not come here.
    Unexpected = 0,
    Throwing = 1,
}

/// A part of memory. Accesses to different parts cannot touch the same word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Memory {
    /// The fields at one offset, in objects of any class.
    Field(u32),
    Static(u32, u32),
    /// The elements that this operation loads, in any array.
    Elements(Operation),
}

/// What an access to memory touches, volatile or not, given its operands `x` and `y`.
pub(crate) fn memory(operation: Operation, x: u32, y: u32) -> Option<Memory> {
    Some(match operation {
        LoadByte | StoreByte | StoreByteOrBoolean => Memory::Elements(LoadByte),
        LoadChar | LoadShort | StoreShort => Memory::Elements(LoadShort),
        LoadInt | StoreInt => Memory::Elements(LoadInt),
        LoadLong | StoreLong => Memory::Elements(LoadLong),
        LoadDouble | StoreDouble => Memory::Elements(LoadDouble),
        LoadRef | StoreRef => Memory::Elements(LoadRef),
        _ if is_within(operation, GetByte, PutVolatileRef) => Memory::Field(x),
        _ if is_within(operation, GetStaticByte, PutVolatileStaticRef) => Memory::Static(x, y),
        _ => return None,
    })
}

/// The instance field that objects of `class` have at `offset`.
pub(crate) fn field_at(class: Class, offset: u32) -> Option<Field> {
    class.ancestry().flat_map(Class::all_fields).find(|field| !field.is_static() && field.offset() == offset as usize)
}

/// The operation that reads back just what `write` stored. A narrow store loses bits, so it has none.
pub(crate) fn read_back(write: Operation) -> Option<Operation> {
    Some(match write {
        PutInt => GetInt,
        PutLong => GetLong,
        PutDouble => GetDouble,
        PutRef => GetRef,
        StoreInt => LoadInt,
        StoreLong => LoadLong,
        StoreDouble => LoadDouble,
        StoreRef => LoadRef,
        PutStaticInt => GetStaticInt,
        PutStaticLong => GetStaticLong,
        PutStaticRef => GetStaticRef,
        _ => return None,
    })
}

/// The result of an operation on integers, for the bits of `b` and `c`. `None` if it fails, or is of another kind.
pub(crate) fn compute(operation: Operation, b: u64, c: u64) -> Option<u64> {
    let (int, other_int, long, other_long) = (b as i32, c as i32, b as i64, c as i64);
    let result: i64 = match operation {
        AddInt => int.wrapping_add(other_int).into(),
        SubInt => int.wrapping_sub(other_int).into(),
        MulInt => int.wrapping_mul(other_int).into(),
        DivInt => int.checked_div(other_int)?.into(),
        RemInt => int.checked_rem(other_int)?.into(),
        AndInt => (int & other_int).into(),
        OrInt => (int | other_int).into(),
        XorInt => (int ^ other_int).into(),
        ShlInt => int.wrapping_shl(c as u32).into(),
        ShrInt => int.wrapping_shr(c as u32).into(),
        UshrInt => ((b as u32).wrapping_shr(c as u32) as i32).into(),
        MinInt => int.min(other_int).into(),
        MaxInt => int.max(other_int).into(),
        NegInt => int.wrapping_neg().into(),
        AddLong => long.wrapping_add(other_long),
        SubLong => long.wrapping_sub(other_long),
        MulLong => long.wrapping_mul(other_long),
        DivLong => long.checked_div(other_long)?,
        RemLong => long.checked_rem(other_long)?,
        AndLong => long & other_long,
        OrLong => long | other_long,
        XorLong => long ^ other_long,
        ShlLong => long.wrapping_shl(c as u32),
        ShrLong => long.wrapping_shr(c as u32),
        UshrLong => b.wrapping_shr(c as u32) as i64,
        NegLong => long.wrapping_neg(),
        CompareLong => long.cmp(&other_long) as i64,
        IntToByte => (b as i8).into(),
        IntToChar => (b as u16).into(),
        IntToShort => (b as i16).into(),
        IntToLong => int.into(),
        IntToDouble => f64::from(int).to_bits() as i64,
        _ => return None,
    };
    Some(result as u64)
}

/// Whether the operation gives `b` back when `c` has these bits.
pub(crate) fn is_identity(operation: Operation, c: u64) -> bool {
    match operation {
        AddInt | OrInt | XorInt | ShlInt | ShrInt | UshrInt | ShlLong | ShrLong | UshrLong => c as i32 == 0,
        AddLong | OrLong | XorLong => c == 0,
        MulInt | DivInt => c as i32 == 1,
        MulLong | DivLong => c == 1,
        AndInt => c as i32 == -1,
        _ => false,
    }
}

/// The operation that gives the same with `b` and `c` exchanged.
pub(crate) fn exchanged(operation: Operation) -> Option<Operation> {
    const MIRRORS: [(Operation, Operation); 4] =
        [(IfLtInt, IfGtInt), (IfLeInt, IfGeInt), (IfLtLong, IfGtLong), (IfLeLong, IfGeLong)];
    match operation {
        AddInt | MulInt | AndInt | OrInt | XorInt | MinInt | MaxInt => Some(operation),
        AddLong | MulLong | AndLong | OrLong | XorLong => Some(operation),
        IfEqInt | IfNeInt | IfEqLong | IfNeLong | IfEqRef | IfNeRef => Some(operation),
        _ => partner(&MIRRORS, operation),
    }
}

/// The branch that is taken just when `branch` is not.
pub(crate) fn opposite(branch: Operation) -> Operation {
    const OPPOSITES: [(Operation, Operation); 11] = [
        (IfEqInt, IfNeInt),
        (IfLtInt, IfGeInt),
        (IfGtInt, IfLeInt),
        (IfEqLong, IfNeLong),
        (IfLtLong, IfGeLong),
        (IfGtLong, IfLeLong),
        (IfEqDouble, IfNeDouble),
        (IfLtDouble, IfNotLtDouble),
        (IfLeDouble, IfNotLeDouble),
        (IfEqRef, IfNeRef),
        (IfType, IfNotType),
    ];
    partner(&OPPOSITES, branch).expect("it is a branch")
}

fn partner(pairs: &[(Operation, Operation)], operation: Operation) -> Option<Operation> {
    pairs.iter().flat_map(|&(one, other)| [(one, other), (other, one)]).find(|pair| pair.0 == operation).map(|it| it.1)
}

/// Whether a branch that compares these bits is taken.
pub(crate) fn is_taken(branch: Operation, b: u64, c: u64) -> bool {
    match branch {
        IfEqInt => b as i32 == c as i32,
        IfLtInt => (b as i32) < c as i32,
        IfGtInt => b as i32 > c as i32,
        IfEqLong | IfEqRef => b == c,
        IfLtLong => (b as i64) < c as i64,
        IfGtLong => b as i64 > c as i64,
        IfEqDouble => f64::from_bits(b) == f64::from_bits(c),
        IfLtDouble => f64::from_bits(b) < f64::from_bits(c),
        IfLeDouble => f64::from_bits(b) <= f64::from_bits(c),
        IfType => b == c,
        _ => !is_taken(opposite(branch), b, c),
    }
}

/// Where the switch at `index` sends `key`.
pub(crate) fn case_target(code: &Code, index: usize, key: i32) -> usize {
    let case = code.keys(index).position(|it| it == key).map_or(0, |case| case + 1);
    code.targets(index).nth(case).expect("each case has a target")
}

/// Where a frame that stands at a jump, a branch or a switch will go.
pub(crate) fn destination(site: Site) -> usize {
    let (_, code, index) = site.parts();
    let operation = code.operation(index);
    let is_taken = match (operation, operation.form()) {
        (_, Form::TableSwitch | Form::LookupSwitch) => return case_target(code, index, site.input(1) as i32),
        (Jump, _) => true,
        (IfType | IfNotType, _) => {
            // SAFETY: the instruction's input is a reference.
            let shape = unsafe { Ref::from_bits(site.input(1)) }.map_or(0, |object| object.shape().bits());
            is_taken(operation, shape.into(), code.instruction(index).y.into())
        }
        _ => is_taken(operation, site.input(1), site.input(2)),
    };
    code.targets(index).next().filter(|_| is_taken).unwrap_or_else(|| code.after(index))
}
