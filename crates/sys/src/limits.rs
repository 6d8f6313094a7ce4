//! What the machine has, and how much of it this process may use.

use std::fs;
use std::path::Path;

/// The bytes of memory in the machine, or that its container allows if those are fewer.
pub fn memory() -> usize {
    physical_memory().min(container_memory().unwrap_or(usize::MAX))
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

fn physical_memory() -> usize {
    // SAFETY: `sysconf` has no preconditions.
    unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) as usize * libc::sysconf(libc::_SC_PAGESIZE) as usize }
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
}
