//! A trace as JSON. It is a stable interface: add fields, but never rename or remove one.

use serde_json::{Value, json};

use super::model::{Event, Trace, What, variable_name};

const VERSION: u32 = 1;

impl Trace {
    /// Each event has a line to itself.
    pub fn json(&self) -> String {
        let events: Vec<_> = self.events.iter().map(|event| format!("\n    {}", self.event(event))).collect();
        let (steps, is_cut) = (self.steps, self.cut.is_some());
        let head = format!("\"version\": {VERSION},\n  \"steps\": {steps},\n  \"limit_reached\": {is_cut}");
        format!("{{\n  {head},\n  \"events\": [{}\n  ]\n}}\n", events.join(","))
    }

    fn event(&self, event: &Event) -> Value {
        let (kind, subject, details) = self.kind_and_fields(&event.what);
        let mut fields = json!({"kind": kind, "thread": self.threads[event.thread], "depth": event.depth});
        for (name, value) in [subject, details].iter().filter_map(Value::as_object).flatten() {
            fields[name] = value.clone();
        }
        if let Some(sentence) = self.sentence(&event.what) {
            fields["text"] = sentence.into();
        }
        fields
    }

    /// Its kind, the fields that say what it is about, and the others.
    fn kind_and_fields(&self, what: &What) -> (&'static str, Value, Value) {
        let of_class =
            |&class: &usize| json!({"class": self.classes[class].name, "loader": self.classes[class].loader});
        let of_method = |&method: &usize| {
            let traced = &self.methods[method];
            json!({"class": self.classes[traced.class].name, "method": traced.name, "descriptor": traced.descriptor})
        };
        match what {
            What::Step { method, at, stack, locals } => {
                ("step", of_method(method), self.step(*method, *at, stack, locals))
            }
            What::Ask { loader, name, call } => {
                ("ask", json!({"class": name, "loader": loader}), json!({"call": call}))
            }
            What::Define { class, source } => ("define", of_class(class), json!({"source": source})),
            What::Verify { class } => ("verify", of_class(class), Value::Null),
            What::Prepare { class, statics } => ("prepare", of_class(class), json!({"statics": statics})),
            What::Resolve { class, index, target } => {
                ("resolve", of_class(class), json!({"index": index, "target": target}))
            }
            What::Initialize { class, trigger } => ("initialize", of_class(class), json!({"trigger": trigger})),
            What::Reenter { class } => ("reenter", of_class(class), Value::Null),
            What::ClinitStart { class } => ("clinit-start", of_class(class), Value::Null),
            What::ClinitEnd { class } => ("clinit-end", of_class(class), Value::Null),
            What::Initialized { class } => ("initialized", of_class(class), Value::Null),
            What::Failed { class, exception } => ("failed", of_class(class), json!({"exception": exception})),
            What::EarlyRead { class, field, value, .. } => {
                ("early-read", of_class(class), json!({"field": field, "value": value}))
            }
            What::Static { class, field, value, previous, .. } => {
                ("static", of_class(class), json!({"field": field, "value": value, "previous": previous}))
            }
            What::Unwind { method, exception } => ("unwind", of_method(method), json!({"exception": exception})),
            What::Catch { method, exception, finally } => {
                ("catch", of_method(method), json!({"exception": exception, "finally": finally}))
            }
            What::Output { stream, written } => ("output", Value::Null, json!({"stream": stream, "written": written})),
            What::NotStepped { name, reason } => ("not-stepped", Value::Null, json!({"name": name, "reason": reason})),
        }
    }

    fn step(&self, method: usize, at: usize, stack: &[String], locals: &[String]) -> Value {
        let (traced, bytecode) = (&self.methods[method], &self.methods[method].code[at]);
        let names: Vec<_> = (0..locals.len()).map(|it| variable_name(&traced.variables, it, bytecode.offset)).collect();
        json!({
            "offset": bytecode.offset,
            "line": bytecode.line,
            "instruction": bytecode.mnemonic,
            "operands": bytecode.text.split_once(' ').map_or("", |(_, operands)| operands),
            "stack": stack,
            "locals": locals,
            "local_names": names,
        })
    }
}
