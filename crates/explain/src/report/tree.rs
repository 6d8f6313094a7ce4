//! The tree of initializations: drawing its branches, cutting classes out of it, and folding a big one by jar.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use percent_encoding::percent_decode_str;

use super::{Initialization, Outcome, Report};
use crate::naming::package;
use crate::terminal::counted;

/// A run with more rows than this is folded, and its report leads with the hazards.
const BIG_RUN: usize = 200;
/// A deeper row gives its depth as a number. Were it indented further, a chain's size would be quadratic.
pub(super) const DEEPEST_INDENT: usize = 16;

/// The tree as people see it.
pub(super) struct Folded<'a> {
    pub rows: Vec<Initialization>,
    /// The slowest first.
    pub jars: Vec<Jar<'a>>,
}

/// The classes of one jar that have no row.
pub(super) struct Jar<'a> {
    pub name: String,
    pub classes: Vec<&'a Initialization>,
    /// Without the initializations nested in theirs.
    pub own_time: Duration,
}

impl Report {
    pub(super) fn is_big(&self) -> bool {
        self.initializations.len() > BIG_RUN
    }

    pub(super) fn folded(&self) -> Folded<'_> {
        let criteria = &self.review.criteria;
        if !self.is_big() || criteria.is_unfolded || !criteria.only.is_everything() {
            return Folded { rows: self.initializations.clone(), jars: Vec::new() };
        }
        let is_own = self.own_code();
        let in_hazards: HashSet<_> = self.hazards.iter().map(|hazard| &hazard.class).collect();
        let has_row =
            |it: &Initialization| it.cause.trigger == "launch" || is_own(it) || in_hazards.contains(&it.class);

        let mut own_times: Vec<_> = self.initializations.iter().map(|it| it.duration).collect();
        for it in &self.initializations {
            if let Some(parent) = it.parent {
                own_times[parent] = own_times[parent].saturating_sub(it.duration);
            }
        }
        let mut jars = BTreeMap::new();
        for (it, own_time) in self.initializations.iter().zip(own_times).filter(|(it, _)| !has_row(it)) {
            let empty = || Jar { name: jar_name(&it.source), classes: Vec::new(), own_time: Duration::ZERO };
            let jar = jars.entry(&it.source).or_insert_with(empty);
            jar.classes.push(it);
            jar.own_time += own_time;
        }
        let mut jars: Vec<_> = jars.into_values().collect();
        jars.sort_by_key(|jar| std::cmp::Reverse(jar.own_time));
        Folded { rows: pruned(&self.initializations, |index| has_row(&self.initializations[index])), jars }
    }

    /// The user's code is in class folders and in the main class's jar. That jar is only a launcher if it holds a
    /// class folder. If it is big itself, it has libraries packed into it, and only the main class's domain counts.
    fn own_code(&self) -> impl Fn(&Initialization) -> bool {
        let main = self.initializations.iter().find(|it| it.cause.trigger == "launch");
        let (main_class, main_source) = main.map_or(("", &None), |it| (&it.class, &it.source));
        let jar_path = main_source.as_deref().map(|source| source.trim_start_matches("file:"));
        let mut folders = self.initializations.iter().filter_map(|it| it.source.as_deref()).filter(|it| is_folder(it));
        let is_launcher = jar_path.is_some_and(|jar| folders.any(|folder| folder.contains(jar)));
        let is_packed = self.initializations.iter().filter(|it| it.source == *main_source).count() > BIG_RUN;
        move |it| {
            let is_in_main_jar = it.source == *main_source && !is_launcher;
            let is_packed_library = is_packed && !domain(&it.class).eq(domain(main_class));
            (is_in_main_jar && !is_packed_library) || it.source.as_deref().is_some_and(is_folder)
        }
    }
}

/// The first two parts of a class's package, such as `com` and `example`.
fn domain(class: &str) -> impl Iterator<Item = &str> {
    package(class).split('.').take(2)
}

impl Jar<'_> {
    /// "2 failed, 1 unfinished", or nothing.
    pub fn troubles(&self) -> String {
        troubles(self.classes.iter().copied()).join(", ")
    }

    pub fn size(&self) -> String {
        counted(self.classes.len(), "class")
    }
}

pub(super) fn troubles<'a>(initializations: impl Iterator<Item = &'a Initialization> + Clone) -> Vec<String> {
    let count = |outcome| (initializations.clone().filter(|it| it.outcome == outcome).count(), outcome);
    let counts = [Outcome::Failed, Outcome::Unfinished].map(count).into_iter().filter(|&(count, _)| count > 0);
    counts.map(|(count, outcome)| format!("{count} {}", outcome.name())).collect()
}

/// `a.jar` for `file:/lib/a.jar`, and for `jar:file:/app.jar!/lib/a.jar!/`.
fn last_name(source: &str) -> &str {
    source.trim_end_matches(['/', '!']).rsplit('/').next().unwrap_or_default()
}

/// The URL of a folder ends with a slash, also inside a jar.
fn is_folder(source: &str) -> bool {
    let is_archive = [".jar", ".war", ".zip"].iter().any(|ending| last_name(source).ends_with(ending));
    source.ends_with('/') && !is_archive
}

fn jar_name(source: &Option<String>) -> String {
    match source {
        Some(source) => percent_decode_str(last_name(source)).decode_utf8_lossy().into_owned(),
        None => "(made at run time)".to_owned(),
    }
}

/// The initializations whose indices are kept, each under its nearest ancestor that is.
pub(crate) fn pruned(all: &[Initialization], is_kept: impl Fn(usize) -> bool) -> Vec<Initialization> {
    let mut kept = Vec::new();
    // For each one: its own index in `kept`, or else its nearest ancestor's.
    let mut nearest: Vec<Option<usize>> = Vec::new();
    for (index, it) in all.iter().enumerate() {
        let parent = it.parent.and_then(|parent| nearest[parent]);
        if is_kept(index) {
            let is_parents_supertype = it.is_parents_supertype && it.parent.is_some_and(&is_kept);
            nearest.push(Some(kept.len()));
            kept.push(Initialization { parent, is_parents_supertype, ..it.clone() });
        } else {
            nearest.push(parent);
        }
    }
    kept
}

impl Folded<'_> {
    /// The rows from top to bottom, each with the lines to draw before it.
    pub fn outline(&self) -> Vec<(String, &Initialization)> {
        let parents: Vec<_> = self.rows.iter().map(|it| it.parent).collect();
        outline(&parents).into_iter().map(|(lines, index)| (lines, &self.rows[index])).collect()
    }

    /// The trigger, and for a supertype the fact that surprises people.
    pub fn trigger_text(&self, row: &Initialization) -> String {
        let label = row.cause.label();
        match row.parent.map(|parent| &self.rows[parent]) {
            Some(subclass) if row.is_parents_supertype && row.order.is_some() => {
                format!("{label}, runs before {}", subclass.class)
            }
            _ => label,
        }
    }
}

/// Orders a forest depth first, and draws its branches. A chain can be thousands deep, so this does not recurse.
pub(super) fn outline(parents: &[Option<usize>]) -> Vec<(String, usize)> {
    let mut children = vec![Vec::new(); parents.len()];
    let mut pending = Vec::new();
    for (index, parent) in parents.iter().enumerate().rev() {
        match *parent {
            Some(parent) => children[parent].push(index),
            None => pending.push((index, 0, String::new(), "", "")),
        }
    }
    let mut rows = Vec::new();
    while let Some((index, depth, above, branch, below)) = pending.pop() {
        let number = if depth > DEEPEST_INDENT { format!("[{depth}] ") } else { String::new() };
        rows.push((format!("{above}{branch}{number}"), index));
        let above = if depth < DEEPEST_INDENT { above + below } else { above };
        for (from_end, &child) in children[index].iter().enumerate() {
            let (branch, continuation) = if from_end == 0 { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            pending.push((child, depth + 1, above.clone(), branch, continuation));
        }
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn outline_keeps_each_subtree_together_when_threads_interleave() {
        let rows = outline(&[None, None, Some(0), Some(1), Some(2), Some(0)]);
        let drawn: Vec<_> = rows.iter().map(|(lines, index)| format!("{lines}{index}")).collect();
        assert_eq!(drawn, ["0", "├─ 2", "│  └─ 4", "└─ 5", "1", "└─ 3"]);
    }

    #[test]
    fn a_folder_inside_a_jar_is_a_folder_and_a_jar_inside_one_is_not() {
        for source in ["file:/out/", "jar:file:/a.jar!/BOOT-INF/classes!/", "jar:nested:/a.jar/!BOOT-INF/classes/!/"] {
            assert!(is_folder(source), "{source}");
        }
        for source in ["file:/a.jar", "jar:file:/a.jar!/lib/b.jar!/", "jar:nested:/a.jar/!lib/b.jar!/", "jrt:/java.sql"]
        {
            assert!(!is_folder(source), "{source}");
        }
    }
}
