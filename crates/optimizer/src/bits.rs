//! Sets of slots.

/// A bit for each slot. A method whose frame is larger is left as it is.
pub(crate) type Slots = u128;

pub(crate) const MOST_SLOTS: u16 = Slots::BITS as u16;

pub(crate) fn bit(slot: u16) -> Slots {
    1 << slot
}

/// The slots below `end`.
pub(crate) fn below(end: u16) -> Slots {
    Slots::MAX.unbounded_shr((MOST_SLOTS - end).into())
}

/// One past the highest slot.
pub(crate) fn end(slots: Slots) -> u16 {
    MOST_SLOTS - slots.leading_zeros() as u16
}

pub(crate) fn each(mut slots: Slots) -> impl Iterator<Item = u16> {
    std::iter::from_fn(move || {
        let lowest = (slots != 0).then(|| slots.trailing_zeros() as u16)?;
        slots &= slots - 1;
        Some(lowest)
    })
}
