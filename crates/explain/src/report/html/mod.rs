//! One self-contained page, with no script. `maud` escapes every value that is spliced in.

mod drawings;

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::tree::Folded;
use super::{Findings, Hazard, Note, Outcome, Place, Report, Why, milliseconds, quoted};
use crate::expect::DiffLine;
use crate::sources::Sources;
use crate::terminal::printable;

impl Report {
    pub fn html(&self) -> String {
        let (findings, folded) = (self.findings(), self.folded());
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
                    p.faint { (self.totals()) ", " (findings.side_counts()) (findings.verdict()) }
                    @if let Some(warning) = self.filter_warning() { p.bad { (printable(&warning)) } }
                    @for it in findings.new_hazards() { (hazard(it, findings.sources())) }
                    @if self.order_differs() { (order_diff(self.order_diff.iter().flatten())) }
                    @for it in &self.why { (why(it)) }
                    (findings.lesser_lists())
                    h2 { "Tree" }
                    (folded.tree_table())
                    @if !folded.jars.is_empty() { h2 { "Folded jars" } (folded.jar_details()) }
                    h2 { "Timeline" }
                    p.faint { "In order, but not to scale. The top row gives the time at which each bar starts." }
                    (drawings::timeline(&folded.rows))
                    @if let Some(it) = &self.loading { (it.html()) }
                }
            }
        };
        page.into_string() + "\n"
    }
}

impl Findings<'_> {
    /// What fails nothing: remarks, and what the baseline had.
    fn lesser_lists(self) -> Markup {
        let stored = [("Gone", &self.review.gone), ("In the baseline, and not seen", &self.review.not_seen)];
        html! {
            @if !self.remarks.is_empty() { h2 { "Remarks" } }
            @for it in self.remarks { (closed_hazard(it, self.sources())) }
            @if self.known_hazards().next().is_some() { h2 { "Known" } }
            @for it in self.known_hazards() { (closed_hazard(it, self.sources())) }
            @for (title, hazards) in stored {
                @if !hazards.is_empty() { h2 { (title) } }
                @for it in hazards {
                    p { span.kind { (printable(&it.identity.kind)) } " " (printable(&it.identity.label())) }
                }
            }
        }
    }
}

impl Folded<'_> {
    fn jar_details(&self) -> Markup {
        html! {
            @for jar in &self.jars {
                details {
                    summary {
                        b { (printable(&jar.name)) } " "
                        span.faint { (jar.size()) ", " (milliseconds(jar.own_time)) } " " span.bad { (jar.troubles()) }
                    }
                    pre {
                        @for it in &jar.classes {
                            (printable(&it.class))
                            @if it.outcome != Outcome::Done { " " span.bad { (it.outcome.name()) } }
                            "\n"
                        }
                    }
                }
            }
        }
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

fn hazard(hazard: &Hazard, sources: &Sources) -> Markup {
    html! {
        section class=(hazard.severity()) {
            h3 { span.kind { (hazard.kind()) } " " (printable(&hazard.summary)) }
            (notes(quoted(hazard.brief_lines(), sources)))
            @if !hazard.cycle.is_empty() { (drawings::cycle(&hazard.cycle)) }
            p.faint { "Help: " (hazard.help()) "." }
        }
    }
}

/// One line, which opens to show the whole hazard.
fn closed_hazard(it: &Hazard, sources: &Sources) -> Markup {
    html! {
        details {
            summary {
                span.kind { (it.kind()) } " " (printable(&it.summary)) " " (place(&it.at))
                @if let Some(doubt) = &it.doubt { div.faint { (printable(doubt)) } }
            }
            (hazard(it, sources))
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
    html! {
        section {
            h3 { (printable(&why.summary)) }
            (notes(why.lines().map(|note| (note, None))))
        }
    }
}

pub(super) fn heading(titles: &[&str]) -> Markup {
    html! { tr { @for title in titles { th { (title) } } } }
}

/// Each note may have a source line.
fn notes(notes: impl Iterator<Item = (Note, Option<String>)>) -> Markup {
    html! {
        table.notes {
            @for (note, source_line) in notes {
                tr { td { (printable(&note.text)) } td { (place(&note.at)) } }
                @if let Some(line) = source_line { tr { td.source colspan="2" { (printable(&line)) } } }
            }
        }
    }
}

fn place(place: &Option<Place>) -> Markup {
    html! { @if let Some(it) = place { span.place title=(printable(&it.to_string())) { (printable(&it.source())) } } }
}
