//! The pictures on the HTML page.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use maud::{Markup, html};
use unicode_width::UnicodeWidthStr;

use crate::naming::simple_name;
use crate::report::tree::{DEEPEST_INDENT, pruned};
use crate::report::{Edge, Initialization, Place, milliseconds};
use crate::terminal::printable;

/// In pixels. The style sheet sets a monospace font whose characters are no wider.
const CHARACTER_WIDTH: usize = 8;
const NODE_HEIGHT: usize = 30;
const NODE_SPACING: usize = 78;
/// The room on the left for the edge that closes a cycle.
const MARGIN: usize = 40;
/// A timeline is as wide as its bars are many, and as high as they are deep.
const MOST_BARS: usize = 200;

/// The longest initializations, down to the depth that the tree indents.
pub(super) fn timeline(initializations: &[Initialization]) -> Markup {
    let depths = depths(initializations);
    let mut drawn: Vec<_> = (0..depths.len()).filter(|&index| depths[index] <= DEEPEST_INDENT).collect();
    drawn.sort_by_key(|&index| std::cmp::Reverse(initializations[index].duration));
    let drawn: BTreeSet<_> = drawn.into_iter().take(MOST_BARS).collect();
    let left_out = initializations.len() - drawn.len();
    html! {
        (bars(&pruned(initializations, |index| drawn.contains(&index))))
        @if left_out > 0 { p.faint { "Left out as too short or too deep: " (left_out) "." } }
    }
}

fn depths(initializations: &[Initialization]) -> Vec<usize> {
    let mut depths: Vec<usize> = Vec::new();
    for it in initializations {
        depths.push(it.parent.map_or(0, |parent| depths[parent] + 1));
    }
    depths
}

/// One lane per thread, with a bar for each initialization under the bar of the one that caused it. Initializers take
/// from a microsecond to seconds, so the grid has a column for each start and end, as wide as its text needs.
fn bars(initializations: &[Initialization]) -> Markup {
    let starts: BTreeSet<_> = initializations.iter().map(|it| it.start).collect();
    let ends = initializations.iter().map(|it| it.start + it.duration);
    let mut moments: Vec<_> = starts.iter().copied().chain(ends).collect();
    moments.sort_unstable();
    moments.dedup();
    // Grid lines count from 1, and the first column has the names of the threads.
    let column = |moment: Duration| moments.partition_point(|&earlier| earlier < moment) + 2;

    let mut lanes: BTreeMap<usize, Vec<(usize, &Initialization)>> = BTreeMap::new();
    for (depth, it) in depths(initializations).into_iter().zip(initializations) {
        lanes.entry(it.thread_index).or_default().push((depth, it));
    }
    let (mut placed_lanes, mut top) = (Vec::new(), 2);
    for bars in lanes.values() {
        let bottom = top + bars.iter().map(|(depth, _)| depth + 1).max().unwrap_or(1);
        placed_lanes.push((top, bottom, bars));
        top = bottom;
    }
    html! {
        div.scroll { div.timeline {
            @for &start in &starts {
                div.tick.faint style={ "grid-area:1/" (column(start)) } { (milliseconds(start)) }
            }
            @for (top, bottom, bars) in placed_lanes {
                div.lane style={ "grid-area:" (top) "/2/" (bottom) "/" (moments.len() + 2) } {}
                div.thread style={ "grid-area:" (top) "/1/" (bottom) } { (printable(&bars[0].1.thread)) }
                @for (depth, it) in bars {
                    @let (left, right) = (column(it.start), column(it.start + it.duration));
                    @let caption = format!("{} {}", printable(&it.class), milliseconds(it.duration));
                    div class={ "bar " (it.outcome.name()) } title=(caption)
                        style={ "grid-area:" (top + depth) "/" (left) "/auto/" (right) } {
                        (printable(simple_name(&it.class)))
                    }
                }
            }
        } }
    }
}

/// The members of a cycle in a column, which leaves room for long names, and the last edge going back to the top.
pub(super) fn cycle(edges: &[Edge]) -> Markup {
    let text_width = |text: &str| printable(text).width() * CHARACTER_WIDTH;
    let caption = |edge: &Edge| format!("{}  {}", edge.label, Place::source_of(&edge.at));
    let spine = MARGIN + 20;
    let widest = edges.iter().map(|edge| text_width(&edge.from).max(text_width(&caption(edge)))).max().unwrap_or(0);
    let (width, height) = (spine + widest + 30, edges.len() * NODE_SPACING + 2);
    html! {
        div.scroll { svg width=(width) height=(height) role="img" aria-label="The cycle" {
            @for (index, edge) in edges.iter().enumerate() {
                @let top = 1 + index * NODE_SPACING;
                @let (bottom, next) = (top + NODE_HEIGHT, top + NODE_SPACING);
                rect x=(MARGIN) y=(top) width=(text_width(&edge.from) + 32) height=(NODE_HEIGHT) rx="6" {}
                text.node x=(MARGIN + 16) y=(top + 20) { (printable(&edge.from)) }
                text x=(spine + 12) y=(bottom + 27) {
                    (printable(&edge.label)) " " tspan.place { (printable(&Place::source_of(&edge.at))) }
                }
                @if index + 1 < edges.len() {
                    path.line d=(format!("M{spine} {bottom}V{}", next - 8)) {}
                    path.head d=(format!("M{spine} {next}l-5 -10h10z")) {}
                } @else {
                    @let entry = 1 + NODE_HEIGHT / 2;
                    @let back = format!("v30q0 10 -10 10H20q-10 0 -10 -10V{}q0 -10 10 -10H{}", entry + 10, MARGIN - 8);
                    path.line d=(format!("M{spine} {bottom}{back}")) {}
                    path.head d=(format!("M{MARGIN} {entry}l-10 -5v10z")) {}
                }
            }
        } }
    }
}
