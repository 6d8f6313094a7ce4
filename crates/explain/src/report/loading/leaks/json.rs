//! Leaks in the JSON report.

use serde_json::{Value, json};

use super::{Leak, Leaks, Path, Root, RootKind, Step, Via};
use crate::report::json::{each, place};

impl Leaks {
    pub(in crate::report::loading) fn add_to_json(&self, report: &mut Value) {
        let groups = self.by_cause();
        let leaks = groups.iter().enumerate().flat_map(|(cause, group)| group.iter().map(move |it| leak(it, cause)));
        report["closed_loaders"] = self.closed_loaders.into();
        report["leaks"] = leaks.collect();
    }
}

fn leak(leak: &Leak, cause: usize) -> Value {
    let Path { root: start, steps, length } = &leak.path;
    json!({
        "loader": leak.loader,
        "source": leak.source,
        "closed_by": leak.closed_by,
        "closed_at": place(&leak.closed_at),
        "cause": cause,
        "root": root(start),
        "path": each(steps, step),
        "length": length,
    })
}

fn root(root: &Root) -> Value {
    let kind = match root.kind {
        RootKind::Class => "class",
        RootKind::Static => "static",
        RootKind::Constant => "constant",
        RootKind::Thread => "thread",
        RootKind::Running => "running",
        RootKind::Local => "local",
        RootKind::Global => "global",
        RootKind::Handle => "handle",
    };
    json!({"kind": kind, "field": root.field, "thread": root.thread, "at": place(&root.at), "object": root.object})
}

fn step(step: &Step) -> Value {
    let (via, field, index) = match &step.via {
        Via::Field { class, name } => ("field", Some(format!("{class}.{name}")), None),
        Via::Static { class, name } => ("static", Some(format!("{class}.{name}")), None),
        Via::Element(index) => ("element", None, Some(index)),
        Via::Class => ("class", None, None),
        Via::Keeps => ("keeps", None, None),
        Via::Uses => ("uses", None, None),
        Via::Constant => ("constant", None, None),
        Via::Omitted => ("omitted", None, None),
    };
    json!({"via": via, "field": field, "index": index, "times": step.times, "object": step.object})
}
