//! Leaks in words, and for a terminal.

use super::{Leak, Leaks, Root, RootKind, Step, Via};
use crate::naming::simple_name;
use crate::report::Place;
use crate::terminal::{FAINT, PLACE, PLAIN, STRONG, Table, WARNING, counted, listed, styled};

/// How many more loaders of one cause are named. JSON has them all.
const LOADERS_SHOWN: usize = 3;

impl Leaks {
    pub(in crate::report::loading) fn sections(&self) -> Vec<String> {
        let mut sections: Vec<_> = self.by_cause().iter().map(|group| section(group)).collect();
        sections.extend(self.totals().map(|totals| totals + "\n"));
        sections
    }

    pub(super) fn totals(&self) -> Option<String> {
        let closed = counted(self.closed_loaders, "loader");
        (self.closed_loaders > 0)
            .then(|| format!("{closed} closed or stopped, {} still reachable", self.reachable.len()))
    }
}

fn section(group: &[&Leak]) -> String {
    let leak = group[0];
    let mut text = format!("{} {}\n", styled(WARNING, "leak:"), styled(STRONG, &leak.summary()));
    if let Some(source) = &leak.source {
        text += &format!("  {}\n", styled(FAINT, &format!("its classes came from {source}")));
    }
    text += &format!("  {}", styled(FAINT, &leak.closing_text()));
    text += &format!(" {}\n", styled(PLACE, &Place::source_of(&leak.closed_at)));
    let root = &leak.path.root;
    text += &format!("  {}\n", styled(STRONG, &root.text()));
    let mut table = Table::default();
    table.row([(FAINT, "is"), (PLAIN, &root.object)]);
    for step in &leak.path.steps {
        table.row([(STRONG, &step.text()), (PLAIN, &step.object)]);
    }
    text += &table.render("    ");
    if let Some(others) = others_text(group) {
        text += &format!("  {}\n", styled(PLAIN, &others));
    }
    text
}

/// The loaders after the first.
pub(super) fn others_text(group: &[&Leak]) -> Option<String> {
    let others: Vec<_> = group[1..].iter().map(|leak| leak.loader.as_str()).collect();
    (!others.is_empty()).then(|| format!("held in the same way: {}", listed(&others, LOADERS_SHOWN)))
}

impl Leak {
    pub(super) fn summary(&self) -> String {
        format!("loader {} is still reachable", self.loader)
    }

    /// What stands before the place of the call.
    pub(super) fn closing_text(&self) -> String {
        format!("its {}() was called{}", self.closed_by, if self.closed_at.is_some() { " at" } else { "" })
    }
}

impl Root {
    pub(super) fn text(&self) -> String {
        let thread = self.thread.as_deref().unwrap_or_default();
        let at = self.at.as_ref().map(Place::to_string).unwrap_or_default();
        match self.kind {
            RootKind::Class => "a class that is never unloaded".to_owned(),
            RootKind::Static => format!("static {}", self.field.as_deref().unwrap_or_default()),
            RootKind::Constant => "a constant or call site of a class that is never unloaded".to_owned(),
            RootKind::Thread => format!("the live thread \"{thread}\""),
            RootKind::Running => format!("the code that thread \"{thread}\" runs in {at}"),
            RootKind::Local => format!("a local of thread \"{thread}\" in {at}"),
            RootKind::Global => "a JNI global reference, or one of the VM's own".to_owned(),
            RootKind::Handle => format!("a JNI local reference of thread \"{thread}\", or one of the VM's own"),
        }
    }
}

impl Step {
    pub(super) fn text(&self) -> String {
        let once = match &self.via {
            Via::Field { name, .. } => format!(".{name}"),
            Via::Static { class, name } => format!("static {}.{name}", simple_name(class)),
            Via::Element(index) => format!("[{index}]"),
            Via::Class => "its class".to_owned(),
            Via::Keeps => "keeps".to_owned(),
            Via::Uses => "uses classes of".to_owned(),
            Via::Constant => "has resolved".to_owned(),
            Via::Omitted => return format!("... {}", counted(self.times, "more step")),
        };
        if self.times == 1 { once } else { format!("{once} ({} times)", self.times) }
    }
}
