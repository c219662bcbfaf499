//! The options: their names, ranges and defaults in one table.

use std::{fmt, path::PathBuf, time::Duration};

use self::Kind::{Check, Path, Spin};
use super::skill::{SkillLevel, Strength};
#[cfg(feature = "tune")]
use crate::search::TUNABLES;
use crate::{
    format::FileError,
    game::Rules,
    notation::quoted,
    search::{OutOfMemory, SearchOptions},
};

pub(super) const DEFAULT_HASH: usize = 16;
const DEFAULT_OVERHEAD_MS: usize = SearchOptions::DEFAULT.move_overhead.as_millis() as usize;
const DEFAULT_ELO: usize = Strength::DEFAULT.elo as usize;
const FULL_SKILL: usize = SkillLevel::FULL.0 as usize;
/// How UCI writes an empty string.
const EMPTY: &str = "<empty>";

/// An option with a valid value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Setting {
    Hash(usize),
    Threads(usize),
    MultiPv(usize),
    Ponder(bool),
    MoveOverhead(Duration),
    Rules(Rules),
    TablePath(TablePath),
    /// `None` for the built-in network.
    EvalFile(Option<PathBuf>),
    ShowWdl(bool),
    OwnBook(bool),
    /// `None` for the built-in book.
    BookFile(Option<PathBuf>),
    /// In thousandths of a point.
    BookVariety(u16),
    SkillLevel(SkillLevel),
    LimitStrength(bool),
    Elo(u16),
    /// 0 for a different one on each run.
    Seed(u64),
    /// A constant of the search, by its place among them.
    #[cfg(feature = "tune")]
    Tunable(usize, i32),
}

/// The options that the engine only keeps, for the protocol to act on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ProtocolOptions {
    pub rules: Rules,
    pub shows_wdl: bool,
    /// Until the user sets `OwnBook`, it follows the dialect.
    pub is_book_chosen: bool,
}

impl ProtocolOptions {
    pub fn note(&mut self, setting: &Setting) {
        match *setting {
            Setting::Rules(rules) => self.rules = rules,
            Setting::ShowWdl(shows_wdl) => self.shows_wdl = shows_wdl,
            Setting::OwnBook(_) => self.is_book_chosen = true,
            _ => {}
        }
    }
}

/// Where to look for tables larger than the built-in ones.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum TablePath {
    DataDirectory,
    Nowhere,
    /// One, or several that are separated as in `PATH`.
    Folders(PathBuf),
}

impl TablePath {
    /// The folders that a user has named, or else the usual one.
    pub fn of(folders: Option<PathBuf>) -> Self {
        folders.map_or(Self::DataDirectory, Self::Folders)
    }
}

/// An option's name, and the values that it takes.
#[derive(Clone, Copy)]
pub(crate) struct OptionSpec(&'static str, Kind);

/// UCI's types of option. Each function turns a valid value into its setting.
#[derive(Clone, Copy)]
enum Kind {
    /// With its default, and its least and greatest values.
    Spin(usize, [usize; 2], fn(usize) -> Setting),
    /// With its default.
    Check(bool, fn(bool) -> Setting),
    /// Empty by default.
    Path(fn(Option<PathBuf>) -> Setting),
    Rules,
    #[cfg(feature = "tune")]
    Tunable(usize),
}

/// The options, for a client that gets the book by default or doesn't.
pub(crate) fn options(own_book: bool) -> impl Iterator<Item = OptionSpec> {
    let own_book = OptionSpec("OwnBook", Check(own_book, Setting::OwnBook));
    all().map(move |spec| if spec.0 == own_book.0 { own_book } else { spec })
}

fn all() -> impl Iterator<Item = OptionSpec> {
    let options = OPTIONS.iter().copied();
    #[cfg(feature = "tune")]
    let options = options.chain((0..).zip(&TUNABLES).map(|(at, it)| (it.name, Kind::Tunable(at))));
    options.map(|(name, kind)| OptionSpec(name, kind))
}

const OPTIONS: &[(&str, Kind)] = &[
    ("Hash", Spin(DEFAULT_HASH, [1, 1 << 20], Setting::Hash)),
    ("Threads", Spin(SearchOptions::DEFAULT.threads, [1, 256], Setting::Threads)),
    ("MultiPV", Spin(SearchOptions::DEFAULT.multi_pv, [1, 6], Setting::MultiPv)),
    ("Ponder", Check(SearchOptions::DEFAULT.ponder, Setting::Ponder)),
    ("MoveOverhead", Spin(DEFAULT_OVERHEAD_MS, [0, 5000], move_overhead)),
    ("Rules", Kind::Rules),
    ("TablePath", Path(table_path)),
    ("EvalFile", Path(Setting::EvalFile)),
    ("OwnBook", Check(false, Setting::OwnBook)),
    ("BookFile", Path(Setting::BookFile)),
    ("BookVariety", Spin(0, [0, 100], |points| Setting::BookVariety(points as u16))),
    ("UCI_ShowWDL", Check(false, Setting::ShowWdl)),
    ("SkillLevel", Spin(FULL_SKILL, [0, FULL_SKILL], |n| Setting::SkillLevel(SkillLevel(n as u8)))),
    ("UCI_LimitStrength", Check(Strength::DEFAULT.is_limited, Setting::LimitStrength)),
    ("UCI_Elo", Spin(DEFAULT_ELO, Strength::ELO_RANGE, |elo| Setting::Elo(elo as u16))),
    ("Seed", Spin(0, [0, i32::MAX as usize], |seed| Setting::Seed(seed as u64))),
];

fn move_overhead(milliseconds: usize) -> Setting {
    Setting::MoveOverhead(Duration::from_millis(milliseconds as u64))
}

fn table_path(path: Option<PathBuf>) -> Setting {
    Setting::TablePath(match path {
        Some(path) if path.as_os_str() == "none" => TablePath::Nowhere,
        path => TablePath::of(path),
    })
}

/// An option that could not be set.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
pub struct OptionError(OptionErrorKind);

#[derive(Debug, thiserror::Error)]
enum OptionErrorKind {
    #[error("unknown option {0}; the options are {names}", names = option_names())]
    Unknown(String),
    #[error("option {name} takes {expected}, not {value}")]
    Value { name: &'static str, expected: String, value: String },
    #[error("option Hash: {0}")]
    Memory(OutOfMemory),
    #[error("option {0}: {1}")]
    File(&'static str, FileError),
}

fn option_names() -> String {
    all().map(|OptionSpec(name, _)| name).collect::<Vec<_>>().join(", ")
}

impl From<OutOfMemory> for OptionError {
    fn from(error: OutOfMemory) -> Self {
        Self(OptionErrorKind::Memory(error))
    }
}

impl OptionError {
    pub(super) fn in_file(option: &'static str) -> impl Fn(FileError) -> Self {
        move |error| Self(OptionErrorKind::File(option, error))
    }
}

impl Setting {
    pub fn parse(name: &str, value: &str) -> Result<Self, OptionError> {
        let spec = all().find(|spec| spec.0.eq_ignore_ascii_case(name));
        let OptionSpec(name, kind) =
            spec.ok_or_else(|| OptionError(OptionErrorKind::Unknown(quoted(name))))?;
        let bad_value = |expected| OptionErrorKind::Value { name, expected, value: quoted(value) };
        kind.parse(value).map_err(bad_value).map_err(OptionError)
    }
}

impl Kind {
    /// The error says what would have been accepted.
    fn parse(&self, value: &str) -> Result<Setting, String> {
        match *self {
            Spin(_, [min, max], setting) => {
                let number = value.parse().ok().filter(|number| (min..=max).contains(number));
                number.map(setting).ok_or_else(|| format!("a whole number from {min} to {max}"))
            }
            Check(_, setting) => {
                value.to_ascii_lowercase().parse().map(setting).map_err(|_| "true or false".into())
            }
            Path(setting) => Ok(setting((!matches!(value, "" | EMPTY)).then(|| value.into()))),
            Self::Rules => value.parse().map(Setting::Rules).map_err(|_| "abapa or awari".into()),
            #[cfg(feature = "tune")]
            Self::Tunable(at) => {
                let range = &TUNABLES[at].range;
                let number = value.parse().ok().filter(|number| range.contains(number));
                let expected =
                    || format!("a whole number from {} to {}", range.start(), range.end());
                number.map(|number| Setting::Tunable(at, number)).ok_or_else(expected)
            }
        }
    }
}

/// The declaration that follows `option` in a greeting.
impl fmt::Display for OptionSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self(name, kind) = *self;
        write!(f, "name {name} type ")?;
        match kind {
            Spin(default, [min, max], _) => {
                write!(f, "spin default {default} min {min} max {max}")
            }
            Check(default, _) => write!(f, "check default {default}"),
            Path(_) => write!(f, "string default {EMPTY}"),
            Kind::Rules => {
                write!(f, "combo default {}", Rules::default())?;
                Rules::ALL.iter().try_for_each(|rules| write!(f, " var {rules}"))
            }
            #[cfg(feature = "tune")]
            Kind::Tunable(at) => {
                let (default, range) = (TUNABLES[at].default, &TUNABLES[at].range);
                write!(f, "spin default {default} min {} max {}", range.start(), range.end())
            }
        }
    }
}
