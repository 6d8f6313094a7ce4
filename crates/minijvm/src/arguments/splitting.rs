//! Splits files and variables into words. `java` has several sets of rules for that, and none is a shell's.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;

use anyhow::{Result, ensure};
use minijvm_sys::encoding;

use crate::output::LauncherError;

/// A file of options is in the locale's encoding, unless a byte order mark says UTF-8.
pub fn read_text(path: &str) -> Result<String> {
    let bytes = minijvm_classpath::read_file(encoding::encode(path).as_ref())?;
    ensure!(!bytes.contains(&0), "{path} is not plain text, and may be UTF-16; save it as UTF-8");
    Ok(match bytes.strip_prefix("\u{feff}".as_bytes()) {
        Some(utf8) => String::from_utf8_lossy(utf8).into_owned(),
        None => encoding::decode(OsStr::from_bytes(&bytes)),
    })
}

/// The launcher's rules for `@file`: comments, quotes that end with their line, and escapes inside quotes.
pub fn split_argument_file(text: &str) -> Vec<String> {
    let is_line_end = |letter: &char| matches!(letter, '\n' | '\r');
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut letters = text.chars().peekable();
    while let Some(letter) = letters.next() {
        match (letter, quote) {
            ('\n' | '\r', _) | (' ' | '\t' | '\x0c', None) => {
                quote = None;
                words.extend(word.take());
            }
            ('#', None) => while letters.next_if(|letter| !is_line_end(letter)).is_some() {},
            ('"' | '\'', None) => {
                quote = Some(letter);
                word.get_or_insert_default();
            }
            _ if quote == Some(letter) => quote = None,
            ('\\', Some(_)) if letters.peek().is_some_and(is_line_end) => {
                while letters.next_if(char::is_ascii_whitespace).is_some() {}
            }
            ('\\', Some(_)) => word.get_or_insert_default().extend(letters.next().map(unescape)),
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    words
}

fn unescape(letter: char) -> char {
    match letter {
        'n' => '\n',
        'r' => '\r',
        't' => '\t',
        'f' => '\x0c',
        other => other,
    }
}

/// The rules for a variable: only quotes, which may span lines.
pub fn split_variable(text: &str, place: &str) -> Result<Vec<String>> {
    split_balanced(text, false, place)
}

/// The rules for `-XX:VMOptionsFile`: a variable's, and also the comments that `java` would take for unknown options.
pub fn split_options_file(text: &str, path: &str) -> Result<Vec<String>> {
    split_balanced(text, true, &format!("the options file {path}"))
}

fn split_balanced(text: &str, has_comments: bool, place: &str) -> Result<Vec<String>> {
    let (words, has_open_quote) = split_quoted(text, has_comments);
    ensure!(!has_open_quote, LauncherError(format!("Unmatched quote in {place}")));
    Ok(words)
}

/// The rules for `-XX:Flags`: quotes that end with their line, and comments that start where a word would.
pub fn split_flags_file(text: &str) -> Vec<String> {
    text.lines().flat_map(|line| split_quoted(line, true).0).collect()
}

/// Also tells whether a quote is left open.
fn split_quoted(text: &str, has_comments: bool) -> (Vec<String>, bool) {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    let mut letters = text.chars();
    while let Some(letter) = letters.next() {
        match (letter, quote) {
            ('#', None) if has_comments && word.is_none() => _ = letters.find(|&letter| letter == '\n'),
            (' ' | '\t'..='\r', None) => words.extend(word.take()),
            ('"' | '\'', None) => {
                quote = Some(letter);
                word.get_or_insert_default();
            }
            _ if quote == Some(letter) => quote = None,
            _ => word.get_or_insert_default().push(letter),
        }
    }
    words.extend(word);
    (words, quote.is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_comments_quotes_and_continued_lines() {
        let text = "# note\r\n-cp 'a b':c\\d # why\r\n\"x\\ty\\\r\n    z#\" '' \"open\nnext";
        assert_eq!(split_argument_file(text), ["-cp", "a b:c\\d", "x\tyz#", "", "open", "next"]);
    }

    #[test]
    fn a_variable_has_only_quotes() {
        assert_eq!(split_variable(" -Da='b c'  -Dd=#\\n ''", "").unwrap(), ["-Da=b c", "-Dd=#\\n", ""]);
        assert!(split_variable("-Da='b", "").is_err());
    }

    #[test]
    fn a_comment_among_flags_starts_where_a_word_would() {
        assert_eq!(
            split_flags_file("# note\r\n+A B=x#y # why\r\nC='open\nD=\"a b\""),
            ["+A", "B=x#y", "C=open", "D=a b"]
        );
    }
}
