//! From the graph back to instructions: a slot for each value, an order for the blocks, and then the code with its recipe.

mod blocks;
mod emitter;
mod layout;
mod slots;
mod stops;

use minijvm_interpreter::Thread;
use minijvm_interpreter::optimizing::{FrameLayout, Parts};

use crate::build::Relied;
use crate::graph::{Graph, Scope};
use crate::recipe::Recipe;
use blocks::Writer;
use slots::Allocation;
use stops::Stops;

/// `None` if the code would need too many slots or cells.
pub(crate) fn lower(thread: &Thread, graph: &Graph, relied: &Relied) -> Option<(Parts, Recipe)> {
    let allocation = Allocation::of(graph)?;
    let mut stops = Stops::new(thread, graph, &allocation);
    relied.classes.iter().for_each(|&class| stops.keep_loaded(class));
    let (out, stops, size) = Writer::write(graph, &allocation, stops)?;
    let recipe = stops.finish(out.stops)?;
    let source = |scope: &Scope| {
        let mut source = scope.code.sources[0].clone();
        source.caller = scope.caller.map(|place| (place.scope, place.bci));
        source
    };
    let parts = Parts {
        sources: graph.scopes.iter().map(source).collect(),
        instructions: out.cells,
        origins: out.origins,
        catchers: Box::default(),
        frame: FrameLayout { locals: 0, size },
        premises: relied.premises.clone(),
    };
    Some((parts, recipe))
}
