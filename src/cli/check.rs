//! `bonduc check`

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, bail};
use indicatif::HumanCount;
use serde::Serialize;

use super::{
    flags::{RulesFlag, TableFlags},
    progress::{Progress, catch_ctrl_c},
};
use crate::{
    analysis::{Problem, Proven},
    game::{Move, Span, Value},
    notation::joined,
    proof::{Proof, ProofError},
};

/// Verify a proof from solve --proof, with only the rules and the tables
#[derive(clap::Args)]
#[command(after_help = "Example: bonduc check game.proof")]
pub(super) struct Arguments {
    /// The proof
    file: PathBuf,
    /// Write a JSON object
    #[arg(long)]
    json: bool,
    /// The folder of tables [default: bonduc/tables in your data directory]
    #[arg(long, value_name = "D")]
    dir: Option<PathBuf>,
}

/// What a sound proof says.
#[derive(Serialize)]
struct Verdict {
    rules: &'static str,
    start: String,
    moves: String,
    position: String,
    proven: Proven,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    every_move: Vec<MoveVerdict>,
    boards: usize,
    table_seeds: u8,
}

#[derive(Serialize)]
struct MoveVerdict {
    r#move: char,
    proven: Proven,
}

pub(super) fn run(arguments: &Arguments) -> anyhow::Result<()> {
    let proof = Proof::open(&arguments.file)?;
    let value = verify(&proof, arguments).with_context(|| arguments.file.display().to_string())?;
    let game = proof.game();
    let problem = &Problem::from(game.clone());
    let of_move = |(chosen, span): (Move, Span)| MoveVerdict {
        r#move: chosen.letter(),
        proven: Proven::new(problem, span),
    };
    let verdict = Verdict {
        rules: game.start().rules().name(),
        start: game.start().to_string(),
        moves: joined(game.moves()),
        position: game.position().to_string(),
        proven: Proven::new(problem, value.proven()),
        every_move: proof.move_spans().into_iter().map(of_move).collect(),
        boards: proof.boards(),
        table_seeds: proof.table_seeds(),
    };
    let mut out = io::stdout();
    if arguments.json {
        return Ok(writeln!(out, "{}", serde_json::to_string(&verdict)?)?);
    }
    let Verdict { rules, start, moves, position, proven, every_move, boards, table_seeds } =
        verdict;
    writeln!(out, "Position:  {position}")?;
    if !moves.is_empty() {
        writeln!(out, "History:   {start} {moves}")?;
    }
    writeln!(out, "Proven:    {proven}")?;
    for MoveVerdict { r#move, proven } in every_move {
        writeln!(out, "Move {move}:    {proven}")?;
    }
    let (boards, tables) =
        (HumanCount(boards as u64), format!("{rules} tables to {table_seeds} seeds"));
    Ok(writeln!(out, "The proof is sound: {boards} boards, with {tables}.")?)
}

fn verify(proof: &Proof, arguments: &Arguments) -> anyhow::Result<Value> {
    let rules = RulesFlag { rules: proof.game().start().rules() };
    let (flags, seeds) = (TableFlags { dir: arguments.dir.clone(), rules }, proof.table_seeds());
    let (tables, control) = (flags.open().0, catch_ctrl_c()?);
    let progress = Progress::new("checking the proof");
    match proof.check(&tables, &progress.follow(control)) {
        Err(error @ ProofError::NeedsTables { .. }) => {
            bail!("{error}; run: {}", flags.build_command(seeds))
        }
        verdict => Ok(verdict?),
    }
}
