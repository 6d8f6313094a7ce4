//! Applies `--only` and `--baseline` to a finished report, and gives the formats one view of its findings.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::baseline::{Baseline, StoredHazard};
use super::identity::Identity;
use super::loading::{Leak, Via};
use super::{CheckReport, Hazard, NotChecked, Outcome, Report, tree};
use crate::expect;
use crate::only::Only;
use crate::sources::Sources;
use crate::terminal::counted;

/// How the user wants reports narrowed, compared and shown.
#[derive(Default)]
pub struct Criteria {
    pub only: Only,
    pub baseline: Option<Baseline>,
    pub sources: Sources,
    /// Whether a big tree keeps all its rows.
    pub is_unfolded: bool,
}

/// What the criteria made of one report. The default is that of a report that nobody has reviewed.
#[derive(Default)]
pub struct Review {
    pub(super) criteria: Arc<Criteria>,
    /// For each hazard, if there is a baseline.
    is_known: Vec<bool>,
    /// The baseline's hazards that this run could have shown, and did not.
    pub(super) gone: Vec<StoredHazard>,
    /// Those that it could not have shown. They stay in the report for its use as the next baseline.
    pub(super) not_seen: Vec<StoredHazard>,
    /// The names of `--only` that cover no class of the run.
    pub(super) unmatched: Vec<String>,
}

impl Review {
    /// Narrows the findings. A hazard that `is_shown_anyway` stays even if it is outside.
    fn of(
        criteria: &Arc<Criteria>,
        (hazards, remarks): (&mut Vec<Hazard>, &mut Vec<Hazard>),
        is_shown_anyway: fn(&Hazard) -> bool,
        could_have_shown: impl Fn(&Identity) -> bool,
    ) -> Review {
        let only = &criteria.only;
        let mut review = Review { criteria: criteria.clone(), ..Review::default() };
        let is_shown = |it: &Hazard| only.is_everything() || is_shown_anyway(it) || Identity::of(it).is_inside(only);
        if let Some(baseline) = &criteria.baseline {
            let matching = baseline.compare(&hazards.iter().map(Identity::of).collect::<Vec<_>>());
            let shown = hazards.iter().zip(matching.is_known).filter(|(hazard, _)| is_shown(hazard));
            review.is_known = shown.map(|(_, is_known)| is_known).collect();
            let absent = baseline.hazards.iter().zip(matching.is_covered).filter(|(_, is_covered)| !is_covered);
            let absent = absent.map(|(stored, _)| stored.clone()).filter(|it| it.identity.is_inside(only));
            (review.gone, review.not_seen) = absent.partition(|it| could_have_shown(&it.identity));
        }
        hazards.retain(is_shown);
        remarks.retain(is_shown);
        review
    }
}

impl Report {
    /// Call it once, when the report is complete.
    pub fn apply(&mut self, criteria: &Arc<Criteria>) {
        let only = &criteria.only;
        let finished = self.initializations.iter().enumerate().filter(|(_, it)| it.outcome == Outcome::Done);
        let ranks: HashMap<_, _> = finished.rev().map(|(rank, it)| (&*it.class, rank)).collect();
        // One run takes one order of first touches, and only `check` looks for deadlock risks.
        let could_have_shown = |it: &Identity| {
            let Some(rank) = ranks.get(&*it.class).filter(|_| it.kind != "deadlock-risk") else { return false };
            let came_in_time = |touch: &String| ranks.get(&**touch).is_some_and(|touched| touched <= rank);
            it.first_touches.is_empty() || it.first_touches.iter().any(came_in_time)
        };
        // A proven deadlock ends the run, so the report must tell of it.
        let findings = (&mut self.hazards, &mut self.remarks);
        self.review = Review::of(criteria, findings, Hazard::is_proven_deadlock, could_have_shown);
        if !only.is_everything() {
            self.narrow(only);
        }
    }

    fn narrow(&mut self, only: &Only) {
        let loaded = self.loading.iter().flat_map(|loading| &loading.classes).map(|it| &it.class);
        let classes: Vec<_> = self.initializations.iter().map(|it| &it.class).chain(loaded).collect();
        self.review.unmatched = only.unmatched(&classes).into_iter().map(str::to_owned).collect();

        let is_inside = |index: usize| only.covers(&self.initializations[index].class);
        self.initializations = tree::pruned(&self.initializations, is_inside);
        let mut orders: Vec<_> = self.initializations.iter_mut().filter_map(|it| it.order.as_mut()).collect();
        orders.sort_unstable();
        for (order, rank) in orders.into_iter().zip(1..) {
            *order = rank;
        }
        self.has_run &= !self.initializations.is_empty();
        if let Some(loading) = &mut self.loading {
            loading.classes.retain(|it| only.covers(&it.class));
            let loaders: HashSet<_> = loading.classes.iter().map(|it| &it.loader).collect();
            loading.leaks.reachable.retain(|leak| loaders.contains(&leak.loader) || is_held_inside(leak, only));
        }
        if let Some(diff) = self.order_diff.take() {
            let expected = diff.into_iter().filter(|line| line.sign != '+' && only.covers(&line.class));
            let expected: Vec<_> = expected.map(|line| line.class).collect();
            self.order_diff = Some(expect::diff(&expected, &self.initializer_order()));
        }
    }

    pub fn findings(&self) -> Findings<'_> {
        Findings { hazards: &self.hazards, remarks: &self.remarks, review: &self.review, has_run: self.has_run }
    }

    /// A sentence for the names of `--only` that match nothing.
    pub fn filter_warning(&self) -> Option<String> {
        let names = &self.review.unmatched;
        (!names.is_empty()).then(|| format!("--only {} matches no class of this run", names.join(", ")))
    }

    pub fn filter_matches_nothing(&self) -> bool {
        !self.review.unmatched.is_empty() && self.review.unmatched == self.review.criteria.only.names()
    }
}

/// Whether a class inside has a part in keeping the loader alive.
fn is_held_inside(leak: &Leak, only: &Only) -> bool {
    let root = &leak.path.root;
    let mut names = vec![&root.object];
    names.extend(root.field.iter().chain(root.at.iter().map(|at| &at.class)));
    for step in &leak.path.steps {
        names.push(&step.object);
        if let Via::Field { class, .. } | Via::Static { class, .. } = &step.via {
            names.push(class);
        }
    }
    names.into_iter().any(|name| only.covers(name))
}

impl CheckReport {
    /// Call it once, when the report is complete. A class `is_left_out` if it exists, and is not among the inputs.
    pub fn apply(&mut self, criteria: &Arc<Criteria>, is_left_out: impl Fn(&str) -> bool) {
        let is_cut_short = |class: &str| self.not_checked.iter().any(|it| it.class == class);
        let could_have_shown = |it: &Identity| {
            let ways_in: Vec<_> = it.first_touches.iter().map(String::as_str).chain([&*it.class]).collect();
            let is_out_of_reach = ways_in.iter().all(|class| is_left_out(class));
            self.signal.is_none() && !is_out_of_reach && !it.classes().into_iter().chain(ways_in).any(is_cut_short)
        };
        self.review = Review::of(criteria, (&mut self.hazards, &mut self.remarks), |_| false, could_have_shown);
        self.not_checked.retain(|it| criteria.only.covers(&it.class));
    }

    pub fn findings(&self) -> Findings<'_> {
        Findings { hazards: &self.hazards, remarks: &self.remarks, review: &self.review, has_run: self.checked > 0 }
    }

    /// How many classes `--strict` objects to.
    pub fn newly_not_checked(&self) -> usize {
        self.not_checked.iter().filter(|it| self.is_known_as_not_checked(it) != Some(true)).count()
    }

    /// There is no answer without a baseline.
    pub(super) fn is_known_as_not_checked(&self, skipped: &NotChecked) -> Option<bool> {
        Some(self.review.criteria.baseline.as_ref()?.lists_as_not_checked(&skipped.class))
    }

    pub(super) fn interruption(&self) -> Option<String> {
        self.signal.map(|signal| format!("signal {signal} cut this check short, so the report is incomplete"))
    }
}

/// The part that the reports of `explain` and `check` have in common.
#[derive(Clone, Copy)]
pub struct Findings<'a> {
    hazards: &'a [Hazard],
    pub(super) remarks: &'a [Hazard],
    pub(super) review: &'a Review,
    has_run: bool,
}

impl<'a> Findings<'a> {
    /// Each hazard, and if there is a baseline, whether it is known.
    pub(super) fn all(self) -> impl Iterator<Item = (&'a Hazard, Option<bool>)> {
        self.hazards.iter().enumerate().map(|(index, hazard)| (hazard, self.review.is_known.get(index).copied()))
    }

    /// The hazards that fail a run.
    pub fn new_hazards(self) -> impl Iterator<Item = &'a Hazard> {
        self.all().filter(|&(_, is_known)| is_known != Some(true)).map(|(hazard, _)| hazard)
    }

    pub fn has_new(self) -> bool {
        self.new_hazards().next().is_some()
    }

    pub(super) fn known_hazards(self) -> impl Iterator<Item = &'a Hazard> {
        self.all().filter(|&(_, is_known)| is_known == Some(true)).map(|(hazard, _)| hazard)
    }

    pub(super) fn has_baseline(self) -> bool {
        self.review.criteria.baseline.is_some()
    }

    pub fn sources(self) -> &'a Sources {
        &self.review.criteria.sources
    }

    /// Whether the run gave nothing to find a hazard in.
    pub(super) fn is_void(self) -> bool {
        !self.has_run && self.hazards.is_empty()
    }

    /// What goes between a report's totals and its verdict: "2 remarks, 1 known, ".
    pub(super) fn side_counts(self) -> String {
        let counts = [
            (self.known_hazards().count(), "known"),
            (self.review.gone.len(), "gone"),
            (self.review.not_seen.len(), "not seen"),
        ];
        let compared = counts.into_iter().filter(|&(count, _)| count > 0).map(|(count, how)| format!("{count} {how}"));
        let remarks = (!self.remarks.is_empty()).then(|| counted(self.remarks.len(), "remark"));
        remarks.into_iter().chain(compared).map(|part| part + ", ").collect()
    }

    pub(super) fn verdict(self) -> String {
        let noun = if self.has_baseline() { "new hazard" } else { "hazard" };
        match self.new_hazards().count() {
            0 if self.is_void() => "nothing to judge".to_owned(),
            0 => format!("no {noun}s"),
            count => counted(count, noun),
        }
    }
}
