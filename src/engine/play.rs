//! How the engine answers a position: from the book, or by a search at its skill level. The prover
//! confirms the results that the search believes.

use std::time::Duration;

use web_time::Instant;

use super::{Engine, SkillLevel, skill::Handicap, traps::Look};
use crate::{
    control::Control,
    endgame::Root,
    format::FileError,
    game::{Game, GameResult, Move, ROW_PITS},
    proof::{Prover, Resources, Subject, is_belief},
    search::{Info, LeadEffort, Limits, Search, SearchOptions, TranspositionTable},
};

/// Something that happens during a search.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// A line has been searched more deeply. The last ones are also the search's result.
    Line(&'a Info),
    /// A table file can't be used, and the search goes on without it. Each is reported once.
    BadTable(&'a FileError),
    /// The `BookFile` is for other rules, and the search goes on without it. It is reported once.
    BadBook(&'a FileError),
}

/// The result of a search.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Analysis {
    /// The best lines, best first: as many as `MultiPV` asks for, and none if the game is over.
    pub lines: Vec<Info>,
}

impl Analysis {
    /// The move to play.
    pub fn best_move(&self) -> Option<Move> {
        self.lines.first()?.line.first().copied()
    }

    /// The answer that the engine expects to it.
    pub fn expected_reply(&self) -> Option<Move> {
        self.lines.first()?.line.get(1).copied()
    }
}

impl Engine {
    /// Searches the game's last position on this thread and `Threads - 1` more, until a limit is
    /// reached or `control` is stopped. With one thread, no time limit and no random
    /// choice (see the `Seed` option), it is deterministic.
    pub fn search(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        mut on_event: impl FnMut(Event<'_>),
    ) -> Analysis {
        let lines = match self.book_move(game, limits, &mut on_event) {
            Some(info) => vec![info],
            None => self.search_lines(game, limits, control, &mut on_event),
        };
        self.take_bad_tables().iter().for_each(|error| on_event(Event::BadTable(error)));
        lines.iter().for_each(|info| on_event(Event::Line(info)));
        control.wait_while(|| limits.holds_answer(control));
        Analysis { lines }
    }

    fn book_move(
        &mut self,
        game: &Game,
        limits: &Limits,
        on_event: &mut dyn FnMut(Event<'_>),
    ) -> Option<Info> {
        if let Some(error) = self.book.warning(game.position().rules()) {
            on_event(Event::BadBook(&error));
        }
        let is_wanted = !self.is_analysis(limits) && self.strength.handicap().is_none();
        is_wanted.then(|| self.book.choose(game, &mut self.random).map(Info::from))?
    }

    const fn is_analysis(&self, limits: &Limits) -> bool {
        limits.infinite || !limits.search_moves.is_empty() || self.options.multi_pv > 1
    }

    fn look_for_trap(&mut self, game: &Game, limits: &Limits, control: &Control) -> Look {
        if self.is_analysis(limits) {
            return Look::default();
        }
        let network = self.network();
        Look::take(game, self.tables_and_tt(game.position().rules()).0, &network, limits, control)
    }

    fn search_lines(
        &mut self,
        game: &Game,
        limits: &Limits,
        control: &Control,
        on_event: &mut dyn FnMut(Event<'_>),
    ) -> Vec<Info> {
        let options = self.options;
        let Some(handicap) = self.strength.handicap() else {
            let options = SearchOptions { lead_effort: LeadEffort::Play, ..options };
            let look = self.look_for_trap(game, limits, control);
            let limits = after_look(limits.clone(), look);
            let in_all = |info: Info| Info {
                nodes: info.nodes + look.nodes,
                time: info.time + look.time,
                ..info
            };
            let on_line = &mut |info: &Info| on_event(Event::Line(&in_all(info.clone())));
            // In a timed game, a proof would only take time from the move.
            let lines = match limits.is_repeatable() || limits.infinite {
                true => self.run_and_prove(game, &limits, options, control, on_line),
                false => self.run(game, &limits, options, control, Some(on_line)),
            };
            return lines.into_iter().map(in_all).collect();
        };
        let mut lines = self.search_weakened(handicap, game, limits, control);
        handicap.choose(&mut lines, &mut self.random);
        lines.truncate(options.multi_pv);
        lines
    }

    /// How often a weakened `level` plays `wanted`, with nothing remembered from earlier searches.
    pub(crate) fn chance_to_play(
        &mut self,
        level: SkillLevel,
        game: &Game,
        wanted: Move,
        control: &Control,
    ) -> f64 {
        let handicap = level.handicap().expect("the level is a weakened one");
        self.new_game();
        let lines = self.search_weakened(handicap, game, &Limits::default(), control);
        let place = lines.iter().position(|info| info.line[0] == wanted);
        place.map_or(0.0, |place| handicap.chances(&lines)[place])
    }

    /// Every move, as a weakened level sees it.
    fn search_weakened(
        &mut self,
        handicap: Handicap,
        game: &Game,
        limits: &Limits,
        control: &Control,
    ) -> Vec<Info> {
        let options = SearchOptions { multi_pv: ROW_PITS, ..self.options };
        self.run(game, &handicap.limit(limits), options, control, None)
    }

    /// [`run`](Self::run), with the prover at work on the results that the search believes.
    pub(crate) fn run_and_prove(
        &mut self,
        game: &Game,
        limits: &Limits,
        options: SearchOptions,
        control: &Control,
        on_line: &mut dyn FnMut(&Info),
    ) -> Vec<Info> {
        let root = Root::of(game);
        self.with_sound_tables(game, limits, options, control, |search, tt| {
            let mut confirmer = Confirmer {
                prover: Prover::new(&root, search.endgames, search.network, Confirmer::RESOURCES),
                limits,
                control,
                started: Instant::now(),
                is_position_value: options.lead_effort == LeadEffort::Play,
            };
            let on_line = &mut |line: &Info| on_line(&confirmer.interim(line));
            let mut lines = search.run(tt, Some(on_line));
            lines.iter_mut().for_each(|line| confirmer.confirm(line));
            lines
        })
    }

    /// A search at full strength. `on_line` hears of earlier iterations.
    pub(crate) fn run(
        &mut self,
        game: &Game,
        limits: &Limits,
        options: SearchOptions,
        control: &Control,
        mut on_line: Option<&mut dyn FnMut(&Info)>,
    ) -> Vec<Info> {
        self.with_sound_tables(game, limits, options, control, |search, tt| {
            search.run(tt, on_line.as_mut().map(|it| &mut **it as &mut dyn FnMut(&Info)))
        })
    }

    /// Sets up a search for `run`, and does so again if a table proves to be damaged meanwhile.
    fn with_sound_tables(
        &mut self,
        game: &Game,
        limits: &Limits,
        options: SearchOptions,
        control: &Control,
        mut run: impl FnMut(Search<'_>, &mut TranspositionTable) -> Vec<Info>,
    ) -> Vec<Info> {
        let (options, network) = (&options, &*self.network());
        let mut first_start: Option<Instant> = None;
        let (tables, tt) = self.tables_and_tt(game.position().rules());
        tables.with_sound_layers(|endgames| {
            let mut limits = limits.clone();
            if let Some(start) = first_start {
                // Wrong values may have been stored in it.
                tt.clear();
                let clock_start = if limits.ponder { control.ponder_hit_at() } else { Some(start) };
                charge_clocks(&mut limits, clock_start.map_or(Duration::ZERO, |it| it.elapsed()));
            }
            first_start.get_or_insert_with(Instant::now);
            run(Search { game, limits: &limits, options, control, network, endgames }, tt)
        })
    }
}

/// What is left of `limits` after a look for a trap, narrowed to that move if there is one.
fn after_look(mut limits: Limits, look: Look) -> Limits {
    limits.search_moves.extend(look.trap);
    limits.nodes = limits.nodes.map(|limit| limit.saturating_sub(look.nodes));
    limits.move_time = limits.move_time.map(|time| time.saturating_sub(look.time));
    charge_clocks(&mut limits, look.time);
    limits
}

/// A second search for one move must fit into the time that is left, or it could lose the game.
fn charge_clocks(limits: &mut Limits, spent: Duration) {
    for clock in [&mut limits.south_clock, &mut limits.north_clock].into_iter().flatten() {
        clock.time = clock.time.saturating_sub(spent);
    }
}

/// The prover gets one node for so many of the search's.
const SEARCH_NODES_PER_PROVER_NODE: u64 = 4;
/// The prover gets so many more nodes for each line, even when the time is up: under a millisecond.
const FREE_NODES: u64 = 500;

/// Hands the results that one search believes to the prover, since only that may call them proven.
struct Confirmer<'a> {
    prover: Prover<'a>,
    limits: &'a Limits,
    control: &'a Control,
    started: Instant,
    /// Whether a line's value will be taken for the position's, so that a draw or a loss must hold of
    /// every move.
    is_position_value: bool,
}

impl Confirmer<'_> {
    /// One thread, so that a repeatable search stays so.
    const RESOURCES: Resources = Resources { megabytes: 16, threads: 1 };

    /// A line of an earlier iteration. What a repeatable search finds must not depend on who listens.
    fn interim(&mut self, line: &Info) -> Info {
        let mut line = line.clone();
        if !self.limits.is_repeatable() {
            self.confirm(&mut line);
        }
        line
    }

    fn confirm(&mut self, line: &mut Info) {
        let (pit, belief) = (line.line[0].pit(), line.uncalibrated());
        let subject = |result| match self.is_position_value && result != GameResult::Win {
            true => Subject::Position,
            false => Subject::Move(pit),
        };
        if is_belief(belief) {
            let (subject, is_stopped) =
                (subject(belief.chances().likeliest()), || self.control.is_stopped());
            let time = self.limits.move_time.filter(|_| !self.limits.infinite);
            let is_late = || time.is_some_and(|time| self.started.elapsed() >= time);
            // Half of what is left, so that a hard line doesn't starve the next.
            let nodes =
                (line.nodes / SEARCH_NODES_PER_PROVER_NODE).saturating_sub(self.prover.nodes()) / 2;
            self.prover.try_for_result(subject, nodes, || is_stopped() || is_late());
            self.prover.try_for_result(subject, FREE_NODES, is_stopped);
        }
        let value = self.prover.confirmed(pit, belief);
        if value.result().is_some_and(|result| self.prover.result(subject(result)) == Some(result))
        {
            line.found = value;
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

    use super::*;
    use crate::{
        endgame::{
            Tables,
            layer::{Layer, Origin, Reads},
        },
        format::{Blocks, FileErrorKind, NamedBytes},
        game::{Position, Rules},
        search::Clock,
    };

    /// A table's file, and whether it has been written to.
    impl Origin for &'static AtomicBool {
        fn expect(&self, _: Reads, _: &[u8]) {}

        fn change(&self, _: &Blocks) -> Option<FileErrorKind> {
            self.load(Relaxed).then_some(FileErrorKind::Damaged("written to"))
        }

        fn advise(&self, error: FileError) -> FileError {
            error
        }

        fn upgrade_command(&self) -> &str {
            ""
        }
    }

    #[test]
    fn a_search_that_is_done_again_gets_only_the_time_left_on_the_clock() {
        static IS_WRITTEN: AtomicBool = AtomicBool::new(false);
        let (rules, bytes) = (Rules::Abapa, &include_bytes!("../../assets/tables/abapa-09.tb")[..]);
        let layer = Layer::new(NamedBytes::new("table", bytes), rules, 9).unwrap();
        let (mut engine, mut tables) = (Engine::light().unwrap(), Tables::smallest(rules));
        tables.push(layer.mapped_from(&IS_WRITTEN));
        engine.set_tables(tables);

        let (time, mut clocks) = (Duration::from_millis(5), Vec::new());
        let clock = Clock { time, increment: Duration::ZERO };
        let limits = Limits { south_clock: Some(clock), ..Limits::default() };
        let game = Game::new(Position::start(rules));
        engine.with_sound_tables(&game, &limits, engine.options, &Control::new(), |search, _| {
            clocks.push(search.limits.south_clock.unwrap().time);
            IS_WRITTEN.store(true, Relaxed);
            std::thread::sleep(time);
            Vec::new()
        });
        assert_eq!(clocks, [time, Duration::ZERO]);
    }
}
