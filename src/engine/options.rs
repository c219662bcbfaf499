//! The options: their names, ranges and defaults in one table.

use std::{fmt, path::PathBuf, time::Duration};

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
    /// One, or several that are parted as in `PATH`.
    Folders(PathBuf),
}

impl TablePath {
    fn new(path: Option<PathBuf>) -> Self {
        match path {
            None => Self::DataDirectory,
            Some(path) if path.as_os_str() == "none" => Self::Nowhere,
            Some(path) => Self::Folders(path),
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) struct OptionSpec {
    name: &'static str,
    kind: Kind,
}

#[derive(Clone, Copy)]
enum Kind {
    Spin {
        default: usize,
        min: usize,
        max: usize,
        setting: fn(usize) -> Setting,
    },
    Check {
        default: bool,
        setting: fn(bool) -> Setting,
    },
    /// Empty by default.
    Path {
        setting: fn(Option<PathBuf>) -> Setting,
    },
    Rules,
    #[cfg(feature = "tune")]
    Tunable(usize),
}

impl OptionSpec {
    const fn spin(
        name: &'static str,
        default: usize,
        [min, max]: [usize; 2],
        setting: fn(usize) -> Setting,
    ) -> Self {
        Self { name, kind: Kind::Spin { default, min, max, setting } }
    }

    const fn path(name: &'static str, setting: fn(Option<PathBuf>) -> Setting) -> Self {
        Self { name, kind: Kind::Path { setting } }
    }

    const fn check(name: &'static str, default: bool, setting: fn(bool) -> Setting) -> Self {
        Self { name, kind: Kind::Check { default, setting } }
    }
}

/// The options, for a client that gets the book by default or doesn't.
pub(crate) fn options(own_book: bool) -> impl Iterator<Item = OptionSpec> {
    let own_book = OptionSpec::check("OwnBook", own_book, Setting::OwnBook);
    all().map(move |spec| if spec.name == own_book.name { own_book } else { spec })
}

fn all() -> impl Iterator<Item = OptionSpec> {
    let options = OPTIONS.iter().copied();
    #[cfg(feature = "tune")]
    let options = options.chain(
        (0..).zip(&TUNABLES).map(|(at, it)| OptionSpec { name: it.name, kind: Kind::Tunable(at) }),
    );
    options
}

const OPTIONS: &[OptionSpec] = &[
    OptionSpec::spin("Hash", DEFAULT_HASH, [1, 1 << 20], Setting::Hash),
    OptionSpec::spin("Threads", SearchOptions::DEFAULT.threads, [1, 256], Setting::Threads),
    OptionSpec::spin("MultiPV", SearchOptions::DEFAULT.multi_pv, [1, 6], Setting::MultiPv),
    OptionSpec::check("Ponder", SearchOptions::DEFAULT.ponder, Setting::Ponder),
    OptionSpec::spin(
        "MoveOverhead",
        SearchOptions::DEFAULT.move_overhead.as_millis() as usize,
        [0, 5000],
        |milliseconds| Setting::MoveOverhead(Duration::from_millis(milliseconds as u64)),
    ),
    OptionSpec { name: "Rules", kind: Kind::Rules },
    OptionSpec::path("TablePath", |path| Setting::TablePath(TablePath::new(path))),
    OptionSpec::path("EvalFile", Setting::EvalFile),
    OptionSpec::check("OwnBook", false, Setting::OwnBook),
    OptionSpec::path("BookFile", Setting::BookFile),
    OptionSpec::spin("BookVariety", 0, [0, 100], |points| Setting::BookVariety(points as u16)),
    OptionSpec::check("UCI_ShowWDL", false, Setting::ShowWdl),
    OptionSpec::spin("SkillLevel", FULL_SKILL, [0, FULL_SKILL], |level| {
        Setting::SkillLevel(SkillLevel(level as u8))
    }),
    OptionSpec::check("UCI_LimitStrength", Strength::DEFAULT.is_limited, Setting::LimitStrength),
    OptionSpec::spin("UCI_Elo", Strength::DEFAULT.elo as usize, Strength::ELO_RANGE, |elo| {
        Setting::Elo(elo as u16)
    }),
    OptionSpec::spin("Seed", 0, [0, i32::MAX as usize], |seed| Setting::Seed(seed as u64)),
];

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
    all().map(|spec| spec.name).collect::<Vec<_>>().join(", ")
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
        let spec = all().find(|spec| spec.name.eq_ignore_ascii_case(name));
        let spec = spec.ok_or_else(|| OptionError(OptionErrorKind::Unknown(quoted(name))))?;
        spec.kind.parse(value).map_err(|expected| {
            OptionError(OptionErrorKind::Value { name: spec.name, expected, value: quoted(value) })
        })
    }
}

impl Kind {
    /// The error says what would have been accepted.
    fn parse(&self, value: &str) -> Result<Setting, String> {
        match *self {
            Self::Spin { min, max, setting, .. } => {
                let number = value.parse().ok().filter(|number| (min..=max).contains(number));
                number.map(setting).ok_or_else(|| format!("a whole number from {min} to {max}"))
            }
            Self::Check { setting, .. } => {
                value.to_ascii_lowercase().parse().map(setting).map_err(|_| "true or false".into())
            }
            Self::Path { setting } => {
                Ok(setting((!matches!(value, "" | EMPTY)).then(|| value.into())))
            }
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
        write!(f, "name {} type ", self.name)?;
        match self.kind {
            Kind::Spin { default, min, max, .. } => {
                write!(f, "spin default {default} min {min} max {max}")
            }
            Kind::Check { default, .. } => write!(f, "check default {default}"),
            Kind::Path { .. } => write!(f, "string default {EMPTY}"),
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
