//! How error messages name classes and methods. The wording is HotSpot's, since people search for it.

use minijvm_classfile::descriptor;

use crate::{Class, Context, Signature};

impl Class {
    /// `interface`, `abstract class` or `class`.
    pub fn noun(self) -> &'static str {
        if self.is_interface() {
            "interface"
        } else if self.is_abstract() && !self.is_array() {
            "abstract class"
        } else {
            "class"
        }
    }
}

impl Signature<'_> {
    /// `int a.B.f(long)`, or `int f(long)` without a class.
    pub fn in_java(self, class: Option<Class>) -> String {
        let parameters: Vec<_> = descriptor::parameters(self.descriptor).map(descriptor::java_name).collect();
        let result = descriptor::java_name(descriptor::return_type(self.descriptor));
        let qualifier = class.map(|class| format!("{class}.")).unwrap_or_default();
        format!("{result} {qualifier}{}({})", self.name, parameters.join(", "))
    }
}

/// `a.B is in unnamed module of loader 'app'`. `with_parent` adds the parent of a loader that isn't built in.
pub fn describe_class(context: &dyn Context, class: Class, with_parent: bool) -> String {
    format!("{class} is in {}", place(context, class, with_parent))
}

/// The same for two classes, said once if they are in one module.
pub fn describe_pair(context: &dyn Context, first: Class, second: Class, with_parent: bool) -> String {
    if first.module() == second.module() {
        return format!("{first} and {second} are in {}", place(context, first, with_parent));
    }
    [first, second].map(|class| describe_class(context, class, with_parent)).join("; ")
}

fn place(context: &dyn Context, class: Class, with_parent: bool) -> String {
    let (module, loader) = (class.module(), class.loader());
    let mut text = match (module.name(), module.version()) {
        (None, _) => "unnamed module".to_owned(),
        (Some(name), Some(version)) if !module.is_from_image() => format!("module {name}@{version}"),
        (Some(name), _) => format!("module {name}"),
    };
    text += &format!(" of loader {}", loader.describe(context));
    if with_parent && !loader.is_built_in() {
        text += &format!(", parent loader {}", loader.describe_parent(context));
    }
    text
}
