//! A trace for a terminal: a heading for each source line that is reached, and a row for each event.

use anstyle::Style;
use minijvm_explain::sources::Sources;
use minijvm_explain::terminal::{FAINT, GOOD, PLACE, PLAIN, STRONG, WARNING, styled};

use super::model::{Bytecode, Event, Trace, TracedMethod, What, variable_name};

/// Deeper frames are indented no further.
const MOST_INDENTS: usize = 12;
/// A wider instruction or stack pushes the rest of its own row to the right.
const WIDEST_COLUMN: usize = 40;
/// What the offset and the gaps of a row take.
const FRAME_WIDTH: usize = 10;

/// Of the columns of one method's rows.
#[derive(Clone, Copy, Default)]
struct Widths {
    code: usize,
    stack: usize,
    locals: usize,
}

impl Trace {
    /// Styled for a terminal. If a method's rows would be wider than `width`, its locals get a row whenever they change.
    pub fn text(&self, sources: &Sources, width: Option<usize>) -> String {
        let (mut text, mut last_place, mut last_locals) = (String::new(), None, String::new());
        let widths = self.column_widths();
        for event in &self.events {
            let margin = self.margin(event);
            if let What::Step { method, at, stack, locals } = &event.what {
                let (traced, bytecode) = (&self.methods[*method], &self.methods[*method].code[*at]);
                let place = Some((event.thread, event.depth, method, bytecode.line));
                if place != last_place || *at == 0 {
                    text += &format!("{margin}{}\n", self.heading(*method, bytecode.line, sources));
                    last_place = place;
                    last_locals.clear();
                }
                let Widths { code: code_width, stack: stack_width, locals: locals_width } = widths[*method];
                let (stack, locals) = (bracketed(stack), named(traced, bytecode, locals));
                let start = format!("{:>4}  {:code_width$}  {stack:stack_width$}  ", bytecode.offset, bytecode.text);
                let needed = self.margin_width(event) + FRAME_WIDTH + code_width + stack_width + locals_width;
                let is_narrow = width.is_some_and(|width| needed > width);
                if is_narrow && locals != last_locals {
                    text += &format!("{margin}      {}\n", styled(FAINT, &format!("locals: {locals}")));
                    last_locals.clone_from(&locals);
                }
                if is_narrow || locals.is_empty() {
                    text += &format!("{margin}{}\n", styled(PLAIN, start.trim_end()));
                } else {
                    text += &format!("{margin}{}{}\n", styled(PLAIN, &start), styled(FAINT, &locals));
                }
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

    /// By method.
    fn column_widths(&self) -> Vec<Widths> {
        let mut widths = vec![Widths::default(); self.methods.len()];
        for event in &self.events {
            if let What::Step { method, at, stack, locals } = &event.what {
                let (traced, bytecode) = (&self.methods[*method], &self.methods[*method].code[*at]);
                let own = &mut widths[*method];
                own.code = own.code.max(bytecode.text.chars().count()).min(WIDEST_COLUMN);
                own.stack = own.stack.max(bracketed(stack).chars().count()).min(WIDEST_COLUMN);
                own.locals = own.locals.max(named(traced, bytecode, locals).chars().count());
            }
        }
        widths
    }

    fn margin_width(&self, event: &Event) -> usize {
        indent(event) + if self.threads.len() == 1 { 0 } else { self.threads[event.thread].len() + "[] ".len() }
    }

    fn margin(&self, event: &Event) -> String {
        let indent = " ".repeat(indent(event));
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

fn indent(event: &Event) -> usize {
    2 * event.depth.saturating_sub(1).min(MOST_INDENTS)
}

/// `a=6 b=7`
fn named(method: &TracedMethod, bytecode: &Bytecode, locals: &[String]) -> String {
    let named = locals.iter().enumerate().filter(|(_, value)| !value.is_empty()).map(|(local, value)| {
        let name = variable_name(&method.variables, local, bytecode.offset);
        format!("{}={value}", name.map_or_else(|| format!("local{local}"), str::to_owned))
    });
    Vec::from_iter(named).join(" ")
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
