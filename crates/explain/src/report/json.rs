//! The JSON reports. They are a stable interface: add fields, but never rename or remove one.

use std::time::Duration;

use serde_json::{Value, json};

use super::{CheckReport, Facts, Findings, Hazard, Initialization, NotChecked, Note, Place, Report, Why};
use crate::stored::VERSION;

impl Report {
    pub fn json(&self) -> String {
        let mut report = json!({
            "version": VERSION,
            "initializations": each(&self.initializations, initialization),
        });
        self.findings().add_to_json(&mut report);
        if !self.why.is_empty() {
            report["why"] = each(&self.why, why);
        }
        if let Some(loading) = &self.loading {
            loading.add_to_json(&mut report);
        }
        if let Some(diff) = &self.order_diff {
            let lines = each(diff, |line| json!(format!("{} {}", line.sign, line.class)));
            report["expect"] = json!({"matches": !self.order_differs(), "diff": lines});
        }
        format!("{report:#}\n")
    }
}

impl CheckReport {
    pub fn json(&self) -> String {
        let skipped =
            |it: &NotChecked| marked(json!({"class": it.class, "reason": it.reason}), self.is_known_as_not_checked(it));
        let mut report = json!({"version": VERSION, "initializations": []});
        self.findings().add_to_json(&mut report);
        report["checked"] = json!(self.checked);
        report["not_checked"] = each(&self.not_checked, skipped);
        if let Some(signal) = self.signal {
            report["signal"] = json!(signal);
        }
        format!("{report:#}\n")
    }
}

impl Findings<'_> {
    fn add_to_json(self, report: &mut Value) {
        report["hazards"] = self.all().map(|(it, is_known)| marked(hazard(it), is_known)).collect();
        report["remarks"] = each(self.remarks, remark);
        if self.has_baseline() {
            report["gone"] = each(&self.review.gone, |it| it.json.clone());
            report["not_seen"] = each(&self.review.not_seen, |it| it.json.clone());
        }
    }
}

fn marked(mut entry: Value, is_known: Option<bool>) -> Value {
    if let Some(is_known) = is_known {
        entry["known"] = json!(is_known);
    }
    entry
}

fn initialization(it: &Initialization) -> Value {
    let microseconds = |duration: Duration| duration.as_micros() as u64;
    json!({
        "class": it.class,
        "loader": it.loader,
        "source": it.source,
        "thread": it.thread,
        "trigger": it.cause.trigger,
        "member": it.cause.member,
        "at": place(&it.cause.at),
        "parent": it.parent,
        "order": it.order,
        "outcome": it.outcome.name(),
        "start_us": microseconds(it.start),
        "duration_us": microseconds(it.duration),
    })
}

pub(super) fn hazard(it: &Hazard) -> Value {
    let mut hazard = json!({
        "kind": it.kind(),
        "class": it.class,
        "field": it.field,
        "further_fields": it.further_fields,
        "reproducer": it.reproducer,
        "at": place(&it.at),
        "first_touch": it.first_touches.first(),
        "first_touches": it.first_touches,
        "entries": it.entries,
        "message": it.message(),
        "notes": each(&it.notes, note),
        "cycle": each(&it.cycle, |edge| {
            json!({"from": edge.from, "to": edge.to, "label": edge.label, "at": place(&edge.at)})
        }),
    });
    let facts = match &it.facts {
        Facts::EarlyRead { read: value, set, set_at } | Facts::LostWrite { stored: value, set, set_at } => {
            vec![("value", json!(value)), ("set_to", json!(set)), ("set_at", place(set_at))]
        }
        Facts::FailedInit { cause, caught_at, unusable, .. } => {
            vec![
                ("cause", json!(cause)),
                ("caught_at", place(caught_at)),
                ("unusable", json!(unusable)),
                ("further_classes", json!(it.further_classes)),
            ]
        }
        Facts::Deadlock { proven, threads } => {
            let threads = each(
                threads,
                |it| json!({"name": it.name, "initializing": it.initializing, "waits_for": it.waits_for, "at": place(&it.at)}),
            );
            vec![("proven", json!(proven)), ("ends_by_timeout", json!(it.has_timeout)), ("threads", threads)]
        }
        Facts::DeadlockRisk => Vec::new(),
    };
    for (name, value) in facts {
        hazard[name] = value;
    }
    hazard
}

fn remark(it: &Hazard) -> Value {
    let mut remark = hazard(it);
    remark["reason"] = json!(it.doubt);
    remark
}

fn why(it: &Why) -> Value {
    json!({
        "class": it.class,
        "loader": it.loader,
        "status": it.status,
        "message": it.summary,
        "notes": each(&it.notes, note),
        "stack": each(&it.stack, |frame| json!(frame.to_string())),
    })
}

fn note(it: &Note) -> Value {
    json!({"text": it.text.trim_start(), "at": place(&it.at)})
}

pub(super) fn place(place: &Option<Place>) -> Value {
    json!(place.as_ref().map(Place::to_string))
}

pub(super) fn each<T>(items: &[T], convert: impl Fn(&T) -> Value) -> Value {
    items.iter().map(convert).collect()
}
