//! What an instruction does, in one line.

use minijvm_classfile::bytecode::{Condition, Instruction, Invocation, Operator, Shuffle};
use minijvm_classfile::{ClassFile, Kind};

use super::{brief, target};

/// `local` says what to call a local variable.
pub fn meaning(file: &ClassFile, instruction: Instruction<'_>, local: impl Fn(u16) -> String) -> String {
    use Instruction::*;
    let (name, callee) = (|index| brief(file, index), |index| target(file, index));
    match instruction {
        Nop => "Does nothing.".into(),
        Null => "Pushes null.".into(),
        Int(value) => format!("Pushes the int {value}."),
        Long(value) => format!("Pushes the long {value}."),
        Float(value) => format!("Pushes the float {value:?}."),
        Double(value) => format!("Pushes the double {value:?}."),
        Ldc(index) | Ldc2(index) => format!("Pushes {} from the constant pool.", callee(index)),
        Load(kind, index) => format!("Pushes the {} in {}.", noun(kind), local(index)),
        Store(kind, index) => format!("Pops {} into {}.", one(kind), local(index)),
        Increment(index, amount) => format!("Adds {amount} to {}, and leaves the stack alone.", local(index)),
        ArrayLoad(_) => "Pops an index and an array, and pushes that element.".into(),
        ArrayStore(_) => "Pops a value, an index and an array, and stores the value in that element.".into(),
        Stack(shuffle) => rearrangement(shuffle).into(),
        Binary(kind, operator) if operator.is_shift() => {
            format!("Pops a distance and {}, and pushes it {}.", one(kind), outcome(operator))
        }
        Binary(kind, operator) => format!("Pops two {}s, and pushes {}.", noun(kind), outcome(operator)),
        Negate(kind) => format!("Replaces the {} on top by its negative.", noun(kind)),
        Convert(from, to) => format!("Converts the {} on top to {}.", noun(from), one(to)),
        Compare(kind, unordered) => {
            let if_nan = if unordered == 0 { String::new() } else { format!(" A NaN gives {unordered}.") };
            format!("Pops two {}s, and pushes -1, 0 or 1 as the first is less, equal or greater.{if_nan}", noun(kind))
        }
        If(condition, to) => format!("Pops an int, and jumps to {to} if it is {} 0.", relation(condition)),
        IfInts(condition, to) => {
            format!("Pops two ints, and jumps to {to} if the first is {} the second.", relation(condition))
        }
        IfReferences(condition, to) => {
            format!("Pops two references, and jumps to {to} if they are {}the same.", negation(condition))
        }
        IfNull(condition, to) => format!("Pops a reference, and jumps to {to} if it is {}null.", negation(condition)),
        Goto(to) => format!("Jumps to {to}."),
        Jsr(to) => format!("Pushes a return address, and jumps to the subroutine at {to}."),
        Ret(index) => format!("Jumps to the return address in {}.", local(index)),
        TableSwitch(_) => "Pops an int, and jumps to the offset that it indexes in a table.".into(),
        LookupSwitch(_) => "Pops an int, searches the sorted cases for it, and jumps to the one that fits.".into(),
        Return(Kind::Void) => "Ends the method, and drops its frame.".into(),
        Return(kind) => format!("Pops {}, drops this frame, and pushes the value on the caller's stack.", one(kind)),
        GetStatic(index) => format!("Pushes the static field {}{INITIALIZES}", name(index)),
        PutStatic(index) => format!("Pops a value into the static field {}{INITIALIZES}", name(index)),
        GetField(index) => format!("Pops an object, and pushes its field {}.", name(index)),
        PutField(index) => format!("Pops a value and an object, and stores the value in its field {}.", name(index)),
        Invoke(Invocation::Static, index) => format!("Pops any arguments, and calls {}{INITIALIZES}", callee(index)),
        Invoke(Invocation::Special, index) => {
            format!("Pops any arguments and an object, and calls {} on it, ignoring overrides.", callee(index))
        }
        Invoke(_, index) => {
            format!("Pops any arguments and an object, and calls its class's version of {}.", callee(index))
        }
        InvokeDynamic(index) => format!("Pops any arguments, and calls what is linked here once: {}.", callee(index)),
        New(index) => {
            format!("Pushes a new {} with all fields zero, for a constructor to fill{INITIALIZES}", name(index))
        }
        NewArray(kind) => format!("Pops a length, and pushes a new array of that many {}s, all zero.", kind.name()),
        NewReferenceArray(index) => format!("Pops a length, and pushes a new array of {}, all null.", name(index)),
        NewMultiArray(index, lengths) => format!("Pops {lengths} lengths, and pushes a new {}.", name(index)),
        ArrayLength => "Pops an array, and pushes its length.".into(),
        Throw => "Pops an exception, and looks for a handler in this frame and then in its callers.".into(),
        CheckCast(index) => format!("Throws unless the reference on top is null or of the type {}.", name(index)),
        InstanceOf(index) => format!("Pops a reference, and pushes 1 if it is of the type {}, or else 0.", name(index)),
        MonitorEnter => "Pops an object, and locks it, waiting if another thread has the lock.".into(),
        MonitorExit => "Pops an object, and unlocks it.".into(),
    }
}

const INITIALIZES: &str = ". Its class is initialized first, unless that has begun.";

fn noun(kind: Kind) -> &'static str {
    if kind == Kind::Reference { "reference" } else { kind.name() }
}

fn one(kind: Kind) -> String {
    format!("{} {}", if kind == Kind::Int { "an" } else { "a" }, noun(kind))
}

fn negation(condition: Condition) -> &'static str {
    if condition == Condition::Equal { "" } else { "not " }
}

fn relation(condition: Condition) -> &'static str {
    match condition {
        Condition::Equal => "equal to",
        Condition::NotEqual => "not equal to",
        Condition::Less => "less than",
        Condition::GreaterOrEqual => "at least",
        Condition::Greater => "greater than",
        Condition::LessOrEqual => "at most",
    }
}

fn outcome(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "their sum",
        Operator::Sub => "the first minus the second",
        Operator::Mul => "their product",
        Operator::Div => "the first divided by the second",
        Operator::Rem => "the remainder of the first divided by the second",
        Operator::Shl => "shifted left",
        Operator::Shr => "shifted right, keeping its sign",
        Operator::Ushr => "shifted right, filling with zeros",
        Operator::And => "their bitwise and",
        Operator::Or => "their bitwise or",
        Operator::Xor => "their bitwise exclusive or",
    }
}

fn rearrangement(shuffle: Shuffle) -> &'static str {
    match shuffle {
        Shuffle::Pop => "Drops the value on top.",
        Shuffle::Pop2 => "Drops the two values on top, or one long or double.",
        Shuffle::Dup => "Pushes a copy of the value on top.",
        Shuffle::DupX1 => "Copies the value on top to below the next one.",
        Shuffle::DupX2 => "Copies the value on top to below the next two. A long or a double counts as two.",
        Shuffle::Dup2 => "Pushes a copy of the two values on top, or of one long or double.",
        Shuffle::Dup2X1 => "Copies the two values on top to below the next one. A long or a double counts as two.",
        Shuffle::Dup2X2 => "Copies the two values on top to below the next two. A long or a double counts as two.",
        Shuffle::Swap => "Exchanges the two values on top.",
    }
}
