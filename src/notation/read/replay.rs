//! Plays a draft's moves, and makes a record of it.

use std::{cmp::Reverse, mem};

use super::{
    error::{Kind, Note, ReadError, not_a_move},
    grammar::{Draft, Remarks, Written},
    leniency,
    options::{Expected, MAX_PLIES, MAX_TREE_PLIES, ReadOptions},
    token::Spelling,
};
use crate::{
    game::{Game, Move, Position, Side},
    notation::{
        annotation::{Annotation, PLAYED_ON, one_line, unescape},
        moves::{LineError, Numbering, Square, joined},
        position::Setup,
        record::{NodeId, Record, played_on},
        tags::{MOVE_NUMBER, named_rules},
        text::quoted,
    },
};

/// A game that was read from a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ReadGame {
    /// The game.
    pub record: Record,
    /// The line of the file on which it begins, counted from 1.
    pub line: usize,
    /// What was odd in it.
    pub notes: Vec<Note>,
    /// Whether its text says something that the record doesn't, such as a `#` remark.
    pub(crate) drops_text: bool,
    /// If only pits were given: the seeds put in South's and North's stores to make up 48.
    pub(crate) made_up: [u8; 2],
}

/// The games of a file's draft: one, unless its moves turn out to be a list of games.
pub(super) fn games(mut draft: Draft, options: ReadOptions) -> Vec<Result<ReadGame, ReadError>> {
    draft.take_move_numbers();
    let Some(lengths) = split_list(&mut draft, options) else { return vec![game(draft, options)] };
    // A title goes with the first game, and a result with the last.
    let mut moves = mem::take(&mut draft.moves).into_iter();
    let mut results = mem::take(&mut draft.results);
    let games = lengths.into_iter().map(|length| {
        let mut own = mem::take(&mut draft);
        own.moves = moves.by_ref().take(length).collect();
        if own.first_line == 0 {
            own.first_line = own.moves[0].line;
        }
        if moves.len() == 0 {
            own.results = mem::take(&mut results);
        }
        // A line that begins with North's move is likelier the rest of a game than a new one.
        own.setup = Some(Position::start(options.rules).into());
        game(own, options)
    });
    games.collect()
}

/// Bare moves that are not one legal game may be a list, with a game in each paragraph or on each
/// line. If so, this gives the plies of each game.
fn split_list(draft: &mut Draft, options: ReadOptions) -> Option<Vec<usize>> {
    let moves = &draft.moves;
    if !draft.is_bare() || moves.first()?.line == moves.last()?.line {
        return None;
    }
    let start = Position::start(options.rules);
    let legal_plies = |piece| interpret(start, piece, options.numbering).game.moves().len();
    let measure = |piece| (<[Written]>::len(piece), legal_plies(piece));
    let lines: Vec<_> = moves.chunk_by(|a, b| a.line == b.line).map(measure).collect();
    let are_games = |pieces: &[(usize, usize)], least| {
        pieces.iter().all(|&(plies, legal)| legal == plies && plies >= least)
    };
    if !draft.continues_list && legal_plies(moves) == moves.len() {
        let second = lines[0].0;
        let text =
            format!("move {} could begin a new game too; if so, put * before it", second + 1);
        let note = Note::at(moves[second].line, text);
        draft.notes.extend(are_games(&lines, leniency::CONVINCING_PLIES).then_some(note));
        return None;
    }
    let paragraphs: Vec<_> = moves.chunk_by(|_, b| !b.opens_paragraph).map(measure).collect();
    let evidence = |pieces: &[(usize, usize)]| leniency::evidence_of_list(pieces.iter().copied());
    let pieces = match [evidence(&paragraphs), evidence(&lines)] {
        [None, None] => return None,
        [Some(_), _] if are_games(&paragraphs, 0) => paragraphs,
        [for_paragraphs, for_lines] if for_paragraphs >= for_lines => paragraphs,
        _ => lines,
    };
    if !draft.continues_list {
        let text = "the moves are not one game, and are read as several";
        draft.notes.push(Note::at(moves[pieces[0].0].line, text));
    }
    Some(pieces.into_iter().map(|(plies, _)| plies).collect())
}

/// Plays a draft that is one game.
pub(super) fn game(mut draft: Draft, options: ReadOptions) -> Result<ReadGame, ReadError> {
    let setup = take_setup(&mut draft, options)?;
    let Draft { first_line: line, mut tags, mut notes, mut moves, title, results, .. } = draft;
    check_order(&moves)?;
    let Reading { mut game, convention, error } =
        interpret(setup.position, &moves, options.numbering);
    error.map_or(Ok(()), Err)?;
    if let (None, Some(found)) = (options.numbering, convention.numbering)
        && found != Numbering::ZeroToEleven
    {
        notes.push(Note::at(moves[0].line, format!("the pits count {}", found.in_words())));
    }

    // We write what stands before the first move as the tag `Comment`.
    let mut preface = Remarks::default();
    preface.annotation.comment = one_line(&tags.take("Comment").unwrap_or_default());
    preface.absorb(draft.preface);
    let left_out = tags.normalise(&title, &results);
    let mut drops_text = draft.drops_text || !left_out.is_empty();
    notes.extend(left_out.into_iter().map(|text| Note::at(line, text)));

    let mut remarks = vec![preface];
    remarks.extend(moves.iter_mut().map(|written| mem::take(&mut written.remarks)));
    restore_moves_past_the_end(&mut game, &mut remarks);
    let mut record = Record::new(game);
    record.tags = tags;
    if let Some(first) = first_move_number(record.game(), &moves).or(setup.move_number) {
        record.set_first_move_number(first);
    }
    for (plies, remarks) in remarks.into_iter().enumerate() {
        let node = record.main_line()[plies];
        annotate(&mut record, node, plies.saturating_sub(1), remarks, convention);
    }
    if record.node_count() > MAX_TREE_PLIES + 1 {
        let message =
            format!("there are more than {MAX_TREE_PLIES} moves in a game and its variations");
        return Err(ReadError::at(line, message));
    }

    let misnumbered = misnumbered_move(&record, &moves);
    drops_text |= misnumbered.is_some();
    notes.extend(misnumbered);
    notes.extend(miscounted_capture(record.game(), &moves));
    if options.expected == Expected::File
        && let Some((ply, text)) = note_on_ending(&record)
    {
        notes.push(Note::at(moves.get(ply).or(moves.last()).map_or(line, |it| it.line), text));
    }
    Ok(ReadGame { record, line, notes, drops_text, made_up: setup.made_up })
}

/// Takes out the tags for the rules and the start, and finds the position before the first move.
fn take_setup(draft: &mut Draft, options: ReadOptions) -> Result<Setup, ReadError> {
    let line = draft.first_line;
    let variant = draft.tags.take("Variant").unwrap_or_default();
    // Whatever else is wrong with another game's record is not ours to judge.
    let rules = named_rules(&variant, options.rules).ok_or_else(|| {
        let message = format!("the variant is {}, not Oware Abapa or Awari", quoted(&variant));
        ReadError::at(line, message).of_kind(Kind::Foreign)
    })?;
    draft.error.take().map_or(Ok(()), Err)?;
    let mut given = draft.setup.map(|it| Setup { position: it.position.with_rules(rules), ..it });
    if let Expected::MovesFrom(position) = options.expected {
        given = Some(position.into());
    }
    if let Some(text) = draft.tags.known("FEN") {
        let read = Setup::read(leniency::without_label(text), rules);
        let (tagged, rest) = read.map_err(|error| ReadError::at(line, error))?;
        if !rest.trim().is_empty() {
            return Err(ReadError::at(line, format!("{} follows the FEN", quoted(rest.trim()))));
        }
        if given.get_or_insert(tagged).position != tagged.position {
            return Err(ReadError::at(line, "the position after the tags is not that of FEN"));
        }
    }
    draft.tags.take("FEN");
    draft.tags.take("SetUp");

    let first = draft.moves.first().and_then(|written| written.number);
    let is_norths = first.is_some_and(|number| number.is_norths);
    if let Some(setup) = given {
        if is_norths && setup.position.mover() == Side::South {
            let message = "the first move is numbered as North's, but it is South's turn";
            return Err(ReadError::at(draft.moves[0].line, message));
        }
        return Ok(setup);
    }
    if let Some(late) = first.filter(|it| it.value > 1 && draft.tags.get(MOVE_NUMBER).is_none()) {
        let message =
            format!("a game begins at move {}, with no position to start from", late.value);
        return Err(ReadError::at(line, message));
    }
    let is_guessed = !is_norths
        && options.expected == Expected::File
        && leniency::north_begins(spellings(&draft.moves));
    if is_guessed {
        draft.notes.push(Note::at(draft.moves[0].line, "North is taken to have begun"));
    }
    let mover = if is_norths || is_guessed { Side::North } else { Side::South };
    Ok(Setup::level(Position::start(rules).pits(), mover, rules))
}

/// Refuses moves whose numbers are all there but out of order, as on a sheet with two columns.
/// Played as they stand, they could be another legal game.
fn check_order(moves: &[Written]) -> Result<(), ReadError> {
    let mut numbers: Vec<_> =
        moves.iter().filter_map(|it| Some((it.number?.value, it.line))).collect();
    numbers.dedup_by_key(|(number, _)| *number);
    let Some(&[(earlier, _), (later, line)]) = numbers.windows(2).find(|two| two[0].0 > two[1].0)
    else {
        return Ok(());
    };
    numbers.sort_unstable();
    if numbers.windows(2).any(|two| two[0].0 + 1 != two[1].0) {
        return Ok(());
    }
    let advice = "write the moves in their order, in one column";
    Err(ReadError::at(line, format!("the number {later} comes after {earlier}: {advice}")))
}

fn spellings(moves: &[Written]) -> impl Iterator<Item = Spelling> {
    moves.iter().filter_map(|written| written.spelling.as_ref().ok().copied())
}

/// How a game's moves are to be understood. Its variations are understood likewise.
#[derive(Clone, Copy, Debug, Default)]
struct Convention {
    ignores_case: bool,
    numbering: Option<Numbering>,
}

/// One way to understand moves: the game as far as it is legal, and what is wrong with the rest.
struct Reading {
    game: Game,
    convention: Convention,
    error: Option<ReadError>,
}

/// Plays the moves in the one way in which they are legal. `numbering` rules out the others.
fn interpret(start: Position, moves: &[Written], numbering: Option<Numbering>) -> Reading {
    let ignores_case = leniency::ignores_case(spellings(moves), start.mover());
    let read = |numbering| play(start, moves, Convention { ignores_case, numbering });
    if numbering.is_some() || moves.first().and_then(Written::bare_number).is_none() {
        return read(numbering);
    }
    let mut readings = Numbering::ALL.map(|numbering| (numbering, read(Some(numbering))));
    readings.sort_by_key(|(_, reading)| Reverse(reading.game.moves().len()));
    let mut legal: Vec<&(Numbering, Reading)> = Vec::new();
    for entry @ (_, reading) in &readings {
        // A lone first move reads alike in two numberings.
        if reading.error.is_none() && legal.iter().all(|(_, other)| other.game != reading.game) {
            legal.push(entry);
        }
    }
    let numberings: Vec<_> = legal.iter().map(|(numbering, _)| *numbering).collect();
    let games: Vec<_> = legal.iter().map(|(by, reading)| describe(*by, &reading.game)).collect();
    let [(_, mut furthest), ..] = readings;
    if games.len() > 1 {
        let message =
            format!("the numbers can be read in more than one way: {}", games.join(" or "));
        furthest.error =
            Some(ReadError::at(moves[0].line, message).of_kind(Kind::Ambiguous(numberings)));
    }
    furthest
}

fn describe(numbering: Numbering, game: &Game) -> String {
    const SHOWN_PLIES: usize = 12;
    let more = if game.moves().len() > SHOWN_PLIES { "..." } else { "" };
    format!("{:.SHOWN_PLIES$}{more} (pits {})", joined(game.moves()), numbering.in_words())
}

/// Plays the moves for as long as the pits allow them, past the game's end too.
fn play(start: Position, moves: &[Written], convention: Convention) -> Reading {
    let mut game = Game::new(start);
    let error = moves.iter().find_map(|written| {
        let played = written.spelling.clone().and_then(|it| play_one(&mut game, it, convention));
        played.err().map(|message| ReadError::at(written.line, message))
    });
    Reading { game, convention, error }
}

fn play_one(game: &mut Game, spelling: Spelling, convention: Convention) -> Result<(), String> {
    let (before, number) = (game.position(), game.moves().len() + 1);
    if number > MAX_PLIES {
        return Err(format!("there are more than {MAX_PLIES} moves in a game"));
    }
    let chosen = match spelling {
        Spelling::Letter(any) if convention.ignores_case => Move::new(before.mover(), any.pit()),
        Spelling::Letter(chosen) | Spelling::Squares(Square(chosen), _) => chosen,
        Spelling::Number(pit) => {
            let named = convention.numbering.and_then(|by| by.pit(pit, before.mover()));
            named.ok_or_else(|| not_a_move(pit))?
        }
    };
    if let Spelling::Squares(from, to) = spelling
        && let last = Square::last_sown(before, chosen)
        && last != to
        && before.play(chosen).is_ok()
    {
        return Err(format!(
            "move {number} is {from}{to}, but the last seed from that pit falls on {last}"
        ));
    }
    game.play_on(chosen).map_err(|reason| {
        let error = LineError::Illegal { number, chosen, reason };
        // The move is named by its letter, so the error must say how its number was read.
        match convention.numbering.filter(|_| matches!(spelling, Spelling::Number(_))) {
            Some(numbering) => format!("{error}, if the pits count {}", numbering.in_words()),
            None => error.to_string(),
        }
    })
}

/// The number of the first move, as the first number in the text gives it.
fn first_move_number(game: &Game, moves: &[Written]) -> Option<usize> {
    let (ply, number) = moves.iter().enumerate().find_map(|(ply, it)| Some((ply, it.number?)))?;
    let is_fragment = game.start().pits() != Position::start(game.start().rules()).pits();
    (number.value + 1).checked_sub(game.move_number(ply)).filter(|_| ply == 0 || is_fragment)
}

/// Takes the moves past the game's end out of the last comment, where OGN keeps them.
fn restore_moves_past_the_end(game: &mut Game, remarks: &mut Vec<Remarks>) -> Option<()> {
    let last = &mut remarks.last_mut()?.annotation;
    let (before, rest) = last.comment.split_once(PLAYED_ON).filter(|_| game.outcome().is_some())?;
    let (text, after) = rest.rsplit_once(']')?;
    let text = text.replace('<', "{").replace('>', "}");
    let (draft, more) = legal_line(&text, game.position(), Convention::default())?;
    if !draft.preface.annotation.is_empty() {
        return None;
    }
    last.comment = one_line(&format!("{before} {after}"));
    remarks.extend(draft.moves.into_iter().map(|written| written.remarks));
    more.moves().iter().try_for_each(|&chosen| game.play_on(chosen)).ok()
}

/// The moves inside brackets, as written and as played, if there are some and all are legal.
fn legal_line(text: &str, start: Position, convention: Convention) -> Option<(Draft, Game)> {
    let draft = Draft::of_text(text, ReadOptions::default().expecting(Expected::Variation)).ok()?;
    let Reading { game, error, .. } = play(start, &draft.moves, convention);
    (error.is_none() && !draft.moves.is_empty()).then_some((draft, game))
}

/// Hangs remarks on a node, whose move has the index `ply`. Brackets become a variation if they hold
/// a legal one, and otherwise a comment. The lexer bounds how deep this recurs.
fn annotate(
    record: &mut Record,
    node: NodeId,
    ply: usize,
    remarks: Remarks,
    convention: Convention,
) {
    let Remarks { annotation, variations } = remarks;
    if !annotation.is_empty() {
        *record.annotation_mut(node) =
            Annotation { comment: unescape(annotation.comment), ..annotation };
    }
    for text in variations {
        let capture = leniency::bracketed_capture(&text);
        if record.node_count() > MAX_TREE_PLIES + 1
            || capture.is_some() && capture == record.captured_by(node)
        {
            continue;
        }
        let line = record[node].parent().filter(|_| capture.is_none()).and_then(|parent| {
            let (draft, game) =
                legal_line(&text[1..text.len() - 1], record[parent].position(), convention)?;
            let fits = |at: usize| {
                number_fits(&draft.moves[at], game.moves()[at], record.move_number(ply + at))
            };
            let first_numbered = draft.moves.iter().position(|written| written.number.is_some());
            first_numbered.is_none_or(fits).then_some((parent, draft, game))
        });
        let Some((mut last, draft, game)) = line else {
            record.annotation_mut(node).add_comment(&unescape(one_line(&text)));
            continue;
        };
        // Otherwise each level of nesting would hold the text once more.
        drop(text);
        for (index, remarks) in draft.into_variation_remarks().enumerate() {
            last = record.add_child(last, game.moves()[index]).expect("the line has been played");
            annotate(record, last, ply + index, remarks, convention);
        }
    }
}

/// Whether the number before a move, if there is one, is `expected` and belongs to its side.
fn number_fits(written: &Written, chosen: Move, expected: usize) -> bool {
    written.number.is_none_or(|number| {
        number.value == expected && (chosen.side() == Side::North || !number.is_norths)
    })
}

fn misnumbered_move(record: &Record, moves: &[Written]) -> Option<Note> {
    let played = record.game().moves();
    let is_odd = |&(ply, written): &(usize, &Written)| {
        let Some(number) = written.number else { return false };
        // Some people number North's moves with one dot too, but then the letter shows the side.
        let shows_north = number.is_norths
            || matches!(written.spelling, Ok(Spelling::Squares(..)))
            || written.spelling == Ok(Spelling::Letter(played[ply]));
        !number_fits(written, played[ply], record.move_number(ply))
            || played[ply].side() == Side::North && ply > 0 && !shows_north
    };
    let (_, written) = moves.iter().enumerate().find(is_odd)?;
    let text = format!("the number {} doesn't fit the moves before it", written.number?.value);
    Some(Note::at(written.line, text))
}

fn miscounted_capture(game: &Game, moves: &[Written]) -> Option<Note> {
    let is_miscounted = |&ply: &usize| {
        let Some(said) = moves[ply].captured else { return false };
        let captured = game.captured_at(ply);
        // On a game's last move, Aualé adds the seeds that are left in the mover's row.
        let share = game.positions()[ply + 1].row(game.moves()[ply].side()).seeds();
        let is_last = || game.after(ply + 1).outcome().is_some();
        said != usize::from(captured) && !(said == usize::from(captured + share) && is_last())
    };
    let ply = (0..moves.len()).find(is_miscounted)?;
    let text =
        format!("move {} captures {} seeds, not what it says", ply + 1, game.captured_at(ply));
    Some(Note::at(moves[ply].line, text))
}

/// A remark, with its ply, if play goes on past the end or our rules give another winner.
fn note_on_ending(record: &Record) -> Option<(usize, String)> {
    let (plies, ours) = record.game().first_end()?;
    let is_other_winner = record.recorded_result().is_some_and(|said| said.winner != ours.winner());
    let dispute = record.dispute().filter(|_| is_other_winner);
    dispute.map(|text| (plies, text)).or_else(|| played_on(record.game()))
}
