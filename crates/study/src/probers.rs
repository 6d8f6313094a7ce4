//! Several probers as one, since a runtime has room for one.

use std::sync::Arc;

use minijvm_interpreter::probing::{Alarm, Moment, Probe, Prober};

/// `None` if there are none.
pub fn joined(probers: Vec<&'static dyn Prober>) -> Option<&'static dyn Prober> {
    probers.into_iter().reduce(|first, second| Box::leak(Box::new(Both(first, second))))
}

#[derive(Debug)]
struct Both<T>(T, T);

impl Prober for Both<&'static dyn Prober> {
    fn sees_every_instruction(&self) -> bool {
        self.0.sees_every_instruction() || self.1.sees_every_instruction()
    }

    fn attach(&'static self, alarm: &Arc<Alarm>) -> Box<dyn Probe> {
        Box::new(Both(self.0.attach(alarm), self.1.attach(alarm)))
    }
}

impl Probe for Both<Box<dyn Probe>> {
    fn look(&mut self, moment: &Moment) {
        self.0.look(moment);
        self.1.look(moment);
    }
}
