//! A method of a loaded class.

use std::fmt;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU16, AtomicU32, AtomicUsize};

use minijvm_classfile::{Access, ClassFile, Code, Member, Pool, descriptor};

use super::extension::Extension;
use super::member_index::Keyed;
use super::{Class, Declaration, Signature, Traits, flag_tests, metadata_pointer};

metadata_pointer! {
    /// A method, constructor or class initializer.
    Method => MethodData
}

/// How a call that resolved to a method finds the one to run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dispatch {
    /// Nothing can override it.
    Direct,
    /// Through this entry of the receiver's vtable.
    Virtual(u16),
    /// Through this entry of the receiver's itable for the method's interface.
    Interface(u16),
}

pub(crate) struct MethodData {
    entry: AtomicPtr<()>,
    extension: Extension,
    class: Class,
    native_address: AtomicUsize,
    key: u32,
    /// Its vtable index, or one of the three values that stand for none.
    vtable_index: AtomicU32,
    slot: u16,
    /// A redefinition may change `ACC_NATIVE`.
    access: AtomicU16,
    /// Found on first use.
    argument_count: AtomicU16,
    /// Found on first use: `MARKS_KNOWN` and one bit per annotation.
    marks: AtomicU16,
}

/// It could override or be overridden, but has no vtable entry of its own.
const NO_INDEX: u32 = u32::MAX - 2;
const NOT_INHERITABLE: u32 = u32::MAX - 1;
const CONSTRUCTOR: u32 = u32::MAX;
const UNCOUNTED: u16 = u16::MAX;
const MARKS_KNOWN: u16 = 1;
const HIDDEN: (u16, &str) = (2, "Ljdk/internal/vm/annotation/Hidden;");
const CALLER_SENSITIVE: (u16, &str) = (4, "Ljdk/internal/reflect/CallerSensitive;");

impl MethodData {
    pub(crate) fn new(class: Class, file: &ClassFile, member: &Member, slot: usize, entry: *mut ()) -> Self {
        let signature =
            Signature::new(text(file.pool(), member.name_index), text(file.pool(), member.descriptor_index));
        let vtable_index = match signature.name {
            "<init>" => CONSTRUCTOR,
            name if name.starts_with('<') || member.access.intersects(Access::STATIC | Access::PRIVATE) => {
                NOT_INHERITABLE
            }
            _ => NO_INDEX,
        };
        Self {
            entry: AtomicPtr::new(entry),
            extension: Extension::default(),
            class,
            native_address: AtomicUsize::new(0),
            key: signature.key,
            vtable_index: AtomicU32::new(vtable_index),
            slot: slot as u16,
            access: AtomicU16::new(member.access.bits()),
            argument_count: AtomicU16::new(UNCOUNTED),
            marks: AtomicU16::new(0),
        }
    }

    /// Forgets what it knew from the previous revision.
    pub(super) fn redeclare(&self, access: Access) {
        self.access.store(access.bits(), Relaxed);
        self.marks.store(0, Relaxed);
    }
}

impl Keyed for MethodData {
    #[inline]
    fn key(&self) -> u32 {
        self.key
    }
}

/// A text entry of the pool, or an empty text if there is none.
#[inline]
pub fn text(pool: Pool<'_>, index: u16) -> &str {
    match pool.utf8_bytes(index) {
        // SAFETY: ASCII is UTF-8. This test is quicker than full validation, and loading makes it for every member.
        Some(bytes) if bytes.is_ascii() => unsafe { str::from_utf8_unchecked(bytes) },
        _ => pool.utf8(index).unwrap_or_default(),
    }
}

impl Method {
    #[inline]
    pub fn class(self) -> Class {
        self.data().class
    }

    /// Its newest declaration. The others here that read the class file use that, so their answers fit together only
    /// if no safepoint comes between them.
    #[inline]
    pub fn declaration(self) -> Declaration {
        let newest = self.class().revision().expect("only classes from files have methods");
        newest.declaration(self).unwrap_or_else(|| self.last_declaration())
    }

    #[cold]
    fn last_declaration(self) -> Declaration {
        let mut history = self.class().revision().into_iter().flat_map(|newest| newest.history());
        history.find_map(|revision| revision.declaration(self)).expect("some revision declared it")
    }

    /// Whether a redefinition has taken it out of its class.
    #[inline]
    pub fn is_deleted(self) -> bool {
        self.class().revision().is_some_and(|newest| newest.declaration(self).is_none())
    }

    #[inline]
    pub fn file(&self) -> &ClassFile {
        self.declaration().lasting_parts().0
    }

    #[inline]
    pub fn member(&self) -> &Member {
        self.declaration().lasting_parts().1
    }

    /// Its position among its class's methods, which never changes.
    #[inline]
    pub fn slot(self) -> usize {
        self.data().slot.into()
    }

    pub fn name(&self) -> &str {
        let (file, member) = self.declaration().lasting_parts();
        text(file.pool(), member.name_index)
    }

    pub fn descriptor(&self) -> &str {
        let (file, member) = self.declaration().lasting_parts();
        text(file.pool(), member.descriptor_index)
    }

    pub fn signature(&self) -> Signature<'_> {
        Signature { name: self.name(), descriptor: self.descriptor(), key: self.data().key }
    }

    /// Its name and descriptor as the class file encodes them, which is the quickest way to compare two.
    #[inline]
    pub(super) fn encoded(&self) -> [&[u8]; 2] {
        let (file, member) = self.declaration().lasting_parts();
        [member.name_index, member.descriptor_index].map(|index| file.pool().utf8_bytes(index).unwrap_or_default())
    }

    #[inline]
    pub fn code(&self) -> Option<Code<'_>> {
        let (file, member) = self.declaration().lasting_parts();
        file.code(member)
    }

    #[inline]
    pub fn access(self) -> Access {
        Access::from_bits_retain(self.data().access.load(Relaxed))
    }

    flag_tests! {
        is_static => STATIC,
        is_public => PUBLIC,
        is_private => PRIVATE,
        is_final => FINAL,
        is_abstract => ABSTRACT,
        is_native => NATIVE,
        is_synchronized => SYNCHRONIZED,
    }

    #[inline]
    pub fn is_constructor(self) -> bool {
        self.data().vtable_index.load(Relaxed) == CONSTRUCTOR
    }

    /// Whether it takes part in overriding: an instance method that is neither private nor a constructor.
    #[inline]
    pub fn is_inheritable(self) -> bool {
        self.data().vtable_index.load(Relaxed) < NOT_INHERITABLE
    }

    /// One per value, whatever its size, and one for the receiver.
    #[inline]
    pub fn argument_count(self) -> usize {
        match self.data().argument_count.load(Relaxed) {
            UNCOUNTED => self.count_arguments(),
            count => count.into(),
        }
    }

    fn count_arguments(self) -> usize {
        let count = descriptor::parameters(self.descriptor()).count() + usize::from(!self.is_static());
        self.data().argument_count.store(count as u16, Relaxed);
        count
    }

    /// Meaningful once its class is linked, as it is for any method that resolution returns.
    #[inline]
    pub fn dispatch(self) -> Dispatch {
        match self.data().vtable_index.load(Relaxed) {
            NO_INDEX if self.class().is_interface() => Dispatch::Interface(self.data().slot),
            NO_INDEX.. => Dispatch::Direct,
            index => Dispatch::Virtual(index as u16),
        }
    }

    /// # Safety
    /// That entry of every subclass's vtable is this method or overrides it.
    pub unsafe fn set_vtable_index(self, index: u16) {
        self.data().vtable_index.store(index.into(), Relaxed);
    }

    /// JVMS 2.9.3.
    pub fn is_signature_polymorphic(self) -> bool {
        self.access().contains(Access::NATIVE | Access::VARARGS)
            && self.class().has_polymorphic_methods()
            && self.descriptor().starts_with("([Ljava/lang/Object;)")
    }

    /// Whether stack traces leave it out.
    #[inline]
    pub fn is_hidden(self) -> bool {
        self.class().is_hidden() && self.class().host().is_none() || self.marks() & HIDDEN.0 != 0
    }

    pub fn is_caller_sensitive(self) -> bool {
        self.marks() & CALLER_SENSITIVE.0 != 0
    }

    /// Whether it has an annotation that instructs the VM. Only the JDK's own classes may give such instructions.
    pub fn has_vm_annotation(self, descriptor: &str) -> bool {
        let descriptor = self.class().loader().library().spelling(descriptor);
        self.class().has(Traits::PRIVILEGED) && self.file().has_annotation(self.member(), descriptor)
    }

    #[inline]
    fn marks(self) -> u16 {
        match self.data().marks.load(Relaxed) {
            0 => self.find_marks(),
            marks => marks,
        }
    }

    fn find_marks(self) -> u16 {
        let present = [HIDDEN, CALLER_SENSITIVE].into_iter().filter(|mark| self.has_vm_annotation(mark.1));
        let mut marks = present.fold(MARKS_KNOWN, |marks, mark| marks | mark.0);
        let class = self.class();
        if class.has(Traits::PRIVILEGED) && class.loader().library().hides_method(class.name(), self.name()) {
            marks |= HIDDEN.0;
        }
        self.data().marks.store(marks, Relaxed);
        marks
    }

    /// Where the interpreter goes to run it.
    #[inline(always)]
    pub fn entry(self) -> *mut () {
        self.data().entry.load(Acquire)
    }

    /// # Safety
    /// The interpreter can run this method from `entry` until it is set again.
    pub unsafe fn set_entry(self, entry: *mut ()) {
        self.data().entry.store(entry, Release);
    }

    /// The address of its JNI function, or 0.
    #[inline]
    pub fn native_address(self) -> usize {
        self.data().native_address.load(Acquire)
    }

    /// # Safety
    /// `address` is 0, or that of a JNI function with this method's signature.
    pub unsafe fn set_native_address(self, address: usize) {
        self.data().native_address.store(address, Release);
    }

    /// The interpreter's state for it, made on first use and dropped with its class.
    #[inline]
    pub fn extension<T: Default + Send + Sync + 'static>(&self) -> &T {
        self.data().extension.get_or_default()
    }

    /// Its extension, if one was made.
    #[inline]
    pub fn existing_extension<T: 'static>(&self) -> Option<&T> {
        self.data().extension.get()
    }
}

/// As HotSpot's messages name a method: `'int a.B.f(long)'`.
impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "'{}'", self.signature().in_java(Some(self.class())))
    }
}

impl fmt::Debug for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}{}", self.class().name(), self.name(), self.descriptor())
    }
}
