//! A thread's Java stack: untagged 64-bit slots in one mapping, growing upwards.
//!
//! ```text
//! ... caller's slots | method | caller's fp | call site | arguments, locals, temporaries ...
//!                                                        ^ fp
//! ```
//!
//! Where Rust code calls into Java, it first pushes a *boundary*: a frame with no method and one slot, for the result.

use std::cell::Cell;
use std::io;

use memmap2::MmapMut;
use minijvm_loader::Method;
use parking_lot::Mutex;

use crate::code::Ip;

pub const HEADER_SLOTS: usize = 3;
/// A boundary's header and its one slot.
pub const BOUNDARY_SLOTS: usize = HEADER_SLOTS + 1;

/// A frame this small fits wherever it may start, so a call checks only its start.
pub const SPARE_SLOTS: usize = 1024;

/// Room above the limit in which a critical section of the JDK's locks may finish (`@ReservedStackAccess`).
pub(crate) const CRITICAL_BYTES: usize = 16 << 10;

/// That room, and then some for making a `StackOverflowError`.
pub(crate) const RESERVE_BYTES: usize = CRITICAL_BYTES + (32 << 10);

/// What lies past the reserve: a small frame, a call's arguments, and a boundary with as many again.
const MARGIN_BYTES: usize = 2 * SPARE_SLOTS * size_of::<u64>();

/// The stacks of threads that have ended, since mapping one is much of the cost of a short thread.
static UNUSED: Mutex<Vec<MmapMut>> = Mutex::new(Vec::new());
const MOST_UNUSED_BYTES: usize = 64 << 20;

/// Points at slot 0 of a frame on a live stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(transparent)]
pub(crate) struct Fp(*mut u64);

impl Fp {
    /// Makes the lowest boundary of a stack that begins at `start`.
    pub(crate) fn bottom_at(start: *mut u64) -> Fp {
        let bottom = Fp(start).plus(HEADER_SLOTS);
        bottom.link(Ip::NOWHERE, bottom, None);
        bottom
    }

    /// How many slots it lies above `lower`.
    pub(crate) fn above(self, lower: Fp) -> usize {
        (self.address() - lower.address()) / size_of::<u64>()
    }

    #[inline(always)]
    pub(crate) fn address(self) -> usize {
        self.0.addr()
    }

    #[inline(always)]
    pub(crate) fn plus(self, slots: usize) -> Fp {
        Fp(self.0.wrapping_add(slots))
    }

    #[inline(always)]
    pub(crate) fn slot(self, index: usize) -> *mut u64 {
        self.0.wrapping_add(index)
    }

    #[inline(always)]
    pub(crate) fn get(self, index: usize) -> u64 {
        // SAFETY: code names only slots of its frame or its callee's arguments, and entering checked the room for them.
        unsafe { self.0.add(index).read() }
    }

    #[inline(always)]
    pub(crate) fn set(self, index: usize, bits: u64) {
        // SAFETY: as for `get`.
        unsafe { self.0.add(index).write(bits) }
    }

    #[inline(always)]
    fn header(self) -> *mut Header {
        self.0.cast::<Header>().wrapping_sub(1)
    }

    /// Makes this a frame of `method`, or a boundary, that returns to the call at `call_site`.
    #[inline(always)]
    pub(crate) fn link(self, call_site: Ip, caller: Fp, method: Option<Method>) {
        // SAFETY: every frame is placed with room for a header below it.
        unsafe { self.header().write(Header { method: method.map_or(0, Method::bits), caller, call_site }) }
    }

    #[inline(always)]
    pub(crate) fn method(self) -> Option<Method> {
        // SAFETY: a frame is linked before it is used.
        unsafe {
            Some((*self.header()).method & !SETTLED).filter(|&bits| bits != 0).map(|bits| Method::from_bits(bits))
        }
    }

    /// Whether the frames below this one are known to hold no young object.
    pub(crate) fn is_settled(self) -> bool {
        // SAFETY: as for `method`.
        unsafe { (*self.header()).method & SETTLED != 0 }
    }

    /// They cannot run while this frame lives, and the next call to reach this depth links it anew.
    pub(crate) fn settle(self) {
        // SAFETY: as for `method`.
        unsafe { (*self.header()).method |= SETTLED }
    }

    #[inline(always)]
    pub(crate) fn caller(self) -> Fp {
        // SAFETY: as for `method`.
        unsafe { (*self.header()).caller }
    }

    #[inline(always)]
    pub(crate) fn call_site(self) -> Ip {
        // SAFETY: as for `method`.
        unsafe { (*self.header()).call_site }
    }

    /// The lowest boundary is its own caller.
    pub(crate) fn is_bottom(self) -> bool {
        self.caller() == self
    }
}

/// A bit that is free in the address of a method.
const SETTLED: u64 = 1;

#[repr(C)]
struct Header {
    method: u64,
    caller: Fp,
    call_site: Ip,
}

const _: () = assert!(size_of::<Header>() == HEADER_SLOTS * size_of::<u64>());

pub(crate) struct Stack {
    /// The instruction and the frame at which the handlers stopped.
    position: Cell<(Ip, Fp)>,
    /// What the integer and the floating-point accumulator held then.
    pub accumulators: Cell<[u64; 2]>,
    /// Where the current Java thread's frames end: at the bottom, or at the frame that has mounted a virtual thread.
    pub floor: Cell<(Ip, Fp)>,
    /// The address from which no frame may start.
    pub limit: Cell<usize>,
    memory: Option<MmapMut>,
}

impl Stack {
    pub(crate) fn new(bytes: usize) -> io::Result<Self> {
        let length = bytes.saturating_add(RESERVE_BYTES + MARGIN_BYTES);
        let unused = UNUSED.lock().extract_if(.., |memory| memory.len() == length).next();
        let mut memory = unused.map_or_else(|| MmapMut::map_anon(length), Ok)?;
        let bottom = Fp::bottom_at(memory.as_mut_ptr().cast());
        Ok(Self {
            position: Cell::new((Ip::NOWHERE, bottom)),
            accumulators: Cell::default(),
            floor: Cell::new((Ip::NOWHERE, bottom)),
            limit: Cell::new(bottom.address() + bytes),
            memory: Some(memory),
        })
    }

    #[inline(always)]
    pub(crate) fn is_past_limit(&self, frame: Fp) -> bool {
        frame.address() >= self.limit.get()
    }

    /// How many slots `frame` lies above the floor. That stays the same when a virtual thread moves.
    pub(crate) fn height(&self, frame: Fp) -> usize {
        frame.above(self.floor.get().1)
    }

    #[inline(always)]
    pub(crate) fn position(&self) -> (Ip, Fp) {
        self.position.get()
    }

    #[inline(always)]
    pub(crate) fn set_position(&self, ip: Ip, fp: Fp) {
        self.position.set((ip, fp));
    }
}

impl Drop for Stack {
    fn drop(&mut self) {
        let mut unused = UNUSED.lock();
        let room = MOST_UNUSED_BYTES - unused.iter().map(|memory| memory.len()).sum::<usize>();
        unused.extend(self.memory.take_if(|memory| memory.len() <= room));
    }
}
