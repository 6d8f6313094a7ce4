//! `--expect`: the order of initializers against a list of class names.

use similar::{Algorithm, ChangeTag, capture_diff_slices};

/// A class name after a space if both orders have it there, `-` if only the expected one does, or else `+`.
pub struct DiffLine {
    pub sign: char,
    pub class: String,
}

/// The class names in a file: one per line, without blank lines and `#` comments.
pub fn parse(file: &[u8]) -> Vec<String> {
    let (text, ..) = encoding_rs::UTF_8.decode(file);
    let lines = text.split(['\n', '\r']).map(str::trim);
    lines.filter(|line| !line.is_empty() && !line.starts_with('#')).map(str::to_owned).collect()
}

pub fn diff(expected: &[String], actual: &[&str]) -> Vec<DiffLine> {
    let expected: Vec<_> = expected.iter().map(String::as_str).collect();
    let operations = capture_diff_slices(Algorithm::Myers, &expected, actual);
    let changes = operations.iter().flat_map(|operation| operation.iter_changes(&expected, actual));
    let sign = |tag| match tag {
        ChangeTag::Equal => ' ',
        ChangeTag::Delete => '-',
        ChangeTag::Insert => '+',
    };
    changes.map(|change| DiffLine { sign: sign(change.tag()), class: change.value().to_owned() }).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_taken_as_people_save_them() {
        let utf16: Vec<u8> = "\u{feff}Größe\r\na.B\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
        for file in ["Größe\na.B".as_bytes(), "\u{feff} Größe\t\r\n\r\n# why\r\na.B\u{a0}\r\n".as_bytes(), &utf16] {
            assert_eq!(parse(file), ["Größe", "a.B"]);
        }
    }

    #[test]
    fn the_diff_marks_missing_and_extra_classes() {
        let lines = diff(&parse(b"A\nB\nC"), &["A", "C", "D"]);
        let lines: Vec<_> = lines.iter().map(|line| format!("{}{}", line.sign, line.class)).collect();
        assert_eq!(lines, [" A", "-B", " C", "+D"]);
    }
}
