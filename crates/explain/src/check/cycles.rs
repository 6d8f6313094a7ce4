//! The cycles that the runs of `check` observed, and the hazard `deadlock-risk`.

use std::collections::{BTreeMap, HashMap};

use petgraph::algo::{astar, kosaraju_scc};
use petgraph::graph::{DiGraph, NodeIndex};

use super::Runs;
use crate::report::{Edge, Facts, Hazard, Note};
use crate::terminal::listed;

/// Which class's initialization asked for which, in any run.
pub(super) struct Cycles {
    graph: DiGraph<(), Edge>,
    /// Each class's node, and the number of its strongly connected component.
    classes: HashMap<String, (NodeIndex, usize)>,
}

impl Cycles {
    pub fn of(runs: &Runs) -> Cycles {
        let mut graph = DiGraph::new();
        let mut nodes = HashMap::new();
        for edge in runs.values().flat_map(|findings| &findings.edges) {
            let [from, to] =
                [&edge.from, &edge.to].map(|class| *nodes.entry(class).or_insert_with(|| graph.add_node(())));
            if !graph.contains_edge(from, to) {
                graph.add_edge(from, to, edge.clone());
            }
        }
        let mut components = vec![0; graph.node_count()];
        for (number, members) in kosaraju_scc(&graph).into_iter().enumerate() {
            members.into_iter().for_each(|node| components[node.index()] = number);
        }
        let classes = nodes.into_iter().map(|(class, node)| (class.clone(), (node, components[node.index()])));
        Cycles { graph, classes: classes.collect() }
    }

    /// Whether one cycle holds both classes.
    pub fn join(&self, one: &str, other: &str) -> bool {
        self.classes.get(one).zip(self.classes.get(other)).is_some_and(|(one, other)| one.1 == other.1)
    }

    /// One hazard for each cycle that two runs entered at different classes. Two threads could do the same at once,
    /// and each would then hold the class that the other is going to need.
    pub fn risks(&self, runs: &Runs) -> Vec<Hazard> {
        // For each component: the classes at which it was entered, each with a first touch that does so.
        let mut entries: HashMap<usize, BTreeMap<&str, &str>> = HashMap::new();
        for (touch, findings) in runs {
            let mut entered = HashMap::new();
            for class in &findings.triggered {
                if let Some(&(_, component)) = self.classes.get(class) {
                    entered.entry(component).or_insert(class);
                }
            }
            for (component, class) in entered {
                let known = entries.entry(component).or_default().entry(class).or_insert(touch);
                if class == touch {
                    *known = touch;
                }
            }
        }
        let mut risks: Vec<_> = entries.values().filter_map(|entries| self.risk(entries)).collect();
        risks.sort_by(|a, b| a.summary.cmp(&b.summary));
        risks
    }

    /// Shows the shortest way from the first entry to another one and back.
    fn risk(&self, entries: &BTreeMap<&str, &str>) -> Option<Hazard> {
        let (&one, _) = entries.first_key_value()?;
        let round_trips =
            entries.keys().skip(1).map(|&other| (other, [self.path(one, other), self.path(other, one)].concat()));
        let (other, cycle) = round_trips.min_by_key(|(_, cycle)| cycle.len())?;

        let mut notes: Vec<_> = cycle.iter().map(Edge::note).collect();
        let further: Vec<_> = entries.keys().copied().filter(|&entry| entry != one && entry != other).collect();
        if !further.is_empty() {
            notes.push(Note::new(format!("other ways in: {}", listed(&further, 3)), &None));
        }
        let first_touches = [one, other].iter().chain(&further).map(|entry| entries[entry].to_owned()).collect();
        let summary = format!("two threads that enter {one} and {other} at once can deadlock");
        let at = cycle.iter().find_map(|edge| edge.at.clone());
        Some(Hazard { at, notes, cycle, first_touches, ..Hazard::new(one, summary, Facts::DeadlockRisk) })
    }

    fn path(&self, from: &str, to: &str) -> Vec<Edge> {
        let (from, to) = (self.classes[from].0, self.classes[to].0);
        let (_, nodes) = astar(&self.graph, from, |node| node == to, |_| 1, |_| 0).unwrap_or_default();
        let edges = nodes.windows(2).filter_map(|step| self.graph.find_edge(step[0], step[1]));
        edges.map(|edge| self.graph[edge].clone()).collect()
    }
}
