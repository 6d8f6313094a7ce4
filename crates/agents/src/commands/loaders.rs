//! `VM.classloaders`: the tree of the loaders that have defined a class, and of their parents.

use hashbrown::HashMap;
use minijvm_heap::Handle;
use minijvm_interpreter::Thread;
use minijvm_jdk::fields::fields;
use minijvm_loader::Class;

fields! { "java/lang/ClassLoader" { PARENT: Object = "parent", NAME: Object = "name" } }

/// Past this many columns, deeper loaders are indented no further.
const WIDEST_MARGIN: usize = 600;

#[derive(Clone, Copy)]
pub(super) struct Style {
    pub(super) classes: bool,
    pub(super) addresses: bool,
    /// Whether childless siblings that look alike share a line. They don't if more than that line is shown.
    pub(super) fold: bool,
}

#[derive(Default)]
struct Node {
    label: String,
    classes: Vec<String>,
    children: Vec<u64>,
}

/// By the address of the loader's object, which is zero for the bootstrap loader.
type Tree = HashMap<u64, Node>;

pub(super) fn tree(thread: &Thread, style: Style) -> String {
    let tree = thread.mutator().hold_still(|_| grow(thread));
    let mut text = String::new();
    // Each loader that is yet to be printed, with how many more it stands for, its margin, and whether a sibling follows.
    let mut pending = vec![(0, 0, String::new(), false)];
    while let Some((address, twins, mut margin, has_next)) = pending.pop() {
        let node = &tree[&address];
        let more = if twins > 0 { format!(" (+ {twins} more)") } else { String::new() };
        text += &format!("{margin}+-- {}{more}\n", node.label);
        margin += branch(has_next);
        margin.truncate(WIDEST_MARGIN);
        text += &details(node, address, &(margin.clone() + branch(!node.children.is_empty())), style);
        let children = folded(&tree, &node.children, style.fold && !style.classes && !style.addresses);
        let last_first = children.into_iter().rev().enumerate();
        pending.extend(last_first.map(|(later, (child, twins))| (child, twins, margin.clone(), later > 0)));
    }
    text
}

fn branch(goes_on: bool) -> &'static str {
    if goes_on { "|     " } else { "      " }
}

fn grow(thread: &Thread) -> Tree {
    let mut tree = Tree::from([(0, Node { label: "<bootstrap>".into(), ..Node::default() })]);
    let address = |loader: Option<Handle>| loader.map_or(0, Handle::bits);
    for class in thread.registry().classes() {
        let thread = &*thread.scope();
        let definer = class.loader().object(thread.mutator());
        let (mut next, mut edges) = (definer, Vec::new());
        while let Some(loader) = next.filter(|loader| !tree.contains_key(&loader.bits())) {
            tree.insert(loader.bits(), Node { label: label(thread, loader), ..Node::default() });
            next = PARENT.object(thread, loader);
            edges.push((address(next), loader.bits()));
        }
        for (parent, child) in edges {
            tree.entry(parent).or_default().children.push(child);
        }
        tree.entry(address(definer)).or_default().classes.push(class.java_name());
    }
    tree
}

fn label(thread: &Thread, loader: Handle) -> String {
    let name = NAME.object(thread, loader).map(|name| format!("{:?}, ", thread.string(name)));
    format!("{}{}", name.unwrap_or_default(), Class::of_handle(loader).java_name().escape_debug())
}

/// Each child that gets a line, and how many more it stands for.
fn folded(tree: &Tree, children: &[u64], fold: bool) -> Vec<(u64, usize)> {
    let (mut lines, mut line_of_label) = (Vec::new(), HashMap::new());
    for &child in children {
        let node = &tree[&child];
        let can_fold = fold && node.children.is_empty();
        let line = if can_fold { *line_of_label.entry(&node.label).or_insert(lines.len()) } else { lines.len() };
        match lines.get_mut(line) {
            Some((_, twins)) => *twins += 1,
            None => lines.push((child, 0)),
        }
    }
    lines
}

fn details(node: &Node, address: u64, margin: &str, style: Style) -> String {
    let mut text = format!("{margin}\n");
    if style.addresses {
        text += &format!("{margin}{:>19}{address:#018x}\n{margin}\n", "Loader Oop: ");
    }
    if style.classes && !node.classes.is_empty() {
        for (index, name) in node.classes.iter().enumerate() {
            text += &format!("{margin}{:>19}{}\n", if index == 0 { "Classes: " } else { "" }, name.escape_debug());
        }
        let count = node.classes.len();
        text += &format!("{margin}{:19}({count} class{})\n{margin}\n", "", if count == 1 { "" } else { "es" });
    }
    text
}
