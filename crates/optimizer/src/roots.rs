//! The cells in which optimized code keeps its constant objects.
//!
//! The heap frees a cell only with its owner. So code that is freed sooner empties its cells, and leaves them for the next.

use std::sync::LazyLock;

use hashbrown::HashMap;
use minijvm_heap::{Handle, Owner, Root};
use parking_lot::Mutex;

/// The empty cells of each owner that is alive and has had any.
static SPARE: LazyLock<Mutex<HashMap<Owner, Vec<Root>>>> = LazyLock::new(Mutex::default);

pub(crate) struct Roots {
    owner: Owner,
    cells: Vec<Root>,
}

impl Roots {
    pub(crate) fn of(owner: Owner) -> Self {
        Self { owner, cells: Vec::new() }
    }

    pub(crate) fn add(&mut self, object: Handle) -> Root {
        let spare = SPARE.lock().entry(self.owner).or_default().pop();
        let root = spare.unwrap_or_else(|| self.owner.root(None));
        root.set(Some(object));
        self.cells.push(root);
        root
    }
}

impl Drop for Roots {
    fn drop(&mut self) {
        if let Some(spare) = SPARE.lock().get_mut(&self.owner) {
            self.cells.iter().for_each(|root| root.set(None));
            spare.append(&mut self.cells);
        }
    }
}

pub(crate) fn forget(dead: &[Owner]) {
    let mut spare = SPARE.lock();
    dead.iter().for_each(|owner| drop(spare.remove(owner)));
}
