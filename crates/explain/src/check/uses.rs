//! An index of the library's code: which instructions initialize a class, and which call a method.

use std::collections::HashMap;

use minijvm_classfile::bytecode::{Instruction, Invocation, instructions};
use minijvm_classfile::{ClassFile, Constant, MemberRef};

use super::library::{Library, Method};

/// The kinds of method handle that initialize a class: `getStatic`, `putStatic`, `invokeStatic`, `newInvokeSpecial`.
const INITIALIZING_HANDLES: [u8; 4] = [2, 4, 6, 8];

#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub method: Method<'a>,
    pub offset: usize,
    /// It makes a lambda or a method handle, so the use comes later and elsewhere.
    pub is_deferred: bool,
}

/// Classes go by their internal names.
pub(super) struct Uses<'a> {
    library: &'a Library,
    initializing: HashMap<&'a str, Vec<Site<'a>>>,
    /// Where a class's name is a string, as for `Class.forName`.
    naming: HashMap<&'a str, Vec<Site<'a>>>,
    /// By name and descriptor.
    calls: HashMap<(&'a str, &'a str), Vec<(Site<'a>, MemberRef<'a>)>>,
}

impl<'a> Uses<'a> {
    pub fn of(library: &'a Library) -> Self {
        let (initializing, naming, calls) = Default::default();
        let mut uses = Uses { library, initializing, naming, calls };
        for method in library.files().flat_map(Method::all) {
            for (offset, instruction) in method.code().into_iter().flat_map(|code| instructions(code.bytecode)) {
                uses.add(Site { method, offset, is_deferred: false }, instruction);
            }
        }
        uses
    }

    fn add(&mut self, site: Site<'a>, instruction: Instruction) {
        use Instruction::*;
        let (file, pool) = (site.method.file, site.method.file.pool());
        match instruction {
            New(index) => self.initializing.entry(pool.class_name(index).unwrap_or_default()).or_default().push(site),
            GetStatic(index) | PutStatic(index) => self.add_member(site, index, true),
            Invoke(invocation, index) => self.add_member(site, index, invocation == Invocation::Static),
            Ldc(index) | InvokeDynamic(index) => match pool.get(index) {
                Some(Constant::String(text)) => {
                    if let Some(named) = pool.utf8(text).and_then(|text| self.library.get_dotted(text)) {
                        self.naming.entry(named.name()).or_default().push(site);
                    }
                }
                Some(Constant::InvokeDynamic { bootstrap, .. }) => {
                    let arguments = file.bootstrap_method(bootstrap).into_iter().flat_map(|it| it.arguments);
                    arguments.for_each(|argument| self.add_handle(site, argument));
                }
                _ => self.add_handle(site, index),
            },
            _ => {}
        }
    }

    fn add_handle(&mut self, site: Site<'a>, index: u16) {
        if let Some(Constant::MethodHandle { kind, reference }) = site.method.file.pool().get(index) {
            self.add_member(Site { is_deferred: true, ..site }, reference, INITIALIZING_HANDLES.contains(&kind));
        }
    }

    fn add_member(&mut self, site: Site<'a>, index: u16, initializes: bool) {
        let Some(member) = site.method.file.pool().member(index) else { return };
        if initializes && let Some(declaring) = self.library.declaring(member) {
            self.initializing.entry(declaring.name()).or_default().push(site);
        }
        if member.descriptor.starts_with('(') && self.library.get(member.class).is_some() {
            self.calls.entry((member.name, member.descriptor)).or_default().push((site, member));
        }
    }

    pub fn initializing(&self, class: &ClassFile) -> &[Site<'a>] {
        self.initializing.get(class.name()).map_or(&[], Vec::as_slice)
    }

    pub fn naming(&self, class: &ClassFile) -> &[Site<'a>] {
        self.naming.get(class.name()).map_or(&[], Vec::as_slice)
    }

    /// The calls that resolve to `method`. With `overridden`, also those of a method that it overrides.
    pub fn calling(&self, method: Method<'a>, overridden: bool) -> Vec<Site<'a>> {
        let class = method.file.name();
        let supertypes = if overridden { self.library.supertypes(class) } else { Vec::new() };
        let leads_here = |named: MemberRef<'a>| {
            named.class == class
                || supertypes.contains(&named.class)
                || (!method.is_constructor() && self.library.declaring(named).is_some_and(|it| it.name() == class))
        };
        let calls = self.calls.get(&(method.name(), method.descriptor())).into_iter().flatten();
        calls.filter(|&&(_, named)| leads_here(named)).map(|&(site, _)| site).collect()
    }
}
