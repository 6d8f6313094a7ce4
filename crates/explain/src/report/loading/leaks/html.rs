//! Leaks on the HTML page.

use maud::{Markup, html};

use super::text::others_text;
use super::{Leak, Leaks};
use crate::terminal::printable;

impl Leaks {
    pub(in crate::report::loading) fn html(&self) -> Markup {
        html! {
            @if let Some(totals) = self.totals() {
                h2 { "Loader leaks" }
                p.faint { (totals) }
                @for group in self.by_cause() { (section(&group)) }
            }
        }
    }
}

fn section(group: &[&Leak]) -> Markup {
    let leak = group[0];
    html! {
        section {
            h3 { span.kind { "leak" } " " (printable(&leak.summary())) }
            div.scroll { table {
                tr { td { b { (printable(&leak.path.root.text())) } } td { (printable(&leak.path.root.object)) } }
                @for step in &leak.path.steps {
                    tr { td { b { (printable(&step.text())) } } td { (printable(&step.object)) } }
                }
            } }
            @if let Some(source) = &leak.source { p.faint { "its classes came from " (printable(source)) } }
            p.faint {
                (leak.closing_text())
                @if let Some(at) = &leak.closed_at { " " span.place { (printable(&at.to_string())) } }
            }
            @if let Some(others) = others_text(group) { p { (printable(&others)) } }
        }
    }
}
