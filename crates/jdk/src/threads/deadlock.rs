//! Cycles of threads that wait for each other's locks.

use hashbrown::HashMap;
use minijvm_interpreter::sync::Wait;

use super::Snapshot;

/// The threads that are on a cycle. Locks of `java.util.concurrent` count only `with_synchronizers`.
pub(crate) fn deadlocked<'a, 't>(threads: &'a [Snapshot<'t>], with_synchronizers: bool) -> Vec<&'a Snapshot<'t>> {
    // Nothing here is a safepoint, so addresses can be keys.
    let indexes: HashMap<_, _> =
        threads.iter().enumerate().map(|(index, thread)| (thread.object.bits(), index)).collect();
    let waits_for = |index: usize| {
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
        let mut path = Vec::new();
        let mut next = Some(first);
        while let Some(index) = next.filter(|&index| !visited[index]) {
            visited[index] = true;
            path.push(index);
            next = waits_for(index);
        }
        // If the walk stopped at a thread of its own path, the cycle starts there.
        on_cycles.extend(path.into_iter().skip_while(|&index| Some(index) != next).map(|index| &threads[index]));
    }
    on_cycles
}
