//! Which classes can be the first one touched, from their class files alone.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use minijvm_classfile::bytecode::{Instruction, Invocation, instructions};
use minijvm_classfile::{Access, ClassFile, Constant};
use minijvm_loader::source::{ClassPath, SourceError};

use crate::report::NotChecked;

/// The kinds of method handle that initialize a class: `getStatic`, `putStatic`, `invokeStatic`, `newInvokeSpecial`.
const INITIALIZING_HANDLES: [u8; 4] = [2, 4, 6, 8];

/// The classes that have or inherit a `<clinit>`, by names with dots.
#[derive(Default)]
pub(super) struct Candidates {
    /// Those that any code could touch.
    pub open: Vec<String>,
    /// The private, anonymous, local and synthetic ones, each with the classes that refer to it.
    pub restricted: BTreeMap<String, BTreeSet<String>>,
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
                Ok(true) => drop(candidates.restricted.insert(dotted(name), BTreeSet::new())),
                Ok(false) => candidates.open.push(dotted(name)),
            }
        }
        // Such a class can be reached only from its own package.
        let packages: HashSet<_> = candidates.restricted.keys().map(|class| package(class).to_owned()).collect();
        let neighbours = if packages.is_empty() { Vec::new() } else { class_path.class_names()? };
        for name in neighbours.iter().filter(|name| packages.contains(package(&dotted(name)))) {
            for touched in outlines.get(name)?.iter().flat_map(|outline| &outline.touches) {
                // A class nested in the restricted one is reached only through it.
                if let Some(referrers) = candidates.restricted.get_mut(&dotted(touched))
                    && name.strip_prefix(touched.as_str()).is_none_or(|rest| !rest.is_empty() && !rest.starts_with('$'))
                {
                    referrers.insert(dotted(name));
                }
            }
        }
        Ok(candidates)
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
        let nesting = file.inner_classes().find(|nested| pool.class_name(nested.inner) == Some(file.name()));
        Outline {
            supertypes: supertypes.clone().map(str::to_owned).collect(),
            is_interface: file.access().contains(Access::INTERFACE),
            has_initializer: file.methods().iter().any(|method| file.member_name(method) == "<clinit>"),
            has_default_methods: file
                .methods()
                .iter()
                .any(|it| !it.access.intersects(Access::ABSTRACT | Access::STATIC)),
            is_restricted: file.access().contains(Access::SYNTHETIC)
                || nesting
                    .is_some_and(|it| it.outer.is_none() || it.access.intersects(Access::PRIVATE | Access::SYNTHETIC)),
            touches: by_code.chain(by_handles).chain(supertypes).map(str::to_owned).collect(),
        }
    }
}

fn package(class: &str) -> &str {
    class.rsplit_once('.').map_or("", |(package, _)| package)
}

fn dotted(name: &str) -> String {
    name.replace('/', ".")
}
