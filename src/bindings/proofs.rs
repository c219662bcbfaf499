//! Making proofs and checking them, as the bytes of their files.

use std::{io::Cursor, path::Path};

use crate::{
    analysis::{Aim, Problem, Solution, Task},
    control::Control,
    endgame::Tables,
    engine::Engine,
    format::{FileError, NamedBytes, write_sealed},
    game::{Game, Lead, Value},
    proof::{Proof, check},
    search::Limits,
};

/// [`Engine::solve`] or [`Engine::solve_result`], which may keep a proof for [`proof_bytes`].
pub fn solve(
    engine: &mut Engine,
    problem: &Problem,
    limits: &Limits,
    is_result_enough: bool,
    wants_proof: bool,
    control: &Control,
) -> Solution {
    let whole = Task { wants_proof, ..Task::new(problem, limits, engine.prover_resources()) };
    let task = if is_result_enough { Task { aim: Aim::Result, lines: 0, ..whole } } else { whole };
    engine.solve_task(task, control, &mut |_| {})
}

/// The file of a solution's proof, if it has one.
pub fn proof_bytes(solution: &Solution) -> Option<Vec<u8>> {
    let (proof, mut bytes) = (solution.proof.as_ref()?, Vec::new());
    write_sealed(Cursor::new(&mut bytes), Proof::FORMAT, |body| proof.write_body(body))
        .expect("memory takes any write");
    Some(bytes)
}

/// A proof that has been read, and is still to be checked.
pub struct ProofFile(Proof);

impl ProofFile {
    /// `name` is what an error calls it.
    pub fn decode(name: &Path, bytes: Vec<u8>) -> Result<Self, FileError> {
        Proof::decode(NamedBytes::new(name, bytes)).map(Self)
    }

    /// The game whose last position it is about.
    pub const fn game(&self) -> &Game {
        &self.0.game
    }

    /// The seeds to which the tables must reach to check it.
    pub const fn table_seeds(&self) -> u8 {
        self.0.table_seeds
    }

    /// The boards that are no leaves.
    pub fn boards(&self) -> usize {
        self.0.boards()
    }

    /// A value with the bounds that it proves, or else why it is refused. The tables must be for
    /// its rules.
    pub fn check(&self, tables: &Tables, control: &Control) -> Result<Value, String> {
        let verdict = check(&self.0, tables, control);
        tables.notice_changes();
        verdict.map_err(|refusal| refusal.to_string())?;
        Ok(Value::exact(Lead(0)).within(self.0.span()))
    }
}
