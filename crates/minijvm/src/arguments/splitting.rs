//! Splits argument files and option variables into words, by `java`'s rules. These are not a shell's: a backslash
//! is special only inside quotes in a file.

use anyhow::{Context, Result, bail};

pub fn read_argument_file(path: &str) -> Result<Vec<String>> {
    let bytes = minijvm_loader::source::read_file(path.as_ref()).context("argument file")?;
    let text = str::from_utf8(&bytes).ok().filter(|text| !text.contains('\0'));
    let text = text.with_context(|| format!("the argument file {path} is not UTF-8 text; save it as UTF-8"))?;
    Ok(split_file(text.trim_start_matches('\u{feff}')))
}

fn split_file(text: &str) -> Vec<String> {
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

pub fn split_variable(text: &str) -> Result<Vec<String>> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for letter in text.chars() {
        match quote {
            None if letter.is_ascii_whitespace() => words.extend(word.take()),
            None if matches!(letter, '"' | '\'') => quote = Some(letter),
            Some(open) if letter == open => quote = None,
            _ => word.get_or_insert_default().push(letter),
        }
    }
    if let Some(open) = quote {
        bail!("a {open} quote is not closed");
    }
    words.extend(word);
    Ok(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_comments_quotes_and_continued_lines() {
        let text = "# note\r\n-cp 'a b':c\\d # why\r\n\"x\\ty\\\r\n    z#\" '' \"open\nnext";
        assert_eq!(split_file(text), ["-cp", "a b:c\\d", "x\tyz#", "", "open", "next"]);
    }

    #[test]
    fn a_variable_has_only_quotes() {
        assert_eq!(split_variable(" -Da='b c'  -Dd=#\\n").unwrap(), ["-Da=b c", "-Dd=#\\n"]);
        assert!(split_variable("-Da='b").is_err());
    }
}
