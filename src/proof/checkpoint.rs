//! What a prover has learnt, stored so that a later run can go on from there.

use std::io::{self, Write};

use super::{file::game_bytes, prover::Prover, table::Slot};
use crate::{
    format::{FileError, FileErrorKind, Format, NamedBytes, Stored},
    game::Game,
};

/// Goals that took under 16 nodes are most of the prover's table, and are quickly found again.
const LEAST_EFFORT: u8 = 5;
const SLOT_BYTES: usize = 12;

/// Its body is the game as in a proof, the tables' seeds, the nodes so far, and the slots of the
/// prover's table.
pub(crate) struct Checkpoint {
    /// With smaller tables, all that it has proven would have to be proven again to be written.
    pub table_seeds: u8,
    pub nodes: u64,
    slots: Vec<Slot>,
}

impl Checkpoint {
    pub const FORMAT: Format = Format { kind: *b"PCKP", version: 2, name: "prover's checkpoint" };

    /// It must be for `game`, since what is proven holds only under one history.
    pub fn decode(file: NamedBytes, game: &Game) -> Result<Self, FileError> {
        let (file, game) = (Stored::new(file, Self::FORMAT)?, game_bytes(game));
        file.check()?;
        let Some(rest) = file.body().strip_prefix(&game[..]) else {
            let complaint = "the checkpoint of another position".to_owned();
            return Err(file.error(FileErrorKind::Unsuitable(complaint)));
        };
        let damage = || file.error(FileErrorKind::Damaged("an entry is impossible"));
        // Version 1 doesn't say what its tables were.
        let (&table_seeds, rest) =
            if file.version() < 2 { (&0, rest) } else { rest.split_first().ok_or_else(damage)? };
        let (nodes, rest) = rest.split_first_chunk().ok_or_else(damage)?;
        let (slots, []) = rest.as_chunks() else { return Err(damage()) };
        let slot = |&[board @ .., a, b, c, d]: &[u8; SLOT_BYTES]| {
            Slot(u64::from_le_bytes(board), u32::from_le_bytes([a, b, c, d]))
        };
        let slots: Vec<_> = slots.iter().map(slot).collect();
        if slots.iter().any(|slot| slot.entry().cost.is_nan()) {
            return Err(damage());
        }
        Ok(Self { table_seeds, nodes: u64::from_le_bytes(*nodes).min(u64::MAX / 2), slots })
    }
}

impl Prover<'_> {
    /// The body of a [`Checkpoint`]. `game` is the one that the root is of.
    pub fn write_checkpoint(&self, game: &Game, file: &mut dyn Write) -> io::Result<()> {
        file.write_all(&game_bytes(game))?;
        file.write_all(&[self.leaves.table_seeds.min(self.leaves.root.board.seeds())])?;
        file.write_all(&self.nodes.to_le_bytes())?;
        let mut slots = self.table.slots().filter(|slot| slot.entry().effort >= LEAST_EFFORT);
        slots.try_for_each(|Slot(board, entry)| {
            file.write_all(&board.to_le_bytes())?;
            file.write_all(&entry.to_le_bytes())
        })
    }

    pub fn resume(&mut self, checkpoint: &Checkpoint) {
        self.nodes = checkpoint.nodes;
        self.table.grow_to_hold(self.nodes);
        checkpoint.slots.iter().for_each(|&slot| self.table.put(slot));
    }
}
