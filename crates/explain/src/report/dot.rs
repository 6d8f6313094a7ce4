//! The tree and the hazards as a Graphviz graph.

use std::collections::HashSet;

use super::{Outcome, Place, Report, milliseconds};
use crate::terminal::printable;

impl Report {
    pub fn dot(&self) -> String {
        let mut lines = vec![
            "rankdir=LR".to_owned(),
            "node [shape=box, style=rounded, fontname=Helvetica]".to_owned(),
            "edge [fontname=Helvetica, fontsize=10]".to_owned(),
        ];
        let folded = self.folded();
        let mut threads = HashSet::new();
        for (index, it) in folded.rows.iter().enumerate() {
            if threads.insert(it.thread_index) {
                let name = label([format!("thread {}", it.thread)]);
                lines.push(format!("thread{} [label={name}, shape=ellipse]", it.thread_index));
            }
            let order = it.order.map(|order| format!("<clinit> #{order}, ")).unwrap_or_default();
            let details = format!("{order}{}, {}", it.outcome.name(), milliseconds(it.duration));
            let colour = if it.outcome == Outcome::Done { "black" } else { "red" };
            let name = label([format!("{} ({})", it.class, it.loader), details]);
            lines.push(format!("class{index} [label={name}, color={colour}]"));

            let parent = it.parent.map_or(format!("thread{}", it.thread_index), |parent| format!("class{parent}"));
            let trigger = label([folded.trigger_text(it), Place::source_of(&it.cause.at)]);
            lines.push(format!("{parent} -> class{index} [label={trigger}]"));
        }
        for (index, jar) in folded.jars.iter().enumerate() {
            let name = label([jar.name.clone(), jar.size(), jar.troubles()]);
            lines.push(format!("jar{index} [label={name}, shape=folder]"));
        }
        for (index, (hazard, is_known)) in self.findings().all().enumerate() {
            let known = if is_known == Some(true) { "known " } else { "" };
            let title = label([format!("{known}{}: {}", hazard.kind(), hazard.summary)]);
            lines.push(format!("subgraph cluster{index} {{ label={title}; color=red; fontname=Helvetica"));
            let notes =
                hazard.brief_lines().into_iter().map(|note| format!("{}  {}", note.text, Place::source_of(&note.at)));
            lines.push(format!("  notes{index} [shape=note, label={}]", label(notes)));
            for (step, edge) in hazard.cycle.iter().enumerate() {
                let next = (step + 1) % hazard.cycle.len();
                let text = label([edge.label.clone(), Place::source_of(&edge.at)]);
                lines.push(format!("  cycle{index}_{step} [label={}]", label([edge.from.clone()])));
                lines.push(format!("  cycle{index}_{step} -> cycle{index}_{next} [label={text}, color=red]"));
            }
            lines.push("}".to_owned());
        }
        if !self.review.gone.is_empty() {
            let gone = self.review.gone.iter().map(|it| format!("gone {}: {}", it.identity.kind, it.identity.label()));
            lines.push(format!("gone [shape=note, label={}]", label(gone)));
        }
        format!("digraph initialization {{\n  {}\n}}\n", lines.join("\n  "))
    }
}

/// A quoted label, with its lines flush left. Graphviz expands backslash escapes and HTML entities in one.
fn label(lines: impl IntoIterator<Item = String>) -> String {
    let escape = |line: String| printable(&line).replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    let lines: Vec<_> = lines.into_iter().filter(|line| !line.is_empty()).map(escape).collect();
    format!("\"{}\\l\"", lines.join("\\l"))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_label_cannot_end_its_quotes_or_expand_anything() {
        let label = super::label(["a\"]; b\\N&lt;\n".to_owned(), "c".to_owned()]);
        assert_eq!(label, r#""a\"]; b\\N&amp;lt;\\n\lc\l""#);
    }
}
