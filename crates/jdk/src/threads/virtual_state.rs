//! The state of a `java.lang.VirtualThread`, whose numbers have changed between updates of one JDK.

use std::sync::OnceLock;

use minijvm_classfile::Constant;
use minijvm_heap::Handle;
use minijvm_loader::Class;

use crate::fields::fields;

fields! { "java/lang/VirtualThread" { STATE: i32 = "state" } }

/// The states that the VM tells apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum State {
    Running,
    Parked,
    TimedParked,
    /// The VM has suspended it at a monitor, and its carrier has yet to see to that. So too for the other `-ing`s.
    Blocking,
    Blocked,
    Waiting,
    Wait,
    TimedWaiting,
    TimedWait,
    Terminated,
}

/// Each with the name of its constant, in the order of the variants.
const STATES: [(State, &str); 10] = [
    (State::Running, "RUNNING"),
    (State::Parked, "PARKED"),
    (State::TimedParked, "TIMED_PARKED"),
    (State::Blocking, "BLOCKING"),
    (State::Blocked, "BLOCKED"),
    (State::Waiting, "WAITING"),
    (State::Wait, "WAIT"),
    (State::TimedWaiting, "TIMED_WAITING"),
    (State::TimedWait, "TIMED_WAIT"),
    (State::Terminated, "TERMINATED"),
];

impl State {
    /// `None` if this JDK has no such state.
    fn number(self) -> Option<i32> {
        static NUMBERS: OnceLock<[Option<i32>; STATES.len()]> = OnceLock::new();
        let constant = |class: Class, name| match class.declared_field(name)?.constant_value()? {
            Constant::Integer(number) => Some(number),
            _ => None,
        };
        NUMBERS.get_or_init(|| STATES.map(|(_, name)| constant(STATE.token().field().class(), name)))[self as usize]
    }

    fn required_number(self) -> i32 {
        self.number().expect("a JDK whose virtual threads leave monitors has these states")
    }

    pub(super) fn of(virtual_thread: Handle) -> Option<State> {
        let number = Some(STATE.get(virtual_thread));
        STATES.into_iter().map(|(state, _)| state).find(|state| state.number() == number)
    }

    /// For the thread's own carrier, while nobody else changes the state.
    pub(super) fn enter(self, virtual_thread: Handle) {
        STATE.set(virtual_thread, self.required_number());
    }

    /// Does nothing if the thread is in another state.
    pub(super) fn change_to(self, next: State, virtual_thread: Handle) {
        STATE.token().compare_exchange(virtual_thread, self.required_number(), next.required_number());
    }
}
