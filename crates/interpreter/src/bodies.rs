//! Giving methods their code, and taking it away again.
//!
//! Code that is *withdrawn* gets no new calls, but the frames that are in it finish there. It is freed once a stop of
//! the world finds no such frame.

use std::ptr;
use std::sync::Arc;
use std::sync::atomic::AtomicIsize;
use std::sync::atomic::Ordering::Relaxed;

use hashbrown::HashSet;
use minijvm_heap::Owner;
use minijvm_loader::{Method, Registry};
use parking_lot::Mutex;

use crate::code::{Code, ENTER_NEW, Ip, Patcher, Periods, Premise};
use crate::method_state::{self, MethodState, Shortcut};

/// Finding the code that no frame is in takes a walk of all frames. Each withdrawal pays for this many.
const FRAMES_PER_WITHDRAWAL: isize = 100;

#[derive(Default)]
pub struct Bodies {
    /// The methods that have withdrawn code. Whoever changes a method's versions or points its entry at one holds this.
    with_withdrawn: Mutex<HashSet<Method>>,
    /// What withdrawals have paid since the last walk, less the frames of that one. It is only a prompt, and so relaxed.
    credit: AtomicIsize,
    pub periods: Periods,
}

impl Bodies {
    /// Makes `code` what calls of its method run, unless another thread was first. Gives the start of the one that is.
    /// The caller puts a frame there before its next safepoint.
    pub(crate) fn install(&self, code: Code) -> Ip {
        let (method, _changing) = (code.method(), self.with_withdrawn.lock());
        let state = method_state::of(&method);
        if let Some(start) = state.versions.current_start() {
            return start;
        }
        let start = code.at(0);
        state.versions.push(Arc::new(code));
        route_calls(method, Some(start));
        start
    }

    /// Adds optimized code to its method, unless the translation that it was made from is withdrawn. Tells whether it did.
    pub(crate) fn add_optimized(&self, code: &Arc<Code>, translation: &Code) -> bool {
        let (method, _changing) = (code.method(), self.with_withdrawn.lock());
        if translation.is_withdrawn() {
            return false;
        }
        method_state::of(&method).versions.push(code.clone());
        if takes_calls(code) {
            route_calls(method, Some(code.at(0)));
        }
        true
    }

    /// Sends the calls that optimized code took back to the translation. Its frames go on.
    pub fn withdraw_optimized(&self, code: &Code) {
        let (method, mut with_withdrawn) = (code.method(), self.with_withdrawn.lock());
        let versions = &method_state::of(&method).versions;
        if takes_calls(code) && !code.is_withdrawn() {
            route_calls(method, versions.current_start());
        }
        versions.withdraw(|version| ptr::eq(version, code));
        self.credit.fetch_add(FRAMES_PER_WITHDRAWAL, Relaxed);
        with_withdrawn.insert(method);
    }

    /// Withdraws optimized code that has become wrong, and makes its frames leave it before they run on.
    ///
    /// # Safety
    /// The world is stopped, and `code` is optimized.
    pub unsafe fn abandon(&self, code: &Code) {
        self.withdraw_optimized(code);
        // SAFETY: the caller's promise.
        unsafe { code.abandon() };
    }

    /// Has the next call of `method` translate it anew.
    pub(crate) fn withdraw(&self, method: Method) {
        let mut with_withdrawn = self.with_withdrawn.lock();
        let versions = &method_state::of(&method).versions;
        if versions.current_start().is_some() {
            route_calls(method, None);
            versions.withdraw(|_| true);
            self.credit.fetch_add(FRAMES_PER_WITHDRAWAL, Relaxed);
            with_withdrawn.insert(method);
        }
    }

    /// Has the next call of `method` decide anew how to run it.
    ///
    /// # Safety
    /// The world is stopped, and calls that assumed its behaviour are undone before it goes on.
    pub(crate) unsafe fn reset(&self, method: Method) {
        let Some(state) = method.existing_extension::<MethodState>() else { return };
        self.withdraw(method);
        *state.shortcut.lock() = None;
        if let Some(leaf) = state.leaf.get() {
            leaf.set_body(None);
        }
        route_calls(method, None);
    }

    /// Withdraws all code that relies on a broken premise. A call that does is undone too, for the frames that stay.
    ///
    /// # Safety
    /// The world is stopped.
    pub(crate) unsafe fn invalidate(
        &self,
        is_broken: &dyn Fn(Premise) -> bool,
        registry: &Registry,
        patcher: &Patcher,
    ) {
        for method in registry.classes().into_iter().flat_map(|class| class.methods_ever()) {
            let Some(state) = method.existing_extension::<MethodState>() else { continue };
            // SAFETY: the caller's promise, which also means that no safepoint comes.
            unsafe {
                for code in state.versions.all() {
                    let calls = code.drop_assumptions(is_broken);
                    calls.iter().flatten().for_each(|&index| patcher.undo_call(code.view(), index));
                    if !calls.is_empty() && code.derivation.is_some() {
                        self.abandon(code);
                    } else if !calls.is_empty() && !code.is_withdrawn() {
                        self.withdraw(method);
                    }
                }
            }
        }
    }

    /// Whether a young collection should call [`Bodies::free_withdrawn`].
    pub(crate) fn is_search_due(&self) -> bool {
        self.credit.load(Relaxed) > 0
    }

    /// Frees the withdrawn code that no frame is in.
    ///
    /// # Safety
    /// The world is stopped, and `running` gives the code of every frame on a stack.
    pub(crate) unsafe fn free_withdrawn<'a, I: Iterator<Item = &'a Code>>(&self, running: impl FnOnce() -> I) {
        let mut with_withdrawn = self.with_withdrawn.lock();
        if with_withdrawn.is_empty() {
            return;
        }
        let (mut frames, mut still_running) = (0, HashSet::new());
        for code in running() {
            frames += 1;
            if code.is_withdrawn() {
                still_running.insert(ptr::from_ref(code));
            }
        }
        self.credit.store(-frames, Relaxed);
        let periods = self.periods.advance();
        let is_in_use =
            |code: &Code| still_running.contains(&ptr::from_ref(code)) || code.suspensions.may_be_in(&periods);
        // SAFETY: the caller's promise.
        with_withdrawn.retain(|method| unsafe { method_state::of(method).versions.free_withdrawn(is_in_use) });
    }

    /// Forgets the methods of owners that are about to be unloaded.
    pub(crate) fn forget(&self, dead: &[Owner]) {
        let mut with_withdrawn = self.with_withdrawn.lock();
        if !with_withdrawn.is_empty() {
            let dead: HashSet<_> = dead.iter().collect();
            with_withdrawn.retain(|method| !dead.contains(&method.class().owner()));
        }
    }
}

fn takes_calls(code: &Code) -> bool {
    code.derivation.as_ref().is_some_and(|derived| derived.takes_calls())
}

/// Points calls of `method` at `start`, or at the slow path that translates it.
fn route_calls(method: Method, start: Option<Ip>) {
    let state = method_state::of(&method);
    match (*state.shortcut.lock(), state.leaf.get()) {
        (Some(Shortcut::Leaf), Some(leaf)) => leaf.set_body(start),
        // A substitute that declines looks the code up each time.
        (Some(Shortcut::Substitute(_)), _) => {}
        _ => method_state::set_entry(method, start.unwrap_or(Ip::of_stub(&ENTER_NEW))),
    }
}
