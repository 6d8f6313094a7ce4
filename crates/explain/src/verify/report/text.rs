//! The report of `minijvm verify` as text. What the baseline has is only counted.

use std::collections::BTreeSet;

use super::causes::by_cause;
use super::{BrokenService, Conflict, HiddenCopy, MissingUse, Problem, Report, SealedPackage};
use crate::groups::grouped;
use crate::naming::{package, simple_name};
use crate::sources::Sources;
use crate::terminal::{ERROR, FAINT, GOOD, PLACE, STRONG, WARNING, counted, listed, printable, styled};

/// How many entries of a long list the text shows.
const SHOWN: usize = 10;
/// How many uses of a missing package, and how many names in one line.
const EXAMPLES: usize = 5;
const LONGEST_SOURCE_LINE: usize = 120;

impl Report {
    pub fn text(&self, sources: &Sources) -> String {
        let problems = self.problems.fresh();
        let explained: BTreeSet<_> = problems.iter().filter_map(|it| it.sealed_package()).collect();
        let sealed = self.sealed.fresh().into_iter().filter(|it| !explained.contains(&*it.package));
        let gone = self.gone.iter().flatten().map(|it| format!("{} {}\n", styled(GOOD, "gone:"), printable(&it.text)));
        let sections = [
            by_cause(problems).iter().map(|group| self.problems_text(group, sources)).collect(),
            paragraph(self.conflicts.fresh().into_iter().map(Conflict::text)),
            paragraph(sealed.map(|it| warning(&it.text()))),
            paragraph(self.services.fresh().into_iter().map(BrokenService::text)),
            missing_text(&self.missing.fresh()),
            paragraph([at_most(SHOWN, "  ", self.skipped_lines())]),
            paragraph([at_most(SHOWN, "  ", self.warnings.iter().map(|(_, text)| warning(text)))]),
            paragraph(gone),
            self.verdict(),
        ];
        sections.concat()
    }

    /// The first problem in full, and the places of the others, which have the same cause.
    fn problems_text(&self, group: &[&Problem], sources: &Sources) -> String {
        let first = group[0];
        let label = styled(ERROR, &format!("error[{}]:", first.stage.name()));
        let mut text = format!("{label} {} {}\n", styled(STRONG, &first.method_name()), first.position());
        text.extend(first.source_line(sources).map(|line| format!("  {line}\n")));
        text += &format!("  {}: {}\n", printable(&first.error), printable(&first.message));
        let seal = self.sealed.all().find(|it| Some(&*it.package) == first.sealed_package());
        for note in first.hidden_copy.iter().map(HiddenCopy::text).chain(seal.map(SealedPackage::text)) {
            text += &format!("  {} {}\n", styled(STRONG, "note:"), printable(&note));
        }
        let also = |other: &&Problem| {
            let line = other.source_line(sources).map(|line| format!("    {line}\n")).unwrap_or_default();
            format!("  also in {} {}\n{line}", short_name(&other.class, &other.method), other.position())
        };
        text + &at_most(SHOWN, "  ", group[1..].iter().map(also)) + "\n"
    }

    fn skipped_lines(&self) -> impl Iterator<Item = String> {
        grouped(self.skipped.fresh(), |it| &it.reason).into_iter().map(|(reason, group)| {
            let others: Vec<_> = group[1..].iter().map(|it| &it.class).collect();
            let also = if others.is_empty() { String::new() } else { format!("; also {}", listed(&others, EXAMPLES)) };
            warning(&format!("{} is not checked in full: {reason}{also}", group[0].class))
        })
    }

    fn verdict(&self) -> String {
        let noun = if self.gone.is_some() { "new problem" } else { "problem" };
        let mut verdict = match self.problems.fresh().len() {
            0 => styled(GOOD, &format!("no {noun}s")),
            count => styled(ERROR, &counted(count, noun)),
        };
        if let Some(gone) = &self.gone {
            let missing: BTreeSet<_> =
                self.missing.0.iter().filter(|it| it.known).map(|it| &it.finding.missing).collect();
            let warnings = missing.len()
                + self.skipped.known_count()
                + self.conflicts.known_count()
                + self.sealed.known_count()
                + self.services.known_count();
            verdict += &format!(", {} known", self.problems.known_count());
            if warnings > 0 {
                verdict += &format!(", {}", counted(warnings, "known warning"));
            }
            if !gone.is_empty() {
                verdict += &format!(", {} gone", gone.len());
            }
        }
        format!("Verified {}: {verdict}\n", counted(self.classes.len(), "class"))
    }
}

/// The missing classes by package, each package with its first users.
fn missing_text(uses: &[&MissingUse]) -> String {
    let count = uses.iter().map(|it| &it.missing).collect::<BTreeSet<_>>().len();
    if count == 0 {
        return String::new();
    }
    let mut text = warning(&format!("{} missing from the class path", counted(count, "class")));
    for (package, uses) in grouped(uses.iter().copied(), |it| package(&it.missing)) {
        let names = Vec::from_iter(uses.iter().map(|it| simple_name(&it.missing)).collect::<BTreeSet<_>>());
        let package = styled(STRONG, if package.is_empty() { "(unnamed package)" } else { package });
        text += &format!("  {package}: {}\n", printable(&listed(&names, EXAMPLES)));
        let line = |it: &MissingUse| {
            let (user, place) = (short_name(&it.class, &it.method), position(&it.file, it.line, &it.input));
            format!("    {} is used by {user} {place}\n", printable(simple_name(&it.missing)))
        };
        text += &at_most(EXAMPLES, "    ", most_varied_first(uses).map(line));
    }
    text + "\n"
}

/// A use of each missing class, then one from each further user, and then the rest.
fn most_varied_first(mut uses: Vec<&MissingUse>) -> impl Iterator<Item = &MissingUse> {
    uses.sort_by_key(|it| it.line.is_none());
    let (mut classes, mut users) = (BTreeSet::new(), BTreeSet::new());
    let mut ranked = Vec::new();
    for it in uses {
        let repeats_class = !classes.insert(&it.missing);
        let repeats_user = !users.insert(&it.class);
        ranked.push(((repeats_class, repeats_user), it));
    }
    ranked.sort_by_key(|&(repeats, _)| repeats);
    ranked.into_iter().map(|(_, it)| it)
}

/// The class, and the method without its descriptor.
fn short_name(class: &str, method: &Option<String>) -> String {
    let name = method.as_ref().and_then(|method| method.split('(').next());
    printable(&name.map_or(class.to_owned(), |name| format!("{class}.{name}"))).into_owned()
}

fn warning(text: &str) -> String {
    format!("{} {}\n", styled(WARNING, "warning:"), printable(text))
}

fn paragraph(entries: impl IntoIterator<Item = String>) -> String {
    let text: String = entries.into_iter().collect();
    if text.is_empty() { text } else { text + "\n" }
}

fn at_most(most: usize, indent: &str, mut entries: impl Iterator<Item = String>) -> String {
    let text: String = entries.by_ref().take(most).collect();
    match entries.count() {
        0 => text,
        more => format!("{text}{indent}and {more} more, which --format json lists\n"),
    }
}

fn position(file: &Option<String>, line: Option<u16>, input: &str) -> String {
    let source = match (file, line) {
        (Some(file), Some(line)) => format!("{file}:{line}, "),
        (Some(file), None) => format!("{file}, "),
        (None, Some(line)) => format!("line {line}, "),
        (None, None) => String::new(),
    };
    styled(PLACE, &format!("({source}in {input})"))
}

impl Problem {
    /// The class, and the method if there is one.
    pub(super) fn method_name(&self) -> String {
        self.method.as_ref().map_or(self.class.clone(), |method| format!("{}.{method}", self.class))
    }

    fn position(&self) -> String {
        position(&self.file, self.line, &self.input)
    }

    fn source_line(&self, sources: &Sources) -> Option<String> {
        let line = sources.quote(&self.class, self.file.as_ref()?, self.line?, LONGEST_SOURCE_LINE)?;
        Some(styled(FAINT, &line))
    }
}

impl HiddenCopy {
    fn text(&self) -> String {
        let HiddenCopy { class, winner, hidden } = self;
        format!("the {class} in {hidden} has this member, but the one in {winner} comes first and hides it")
    }
}

impl Conflict {
    fn text(&self) -> String {
        let Conflict { winner, hidden, classes } = self;
        let count = counted(classes.len(), "class");
        let heading = warning(&format!("{winner} wins over {hidden}, which has a different copy of {count}"));
        format!("{heading}  {}\n", printable(&listed(classes, EXAMPLES)))
    }
}

impl SealedPackage {
    fn text(&self) -> String {
        let SealedPackage { package, sealed_by, also_in } = self;
        format!("{sealed_by} seals package {package}, which also has classes in {}", listed(also_in, SHOWN))
    }
}

impl BrokenService {
    fn text(&self) -> String {
        let BrokenService { input, file, line, provider, reason, .. } = self;
        let provider = if provider.is_empty() { "the line" } else { provider };
        warning(&format!("{file}:{line} (in {input}): {provider} {reason}"))
    }
}
