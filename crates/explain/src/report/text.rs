//! Reports for a terminal.

use super::{CheckReport, Hazard, LoadedClass, Loading, Note, Outcome, Place, Report, Why, milliseconds, outline};
use crate::terminal::{ERROR, FAINT, GOOD, PLACE, PLAIN, STRONG, Table, WARNING, counted, listed, styled};

/// How many first touches a hazard names. JSON has them all.
const FIRST_TOUCHES_SHOWN: usize = 3;
/// Stands in place of the number of hazards when there was nothing to find one in.
const NOTHING_RAN: &str = "nothing to judge";

impl Report {
    pub fn text(&self) -> String {
        let mut sections = Vec::new();
        if !self.initializations.is_empty() {
            sections.push(self.tree());
        }
        sections.extend(self.loading.iter().flat_map(|loading| [loading.hierarchy(), loading.class_list()]));
        sections.extend(self.hazards.iter().map(Hazard::text));
        sections.extend(self.why.iter().map(Why::text));
        sections.extend(self.order_text());
        sections.push(closing_line(&self.totals(), &self.hazards, self.has_run));
        sections.join("\n")
    }

    pub(super) fn totals(&self) -> String {
        let done = self.initializations.iter().filter(|it| it.outcome == Outcome::Done).count();
        let mut totals = format!("{} initialized", counted(done, "class"));
        for outcome in [Outcome::Failed, Outcome::Unfinished] {
            match self.initializations.iter().filter(|it| it.outcome == outcome).count() {
                0 => {}
                count => totals += &format!(", {count} {}", outcome.name()),
            }
        }
        totals
    }

    pub(super) fn verdict(&self) -> String {
        if self.has_run || !self.hazards.is_empty() {
            counted(self.hazards.len(), "hazard")
        } else {
            NOTHING_RAN.into()
        }
    }

    fn tree(&self) -> String {
        let first = &self.initializations[0];
        let threads =
            self.initializations.iter().any(|it| it.thread_index != first.thread_index || it.thread != first.thread);
        let loaders = self.initializations.iter().any(|it| it.loader != first.loader);
        let only_if = |shown: bool, text: &str| if shown { text.to_owned() } else { String::new() };

        let mut table = Table::default();
        let (thread, loader) = (only_if(threads, "thread"), only_if(loaders, "loader"));
        table.row(["class", "trigger", "at", &thread, &loader, "<clinit>", "time"].map(|title| (FAINT, title)));
        for (lines, it) in self.outline() {
            table.row([
                (if it.order.is_some() { STRONG } else { PLAIN }, format!("{lines}{}", it.class)),
                (PLAIN, self.trigger_text(it)),
                (PLACE, only_if(!it.is_parents_supertype, &Place::source_of(&it.cause.at))),
                (PLAIN, only_if(threads, &it.thread)),
                (PLAIN, only_if(loaders, &it.loader)),
                (PLAIN, it.order.map_or("-".to_owned(), |order| format!("#{order}"))),
                (FAINT, milliseconds(it.duration)),
                (ERROR, only_if(it.outcome != Outcome::Done, it.outcome.name())),
            ]);
        }
        table.render("")
    }

    /// The diff of `--expect`, if there is a difference.
    pub fn order_text(&self) -> Option<String> {
        let diff = self.order_diff.as_ref().filter(|_| self.order_differs())?;
        let mut text = headline(true, "the initialization order is not the expected one", "- expected, + actual");
        for line in diff {
            let style = match line.sign {
                '-' => ERROR,
                '+' => GOOD,
                _ => PLAIN,
            };
            text += &format!("{}\n", styled(style, &format!("{} {}", line.sign, line.class)));
        }
        Some(text)
    }
}

impl CheckReport {
    pub fn text(&self) -> String {
        let mut sections: Vec<_> = self.hazards.iter().map(Hazard::text).collect();
        let mut totals = format!("{} checked", counted(self.checked, "class"));
        if !self.not_checked.is_empty() {
            let mut table = Table::default();
            for skipped in &self.not_checked {
                table.row([(PLAIN, &skipped.class), (FAINT, &skipped.reason)]);
            }
            sections.push(format!("{}\n{}", styled(STRONG, "not checked:"), table.render("  ")));
            totals += &format!(", {} not checked", self.not_checked.len());
        }
        sections.push(closing_line(&totals, &self.hazards, self.checked > 0));
        sections.join("\n")
    }
}

impl Hazard {
    pub fn text(&self) -> String {
        let mut table = note_table(&self.brief_lines());
        if !self.first_touches.is_empty() {
            table.row([(PLAIN, format!("first touch: {}", listed(&self.first_touches, FIRST_TOUCHES_SHOWN)))]);
        }
        table.row([(FAINT, format!("help: {}", self.help()))]);
        headline(self.is_error(), &self.summary, self.kind()) + &table.render("  ")
    }
}

impl Why {
    fn text(&self) -> String {
        let mut table = note_table(&self.notes);
        for frame in &self.stack {
            table.row([(PLAIN, format!("at {}", frame.method_name())), (PLACE, frame.source())]);
        }
        format!("{}\n{}", styled(STRONG, &self.summary), table.render("  "))
    }
}

impl Loading {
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

fn headline(is_error: bool, summary: &str, remark: &str) -> String {
    let severity = if is_error { styled(ERROR, "error:") } else { styled(WARNING, "warning:") };
    format!("{severity} {} {}\n", styled(STRONG, summary), styled(FAINT, &format!("[{remark}]")))
}

fn note_table(notes: &[Note]) -> Table {
    let mut table = Table::default();
    for note in notes {
        table.row([(PLAIN, note.text.clone()), (PLACE, Place::source_of(&note.at))]);
    }
    table
}

fn closing_line(totals: &str, hazards: &[Hazard], has_run: bool) -> String {
    let verdict = match hazards.len() {
        0 if !has_run => styled(WARNING, NOTHING_RAN),
        0 => styled(GOOD, "no hazards"),
        count => styled(WARNING, &counted(count, "hazard")),
    };
    format!("{totals}, {verdict}\n")
}
