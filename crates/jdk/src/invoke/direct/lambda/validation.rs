//! Decides whether `LambdaMetafactory` would plainly accept a call site, by the rules in its specification.

use minijvm_classfile::{Kind, descriptor};
use minijvm_interpreter::{Result, Thread};
use minijvm_loader::{Class, Method, State, errors};

use super::{Lambda, Valid};
use crate::boxing::{can_widen, primitive_of, wrapper_name};
use crate::fields::classes;
use crate::invoke::direct::assembler::parameter_slots;
use crate::invoke::general::Signature;
use crate::invoke::reference_kind::*;
use crate::throwables;

classes! { SERIALIZABLE = "java/io/Serializable" }

/// Method handles take a few arguments fewer than methods do.
const MAX_SLOTS: usize = 250;

impl Lambda<'_> {
    pub(super) fn validate(&self, thread: &Thread) -> Result<Option<Valid>> {
        let caller = self.site.caller;
        let is_too_wide = [self.target.descriptor, self.instantiated].iter().any(|it| parameter_slots(it) > MAX_SLOTS);
        // A hidden class cannot be named in the class that we would write.
        if caller.is_hidden() || self.kind < INVOKE_VIRTUAL || is_too_wide {
            return Ok(None);
        }
        // Classes are resolved in the order of the static arguments. The JDK's own sites need no checking.
        let is_jdk_code = self.site.revision.is_unchanged_jdk_code();
        let resolve = |descriptor| (!is_jdk_code).then(|| Signature::resolve(thread, caller, descriptor)).transpose();
        let (factory, erased) = (resolve(self.site.descriptor)?, resolve(self.erased)?);
        let named = minijvm_linker::resolve_class(thread, self.site.revision, self.target.class_index)?;
        let Some(method) = self.resolve_target(thread, named)? else { return Ok(None) };
        let target = resolve(self.target.descriptor)?;
        let instantiated = resolve(self.instantiated)?;
        let mut interfaces = vec![caller.load_descriptor(thread, descriptor::return_type(self.site.descriptor))?];
        for &marker in self.markers {
            interfaces.push(minijvm_linker::resolve_class(thread, self.site.revision, marker)?);
        }
        let bridges = self.bridges.iter().map(|bridge| resolve(bridge)).collect::<Result<Vec<_>>>()?;

        if let (Some(factory), Some(erased), Some(mut target), Some(instantiated)) =
            (factory, erased, target, instantiated)
        {
            match self.kind {
                INVOKE_STATIC => {}
                NEW_INVOKE_SPECIAL => target.result = named,
                _ => target.parameters.insert(0, named),
            }
            let mut erasures = [&erased].into_iter().chain(bridges.iter().flatten());
            if !(self.fits(&factory.parameters, &instantiated, &target)
                && erasures.all(|erased| specializes(&instantiated, erased)))
            {
                return Ok(None);
            }
        }
        let serializable = SERIALIZABLE.get(thread)?;
        match (self.is_serializable, interfaces.iter().any(|interface| interface.is_subtype_of(serializable))) {
            (true, false) => interfaces.push(serializable),
            // The JDK gives such a class methods that refuse serialization.
            (false, true) => return Ok(None),
            _ => {}
        }
        let names: Vec<_> = interfaces.iter().map(|interface| interface.name()).collect();
        let is_plain = interfaces.iter().all(|&interface| is_plain_interface(interface))
            && are_distinct(&names)
            && are_distinct(&self.descriptors().collect::<Vec<_>>())
            && !matches!(self.site.name, "writeReplace" | "<init>" | "<clinit>");
        Ok(is_plain.then_some(Valid { method, interfaces }))
    }

    /// The method, if an ordinary instruction in a nestmate calls it just as the method handle would.
    fn resolve_target(&self, thread: &Thread, named: Class) -> Result<Option<Method>> {
        let caller = self.site.caller;
        let method = match minijvm_linker::resolve_method(thread, self.site.revision, self.reference) {
            Ok(method) => method,
            // The general way reports it, and only this call site remembers it.
            Err(_) if throwables::is_pending(thread, errors::LINKAGE) => {
                thread.take_exception();
                return Ok(None);
            }
            Err(thrown) => return Err(thrown),
        };
        minijvm_linker::link(thread, named)?;
        let suits_kind = match self.kind {
            NEW_INVOKE_SPECIAL => method.is_constructor() && method.class() == named && !named.is_abstract(),
            INVOKE_SPECIAL => method.is_private() && method.class() == caller && named == caller,
            _ => true,
        };
        let is_reachable = method.is_public() || method.is_private() || method.class().shares_package_with(caller);
        let is_special = named.is_array() || method.is_signature_polymorphic() || method.is_caller_sensitive();
        let is_static_as_asked = method.is_static() == (self.kind == INVOKE_STATIC);
        Ok((suits_kind && is_static_as_asked && is_reachable && !is_special).then_some(method))
    }

    /// Whether the captured values and the interface method's arguments are what `target` takes, receiver first.
    fn fits(&self, captured: &[Class], instantiated: &Signature, target: &Signature) -> bool {
        let has_receiver = !matches!(self.kind, INVOKE_STATIC | NEW_INVOKE_SPECIAL);
        let supplied = captured.iter().chain(&instantiated.parameters);
        let parameter_fits = |(index, (&from, &to)): (usize, (&Class, &Class))| match index {
            0 if has_receiver => from.is_subtype_of(to),
            _ if index < captured.len() => from == to,
            _ => is_adaptable(from, to, false),
        };
        let (from, to) = (target.result, instantiated.result);
        supplied.clone().count() == target.parameters.len()
            && supplied.zip(&target.parameters).enumerate().all(parameter_fits)
            && (to.kind() == Kind::Void || is_adaptable(from, to, true))
    }
}

fn specializes(instantiated: &Signature, erased: &Signature) -> bool {
    instantiated.parameters.len() == erased.parameters.len()
        && instantiated.parameters.iter().zip(&erased.parameters).all(|(from, &to)| from.is_subtype_of(to))
        && instantiated.result.is_subtype_of(erased.result)
}

/// Whether `from` converts to `to` by widening, boxing or unboxing, or by a cast if it `may_cast`.
fn is_adaptable(from: Class, to: Class, may_cast: bool) -> bool {
    match (from.kind(), to.kind()) {
        (Kind::Void, _) => false,
        (Kind::Reference, Kind::Reference) => may_cast || from.is_subtype_of(to),
        (Kind::Reference, to) => primitive_of(from.name()).map_or(may_cast, |from| can_widen(from, to)),
        (from, Kind::Reference) => match to.name() {
            "java/lang/Object" | "java/lang/Comparable" | "java/io/Serializable" => true,
            "java/lang/Number" => !matches!(from, Kind::Boolean | Kind::Char),
            name => name == wrapper_name(from),
        },
        (from, to) => can_widen(from, to),
    }
}

/// Whether a class can implement it, and without running a static initializer, which could see who called it.
fn is_plain_interface(interface: Class) -> bool {
    let is_quiet = |interface: &Class| {
        interface.is_from_jdk()
            || interface.state() == State::Initialized
            || interface.declared_method("<clinit>", "()V").is_none()
            || interface.methods().all(|method| method.is_abstract() || method.is_static())
    };
    interface.is_interface()
        && interface.file().is_some_and(|file| file.permitted_subclasses().is_none())
        && is_quiet(&interface)
        && interface.all_interfaces().iter().all(is_quiet)
}

fn are_distinct(texts: &[&str]) -> bool {
    (0..texts.len()).all(|index| !texts[..index].contains(&texts[index]))
}
