//! Text for a terminal. Reports always carry styles; the stream that they are written to strips them if need be.

use std::borrow::Cow;

use anstyle::{AnsiColor, Style};
use textwrap::{WordSeparator, WordSplitter};
use unicode_width::UnicodeWidthStr;

pub const PLAIN: Style = Style::new();
pub const STRONG: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const PLACE: Style = AnsiColor::Cyan.on_default();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const ERROR: Style = AnsiColor::Red.on_default().bold();

/// A wider cell pushes the rest of its own row to the right, and not every other row too.
const WIDEST_COLUMN: usize = 72;

const COLUMN_GAP: usize = 3;

/// Spells out, as `\n` or `\u{1b}`, every character that could move the cursor, restyle or reorder a line.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_active = |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    if !text.contains(is_active) {
        return text.into();
    }
    text.chars().map(|c| if is_active(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// `text`, made [`printable`], in `style`.
pub fn styled(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", printable(text))
}

/// "1 class", "2 classes".
pub fn counted(count: usize, noun: &str) -> String {
    let ending = match count {
        1 => "",
        _ if noun.ends_with('s') => "es",
        _ => "s",
    };
    format!("{count} {noun}{ending}")
}

/// "A", "A and B", "A, B and C", or if there are more than `most`, "A, B and 7 more".
pub fn listed(names: &[impl AsRef<str>], most: usize) -> String {
    let mut parts: Vec<_> = names.iter().take(most).map(|name| name.as_ref().to_owned()).collect();
    parts.extend((names.len() > most).then(|| format!("{} more", names.len() - most)));
    let last = parts.pop().unwrap_or_default();
    if parts.is_empty() { last } else { format!("{} and {last}", parts.join(", ")) }
}

/// `text`, cut after `most` characters.
pub fn shortened(text: &str, most: usize) -> String {
    text.char_indices().nth(most).map_or(text.to_owned(), |(end, _)| format!("{}...", &text[..end]))
}

/// Styled `text` with no line wider than `width`. A line first gives up the padding between its columns, and then
/// goes on below, indented.
pub fn fitted(text: &str, width: usize) -> String {
    let fit = |line: &str| {
        let excess = textwrap::core::display_width(line).saturating_sub(width);
        if excess == 0 {
            return line.to_owned();
        }
        let (indent, rest) = line.split_at(line.len() - line.trim_start_matches(' ').len());
        let hanging = " ".repeat((indent.len() + 4).min(width / 2));
        let options = textwrap::Options::new(width)
            .subsequent_indent(&hanging)
            .word_separator(WordSeparator::AsciiSpace)
            .word_splitter(WordSplitter::NoHyphenation);
        textwrap::fill(&format!("{indent}{}", with_less_padding(rest, excess)), options)
    };
    text.split('\n').map(fit).collect::<Vec<_>>().join("\n")
}

/// Removes up to `excess` spaces from gaps that are wider than a table's narrowest.
fn with_less_padding(line: &str, mut excess: usize) -> String {
    let gap = " ".repeat(COLUMN_GAP);
    let mut kept = String::new();
    for letter in line.chars() {
        if letter == ' ' && excess > 0 && kept.ends_with(&gap) {
            excess -= 1;
        } else {
            kept.push(letter);
        }
    }
    kept
}

/// Rows of cells in aligned columns. Cells are made [`printable`], and a column with no text takes no room.
#[derive(Default)]
pub struct Table {
    rows: Vec<Vec<(Style, String)>>,
}

impl Table {
    pub fn row<T: AsRef<str>>(&mut self, cells: impl IntoIterator<Item = (Style, T)>) {
        let mut row: Vec<_> =
            cells.into_iter().map(|(style, text)| (style, printable(text.as_ref()).into_owned())).collect();
        while row.pop_if(|(_, text)| text.is_empty()).is_some() {}
        self.rows.push(row);
    }

    /// How wide its columns are together.
    pub fn width(&self) -> usize {
        let widths = self.column_widths().into_iter().filter(|&width| width > 0);
        widths.map(|width| width + COLUMN_GAP).sum::<usize>().saturating_sub(COLUMN_GAP)
    }

    /// Keeps each of the `optional` columns, in order, if there is still room for it.
    pub fn within(mut self, width: usize, optional: &[usize]) -> Table {
        let widths = self.column_widths();
        let need = |column: usize| widths.get(column).filter(|&&it| it > 0).map_or(0, |it| it + COLUMN_GAP);
        let mut used = self.width().saturating_sub(optional.iter().map(|&column| need(column)).sum());
        for &column in optional {
            if used + need(column) <= width {
                used += need(column);
            } else {
                self.rows.iter_mut().filter_map(|row| row.get_mut(column)).for_each(|(_, text)| text.clear());
            }
        }
        self
    }

    fn column_widths(&self) -> Vec<usize> {
        let mut widths = vec![0; self.rows.iter().map(Vec::len).max().unwrap_or(0)];
        // A row of one cell is a remark that spans the columns.
        for row in self.rows.iter().filter(|row| row.len() > 1) {
            for (width, (_, text)) in widths.iter_mut().zip(row) {
                *width = text.width().clamp(*width, WIDEST_COLUMN);
            }
        }
        widths
    }

    /// The table's lines, each after `indent`.
    pub fn render(&self, indent: &str) -> String {
        let widths = self.column_widths();
        let mut lines = String::new();
        for row in &self.rows {
            let mut padding = indent.to_owned();
            for ((style, text), &width) in row.iter().zip(&widths) {
                if !text.is_empty() {
                    // Indentation stays outside the style, where `fitted` looks for it.
                    let (blanks, words) = text.split_at(text.len() - text.trim_start_matches(' ').len());
                    lines += &format!("{padding}{blanks}{style}{words}{style:#}");
                    padding.clear();
                }
                if width > 0 {
                    padding += &" ".repeat(width.saturating_sub(text.width()) + COLUMN_GAP);
                }
            }
            lines.push('\n');
        }
        lines
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_spelled_out() {
        assert_eq!(printable("a\x1b[2J\n\u{202e}é"), r"a\u{1b}[2J\n\u{202e}é");
    }

    #[test]
    fn a_wide_line_loses_padding_and_then_wraps() {
        assert_eq!(fitted("  ab          cd\nshort\n", 12), "  ab      cd\nshort\n");
        assert_eq!(fitted("one two three 単位単位単位", 12), "one two\n    three\n    単位単位\n    単位");
        let bold = styled(STRONG, "twelve chars");
        assert_eq!(fitted(&bold, 12), bold);
    }

    #[test]
    fn a_narrow_table_keeps_the_columns_that_fit() {
        let mut table = Table::default();
        table.row(["one", "far too wide", "two", "three"].map(|text| (PLAIN, text)));
        assert_eq!(table.within(12, &[1, 2, 3]).render(""), "one   two\n");
    }

    #[test]
    fn a_long_list_is_cut() {
        let lists = [1, 2, 3, 5].map(|length| listed(&["A", "B", "C", "D", "E"][..length], 3));
        assert_eq!(lists, ["A", "A and B", "A, B and C", "A, B, C and 2 more"]);
    }

    #[test]
    fn columns_align_by_display_width_and_empty_ones_vanish() {
        let mut table = Table::default();
        table.row([(PLAIN, "単位"), (PLAIN, ""), (PLAIN, "x")]);
        table.row([(PLAIN, "a"), (PLAIN, ""), (PLAIN, "y")]);
        table.row([(PLAIN, "a long remark"), (PLAIN, "")]);
        assert_eq!(table.render(" "), " 単位   x\n a      y\n a long remark\n");
    }
}
