//! Lambda expressions and method references (`LambdaMetafactory`).
//!
//! The class is the one that the JDK would write, down to its name and members, plus a factory for the call site.

mod adaptation;
mod class;
mod validation;

use std::sync::LazyLock;

use minijvm_classfile::{Constant, MemberRef, descriptor};
use minijvm_interpreter::{Linked, Result, Thread, Trigger};
use minijvm_loader::{Class, Method};

use super::class_writer::entry_of;
use crate::invoke::general::Dynamic;
use crate::jdk;

// `altMetafactory`'s flags.
const SERIALIZABLE: i32 = 1;
const MARKERS: i32 = 2;
const BRIDGES: i32 = 4;

/// Whether the user has set a switch of the JDK's factory, such as the one that dumps its classes.
static IS_FACTORY_CONFIGURED: LazyLock<bool> = LazyLock::new(|| {
    let is_switch =
        |name: &str| name.starts_with("jdk.internal.lambda.") || name.starts_with("jdk.invoke.LambdaMetafactory.");
    jdk().options.properties.iter().any(|(name, _)| is_switch(name))
});

/// The static arguments of a call site. The site's own type gives the captured values and the interface.
struct Lambda<'a> {
    site: &'a Dynamic<'a>,
    /// The descriptor of the interface's method.
    erased: &'a str,
    /// The same with its type variables filled in, which calls are checked against.
    instantiated: &'a str,
    /// The method handle to call: its reference kind, the pool index of its reference, and that reference.
    kind: u8,
    reference: u16,
    target: MemberRef<'a>,
    is_serializable: bool,
    /// The pool indexes of further interfaces.
    markers: &'a [u16],
    /// Further descriptors for the method.
    bridges: Vec<&'a str>,
}

/// `metafactory`
pub(super) fn link<'t>(thread: &'t Thread, site: &Dynamic) -> Result<Option<Linked<'t>>> {
    match Lambda::read(site) {
        Some((lambda, [])) => lambda.link(thread),
        _ => Ok(None),
    }
}

/// `altMetafactory`
pub(super) fn link_with_options<'t>(thread: &'t Thread, site: &Dynamic) -> Result<Option<Linked<'t>>> {
    let lambda = Lambda::read(site).and_then(|(lambda, options)| lambda.with_options(options));
    lambda.map_or(Ok(None), |lambda| lambda.link(thread))
}

impl<'a> Lambda<'a> {
    /// Reads the three arguments that both factories begin with, and gives the rest.
    fn read(site: &'a Dynamic<'a>) -> Option<(Self, &'a [u16])> {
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

    fn captures(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        descriptor::parameters(self.site.descriptor)
    }

    /// The descriptors under which the class implements the interface's method.
    fn descriptors(&self) -> impl Iterator<Item = &'a str> {
        [self.erased].into_iter().chain(self.bridges.iter().copied())
    }

    fn link<'t>(&self, thread: &'t Thread) -> Result<Option<Linked<'t>>> {
        if *IS_FACTORY_CONFIGURED {
            return Ok(None);
        }
        let Some(valid) = self.validate(thread)? else { return Ok(None) };
        let class = self.write(&valid).define(thread, self.site.caller)?;
        thread.initialize(class, Trigger::MethodHandle)?;
        // A site that captures nothing always gives the same object.
        let instance = self.captures().next().is_none().then(|| thread.new_object(class)).transpose()?;
        Ok(entry_of(class, instance))
    }
}

/// What validation found out. The caller resolved all of it, and so keeps it loaded.
struct Valid {
    /// The method that the handle's reference resolves to.
    method: Method,
    /// The interfaces to implement.
    interfaces: Vec<Class>,
}
