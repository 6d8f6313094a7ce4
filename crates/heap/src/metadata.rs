//! The space below 4 GiB that holds shapes and root cells, in blocks of one size that owners hold.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::atomic::{AtomicIsize, AtomicUsize, Ordering::Relaxed};
use std::{mem, ptr};

use parking_lot::Mutex;

use crate::memory::{GIB, KIB, METADATA, MIB, OLD, Region, SideTable, fill};
use crate::object::Slot;
use crate::shape::Description;
use crate::{Owner, REFERENCE_SIZE, StartError, barrier};

pub(crate) const BLOCK_SIZE: usize = 128;

/// How much unloadable owners may gain between two full collections: `least`, or as much as survived the last. A full
/// collection takes time in proportion to the live objects, so a large heap is allowed more.
struct Allowance {
    least: usize,
    /// The bytes of live objects that earn one unit.
    price: usize,
    /// It only prompts a collection and publishes nothing, so every access is relaxed.
    left: AtomicIsize,
}

impl Allowance {
    const fn new(least: usize, price: usize) -> Allowance {
        Allowance { least, price, left: AtomicIsize::new(least as isize) }
    }

    fn spend(&self, amount: usize) {
        self.left.fetch_sub(amount as isize, Relaxed);
    }

    fn is_exceeded(&self) -> bool {
        self.left.load(Relaxed) < 0
    }

    fn renew(&self, surviving: usize, live_bytes: usize) {
        let earned = live_bytes.min(MOST_EARNING_BYTES) / self.price;
        self.left.store(surviving.max(self.least).max(earned) as isize, Relaxed);
    }
}

static SHAPES: Allowance = Allowance::new(4096, 16 * KIB);
static CHARGED_BYTES: Allowance = Allowance::new(64 * MIB, 4);
/// So that dead classes never fill the addresses that shapes have.
const MOST_EARNING_BYTES: usize = 8 * GIB;

/// What all live owners are charged, the permanent one too. It is only reported, so every access is relaxed.
pub(crate) static TOTAL_CHARGE: AtomicUsize = AtomicUsize::new(0);

/// Classes weigh little in the heap and much outside it, so their number and size must prompt full collections too.
pub(crate) fn wants_collection() -> bool {
    SHAPES.is_exceeded() || CHARGED_BYTES.is_exceeded()
}

pub(crate) static STORE: Mutex<Store> = Mutex::new(Store {
    region: Region::sparse(METADATA),
    remembered_bits: barrier::remembered_bits(METADATA),
    top: METADATA,
    free_blocks: Vec::new(),
    owners: Vec::new(),
    free_owners: Vec::new(),
});

#[derive(Default)]
struct Holdings {
    shapes: Vec<usize>,
    root_blocks: Vec<usize>,
    /// The unused cells of the last root block.
    spare_roots: Range<usize>,
    charged_bytes: usize,
    freed: bool,
}

pub(crate) struct Store {
    region: Region,
    remembered_bits: SideTable,
    top: usize,
    free_blocks: Vec<usize>,
    owners: Vec<Holdings>,
    free_owners: Vec<Owner>,
}

impl Store {
    pub(crate) fn used(&self) -> Range<usize> {
        METADATA..self.top
    }

    /// Reserves the addresses for `size` bytes of blocks, and maps the first.
    pub(crate) fn reserve(&mut self, size: usize) -> Result<(), StartError> {
        self.region.reserve_to(METADATA + size)?;
        self.remembered_bits.reserve_for(METADATA + size)?;
        Ok(self.map_next_block()?)
    }

    fn map_next_block(&mut self) -> io::Result<()> {
        let end = self.top + BLOCK_SIZE;
        if end > OLD {
            return Err(io::ErrorKind::OutOfMemory.into());
        }
        self.region.grow_to(end)?;
        self.remembered_bits.grow_for(end)
    }

    fn new_block(&mut self) -> usize {
        self.free_blocks.pop().unwrap_or_else(|| {
            if let Err(error) = self.map_next_block() {
                // As when `malloc` fails for the rest of a class's metadata, the process cannot go on.
                _ = writeln!(io::stderr(), "minijvm: no memory is left for class metadata: {error}");
                std::process::exit(1);
            }
            self.top += BLOCK_SIZE;
            self.top - BLOCK_SIZE
        })
    }

    fn holdings(&mut self, owner: Owner) -> &mut Holdings {
        let index = owner.0 as usize;
        if index >= self.owners.len() {
            self.owners.resize_with(index + 1, Holdings::default);
        }
        &mut self.owners[index]
    }

    /// One more than the highest owner's number.
    pub(crate) fn owner_limit(&self) -> usize {
        self.owners.len().max(1)
    }

    pub(crate) fn new_owner(&mut self) -> Owner {
        let owner = self.free_owners.pop().unwrap_or(Owner(self.owner_limit() as u32));
        self.holdings(owner).freed = false;
        owner
    }

    pub(crate) fn new_shape_block(&mut self, owner: Owner) -> usize {
        let block = self.new_block();
        self.holdings(owner).shapes.push(block);
        if !owner.is_permanent() {
            SHAPES.spend(1);
        }
        block
    }

    pub(crate) fn charge(&mut self, owner: Owner, bytes: usize) {
        self.holdings(owner).charged_bytes += bytes;
        CHARGED_BYTES.spend(bytes);
    }

    pub(crate) fn new_root(&mut self, owner: Owner) -> Slot {
        if self.holdings(owner).spare_roots.is_empty() {
            let block = self.new_block();
            let holdings = self.holdings(owner);
            holdings.root_blocks.push(block);
            holdings.spare_roots = block..block + BLOCK_SIZE;
        }
        let spare = &mut self.holdings(owner).spare_roots;
        spare.start += REFERENCE_SIZE;
        Slot(spare.start - REFERENCE_SIZE)
    }

    /// The owners that have not been freed.
    pub(crate) fn owners(&self) -> impl Iterator<Item = Owner> {
        (0..).zip(&self.owners).filter(|(_, holdings)| !holdings.freed).map(|(index, _)| Owner(index))
    }

    pub(crate) fn shapes(&self, owner: Owner) -> &[usize] {
        &self.owners[owner.0 as usize].shapes
    }

    pub(crate) fn roots(&self, owner: Owner) -> impl Iterator<Item = Slot> {
        let blocks = self.owners.get(owner.0 as usize).into_iter().flat_map(|holdings| &holdings.root_blocks);
        blocks.flat_map(|&block| (block..block + BLOCK_SIZE).step_by(REFERENCE_SIZE).map(Slot))
    }

    /// Frees all that `dead` held, at the end of a full collection that left `live_bytes` of objects.
    ///
    /// # Safety
    /// The world is stopped, and nothing uses those owners' shapes or roots any more.
    pub(crate) unsafe fn free(&mut self, dead: &[Owner], live_bytes: usize) {
        for &owner in dead {
            let holdings = mem::replace(self.holdings(owner), Holdings { freed: true, ..Holdings::default() });
            TOTAL_CHARGE.fetch_sub(holdings.charged_bytes, Relaxed);
            for &shape in &holdings.shapes {
                // SAFETY: the block holds a description, which no object names any more.
                unsafe { ptr::drop_in_place(shape as *mut Description) };
            }
            for block in holdings.shapes.into_iter().chain(holdings.root_blocks) {
                // SAFETY: the block's owner is dead, and the world is stopped.
                unsafe { fill(block..block + BLOCK_SIZE, 0) };
                self.free_blocks.push(block);
            }
            self.free_owners.push(owner);
        }
        let unloadable = || self.owners.iter().skip(1);
        SHAPES.renew(unloadable().map(|holdings| holdings.shapes.len()).sum(), live_bytes);
        CHARGED_BYTES.renew(unloadable().map(|holdings| holdings.charged_bytes).sum(), live_bytes);
    }
}
