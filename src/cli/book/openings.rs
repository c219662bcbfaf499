//! `bonduc book openings`

use std::io::{self, Write};

use anyhow::anyhow;

use super::flag::BookFlag;
use crate::{book::TooFewOpenings, notation::joined};

/// Write a suite of distinct, roughly level openings for matches
#[derive(clap::Args)]
pub(super) struct Arguments {
    /// Lines to write [default: 1000, or as many as the book has]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    count: Option<u32>,
    /// How far from 50% each side's expected score may be
    #[arg(long, value_name = "PERCENT", default_value_t = 15)]
    #[arg(value_parser = clap::value_parser!(u16).range(..=50))]
    margin: u16,
    #[command(flatten)]
    book: BookFlag,
}

pub(super) fn run(Arguments { count, margin, book }: &Arguments) -> anyhow::Result<()> {
    let book = book.open()?;
    let openings = book.openings(count.map(|count| count as usize), 10 * u32::from(*margin));
    let openings = openings.map_err(|error @ TooFewOpenings(most)| {
        let fewer = if most > 0 { "a smaller --count, " } else { "" };
        anyhow!("{error}: try {fewer}a larger --margin or a larger book")
    })?;
    let mut lines: Vec<String> = openings.iter().map(|line| joined(line)).collect();
    lines.sort();
    let (rules, lines) = (book.rules(), lines.join("\n"));
    let title = format!("Openings for {rules}, each within {margin}% of level");
    Ok(writeln!(io::stdout(), "# {title}.\n{lines}")?)
}
