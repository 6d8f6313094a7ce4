//! What all threads share.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};
use std::sync::{Arc, OnceLock};

use minijvm_classfile::Kind;
use minijvm_heap::{Owner, Ref, Roots, StartError, Visitor};
use minijvm_loader::{Event, Registry};
use parking_lot::Mutex;

use crate::code::{Ip, Patcher};
use crate::observer::Nobody;
use crate::statistics::Counts;
use crate::strings::InternTable;
use crate::sync::Monitors;
use crate::{Host, MemberLayout, Observer, Result, Thread, execute, state};

pub struct RuntimeConfig {
    pub registry: &'static Registry,
    pub heap: minijvm_heap::Config,
    /// Count every instruction, for [`Runtime::statistics`].
    pub stats: bool,
}

pub struct Runtime {
    registry: &'static Registry,
    host: &'static dyn Host,
    observer: &'static dyn Observer,
    boolean_array_type: AtomicU32,
    pub(crate) member_offsets: MemberOffsets,
    pub(crate) patcher: Patcher,
    pub(crate) monitors: Monitors,
    pub(crate) strings: InternTable,
    pub(crate) threads: Mutex<Vec<Arc<Thread>>>,
    /// What the threads that have ended counted, if instructions are counted at all.
    pub(crate) counts: Option<Mutex<Counts>>,
}

/// The [`MemberLayout`], stored before any instruction that reads it exists.
#[derive(Default)]
pub(crate) struct MemberOffsets([AtomicUsize; 3]);

impl MemberOffsets {
    pub(crate) fn set(&self, layout: MemberLayout) {
        let offsets = [layout.form, layout.vmentry, layout.target];
        self.0.iter().zip(offsets).for_each(|(cell, offset)| cell.store(offset, Relaxed));
    }

    #[inline(always)]
    pub(crate) fn get(&self) -> MemberLayout {
        let [form, vmentry, target] = &self.0;
        MemberLayout { form: form.load(Relaxed), vmentry: vmentry.load(Relaxed), target: target.load(Relaxed) }
    }
}

impl Runtime {
    /// Sets up the heap and the process's one runtime. The first thread then calls [`Runtime::load_first_classes`].
    pub fn start(
        config: RuntimeConfig,
        host: &'static dyn Host,
        observer: Option<&'static dyn Observer>,
    ) -> std::result::Result<&'static Runtime, StartError> {
        static RUNTIME: OnceLock<Runtime> = OnceLock::new();
        config.registry.set_initial_entry(Ip::of_stub(&state::ENTER_NEW).address());
        let runtime = RUNTIME.get_or_init(|| Runtime {
            registry: config.registry,
            host,
            observer: observer.unwrap_or(&Nobody),
            boolean_array_type: AtomicU32::new(0),
            member_offsets: MemberOffsets::default(),
            // A fused handler would hide its later parts from the count.
            patcher: Patcher::new(!config.stats),
            monitors: Monitors::default(),
            strings: InternTable::default(),
            threads: Mutex::default(),
            counts: config.stats.then(Mutex::default),
        });
        minijvm_heap::initialize(config.heap, runtime).map(|()| runtime)
    }

    /// Loads the classes that all others need.
    pub fn load_first_classes(&self, thread: &Thread) -> Result<()> {
        self.registry.start(thread)?;
        self.boolean_array_type.store(self.registry.primitive_array(Kind::Boolean).ty().bits(), Relaxed);
        Ok(())
    }

    #[inline]
    pub fn registry(&self) -> &'static Registry {
        self.registry
    }

    #[inline]
    pub fn host(&self) -> &'static dyn Host {
        self.host
    }

    #[inline]
    pub(crate) fn observer(&self) -> &'static dyn Observer {
        self.observer
    }

    #[inline(always)]
    pub(crate) fn boolean_array_type(&self) -> u32 {
        self.boolean_array_type.load(Relaxed)
    }

    /// The attached threads, oldest first.
    pub fn threads(&self) -> Vec<Arc<Thread>> {
        self.threads.lock().clone()
    }
}

impl Roots for Runtime {
    fn visit(&self, visitor: &mut dyn Visitor) {
        self.threads.lock().iter().for_each(|thread| thread.visit(visitor));
    }

    fn unload(&self, dead: &[Owner]) {
        if let Some(thread) = Thread::current() {
            let classes = dead.iter().flat_map(|&owner| self.registry.classes_of(owner));
            classes.for_each(|class| self.observer.class_event(thread, Event::Unloaded(class)));
        }
        self.registry.unload(dead);
    }

    fn sweep(&self, forward: &dyn Fn(Ref) -> Option<Ref>, full: bool) {
        self.monitors.sweep(forward, full);
    }

    fn trap_loops(&self, on: bool) {
        execute::trap_jumps(on);
    }
}
