//! Turns training data and checkpoints of format 1 into what the present formats say.

use std::{ops::Range, path::Path};

use crc32fast::Hasher;

use super::model::Model;
use crate::{
    eval::{Parameters, Shape},
    format::Stored,
};

/// The CRC of the floats of the network that was built in at format 1, which a fit may have begun with.
const FIRST_BUILT_IN_CHECKSUM: u32 = 0x696F_9E09;

/// Data of format 1 has its samples alone, and says nothing of how they were made.
pub(super) fn lacks_preamble(data: &Stored) -> bool {
    data.version() == 1
}

/// The seed and the games of such a file, which only its name tells.
pub(super) fn games_by_name(path: &Path) -> Option<(u64, Range<u64>)> {
    let (seed, games) = path.file_stem()?.to_str()?.strip_prefix("seed-")?.split_once('-')?;
    let (start, end) = games.split_once('-')?;
    let games = start.parse().ok()?..end.parse().ok()?;
    (!games.is_empty()).then_some((seed.parse().ok()?, games))
}

/// A checkpoint's fingerprint and steps, as the present format would have them. `settings` has hashed
/// the settings of a fit from `start`, whose present fingerprint is `fingerprint`.
pub(super) fn checkpoint_preamble(
    file: &Stored,
    [saved, steps]: [u32; 2],
    (settings, start, fingerprint): (&Hasher, &Model, u32),
) -> Option<[u32; 2]> {
    if file.version() > 1 {
        return Some([saved, steps]);
    }
    // Format 1 hashed only the settings and the first network, and its steps were half the size.
    let hashed = |checksum, shape: Shape| {
        let (mut hasher, bytes) = (settings.clone(), size_of::<f32>() * shape.parameters());
        hasher.combine(&Hasher::new_with_initial_len(checksum, bytes as u64));
        hasher.finalize()
    };
    let is_ours = saved == hashed(crc32fast::hash(&start.to_bytes()), start.shape)
        || start.quantised() == Parameters::built_in()
            && saved == hashed(FIRST_BUILT_IN_CHECKSUM, Shape::FIRST_BUILT_IN);
    is_ours.then_some([fingerprint, steps.div_ceil(2)])
}
