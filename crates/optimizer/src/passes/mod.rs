//! The passes over a finished graph.

mod constants;
mod dead_code;
mod escape;
mod hoisting;
mod phis;

use crate::graph::Graph;

pub(crate) use constants::is_immediate;

/// Objects that only hold each other go one layer at a time.
const MOST_ESCAPE_ROUNDS: usize = 4;

pub(crate) fn run_all(graph: &mut Graph, is_cautious: bool) {
    run(graph, "building", |_| ());
    run(graph, "phis", phis::remove_needless);
    run(graph, "dead code", dead_code::remove);
    for _ in 0..MOST_ESCAPE_ROUNDS {
        if !run(graph, "escape", escape::unmake_objects) {
            break;
        }
        run(graph, "phis", phis::remove_needless);
        run(graph, "dead code", dead_code::remove);
    }
    run(graph, "constants", constants::load);
    if graph.blocks.iter().any(|block| block.final_state.is_some()) {
        run(graph, "hoisting", |graph| hoisting::hoist(graph, is_cautious));
        run(graph, "dead code", dead_code::remove);
    }
}

fn run<T>(graph: &mut Graph, name: &str, pass: impl FnOnce(&mut Graph) -> T) -> T {
    let result = pass(graph);
    let method = graph.scopes[0].code.method();
    log::trace!("{method:?} after {name}:\n{graph}");
    if cfg!(debug_assertions) {
        graph.check().unwrap_or_else(|fault| panic!("{method:?} after {name}: {fault}\n{graph}"));
    }
    result
}
