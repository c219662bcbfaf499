//! A program written for the release's library. Most of the test is that it compiles.

use std::{
    error::Error,
    path::{Path, PathBuf},
    time::Duration,
};

use bonduc::{
    Analysis, BookError, Clock, Control, Ending, Engine, Event, Game, IllegalMove, Info, Limits,
    Move, OptionError, Outcome, Position, PositionError, Rules, Side, TableError, Tables, Total,
    UnknownRules, Wdl, WrongSeedCount, default_directory,
};

const fn is_shareable<T: Send + Sync + Unpin + 'static>() {}
const fn is_data<T: Clone + std::fmt::Debug + Eq>() {}
const fn is_error<T: Error + Send + Sync + 'static>() {}

const _: () = {
    is_shareable::<(Engine, Tables, Control, Game, Analysis, Limits)>();
    is_data::<(Analysis, Info, Limits, Clock, Wdl, Game, Outcome, Ending, Total, Move)>();
    is_error::<OptionError>();
    is_error::<TableError>();
    is_error::<PositionError>();
    is_error::<IllegalMove>();
    is_error::<UnknownRules>();
    is_error::<WrongSeedCount>();
    let _: fn() -> Option<PathBuf> = default_directory;
    let _: fn(&Path, Rules) -> (Tables, Vec<TableError>) = Tables::open;
    let _: fn(&TableError) -> &Path = BookError::path;
};

#[test]
fn a_search_is_set_up_and_read_as_before() -> Result<(), Box<dyn Error>> {
    let mut engine = Engine::new()?;
    engine.set_option("TablePath", "none")?;
    engine.new_game();
    let mut limits = Limits::depth(3);
    limits.north_clock = Some(Clock { time: Duration::from_secs(900), increment: Duration::ZERO });
    limits.search_moves = vec![Move::from_letter('F').unwrap()];
    let (game, control) = (Game::new(Position::start(Rules::Abapa)), Control::default());
    control.ponder_hit();

    let mut last = Info::default();
    let analysis = engine.search(&game, &limits, &control, |event| match event {
        Event::Line(info) => last = info.clone(),
        Event::BadTable(error) | Event::BadBook(error) => panic!("{error}"),
        _ => {}
    });
    assert_eq!(analysis.lines, [last.clone()]);
    assert_eq!(analysis.expected_reply().map(Move::side), Some(Side::North));

    let Info { depth, selective_depth, rank, lead, wdl, nodes, table_hits, hash_full, .. } = last;
    let _: ([u32; 4], i32, [u64; 3], Duration) = (
        [depth, selective_depth, rank, hash_full],
        lead,
        [nodes, table_hits, last.nodes_per_second()],
        last.time,
    );
    let Wdl { win, draw, loss } = wdl.unwrap();
    assert_eq!((depth, win + draw + loss, last.line[0].letter()), (3, 1000, 'F'));
    Ok(())
}
