//! The blocks still to translate, found by following jumps and exception handlers.
//!
//! A block is an offset in a *context*: the return addresses that slots hold there. Code that is reached in two
//! contexts is translated twice, which inlines `jsr` subroutines. Without them there is only context 0.
//!
//! Code that is reached with different numbers of values on the stack is translated for each number too. A stack map
//! allows that: a long and two ints can both pass for two slots of `top`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

use hashbrown::HashMap;
use minijvm_classfile::Kind;
use smallvec::SmallVec;

use super::{MALFORMED, Translated, Translator, Untranslatable};
use crate::code::{Catcher, Operand, Place};

const MOST_CONTEXTS: usize = 20_000;
/// As many as an exception table can have, so only inlining passes it.
const MOST_HANDLERS: usize = u16::MAX as usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct BlockId(u32);

/// The offset to return to, for each slot that holds one.
pub(super) type ReturnAddresses = BTreeMap<u16, u16>;

struct Block {
    bci: u16,
    context: u16,
    /// The kinds of the values on the stack, which are in their home slots.
    stack: SmallVec<[Kind; 8]>,
    position: u32,
}

#[derive(Default)]
pub(super) struct Blocks {
    blocks: Vec<Block>,
    /// The first block of context 0 at each offset, counted from 1.
    plain: Vec<u32>,
    /// The other blocks, by context, offset and number of values on the stack.
    copies: HashMap<(u16, u16, usize), u32>,
    /// Lowest offset first, so the register form keeps the bytecode's order.
    pending: BinaryHeap<Reverse<(u16, BlockId)>>,
    /// The contexts from 1 on.
    contexts: Vec<ReturnAddresses>,
    context_numbers: HashMap<ReturnAddresses, u16>,
    /// The handler for each row of the exception table, in each context that it covers.
    handlers: BTreeMap<(usize, u16), BlockId>,
    /// Whether some place on a stack holds values of two kinds, which a stack map can pass as `top`.
    pub mixes_kinds: bool,
}

impl Blocks {
    pub(super) fn new(bytecode_length: usize) -> Self {
        Self { plain: vec![0; bytecode_length], ..Self::default() }
    }

    pub(super) fn position(&self, block: BlockId) -> u32 {
        self.blocks[block.0 as usize].position
    }

    pub(super) fn addresses(&self, context: u16) -> ReturnAddresses {
        context.checked_sub(1).map(|index| self.contexts[usize::from(index)].clone()).unwrap_or_default()
    }

    pub(super) fn context(&mut self, addresses: ReturnAddresses) -> Translated<u16> {
        if addresses.is_empty() {
            return Ok(0);
        }
        if self.contexts.len() == MOST_CONTEXTS {
            return Err(Untranslatable("its subroutines are reached in more than 20,000 ways"));
        }
        Ok(*self.context_numbers.entry(addresses).or_insert_with_key(|addresses| {
            self.contexts.push(addresses.clone());
            self.contexts.len() as u16
        }))
    }

    fn find_or_queue(
        &mut self,
        context: u16,
        bci: usize,
        stack: impl ExactSizeIterator<Item = Kind>,
    ) -> Translated<BlockId> {
        let plain = self.plain.get_mut(bci).ok_or(MALFORMED)?;
        let bci = bci as u16;
        let is_plain = context == 0 && (*plain == 0 || self.blocks[*plain as usize - 1].stack.len() == stack.len());
        let number = if is_plain { plain } else { self.copies.entry((context, bci, stack.len())).or_default() };
        if *number == 0 {
            self.pending.push(Reverse((bci, BlockId(self.blocks.len() as u32))));
            self.blocks.push(Block { bci, context, stack: stack.collect(), position: 0 });
            *number = self.blocks.len() as u32;
        } else {
            self.mixes_kinds |= stack.ne(self.blocks[*number as usize - 1].stack.iter().copied());
        }
        Ok(BlockId(*number - 1))
    }
}

impl Translator<'_> {
    /// The block that a jump to `bci` reaches with the present stack, which must be at home.
    pub(super) fn block_at(&mut self, bci: usize) -> Translated<BlockId> {
        let mut context = self.out.context;
        if self.survey.has_subroutines {
            let mut addresses = self.blocks.addresses(context);
            for (position, entry) in self.stack.entries().iter().enumerate() {
                if let Place::ReturnAddress(address) = entry.place {
                    addresses.insert(self.stack.home(position), address);
                }
            }
            context = self.blocks.context(addresses)?;
        }
        self.blocks.find_or_queue(context, bci, self.stack.entries().iter().map(|entry| entry.kind))
    }

    /// Sets up the stack and the context for the next block, and gives its offset.
    pub(super) fn open_next_block(&mut self) -> Translated<Option<usize>> {
        let Some(Reverse((_, id))) = self.blocks.pending.pop() else { return Ok(None) };
        let Block { bci, context, .. } = self.blocks.blocks[id.0 as usize];
        let mut addresses = self.blocks.addresses(context);
        let block = &mut self.blocks.blocks[id.0 as usize];
        block.position = self.out.open(id, self.survey.has_subroutines || self.survey.is_label(bci.into()));
        self.stack.truncate(0);
        for (position, &kind) in block.stack.iter().enumerate() {
            let home = self.stack.home(position);
            let place = addresses.remove(&home).map_or(Place::Slot(home), Place::ReturnAddress);
            self.stack.push(Operand { kind, place })?;
        }
        self.out.context = self.blocks.context(addresses)?;
        Ok(Some(bci.into()))
    }

    /// Queues the handlers that cover any of `range`, which was translated in `context`.
    pub(super) fn queue_handlers(&mut self, context: u16, range: Range<usize>) -> Translated {
        for (row, handler) in self.body.handlers().enumerate() {
            if usize::from(handler.start) < range.end && range.start < usize::from(handler.end) {
                let block = self.blocks.find_or_queue(context, handler.target.into(), [Kind::Reference].into_iter())?;
                self.blocks.handlers.insert((row, context), block);
            }
        }
        let too_many = Untranslatable("it has more than 65,535 handlers once its subroutines are inlined");
        if self.blocks.handlers.len() > MOST_HANDLERS { Err(too_many) } else { Ok(()) }
    }

    /// The exception table, in its order.
    pub(super) fn catchers(&self) -> Box<[Catcher]> {
        let rows = self.body.handlers().enumerate();
        let copies = rows.flat_map(|(row, handler)| {
            self.blocks.handlers.range((row, 0)..(row + 1, 0)).map(move |(&(_, context), &block)| Catcher {
                start: handler.start,
                end: handler.end,
                context,
                class: handler.catch_type,
                target: self.blocks.position(block),
            })
        });
        copies.collect()
    }
}
