//! What a game's tags mean, under whichever names they come.

use super::{error::Cause, setup::Setup};
use crate::{
    game::{Position, Rules},
    notation::{
        result::{NO_WINNER, scores, winner},
        tags::Tags,
        text::quoted,
    },
};

/// Those that mean something here, and so are recognised in any case.
const KNOWN_TAGS: [&str; 7] = ["FEN", "Variant", "Result", "South", "North", "P1", "P2"];

pub(super) fn canonical_name(name: &str) -> &str {
    KNOWN_TAGS.into_iter().find(|known| known.eq_ignore_ascii_case(name)).unwrap_or(name)
}

/// The rules that a `Variant` tag names, if any. It is an error if it names another game.
pub(super) fn named_rules(variant: &str) -> Result<Option<Rules>, Cause> {
    match variant.trim().to_lowercase().as_str() {
        "" | "?" | "from position" => Ok(None),
        "oware" | "abapa" | "oware abapa" => Ok(Some(Rules::Abapa)),
        "awari" => Ok(Some(Rules::Awari)),
        _ => Err(Cause::Foreign(quoted(variant))),
    }
}

/// Takes out the tags for the rules and the start. A position in the text overrides `FEN`.
pub(super) fn take_start(
    tags: &mut Tags,
    in_text: Option<Setup>,
    default: Rules,
) -> Result<Position, Cause> {
    let rules = named_rules(&tags.take("Variant").unwrap_or_default())?.unwrap_or(default);
    tags.take("SetUp");
    let tagged = tags.take("FEN").map(|text| match Setup::read(&text, rules)? {
        (setup, "") => Ok(setup),
        (_, rest) => Err(Cause::Tag(quoted(&format!("FEN … {rest}")))),
    });
    let setup = in_text.or(tagged.transpose()?);
    Ok(setup.map_or(Position::start(rules), |setup| setup.position.with_rules(rules)))
}

/// Gives the tags OGN's names, and fills in those that the text says outside them. Returns whether
/// something had to be left out because its tag was taken.
pub(super) fn finish(tags: &mut Tags, title: &str, closing_result: Option<&str>) -> bool {
    let (south, north) = (tags.take("P1"), tags.take("P2"));
    let title = Some(title).filter(|title| !title.is_empty());
    let mut is_lossy = false;
    for (name, value) in
        [("South", south.as_deref()), ("North", north.as_deref()), ("Event", title)]
    {
        match (tags.known(name), value) {
            (None, Some(value)) => tags.set(name, value),
            (Some(old), Some(value)) => is_lossy |= old != value,
            (_, None) => {}
        }
    }
    // OGN's result is a score in seeds, and one that is missing follows from the moves.
    let stated = [tags.known("Result").map(str::to_owned), closing_result.map(str::to_owned)];
    let mut score = None;
    for result in stated.into_iter().flatten().filter(|result| result != "*").rev() {
        match scores(&result).filter(|[south, north]| south + north == 1.0).map(winner) {
            Some(Some(side)) => tags.set("Winner", side),
            Some(None) => tags.set("Winner", NO_WINNER),
            None => score = Some(result),
        }
    }
    match score.or_else(|| tags.get("Winner").is_some().then(|| tags.take("Score")).flatten()) {
        Some(score) => tags.set("Result", score),
        None => drop(tags.take("Result")),
    }
    is_lossy
}

/// A remark, if the `Result` tag and the result after the moves can't both be true.
pub(super) fn disagreement(tags: &Tags, closing: &str) -> Option<String> {
    let tagged = tags.get("Result")?;
    let (said, ended) = (scores(tagged)?, scores(closing)?);
    let is_in_seeds = |[south, north]: [f64; 2]| south + north > 1.0;
    let agree = if is_in_seeds(said) && is_in_seeds(ended) {
        said == ended
    } else {
        winner(said) == winner(ended)
    };
    let tagged = quoted(tagged);
    (!agree).then(|| format!("the Result tag says {tagged}, but the moves end with {closing}"))
}
