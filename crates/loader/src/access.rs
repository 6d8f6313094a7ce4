//! Which classes a class may name (JVMS 5.4.4), and which methods a method overrides (JVMS 5.4.5).

use minijvm_classfile::Access;

use crate::{Class, Context, Method, describe_pair};

/// Why one class may not access another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Denial {
    NotPublic,
    NotRead,
    NotExported,
}

impl Class {
    /// An array class is as accessible as its element type.
    pub fn check_access_to(self, target: Class) -> Result<(), Denial> {
        let target = target.element();
        let is_public = target.access().contains(Access::PUBLIC);
        let (ours, theirs) = (self.module(), target.module());
        if is_public && ours == theirs || target.is_primitive() || self.is_magic_accessor() {
            Ok(())
        } else if !is_public {
            let shares_package = [self].into_iter().chain(self.host()).any(|class| class.shares_package_with(target));
            if shares_package { Ok(()) } else { Err(Denial::NotPublic) }
        } else if !ours.reads(theirs) {
            Err(Denial::NotRead)
        } else if !theirs.exports_to(target.package(), ours) {
            Err(Denial::NotExported)
        } else {
            Ok(())
        }
    }
}

impl Denial {
    /// The message of the `IllegalAccessError`.
    pub fn message(self, context: &dyn Context, class: Class, target: Class) -> String {
        let target = target.element();
        let (ours, theirs) = (class.module().describe(context), target.module().describe(context));
        let reason = match self {
            Denial::NotPublic => {
                let places = describe_pair(context, target, class, false);
                return format!("failed to access class {target} from class {class} ({places})");
            }
            Denial::NotRead => format!("{ours} does not read {theirs}"),
            Denial::NotExported => format!("{theirs} does not export {} to {ours}", target.package().replace('/', ".")),
        };
        format!("class {class} (in {ours}) cannot access class {target} (in {theirs}) because {reason}")
    }
}

impl Method {
    /// Whether it overrides `other`, which has the same signature, with no method between them to help.
    pub fn can_override_directly(self, other: Method) -> bool {
        !other.access().intersects(Access::PRIVATE | Access::STATIC)
            && (other.access().intersects(Access::PUBLIC | Access::PROTECTED)
                || self.class().shares_package_with(other.class()))
    }
}
