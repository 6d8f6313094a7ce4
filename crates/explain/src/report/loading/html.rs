//! Loaders on the HTML page.

use maud::{Markup, html};

use super::Loading;
use crate::report::html::heading;
use crate::terminal::printable;

impl Loading {
    pub(in crate::report) fn html(&self) -> Markup {
        html! {
            (self.leaks.html())
            h2 { "Loaders" }
            div.scroll { table {
                (heading(&["Loader", "Type", "Classes defined"]))
                @for (lines, index) in self.outline() {
                    @let loader = &self.loaders[index];
                    tr {
                        td { span.faint { (lines) } b { (printable(&loader.name)) } }
                        td { (printable(loader.class.as_deref().unwrap_or("the VM"))) }
                        td { (loader.classes_defined) }
                    }
                }
            } }
            h2 { "Loaded classes" }
            div.scroll { table {
                (heading(&["Class", "Asked", "Defined", "Phases"]))
                @for class in &self.classes {
                    tr {
                        td { b { (printable(&class.class)) } }
                        td { @for request in class.request_texts() { div { (printable(&request)) } } }
                        td { (printable(&class.definition_text())) }
                        td { (class.phases.join(", ")) }
                    }
                }
            } }
        }
    }
}
