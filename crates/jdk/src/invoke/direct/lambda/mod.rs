//! Lambda expressions and method references (`LambdaMetafactory`).
//!
//! The class is the one that the JDK would write, down to its name and members, plus a factory for the call site.

mod adaptation;
mod class;
mod validation;

use minijvm_classfile::{Constant, MemberRef, descriptor};
use minijvm_interpreter::{Linked, Result, Thread, Trigger};
use minijvm_loader::Method;

use super::class_writer::entry_of;
use crate::invoke::general::Dynamic;

// `altMetafactory`'s flags.
const SERIALIZABLE: i32 = 1;
const MARKERS: i32 = 2;
const BRIDGES: i32 = 4;

/// The static arguments of a call site. The site's own type gives the captured values and the interface.
struct Lambda<'a> {
    site: &'a Dynamic,
    /// The descriptor of the interface's method.
    erased: &'static str,
    /// The same with its type variables filled in, which calls are checked against.
    instantiated: &'static str,
    /// The method handle to call: its reference kind, the pool index of its reference, and that reference.
    kind: u8,
    reference: u16,
    target: MemberRef<'static>,
    is_serializable: bool,
    /// The pool indexes of further interfaces.
    markers: &'a [u16],
    /// Further descriptors for the method.
    bridges: Vec<&'static str>,
}

/// `metafactory`
pub(super) fn link(thread: &Thread, site: &Dynamic) -> Result<Option<Linked>> {
    match Lambda::read(site) {
        Some((lambda, [])) => lambda.link(thread),
        _ => Ok(None),
    }
}

/// `altMetafactory`
pub(super) fn link_with_options(thread: &Thread, site: &Dynamic) -> Result<Option<Linked>> {
    let lambda = Lambda::read(site).and_then(|(lambda, options)| lambda.with_options(options));
    lambda.map_or(Ok(None), |lambda| lambda.link(thread))
}

impl<'a> Lambda<'a> {
    /// Reads the three arguments that both factories begin with, and gives the rest.
    fn read(site: &'a Dynamic) -> Option<(Self, &'a [u16])> {
        let (&[erased, handle, instantiated], rest) = site.bootstrap.arguments.split_first_chunk()?;
        let (erased, instantiated) = (site.method_type(erased)?, site.method_type(instantiated)?);
        let (kind, reference, target) = site.method_handle(handle)?;
        let (markers, bridges) = Default::default();
        Some((
            Lambda { site, erased, instantiated, kind, reference, target, is_serializable: false, markers, bridges },
            rest,
        ))
    }

    fn with_options(mut self, mut options: &'a [u16]) -> Option<Self> {
        let site = self.site;
        let integer = |options: &mut &[u16]| match site.pool.get(*options.split_off_first()?)? {
            Constant::Integer(value) => Some(value),
            _ => None,
        };
        let flags = integer(&mut options)?;
        let mut list = |flag| {
            let count = if flags & flag == 0 { 0 } else { u8::try_from(integer(&mut options)?).ok()? };
            options.split_off(..usize::from(count))
        };
        self.is_serializable = flags & SERIALIZABLE != 0;
        self.markers =
            list(MARKERS).filter(|markers| markers.iter().all(|&marker| site.pool.class_name(marker).is_some()))?;
        self.bridges = list(BRIDGES)?.iter().map(|&bridge| site.method_type(bridge)).collect::<Option<_>>()?;
        options.is_empty().then_some(self)
    }

    fn captures(&self) -> impl Iterator<Item = &'static str> + use<> {
        descriptor::parameters(self.site.descriptor)
    }

    /// The descriptors under which the class implements the interface's method.
    fn descriptors(&self) -> impl Iterator<Item = &'static str> {
        [self.erased].into_iter().chain(self.bridges.iter().copied())
    }

    fn link(&self, thread: &Thread) -> Result<Option<Linked>> {
        let Some(valid) = self.validate(thread)? else { return Ok(None) };
        let class = self.write(&valid).define(thread, self.site.caller)?;
        thread.initialize(class, Trigger::MethodHandle)?;
        // A site that captures nothing always gives the same object.
        let instance = self.captures().next().is_none().then(|| thread.new_object(class)).transpose()?;
        Ok(entry_of(class, instance))
    }
}

/// What validation found out.
struct Valid {
    /// The method that the handle's reference resolves to.
    method: Method,
    /// The names of the interfaces to implement.
    interfaces: Vec<&'static str>,
}
