//! One self-contained page, with no script. `maud` escapes every value that is spliced in.

mod drawings;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::{DiffLine, Hazard, Note, Outcome, Place, Report, Why, milliseconds};
use crate::terminal::printable;

impl Report {
    pub fn html(&self) -> String {
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
                    title { "Class initialization" }
                    style { (PreEscaped(include_str!("style.css"))) }
                }
                body {
                    h1 { "Class initialization" }
                    p.faint { (self.totals()) ", " (self.verdict()) }
                    @for it in &self.hazards { (hazard(it)) }
                    @if self.order_differs() { (order_diff(self.order_diff.iter().flatten())) }
                    @for it in &self.why { (why(it)) }
                    h2 { "Tree" }
                    (self.tree_table())
                    h2 { "Timeline" }
                    p.faint { "In order, but not to scale. The top row gives the time at which each bar starts." }
                    (drawings::timeline(&self.initializations))
                    @if let Some(it) = &self.loading { (it.html()) }
                }
            }
        };
        page.into_string() + "\n"
    }

    fn tree_table(&self) -> Markup {
        html! {
            div.scroll { table {
                (heading(&["Class", "Trigger", "At", "Thread", "Loader", "<clinit>", "Time"]))
                @for (lines, it) in self.outline() {
                    tr {
                        td {
                            span.faint { (lines) } b { (printable(&it.class)) }
                            @if it.outcome != Outcome::Done {
                                span class={ "kind " (it.outcome.name()) } { (it.outcome.name()) }
                            }
                        }
                        td { (printable(&self.trigger_text(it))) }
                        td { (place(&it.cause.at)) }
                        td { (printable(&it.thread)) }
                        td { (printable(&it.loader)) }
                        td { @if let Some(order) = it.order { "#" (order) } @else { "-" } }
                        td.faint { (milliseconds(it.duration)) }
                    }
                }
            } }
        }
    }
}

fn hazard(hazard: &Hazard) -> Markup {
    html! {
        section class=(hazard.severity()) {
            h3 { span.kind { (hazard.kind()) } " " (printable(&hazard.summary)) }
            (notes(&hazard.brief_lines()))
            @if !hazard.cycle.is_empty() { (drawings::cycle(&hazard.cycle)) }
            p.faint { "Help: " (hazard.help()) "." }
        }
    }
}

fn order_diff<'a>(lines: impl Iterator<Item = &'a DiffLine>) -> Markup {
    html! {
        section.error {
            h3 { "The initialization order is not the expected one (- expected, + actual)" }
            pre { @for line in lines { span.bad[line.sign != ' '] { (line.sign) " " (printable(&line.class)) "\n" } } }
        }
    }
}

fn why(why: &Why) -> Markup {
    let frames = why.stack.iter().map(|frame| Note::new(format!("at {}", frame.method_name()), &Some(frame.clone())));
    html! {
        section {
            h3 { (printable(&why.summary)) }
            (notes(&why.notes.iter().cloned().chain(frames).collect::<Vec<_>>()))
        }
    }
}

pub(super) fn heading(titles: &[&str]) -> Markup {
    html! { tr { @for title in titles { th { (title) } } } }
}

fn notes(notes: &[Note]) -> Markup {
    html! { table.notes { @for note in notes { tr { td { (printable(&note.text)) } td { (place(&note.at)) } } } } }
}

fn place(place: &Option<Place>) -> Markup {
    html! { @if let Some(it) = place { span.place title=(printable(&it.to_string())) { (printable(&it.source())) } } }
}
