//! A trace as one page that needs no network. The scripts in `page/` fill it from its data, and only ever with text.

use std::sync::Arc;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use minijvm_explain::sources::{SourceFile, Sources};
use minijvm_explain::terminal::printable;
use serde::Serialize;

use super::model::{Event, Trace, TracedClass, TracedMethod};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";
const SCRIPTS: [&str; 3] =
    [include_str!("page/timeline.js"), include_str!("page/panels.js"), include_str!("page/stepper.js")];

/// A move's name in the script, its label, its key, and what it does.
const MOVES: [(&str, &str, &str, &str); 8] = [
    ("back", "Back", "←", "To the event before"),
    ("forward", "Step", "→", "To the next event, into calls"),
    ("backOver", "Back over", "↑", "To the step before in this frame"),
    ("over", "Over", "↓", "To the next step in this frame"),
    ("backOut", "To call", "I", "Back to the step that made this frame"),
    ("out", "Out", "O", "To the first step after this frame"),
    ("previousClassEvent", "Previous class event", "P", "To where a class last changed"),
    ("nextClassEvent", "Next class event", "N", "To where a class is next defined, linked or initialized"),
];

/// `page/timeline.js` has the same as types.
#[derive(Serialize)]
struct Data<'a> {
    threads: &'a [String],
    classes: &'a [TracedClass],
    methods: Vec<WithSource<'a>>,
    sources: Vec<&'a [String]>,
    events: Vec<WithText<'a>>,
}

#[derive(Serialize)]
struct WithSource<'a> {
    #[serde(flatten)]
    method: &'a TracedMethod,
    source: Option<usize>,
}

#[derive(Serialize)]
struct WithText<'a> {
    #[serde(flatten)]
    event: &'a Event,
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
}

impl Trace {
    pub fn html(&self, program: &str, sources: &Sources) -> String {
        let title = format!("Trace of {}", printable(program));
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    title { (title) }
                    style { (PreEscaped(include_str!("page/style.css"))) }
                }
                body {
                    header {
                        h1 { (title) }
                        span.faint { (self.totals()) @if let Some(hint) = self.naming_hint() { "; " (hint) } }
                        @for note in self.limit_note().into_iter().chain(self.filter_warning()) {
                            p.note { "Note: " (printable(&note)) }
                        }
                        noscript { p.note { "This page needs JavaScript." } }
                    }
                    (controls())
                    (panels())
                    // In JSON a `<` can stand only in a string, where it has another spelling.
                    script #trace type="application/json" { (PreEscaped(self.data(sources).replace('<', "\\u003c"))) }
                    @for source in SCRIPTS { script { (PreEscaped(source)) } }
                }
            }
        };
        page.into_string() + "\n"
    }

    fn data(&self, sources: &Sources) -> String {
        let mut files: Vec<Arc<SourceFile>> = Vec::new();
        let mut number_of = |method: &TracedMethod| {
            let file = sources.find(&self.classes[method.class].name, method.file.as_ref()?)?;
            if let Some(number) = files.iter().position(|known| known.path == file.path) {
                return Some(number);
            }
            files.push(file);
            Some(files.len() - 1)
        };
        let methods = self.methods.iter().map(|method| WithSource { method, source: number_of(method) }).collect();
        let data = Data {
            threads: &self.threads,
            classes: &self.classes,
            methods,
            sources: files.iter().map(|file| file.lines()).collect(),
            events: self.events.iter().map(|event| WithText { event, text: self.sentence(&event.what) }).collect(),
        };
        serde_json::to_string(&data).expect("it has only lists, numbers and strings")
    }
}

fn controls() -> Markup {
    html! {
        nav {
            @for (name, label, key, help) in MOVES {
                button type="button" data-move=(name) title=(help) { (label) " " kbd { (key) } }
            }
            input #slider type="range" min="0" value="0" aria-label="Position in the trace";
            output #position {}
        }
        p #now aria-live="polite" {}
    }
}

fn panels() -> Markup {
    let panels = [
        ("source", "Source"),
        ("bytecode", "Bytecode"),
        ("frames", "Frames"),
        ("classes", "Classes"),
        ("log", "Events"),
        ("printed", "Output"),
    ];
    html! {
        main {
            @for (name, title) in panels {
                section.(name) { h2 { (title) " " span.faint #{ (name) "-subject" } {} } div.panel #(name) {} }
            }
        }
    }
}
