//! The words that are left to scan, among which `@file` stands for the words in a file.

use std::collections::VecDeque;

use anyhow::{Context, Result};

use super::splitting;
use crate::output;

pub struct Word {
    pub text: String,
    /// The argument file that it came from.
    pub file: Option<String>,
}

pub struct Words {
    pending: VecDeque<Word>,
    /// How many of the first words have `@` as an ordinary letter. Files do not nest.
    literal: usize,
}

impl Words {
    pub fn new(words: impl IntoIterator<Item = String>) -> Words {
        Words { pending: words.into_iter().map(|text| Word { text, file: None }).collect(), literal: 0 }
    }

    pub fn next(&mut self, expands_files: bool) -> Result<Option<Word>> {
        while let Some(word) = self.pending.pop_front() {
            let is_literal = self.literal > 0 || !expands_files;
            self.literal = self.literal.saturating_sub(1);
            match word.text.strip_prefix('@').filter(|_| !is_literal) {
                None | Some("") => return Ok(Some(word)),
                Some(escaped) if escaped.starts_with('@') => {
                    return Ok(Some(Word { text: escaped.into(), file: None }));
                }
                Some(path) => {
                    let text = splitting::read_text(path).context("argument file")?;
                    let words = splitting::split_argument_file(&text);
                    if words.iter().any(|word| word.contains(char::REPLACEMENT_CHARACTER)) {
                        output::warn(&format!("some letters in {path} are lost; save it as UTF-8"));
                    }
                    for text in words.into_iter().rev() {
                        self.push_literal(Word { text, file: Some(path.into()) });
                    }
                }
            }
        }
        Ok(None)
    }

    /// Makes `text` the next word.
    pub fn put_back(&mut self, text: &str) {
        self.push_literal(Word { text: text.into(), file: None });
    }

    /// Takes all the words that are left, as they are.
    pub fn rest(&mut self) -> impl Iterator<Item = String> {
        self.pending.drain(..).map(|word| word.text)
    }

    fn push_literal(&mut self, word: Word) {
        self.pending.push_front(word);
        self.literal += 1;
    }
}
