//! `bonduc book`: browsing, growing, merging, proving and sparring with opening books.

use std::{
    io::{self, Write},
    path::PathBuf,
};

use anyhow::{Context, ensure};

use super::{
    flags::{NumberingFlag, TableFlags, ThreadsFlag},
    games,
    progress::{Progress, catch_ctrl_c, catch_ctrl_c_patiently, note},
    table::value_table,
};
use crate::{
    book::{Book, BookMove},
    book_builder::{self, Grower, Proved, Repertoire, Sparring},
    control::Control,
    format::FileError,
    game::{Position, Side},
    notation::{Diagram, joined},
};

/// Grow, join, prove, spar with and browse opening books
#[derive(clap::Subcommand)]
pub(super) enum Command {
    Grow(GrowFlags),
    Merge(MergeFlags),
    Prove(ProveFlags),
    Spar(SparFlags),
    Show(ShowFlags),
    Openings(OpeningsFlags),
}

pub(super) fn run(command: &Command) -> anyhow::Result<()> {
    match command {
        Command::Grow(arguments) => grow(arguments),
        Command::Merge(arguments) => merge(arguments),
        Command::Prove(arguments) => prove(arguments),
        Command::Spar(arguments) => spar(arguments),
        Command::Show(arguments) => show(arguments),
        Command::Openings(arguments) => openings(arguments),
    }
}

const SHOW_EXAMPLES: &str = "\
Examples:
  bonduc book show FfB
  bonduc book show 4-4-4-4-4-0-5-5-5-5-4-4-0-0-N
  bonduc book show F --repertoire north > north.ogn";

/// List the book's moves in a position with their values and lines, or write a repertoire
#[derive(clap::Args)]
#[command(after_help = SHOW_EXAMPLES)]
pub(super) struct ShowFlags {
    /// Moves from the start, such as FfB, or a position with or without moves [default: the start]
    position: Vec<String>,
    /// Write one JSON object
    #[arg(long)]
    json: bool,
    /// Write OGN with variations: this side's best move against each good reply
    #[arg(long, value_name = "SIDE", ignore_case = true, conflicts_with = "json")]
    repertoire: Option<Player>,
    /// How many of that side's moves a line of the repertoire has at most
    #[arg(long, value_name = "N", default_value_t = 5, requires = "repertoire")]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=50))]
    length: u8,
    /// How much of its expected score a reply may give up, and still be answered
    #[arg(long, value_name = "PERCENT", default_value_t = 45, requires = "repertoire")]
    #[arg(value_parser = clap::value_parser!(u8).range(..=100))]
    margin: u8,
    /// Nodes to search for an answer where the book has none; 0 leaves those replies unanswered
    #[arg(long, value_name = "N", default_value_t = 10_000, requires = "repertoire")]
    nodes: u64,
    #[command(flatten)]
    numbering: NumberingFlag,
    #[command(flatten)]
    book: BookFlag,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Player {
    #[value(alias = "s")]
    South,
    #[value(alias = "n")]
    North,
}

fn show(arguments: &ShowFlags) -> anyhow::Result<()> {
    let book = arguments.book.open()?;
    let game =
        games::line(&arguments.position.join(" "), arguments.numbering.options(book.rules()))?;
    if let Some(player) = arguments.repertoire {
        let side = if player == Player::South { Side::South } else { Side::North };
        let (length, margin) = (arguments.length.into(), 10 * u32::from(arguments.margin));
        let progress = Progress::new("searching past the book");
        let repertoire = Repertoire { side, length, margin, nodes: arguments.nodes };
        let record = repertoire.record(&book, &game, &progress.follow(Control::new()))?;
        drop(progress);
        return Ok(write!(io::stdout(), "{}", record.to_ogn())?);
    }
    let (page, position) = (book.look_up(&game), game.position());
    let mut out = io::stdout().lock();
    if arguments.json {
        return Ok(writeln!(out, "{}", serde_json::to_string(&page)?)?);
    }
    writeln!(out, "{}\n\nPosition: {position}", Diagram(position))?;
    if game.outcome().is_some() {
        return Ok(writeln!(out, "The game is over.")?);
    }
    if page.moves().is_empty() {
        return Ok(writeln!(out, "It is not among the book's {} positions.", book.len())?);
    }
    let row = |entry: &BookMove| {
        let valued = entry.valued();
        let practical = entry.practical().map(|score| format!("{:.0}%", 100.0 * score));
        let more =
            [practical.unwrap_or_default(), entry.positions().to_string(), joined(valued.pv())];
        (valued.first().to_string(), Some(valued.value()), more)
    };
    let table = value_table(["Practical", "Positions", "Line"], page.moves().iter().map(row));
    writeln!(out, "\n{table}")?;
    if page.moves().len() < position.legal_moves().count() {
        writeln!(out, "The book has no value for the other moves.")?;
    }
    Ok(())
}

/// Write a suite of distinct, roughly level openings for matches
#[derive(clap::Args)]
pub(super) struct OpeningsFlags {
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

fn openings(OpeningsFlags { count, margin, book }: &OpeningsFlags) -> anyhow::Result<()> {
    let book = book.open()?;
    let openings = book.openings(count.unwrap_or(1000) as usize, 10 * u32::from(*margin));
    let (most, fewer) =
        (openings.len(), if openings.is_empty() { "" } else { "a smaller --count, " });
    ensure!(
        most >= count.unwrap_or(1) as usize,
        "the book has at most {most} level positions at any one ply: try {fewer}a larger --margin \
         or a larger book"
    );
    let mut lines: Vec<String> = openings.iter().map(|line| joined(line)).collect();
    lines.sort();
    let (rules, lines) = (book.rules(), lines.join("\n"));
    let title = format!("Openings for {rules}, each within {margin}% of level");
    Ok(writeln!(io::stdout(), "# {title}.\n{lines}")?)
}

/// Start a book, or go on with one, by drop-out expansion
///
/// It saves twice a minute and on Ctrl-C.
#[derive(clap::Args)]
pub(super) struct GrowFlags {
    /// The book to write, which is continued if it exists
    #[arg(long, value_name = "FILE")]
    book: PathBuf,
    /// Stop when the book has so many positions
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    positions: u32,
    /// Nodes to search at each leaf
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..))]
    nodes: u64,
    /// Grow only what follows these moves, so that machines can share the work
    #[arg(long, value_name = "MOVES", default_value = "", hide_default_value = true)]
    from: String,
    #[command(flatten)]
    numbering: NumberingFlag,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    tables: TableFlags,
}

fn grow(arguments: &GrowFlags) -> anyhow::Result<()> {
    let (path, wanted) = (&arguments.book, arguments.positions as usize);
    let rules = arguments.tables.rules.rules;
    let line =
        games::line(&arguments.from, arguments.numbering.options(rules)).context("--from")?;
    ensure!(
        line.start() == Position::start(rules),
        "--from: give moves from the start, not a position"
    );
    ensure!(line.first_end().is_none(), "--from: the game is over");
    let (tables, bad_files) = arguments.tables.open();
    ensure!(bad_files == 0, "mend the tables or name other ones: a leaf's value is kept for good");

    let grower = Grower::open(path, &tables, arguments.nodes)?;
    let (pool, control) = (arguments.threads.pool()?, catch_ctrl_c_patiently()?);
    note(format_args!(
        "{} positions so far, tables to {} seeds",
        grower.positions(),
        tables.max_seeds()
    ));
    let progress = Progress::new("growing the book");
    pool.install(|| grower.grow(&line, wanted, &progress.follow(control)))?;
    drop(progress);
    let positions = grower.positions();
    let remark = if positions < wanted { "; the lines that it was to grow are proven" } else { "" };
    Ok(writeln!(io::stdout(), "{} has {positions} positions{remark}", path.display())?)
}

/// Join books that were grown apart
#[derive(clap::Args)]
pub(super) struct MergeFlags {
    /// Books for the same rules
    #[arg(value_name = "BOOK", required = true)]
    books: Vec<PathBuf>,
    /// The book to write; if it exists, it is joined too
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Leave out the positions past the sixth ply where the game is all but decided
    #[arg(long)]
    trim: bool,
}

fn merge(MergeFlags { books, out, trim }: &MergeFlags) -> anyhow::Result<()> {
    let positions = book_builder::merge(books, out, *trim)?;
    Ok(writeln!(io::stdout(), "{} has {positions} positions", out.display())?)
}

/// Mark the results that the tables, proof files and the prover settle
///
/// It saves once the tables and the files are done. From then on it saves after each number of
/// seeds, and on Ctrl-C.
#[derive(clap::Args)]
pub(super) struct ProveFlags {
    /// The book, which is rewritten
    #[arg(long, value_name = "FILE")]
    book: PathBuf,
    /// A proof from solve --proof, which is checked first; may be repeated
    #[arg(long, value_name = "FILE")]
    proof: Vec<PathBuf>,
    /// The prover's most nodes for a move that is all but certain; 0 leaves it out
    #[arg(long, value_name = "N", default_value_t = 10_000)]
    #[arg(value_parser = clap::value_parser!(u64).range(..=1 << 48))]
    nodes: u64,
    #[command(flatten)]
    threads: ThreadsFlag,
    #[command(flatten)]
    tables: TableFlags,
}

fn prove(ProveFlags { book, proof, nodes, threads, tables }: &ProveFlags) -> anyhow::Result<()> {
    let (tables, control) = (tables.open().0, catch_ctrl_c()?);
    let progress = Progress::new("proving the book");
    let prove = || book_builder::prove(book, proof, &tables, *nodes, &progress.follow(control));
    let Proved { proven, new, corrected } = threads.pool()?.install(prove)?;
    drop(progress);
    let summary = format!("{} has {proven} proven moves, {new} of them new", book.display());
    Ok(writeln!(io::stdout(), "{summary}; {corrected} values were corrected")?)
}

/// Learn by play which of a book's equal moves score best against a weaker engine
///
/// It saves twice a minute and on Ctrl-C.
#[derive(clap::Args)]
pub(super) struct SparFlags {
    /// The book, which is rewritten
    #[arg(long, value_name = "FILE")]
    book: PathBuf,
    /// Stop when the book has played so many games, in this run and earlier ones
    #[arg(long, value_name = "N", default_value_t = 5000)]
    games: u32,
    /// About how many nodes a move the book's side searches; its opponents have fewer
    #[arg(long, value_name = "N", default_value_t = 5000)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=1 << 48))]
    nodes: u64,
    /// Fixes the random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    threads: ThreadsFlag,
}

fn spar(
    &SparFlags { ref book, games, nodes, seed, ref threads }: &SparFlags,
) -> anyhow::Result<()> {
    let (sparring, control) = (Sparring { games: games.into(), nodes, seed }, catch_ctrl_c()?);
    let progress = Progress::new("sparring");
    let [losses, draws, wins] =
        threads.pool()?.install(|| sparring.run(book, &progress.follow(control)))?;
    drop(progress);
    let (book, games) = (book.display(), losses + draws + wins);
    Ok(writeln!(io::stdout(), "{book} has played {games} games: +{wins} ={draws} -{losses}")?)
}

#[derive(clap::Args)]
struct BookFlag {
    /// The book to read [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    book: Option<PathBuf>,
}

impl BookFlag {
    fn open(&self) -> Result<Book, FileError> {
        self.book.as_deref().map_or_else(|| Ok(Book::built_in()), Book::open)
    }
}
