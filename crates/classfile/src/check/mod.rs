//! Format checking (JVMS 4.8). Where the specification leaves room, the verdicts are HotSpot's.

mod attributes;
mod code;
mod flags;
mod members;
mod names;
mod pool;

use hashbrown::HashSet;

use crate::error::require;
use crate::{ClassFile, Constant, FormatError, Pool, Rules};

type Result<T = ()> = std::result::Result<T, FormatError>;

struct Checker<'a> {
    class: &'a ClassFile,
    pool: Pool<'a>,
    major: u16,
    identifiers_only: bool,
    /// For each text entry, a bit for each [`names::Role`] that it is known to fit.
    roles: Vec<u8>,
    /// One more than the highest bootstrap method that the pool mentions.
    bootstrap_methods_used: u32,
}

pub(crate) fn check(class: &ClassFile, rules: Rules) -> Result {
    let (pool, major) = (class.pool(), class.version().major);
    let identifiers_only = rules.old_identifiers && major < 49;
    let mut checker =
        Checker { class, pool, major, identifiers_only, roles: vec![0; pool.len()], bootstrap_methods_used: 0 };
    checker.run().map_err(|error| match error {
        FormatError::Malformed(message) => {
            FormatError::Malformed(format!("{message} in class file {}", class.name()).trim_end().to_owned())
        }
        other => other,
    })
}

impl<'a> Checker<'a> {
    fn run(&mut self) -> Result {
        self.check_class_flags(self.class.access())?;
        self.check_pool()?;
        self.check_supertypes()?;
        self.check_fields()?;
        self.check_methods()?;
        self.check_class_attributes()
    }

    fn check_supertypes(&self) -> Result {
        let name = self.plain_class(self.class.this_index(), "this class")?;
        let is_root = name == "java/lang/Object";
        if !(is_root && self.class.layout.super_index == 0) {
            let superclass = self.plain_class(self.class.layout.super_index, "superclass")?;
            require!(!is_root, "java.lang.Object cannot have a superclass");
            require!(
                !self.is_interface() || superclass == "java/lang/Object",
                "Interfaces must have java.lang.Object as superclass"
            );
        }
        let mut seen = HashSet::new();
        for [index] in self.class.interface_indexes() {
            let interface = self.plain_class(index, "interface")?;
            require!(!is_root, "java.lang.Object cannot implement an interface");
            require!(seen.insert(interface), "Duplicate interface name \"{interface}\"");
        }
        Ok(())
    }

    /// The name in a class entry that may not be an array's. `what` says who refers to it.
    fn plain_class(&self, index: u16, what: &str) -> Result<&'a str> {
        self.expect_class(index, what)?;
        let name = self.pool.class_name(index).unwrap_or_default();
        require!(!name.starts_with('['), "Bad {what} name \"{name}\"");
        Ok(name)
    }

    fn expect_class(&self, index: u16, what: &str) -> Result {
        require!(matches!(self.pool.get(index), Some(Constant::Class(_))), "Invalid {what} index {index}");
        Ok(())
    }

    fn expect_text(&self, index: u16, what: &str) -> Result<&'a [u8]> {
        self.pool.utf8_bytes(index).ok_or_else(|| FormatError::Malformed(format!("Invalid {what} index {index}")))
    }
}
