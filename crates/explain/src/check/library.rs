//! The class files that `check` reasons about. Names here are internal ones.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::hash::{Hash, Hasher};
use std::iter::successors;

use minijvm_classfile::bytecode::{Instruction, Invocation, instructions};
use minijvm_classfile::{Access, ClassFile, Code, InnerClass, Member, MemberRef};
use minijvm_classpath::{ClassPath, Image, SourceError};

use crate::naming::{dotted, internal};
use crate::report::{NotChecked, Place};

/// A damaged file can nest a class in itself, or make it its own superclass.
const LONGEST_CHAIN: usize = 256;

/// Where class files come from.
pub struct ClassFiles<'a> {
    pub class_path: &'a ClassPath,
    /// The JDK's image, if some of its modules are checked, and their names.
    pub modules: Option<(Image, &'a [String])>,
}

/// The subjects, their supertypes, and the other classes of their packages.
#[derive(Default)]
pub(super) struct Library {
    files: BTreeMap<String, ClassFile>,
    pub unreadable: Vec<NotChecked>,
    /// The packages that the JDK's modules keep from their clients.
    pub concealed: HashSet<String>,
    in_the_jdk: HashSet<String>,
    public_heirs: HashMap<String, Vec<String>>,
}

#[derive(Clone, Copy)]
pub(super) struct Method<'a> {
    pub file: &'a ClassFile,
    pub member: &'a Member,
}

impl ClassFiles<'_> {
    fn read_from_module(&self, name: &str) -> Result<Option<Cow<'static, [u8]>>, SourceError> {
        let Some((image, modules)) = &self.modules else { return Ok(None) };
        Ok(image.class(name)?.filter(|(module, _)| modules.iter().any(|it| it == module)).map(|(_, bytes)| bytes))
    }

    /// The inner error says why the class cannot be used.
    fn read(&self, name: &str) -> Result<Result<ClassFile, String>, SourceError> {
        let bytes = match self.read_from_module(name)? {
            Some(bytes) => Some(bytes),
            None => self.class_path.find(name)?.map(|found| Cow::Owned(found.bytes)),
        };
        Ok(match bytes.map(ClassFile::parse) {
            Some(Ok(file)) if file.name() == name => Ok(file),
            Some(Ok(file)) => Err(format!("its file holds {}: name the folder above the package", dotted(file.name()))),
            Some(Err(error)) => Err(format!("its class file is malformed: {error}")),
            None => Err("it is not on the class path".to_owned()),
        })
    }
}

impl Library {
    pub fn read(class_files: &ClassFiles, subjects: &[String]) -> Result<Library, SourceError> {
        let mut library = Library::default();
        for name in subjects {
            if class_files.read_from_module(name)?.is_some() {
                library.in_the_jdk.insert(dotted(name));
            }
            match class_files.read(name)? {
                Ok(file) => _ = library.files.insert(name.clone(), file),
                Err(reason) => library.unreadable.push(NotChecked { class: dotted(name), reason }),
            }
        }
        // The code that reaches a hidden class is in its package.
        let hidden = library.files().filter(|file| !library.is_accessible(file));
        let packages: HashSet<_> = hidden.map(|file| package_of(file.name())).collect();
        let mut pending = if packages.is_empty() { Vec::new() } else { class_files.class_path.class_names()? };
        pending.retain(|name| packages.contains(package_of(name)));
        pending.extend(library.files().flat_map(direct_supertypes).map(str::to_owned));

        let mut tried: HashSet<_> = subjects.iter().cloned().collect();
        while let Some(name) = pending.pop() {
            if tried.insert(name.clone())
                && let Ok(file) = class_files.read(&name)?
            {
                pending.extend(direct_supertypes(&file).map(str::to_owned));
                library.files.insert(name, file);
            }
        }
        library.public_heirs = library.find_public_heirs();
        Ok(library)
    }

    pub fn get(&self, name: &str) -> Option<&ClassFile> {
        self.files.get(name)
    }

    pub fn get_dotted(&self, name: &str) -> Option<&ClassFile> {
        self.get(&internal(name))
    }

    pub fn is_in_the_jdk(&self, dotted: &str) -> bool {
        self.in_the_jdk.contains(dotted)
    }

    pub fn files(&self) -> impl Iterator<Item = &ClassFile> {
        self.files.values()
    }

    /// The public classes that extend or implement the class `name` of their own package.
    pub fn public_heirs(&self, name: &str) -> impl Iterator<Item = &ClassFile> {
        self.public_heirs.get(name).into_iter().flatten().filter_map(|heir| self.get(heir))
    }

    fn find_public_heirs(&self) -> HashMap<String, Vec<String>> {
        let mut heirs: HashMap<_, Vec<_>> = HashMap::new();
        for heir in self.files().filter(|it| it.access().contains(Access::PUBLIC) && !is_restricted(it)) {
            let supertypes = self.supertypes(heir.name()).into_iter().skip(1);
            for supertype in supertypes.filter(|it| package_of(it) == package_of(heir.name())) {
                heirs.entry(supertype.to_owned()).or_default().push(heir.name().to_owned());
            }
        }
        heirs
    }

    /// The class and its superclasses, as far as the library has them.
    pub fn ancestry(&self, name: &str) -> impl Iterator<Item = &ClassFile> {
        successors(self.get(name), |file| self.get(file.super_name()?)).take(LONGEST_CHAIN)
    }

    /// The class and all its supertypes, nearest first. Of those outside the library, only the direct ones are known.
    pub fn supertypes<'a>(&'a self, name: &'a str) -> Vec<&'a str> {
        let (mut found, mut next) = (vec![name], 0);
        while let Some(&current) = found.get(next) {
            for supertype in self.get(current).into_iter().flat_map(direct_supertypes) {
                if !found.contains(&supertype) {
                    found.push(supertype);
                }
            }
            next += 1;
        }
        found
    }

    /// The class that declares the field or method that `reference` names.
    pub fn declaring<'a>(&'a self, reference: MemberRef<'a>) -> Option<&'a ClassFile> {
        let mut candidates = self.supertypes(reference.class).into_iter().filter_map(|name| self.get(name));
        candidates.find(|file| declared(file, reference.name, reference.descriptor).is_some())
    }

    /// Whether initializing the class runs a `<clinit>` of the library. The JDK's own are of no interest.
    pub fn runs_an_initializer(&self, file: &ClassFile) -> bool {
        let has_initializer = |file: &ClassFile| declared(file, "<clinit>", "()V").is_some();
        let inherits_one = || {
            let mut supertypes = self.supertypes(file.name()).into_iter().filter_map(|name| self.get(name));
            supertypes.any(|it| has_initializer(it) && (!is_interface(it) || has_default_methods(it)))
        };
        // An interface initializes none of its supertypes.
        has_initializer(file) || (!is_interface(file) && inherits_one())
    }

    /// The other classes with an initializer that the class extends, or that its `<clinit>` names.
    pub fn needs<'a>(&'a self, file: &'a ClassFile) -> impl Iterator<Item = &'a ClassFile> {
        let code = declared(file, "<clinit>", "()V").and_then(|initializer| file.code(initializer));
        let named = code.into_iter().flat_map(|code| instructions(code.bytecode)).filter_map(|(_, it)| match it {
            Instruction::New(index) => self.get(file.pool().class_name(index)?),
            Instruction::GetStatic(index) | Instruction::Invoke(Invocation::Static, index) => {
                self.declaring(file.pool().member(index)?)
            }
            _ => None,
        });
        self.ancestry(file.name()).chain(named).filter(|it| it.name() != file.name() && self.runs_an_initializer(it))
    }

    /// Whether a client can name the class. The unnamed package holds small programs, so there a client is inside it.
    pub fn is_accessible(&self, file: &ClassFile) -> bool {
        let package = package_of(file.name());
        let is_visible = |nested: InnerClass| {
            let outer = nested.outer.and_then(|outer| self.get(file.pool().class_name(outer)?));
            nested.access.contains(Access::PUBLIC)
                || (nested.access.contains(Access::PROTECTED) && outer.is_none_or(is_extensible))
        };
        let outermost = nesting(file).last().and_then(|nested| self.get(file.pool().class_name(nested.outer?)?));
        let is_public = outermost.unwrap_or(file).access().contains(Access::PUBLIC) && nesting(file).all(is_visible);
        !is_restricted(file) && (package.is_empty() || (is_public && !self.concealed.contains(package)))
    }
}

pub(super) fn package_of(name: &str) -> &str {
    name.rsplit_once('/').map_or("", |(package, _)| package)
}

pub(super) fn declared<'a>(file: &'a ClassFile, name: &str, descriptor: &str) -> Option<&'a Member> {
    let members = if descriptor.starts_with('(') { file.methods() } else { file.fields() };
    members.iter().find(|it| file.member_name(it) == name && file.member_descriptor(it) == descriptor)
}

fn direct_supertypes(file: &ClassFile) -> impl Iterator<Item = &str> {
    file.super_name().into_iter().chain(file.interface_names())
}

pub(super) fn is_interface(file: &ClassFile) -> bool {
    file.access().contains(Access::INTERFACE)
}

/// Whether a class that implements this interface initializes it (JVMS 5.5, step 7).
pub(super) fn has_default_methods(file: &ClassFile) -> bool {
    file.methods().iter().any(|it| !it.access.intersects(Access::ABSTRACT | Access::STATIC))
}

/// Whether a class of another package can extend or implement this one.
pub(super) fn is_extensible(file: &ClassFile) -> bool {
    let is_inheritable = |it: Method| it.is_constructor() && it.has(Access::PUBLIC | Access::PROTECTED);
    !file.access().contains(Access::FINAL)
        && file.permitted_subclasses().is_none()
        && (is_interface(file) || Method::all(file).any(is_inheritable))
}

/// How the class is nested in another, how that one is, and so on outwards.
pub(super) fn nesting(file: &ClassFile) -> impl Iterator<Item = InnerClass<'_>> {
    let of = |name| file.inner_classes().find(|nested| file.pool().class_name(nested.inner) == Some(name));
    successors(of(file.name()), move |nested| of(file.pool().class_name(nested.outer?)?)).take(LONGEST_CHAIN)
}

/// Whether not even the class's own package names it: it is private, anonymous, local or made by a compiler.
pub(super) fn is_restricted(file: &ClassFile) -> bool {
    // A `$` inside a top-level name marks generated code (JLS 3.8), such as Clojure's functions. Scala's objects end
    // with one.
    let simple_name = file.name().rsplit('/').next().unwrap_or_default();
    let is_generated = simple_name.trim_matches('$').contains('$') && nesting(file).next().is_none();
    let is_hidden = |it: InnerClass| it.outer.is_none() || it.access.intersects(Access::PRIVATE | Access::SYNTHETIC);
    is_generated || file.access().contains(Access::SYNTHETIC) || nesting(file).any(is_hidden)
}

impl<'a> Method<'a> {
    pub fn all(file: &'a ClassFile) -> impl Iterator<Item = Method<'a>> {
        file.methods().iter().map(move |member| Method { file, member })
    }

    pub fn name(self) -> &'a str {
        self.file.member_name(self.member)
    }

    pub fn descriptor(self) -> &'a str {
        self.file.member_descriptor(self.member)
    }

    pub fn code(self) -> Option<Code<'a>> {
        self.file.code(self.member)
    }

    /// Whether it has any of `flags`.
    pub fn has(self, flags: Access) -> bool {
        self.member.access.intersects(flags)
    }

    pub fn is_constructor(self) -> bool {
        self.name() == "<init>"
    }

    pub fn needs_an_instance(self) -> bool {
        !self.has(Access::STATIC) && !self.is_constructor()
    }

    pub fn place(self, offset: usize) -> Place {
        Place {
            class: dotted(self.file.name()),
            method: self.name().to_owned(),
            file: self.file.source_file().map(str::to_owned),
            line: self.code().and_then(|code| code.line_at(offset)),
        }
    }
}

impl PartialEq for Method<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.member, other.member)
    }
}

impl Eq for Method<'_> {}

impl Hash for Method<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.member, state);
    }
}
