//! `bonduc book openings`

use std::io::{self, Write};

use anyhow::Context;

use super::BookFlag;
use crate::notation::joined;

/// Write a suite of distinct, roughly level openings for matches
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Lines to write
    #[arg(long, value_name = "N", default_value_t = 1000)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// How far from 50% each side's expected score may be
    #[arg(long, value_name = "PERCENT", default_value_t = 15)]
    #[arg(value_parser = clap::value_parser!(u16).range(..=50))]
    margin: u16,
    #[command(flatten)]
    book: BookFlag,
}

pub(super) fn run(Arguments { count, margin, book }: &Arguments) -> anyhow::Result<()> {
    let book = book.open()?;
    let openings = book.openings(*count as usize, 10 * margin);
    let openings = openings.context("try a smaller --count or a larger --margin")?;
    let mut lines: Vec<String> = openings.iter().map(|line| joined(line)).collect();
    lines.sort();
    let (rules, lines) = (book.rules(), lines.join("\n"));
    let title = format!("{count} openings for {rules}, each within {margin}% of level");
    Ok(writeln!(io::stdout(), "# {title}.\n{lines}")?)
}
