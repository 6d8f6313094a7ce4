//! The packages, classes and methods that an option names.

use minijvm_explain::only::Only;
use minijvm_loader::{Class, Method};

/// With no names, it has every method.
pub struct Selection(Only);

impl Selection {
    pub fn new(names: &[String]) -> Selection {
        Selection(Only::new(names))
    }

    /// Checks one value of an option. It suits clap's `value_parser`.
    pub fn parse_name(typed: &str) -> Result<String, &'static str> {
        let name = typed.split('(').next().unwrap_or_default().replace("::", ".").replace('#', ".");
        Only::parse_name(&name).map_err(
            |_| "expected one package, class or method, such as com.example.Main.run; repeat the option for more",
        )
    }

    pub(crate) fn has_method(&self, method: Method) -> bool {
        self.0.is_everything() || self.0.covers(&full_name(method))
    }

    /// Whether it has the class, or one of its methods.
    pub(crate) fn touches(&self, class: Class) -> bool {
        self.covers(class) || (self.may_touch(&class.java_name()) && class.methods().any(|it| self.has_method(it)))
    }

    /// Whether one of its names could be that of a method of `class`.
    fn may_touch(&self, class: &str) -> bool {
        let mut holders = self.0.names().iter().filter_map(|name| Some(name.rsplit_once(['.', '$'])?.0));
        holders.any(|holder| holder.replace('$', ".") == class.replace('$', "."))
    }

    /// Whether it has the whole class. Only in a hidden class's Java name does a separator come before the suffix.
    pub(crate) fn covers(&self, class: Class) -> bool {
        self.0.is_everything() || self.0.covers(&class.java_name())
    }

    /// Each of its names by itself.
    pub(crate) fn parts(&self) -> impl Iterator<Item = (&str, Selection)> {
        self.0.names().iter().map(|name| (name.as_str(), Selection(Only::new(&[name]))))
    }
}

/// `java.lang.String.length`.
pub(crate) fn full_name(method: Method) -> String {
    format!("{}.{}", method.class().java_name(), method.name())
}
