//! Which access flags go together (JVMS 4.1, 4.5, 4.6). Old versions are held to the rules of their time.

use super::{Checker, Result};
use crate::error::require;
use crate::{Access, FormatError};

const VISIBILITY: Access = Access::PUBLIC.union(Access::PROTECTED).union(Access::PRIVATE);

fn has_one_visibility_at_most(access: Access) -> bool {
    (access & VISIBILITY).bits().count_ones() <= 1
}

impl Checker<'_> {
    pub(super) fn is_interface(&self) -> bool {
        self.class.access().contains(Access::INTERFACE)
    }

    /// The flags if the file is from Java 5 or later, and otherwise none.
    fn since_java_5(&self, flags: Access) -> Access {
        if self.major >= 49 { flags } else { Access::empty() }
    }

    pub(super) fn check_class_flags(&self, access: Access) -> Result {
        if access.contains(Access::MODULE) {
            return Err(FormatError::Module(self.class.name().to_owned()));
        }
        let is_legal = if access.contains(Access::INTERFACE) {
            access.contains(Access::ABSTRACT) && !access.intersects(self.since_java_5(Access::SUPER | Access::ENUM))
        } else {
            !access.intersects(self.since_java_5(Access::ANNOTATION))
        };
        require!(
            is_legal && !access.contains(Access::ABSTRACT | Access::FINAL),
            "Illegal class modifiers {:#X}",
            access.bits()
        );
        Ok(())
    }

    pub(super) fn are_field_flags_legal(&self, access: Access) -> bool {
        let suits_interface = access.contains(Access::PUBLIC | Access::STATIC | Access::FINAL)
            && !access.intersects(Access::TRANSIENT | self.since_java_5(Access::ENUM));
        has_one_visibility_at_most(access)
            && !access.contains(Access::FINAL | Access::VOLATILE)
            && (suits_interface || !self.is_interface())
    }

    pub(super) fn are_method_flags_legal(&self, access: Access, name: &[u8]) -> bool {
        let mut forbidden = Access::empty();
        if access.contains(Access::ABSTRACT) {
            // ACC_STRICT lost its meaning in Java 17.
            let strict = if self.major < 61 { Access::STRICT } else { Access::empty() };
            forbidden |= Access::FINAL | Access::NATIVE | Access::STATIC;
            forbidden |= self.since_java_5(Access::SYNCHRONIZED | strict);
            if self.is_interface() && self.major < 49 {
                return access.contains(Access::PUBLIC) && !access.intersects(forbidden) && name != b"<init>";
            }
            forbidden |= Access::PRIVATE;
        }
        let is_legal_here = match name {
            b"<clinit>" => return access.contains(Access::STATIC),
            b"<init>" => {
                forbidden |= Access::STATIC | Access::FINAL | Access::SYNCHRONIZED | Access::NATIVE | Access::ABSTRACT;
                forbidden |= self.since_java_5(Access::BRIDGE);
                !self.is_interface()
            }
            _ if !self.is_interface() => true,
            _ if self.major < 52 => access.contains(Access::PUBLIC | Access::ABSTRACT),
            _ => {
                forbidden |= Access::FINAL | Access::SYNCHRONIZED | Access::NATIVE;
                access.intersects(Access::PUBLIC | Access::PRIVATE)
            }
        };
        is_legal_here && has_one_visibility_at_most(access) && !access.intersects(forbidden)
    }
}
