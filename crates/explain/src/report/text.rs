//! Reports for a terminal.

use std::collections::BTreeMap;

use super::identity::Identity;
use super::tree::{self, Folded};
use super::{CheckReport, Findings, Hazard, Loading, Note, Outcome, Place, Report, Why, milliseconds, quoted};
use crate::sources::Sources;
use crate::terminal::{ERROR, FAINT, GOOD, PLACE, PLAIN, STRONG, Table, WARNING, counted, listed, styled};

/// How many first touches or entries a hazard names, and how many classes a reason for not checking. JSON has all.
const NAMES_SHOWN: usize = 3;
/// How many lines a list of things that fail nothing may have.
const LONGEST_LIST: usize = 30;

impl Report {
    /// The tree gives up details to fit into `width` columns.
    pub fn text(&self, width: Option<usize>) -> String {
        let folded = self.folded();
        let mut sections: Vec<_> = [folded.tree(width), folded.jar_list()].into_iter().flatten().collect();
        sections.extend(self.loading.iter().flat_map(Loading::sections));
        let mut answers = self.findings().sections(Hazard::is_proven_deadlock);
        answers.extend(self.why.iter().map(Why::text));
        answers.extend(self.order_text());
        let place = if self.is_big() { 0 } else { sections.len() };
        sections.splice(place..place, answers);
        sections.push(self.findings().closing_line(&self.totals()));
        sections.join("\n")
    }

    pub(super) fn totals(&self) -> String {
        let done = self.initializations.iter().filter(|it| it.outcome == Outcome::Done).count();
        let mut totals = vec![format!("{} initialized", counted(done, "class"))];
        totals.extend(tree::troubles(self.initializations.iter()));
        totals.join(", ")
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

impl Folded<'_> {
    fn tree(&self, width: Option<usize>) -> Option<String> {
        /// The trigger, place, thread, time and loader, in the order in which they get room in a narrow terminal.
        const OPTIONAL: [usize; 5] = [1, 2, 3, 6, 4];
        let full = self.table(None)?;
        Some(match width.filter(|&width| full.width() > width) {
            None => full.render(""),
            Some(width) => self.table(Some(width / 2))?.within(width, &OPTIONAL).render(""),
        })
    }

    /// With a limit on the class column, triggers are brief too.
    fn table(&self, class_width: Option<usize>) -> Option<Table> {
        let first = self.rows.first()?;
        let threads = self.rows.iter().any(|it| it.thread_index != first.thread_index || it.thread != first.thread);
        let loaders = self.rows.iter().any(|it| it.loader != first.loader);
        let only_if = |shown: bool, text: &str| if shown { text.to_owned() } else { String::new() };

        let mut table = Table::default();
        let (thread, loader) = (only_if(threads, "thread"), only_if(loaders, "loader"));
        table.row(["class", "trigger", "at", &thread, &loader, "<clinit>", "time"].map(|title| (FAINT, title)));
        for (lines, it) in self.outline() {
            let (class, trigger) = match class_width {
                None => (it.class.clone(), self.trigger_text(it)),
                Some(width) => {
                    (abbreviated(&it.class, width.saturating_sub(lines.chars().count())), it.cause.trigger.to_owned())
                }
            };
            table.row([
                (if it.order.is_some() { STRONG } else { PLAIN }, format!("{lines}{class}")),
                (PLAIN, trigger),
                (PLACE, only_if(!it.is_parents_supertype, &Place::source_of(&it.cause.at))),
                (PLAIN, only_if(threads, &it.thread)),
                (PLAIN, only_if(loaders, &it.loader)),
                (PLAIN, it.order.map_or("-".to_owned(), |order| format!("#{order}"))),
                (FAINT, milliseconds(it.duration)),
                (ERROR, only_if(it.outcome != Outcome::Done, it.outcome.name())),
            ]);
        }
        Some(table)
    }

    fn jar_list(&self) -> Option<String> {
        let mut table = Table::default();
        table.row(["folded jar", "initialized", "own time"].map(|title| (FAINT, title)));
        for jar in &self.jars {
            let time = milliseconds(jar.own_time);
            table.row([(STRONG, jar.name.clone()), (PLAIN, jar.size()), (FAINT, time), (ERROR, jar.troubles())]);
        }
        table.row([(FAINT, "--only PACKAGE shows a part of these, and --all every class")]);
        (!self.jars.is_empty()).then(|| table.render(""))
    }
}

/// Cuts the parts of the package to their first letters, from the left, until the name fits: `o.e.shop.Cart`.
fn abbreviated(class: &str, room: usize) -> String {
    let mut parts: Vec<_> = class.split('.').collect();
    let mut length = class.chars().count();
    let packages = parts.len() - 1;
    for part in &mut parts[..packages] {
        if length > room {
            length -= part.chars().skip(1).count();
            *part = &part[..part.ceil_char_boundary(1)];
        }
    }
    parts.join(".")
}

impl CheckReport {
    pub fn text(&self) -> String {
        let mut sections = self.findings().sections(|_| false);
        let mut totals = format!("{} checked", counted(self.checked, "class"));
        if !self.not_checked.is_empty() {
            sections.push(format!("{}\n{}", styled(STRONG, "not checked:"), self.not_checked_list()));
            totals += &format!(", {} not checked", self.not_checked.len());
        }
        if let Some(text) = self.interruption() {
            sections.push(format!("{} {}\n", styled(ERROR, "interrupted:"), styled(STRONG, &text)));
        }
        sections.push(self.findings().closing_line(&totals));
        sections.join("\n")
    }

    /// A few classes with one reason have a row each, and more share one. What a baseline knows comes last.
    fn not_checked_list(&self) -> String {
        let mut groups: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for it in &self.not_checked {
            groups.entry((self.is_known_as_not_checked(it) == Some(true), &it.reason)).or_default().push(&it.class);
        }
        let mut rows = Vec::new();
        for (&(is_known, reason), classes) in &groups {
            let size = if classes.len() > NAMES_SHOWN { classes.len() } else { 1 };
            rows.extend(classes.chunks(size).map(|classes| (is_known, classes, reason)));
        }
        rows.sort_by_key(|&(is_known, classes, _)| (is_known, classes.len() == 1, classes[0]));

        let mut table = Table::default();
        for &(is_known, classes, reason) in rows.iter().take(LONGEST_LIST) {
            let reason = if is_known { format!("{reason} (known)") } else { reason.clone() };
            if let [class] = classes {
                table.row([(PLAIN, *class), (FAINT, &reason)]);
            } else {
                table.row([(PLAIN, counted(classes.len(), "class")), (FAINT, reason)]);
                table.row([(PLAIN, format!("  {}", listed(classes, NAMES_SHOWN)))]);
            }
        }
        let left_out = rows.iter().skip(LONGEST_LIST).map(|(_, classes, _)| classes.len()).sum();
        table.render("  ") + &rest_of_list(left_out)
    }
}

impl Findings<'_> {
    /// A known hazard takes one line, unless it `is_told_anyway`.
    fn sections(self, is_told_anyway: fn(&Hazard) -> bool) -> Vec<String> {
        let told = self.all().filter(|&(hazard, is_known)| is_known != Some(true) || is_told_anyway(hazard));
        let mut sections: Vec<_> = told.map(|(hazard, _)| hazard.text(self.sources())).collect();
        let remarks = self.remarks.iter().map(|remark| {
            let doubt = remark.doubt.as_ref().map(|doubt| format!("  {}\n", styled(FAINT, doubt)));
            remark.brief("remark:") + &doubt.unwrap_or_default()
        });
        let stored = |label: &str, it: &Identity| brief_line(label, &it.label(), &None, &it.kind);
        let lists = [
            capped(remarks),
            capped(self.known_hazards().map(|hazard| hazard.brief("known:"))),
            self.review.gone.iter().map(|it| stored("gone:", &it.identity)).collect(),
            capped(self.review.not_seen.iter().map(|it| stored("not seen:", &it.identity))),
        ];
        sections.extend(lists.into_iter().filter(|list| !list.is_empty()));
        sections
    }

    fn closing_line(self, totals: &str) -> String {
        let style = if self.has_new() || self.is_void() { WARNING } else { GOOD };
        format!("{totals}, {}{}\n", self.side_counts(), styled(style, &self.verdict()))
    }
}

impl Hazard {
    pub fn text(&self, sources: &Sources) -> String {
        let mut table = Table::default();
        for (note, source_line) in quoted(self.brief_lines(), sources) {
            table.row([(PLAIN, note.text), (PLACE, Place::source_of(&note.at))]);
            if let Some(line) = source_line {
                table.row([(FAINT, format!("    {line}"))]);
            }
        }
        for (label, names) in [("first touch", &self.first_touches), ("entry", &self.entries)] {
            if !names.is_empty() {
                table.row([(PLAIN, format!("{label}: {}", listed(names, NAMES_SHOWN)))]);
            }
        }
        if let Some(file) = &self.reproducer {
            table.row([(PLAIN, format!("reproducer: {file}"))]);
        }
        table.row([(FAINT, format!("help: {}", self.help()))]);
        headline(self.is_error(), &self.summary, self.kind()) + &table.render("  ")
    }

    fn brief(&self, label: &str) -> String {
        brief_line(label, &self.summary, &self.at, self.kind())
    }
}

impl Why {
    fn text(&self) -> String {
        let mut table = Table::default();
        for Note { text, at } in self.lines() {
            table.row([(PLAIN, text), (PLACE, Place::source_of(&at))]);
        }
        format!("{}\n{}", styled(STRONG, &self.summary), table.render("  "))
    }
}

fn headline(is_error: bool, summary: &str, tag: &str) -> String {
    let severity = if is_error { styled(ERROR, "error:") } else { styled(WARNING, "warning:") };
    format!("{severity} {} {}\n", styled(STRONG, summary), styled(FAINT, &format!("[{tag}]")))
}

fn brief_line(label: &str, summary: &str, at: &Option<Place>, kind: &str) -> String {
    let place = at.as_ref().map(|at| format!(" at {}", styled(PLACE, &at.source()))).unwrap_or_default();
    let kind = styled(FAINT, &format!("[{kind}]"));
    format!("{} {}{place} {kind}\n", styled(STRONG, label), styled(PLAIN, summary))
}

fn capped(mut items: impl Iterator<Item = String>) -> String {
    let shown: String = items.by_ref().take(LONGEST_LIST).collect();
    shown + &rest_of_list(items.count())
}

fn rest_of_list(count: usize) -> String {
    match count {
        0 => String::new(),
        _ => format!("  {}\n", styled(FAINT, &format!("and {count} more, which `--format json` lists"))),
    }
}
