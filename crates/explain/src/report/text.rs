//! Reports for a terminal.

use super::{CheckReport, Hazard, Loading, Note, Outcome, Place, Report, Why, milliseconds};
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
        sections.extend(self.loading.iter().flat_map(Loading::sections));
        sections.extend(self.hazards.iter().map(Hazard::text));
        sections.extend(remark_list(&self.remarks));
        sections.extend(self.why.iter().map(Why::text));
        sections.extend(self.order_text());
        sections.push(closing_line(&self.totals(), &self.hazards, &self.remarks, self.has_run));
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
        sections.extend(remark_list(&self.remarks));
        let mut totals = format!("{} checked", counted(self.checked, "class"));
        if !self.not_checked.is_empty() {
            let mut table = Table::default();
            for skipped in &self.not_checked {
                table.row([(PLAIN, &skipped.class), (FAINT, &skipped.reason)]);
            }
            sections.push(format!("{}\n{}", styled(STRONG, "not checked:"), table.render("  ")));
            totals += &format!(", {} not checked", self.not_checked.len());
        }
        sections.push(closing_line(&totals, &self.hazards, &self.remarks, self.checked > 0));
        sections.join("\n")
    }
}

impl Hazard {
    pub fn text(&self) -> String {
        let mut table = note_table(&self.brief_lines());
        if !self.first_touches.is_empty() {
            table.row([(PLAIN, format!("first touch: {}", listed(&self.first_touches, FIRST_TOUCHES_SHOWN)))]);
        }
        if !self.entries.is_empty() {
            table.row([(PLAIN, format!("entry: {}", listed(&self.entries, FIRST_TOUCHES_SHOWN)))]);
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

fn remark_list(remarks: &[Hazard]) -> Option<String> {
    let lines = |remark: &Hazard| {
        let place = remark.at.as_ref().map(|at| format!(" at {}", styled(PLACE, &at.source()))).unwrap_or_default();
        let kind = styled(FAINT, &format!("[{}]", remark.kind()));
        let doubt = remark.doubt.as_ref().map(|doubt| format!("  {}\n", styled(FAINT, doubt))).unwrap_or_default();
        format!("{} {}{place} {kind}\n{doubt}", styled(STRONG, "remark:"), styled(PLAIN, &remark.summary))
    };
    (!remarks.is_empty()).then(|| remarks.iter().map(lines).collect())
}

fn closing_line(totals: &str, hazards: &[Hazard], remarks: &[Hazard], has_run: bool) -> String {
    let verdict = match hazards.len() {
        0 if !has_run => styled(WARNING, NOTHING_RAN),
        0 => styled(GOOD, "no hazards"),
        count => styled(WARNING, &counted(count, "hazard")),
    };
    match remarks.len() {
        0 => format!("{totals}, {verdict}\n"),
        count => format!("{totals}, {}, {verdict}\n", counted(count, "remark")),
    }
}
