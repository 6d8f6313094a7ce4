use super::{Condition, Instruction, Invocation, Operator, Shuffle, Switch};
use crate::Kind::{self, Boolean, Byte, Char, Double, Float, Int, Long, Reference, Short, Void};
use crate::reader::Reader;

/// The bytes at an offset are not an instruction: the opcode is unknown, or its operands are impossible or cut short.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad instruction at offset {bci}")]
pub struct DecodeError {
    pub bci: usize,
}

/// Decodes the instruction at `bci`, and gives the offset of the next one.
pub fn decode(code: &[u8], bci: usize) -> Result<(Instruction<'_>, usize), DecodeError> {
    decode_inline(code, bci)
}

/// [`decode`] for a hot loop, where the caller's `match` then merges with the one on the opcode.
#[doc(hidden)]
#[inline(always)]
pub fn decode_inline(code: &[u8], bci: usize) -> Result<(Instruction<'_>, usize), DecodeError> {
    let mut reader = Reader(code.get(bci..).unwrap_or_default());
    let instruction = read(&mut reader, bci).ok_or(DecodeError { bci })?;
    Ok((instruction, code.len() - reader.0.len()))
}

/// Each instruction with its offset, up to the end of the code or the first that cannot be decoded.
pub fn instructions(code: &[u8]) -> impl Iterator<Item = (usize, Instruction<'_>)> {
    let mut bci = 0;
    std::iter::from_fn(move || {
        let (instruction, next) = decode(code, bci).ok()?;
        Some((std::mem::replace(&mut bci, next), instruction))
    })
}

/// Those of [`instructions`] that have [`targets`](Instruction::targets). It steps over the others, which is quicker.
#[inline]
pub fn jumps(code: &[u8]) -> impl Iterator<Item = (usize, Instruction<'_>)> {
    let mut bci = 0;
    std::iter::from_fn(move || {
        loop {
            let (opcode, start) = (*code.get(bci)?, bci);
            bci += usize::from(PLAIN_LENGTHS[usize::from(opcode)]);
            if bci == start {
                let instruction;
                (instruction, bci) = decode(code, start).ok()?;
                if opcode != WIDE {
                    return Some((start, instruction));
                }
            }
        }
    })
}

/// The offset after the instruction at `bci`. It fails where [`decode`] does, but is quicker.
#[doc(hidden)]
#[inline]
pub fn skip(code: &[u8], bci: usize) -> Result<usize, DecodeError> {
    const NEW_ARRAY: u8 = 188;
    let plain = code.get(bci).filter(|&&opcode| opcode != NEW_ARRAY).map(|&opcode| PLAIN_LENGTHS[usize::from(opcode)]);
    match plain.map(|length| bci + usize::from(length)) {
        Some(next) if bci < next && next <= code.len() => Ok(next),
        _ => decode(code, bci).map(|(_, next)| next),
    }
}

const WIDE: u8 = 196;

/// Each opcode's length with its operands, or 0 if it jumps, has no one length, or is unknown.
static PLAIN_LENGTHS: [u8; 256] = {
    let (mut lengths, mut opcode) = ([0; 256], 0);
    while opcode < 256 {
        lengths[opcode] = match opcode {
            153..=168 | 170..=171 | 196 | 198.. => 0,
            16 | 18 | 21..=25 | 54..=58 | 169 | 188 => 2,
            17 | 19..=20 | 132 | 178..=184 | 187 | 189 | 192..=193 => 3,
            197 => 4,
            185..=186 => 5,
            _ => 1,
        };
        opcode += 1;
    }
    lengths
};

// Families of opcodes list their members in these orders.
const KINDS: [Kind; 8] = [Int, Long, Float, Double, Reference, Byte, Char, Short];
const ARRAY_TYPES: [Kind; 8] = [Boolean, Char, Float, Double, Byte, Short, Int, Long];
const ARITHMETIC: [Operator; 5] = [Operator::Add, Operator::Sub, Operator::Mul, Operator::Div, Operator::Rem];
const BITWISE: [Operator; 6] =
    [Operator::Shl, Operator::Shr, Operator::Ushr, Operator::And, Operator::Or, Operator::Xor];
const CONVERSIONS: [Kind; 15] =
    [Long, Float, Double, Int, Float, Double, Int, Long, Double, Int, Long, Float, Byte, Char, Short];
const CONDITIONS: [Condition; 6] = {
    use Condition::*;
    [Equal, NotEqual, Less, GreaterOrEqual, Greater, LessOrEqual]
};
const SHUFFLES: [Shuffle; 9] = {
    use Shuffle::*;
    [Pop, Pop2, Dup, DupX1, DupX2, Dup2, Dup2X1, Dup2X2, Swap]
};

#[inline(always)]
fn read<'a>(reader: &mut Reader<'a>, bci: usize) -> Option<Instruction<'a>> {
    use Instruction as I;
    let near = |reader: &mut Reader| Some(bci.wrapping_add_signed(isize::from(reader.u16()? as i16)));
    let far = |reader: &mut Reader| Some(bci.wrapping_add_signed(reader.u32()? as i32 as isize));
    let opcode = usize::from(reader.u8()?);
    Some(match opcode {
        0 => I::Nop,
        1 => I::Null,
        2..=8 => I::Int(opcode as i32 - 3),
        9..=10 => I::Long(opcode as i64 - 9),
        11..=13 => I::Float((opcode - 11) as f32),
        14..=15 => I::Double((opcode - 14) as f64),
        16 => I::Int((reader.u8()? as i8).into()),
        17 => I::Int((reader.u16()? as i16).into()),
        18 => I::Ldc(reader.u8()?.into()),
        19 => I::Ldc(reader.u16()?),
        20 => I::Ldc2(reader.u16()?),
        21..=25 => I::Load(KINDS[opcode - 21], reader.u8()?.into()),
        26..=45 => I::Load(KINDS[(opcode - 26) / 4], (opcode as u16 - 26) % 4),
        46..=53 => I::ArrayLoad(KINDS[opcode - 46]),
        54..=58 => I::Store(KINDS[opcode - 54], reader.u8()?.into()),
        59..=78 => I::Store(KINDS[(opcode - 59) / 4], (opcode as u16 - 59) % 4),
        79..=86 => I::ArrayStore(KINDS[opcode - 79]),
        87..=95 => I::Stack(SHUFFLES[opcode - 87]),
        96..=115 => I::Binary(KINDS[opcode % 4], ARITHMETIC[(opcode - 96) / 4]),
        116..=119 => I::Negate(KINDS[opcode - 116]),
        120..=131 => I::Binary(KINDS[opcode % 2], BITWISE[(opcode - 120) / 2]),
        132 => I::Increment(reader.u8()?.into(), (reader.u8()? as i8).into()),
        133..=147 => I::Convert(KINDS[(opcode - 133) / 3 % 4], CONVERSIONS[opcode - 133]),
        148 => I::Compare(Long, 0),
        149..=152 => I::Compare(KINDS[(opcode - 145) / 2], if opcode % 2 == 0 { 1 } else { -1 }),
        153..=158 => I::If(CONDITIONS[opcode - 153], near(reader)?),
        159..=164 => I::IfInts(CONDITIONS[opcode - 159], near(reader)?),
        165..=166 => I::IfReferences(CONDITIONS[opcode - 165], near(reader)?),
        167 => I::Goto(near(reader)?),
        168 => I::Jsr(near(reader)?),
        169 => I::Ret(reader.u8()?.into()),
        170 => I::TableSwitch(Switch::read(reader, bci, true)?),
        171 => I::LookupSwitch(Switch::read(reader, bci, false)?),
        172..=176 => I::Return(KINDS[opcode - 172]),
        177 => I::Return(Void),
        178 => I::GetStatic(reader.u16()?),
        179 => I::PutStatic(reader.u16()?),
        180 => I::GetField(reader.u16()?),
        181 => I::PutField(reader.u16()?),
        182 => I::Invoke(Invocation::Virtual, reader.u16()?),
        183 => I::Invoke(Invocation::Special, reader.u16()?),
        184 => I::Invoke(Invocation::Static, reader.u16()?),
        // The last two bytes of these say nothing new; the verifier checks them.
        185 => I::Invoke(Invocation::Interface, (reader.u32()? >> 16) as u16),
        186 => I::InvokeDynamic((reader.u32()? >> 16) as u16),
        187 => I::New(reader.u16()?),
        188 => I::NewArray(*ARRAY_TYPES.get(usize::from(reader.u8()?.checked_sub(4)?))?),
        189 => I::NewReferenceArray(reader.u16()?),
        190 => I::ArrayLength,
        191 => I::Throw,
        192 => I::CheckCast(reader.u16()?),
        193 => I::InstanceOf(reader.u16()?),
        194 => I::MonitorEnter,
        195 => I::MonitorExit,
        196 => read_wide(reader)?,
        197 => I::NewMultiArray(reader.u16()?, reader.u8()?),
        198..=199 => I::IfNull(CONDITIONS[opcode - 198], near(reader)?),
        200 => I::Goto(far(reader)?),
        201 => I::Jsr(far(reader)?),
        _ => return None,
    })
}

#[inline]
fn read_wide<'a>(reader: &mut Reader<'a>) -> Option<Instruction<'a>> {
    let (opcode, local) = (usize::from(reader.u8()?), reader.u16()?);
    Some(match opcode {
        21..=25 => Instruction::Load(KINDS[opcode - 21], local),
        54..=58 => Instruction::Store(KINDS[opcode - 54], local),
        132 => Instruction::Increment(local, reader.u16()? as i16),
        169 => Instruction::Ret(local),
        _ => return None,
    })
}
