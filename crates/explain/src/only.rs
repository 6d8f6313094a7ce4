//! `--only`: the packages and classes that a report is narrowed to.

/// With no names, it covers every class.
#[derive(Clone, Default)]
pub struct Only {
    names: Vec<String>,
}

impl Only {
    /// Each name is a package with its subpackages, or a class with its nested classes.
    pub fn new(typed: &[impl AsRef<str>]) -> Only {
        Only { names: typed.iter().map(|name| tidy(name.as_ref())).collect() }
    }

    /// Checks one value of the option. It suits clap's `value_parser`.
    pub fn parse_name(typed: &str) -> Result<String, &'static str> {
        let name = tidy(typed);
        let is_odd = |letter: char| letter.is_whitespace() || "*?,:;".contains(letter);
        if name.split('.').any(str::is_empty) || name.contains(is_odd) {
            return Err("expected one package or class, such as com.example; repeat the option for more");
        }
        Ok(name)
    }

    pub fn is_everything(&self) -> bool {
        self.names.is_empty()
    }

    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// Whether a class is inside. Its name may have dots or slashes.
    pub fn covers(&self, class: &str) -> bool {
        self.is_everything() || self.names.iter().any(|name| contains(name, class))
    }

    /// The names that cover none of `classes`. They are probably misspelled.
    pub fn unmatched(&self, classes: &[impl AsRef<str>]) -> Vec<&str> {
        let is_matched = |name: &str| classes.iter().any(|class| contains(name, class.as_ref()));
        self.names.iter().map(String::as_str).filter(|name| !is_matched(name)).collect()
    }
}

/// People also write `com.example.*`, `com/example/` and, as for `-ea`, `com.example...`.
fn tidy(typed: &str) -> String {
    let dotted = typed.trim().replace('/', ".");
    let name = dotted.strip_suffix(".**").or(dotted.strip_suffix(".*")).unwrap_or(&dotted);
    name.trim_matches('.').to_owned()
}

/// A dot in `name` also stands for the `$` before a nested class, as in source code.
fn contains(name: &str, class: &str) -> bool {
    let is_separator = |letter: char| matches!(letter, '.' | '/' | '$');
    let mut letters = class.chars();
    let is_next = |wanted| letters.next().is_some_and(|it| it == wanted || (wanted == '.' && is_separator(it)));
    name.chars().all(is_next) && letters.next().is_none_or(is_separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_has_its_subpackages_however_it_is_typed() {
        for typed in ["a.shop", "a.shop.*", "a.shop.**", "a/shop/", "a.shop...", " a.shop "] {
            let only = Only::new(&[Only::parse_name(typed).unwrap()]);
            assert!(["a.shop.Cart", "a/shop/tax/Rate"].iter().all(|class| only.covers(class)), "{typed}");
            assert!(!["a.shopping.Cart", "a.Main", "b.a.shop.Cart"].iter().any(|class| only.covers(class)), "{typed}");
        }
    }

    #[test]
    fn a_class_has_its_nested_classes() {
        let only = Only::new(&["a.Cart", "b.Outer.Inner"]);
        assert!(["a.Cart", "a.Cart$1", "b.Outer$Inner"].iter().all(|class| only.covers(class)));
        assert!(!["a.Carts", "b.Outer"].iter().any(|class| only.covers(class)));
        assert_eq!(only.unmatched(&["a.Cart$1"]), ["b.Outer.Inner"]);
    }

    #[test]
    fn patterns_and_lists_are_refused() {
        for typed in ["", "*", ".", "a.*.b", "a.Sh*", "a,b", "a b", "a..b"] {
            assert!(Only::parse_name(typed).is_err(), "{typed}");
        }
    }
}
