//! Why an object is still alive: the shortest chain of strong references that leads to it.
//!
//! `roots` lists where chains start, `search` walks the heap from there, and `paths` puts a chain into words. All of it
//! happens while the world is stopped. It runs no Java code, and neither allocates nor changes an object.

mod paths;
mod roots;
mod search;

use minijvm_heap::Weak;
use minijvm_interpreter::{Thread, ThreadView};

use crate::report::loading::Path;
use paths::Paths;
use search::Tree;

/// For each of `targets`, its path if it is strongly reachable. `threads` are all threads, stopped by `viewer`.
pub fn shortest_paths(viewer: &Thread, threads: &[ThreadView], targets: &[&Weak]) -> Vec<Option<Path>> {
    if targets.iter().all(|target| target.is_cleared()) {
        return vec![None; targets.len()];
    }
    viewer.mutator().hold_still(|still| {
        let roots = roots::all(viewer, still, threads);
        let targets: Vec<_> = targets.iter().map(|target| still.weak(target)).collect();
        let tree = Tree::search(still, &roots, &targets);
        let ends: Vec<_> = targets.iter().map(|&target| tree.node_of(target?)).collect();
        let paths = Paths::new(&tree, ends.iter().copied().flatten());
        ends.iter().map(|&end| Some(paths.describe(viewer, &roots, end?))).collect()
    })
}
