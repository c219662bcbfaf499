//! What the machine has to give: free disk, free memory, large pages and vector instructions.

use std::{fs, io, path::Path};

use memmap2::MmapMut;
use sysinfo::{MemoryRefreshKind, System};

use crate::search::{OutOfMemory, TranspositionTable};

/// Bytes that can still be written under `folder`, which need not exist yet.
pub(crate) fn free_disk(folder: &Path) -> Option<u64> {
    disk(folder).map(|disk| disk.available_space())
}

/// The bytes that a file really has on its disk, where it has holes. 0 if it is missing.
pub(crate) fn disk_taken(path: &Path) -> u64 {
    fs::File::open(path).and_then(|file| fs4::FileExt::allocated_size(&file)).unwrap_or(0)
}

/// Whether two folders may share their free space. Disks of just the same size count as one.
pub(crate) fn is_same_disk(a: &Path, b: &Path) -> bool {
    disk(a).map(|disk| disk.total_space()) == disk(b).map(|disk| disk.total_space())
}

fn disk(folder: &Path) -> Option<fs4::FsStats> {
    std::path::absolute(folder).ok()?.ancestors().find_map(|folder| fs4::statvfs(folder).ok())
}

/// Bytes that can be allocated without swapping, or passing the limit of a container or a job.
pub(crate) fn free_memory() -> Option<u64> {
    let mut system = System::new();
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    // Not `available_memory`, which on macOS includes the active pages of other programs. On Linux
    // and Windows the two are the same.
    let total = Some(system.total_memory()).filter(|&bytes| bytes > 0);
    let available = total.map(|total| total.saturating_sub(system.used_memory()));
    let groups = fs::read_to_string("/proc/self/cgroup").unwrap_or_default();
    available.into_iter().chain(room_in_cgroups(&groups, Path::new("/sys/fs/cgroup"))).min()
}

/// The least room in the process's own Linux control group and in those above it. Slurm and systemd
/// set their limits there, and sysinfo reads only the root's.
fn room_in_cgroups(groups: &str, mount: &Path) -> Option<u64> {
    let room = |line: &str| {
        let (controllers, group) = line.split_once(':')?.1.split_once(":/")?;
        let (mount, limit, used) = match controllers {
            "" => (mount.to_owned(), "memory.max", "anon "),
            "memory" => (mount.join("memory"), "memory.limit_in_bytes", "total_rss "),
            _ => return None,
        };
        let room_in = |group: &Path| {
            let read = |name| fs::read_to_string(mount.join(group).join(name)).ok();
            let limit: u64 = read(limit)?.trim().parse().ok()?;
            // Cached files don't count, since the system drops them when it must.
            let stat = read("memory.stat").unwrap_or_default();
            let used = stat.lines().find_map(|line| line.strip_prefix(used)?.parse().ok());
            Some(limit.saturating_sub(used.unwrap_or(0)))
        };
        Path::new(group).ancestors().filter_map(room_in).min()
    };
    groups.lines().filter_map(room).min()
}

/// Memory that is not touched until it is used, in huge pages where the system has them.
pub(crate) fn zeroed_pages(bytes: usize) -> io::Result<MmapMut> {
    let memory = MmapMut::map_anon(bytes)?;
    // Only a hint: the memory works without them, more slowly.
    #[cfg(target_os = "linux")]
    let _ = memory.advise(memmap2::Advice::HugePage);
    Ok(memory)
}

/// Such memory in another size, with any contents. Linux keeps the pages that it has given.
#[cfg_attr(target_os = "linux", expect(unsafe_code, reason = "a map of a file could outgrow it"))]
pub(crate) fn resized_pages(memory: MmapMut, bytes: usize) -> io::Result<MmapMut> {
    #[cfg(target_os = "linux")]
    {
        let mut memory = memory;
        // SAFETY: the map has no file, so any length is valid.
        unsafe { memory.remap(bytes, memmap2::RemapOptions::new().may_move(true)) }?;
        Ok(memory)
    }
    #[cfg(not(target_os = "linux"))]
    {
        drop(memory);
        zeroed_pages(bytes)
    }
}

pub(crate) fn transposition_table(megabytes: usize) -> Result<TranspositionTable, OutOfMemory> {
    TranspositionTable::new(megabytes, |bytes| {
        // The system may promise memory that it lacks, and kill the engine when that is touched.
        let fits = free_memory().is_none_or(|free| free >= bytes as u64);
        fits.then(|| zeroed_pages(bytes).ok())?
    })
}

/// Runs `work` with the widest vectors that this processor has. It is compiled once for each width,
/// which takes effect only if it is inlined here: mark it `#[inline(always)]`.
#[cfg(feature = "cli")]
#[inline(always)]
pub(crate) fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => work())
}

/// For items that say where `work` stores. It loads eight at a time, so that no load of an item
/// has to wait for the store before it.
#[cfg(feature = "cli")]
#[inline(always)]
pub(crate) fn for_each_in_eights<T: Copy>(items: &[T], mut work: impl FnMut(T)) {
    let (eights, rest) = items.as_chunks();
    for &[a, b, c, d, e, f, g, h] in eights {
        let _in_order = (work(a), work(b), work(c), work(d), work(e), work(f), work(g), work(h));
    }
    for &item in rest {
        work(item);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn room(groups: &str, files: &[(&str, &str)]) -> Option<u64> {
        let mount = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = mount.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        room_in_cgroups(groups, mount.path())
    }

    #[test]
    fn a_limit_on_the_job_binds_a_task_inside_it() {
        let files = [
            ("slurm/job/memory.max", "1000\n"),
            ("slurm/job/memory.stat", "anon 300\nfile 600\n"),
            ("slurm/job/task/memory.max", "max\n"),
            ("slurm/other/memory.max", "5\n"),
        ];
        assert_eq!(room("0::/slurm/job/task\n", &files), Some(700));
        assert_eq!(room("0::/slurm\n", &files), None);
    }

    #[test]
    fn the_first_version_of_cgroups_is_read_too() {
        let files = [
            ("memory/memory.limit_in_bytes", "9223372036854771712\n"),
            ("memory/job/memory.limit_in_bytes", "1000\n"),
            ("memory/job/memory.stat", "rss 1\ntotal_rss 100\n"),
        ];
        assert_eq!(room("5:cpu:/\n4:memory:/job\n0::/\n", &files), Some(900));
    }

    #[test]
    fn this_system_tells_its_room() {
        assert!(free_memory().unwrap() > 1 << 20);
        assert!(free_disk(&std::env::temp_dir().join("not/made/yet")).unwrap() > 1 << 20);
    }
}
