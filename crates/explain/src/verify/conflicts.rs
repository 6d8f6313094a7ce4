//! What goes wrong between jars: copies of a class that differ, and sealed packages that are split.

use std::collections::{BTreeMap, BTreeSet, HashSet, VecDeque};
use std::path::Path;

use minijvm_classfile::{ClassFile, MemberRef};
use minijvm_classpath::{Entry, SourceError};

use super::report::{Conflict, HiddenCopy, SealedPackage};
use super::search::Search;
use crate::files::Files;
use crate::naming::{dotted, package};

impl Search {
    /// The classes whose copies differ, for each pair of a place that wins and one that is hidden.
    pub fn conflicts(&self) -> Result<Vec<Conflict>, SourceError> {
        let mut pairs: BTreeMap<(usize, usize), Vec<String>> = BTreeMap::new();
        for (name, holders) in &self.holders {
            let [winner, hidden @ ..] = &holders[..] else { continue };
            let read = |index: usize| self.places[index].entry.find(name);
            for &other in hidden {
                if read(*winner)? != read(other)? {
                    pairs.entry((*winner, other)).or_default().push(dotted(name));
                }
            }
        }
        let name = |index: usize| self.places[index].name.clone();
        let conflict = |((winner, hidden), classes)| Conflict { winner: name(winner), hidden: name(hidden), classes };
        Ok(pairs.into_iter().map(conflict).collect())
    }

    /// The packages that one jar seals, and that get classes from another place too.
    pub fn split_sealed_packages(&self) -> Result<Vec<SealedPackage>, SourceError> {
        let mut suppliers: BTreeMap<String, BTreeSet<usize>> = BTreeMap::new();
        for (name, holders) in &self.holders {
            suppliers.entry(package(&dotted(name)).to_owned()).or_default().insert(holders[0]);
        }
        suppliers.retain(|_, places| places.len() > 1);
        let mut manifests = BTreeMap::new();
        for index in suppliers.values().flatten().copied().collect::<BTreeSet<_>>() {
            if let Entry::Jar(jar) = &self.places[index].entry {
                manifests.insert(index, Files::open(jar.path())?.manifest()?);
            }
        }
        let name = |index: &usize| self.places[*index].name.clone();
        let split = |(package, places): (String, BTreeSet<usize>)| {
            let sealer = places.iter().find(|index| manifests.get(index).is_some_and(|it| it.seals(&package)))?;
            let also_in = places.iter().filter(|&index| index != sealer).map(name).collect();
            Some(SealedPackage { sealed_by: name(sealer), also_in, package })
        };
        Ok(suppliers.into_iter().filter_map(split).collect())
    }

    /// A hidden copy of the member's class, or of a supertype, with which the member would have been found.
    /// `first` is a place that is searched before all others.
    pub fn hidden_copy_with(&self, member: MemberRef, first: Option<&Path>) -> Option<HiddenCopy> {
        // Each class to look at, and the hidden copy that it was reached through.
        let mut pending: VecDeque<(String, Option<HiddenCopy>)> = [(member.class.to_owned(), None)].into();
        let mut seen = HashSet::new();
        while let Some((name, through)) = pending.pop_front() {
            if !seen.insert(name.clone()) {
                continue;
            }
            let mut copies: Vec<_> = self.copies(&name).flatten().collect();
            copies.sort_by_key(|(place, _)| Some(place.entry.path()) != first);
            for (rank, (place, bytes)) in copies.iter().enumerate() {
                let Ok(file) = ClassFile::parse(bytes.clone().into()) else { continue };
                let this_copy = || HiddenCopy {
                    class: dotted(&name),
                    winner: copies[0].0.name.clone(),
                    hidden: place.name.clone(),
                };
                let through = through.clone().or_else(|| (rank > 0).then(this_copy));
                if through.is_some() && declares(&file, member) {
                    return through;
                }
                if member.name != "<init>" {
                    let supertypes = file.super_name().into_iter().chain(file.interface_names());
                    pending.extend(supertypes.map(|supertype| (supertype.to_owned(), through.clone())));
                }
            }
        }
        None
    }
}

fn declares(file: &ClassFile, member: MemberRef) -> bool {
    let mut own = file.methods().iter().chain(file.fields());
    own.any(|it| file.member_name(it) == member.name && file.member_descriptor(it) == member.descriptor)
}
