//! The instruction set (JVMS chapter 6), normalised: `iload_1`, `iload 1` and `wide iload 1` are one instruction.

mod decode;
mod mnemonic;
mod switch;

pub use decode::{DecodeError, decode, decode_inline, instructions, jumps, skip};
pub use mnemonic::mnemonic;
pub use switch::Switch;

use crate::Kind;

/// A decoded instruction.
///
/// A `usize` is an absolute branch target, which decoding does not check. A `u16` is a local variable where the
/// instruction uses one, and otherwise a constant pool index.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instruction<'a> {
    Nop,
    /// `aconst_null`
    Null,
    /// `iconst_<i>`, `bipush`, `sipush`
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    /// `ldc`, `ldc_w`
    Ldc(u16),
    /// `ldc2_w`
    Ldc2(u16),
    Load(Kind, u16),
    Store(Kind, u16),
    /// `iinc`
    Increment(u16, i16),
    /// `Byte` serves arrays of booleans too.
    ArrayLoad(Kind),
    ArrayStore(Kind),
    Stack(Shuffle),
    /// The right operand of a shift is always an int.
    Binary(Kind, Operator),
    Negate(Kind),
    /// From the first kind to the second.
    Convert(Kind, Kind),
    /// `lcmp`, `fcmp<op>`, `dcmp<op>`, with the result for a NaN: 1 or -1, and 0 for longs.
    Compare(Kind, i32),
    /// `if<cond>`: compares an int with zero.
    If(Condition, usize),
    /// `if_icmp<cond>`
    IfInts(Condition, usize),
    /// `if_acmpeq`, `if_acmpne`
    IfReferences(Condition, usize),
    /// `ifnull` (`Equal`), `ifnonnull` (`NotEqual`)
    IfNull(Condition, usize),
    Goto(usize),
    Jsr(usize),
    Ret(u16),
    TableSwitch(Switch<'a>),
    LookupSwitch(Switch<'a>),
    /// `Void` for `return`.
    Return(Kind),
    GetStatic(u16),
    PutStatic(u16),
    GetField(u16),
    PutField(u16),
    Invoke(Invocation, u16),
    InvokeDynamic(u16),
    New(u16),
    /// `newarray`, with the element's kind.
    NewArray(Kind),
    /// `anewarray`, with the element's class.
    NewReferenceArray(u16),
    /// `multianewarray`, with the array's class and the number of lengths on the stack.
    NewMultiArray(u16, u8),
    ArrayLength,
    Throw,
    CheckCast(u16),
    InstanceOf(u16),
    MonitorEnter,
    MonitorExit,
}

impl<'a> Instruction<'a> {
    /// Whether control can go straight on to the next instruction. After a `jsr` it gets there only by a `ret`.
    #[inline]
    pub fn falls_through(&self) -> bool {
        use Instruction::*;
        !matches!(self, Goto(_) | Jsr(_) | Ret(_) | TableSwitch(_) | LookupSwitch(_) | Return(_) | Throw)
    }

    /// The offsets that it can jump to, a switch's default first.
    #[inline]
    pub fn targets(&self) -> impl Iterator<Item = usize> + use<'a> {
        use Instruction::*;
        let (first, switch) = match *self {
            If(_, to) | IfInts(_, to) | IfReferences(_, to) | IfNull(_, to) | Goto(to) | Jsr(to) => (Some(to), None),
            TableSwitch(switch) | LookupSwitch(switch) => (Some(switch.default()), Some(switch)),
            _ => (None, None),
        };
        first.into_iter().chain(switch.into_iter().flat_map(Switch::cases).map(|(_, target)| target))
    }
}

/// The instructions that rearrange the operand stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shuffle {
    Pop,
    Pop2,
    Dup,
    DupX1,
    DupX2,
    Dup2,
    Dup2X1,
    Dup2X2,
    Swap,
}

impl Shuffle {
    /// How many slots it pops, and which of them it then pushes, numbered from the deepest. A long is two slots.
    #[inline]
    pub fn effect(self) -> (usize, &'static [usize]) {
        match self {
            Self::Pop => (1, &[]),
            Self::Pop2 => (2, &[]),
            Self::Dup => (1, &[0, 0]),
            Self::DupX1 => (2, &[1, 0, 1]),
            Self::DupX2 => (3, &[2, 0, 1, 2]),
            Self::Dup2 => (2, &[0, 1, 0, 1]),
            Self::Dup2X1 => (3, &[1, 2, 0, 1, 2]),
            Self::Dup2X2 => (4, &[2, 3, 0, 1, 2, 3]),
            Self::Swap => (2, &[1, 0]),
        }
    }
}

/// What an [`Instruction::Binary`] computes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Sub,
    Mul,
    Div,
    Rem,
    Shl,
    Shr,
    Ushr,
    And,
    Or,
    Xor,
}

impl Operator {
    #[inline]
    pub fn is_shift(self) -> bool {
        matches!(self, Self::Shl | Self::Shr | Self::Ushr)
    }
}

/// When a conditional branch is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Condition {
    Equal,
    NotEqual,
    Less,
    GreaterOrEqual,
    Greater,
    LessOrEqual,
}

/// Which of the `invoke` instructions makes a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Invocation {
    Virtual,
    Special,
    Static,
    Interface,
}
