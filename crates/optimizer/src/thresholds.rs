//! How long code runs before it is watched, optimized, and optimized again.

pub(crate) struct Thresholds {
    /// The calls, or turns of one loop, after which code is watched.
    pub warm: u32,
    /// How many more it is watched for, and how often each instruction is in that time, at most.
    pub watched_passes: u32,
    pub samples: u16,
    /// How many more the spare processor has for optimizing it. After those, the thread that runs it does.
    pub passes_meanwhile: u32,
    /// How often optimized code may come to what it left out, before it is withdrawn.
    pub tolerated_traps: u32,
    /// From this many withdrawals on, each doubles the wait.
    free_setbacks: u32,
}

impl Thresholds {
    /// These, and the limits of inlining, were chosen on `benches/training/`.
    pub(crate) const HOT: Self = Self {
        warm: 1500,
        watched_passes: 1500,
        samples: 50,
        passes_meanwhile: 5000,
        tolerated_traps: 100,
        free_setbacks: 0,
    };

    pub(crate) const ALL: Self =
        Self { warm: 0, watched_passes: 1, samples: 10, passes_meanwhile: 0, tolerated_traps: 1, free_setbacks: 4 };

    pub(crate) fn wait_after(&self, setbacks: u32) -> u32 {
        let doublings = setbacks.saturating_sub(self.free_setbacks).min(20);
        (self.warm / 4 + 1).saturating_mul(1 << doublings) - 1
    }
}
