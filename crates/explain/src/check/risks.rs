//! The hazard `deadlock-risk`: two threads that each get what the other is going to need.

use std::collections::{BTreeMap, HashSet};

use super::judge::{FIRST_TOUCHES_KEPT, Judge, Proofs, Standing, conclude};
use super::routes::Locking;
use crate::record::locks::{Lock, LockUse};
use crate::report::{Edge, Facts, Hazard, Note, Place};
use crate::terminal::listed;

/// A class at which a first touch enters a cycle.
struct WayIn<'a> {
    class: &'a str,
    touch: &'a str,
    standing: Standing,
}

impl<'a> Judge<'a> {
    /// One finding for each cycle of classes that two runs entered at different ones.
    pub(super) fn cycle_risks(&self, proofs: &mut Proofs) -> Vec<Hazard> {
        // For each component: the classes at which it was entered, each with the first touches that do so.
        let mut entered: BTreeMap<usize, BTreeMap<&str, Vec<&str>>> = BTreeMap::new();
        for (touch, run) in &self.runs.touches {
            let mut components = HashSet::new();
            for class in &run.triggered {
                if let Some(component) = self.cycles.component(class)
                    && components.insert(component)
                {
                    entered.entry(component).or_default().entry(class).or_default().push(touch);
                }
            }
        }
        let mut risks: Vec<_> = entered.values().filter_map(|classes| self.cycle_risk(classes, proofs)).collect();
        risks.sort_by(|a, b| a.summary.cmp(&b.summary));
        risks
    }

    /// Shows the shortest way from the first way in to another one and back.
    fn cycle_risk(&self, entered: &BTreeMap<&str, Vec<&str>>, proofs: &mut Proofs) -> Option<Hazard> {
        // What leads to one class of a cycle leads to all, so any of them can stand for it.
        let (&any, _) = entered.first_key_value().filter(|_| entered.len() > 1)?;
        let ways = entered.iter().filter_map(|(&class, touches)| self.way_in(class, touches, any, Locking::Any));
        let mut ways: Vec<_> = ways.collect();
        ways.sort_by_key(|way| way.standing.rank());
        if ways.len() < 2 {
            return None;
        }
        let one = ways.remove(0);
        let length = self.cycles.round_trips(one.class);
        let nearest = (0..ways.len()).min_by_key(|&it| (ways[it].standing.rank(), length(ways[it].class)))?;
        let other = ways.remove(nearest);
        ways.retain(|way| way.standing.route().is_some() == other.standing.route().is_some());

        let cycle = [self.cycles.path(one.class, other.class), self.cycles.path(other.class, one.class)].concat();
        let summary = format!("two threads that enter {} and {} at once can deadlock", one.class, other.class);
        let mut risk = risk(one.class, summary, cycle);
        if !ways.is_empty() {
            let further: Vec<_> = ways.iter().map(|way| way.class).collect();
            risk.notes.push(Note::new(format!("other ways in: {}", listed(&further, 3)), &None));
        }
        let touches = [&one, &other].into_iter().chain(&ways).map(|way| way.touch.to_owned());
        risk.first_touches = touches.take(FIRST_TOUCHES_KEPT).collect();
        conclude(&mut risk, &[(one.touch, &one.standing), (other.touch, &other.standing)], proofs);
        Some(risk)
    }

    /// The plainest of `touches` that can come while `fresh` is not yet initialized.
    fn way_in<'w>(&self, class: &'w str, touches: &[&'w str], fresh: &str, locking: Locking) -> Option<WayIn<'w>> {
        let ways = touches.iter().map(|&touch| WayIn { class, touch, standing: self.standing(touch, fresh, locking) });
        ways.filter(|way| way.standing != Standing::Impossible)
            .min_by_key(|way| (way.standing.rank(), way.touch != class))
    }

    /// One finding for each lock that an initializer takes, and that other code can hold while it waits for that class.
    pub(super) fn lock_risks(&self, proofs: &mut Proofs) -> Vec<Hazard> {
        let mut takers: BTreeMap<&Lock, BTreeMap<&str, (&LockUse, Vec<&str>)>> = BTreeMap::new();
        for (touch, run) in &self.runs.touches {
            for taken in &run.locks.taken {
                let classes = takers.entry(&taken.lock).or_default();
                let (_, touches) = classes.entry(&taken.class).or_insert((taken, Vec::new()));
                touches.push(touch);
            }
        }
        let first_risk = |classes: BTreeMap<_, (&LockUse, Vec<_>)>| {
            let risks = classes.into_values().filter_map(|(taken, touches)| self.lock_risk(taken, &touches, proofs));
            risks.min_by_key(|risk| risk.doubt.is_some())
        };
        takers.into_values().filter_map(first_risk).collect()
    }

    fn lock_risk(&self, taken: &LockUse, touches: &[&str], proofs: &mut Proofs) -> Option<Hazard> {
        let (class, lock) = (&*taken.class, &taken.lock);
        let holder = self.holder_in_code(taken).or_else(|| self.holder_in_runs(taken, touches))?;
        let taker = self.way_in(class, touches, class, Locking::Without(lock))?;

        let monitor = match &lock.field {
            Some(field) => format!("the monitor of {}.{field}", lock.class),
            None => format!("the monitor of {}.class", lock.class),
        };
        let by = |at: &Option<Place>| at.as_ref().map(Place::method_name).unwrap_or_default();
        let (taking, holding) = (format!("{} takes it", by(&taken.at)), format!("{} holds it", by(&holder.at)));
        let cycle = vec![
            Edge { from: class.to_owned(), to: monitor.clone(), label: taking, at: taken.at.clone() },
            Edge { from: monitor.clone(), to: class.to_owned(), label: holding, at: holder.at.clone() },
        ];
        let summary = format!("a thread that initializes {class} and one that holds {monitor} can deadlock");
        let mut risk = risk(class, summary, cycle);
        risk.notes[1].text = format!("{} holds that monitor while it waits for {class}", by(&holder.at));
        risk.first_touches = vec![taker.touch.to_owned(), holder.touch.clone()];
        conclude(&mut risk, &[(taker.touch, &taker.standing), (class, &holder.standing)], proofs);
        Some(risk)
    }

    /// A method that a client can reach, and that touches the class with the lock held.
    fn holder_in_code(&self, taken: &LockUse) -> Option<Holder> {
        let route = self.with_routes_before(&taken.class, |routes| routes.holding(&taken.lock))?;
        let (touch, at) = (route.entry.class.clone(), route.locked.clone());
        Some(Holder { touch, at, standing: Standing::Reachable(route.into()) })
    }

    /// A first touch that held the lock when it got to the class, and that none of `takers` has to wait for.
    fn holder_in_runs(&self, taken: &LockUse, takers: &[&str]) -> Option<Holder> {
        self.runs.touches.iter().find_map(|(touch, run)| {
            let held = run.locks.held.iter().find(|held| held.lock == taken.lock && held.class == taken.class)?;
            let holder = &run.locks.taken.iter().find(|it| it.lock == taken.lock)?.class;
            let needs_holder = |taker: &&str| self.runs.touches[*taker].has_triggered(holder);
            let standing = self.standing(touch, &taken.class, Locking::Any);
            (standing.route().is_some() && !takers.iter().all(needs_holder)).then(|| Holder {
                touch: touch.clone(),
                at: held.at.clone(),
                standing,
            })
        })
    }
}

/// The thread that has the lock first.
struct Holder {
    touch: String,
    at: Option<Place>,
    standing: Standing,
}

fn risk(class: &str, summary: String, cycle: Vec<Edge>) -> Hazard {
    let (at, notes) = (cycle.iter().find_map(|edge| edge.at.clone()), cycle.iter().map(Edge::note).collect());
    Hazard { at, notes, cycle, ..Hazard::new(class, summary, Facts::DeadlockRisk) }
}
