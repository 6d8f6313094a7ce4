//! From what every thread is doing at one instant to the hazard `deadlock`. It knows nothing of the VM.

use crate::report::{BlockedThread, Edge, Facts, Hazard, Note, Place};
use crate::terminal::listed;

pub struct ThreadState {
    pub name: String,
    /// The classes whose initialization it has taken on, outermost first.
    pub initializing: Vec<String>,
    pub activity: Activity,
    pub at: Option<Place>,
    /// Differs from one snapshot to the next if the thread has woken in between.
    pub progress: (u32, u64),
    pub has_timeout: bool,
    /// It is a virtual thread, and one initializer has it and its like pin every carrier.
    pub starves_carriers: bool,
}

pub enum Activity {
    /// Running, or in a wait that will time out.
    Live,
    /// A pool worker with no task, or one of the JDK's own threads with nothing to do.
    Idle,
    Waiting(Wait),
}

pub struct Wait {
    pub obstacle: Obstacle,
    /// The index of the only thread that can end the wait.
    pub owner: Option<usize>,
}

pub enum Obstacle {
    Initialization {
        class: String,
        purpose: Option<Note>,
    },
    Loader {
        loader: String,
        what: String,
    },
    /// Completes "waits for ...".
    Other(String),
}

#[derive(Clone, Copy, PartialEq)]
enum Certainty {
    Proven,
    Probable,
    UntilTimeout,
}

pub struct Deadlock {
    pub hazard: Hazard,
    /// The progress of the threads that it rests on.
    pub evidence: Vec<(u32, u64)>,
}

impl ThreadState {
    fn wait(&self) -> Option<&Wait> {
        if let Activity::Waiting(wait) = &self.activity { Some(wait) } else { None }
    }

    fn awaited_class(&self) -> Option<&str> {
        if let Obstacle::Initialization { class, .. } = &self.wait()?.obstacle { Some(class) } else { None }
    }

    fn awaited_loader(&self) -> Option<&str> {
        if let Obstacle::Loader { loader, .. } = &self.wait()?.obstacle { Some(loader) } else { None }
    }

    fn waits_for(&self) -> String {
        match self.wait().map(|wait| &wait.obstacle) {
            Some(Obstacle::Initialization { class, .. }) => format!("{class} to be initialized"),
            Some(Obstacle::Other(what) | Obstacle::Loader { what, .. }) => what.clone(),
            None => "a task".to_owned(),
        }
    }

    fn label(&self) -> String {
        format!("thread \"{}\"", self.name)
    }
}

/// The cycles of waits with owners, which are proven. If there is none, and a thread waits for an initializer while
/// no thread can run, that is a probable deadlock.
pub fn diagnose(threads: &[ThreadState]) -> Vec<Deadlock> {
    let proven: Vec<_> = cycles(threads).map(|cycle| deadlock(threads, &cycle, Certainty::Proven)).collect();
    if !proven.is_empty() || threads.iter().any(|thread| matches!(thread.activity, Activity::Live)) {
        return proven;
    }
    let Some(waiter) = threads.iter().position(|thread| thread.awaited_class().is_some()) else { return proven };
    // The last of the owners waits for something that has none. Presumably the first thread was to provide it.
    let mut cycle = owners_from(threads, waiter);
    cycle.rotate_right(1);
    vec![deadlock(threads, &cycle, Certainty::Probable)]
}

/// The cycles through an initializer that only a timeout ends.
pub fn diagnose_timed(threads: &[ThreadState]) -> Vec<Deadlock> {
    let has = |cycle: &[usize], test: fn(&ThreadState) -> bool| cycle.iter().any(|&index| test(&threads[index]));
    let timed = cycles(threads).filter(|it| has(it, |it| it.has_timeout) && has(it, |it| it.awaited_class().is_some()));
    timed.map(|cycle| deadlock(threads, &cycle, Certainty::UntilTimeout)).collect()
}

fn cycles(threads: &[ThreadState]) -> impl Iterator<Item = Vec<usize>> {
    (0..threads.len()).filter_map(move |start| {
        let path = owners_from(threads, start);
        let closes = threads[path[path.len() - 1]].wait()?.owner == Some(start);
        // A thread that joins itself is a way to keep a program alive, and each cycle counts once.
        (closes && path.len() > 1 && path.iter().all(|&member| member >= start)).then_some(path)
    })
}

/// `start`, the thread that it waits for, and so on until there is none or one comes again.
fn owners_from(threads: &[ThreadState], start: usize) -> Vec<usize> {
    let mut path = vec![start];
    while let Some(owner) = threads[path[path.len() - 1]].wait().and_then(|wait| wait.owner)
        && !path.contains(&owner)
    {
        path.push(owner);
    }
    path
}

fn deadlock(threads: &[ThreadState], cycle: &[usize], certainty: Certainty) -> Deadlock {
    let is_probable = certainty == Certainty::Probable;
    let is_stuck_behind = |&index: &usize| {
        let leads_to_cycle = || owners_from(threads, index).iter().any(|owner| cycle.contains(owner));
        !cycle.contains(&index) && threads[index].awaited_class().is_some() && (is_probable || leads_to_cycle())
    };
    let indexes = cycle.iter().copied().chain((0..threads.len()).filter(is_stuck_behind));
    let members: Vec<_> = indexes.map(|index| &threads[index]).collect();

    let mut classes: Vec<_> = members.iter().filter_map(|thread| thread.awaited_class()).collect();
    classes.sort_unstable();
    classes.dedup();
    let loaders: Vec<_> = members.iter().filter_map(|thread| thread.awaited_loader()).collect();
    let summary = match (listed(&classes, classes.len()), certainty) {
        (names, _) if names.is_empty() => {
            let place = if loaders.is_empty() { String::new() } else { format!(" in loaders {}", listed(&loaders, 3)) };
            format!("{} threads wait for each other forever{place}", cycle.len())
        }
        (names, Certainty::Proven) => format!("the initialization of {names} can never finish"),
        (names, Certainty::Probable) => format!("probable deadlock in the initialization of {names}"),
        (names, Certainty::UntilTimeout) => format!("the initialization of {names} deadlocks until a wait times out"),
    };

    let edges = members[..cycle.len()].iter().enumerate().map(|(step, thread)| Edge {
        from: thread.label(),
        to: members[(step + 1) % cycle.len()].label(),
        label: format!("waits for {}", thread.waits_for()),
        at: thread.at.clone(),
    });
    let blocked = members.iter().map(|thread| BlockedThread {
        name: thread.name.clone(),
        initializing: thread.initializing.clone(),
        waits_for: thread.waits_for(),
        at: thread.at.clone(),
    });
    let at = members.iter().find_map(|thread| thread.at.clone());
    let class = classes.first().copied().or(at.as_ref().map(|at| at.class.as_str())).unwrap_or_default();
    let hazard = Hazard::new(
        class,
        summary,
        Facts::Deadlock { proven: certainty == Certainty::Proven, threads: blocked.collect() },
    );
    let evidence = match is_probable {
        false => cycle.iter().map(|&index| threads[index].progress).collect(),
        true => threads.iter().filter(|thread| thread.wait().is_some()).map(|thread| thread.progress).collect(),
    };
    Deadlock {
        hazard: Hazard {
            at,
            notes: notes(&members, certainty),
            cycle: edges.collect(),
            has_timeout: certainty == Certainty::UntilTimeout,
            ..hazard
        },
        evidence,
    }
}

/// What each thread is doing, and then why nothing else can help.
fn notes(members: &[&ThreadState], certainty: Certainty) -> Vec<Note> {
    let mut notes = Vec::new();
    for thread in members {
        let mut heading = thread.label();
        if !thread.initializing.is_empty() {
            heading += &format!(" is initializing {}", thread.initializing.join(", "));
        }
        notes.push(Note::new(heading, &None));
        let limit = if thread.has_timeout { ", until its time is up" } else { "" };
        notes.push(Note::new(format!("  waits for {}{limit}", thread.waits_for()), &thread.at));
        if let Some(Obstacle::Initialization { purpose: Some(purpose), .. }) = thread.wait().map(|wait| &wait.obstacle)
        {
            notes.push(Note::new(format!("  {}", purpose.text), &purpose.at));
        }
    }
    if let Some(class) = members.iter().filter(|thread| thread.starves_carriers).find_map(|it| it.awaited_class()) {
        let text = format!("every carrier is pinned until {class} is initialized, so no other virtual thread can run");
        notes.push(Note::new(text, &None));
    }
    if certainty == Certainty::Probable {
        notes.push(Note::new("no thread can run or time out".to_owned(), &None));
    }
    notes
}

#[cfg(test)]
mod tests {
    use super::*;

    fn thread(activity: Activity) -> ThreadState {
        ThreadState {
            name: "t".to_owned(),
            initializing: Vec::new(),
            activity,
            at: None,
            progress: (0, 0),
            has_timeout: false,
            starves_carriers: false,
        }
    }

    fn needs_class(owner: usize) -> ThreadState {
        let obstacle = Obstacle::Initialization { class: "C".to_owned(), purpose: None };
        thread(Activity::Waiting(Wait { obstacle, owner: Some(owner) }))
    }

    fn waits(owner: Option<usize>) -> ThreadState {
        thread(Activity::Waiting(Wait { obstacle: Obstacle::Other("x".to_owned()), owner }))
    }

    /// For each deadlock: whether it is proven, and how many threads it lists.
    fn verdicts(threads: &[ThreadState]) -> Vec<(bool, usize)> {
        let verdict = |deadlock: Deadlock| match deadlock.hazard.facts {
            Facts::Deadlock { proven, threads } => (proven, threads.len()),
            _ => unreachable!(),
        };
        diagnose(threads).into_iter().map(verdict).collect()
    }

    #[test]
    fn a_cycle_is_proven_once_while_other_threads_run() {
        let threads = [waits(Some(1)), needs_class(2), waits(Some(1)), needs_class(2), thread(Activity::Live)];
        assert_eq!(verdicts(&threads), [(true, 3)]);
    }

    #[test]
    fn a_wait_with_no_owner_is_probable_only_if_nothing_can_run() {
        assert_eq!(verdicts(&[waits(None), needs_class(0), thread(Activity::Idle)]), [(false, 2)]);
        assert_eq!(verdicts(&[waits(None), needs_class(0), thread(Activity::Live)]), []);
    }

    #[test]
    fn slow_initializers_and_programs_at_rest_are_no_deadlock() {
        assert_eq!(verdicts(&[thread(Activity::Live), needs_class(0)]), []);
        assert_eq!(verdicts(&[waits(Some(0)), waits(None)]), []);
    }
}
