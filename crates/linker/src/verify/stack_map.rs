//! Expands the `StackMapTable` attribute, in which each frame is a change to the one before (JVMS 4.7.4).

use std::ops::Range;

use minijvm_classfile::bytecode::{self, Instruction};

use super::failure::{Fault, Result, malformed, require};
use super::frame::append_local;
use super::method::MethodVerifier;
use super::types::Type;

/// A frame whose types are ranges of [`StackMap::types`].
#[derive(Clone)]
pub(super) struct DeclaredFrame {
    pub locals: Range<usize>,
    pub stack: Range<usize>,
    pub this_uninitialized: bool,
}

#[derive(Default)]
pub(super) struct StackMap {
    pub frames: Vec<DeclaredFrame>,
    pub types: Vec<Type>,
}

fn format_error(problem: &str) -> Box<Fault> {
    malformed(format_args!("StackMapTable format error: {problem}"))
}

struct Input<'a>(&'a [u8]);

impl Input<'_> {
    fn u8(&mut self) -> Result<u8> {
        self.0.split_off_first().copied().ok_or_else(|| format_error("access beyond the end of attribute"))
    }

    fn u16(&mut self) -> Result<u16> {
        Ok(u16::from_be_bytes([self.u8()?, self.u8()?]))
    }
}

impl MethodVerifier<'_, '_> {
    /// Reads the frames, and notes each in the mark of its offset.
    pub fn read_stack_map(&mut self) -> Result<StackMap> {
        let Some(mut input) = self.code.stack_map().filter(|body| !body.is_empty()).map(Input) else {
            return Ok(StackMap::default());
        };
        let count = input.u16()?;
        let mut map = StackMap { frames: Vec::with_capacity(count.into()), types: Vec::with_capacity(64) };
        map.types.extend(&self.frame.locals);
        let mut frame = DeclaredFrame {
            locals: 0..map.types.len(),
            stack: 0..0,
            this_uninitialized: self.frame.this_uninitialized,
        };
        let mut earliest = 0;
        for index in 0..count {
            let stored = map.types.len();
            let bci = earliest + usize::from(self.read_frame(&mut input, &mut frame, &mut map.types)?);
            earliest = bci + 1;
            if frame.locals.len() > self.code.max_locals.into() || frame.stack.len() > self.code.max_stack.into() {
                return Err(format_error("bad type array size"));
            }
            require!(self.is_instruction(bci), "StackMapTable error: bad offset {bci}");
            self.spend_on_storing(map.types.len() - stored)?;
            self.marks[bci].frame = Some(index);
            map.frames.push(frame.clone());
        }
        if input.0.is_empty() { Ok(map) } else { Err(format_error("wrong attribute size")) }
    }

    /// Turns `frame` into the next one, and gives how far that lies past the earliest offset that it could have.
    fn read_frame(&mut self, input: &mut Input, frame: &mut DeclaredFrame, types: &mut Vec<Type>) -> Result<u16> {
        let tag = u16::from(input.u8()?);
        let distance = match tag {
            0..=127 => tag % 64,
            128..=246 => return Err(format_error("reserved frame type")),
            _ => input.u16()?,
        };
        let mut start = types.len();
        let mut stack_count = 0;
        match tag {
            64..=127 | 247 => stack_count = 1,
            248..=250 => {
                for _ in tag..251 {
                    let dropped = match types[frame.locals.clone()] {
                        [] => return Err(format_error("bad chop")),
                        [.., first_half, _] if first_half.is_wide() => 2,
                        _ => 1,
                    };
                    frame.locals.end -= dropped;
                }
                frame.this_uninitialized &= types[frame.locals.clone()].contains(&Type::UninitializedThis);
            }
            252..=255 => {
                let added = if tag == 255 {
                    frame.this_uninitialized = false;
                    input.u16()?
                } else {
                    types.extend_from_within(frame.locals.clone());
                    tag - 251
                };
                for _ in 0..added {
                    append_local(types, self.read_type(input, frame)?);
                }
                frame.locals = start..types.len();
                start = types.len();
                stack_count = if tag == 255 { input.u16()? } else { 0 };
            }
            _ => {}
        }
        for _ in 0..stack_count {
            let ty = self.read_type(input, frame)?;
            types.push(ty);
            if ty.is_wide() {
                types.push(Type::Half);
            }
        }
        frame.stack = start..types.len();
        Ok(distance)
    }

    fn read_type(&mut self, input: &mut Input, frame: &mut DeclaredFrame) -> Result<Type> {
        Ok(match input.u8()? {
            0 => Type::Top,
            1 => Type::Int,
            2 => Type::Float,
            3 => Type::Double,
            4 => Type::Long,
            5 => Type::Null,
            6 => {
                frame.this_uninitialized = true;
                Type::UninitializedThis
            }
            7 => Type::Reference(self.class_operand(input.u16()?).map_err(|_| format_error("bad class index"))?),
            8 => {
                let bci = input.u16()?;
                let is_new = matches!(bytecode::decode(self.code.bytecode, bci.into()), Ok((Instruction::New(_), _)));
                if !(is_new && self.is_instruction(bci.into())) {
                    return Err(format_error("bad offset for Uninitialized"));
                }
                Type::Uninitialized(bci)
            }
            _ => return Err(format_error("bad verification type")),
        })
    }
}
