//! A class's superinterfaces, kept so that a cast to one or a call through one takes constant time.

use std::sync::OnceLock;
use std::sync::atomic::AtomicPtr;

use super::{Class, MethodData};

#[derive(Clone, Copy, Default)]
pub(super) struct Bucket {
    /// The interface's type, or 0.
    pub(super) interface: u32,
    /// Where its itable starts.
    pub(super) start: u32,
}

/// A class's superinterfaces, as lists and as a hash table.
#[derive(Default)]
pub(crate) struct InterfaceTable {
    /// The direct ones, then all of them.
    classes: Box<[Class]>,
    direct_count: u32,
    through_direct_count: u32,
    pub(super) buckets: Box<[Bucket]>,
    pub(super) itables: OnceLock<Box<[AtomicPtr<MethodData>]>>,
}

impl InterfaceTable {
    pub(crate) fn new(direct: &[Class], superclass: Option<Class>) -> Self {
        let inherited = superclass.as_ref().map_or(&[][..], Class::all_interfaces);
        let is_new = |seen: &[Class], interface: Class| !seen.iter().any(|known| known.is_subtype_of(interface));
        let mut classes = smallvec::SmallVec::<[Class; 32]>::from_slice(direct);
        for (position, interface) in direct.iter().enumerate() {
            let closure = std::iter::once(interface).chain(interface.all_interfaces());
            classes.extend(closure.copied().filter(|&interface| is_new(&direct[..position], interface)));
        }
        let through_direct_count = (classes.len() - direct.len()) as u32;
        classes.extend(inherited.iter().copied().filter(|&interface| is_new(direct, interface)));
        let buckets = hash_table(&classes[direct.len()..]);
        let (classes, direct_count) = (classes.as_slice().into(), direct.len() as u32);
        Self { classes, direct_count, through_direct_count, buckets, itables: OnceLock::new() }
    }

    pub(super) fn direct(&self) -> &[Class] {
        &self.classes[..self.direct_count as usize]
    }

    pub(super) fn all(&self) -> &[Class] {
        &self.classes[self.direct_count as usize..]
    }

    /// The direct ones and their superinterfaces.
    pub(super) fn through_direct(&self) -> &[Class] {
        &self.all()[..self.through_direct_count as usize]
    }
}

/// At most half full, so that a probe soon meets an empty bucket.
fn hash_table(interfaces: &[Class]) -> Box<[Bucket]> {
    if interfaces.is_empty() {
        return Box::default();
    }
    let mut buckets = vec![Bucket::default(); (interfaces.len() * 2).next_power_of_two()].into_boxed_slice();
    let (mask, mut start) = (buckets.len() - 1, 0);
    for interface in interfaces {
        let mut position = interface.ty().first_bucket() as usize;
        while buckets[position & mask].interface != 0 {
            position += 1;
        }
        buckets[position & mask] = Bucket { interface: interface.ty().bits(), start };
        start += interface.methods().len() as u32;
    }
    buckets
}
