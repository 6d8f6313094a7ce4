//! The limits that control groups put on this process, which is how a container gets its share of a machine.
//!
//! In version 1 each controller has a hierarchy of its own, and in version 2 all share one. A group's limits also bind
//! the groups below it.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

/// Version 1 writes "no limit" as a number near `i64::MAX`.
const UNLIMITED: usize = 1 << 62;

/// The groups that this process is in.
#[derive(Default)]
pub struct Groups {
    processor: Option<Group>,
    memory: Option<Group>,
}

static OWN: OnceLock<Groups> = OnceLock::new();

pub fn own() -> &'static Groups {
    let read = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).unwrap_or_default();
    OWN.get_or_init(|| Groups::find(&read("/proc/self/cgroup"), &read("/proc/self/mountinfo")))
}

/// Makes [`own`] find no group, unless it has been called.
pub fn ignore() {
    OWN.get_or_init(Groups::default);
}

impl Groups {
    fn find(membership: &str, mounts: &str) -> Groups {
        let group = |controller| Group::find(controller, membership, mounts);
        Groups { processor: group("cpu"), memory: group("memory") }
    }

    /// The quota of processor time, rounded up to whole processors.
    pub fn processors(&self) -> Option<usize> {
        self.processor.as_ref()?.lowest(|folder| {
            let (quota, period) = match fs::read_to_string(folder.join("cpu.max")) {
                Ok(both) => both.split_once(' ').and_then(|(quota, period)| number(quota).zip(number(period)))?,
                Err(_) => (number_in(folder, "cpu.cfs_quota_us")?, number_in(folder, "cpu.cfs_period_us")?),
            };
            Some(quota.div_ceil(period))
        })
    }

    /// In bytes.
    pub fn memory(&self) -> Option<usize> {
        let group = self.memory.as_ref()?;
        if group.is_version_2 {
            return group.lowest(|folder| number_in(folder, "memory.max"));
        }
        group.lowest(|folder| number_in(folder, "memory.limit_in_bytes")).or_else(|| {
            // This also counts the groups above the mount, which a container cannot see.
            let statistics = fs::read_to_string(group.mount.join(&group.path).join("memory.stat")).ok()?;
            statistics.lines().find_map(|line| number(line.strip_prefix("hierarchical_memory_limit ")?))
        })
    }

    /// Whether it looks like a container: there is a limit, or the groups cannot be changed from inside.
    pub fn is_container(&self) -> bool {
        let is_read_only = |group: &Option<Group>| group.as_ref().is_some_and(|group| group.is_read_only);
        (is_read_only(&self.processor) && is_read_only(&self.memory)) || self.processors().or(self.memory()).is_some()
    }
}

/// This process's place in one hierarchy.
struct Group {
    mount: PathBuf,
    /// From `mount` down.
    path: PathBuf,
    is_version_2: bool,
    is_read_only: bool,
}

impl Group {
    /// `membership` and `mounts` are the texts of `/proc/self/cgroup` and `/proc/self/mountinfo`.
    fn find(controller: &str, membership: &str, mounts: &str) -> Option<Group> {
        let has = |list: &str, item: &str| list.split(',').any(|listed| listed == item);
        let path_under = |controller| {
            let mut lines = membership.lines().filter_map(|line| line.split_once(':')?.1.split_once(':'));
            lines.find(|(controllers, _)| has(controllers, controller)).map(|(_, path)| Path::new(path))
        };
        // Version 2's line names no controller. It has those that version 1 has not taken.
        let is_version_2 = path_under(controller).is_none();
        let path = path_under(if is_version_2 { "" } else { controller })?;

        let candidates = mounts.lines().filter_map(|line| {
            let (place, file_system) = line.split_once(" - cgroup")?;
            let is_wanted = match file_system.split(' ').collect::<Vec<_>>()[..] {
                ["2", ..] => is_version_2,
                ["", _, controllers] => !is_version_2 && has(controllers, controller),
                _ => false,
            };
            let [_, _, _, root, mount, options, ..] = place.split(' ').collect::<Vec<_>>()[..] else { return None };
            // The mount shows the hierarchy from `root` down. In a container that is often the container's own group.
            let path = path.strip_prefix(root).unwrap_or(Path::new("")).into();
            is_wanted.then(|| Group { mount: mount.into(), path, is_version_2, is_read_only: has(options, "ro") })
        });
        // A container may have the host's groups mounted elsewhere too.
        candidates.min_by_key(|group| !group.mount.starts_with("/sys/fs/cgroup"))
    }

    /// The lowest `limit` in the folders of this group and of those above it.
    fn lowest(&self, limit: impl Fn(&Path) -> Option<usize>) -> Option<usize> {
        self.path.ancestors().filter_map(|path| limit(&self.mount.join(path))).min()
    }
}

/// `None` for each way of writing that there is no limit.
fn number(text: &str) -> Option<usize> {
    text.trim().parse().ok().filter(|number| (1..UNLIMITED).contains(number))
}

fn number_in(folder: &Path, file: &str) -> Option<usize> {
    number(&fs::read_to_string(folder.join(file)).ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The processors and the memory, given mounts whose `@` stands for a folder with these files.
    fn limits(membership: &str, mounts: &str, files: &[(&str, &str)]) -> (Option<usize>, Option<usize>) {
        let folder = tempfile::tempdir().unwrap();
        for (file, text) in files {
            let file = folder.path().join(file);
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, format!("{text}\n")).unwrap();
        }
        let groups = Groups::find(membership, &mounts.replace('@', folder.path().to_str().unwrap()));
        (groups.processors(), groups.memory())
    }

    #[test]
    fn the_lowest_limit_of_a_group_and_those_above_it_applies() {
        let mounts = "20 1 8:1 / / rw - ext4 /dev/sda rw\n30 20 0:26 / @ rw shared:4 - cgroup2 cgroup2 rw";
        let files = [
            ("a/b/memory.max", "max"),
            ("a/memory.max", "300"),
            ("a/b/cpu.max", "150000 100000"),
            ("a/cpu.max", "400000 100000"),
            ("cpu.max", "max 100000"),
        ];
        assert_eq!(limits("0::/a/b", mounts, &files), (Some(2), Some(300)));
        assert_eq!(limits("0::/a", mounts, &files), (Some(4), Some(300)));
        assert_eq!(limits("0::/", mounts, &files), (None, None));
        assert_eq!(limits("", "", &files), (None, None));
    }

    #[test]
    fn version_1_is_read_where_a_container_has_it_mounted() {
        let mounts = "31 20 0:27 /pod @/cpu,cpuacct ro - cgroup cgroup rw,cpu,cpuacct\n\
                      32 20 0:28 /pod @/memory ro - cgroup cgroup rw,memory\n\
                      33 20 0:29 / @/unified ro - cgroup2 cgroup2 rw";
        let files = [
            ("cpu,cpuacct/cpu.cfs_quota_us", "-1"),
            ("cpu,cpuacct/job/cpu.cfs_quota_us", "20000"),
            ("cpu,cpuacct/job/cpu.cfs_period_us", "100000"),
            ("memory/job/memory.limit_in_bytes", "500"),
            ("memory/memory.limit_in_bytes", "9223372036854771712"),
            ("memory/memory.stat", "cache 0\nhierarchical_memory_limit 700"),
        ];
        let within = |path| format!("4:cpuset:/\n3:cpu,cpuacct:{path}\n2:memory:{path}\n0::/");
        assert_eq!(limits(&within("/pod/job"), mounts, &files), (Some(1), Some(500)));
        assert_eq!(limits(&within("/pod"), mounts, &files), (None, Some(700)));
    }
}
