//! Which class's initialization asked for which, in any run of `check`.

use std::collections::HashMap;

use petgraph::algo::{astar, dijkstra, kosaraju_scc};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{Dfs, Reversed, Walker};

use super::runs::Runs;
use crate::report::Edge;

pub(super) struct Cycles<'a> {
    graph: DiGraph<&'a str, &'a Edge>,
    nodes: HashMap<&'a str, NodeIndex>,
    /// For each class on a cycle, the number of its strongly connected component.
    components: HashMap<&'a str, usize>,
}

impl<'a> Cycles<'a> {
    pub fn of(runs: &'a Runs) -> Self {
        let (mut graph, mut nodes) = (DiGraph::new(), HashMap::new());
        for edge in runs.edges() {
            let [from, to] = [&*edge.from, &*edge.to].map(|it| *nodes.entry(it).or_insert_with(|| graph.add_node(it)));
            graph.add_edge(from, to, edge);
        }
        let mut components = HashMap::new();
        for (number, members) in kosaraju_scc(&graph).into_iter().filter(|members| members.len() > 1).enumerate() {
            components.extend(members.into_iter().map(|node| (graph[node], number)));
        }
        Cycles { graph, nodes, components }
    }

    /// Classes that all reach each other have one number.
    pub fn component(&self, class: &str) -> Option<usize> {
        self.components.get(class).copied()
    }

    /// `class`, and all whose initialization leads to it.
    pub fn leading_to<'c>(&'c self, class: &'c str) -> Vec<&'c str> {
        let Some(&node) = self.nodes.get(class) else { return vec![class] };
        Dfs::new(Reversed(&self.graph), node).iter(Reversed(&self.graph)).map(|node| self.graph[node]).collect()
    }

    /// Measures the shortest way from `start` to a class of its component and back.
    pub fn round_trips(&self, start: &str) -> impl Fn(&str) -> usize {
        let there = dijkstra(&self.graph, self.nodes[start], None, |_| 1);
        let back = dijkstra(Reversed(&self.graph), self.nodes[start], None, |_| 1);
        move |class| there[&self.nodes[class]] + back[&self.nodes[class]]
    }

    pub fn path(&self, from: &str, to: &str) -> Vec<Edge> {
        let (Some(&from), Some(&to)) = (self.nodes.get(from), self.nodes.get(to)) else { return Vec::new() };
        let (_, nodes) = astar(&self.graph, from, |node| node == to, |_| 1, |_| 0).unwrap_or_default();
        let edges = nodes.windows(2).filter_map(|step| self.graph.find_edge(step[0], step[1]));
        edges.map(|edge| self.graph[edge].clone()).collect()
    }
}
