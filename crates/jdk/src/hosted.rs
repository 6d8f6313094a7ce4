//! The JDK that has been booted, and its options: the global that the rest of this crate reads.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Instant;

use minijvm_interpreter::Runtime;

use crate::capabilities::Capabilities;
use crate::discovery::Jdk;
use crate::options::Options;

/// The JDK that this process runs on. Its C libraries have global state, so there is only ever one.
pub(crate) struct HostedJdk {
    pub(crate) home: PathBuf,
    /// The folder of its C libraries.
    pub(crate) native_folder: PathBuf,
    /// Only to show. To learn what it asks of the VM, see `capabilities`.
    pub(crate) full_version: String,
    pub(crate) capabilities: Capabilities,
    pub(crate) newest_class_version: u16,
    pub(crate) options: Options,
    /// The stack size of a Java thread that asks for none.
    pub(crate) stack_size: usize,
    pub(crate) started: Instant,
    runtime: OnceLock<&'static Runtime>,
}

static HOSTED: OnceLock<HostedJdk> = OnceLock::new();

const DEFAULT_STACK_SIZE: usize = 1 << 20;

pub(crate) fn jdk() -> &'static HostedJdk {
    HOSTED.get().expect("Java runs only once boot has begun")
}

impl HostedJdk {
    /// Makes `found` this process's JDK, unless it already has one.
    pub(crate) fn install(found: Jdk, options: Options) -> Option<&'static HostedJdk> {
        let hosted = HostedJdk {
            capabilities: found.capabilities(),
            native_folder: found.home.join(found.native_folder()),
            newest_class_version: found.class_file_version(),
            full_version: found.full_version,
            home: found.home,
            stack_size: options.stack_size.unwrap_or(DEFAULT_STACK_SIZE),
            options,
            started: Instant::now(),
            runtime: OnceLock::new(),
        };
        HOSTED.set(hosted).ok()?;
        Some(jdk())
    }

    pub(crate) fn set_runtime(&self, runtime: &'static Runtime) {
        self.runtime.get_or_init(|| runtime);
    }

    pub(crate) fn runtime(&self) -> &'static Runtime {
        self.runtime.get().expect("Java runs only once the runtime has started")
    }
}
