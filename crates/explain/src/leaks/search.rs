//! A breadth-first search of the heap, along the references that keep objects and classes alive.

use hashbrown::hash_map::Entry;
use hashbrown::{HashMap, HashSet};
use minijvm_heap::{Owner, Ref, Still, Strength};
use minijvm_loader::Class;

use super::roots::Roots;

/// A place in a [`Tree`]. References have 32 bits, so there are no more objects than these.
pub type NodeId = u32;

/// How an object was first reached.
#[derive(Clone, Copy, PartialEq)]
pub enum Link {
    /// It is the root with this index.
    Root(u32),
    /// Its holder has it in the field or element at this offset.
    Offset(usize),
    /// It is its holder's class.
    Class,
    /// Its holder is a loader or a hidden class, whose metadata has it.
    Metadata,
}

#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub object: Ref<'a>,
    /// A root is its own holder.
    pub holder: NodeId,
    pub link: Link,
}

/// The objects that were reached, nearest first, each with the last step of a shortest path to it.
#[derive(Default)]
pub struct Tree<'a> {
    nodes: Vec<Node<'a>>,
    ids: HashMap<Ref<'a>, NodeId>,
}

impl<'a> Tree<'a> {
    /// A tree that has those of `targets` that more than garbage holds.
    pub fn search(still: Still<'a>, roots: &Roots<'a>, targets: &[Option<Ref<'a>>]) -> Tree<'a> {
        let whole = Tree::grow(still, roots, &HashSet::new());
        // A `Cleaner` holds the action for a dead object only until the next collection has it run.
        let due: HashSet<_> = whole.nodes.iter().map(|node| node.object).filter(|&it| whole.is_due(it)).collect();
        if whole.any_path_passes(&due, targets) {
            drop(whole);
            return Tree::grow(still, roots, &due);
        }
        whole
    }

    pub fn node(&self, id: NodeId) -> Node<'a> {
        self.nodes[id as usize]
    }

    pub fn node_of(&self, object: Ref<'a>) -> Option<NodeId> {
        self.ids.get(&object).copied()
    }

    /// The nodes are their own queue. A reference object in `due` leads only to others, with which it is in a list.
    fn grow(still: Still<'a>, roots: &Roots<'a>, due: &HashSet<Ref<'a>>) -> Tree<'a> {
        let mut tree = Tree::default();
        for (index, &(object, _)) in (0..).zip(roots) {
            tree.reach(Node { object, holder: tree.nodes.len() as NodeId, link: Link::Root(index) });
        }
        let mut holder = 0;
        while let Some(&Node { object, .. }) = tree.nodes.get(holder as usize) {
            let is_due = due.contains(&object);
            for_each_link(still, object, |link, object| {
                if !is_due || object.referent().is_some() {
                    tree.reach(Node { object, holder, link });
                }
            });
            holder += 1;
        }
        tree
    }

    fn reach(&mut self, node: Node<'a>) {
        if let Entry::Vacant(entry) = self.ids.entry(node.object) {
            entry.insert(self.nodes.len() as NodeId);
            self.nodes.push(node);
        }
    }

    /// Whether `object` is a phantom reference that the next collection will queue.
    fn is_due(&self, object: Ref<'a>) -> bool {
        matches!(object.referent(), Some((Strength::Phantom, Some(referent))) if !self.ids.contains_key(&referent))
    }

    fn any_path_passes(&self, through: &HashSet<Ref<'a>>, targets: &[Option<Ref<'a>>]) -> bool {
        let mut passes = vec![false; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate() {
            passes[index] = passes[node.holder as usize] || through.contains(&node.object);
        }
        targets.iter().filter_map(|&target| self.node_of(target?)).any(|id| passes[id as usize])
    }
}

/// Visits what `object` keeps alive. The collector goes from an object straight to all that its class's owner has.
/// This gets to the same objects in steps that a programmer knows: the class, its loader, and the loader's classes.
fn for_each_link<'a>(still: Still<'a>, object: Ref<'a>, mut visit: impl FnMut(Link, Ref<'a>)) {
    let mut owner =
        Class::mirrored_by(object).filter(|class| class.owner() != class.loader().owner()).map(Class::owner);
    object.for_each_reference(|offset, target| match anchored_owner(target) {
        Some(anchored) => owner = Some(anchored),
        None => visit(Link::Offset(offset), target),
    });
    let class = Class::of(object);
    if !class.owner().is_permanent()
        && let Some(mirror) = still.root(class.mirror_root())
    {
        visit(Link::Class, mirror);
    }
    for kept in owner.into_iter().flat_map(|owner| still.roots_of(owner)) {
        visit(Link::Metadata, kept);
    }
}

/// A loader holds its metadata through an anchor: an object whose shape has another owner than its class has.
fn anchored_owner(object: Ref) -> Option<Owner> {
    Some(object.shape().owner()).filter(|&owner| owner != Class::of(object).owner())
}
