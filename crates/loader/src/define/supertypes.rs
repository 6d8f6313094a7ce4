//! Loading a new class's supertypes, and checking that it may have them (JVMS 5.3.5, steps 3 and 4).

use std::cell::RefCell;
use std::mem::ManuallyDrop;

use minijvm_classfile::{Access, ClassFile};
use smallvec::SmallVec;

use crate::{Class, Context, Denial, Loader, Method, Result, describe_pair, errors};

pub(super) struct Supertypes {
    pub(super) superclass: Option<Class>,
    pub(super) interfaces: SmallVec<[Class; 4]>,
}

impl Supertypes {
    pub(super) fn are_those_of(&self, class: Class) -> bool {
        class.superclass() == self.superclass && *class.interfaces() == *self.interfaces
    }
}

thread_local! {
    /// The classes whose supertypes this thread is loading. It has no destructor, since C's destructors may load classes.
    static WAITING: RefCell<ManuallyDrop<Vec<(Loader, String)>>> = const { RefCell::new(ManuallyDrop::new(Vec::new())) };
}

/// Refuses to load a class that is waiting, further up this thread's stack, for its own supertypes.
pub(crate) fn check_circularity(context: &dyn Context, loader: Loader, name: &str) -> Result<()> {
    match WAITING.with_borrow(|waiting| waiting.iter().any(|entry| entry.0 == loader && entry.1 == name)) {
        true => Err(context.throw(errors::CIRCULARITY, name)),
        false => Ok(()),
    }
}

/// `name` is `None` for a hidden class, which nothing can name and so is in no cycle.
pub(super) fn load(context: &dyn Context, loader: Loader, file: &ClassFile, name: Option<&str>) -> Result<Supertypes> {
    let load_one = |supertype: &str| {
        if let Some(class) = loader.find_loaded(supertype) {
            return Ok(class);
        }
        let Some(name) = name else { return loader.load(context, supertype) };
        check_circularity(context, loader, name)?;
        WAITING.with_borrow_mut(|waiting| waiting.push((loader, name.to_owned())));
        let outcome = loader.load(context, supertype);
        WAITING.with_borrow_mut(|waiting| {
            waiting.pop();
            if waiting.is_empty() {
                waiting.shrink_to_fit();
            }
        });
        outcome
    };
    let mismatch = |message: String| context.throw(errors::INCOMPATIBLE_CHANGE, &message);
    let java_name = || file.name().replace('/', ".");

    // A loader can see the order: HotSpot asks for the interfaces first.
    let mut interfaces = SmallVec::new();
    for interface in file.interface_names() {
        let interface = load_one(interface)?;
        if !interface.is_interface() {
            let (name, place) = (java_name(), crate::describe_class(context, interface, false));
            let message = format!("class {name} can not implement {interface}, because it is not an interface");
            return Err(mismatch(format!("{message} ({place})")));
        }
        interfaces.push(interface);
    }
    let superclass = file.super_name().map(load_one).transpose()?;
    match superclass {
        Some(superclass) if superclass.is_interface() => {
            Err(mismatch(format!("class {} has interface {superclass} as super class", java_name())))
        }
        _ => Ok(Supertypes { superclass, interfaces }),
    }
}

/// The checks that need the new class itself.
pub(super) fn check(context: &dyn Context, class: Class) -> Result<()> {
    if let Some(superclass) = class.superclass() {
        if superclass.is_final() {
            let message = format!("class {class} cannot inherit from final class {superclass}");
            return Err(context.throw(errors::INCOMPATIBLE_CHANGE, &message));
        }
        if class.is_magic_accessor() && !class.loader().is_boot() && !class.loader().is_reflective() {
            let loader = class.loader().describe(context);
            let message = format!("class {class} loaded by {loader} cannot access jdk/internal/reflect superclass");
            return Err(context.throw(errors::ILLEGAL_ACCESS, &format!("{message} {superclass}")));
        }
    }
    for supertype in class.superclass().iter().chain(class.interfaces()) {
        check_sealed(context, class, *supertype)?;
        check_access(context, class, *supertype)?;
    }
    class.methods().filter(|method| method.is_inheritable()).try_for_each(|method| check_not_final(context, method))
}

fn check_sealed(context: &dyn Context, class: Class, supertype: Class) -> Result<()> {
    let Some(file) = supertype.file() else { return Ok(()) };
    let Some(mut permitted) = file.permitted_subclasses() else { return Ok(()) };
    if class.module() == supertype.module()
        && (class.access().contains(Access::PUBLIC) || class.shares_package_with(supertype))
        && permitted.any(|index| file.pool().class_name(index) == Some(class.name()))
    {
        return Ok(());
    }
    let relation = match (supertype.is_interface(), class.is_interface()) {
        (false, _) => "inherit from sealed class",
        (true, false) => "implement sealed interface",
        (true, true) => "extend sealed interface",
    };
    Err(context.throw(errors::INCOMPATIBLE_CHANGE, &format!("class {class} cannot {relation} {supertype}")))
}

fn check_access(context: &dyn Context, class: Class, supertype: Class) -> Result<()> {
    let Err(denial) = class.check_access_to(supertype) else { return Ok(()) };
    let role = if supertype.is_interface() { "superinterface" } else { "superclass" };
    let message = if denial == Denial::NotPublic {
        let modifier = if supertype.is_abstract() && !supertype.is_interface() { "abstract " } else { "" };
        let places = describe_pair(context, class, supertype, false);
        format!("class {class} cannot access its {modifier}{role} {supertype} ({places})")
    } else {
        format!("{role} access check failed: {}", denial.message(context, class, supertype))
    };
    Err(context.throw(errors::ILLEGAL_ACCESS, &message))
}

fn check_not_final(context: &dyn Context, method: Method) -> Result<()> {
    let class = method.class();
    let mut inherited = class.ancestry().skip(1).filter_map(|ancestor| ancestor.method_like(method));
    let Some(overridden) = inherited.find(|other| other.is_final() && method.can_override_directly(*other)) else {
        return Ok(());
    };
    let (holder, name, descriptor) = (overridden.class(), method.name(), method.descriptor());
    let message = format!("class {class} overrides final method {holder}.{name}{descriptor}");
    Err(context.throw(errors::INCOMPATIBLE_CHANGE, &message))
}
