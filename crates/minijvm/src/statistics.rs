//! `--stats`: what the run executed, loaded and collected.

use minijvm_explain::terminal::{FAINT, PLAIN, STRONG, Table, styled};
use minijvm_interpreter::Thread;

use crate::output::Output;

const HOTTEST_METHODS: usize = 20;

/// An exit hook: it leaves the exit code as it is.
pub fn print(thread: &Thread, code: i32) -> i32 {
    let Some(counts) = thread.runtime().statistics(thread) else { return code };
    let total = counts.operations.iter().map(|(_, count)| count).sum();
    let hottest = &counts.methods[..counts.methods.len().min(HOTTEST_METHODS)];
    let sections = [
        (
            format!("Instructions executed, by kind ({total} in all, in register form)"),
            shares(&counts.operations, total),
        ),
        ("Hottest methods, by instructions executed".into(), shares(hottest, total)),
        ("Classes".into(), classes(thread)),
        ("Collections".into(), collections()),
    ];
    let report: String =
        sections.iter().map(|(title, table)| format!("\n{}\n{}", styled(STRONG, title), table.render("  "))).collect();
    // There is nowhere left to report that standard error has failed.
    let _ = Output::Stderr.write_styled(&report);
    code
}

fn shares(counts: &[(String, u64)], total: u64) -> Table {
    let (mut table, width) = (Table::default(), total.to_string().len());
    for (name, count) in counts {
        let percent = *count as f64 / total as f64 * 100.0;
        table.row([(PLAIN, format!("{count:width$}")), (FAINT, format!("{percent:5.1}%")), (PLAIN, name.clone())]);
    }
    table
}

fn classes(thread: &Thread) -> Table {
    let registry = thread.runtime().registry();
    let mut present = registry.classes();
    present.retain(|class| class.file().is_some());
    let unloaded = registry.unloaded_count() as usize;
    let mut table = Table::default();
    for (what, count) in [
        ("loaded", present.len() + unloaded),
        ("from the JDK's image", present.iter().filter(|class| class.is_trusted() && !class.is_hidden()).count()),
        ("hidden", present.iter().filter(|class| class.is_hidden()).count()),
        ("unloaded", unloaded),
    ] {
        table.row([(PLAIN, format!("{count:6}")), (PLAIN, what.into())]);
    }
    table
}

fn collections() -> Table {
    let heap = minijvm_heap::statistics();
    let mut table = Table::default();
    for (kind, pauses) in [("young", heap.young_collections), ("full", heap.full_collections)] {
        let times = format!("paused {:.1?} in all, {:.1?} at most", pauses.total, pauses.longest);
        table.row([(PLAIN, format!("{:6}", pauses.count)), (PLAIN, kind.into()), (PLAIN, times)]);
    }
    table.row([(PLAIN, format!("{:6.1} MiB allocated", heap.allocated as f64 / f64::from(1 << 20)))]);
    table
}
