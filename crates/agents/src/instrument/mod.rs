//! `java.lang.instrument`. The JDK's `InstrumentationImpl` keeps each agent's transformers; this binds its natives,
//! and calls it for each class that is defined or redefined.

mod agent;
mod jar;
mod limits;
mod natives;
mod redefinition;
mod start;
mod transform;

pub(crate) use agent::wrapper_of;
pub(crate) use natives::NATIVES;
pub use start::{BadAgent, prepare_agents};
pub(crate) use start::{load_agent, run_premains};
pub(crate) use transform::on_load;

const INTERNAL_ERROR: &str = "java/lang/InternalError";
