//! The class files that a class has had. It has just one, unless it is redefined.
//!
//! Pool indexes and bytecode offsets mean something only within one revision. A class's name, supertypes, fields and
//! tables are the same in all. Old revisions stay until the class is unloaded, since frames, stack traces and the
//! VM's own code may still refer to them.

use std::ptr::NonNull;
use std::sync::Arc;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};

use minijvm_classfile::{ClassFile, Code, Member, Pool};

use super::extension::Extension;
use super::pool_cache::PoolCache;
use super::{Class, Method, MethodData, Signature, allocate, free, metadata_pointer};
use crate::Registry;

metadata_pointer! {
    /// One of a class's files, with what its constant pool has resolved to.
    Revision => RevisionData
}

/// A class file, and whether it was transformed.
#[derive(Clone)]
pub struct Edition {
    pub file: Arc<ClassFile>,
    /// Whether it differs from what the class's loader gave. If so, nothing is taken for granted about its code.
    pub is_changed: bool,
    /// The bytes that a retransformation starts from, if they are not the file's.
    pub untransformed: Option<Arc<[u8]>>,
}

pub(crate) struct RevisionData {
    class: Class,
    edition: Edition,
    previous: Option<Revision>,
    /// The class's first revision, unless this is it.
    first: Option<Revision>,
    /// By slot, where the file has each method, if it does. It is empty for the first file, which gave the slots.
    positions: Box<[Option<u16>]>,
    /// The methods that this file or an earlier one added. Their slots follow those of the first file's.
    added: Box<[Method]>,
    /// The storage of those that this one added.
    _added_data: Box<[MethodData]>,
    pub(super) pool: PoolCache,
    extension: Extension,
}

/// A class's newest revision, which leads to the others. It changes only while the world is stopped.
#[derive(Default)]
pub(crate) struct History(AtomicPtr<RevisionData>);

impl RevisionData {
    fn new(class: Class, edition: Edition) -> Self {
        let (positions, added, _added_data, pool, extension) = Default::default();
        Self { class, edition, previous: None, first: None, positions, added, _added_data, pool, extension }
    }
}

impl History {
    pub(crate) fn starting_with(class: Class, edition: Edition) -> Self {
        Self(AtomicPtr::new(allocate(|_| RevisionData::new(class, edition)).as_ptr()))
    }

    #[inline]
    fn newest(&self) -> Option<Revision> {
        NonNull::new(self.0.load(Acquire)).map(Revision)
    }
}

impl Drop for History {
    fn drop(&mut self) {
        // SAFETY: the class is being unloaded, and `history` reads each link before it gives the revision.
        self.newest().into_iter().flat_map(Revision::history).for_each(|revision| unsafe { free(revision.0) });
    }
}

impl Class {
    /// The revision that new calls run. Arrays and primitive types have none.
    #[inline]
    pub fn revision(self) -> Option<Revision> {
        self.data().history.newest()
    }

    /// Makes `edition` its newest revision.
    ///
    /// # Safety
    /// The world is stopped. The file is verified, and has the class's name, supertypes and fields. It has the same
    /// methods too, with the same flags but `ACC_NATIVE`, except that private ones may come and go.
    pub unsafe fn revise(self, registry: &Registry, edition: Edition) {
        let (previous, file) = (self.revision().expect("the class has a file"), edition.file.clone());
        let mut positions = vec![None; self.methods_ever().count()];
        let mut added_data = Vec::new();
        for (position, member) in (0..).zip(file.methods()) {
            let signature = Signature::new(file.member_name(member), file.member_descriptor(member));
            if let Some(method) = self.method_with(signature) {
                positions[method.slot()] = Some(position);
                method.data().redeclare(member.access);
            } else {
                added_data.push(MethodData::new(self, &file, member, positions.len(), registry.initial_entry()));
                positions.push(Some(position));
            }
        }
        let next = allocate(|_| {
            let _added_data = added_data.into_boxed_slice();
            let added = previous.added().iter().copied().chain(_added_data.iter().map(|data| Method(data.into())));
            let first = Some(previous.first());
            let (previous, positions, added) = (Some(previous), positions.into(), added.collect());
            RevisionData { previous, first, positions, added, _added_data, ..RevisionData::new(self, edition) }
        });
        self.data().history.0.store(next.as_ptr(), Release);
    }
}

impl Revision {
    #[inline]
    pub fn class(self) -> Class {
        self.data().class
    }

    #[inline]
    pub fn edition(&self) -> &Edition {
        &self.data().edition
    }

    #[inline]
    pub fn file(&self) -> &ClassFile {
        self.lasting_file()
    }

    /// The file, for pointers to other parts of the same class to lend.
    #[inline]
    pub(crate) fn lasting_file(self) -> &'static ClassFile {
        &self.data().edition.file
    }

    #[inline]
    pub fn pool(&self) -> Pool<'_> {
        self.file().pool()
    }

    #[inline]
    pub fn is_first(self) -> bool {
        self.data().previous.is_none()
    }

    /// The one that its class was defined from.
    pub fn first(self) -> Revision {
        self.data().first.unwrap_or(self)
    }

    /// This revision and then the earlier ones, newest first.
    #[inline]
    pub fn history(self) -> impl Iterator<Item = Revision> {
        std::iter::successors(Some(self), |revision| revision.data().previous)
    }

    /// Whether it is the JDK's own code, as `javac` compiled it.
    #[inline]
    pub fn is_unchanged_jdk_code(self) -> bool {
        self.class().is_from_jdk() && !self.edition().is_changed
    }

    pub(super) fn added(self) -> &'static [Method] {
        &self.data().added
    }

    /// How it declares one of its class's methods, if it does.
    #[inline]
    pub fn declaration(self, method: Method) -> Option<Declaration> {
        let slot = method.slot();
        let position = if self.is_first() {
            (slot < self.file().methods().len()).then_some(slot as u16)?
        } else {
            self.data().positions.get(slot).copied().flatten()?
        };
        Some(Declaration { method, revision: self, position })
    }

    /// The interpreter's state for it, made on first use and dropped with the class.
    #[inline]
    pub fn extension<T: Default + Send + Sync + 'static>(&self) -> &T {
        self.data().extension.get_or_default()
    }
}

/// A method as one revision has it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Declaration {
    pub method: Method,
    pub revision: Revision,
    position: u16,
}

impl Declaration {
    #[inline]
    pub fn file(&self) -> &ClassFile {
        self.revision.file()
    }

    #[inline]
    pub fn member(&self) -> &Member {
        self.lasting_parts().1
    }

    #[inline]
    pub fn code(&self) -> Option<Code<'_>> {
        self.file().code(self.member())
    }

    /// Its file and its entry there, for its method to lend.
    #[inline]
    pub(super) fn lasting_parts(self) -> (&'static ClassFile, &'static Member) {
        let file = self.revision.lasting_file();
        (file, &file.methods()[usize::from(self.position)])
    }
}
