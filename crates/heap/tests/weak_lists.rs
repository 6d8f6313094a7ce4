//! Lists that drop their dead entries as they grow.

use std::cell::Cell;

use minijvm_heap::push_pruning;

#[test]
fn a_list_stays_short_and_is_seldom_searched_when_each_addition_ends_one_life() {
    const ADDITIONS: usize = 100_000;
    // One less than a capacity, so that pruning frees a single place.
    const LIVING: usize = 1023;
    let (mut list, looks) = (Vec::new(), Cell::new(0));
    for newest in 0..ADDITIONS {
        push_pruning(&mut list, newest, |entry| {
            looks.set(looks.get() + 1);
            entry + LIVING < newest
        });
    }
    assert!(list.ends_with(&Vec::from_iter(ADDITIONS - LIVING..ADDITIONS)));
    assert!(list.len() < 4 * LIVING, "{} entries", list.len());
    assert!(looks.get() < 4 * ADDITIONS, "{} looks", looks.get());
}
