//! Lets a tool see what a thread is at: before every instruction, or whenever the tool raises the thread's alarm.
//!
//! That is no safepoint, so it can happen anywhere, in optimized code too. In return the tool sees only methods.

use std::cell::RefCell;
use std::sync::Arc;

use minijvm_loader::Method;

use crate::code::{Ip, Opcode};
pub use crate::execute::Alarm;
use crate::execute::Exit;
use crate::stack::Fp;
use crate::{Runtime, Thread, ThreadView};

pub trait Prober: Sync + std::fmt::Debug {
    /// If so, alarms stay raised, and no instructions are fused.
    fn sees_every_instruction(&self) -> bool;
    /// Called on each thread as it joins the runtime.
    fn attach(&'static self, alarm: &Arc<Alarm>) -> Box<dyn Probe>;
}

pub trait Probe: Send {
    fn look(&mut self, moment: &Moment);
}

#[derive(Clone, Copy)]
pub enum Activity {
    /// The instruction at this address is next.
    Instruction(Opcode, usize),
    /// This method's intrinsic has just run, with no frame.
    Intrinsic(Method),
    /// The innermost frame's native code or intrinsic has just run.
    Native,
    /// The slow path for this exit has just run.
    SlowPath(Exit),
    /// Rust code is about to call this method.
    Upcall(Method),
    /// The thread is leaving, or the tool has asked for a last look.
    Stopped,
}

pub struct Moment<'a> {
    pub activity: Activity,
    pub runtime: &'static Runtime,
    thread: ThreadView<'a>,
}

impl Moment<'_> {
    /// The running methods, innermost first, with those that are inlined.
    #[inline]
    pub fn methods(&self) -> impl Iterator<Item = Method> {
        self.thread.frames().map(|frame| frame.method())
    }
}

pub(crate) struct Probing {
    pub alarm: Arc<Alarm>,
    probe: RefCell<Box<dyn Probe>>,
    stays_raised: bool,
}

impl Probing {
    pub(crate) fn start(prober: &'static dyn Prober) -> Box<Self> {
        let alarm = Arc::new(Alarm::raised());
        Box::new(Self { probe: prober.attach(&alarm).into(), alarm, stays_raised: prober.sees_every_instruction() })
    }
}

impl Thread {
    #[inline(always)]
    pub(crate) fn is_alarmed(&self) -> bool {
        self.probing.as_ref().is_some_and(|probing| {
            std::hint::cold_path();
            probing.alarm.is_raised()
        })
    }

    /// Lets the probe look, if the alarm is raised. The thread's position must be saved.
    #[inline]
    pub(crate) fn probe(&self, activity: Activity) {
        if self.is_alarmed() {
            self.answer_alarm(activity);
        }
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn answer_alarm(&self, activity: Activity) {
        self.show_to_probe(activity);
    }

    /// Not inlined, so that the handler that calls it can still end in a jump.
    #[inline(never)]
    pub(crate) extern "C" fn probe_instruction(&self, opcode: Opcode, ip: Ip, fp: Fp) {
        self.stack.set_position(ip, fp);
        self.show_to_probe(Activity::Instruction(opcode, ip.address().addr()));
    }

    #[inline(always)]
    fn show_to_probe(&self, activity: Activity) {
        let Some(probing) = &self.probing else { return };
        if !probing.stays_raised {
            probing.alarm.lower();
        }
        probing.probe.borrow_mut().look(&Moment { activity, runtime: self.runtime(), thread: self.view() });
    }

    /// Shows each thread to its probe, while the world is stopped.
    pub fn probe_all_threads(&self) {
        self.stop_the_world(|threads| threads.iter().for_each(|thread| thread.0.answer_alarm(Activity::Stopped)));
    }
}
