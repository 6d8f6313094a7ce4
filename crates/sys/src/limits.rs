//! What the machine has, and how much of it this process may use.

use std::mem;

use crate::cgroup;

/// The bytes of memory in the machine, or that its container allows if those are fewer.
pub fn memory() -> usize {
    physical_memory().min(cgroup::own().memory().unwrap_or(usize::MAX))
}

/// How many processors the calling thread may run on, or its container's quota if that is lower.
///
/// The standard library's count rounds a quota down, and so leaves part of it unused.
pub fn processors() -> usize {
    // SAFETY: all zero is an empty set, and its size is passed along.
    let allowed = unsafe {
        let mut set: libc::cpu_set_t = mem::zeroed();
        match libc::sched_getaffinity(0, size_of_val(&set), &mut set) {
            0 => libc::CPU_COUNT(&set) as usize,
            // The machine has more processors than the set has room for.
            _ => libc::sysconf(libc::_SC_NPROCESSORS_ONLN) as usize,
        }
    };
    allowed.min(cgroup::own().processors().unwrap_or(usize::MAX))
}

/// Raises the soft limit on open files (`ulimit -Sn`) to the hard one. Child processes inherit that.
pub fn allow_most_open_files() {
    let mut limit = libc::rlimit { rlim_cur: 0, rlim_max: 0 };
    // SAFETY: the pointers are to a live `rlimit`.
    unsafe {
        if libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) == 0 {
            limit.rlim_cur = limit.rlim_max;
            libc::setrlimit(libc::RLIMIT_NOFILE, &limit);
        }
    }
}

/// The bytes that the process may map (`ulimit -v`), if there is a limit. Reserved addresses count too.
pub fn address_space() -> Option<usize> {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the pointer is to a live `rlimit`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    (limit.rlim_cur != libc::RLIM_INFINITY).then_some(limit.rlim_cur as usize)
}

/// How many threads wanted a processor, on average over the last 1, 5 and 15 minutes.
pub fn load_averages() -> Option<[f64; 3]> {
    let mut averages = [0.0; 3];
    // SAFETY: it writes at most three values.
    let count = unsafe { libc::getloadavg(averages.as_mut_ptr(), 3) };
    (count == 3).then_some(averages)
}

/// The bytes in a page of memory. On AArch64 that is the kernel's choice: 4, 16 or 64 KiB.
pub fn page_size() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

fn physical_memory() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) as usize * page_size() }
}
