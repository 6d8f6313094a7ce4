//! The counts as text.

use minijvm_explain::terminal::{FAINT, PLAIN, STRONG, Table, shortened, styled};
use minijvm_interpreter::Thread;

use super::{Start, Totals};

/// With this many rows in each list, and names cut to fit, the report takes 24 lines of 80 columns with a prompt.
const ROWS_ON_A_SCREEN: usize = 5;
const COLUMNS: usize = 80;

pub(super) fn text(thread: &Thread, start: &Start, totals: Totals, whole: bool) -> String {
    let total: u64 = totals.operations.values().sum();
    let seconds = totals.processor_time.as_secs_f64();
    let mut executed = Table::default();
    executed.row([(PLAIN, format!("{total} instructions of the register form, in {seconds:.3} s of processor time"))]);
    if seconds > 0.0 {
        let millions = total as f64 / seconds / 1e6;
        executed.row([(PLAIN, format!("{millions:.1} million instructions per second, slowed by the counting"))]);
    }
    let operations = totals.operations.into_iter().map(|(operation, count)| (format!("{operation:?}"), count));
    let sections = [
        ("Executed, without the JDK's boot", executed),
        ("Instructions, by kind", shares(operations, total, whole)),
        ("Hottest methods, by instructions executed", shares(totals.methods.into_iter(), total, whole)),
        ("Classes", classes(thread, start)),
        ("Collections", collections(start)),
    ];
    let text: String =
        sections.iter().map(|(title, table)| format!("{}\n{}", styled(STRONG, title), table.render("  "))).collect();
    let more = if whole { String::new() } else { styled(FAINT, "--stats=all lists every kind and method") + "\n" };
    format!("\n{text}{more}")
}

/// The highest first.
fn shares(counts: impl Iterator<Item = (String, u64)>, total: u64, whole: bool) -> Table {
    let mut counts: Vec<_> = counts.filter(|&(_, count)| count > 0).collect();
    counts.sort_by(|a, b| b.1.cmp(&a.1).then_with(|| a.0.cmp(&b.0)));
    let (mut table, width) = (Table::default(), total.to_string().len());
    let room = COLUMNS - width - "     100.0%   ...".len();
    for (name, count) in counts.into_iter().take(if whole { usize::MAX } else { ROWS_ON_A_SCREEN }) {
        let percent = count as f64 / total as f64 * 100.0;
        let name = if whole { name } else { shortened(&name, room) };
        table.row([(PLAIN, format!("{count:width$}")), (FAINT, format!("{percent:5.1}%")), (PLAIN, name)]);
    }
    table
}

fn classes(thread: &Thread, start: &Start) -> Table {
    let mut present = thread.registry().classes();
    present.retain(|class| class.file().is_some() && class.id() > start.last_class_id);
    let unloaded = thread.registry().unloaded_count() - start.unloaded;
    let from_image = present.iter().filter(|class| class.is_from_jdk() && !class.is_hidden()).count();
    let hidden = present.iter().filter(|class| class.is_hidden()).count();
    let loaded = present.len() as u64 + unloaded;
    let summary = format!("{loaded} loaded: {from_image} from the JDK's image, {hidden} hidden, {unloaded} unloaded");
    let mut table = Table::default();
    table.row([(PLAIN, summary)]);
    table
}

fn collections(start: &Start) -> Table {
    let (before, now) = (start.heap, minijvm_heap::statistics());
    let mut table = Table::default();
    for (kind, before, now) in [
        ("young", before.young_collections, now.young_collections),
        ("full", before.full_collections, now.full_collections),
    ] {
        let mut times = format!("paused {:.1} ms in all", (now.total - before.total).as_secs_f64() * 1e3);
        // The longest is known only if it came after the start.
        if now.longest > before.longest {
            times += &format!(", {:.1} ms at most", now.longest.as_secs_f64() * 1e3);
        }
        table.row([(PLAIN, format!("{:6}", now.count - before.count)), (PLAIN, kind.into()), (PLAIN, times)]);
    }
    let allocated = now.allocated.saturating_sub(before.allocated) as f64 / f64::from(1 << 20);
    table.row([(PLAIN, format!("{allocated:6.1} MiB allocated"))]);
    table
}
