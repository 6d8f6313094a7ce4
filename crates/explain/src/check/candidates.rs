//! Which classes can be the first one touched, from their class files alone.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::iter::successors;

use minijvm_classfile::bytecode::{Instruction, Invocation, instructions};
use minijvm_classfile::{Access, ClassFile, Constant};
use minijvm_loader::source::{ClassPath, SourceError};

use super::cycles::Cycles;
use crate::naming::{dotted, package};
use crate::report::NotChecked;

/// The kinds of method handle that initialize a class: `getStatic`, `putStatic`, `invokeStatic`, `newInvokeSpecial`.
const INITIALIZING_HANDLES: [u8; 4] = [2, 4, 6, 8];
const DEEPEST_NESTING: usize = 64;

/// The classes that have or inherit a `<clinit>`, by names with dots.
#[derive(Default)]
pub(super) struct Candidates {
    /// Those that any code could touch.
    pub open: Vec<String>,
    /// The private, anonymous, local and synthetic ones, and those nested in such a class.
    pub restricted: Vec<String>,
    /// Each restricted class in their packages, with or without a `<clinit>`, and the classes that refer to it.
    referrers: HashMap<String, Vec<String>>,
    pub unreadable: Vec<NotChecked>,
}

/// What this needs of a class file. Names are internal ones.
struct Outline {
    supertypes: Vec<String>,
    is_interface: bool,
    has_initializer: bool,
    /// Whether a class that implements this interface initializes it (JVMS 5.5, step 7).
    has_default_methods: bool,
    is_restricted: bool,
    /// The classes that it could make the VM initialize.
    touches: HashSet<String>,
}

struct Outlines<'a> {
    class_path: &'a ClassPath,
    /// An error holds the reason why there is no outline.
    known: HashMap<String, Result<Outline, String>>,
}

impl Candidates {
    pub fn find(class_path: &ClassPath, subjects: &[String]) -> Result<Self, SourceError> {
        let mut outlines = Outlines { class_path, known: HashMap::new() };
        let mut candidates = Candidates::default();
        for name in subjects {
            match outlines.get(name)?.as_ref().map(|outline| outline.is_restricted).map_err(String::clone) {
                Err(reason) => candidates.unreadable.push(NotChecked { class: dotted(name), reason }),
                Ok(_) if !outlines.runs_an_initializer(name)? => {}
                Ok(true) => candidates.restricted.push(dotted(name)),
                Ok(false) => candidates.open.push(dotted(name)),
            }
        }
        // Such a class can be reached only from its own package.
        let packages: HashSet<_> = candidates.restricted.iter().map(|class| package(class)).collect();
        let mut neighbours = if packages.is_empty() { Vec::new() } else { class_path.class_names()? };
        neighbours.retain(|name| packages.contains(package(&dotted(name))));
        for name in &neighbours {
            if outlines.get(name)?.as_ref().is_ok_and(|outline| outline.is_restricted) {
                candidates.referrers.insert(dotted(name), Vec::new());
            }
        }
        for name in &neighbours {
            for touched in outlines.get(name)?.iter().flat_map(|outline| &outline.touches) {
                candidates.referrers.entry(dotted(touched)).and_modify(|referrers| referrers.push(dotted(name)));
            }
        }
        Ok(candidates)
    }

    /// Whether a class that any code can use leads to `class` without running the code of `other` or of its cycle.
    pub fn can_precede(&self, class: &str, other: &str, cycles: &Cycles) -> bool {
        let (mut pending, mut seen) = (vec![class], HashSet::new());
        while let Some(current) = pending.pop() {
            let Some(referrers) = self.referrers.get(current) else { return true };
            pending
                .extend(referrers.iter().map(String::as_str).filter(|by| !cycles.join(other, by) && seen.insert(*by)));
        }
        false
    }
}

impl Outlines<'_> {
    fn get(&mut self, name: &str) -> Result<&Result<Outline, String>, SourceError> {
        if !self.known.contains_key(name) {
            let outline = match self.class_path.find(name)?.map(|found| ClassFile::parse(Cow::Owned(found.bytes))) {
                Some(Ok(file)) if file.name() == name => Ok(Outline::of(&file)),
                Some(Ok(file)) => {
                    Err(format!("its file holds {}: name the folder above the package", dotted(file.name())))
                }
                Some(Err(error)) => Err(format!("its class file is malformed: {error}")),
                None => Err("it is not on the class path".to_owned()),
            };
            self.known.insert(name.to_owned(), outline);
        }
        Ok(&self.known[name])
    }

    /// Whether initializing `name` runs a `<clinit>` of the class path. The JDK's own are of no interest.
    fn runs_an_initializer(&mut self, name: &str) -> Result<bool, SourceError> {
        let (mut pending, mut seen) = (vec![name.to_owned()], HashSet::new());
        while let Some(current) = pending.pop() {
            let Ok(outline) = self.get(&current)? else { continue };
            let is_subject = current == name;
            if outline.has_initializer && (is_subject || !outline.is_interface || outline.has_default_methods) {
                return Ok(true);
            }
            // An interface initializes none of its supertypes.
            if !(is_subject && outline.is_interface) {
                pending.extend(outline.supertypes.iter().filter(|&it| seen.insert(it.clone())).cloned());
            }
        }
        Ok(false)
    }
}

impl Outline {
    fn of(file: &ClassFile) -> Outline {
        let pool = file.pool();
        let owner = |index| pool.member(index).map(|member| member.class);
        let bodies = file.methods().iter().filter_map(|method| file.code(method));
        let by_code = bodies.flat_map(|code| instructions(code.bytecode)).filter_map(|(_, it)| match it {
            Instruction::New(index) => pool.class_name(index),
            Instruction::GetStatic(index) | Instruction::PutStatic(index) => owner(index),
            Instruction::Invoke(Invocation::Static, index) => owner(index),
            _ => None,
        });
        let by_handles = pool.iter().filter_map(|(_, constant)| match constant {
            Constant::MethodHandle { kind, reference } if INITIALIZING_HANDLES.contains(&kind) => owner(reference),
            _ => None,
        });
        let supertypes = file.super_name().into_iter().chain(file.interface_names());
        Outline {
            supertypes: supertypes.clone().map(str::to_owned).collect(),
            is_interface: file.access().contains(Access::INTERFACE),
            has_initializer: file.methods().iter().any(|method| file.member_name(method) == "<clinit>"),
            has_default_methods: file
                .methods()
                .iter()
                .any(|it| !it.access.intersects(Access::ABSTRACT | Access::STATIC)),
            is_restricted: is_restricted(file),
            touches: by_code.chain(by_handles).chain(supertypes).map(str::to_owned).collect(),
        }
    }
}

fn is_restricted(file: &ClassFile) -> bool {
    let nesting = |name| file.inner_classes().find(|nested| file.pool().class_name(nested.inner) == Some(name));
    let outwards = successors(nesting(file.name()), |nested| nesting(file.pool().class_name(nested.outer?)?));
    // A damaged file can nest a class in itself.
    let mut outwards = outwards.take(DEEPEST_NESTING);
    file.access().contains(Access::SYNTHETIC)
        || outwards
            .any(|nested| nested.outer.is_none() || nested.access.intersects(Access::PRIVATE | Access::SYNTHETIC))
}
