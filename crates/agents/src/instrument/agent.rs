//! The agents that have been started. None is ever removed.

use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;

use minijvm_heap::Global;
use minijvm_loader::Method;
use parking_lot::{Mutex, RwLock};

use super::jar::AgentJar;

static AGENTS: RwLock<Vec<&'static Agent>> = RwLock::new(Vec::new());

pub(super) struct Agent {
    /// Its place among the agents, which Java passes to each native.
    pub(super) number: usize,
    pub(super) jar: AgentJar,
    /// Its `InstrumentationImpl`.
    pub(super) object: OnceLock<Global>,
    plain: Transformers,
    retransforming: Transformers,
}

/// What Java has told us of one of an agent's two lists of transformers.
#[derive(Default)]
pub(super) struct Transformers {
    pub(super) any: AtomicBool,
    pub(super) native_prefixes: Mutex<Vec<String>>,
}

impl Agent {
    pub(super) fn register(jar: AgentJar) -> &'static Agent {
        let mut agents = AGENTS.write();
        let (object, plain, retransforming) = Default::default();
        let agent = Box::leak(Box::new(Agent { number: agents.len(), jar, object, plain, retransforming }));
        agents.push(agent);
        agent
    }

    /// Oldest first, which is the order in which they transform.
    pub(super) fn all() -> Vec<&'static Agent> {
        AGENTS.read().clone()
    }

    pub(super) fn transformers(&self, can_retransform: bool) -> &Transformers {
        if can_retransform { &self.retransforming } else { &self.plain }
    }
}

/// The Java method that has the name of `native` without the prefixes that transformers have put before it.
pub(crate) fn wrapper_of(native: Method) -> Option<Method> {
    let mut name = native.name();
    // The last transformer's prefix is the outermost.
    for agent in Agent::all().into_iter().rev() {
        for transformers in [&agent.retransforming, &agent.plain] {
            for prefix in transformers.native_prefixes.lock().iter().rev() {
                name = name.strip_prefix(prefix.as_str()).unwrap_or(name);
            }
        }
    }
    if name.len() == native.name().len() {
        return None;
    }
    let wrapper = native.class().declared_method(name, native.descriptor());
    wrapper.filter(|wrapper| !wrapper.is_native() && wrapper.is_static() == native.is_static())
}
