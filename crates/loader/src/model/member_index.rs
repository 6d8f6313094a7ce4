//! Finding a class's members by name.

use std::hash::{BuildHasher, Hasher};
use std::sync::OnceLock;

use foldhash::fast::FixedState;

/// A method's name and descriptor, hashed once so that each class in a hierarchy can be asked cheaply.
#[derive(Clone, Copy)]
pub struct Signature<'a> {
    pub name: &'a str,
    pub descriptor: &'a str,
    pub(super) key: u32,
}

impl<'a> Signature<'a> {
    pub fn new(name: &'a str, descriptor: &'a str) -> Self {
        Self { name, descriptor, key: key_of(&[name, descriptor]) }
    }
}

#[inline]
pub(super) fn key_of(texts: &[&str]) -> u32 {
    let mut hasher = FixedState::default().build_hasher();
    texts.iter().for_each(|text| hasher.write(text.as_bytes()));
    hasher.finish() as u32
}

pub(super) trait Keyed {
    fn key(&self) -> u32;
}

/// Up to this many members, comparing every key is as quick as a table.
const SCAN_LIMIT: usize = 16;

/// An open-addressed table of positions plus one, built on the first look-up.
#[derive(Default)]
pub(crate) struct MemberIndex(OnceLock<Box<[u32]>>);

impl MemberIndex {
    /// The first of `members` with this key that `matches`.
    #[inline]
    pub(super) fn find<'m, M: Keyed>(
        &self,
        members: &'m [M],
        key: u32,
        matches: impl Fn(&'m M) -> bool,
    ) -> Option<&'m M> {
        let is_wanted = |member: &&'m M| member.key() == key && matches(member);
        if members.len() <= SCAN_LIMIT {
            return members.iter().find(is_wanted);
        }
        let table = self.0.get_or_init(|| build(members));
        let positions = probes(key, table.len()).map_while(|bucket| table[bucket].checked_sub(1));
        positions.map(|position| &members[position as usize]).find(is_wanted)
    }
}

fn probes(key: u32, length: usize) -> impl Iterator<Item = usize> {
    (key as usize..).map(move |bucket| bucket & (length - 1))
}

fn build<M: Keyed>(members: &[M]) -> Box<[u32]> {
    let mut table = vec![0; (members.len() * 3 / 2).next_power_of_two()].into_boxed_slice();
    for (number, member) in (1..).zip(members) {
        let free = probes(member.key(), table.len()).find(|&bucket| table[bucket] == 0);
        table[free.expect("the table is never full")] = number;
    }
    table
}
