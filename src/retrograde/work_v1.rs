//! Turns work files of version 1, whose strips begin at multiples of 4 KiB, into the present ones.

use std::{
    fs::{self, File},
    io::{self, Read, Seek, SeekFrom, Write},
    path::Path,
};

use super::{
    strips::Strips,
    work_files::{ALIGNMENT, SUM_BYTES, file_bytes, passes_checksum, starts},
};
use crate::{format::FileError, game::Rules};

const OLD_ALIGNMENT: u64 = 4096;

/// Converts the files in a layer's work folder, if it has one. A work file need not have a header
/// yet, so it is the length that tells the versions apart.
pub(super) fn convert_folder(
    folder: &Path,
    strips: &Strips,
    rules: Rules,
) -> Result<(), FileError> {
    let old_lengths = file_bytes(strips, OLD_ALIGNMENT)..file_bytes(strips, ALIGNMENT);
    for file in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = file.file_name().to_string_lossy().into_owned();
        let is_ours = name == "movers" || name.starts_with("opponents-");
        if is_ours && file.metadata().is_ok_and(|it| old_lengths.contains(&it.len())) {
            let path = file.path();
            convert(&path, strips, rules).map_err(|error| FileError::new(&path, error))?;
        }
    }
    Ok(())
}

/// Moves the strips up in place, the last one first, so that no second copy needs room. The file
/// reaches its full length only at the end, so a conversion that is cut short is taken up again.
fn convert(path: &Path, strips: &Strips, rules: Rules) -> io::Result<()> {
    let mut file = File::options().read(true).write(true).open(path)?;
    let [from, to] = [OLD_ALIGNMENT, ALIGNMENT].map(|alignment| starts(strips, alignment));
    let mut stored = Vec::new();
    for &strip in strips.all.iter().rev() {
        stored.resize(strip.bytes() + SUM_BYTES, 0);
        file.seek(SeekFrom::Start(from[strip.number]))?;
        file.read_exact(&mut stored)?;
        if passes_checksum([rules.code(), strips.seeds()], strip, &stored) {
            file.seek(SeekFrom::Start(to[strip.number]))?;
            file.write_all(&stored)?;
        }
    }
    file.sync_data()?;
    file.set_len(to[strips.all.len()])
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::retrograde::work_files::StripFile;

    /// A `movers` of version 1, saved during a real build of Abapa's layer of 6 seeds.
    const SAVED: &[u8] = include_bytes!("../../tests/release/e7291fa/abapa-06-movers.gz");

    #[test]
    fn every_strip_and_the_bookmark_come_through_even_after_an_interruption() {
        let (folder, strips, mut old) = (tempfile::tempdir().unwrap(), Strips::new(6), Vec::new());
        let path = folder.path().join("movers");
        flate2::read::GzDecoder::new(SAVED).read_to_end(&mut old).unwrap();
        fs::write(&path, &old).unwrap();
        let convert = || convert_folder(folder.path(), &strips, Rules::Abapa).unwrap();
        convert();
        let cut_short = file_bytes(&strips, ALIGNMENT) - 1;
        File::options().write(true).open(&path).unwrap().set_len(cut_short).unwrap();
        convert();

        let file = StripFile::open(&path, &strips, Rules::Abapa).unwrap();
        for (&strip, start) in strips.all.iter().zip(starts(&strips, OLD_ALIGNMENT)) {
            let bounds: &[u8] = bytemuck::cast_slice(file.lines(strip));
            assert!(file.is_sound(strip) && old[start as usize..].starts_with(bounds));
        }
        assert_eq!(file.bookmark().unwrap(), Some(4));
    }
}
