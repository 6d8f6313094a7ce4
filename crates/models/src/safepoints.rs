//! Threads stop the world while others run, poll, and cross into native code.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::handshake::{Flags, Handshake};
use crate::sync::{AtomicBool, spin_loop};
use crate::{Plain, explore, race};

struct World {
    handshake: Handshake<Arc<Flags>>,
    threads: [Arc<Flags>; 2],
    /// Running threads read it, and one that has stopped the world writes it.
    heap: Plain,
    collected: AtomicBool,
}

impl World {
    /// Both threads start in native code.
    fn new() -> World {
        let handshake = Handshake {
            members: Default::default(),
            stop_wanted: AtomicBool::new(false),
            awake: Default::default(),
            closed: AtomicBool::new(false),
            arrivals: Default::default(),
        };
        let threads: [Arc<Flags>; 2] = Default::default();
        handshake.members.write().extend(threads.clone());
        World { handshake, threads, heap: Plain::default(), collected: AtomicBool::new(false) }
    }

    fn run(&self, thread: usize, work: impl FnOnce(&Arc<Flags>)) {
        self.handshake.leave_native(self.threads[thread].clone());
        self.heap.get();
        work(&self.threads[thread]);
        self.heap.get();
        self.handshake.enter_native(&self.threads[thread]);
    }

    /// A loop that only the other thread's collection ends, so the stop must get through to its poll.
    fn poll_until_collected(&self, own: &Arc<Flags>) {
        while !self.collected.load(Relaxed) {
            if own.poll_limit() == 0 {
                self.handshake.yield_to_stop(own.clone());
            }
            self.heap.get();
            spin_loop();
        }
    }
}

fn collect<const THREAD: usize>(world: &World) {
    world.run(THREAD, |own| {
        let claim = world.handshake.claim(own.clone());
        claim.stop(|_| {});
        world.heap.add(1);
        world.collected.store(true, Relaxed);
    });
}

#[test]
fn a_thread_back_from_native_code_never_runs_during_a_stop() {
    fn call_native(world: &World) {
        world.run(1, |_| {});
        world.run(1, |_| {});
    }
    explore(3, || drop(race(World::new(), &[collect::<0>, call_native])));
}

#[test]
fn a_thread_that_was_left_dormant_never_runs_during_a_later_stop() {
    fn collect_twice(world: &World) {
        world.run(0, |own| {
            for _ in 0..2 {
                let claim = world.handshake.claim(own.clone());
                claim.stop(|_| {});
                world.heap.add(1);
                claim.sift_awake(|_| false);
            }
        });
    }
    fn call_native(world: &World) {
        world.run(1, |_| {});
        world.run(1, |_| {});
    }
    explore(3, || drop(race(World::new(), &[collect_twice, call_native])));
    explore(2, || drop(race(World::new(), &[collect_twice, collect::<1>])));
}

#[test]
fn a_polling_thread_stops() {
    fn spin(world: &World) {
        world.run(1, |own| world.poll_until_collected(own));
    }
    explore(2, || drop(race(World::new(), &[collect::<0>, spin])));
}

#[test]
fn a_new_stack_limit_does_not_hide_a_request_to_stop() {
    fn change_limit(world: &World) {
        world.run(1, |own| {
            world.handshake.set_poll_limit(own, 4096);
            world.poll_until_collected(own);
        });
    }
    explore(2, || drop(race(World::new(), &[collect::<0>, change_limit])));
}

#[test]
fn two_threads_that_stop_the_world_take_turns() {
    explore(3, || assert_eq!(race(World::new(), &[collect::<0>, collect::<1>]).heap.get(), 2));
}
