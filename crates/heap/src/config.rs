//! The heap's settings, and the limit that it takes from its surroundings.

use std::path::Path;
use std::{fs, io};

use crate::memory::{GIB, MIB};

/// The smallest limit accepted, as in HotSpot.
const SMALLEST: usize = 2 * MIB;
/// What fits between the metadata and the young generation, with room for a promotion.
const LARGEST: usize = 28 * GIB;

#[derive(Clone, Debug, Default)]
pub struct Config {
    /// The most bytes that objects may take (`-Xmx`). By default, a quarter of the machine's or container's memory.
    pub max: Option<usize>,
    /// The percentage of that memory to take by default, in place of a quarter.
    pub max_percentage: Option<f64>,
    /// How far the old generation may grow before its first full collection (`-Xms`).
    pub initial: Option<usize>,
    /// Collect and move objects at every Nth allocation. Zero is off.
    pub stress: usize,
    /// Check the heap before and after each collection, and overwrite the memory that objects leave.
    pub verify: bool,
    /// Print a line on standard output for each collection (`-verbose:gc`).
    pub verbose: bool,
}

#[derive(Debug, thiserror::Error)]
pub enum StartError {
    #[error("the maximum heap size is too small: give -Xmx at least 2m")]
    TooSmall,
    #[error("the initial heap size (-Xms) is larger than the maximum (-Xmx)")]
    InitialAboveMaximum,
    #[error("cannot map the heap: {0}; if `ulimit -v` is set, raise it")]
    Map(#[from] io::Error),
    #[error("this process already has a heap")]
    AlreadyStarted,
}

impl Config {
    pub(crate) fn limit(&self) -> Result<usize, StartError> {
        let initial = self.initial.unwrap_or(0);
        let wanted = match self.max {
            Some(max) if max < SMALLEST => return Err(StartError::TooSmall),
            Some(max) if max < initial => return Err(StartError::InitialAboveMaximum),
            Some(max) => max,
            None => {
                let memory = physical_memory().min(container_memory().unwrap_or(usize::MAX));
                default_limit(memory, self.max_percentage.unwrap_or(25.0)).max(initial)
            }
        };
        // Stacks, libraries and `malloc` need the other half of a limited address space.
        Ok(wanted.min(address_space() / 2).min(LARGEST))
    }
}

/// That percentage of the memory, but up to half of a small one, as in HotSpot.
fn default_limit(memory: usize, percentage: f64) -> usize {
    ((memory as f64 * percentage / 100.0) as usize).max((memory / 2).min(128 * MIB)).next_multiple_of(SMALLEST)
}

fn physical_memory() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) as usize * libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

fn address_space() -> usize {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the pointer is to a live `rlimit`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    limit.rlim_cur as usize
}

/// `malloc` reserves 64 MiB for each of up to eight arenas per core, which would take all of a limited address space.
pub(crate) fn spare_address_space() {
    if address_space() != libc::RLIM_INFINITY as usize {
        // SAFETY: `mallopt` has no preconditions.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

fn container_memory() -> Option<usize> {
    cgroup_limit(Path::new("/sys/fs/cgroup"), &fs::read_to_string("/proc/self/cgroup").ok()?)
}

/// The lowest memory limit on the control groups in `membership` and their ancestors.
fn cgroup_limit(mount: &Path, membership: &str) -> Option<usize> {
    let limits = membership.lines().filter_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        let (hierarchy, file) = match controllers {
            "" => ("", "memory.max"),
            "memory" => ("memory", "memory.limit_in_bytes"),
            _ => return None,
        };
        let read = |group: &Path| fs::read_to_string(mount.join(hierarchy).join(group).join(file)).ok();
        Path::new(group.trim_start_matches('/')).ancestors().filter_map(|group| read(group)?.trim().parse().ok()).min()
    });
    limits.min()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lowest_limit_of_a_control_group_and_its_ancestors_applies() {
        let mount = tempfile::tempdir().unwrap();
        let files = [("a/b/memory.max", "max\n"), ("a/memory.max", "300\n"), ("memory/memory.limit_in_bytes", "500\n")];
        for (file, text) in files.map(|(file, text)| (mount.path().join(file), text)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, text).unwrap();
        }
        assert_eq!(cgroup_limit(mount.path(), "0::/a/b\n"), Some(300));
        assert_eq!(cgroup_limit(mount.path(), "3:cpu:/a\n2:memory:/hidden/by/the/container\n"), Some(500));
        assert_eq!(cgroup_limit(mount.path(), "0::/\n"), None);
    }

    #[test]
    fn a_small_machine_gives_the_heap_a_larger_share() {
        assert_eq!(
            [64 * MIB, 384 * MIB, 8 * GIB].map(|memory| default_limit(memory, 25.0)),
            [32 * MIB, 128 * MIB, 2 * GIB]
        );
    }
}
