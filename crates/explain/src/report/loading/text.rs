//! Loaders for a terminal.

use super::{LoadedClass, Loading};
use crate::report::outline;
use crate::terminal::{FAINT, PLAIN, STRONG, Table, counted, styled};

impl Loading {
    pub(in crate::report) fn sections(&self) -> Vec<String> {
        let mut sections = vec![self.hierarchy(), self.class_list()];
        sections.extend(self.leaks.sections());
        sections
    }

    /// The loaders from the top down, each with the lines to draw before it.
    pub(super) fn outline(&self) -> Vec<(String, usize)> {
        outline(&self.loaders.iter().map(|loader| loader.parent).collect::<Vec<_>>())
    }

    fn hierarchy(&self) -> String {
        let mut table = Table::default();
        table.row(["loader", "type", "defined"].map(|title| (FAINT, title)));
        for (lines, index) in self.outline() {
            let loader = &self.loaders[index];
            table.row([
                (STRONG, format!("{lines}{}", loader.name)),
                (PLAIN, loader.class.clone().unwrap_or("the VM".to_owned())),
                (PLAIN, counted(loader.classes_defined, "class")),
            ]);
        }
        table.render("")
    }

    fn class_list(&self) -> String {
        let mut text = String::new();
        for class in &self.classes {
            let mut table = Table::default();
            for request in class.request_texts() {
                table.row([(FAINT, "asked"), (PLAIN, &request)]);
            }
            table.row([(FAINT, "defined"), (PLAIN, &class.definition_text())]);
            table.row([(FAINT, "phases"), (PLAIN, &class.phases.join(", "))]);
            text += &format!("{}\n{}", styled(STRONG, &class.class), table.render("  "));
        }
        text
    }
}

impl LoadedClass {
    /// "app -> platform -> bootstrap -> app.findClass"
    pub(super) fn request_texts(&self) -> impl Iterator<Item = String> {
        self.requests.iter().map(|request| {
            let steps = request.iter().map(|ask| match ask.method {
                "loadClass" => ask.loader.clone(),
                method => format!("{}.{method}", ask.loader),
            });
            steps.collect::<Vec<_>>().join(" -> ")
        })
    }

    pub(super) fn definition_text(&self) -> String {
        format!("by {} from {}", self.loader, self.source.as_deref().unwrap_or("bytes with no code source"))
    }
}
