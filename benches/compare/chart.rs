//! Draws the speed-ups as horizontal bars, with a line where the peer stands.

use crate::Table;
use crate::race::Row;

const WIDTH: f64 = 720.0;
const ROW_HEIGHT: f64 = 19.0;
const BAR_HEIGHT: f64 = 11.0;
const BARS_START: f64 = 110.0;
const LONGEST_BAR: f64 = 550.0;

const AHEAD: &str = "#2f7bbf";
const BEHIND: &str = "#c2571a";
const TUNED: &str = "#9aa5b1";

pub fn draw(tables: &[Table]) -> String {
    let rows = tables.iter().flat_map(|table| &table.rows);
    let greatest = rows.flat_map(|row| [row.speed_up(), row.speed_up_over_tuned()]).fold(1.0, f64::max);
    let length = |speed_up: f64| speed_up / greatest * LONGEST_BAR;
    let bar = |speed_up: f64, top: f64, colour: &str| {
        let (width, label_start) = (length(speed_up), BARS_START + length(speed_up.max(1.0)) + 6.0);
        format!(
            "<rect x='{BARS_START}' y='{top}' width='{width:.1}' height='{BAR_HEIGHT}' fill='{colour}'/>\
             <text x='{label_start:.1}' y='{}' font-size='11'>{speed_up:.2}×</text>\n",
            top + BAR_HEIGHT - 1.5
        )
    };
    let (mut shapes, mut y) = (String::new(), 0.0);
    for table in tables {
        y += ROW_HEIGHT * 1.5;
        let (mean, over_tuned) = (table.mean(Row::speed_up), table.mean(Row::speed_up_over_tuned));
        let heading = format!("{}: {mean:.2}× (tuned java: {over_tuned:.2}×)", table.title);
        shapes += &format!("<text x='12' y='{y}' font-weight='bold'>{heading}</text>\n");
        let top = y + 5.0;
        for row in &table.rows {
            y += 6.0;
            let (name_end, baseline) = (BARS_START - 8.0, y + BAR_HEIGHT + 4.0);
            shapes += &format!("<text x='{name_end}' y='{baseline}' text-anchor='end'>{}</text>", row.workload);
            shapes += &bar(row.speed_up(), y, if row.speed_up() < 1.0 { BEHIND } else { AHEAD });
            shapes += &bar(row.speed_up_over_tuned(), y + BAR_HEIGHT, TUNED);
            y += 2.0 * BAR_HEIGHT;
        }
        let x = BARS_START + length(1.0);
        shapes += &format!("<path d='M{x:.1} {top}V{}' stroke='#222' stroke-dasharray='3 2'/>\n", y + 3.0);
    }
    y += ROW_HEIGHT * 0.5;
    for line in [
        "The peer's time divided by minijvm's. The dashed line is the peer, and headings give geometric means.",
        "In each grey bar the peer is tuned java: -XX:TieredStopAtLevel=1 -XX:+UseSerialGC.",
    ] {
        y += ROW_HEIGHT;
        shapes += &format!("<text x='12' y='{y}' fill='#555'>{line}</text>\n");
    }
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' viewBox='0 0 {WIDTH} {height}' \
         font-family='sans-serif' font-size='13' fill='#222' role='img'>\n\
         <title>minijvm's speed-up over OpenJDK, by workload</title>\n\
         <rect width='100%' height='100%' fill='#fff'/>\n{shapes}</svg>\n",
        height = y + 12.0
    )
}
