//! The OS threads that virtual threads run on. A carrier runs one from start to end, then waits a little for another,
//! because programs start them by the hundred thousand and most are short.

use std::collections::VecDeque;
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{fs, io};

use parking_lot::{Condvar, Mutex, MutexGuard};

use super::os;

/// How long an idle carrier stays.
const LINGER: Duration = Duration::from_secs(1);
/// How long a start waits for a carrier when there can be no more.
const PATIENCE: Duration = Duration::from_secs(15);
/// With this many carriers, waking one costs more in the kernel's table of sleepers than in all else.
const CROWD: usize = 512;

type Job = Box<dyn FnOnce() + Send>;

struct Pool {
    carriers: usize,
    /// The waiting carriers for which `jobs` holds nothing.
    idle: usize,
    jobs: VecDeque<Job>,
}

static POOL: Mutex<Pool> = Mutex::new(Pool { carriers: 0, idle: 0, jobs: VecDeque::new() });
static JOB_QUEUED: Condvar = Condvar::new();
static CARRIER_FREED: Condvar = Condvar::new();

/// A carrier takes three of the process's memory mappings. Some must remain, since `malloc` and the heap need them too.
static MOST_CARRIERS: LazyLock<usize> = LazyLock::new(|| {
    let mappings = fs::read_to_string("/proc/sys/vm/max_map_count").ok().and_then(|text| text.trim().parse().ok());
    mappings.map_or(usize::MAX, |mappings: usize| mappings / 16 * 5)
});

/// Runs `job` on an idle carrier or a new one. If the system allows no more, it blocks until one is free.
pub(super) fn run(stack_size: usize, job: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let deadline = Instant::now() + PATIENCE;
    let mut pool = POOL.lock();
    while pool.idle == 0 {
        // The new carrier looks for its job only when it gets the lock.
        if pool.carriers < *MOST_CARRIERS && os::spawn(stack_size, serve).is_ok() {
            pool.carriers += 1;
            pool.idle += 1;
            if pool.carriers == CROWD {
                os::expect_many_sleepers();
            }
        } else if pool.carriers == 0 || CARRIER_FREED.wait_until(&mut pool, deadline).timed_out() {
            return Err(io::ErrorKind::WouldBlock.into());
        }
    }
    pool.idle -= 1;
    pool.jobs.push_back(Box::new(job));
    drop(pool);
    JOB_QUEUED.notify_one();
    Ok(())
}

fn serve() {
    let mut pool = POOL.lock();
    loop {
        JOB_QUEUED.wait_while_for(&mut pool, |pool| pool.jobs.is_empty(), LINGER);
        let Some(job) = pool.jobs.pop_front() else { break };
        MutexGuard::unlocked(&mut pool, job);
        pool.idle += 1;
        CARRIER_FREED.notify_one();
    }
    pool.idle -= 1;
    pool.carriers -= 1;
}
