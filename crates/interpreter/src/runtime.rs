//! What all threads share.

use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};

use minijvm_classfile::Kind;
use minijvm_heap::{Address, Mutator, Owner, Roots, StartError, Visitor};
use minijvm_loader::{Event, Registry, Result};

use crate::bodies::Bodies;
use crate::code::{ENTER_NEW, Ip, Patcher};
use crate::execute;
use crate::host::{Host, MemberLayout};
use crate::monitor_table::MonitorTable;
use crate::observer::{Nobody, Observer};
use crate::optimizing::Optimizer;
use crate::probing::Prober;
use crate::string::Strings;
use crate::thread::{Thread, ThreadView, Threads};
use crate::translate::Reporting;

pub struct RuntimeConfig {
    pub registry: &'static Registry,
    pub heap: minijvm_heap::Config,
    pub prober: Option<&'static dyn Prober>,
    /// Have methods translated anew at every Nth slow path of each thread. Zero is off.
    pub code_stress: u64,
    pub optimizer: Option<&'static dyn Optimizer>,
}

pub struct Runtime {
    registry: &'static Registry,
    host: &'static dyn Host,
    pub(crate) observer: &'static dyn Observer,
    pub(crate) optimizer: Option<&'static dyn Optimizer>,
    boolean_array_type: AtomicU32,
    pub(crate) member_offsets: MemberOffsets,
    pub(crate) patcher: Patcher,
    pub bodies: Bodies,
    pub(crate) code_stress: u64,
    pub(crate) strings: Strings,
    pub(crate) threads: Threads,
    pub(crate) prober: Option<&'static dyn Prober>,
}

/// The [`MemberLayout`], stored before any instruction that reads it is published.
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
        // SAFETY: that stub finds out how to run any method.
        unsafe { config.registry.set_initial_entry(Ip::of_stub(&ENTER_NEW).address()) };
        let runtime = RUNTIME.get_or_init(|| Runtime {
            registry: config.registry,
            host,
            observer: observer.unwrap_or(&Nobody),
            optimizer: config.optimizer,
            boolean_array_type: AtomicU32::new(0),
            member_offsets: MemberOffsets::default(),
            // A fused handler would hide its later parts from a probe.
            patcher: Patcher::new(!config.prober.is_some_and(Prober::sees_every_instruction)),
            bodies: Bodies::default(),
            code_stress: config.code_stress,
            strings: Strings::default(),
            threads: Threads::default(),
            prober: config.prober,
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

    /// What code reports that the observer doesn't watch.
    pub(crate) fn counting(&self) -> Reporting {
        self.optimizer.map_or(Reporting::None, |optimizer| Reporting::Counted(optimizer.patience()))
    }

    pub(crate) fn optimizer(&self) -> &'static dyn Optimizer {
        self.optimizer.expect("no code counts, or is optimized, without one")
    }

    #[inline(always)]
    pub(crate) fn boolean_array_type(&self) -> u32 {
        self.boolean_array_type.load(Relaxed)
    }

    /// # Safety
    /// The world is stopped.
    pub(crate) unsafe fn free_withdrawn_code(&self) {
        // SAFETY: the caller's promise.
        unsafe {
            self.bodies.free_withdrawn(|| {
                let activations = self.threads.stopped().into_iter().flat_map(|thread| thread.activations());
                activations.filter_map(|activation| Some(activation.place?.0))
            });
        }
    }
}

// SAFETY: the reference maps name the references in frames. The heap calls all of this with the world stopped.
#[allow(clippy::undocumented_unsafe_blocks)]
unsafe impl Roots for Runtime {
    unsafe fn visit(&self, visitor: &mut dyn Visitor) {
        unsafe { self.threads.stopped() }.into_iter().for_each(|thread| thread.visit(visitor));
    }

    unsafe fn visit_young(&self, mutator: &Mutator, update: &mut dyn FnMut(*mut u64) -> bool) {
        // The runtime makes no mutator apart from its threads'.
        unsafe { ThreadView::of(mutator) }.update_young(update);
    }

    unsafe fn unload(&self, dead: &[Owner]) {
        if let Some(thread) = unsafe { Thread::current() } {
            let classes = dead.iter().flat_map(|&owner| self.registry.classes_of(owner));
            classes.for_each(|class| self.observer.class_event(thread, Event::Unloaded(class)));
        }
        self.bodies.forget(dead);
        if let Some(optimizer) = self.optimizer {
            optimizer.unloading(dead);
        }
        unsafe { self.registry.unload(dead) };
    }

    unsafe fn sweep(&self, forward: &dyn Fn(Address) -> Option<Address>, full: bool) {
        MonitorTable::sweep(forward, full);
        if full || self.bodies.is_search_due() {
            unsafe { self.free_withdrawn_code() };
        }
    }

    fn trap_loops(&self, on: bool) {
        execute::trap_jumps(on);
        if on && self.prober.is_some() {
            self.threads.raise_alarms();
        }
    }
}
