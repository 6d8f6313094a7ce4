//! A profile as folded stacks, and as a flame graph.

use std::collections::BTreeMap;
use std::io;

use inferno::flamegraph::{self, Options, TextTruncateDirection};
use minijvm_explain::terminal::{counted, printable};

pub struct Profile {
    /// Milliseconds, by the frames of a stack from the outermost on, joined by `;`.
    stacks: BTreeMap<String, u64>,
    threads_without_timer: usize,
}

impl Profile {
    pub(super) fn new(threads_without_timer: usize) -> Profile {
        Profile { stacks: BTreeMap::new(), threads_without_timer }
    }

    pub(super) fn add<'a>(&mut self, frames: impl Iterator<Item = &'a str>, milliseconds: u64) {
        *self.stacks.entry(Vec::from_iter(frames.map(frame_name)).join(";")).or_default() += milliseconds;
    }

    pub fn warning(&self) -> Option<String> {
        let threads = counted(self.threads_without_timer, "thread");
        (self.threads_without_timer > 0)
            .then(|| format!("the profile lacks {threads} that got no timer; raise `ulimit -i`"))
    }

    /// A line for each stack, with its milliseconds at the end.
    pub fn folded(&self) -> String {
        self.stacks.iter().map(|(stack, milliseconds)| format!("{stack} {milliseconds}\n")).collect()
    }

    pub fn flame_graph(&self, title: &str) -> io::Result<String> {
        let mut options = Options::default();
        options.title = printable(title).into_owned();
        options.count_name = "ms".into();
        options.name_type = "Method:".into();
        options.deterministic = true;
        options.text_truncate_direction = TextTruncateDirection::Left;
        let (folded, mut picture) = (self.folded(), Vec::new());
        let drawn = flamegraph::from_lines(&mut options, folded.lines(), &mut picture);
        // With no samples it fails, and the picture says why.
        if !self.stacks.is_empty() {
            drawn?;
        }
        String::from_utf8(picture).map_err(io::Error::other)
    }
}

/// Tools take a number after a space for a count and a line that starts with `#` for a comment, and XML lacks two of
/// the characters that a name may have.
fn frame_name(name: &str) -> String {
    let is_label = name.starts_with('[');
    let is_unfit =
        |letter: char| matches!(letter, '#' | '\u{fffe}' | '\u{ffff}') || letter.is_whitespace() && !is_label;
    printable(name).replace(is_unfit, "_")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_stays_one_frame_and_text() {
        let mut profile = Profile::new(0);
        profile.add(["#Main.adds 2", "A&B.</svg>\n", "[young collection]"].into_iter(), 4);
        assert_eq!(profile.folded(), "_Main.adds_2;A&B.</svg>\\n;[young collection] 4\n");
        let picture = profile.flame_graph("<script>").unwrap();
        assert!(picture.contains("A&amp;B.&lt;/svg&gt;") && picture.contains("&lt;script&gt;"), "{picture}");
    }

    #[test]
    fn a_profile_with_no_samples_is_still_a_picture() {
        assert!(Profile::new(0).flame_graph("").unwrap().contains("</svg>"));
    }
}
