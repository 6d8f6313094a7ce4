//! One threshold of a pool: when it counts as crossed, and telling that to the library's `Sensor`, which notifies.

use std::sync::Arc;

use minijvm_heap::{Global, Handle, Statistics};
use minijvm_interpreter::{Result, Thread};

use super::beans::{Figures, Pool};
use crate::fields::methods;

methods! {
    "sun/management/Sensor" {
        TRIGGER = "trigger" "(ILjava/lang/management/MemoryUsage;)V",
        TRIGGER_SILENTLY = "trigger" "(I)V",
        CLEAR = "clear" "()V",
    }
}

/// What a threshold applies to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    /// It is crossed once, and again only after use has dropped below it.
    Usage,
    /// It is crossed by every collection that leaves that much.
    AfterCollection,
}

pub(super) struct Sensor {
    pub(super) pool: Pool,
    pub(super) measure: Measure,
    /// Zero is off.
    pub(super) threshold: usize,
    object: Arc<Global>,
    is_exceeded: bool,
    /// What the library has yet to be told.
    pub(super) news: Option<News>,
}

pub(super) struct News {
    object: Arc<Global>,
    /// How often the threshold was crossed, and the pool's figures at the last time.
    crossings: Option<(i32, Figures)>,
    is_exceeded: bool,
}

impl Sensor {
    pub(super) fn new(pool: Pool, measure: Measure, object: Handle) -> Sensor {
        Sensor { pool, measure, threshold: 0, object: Arc::new(Global::new(object)), is_exceeded: false, news: None }
    }

    pub(super) fn sense(&mut self, statistics: &Statistics) {
        if self.threshold == 0 {
            return;
        }
        let figures = self.pool.figures(statistics);
        let is_exceeded = figures.used >= self.threshold;
        let is_crossed = is_exceeded && (!self.is_exceeded || self.measure == Measure::AfterCollection);
        if is_crossed || is_exceeded != self.is_exceeded {
            let mut crossings = self.news.take().and_then(|news| news.crossings);
            if is_crossed {
                crossings = Some((crossings.map_or(1, |(count, _)| count.saturating_add(1)), figures));
            }
            self.news = Some(News { object: self.object.clone(), crossings, is_exceeded });
        }
        self.is_exceeded = is_exceeded;
    }
}

impl News {
    pub(super) fn send(&self, thread: &Thread) -> Result<()> {
        let sensor = self.object.handle(thread.mutator()).into();
        if let Some((count, figures)) = self.crossings {
            let triggered = match figures.object(thread) {
                Ok(usage) => TRIGGER.call(thread, &[sensor, count.into(), usage.into()]),
                // With no memory for a notification, the crossing still counts.
                Err(_) => {
                    thread.take_exception();
                    TRIGGER_SILENTLY.call(thread, &[sensor, count.into()])
                }
            };
            if triggered.is_err() {
                thread.take_exception();
            }
        }
        if !self.is_exceeded {
            CLEAR.call(thread, &[sensor])?;
        }
        Ok(())
    }
}
