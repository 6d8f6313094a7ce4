//! The only kind of work list that a collection keeps outside the heap.

/// A stack that never grows. A collection runs when memory is short, so its users must be able to do without.
pub(super) struct Bounded<T>(Vec<T>);

impl<T> Bounded<T> {
    /// A stack for `capacity` items, or for none if there is no memory.
    pub(super) fn new(capacity: usize) -> Bounded<T> {
        let mut items = Vec::new();
        _ = items.try_reserve_exact(capacity);
        Bounded(items)
    }

    /// Returns whether there was room.
    #[must_use]
    #[inline(always)]
    pub(super) fn try_push(&mut self, item: T) -> bool {
        if self.0.len() == self.0.capacity() {
            return false;
        }
        self.0.push(item);
        true
    }

    #[inline(always)]
    pub(super) fn pop(&mut self) -> Option<T> {
        self.0.pop()
    }
}
