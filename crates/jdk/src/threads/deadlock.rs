//! Cycles of threads that wait for each other's locks.

use hashbrown::HashMap;
use minijvm_interpreter::sync::Wait;

use super::Snapshot;

/// The threads that are on a cycle. Locks of `java.util.concurrent` count only `with_synchronizers`.
pub(crate) fn deadlocked<'a, 't>(threads: &'a [Snapshot<'t>], with_synchronizers: bool) -> Vec<&'a Snapshot<'t>> {
    // Nothing here is a safepoint, so addresses can be keys.
    let indexes: HashMap<_, _> =
        threads.iter().enumerate().map(|(index, thread)| (thread.object.bits(), index)).collect();
    let waits_for = |&index: &usize| {
        let counts = match threads[index].wait {
            Wait::Monitor(_) => true,
            Wait::Park { .. } => with_synchronizers,
            _ => false,
        };
        indexes.get(&threads[index].holder.filter(|_| counts)?.bits()).copied()
    };
    // Each thread waits for at most one other, so one walk from each, which stops at a visited thread, finds all.
    let mut visited = vec![false; threads.len()];
    let mut on_cycles = Vec::new();
    for first in 0..threads.len() {
        let walk = std::iter::successors(Some(first), waits_for);
        let path: Vec<_> = walk.take_while(|&index| !std::mem::replace(&mut visited[index], true)).collect();
        let closing = path.last().and_then(waits_for);
        on_cycles.extend(path.into_iter().skip_while(|&index| Some(index) != closing).map(|index| &threads[index]));
    }
    on_cycles
}
