//! Operations, what they do with their operands, and the opcodes that pair them with a mode.

use super::table::operations;

/// What an operation does with one of its operands `a`, `b` and `c`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Not a slot.
    No,
    In,
    InRef,
    InDouble,
    Out,
    OutRef,
    OutDouble,
    /// Written with a call's result, whose type its descriptor gives.
    Result,
}

impl Role {
    #[inline(always)]
    pub const fn is_input(self) -> bool {
        matches!(self, Role::In | Role::InRef | Role::InDouble)
    }

    #[inline(always)]
    pub const fn is_output(self) -> bool {
        matches!(self, Role::Out | Role::OutRef | Role::OutDouble | Role::Result)
    }

    /// Which accumulator the operand uses: 0 for the integer one, 1 for the floating-point one.
    #[inline]
    pub const fn bank(self) -> usize {
        if matches!(self, Role::InDouble | Role::OutDouble) { 1 } else { 0 }
    }
}

/// Where control goes after an operation, and whether `c` may be a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Form {
    Plain,
    /// `c` may be the 64-bit constant `xy`.
    Constant,
    /// `c` may be the 32-bit constant `y`.
    Store,
    /// May jump by `x`; `c` may be the 32-bit constant `y`.
    Branch,
    Jump,
    TableSwitch,
    LookupSwitch,
    /// Never stands in code, and its mode is a number.
    Case,
    /// Takes two cells, and its mode is the number of arguments.
    Call,
    /// `c` may be the 64-bit constant `xy`.
    Return,
    End,
}

impl Form {
    #[inline(always)]
    pub const fn has_wide_constant(self) -> bool {
        matches!(self, Form::Constant | Form::Return)
    }

    #[inline(always)]
    pub const fn has_narrow_constant(self) -> bool {
        matches!(self, Form::Store | Form::Branch)
    }

    pub const fn jumps(self) -> bool {
        matches!(self, Form::Branch | Form::Jump | Form::TableSwitch | Form::LookupSwitch)
    }

    #[inline(always)]
    pub const fn falls_through(self) -> bool {
        matches!(self, Form::Plain | Form::Constant | Form::Store | Form::Branch | Form::Call)
    }
}

macro_rules! declare {
    ($($name:ident($a:ident, $b:ident, $c:ident) $form:ident => $method:ident $(::<$type:ty>)? ($($argument:expr),*);)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[repr(u8)]
        pub enum Operation {
            $($name),*
        }

        impl Operation {
            pub const ALL: &[Operation] = &[$(Operation::$name),*];
            const SIGNATURES: &[([Role; 3], Form)] = &[$(([Role::$a, Role::$b, Role::$c], Form::$form)),*];
        }
    };
}
operations!(declare);

impl Operation {
    #[inline(always)]
    pub const fn roles(self) -> [Role; 3] {
        Self::SIGNATURES[self as usize].0
    }

    #[inline(always)]
    pub const fn form(self) -> Form {
        Self::SIGNATURES[self as usize].1
    }

    /// Whether it writes `a`.
    #[inline(always)]
    pub const fn has_result(self) -> bool {
        self.roles()[0].is_output()
    }

    #[inline(always)]
    pub const fn with(self, mode: Mode) -> Opcode {
        Opcode(self as u16 * Mode::COUNT + mode.0 as u16)
    }

    #[inline(always)]
    pub const fn opcode(self) -> Opcode {
        self.with(Mode::SLOTS)
    }

    /// The operation that makes the same access to a volatile field. The table lists those in the same order.
    pub fn volatile(self) -> Operation {
        use Operation::{GetByte, GetStaticByte, GetVolatileByte, GetVolatileStaticByte};
        let is_static = self as u8 >= GetStaticByte as u8;
        let (plain, volatile) =
            if is_static { (GetStaticByte, GetVolatileStaticByte) } else { (GetByte, GetVolatileByte) };
        Self::ALL[volatile as usize + (self as usize - plain as usize)]
    }

    /// Whether there is a handler for this operation in `mode`.
    #[inline(always)]
    pub const fn supports(self, mode: Mode) -> bool {
        let form = self.form();
        match form {
            Form::Call => return !mode.skips_store(),
            Form::Case => return true,
            _ => {}
        }
        if mode.skips_store() && !self.has_result() {
            return false;
        }
        let constant = mode.has_constant();
        if constant && !(self.roles()[2].is_input() && (form.has_wide_constant() || form.has_narrow_constant())) {
            return false;
        }
        match mode.accumulator() {
            None => true,
            Some(operand) => self.roles()[operand].is_input() && !(constant && operand == 2),
        }
    }
}

/// Where an instruction finds its inputs. Each mode of an operation has a handler of its own.
///
/// Every result goes to an accumulator register, from which a later instruction may take one input without waiting for
/// memory. It goes to its slot too, unless nothing would read it there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mode(pub u8);

impl Mode {
    pub const COUNT: u16 = 16;
    pub const SLOTS: Mode = Mode(0);
    /// That input is in an accumulator.
    pub(crate) const ACC_A: Mode = Mode::SLOTS.with_accumulator(0);
    pub(crate) const ACC_B: Mode = Mode::SLOTS.with_accumulator(1);
    pub(crate) const ACC_C: Mode = Mode::SLOTS.with_accumulator(2);
    /// Input `c` is in the instruction.
    pub const CONSTANT: Mode = Mode(4);
    /// The result goes only to an accumulator.
    pub(crate) const UNSTORED: Mode = Mode(8);
    /// The mode of a call with too many arguments to list: they lie in a row of slots.
    pub const SPREAD: Mode = Mode(7);

    #[inline(always)]
    pub const fn has_constant(self) -> bool {
        self.0 & Self::CONSTANT.0 != 0
    }

    #[inline(always)]
    pub const fn skips_store(self) -> bool {
        self.0 & Self::UNSTORED.0 != 0
    }

    pub const fn without_store(self) -> Mode {
        Mode(self.0 | Self::UNSTORED.0)
    }

    /// The operand, 0 for `a`, that is read from an accumulator.
    #[inline(always)]
    pub const fn accumulator(self) -> Option<usize> {
        (self.0 as usize & 3).checked_sub(1)
    }

    #[inline(always)]
    pub const fn with_accumulator(self, operand: usize) -> Mode {
        Mode(self.0 | (operand as u8 + 1))
    }
}

/// A mode as the list of sequences spells it: `ACC_B | CONSTANT`, or `2 arguments` for a call.
macro_rules! mode {
    ($count:literal arguments) => { Mode($count) };
    ($($name:ident)|+) => { Mode($(Mode::$name.0)|+) };
}
pub(crate) use mode;

/// An index into the dispatch table: an operation in one mode or, from [`Opcode::PLAIN`] on, a fused sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Opcode(pub(crate) u16);

impl Opcode {
    /// The number of opcodes that aren't fused.
    pub const PLAIN: usize = Operation::ALL.len() * Mode::COUNT as usize;

    #[inline(always)]
    pub const fn operation(self) -> Operation {
        Operation::ALL[(self.0 / Mode::COUNT) as usize]
    }

    #[inline(always)]
    pub const fn mode(self) -> Mode {
        Mode((self.0 % Mode::COUNT) as u8)
    }

    /// The operands, 0 for `a`, that name a slot to read. A call's arguments are not among them.
    #[inline]
    pub fn slot_inputs(self) -> impl DoubleEndedIterator<Item = usize> {
        let (roles, operands) = (self.operation().roles(), if self.mode().has_constant() { 2 } else { 3 });
        (0..operands).filter(move |&operand| roles[operand].is_input())
    }
}
