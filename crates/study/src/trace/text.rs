//! A trace for a terminal: a heading for each source line that is reached, and a row for each event.

use anstyle::Style;
use minijvm_explain::sources::Sources;
use minijvm_explain::terminal::{FAINT, GOOD, PLACE, PLAIN, STRONG, WARNING, styled};

use super::model::{Bytecode, Event, Trace, TracedMethod, What, variable_name};

/// Deeper frames are indented no further.
const MOST_INDENTS: usize = 12;
/// A wider instruction or stack pushes the rest of its own row to the right.
const WIDEST_COLUMN: usize = 40;

impl Trace {
    /// Styled for a terminal.
    pub fn text(&self, sources: &Sources) -> String {
        let (mut text, mut last_place) = (String::new(), None);
        let widths = self.column_widths();
        for event in &self.events {
            let margin = self.margin(event);
            if let What::Step { method, at, stack, locals } = &event.what {
                let (traced, bytecode) = (&self.methods[*method], &self.methods[*method].code[*at]);
                let place = Some((event.thread, event.depth, method, bytecode.line));
                if std::mem::replace(&mut last_place, place) != place || *at == 0 {
                    text += &format!("{margin}{}\n", self.heading(*method, bytecode.line, sources));
                }
                text += &format!("{margin}{}\n", row(traced, bytecode, widths[*method], stack, locals));
            } else if let Some(sentence) = self.sentence(&event.what) {
                let under_step = if event.depth == 0 { "" } else { "      " };
                text += &format!("{margin}{under_step}{}\n", styled(style_of(&event.what), &format!("* {sentence}")));
            }
        }
        text += &format!("\n{}\n", styled(STRONG, &self.totals()));
        for note in self.limit_note().as_deref().into_iter().chain(self.naming_hint()) {
            text += &format!("note: {note}\n");
        }
        text
    }

    /// For each method, of its instructions and of its stacks.
    fn column_widths(&self) -> Vec<[usize; 2]> {
        let mut widths = vec![[0; 2]; self.methods.len()];
        for event in &self.events {
            if let What::Step { method, at, stack, .. } = &event.what {
                let cells = [&self.methods[*method].code[*at].text, &bracketed(stack)];
                for (width, cell) in widths[*method].iter_mut().zip(cells) {
                    *width = cell.chars().count().clamp(*width, WIDEST_COLUMN);
                }
            }
        }
        widths
    }

    fn margin(&self, event: &Event) -> String {
        let indent = "  ".repeat(event.depth.saturating_sub(1).min(MOST_INDENTS));
        if self.threads.len() == 1 {
            return indent;
        }
        format!("{} {indent}", styled(FAINT, &format!("[{}]", self.threads[event.thread])))
    }

    /// `Main.area   Main.java:2   return a * b;`
    fn heading(&self, method: usize, line: Option<u16>, sources: &Sources) -> String {
        let traced = &self.methods[method];
        let mut heading = styled(STRONG, &self.method_name(method));
        if let Some((file, line)) = traced.file.as_ref().zip(line) {
            heading += &format!("   {}", styled(PLACE, &format!("{file}:{line}")));
            let source = sources.line(&self.classes[traced.class].name, file, line);
            heading.extend(source.map(|source| format!("   {}", styled(FAINT, &source.replace('\t', " ")))));
        }
        heading
    }
}

/// `   2  imul      [6, 7]      a=6 b=7`
fn row(method: &TracedMethod, bytecode: &Bytecode, widths: [usize; 2], stack: &[String], locals: &[String]) -> String {
    let named = locals.iter().enumerate().filter(|(_, value)| !value.is_empty()).map(|(local, value)| {
        let name = variable_name(&method.variables, local, bytecode.offset);
        format!("{}={value}", name.map_or_else(|| format!("local{local}"), str::to_owned))
    });
    let (stack, locals) = (bracketed(stack), Vec::from_iter(named).join(" "));
    let start = format!("{:>4}  {:2$}  {stack:3$}  ", bytecode.offset, bytecode.text, widths[0], widths[1]);
    if locals.is_empty() { styled(PLAIN, start.trim_end()) } else { styled(PLAIN, &start) + &styled(FAINT, &locals) }
}

fn bracketed(stack: &[String]) -> String {
    format!("[{}]", stack.join(", "))
}

fn style_of(what: &What) -> Style {
    match what {
        What::Ask { .. } | What::Resolve { .. } | What::Output { .. } => FAINT,
        What::EarlyRead { .. } | What::Failed { .. } | What::Unwind { .. } | What::NotStepped { .. } => WARNING,
        _ => GOOD,
    }
}
