//! The progress bar of long commands.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// A bar on standard error for `length` steps. It shows only on a terminal, and clears itself when dropped.
pub fn bar(activity: &'static str, length: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} [{wide_bar}] {pos}/{len}").expect("the template is valid");
    ProgressBar::new(length as u64)
        .with_style(style.progress_chars("=> "))
        .with_message(activity)
        .with_finish(ProgressFinish::AndClear)
}
