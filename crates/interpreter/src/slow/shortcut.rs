//! Recognises the methods whose work a call can do without a frame. None of them can throw inside the callee, so
//! stack traces stay as they would be.

use minijvm_classfile::Kind;
use minijvm_classfile::bytecode::{self, Instruction as Bytecode, Invocation};
use minijvm_loader::Method;

use crate::code::LeafEntry;
use crate::method_state::Shortcut;
use crate::{Intrinsic, Thread, method_state, signature};

/// How a call can do the work of `method`. Never a safepoint.
pub fn of(thread: &Thread, method: Method) -> Shortcut {
    let mut known = method_state::of(&method).shortcut.lock();
    if let Some(shortcut) = *known {
        return shortcut;
    }
    let found = find(thread, method);
    // A watched field must be read by the getter's own code, for now.
    let is_watched = || method.class().fields().any(|it| !it.is_static() && thread.is_watching_instances(it, false));
    if matches!(found, Shortcut::Getter { .. }) && is_watched() {
        return Shortcut::None;
    }
    *known.insert(found)
}

fn find(thread: &Thread, method: Method) -> Shortcut {
    let is_watched = |method| thread.runtime().observer.watches_calls(method);
    match thread.runtime().host().intrinsic(method) {
        _ if method.is_deleted() => Shortcut::None,
        Some(Intrinsic::Leaf(leaf)) => {
            let entry = method_state::of(&method).leaf.get_or_init(|| Box::new(LeafEntry::new(leaf as usize)));
            method_state::set_entry(method, entry.ip());
            Shortcut::Leaf
        }
        Some(Intrinsic::Substitute(substitute)) => Shortcut::Substitute(substitute),
        Some(Intrinsic::SquareRoot) => Shortcut::SquareRoot,
        None if method.is_static() || method.is_synchronized() => Shortcut::None,
        None if is_watched(method) => Shortcut::None,
        None if is_empty_constructor(method) && !skipped_with(method).any(is_watched) => Shortcut::EmptyConstructor,
        None => getter(method).unwrap_or(Shortcut::None),
    }
}

/// The middle one, if the method's code is `aload_0`, one instruction, and a return.
fn only_use_of_this(method: &Method) -> Option<Bytecode<'_>> {
    let code = method.code()?.bytecode;
    let at = |bci| bytecode::decode(code, bci).ok().map(|(instruction, _)| instruction);
    let fits = code.len() == 5 && at(0)? == Bytecode::Load(Kind::Reference, 0) && matches!(at(4)?, Bytecode::Return(_));
    if fits { at(1) } else { None }
}

/// The field must be the class's own, so that resolving it could neither fail nor load anything.
fn getter(method: Method) -> Option<Shortcut> {
    let Bytecode::GetField(index) = only_use_of_this(&method)? else { return None };
    let (class, reference) = (method.class(), method.file().pool().member(index)?);
    let field = class.find_typed_field(reference.name, reference.descriptor)?;
    let is_own = reference.class_index == method.file().this_index() && field.class() == class && !field.is_static();
    let needs_no_narrowing = field.kind() == signature::result_kind(method.descriptor());
    let (kind, offset, is_volatile) = (field.kind(), field.offset() as u32, field.is_volatile());
    (is_own && needs_no_narrowing).then_some(Shortcut::Getter { kind, offset, is_volatile })
}

fn is_empty_constructor(mut method: Method) -> bool {
    while method.is_constructor() && method.class().superclass().is_some() {
        let Some(inherited) = called_super_constructor(method) else { return false };
        method = inherited;
    }
    method.is_constructor() && method.code().is_some_and(|code| code.bytecode.len() == 1)
}

/// The constructors that an empty one calls in turn, which are skipped with it.
pub fn skipped_with(constructor: Method) -> impl Iterator<Item = Method> {
    std::iter::successors(called_super_constructor(constructor), |&called| called_super_constructor(called))
}

/// The superclass's constructor, if calling that is all that `constructor` does, and is sure to be allowed.
fn called_super_constructor(constructor: Method) -> Option<Method> {
    let Bytecode::Invoke(Invocation::Special, index) = only_use_of_this(&constructor)? else { return None };
    let (class, reference) = (constructor.class(), constructor.file().pool().member(index)?);
    let superclass = class.superclass().filter(|superclass| superclass.name() == reference.class)?;
    let called =
        superclass.declared_method(reference.name, reference.descriptor).filter(|_| !reference.is_interface)?;
    let is_inherited = called.is_public() || called.access().contains(minijvm_classfile::Access::PROTECTED);
    (is_inherited || !called.is_private() && class.shares_package_with(superclass)).then_some(called)
}
