//! Sorts items into groups by a key. Within a group they keep their order.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

pub fn grouped<K: Ord, T>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> K) -> BTreeMap<K, Vec<T>> {
    let mut groups: BTreeMap<K, Vec<T>> = BTreeMap::new();
    for item in items {
        groups.entry(key(&item)).or_default().push(item);
    }
    groups
}

/// The groups come in the order of their first items. An item without a key is a group of its own.
pub fn in_order<K: Eq + Hash, T>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> Option<K>) -> Vec<Vec<T>> {
    let mut groups: Vec<Vec<T>> = Vec::new();
    let mut indexes = HashMap::new();
    for item in items {
        let index = match key(&item) {
            Some(key) => *indexes.entry(key).or_insert(groups.len()),
            None => groups.len(),
        };
        match groups.get_mut(index) {
            Some(group) => group.push(item),
            None => groups.push(vec![item]),
        }
    }
    groups
}

#[cfg(test)]
mod tests {
    #[test]
    fn groups_keep_the_order_of_their_first_items() {
        let groups = super::in_order(["b1", "", "a1", "b2", ""], |word| word.chars().next());
        assert_eq!(groups, [vec!["b1", "b2"], vec![""], vec!["a1"], vec![""]]);
    }
}
