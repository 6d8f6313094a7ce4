//! Draws the speed-ups as horizontal bars, with a line where the peer stands.

use crate::Table;
use crate::race::Row;

const WIDTH: f64 = 720.0;
const ROW_HEIGHT: f64 = 19.0;
const BARS_START: f64 = 110.0;
const LONGEST_BAR: f64 = 550.0;

pub fn draw(tables: &[Table]) -> String {
    let greatest = tables.iter().flat_map(|table| &table.rows).map(Row::speed_up).fold(1.0, f64::max);
    let length = |speed_up: f64| speed_up / greatest * LONGEST_BAR;
    let (mut shapes, mut y) = (String::new(), 0.0);
    for table in tables {
        y += ROW_HEIGHT * 1.5;
        let heading = format!("{}: {:.2}× (geometric mean)", table.title, table.mean_speed_up());
        shapes += &format!("<text x='12' y='{y}' font-weight='bold'>{heading}</text>\n");
        let top = y + 5.0;
        for row in &table.rows {
            y += ROW_HEIGHT;
            let (bar, colour) = (length(row.speed_up()), if row.speed_up() < 1.0 { "#c2571a" } else { "#2f7bbf" });
            shapes += &format!("<text x='{}' y='{y}' text-anchor='end'>{}</text>", BARS_START - 8.0, row.workload);
            shapes +=
                &format!("<rect x='{BARS_START}' y='{}' width='{bar:.1}' height='14' fill='{colour}'/>", y - 11.5);
            let label_start = BARS_START + bar.max(length(1.0)) + 6.0;
            shapes += &format!("<text x='{label_start:.1}' y='{y}'>{:.2}×</text>\n", row.speed_up());
        }
        let x = BARS_START + length(1.0);
        shapes += &format!("<path d='M{x:.1} {top}V{}' stroke='#222' stroke-dasharray='3 2'/>\n", y + 6.0);
    }
    y += ROW_HEIGHT * 1.5;
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{WIDTH}' height='{height}' viewBox='0 0 {WIDTH} {height}' \
         font-family='sans-serif' font-size='13' fill='#222' role='img'>\n\
         <title>minijvm's speed-up over OpenJDK, by workload</title>\n\
         <rect width='100%' height='100%' fill='#fff'/>\n{shapes}\
         <text x='12' y='{y}' fill='#555'>The peer's time divided by minijvm's. The dashed line is the peer.</text>\n</svg>\n",
        height = y + 12.0
    )
}
