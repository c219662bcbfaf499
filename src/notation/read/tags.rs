//! What a game's tags mean, under whichever names they come.

use super::{Fault, Setup, draft::Draft};
use crate::{
    game::{Position, Rules, Side},
    notation::{Tags, quoted},
};

/// Takes out the tags that a game holds by itself.
pub(super) fn take_start(draft: &mut Draft<'_>, default: Rules) -> Result<Position, Fault> {
    let variant = draft.tags.take("Variant").unwrap_or_default();
    let rules = match variant.trim().to_lowercase().as_str() {
        "" | "?" | "from position" => default,
        "oware" | "abapa" | "oware abapa" => Rules::Abapa,
        "awari" => Rules::Awari,
        _ => return Err(Fault::Variant(quoted(&variant))),
    };
    draft.tags.take("SetUp");
    let tagged = draft.tags.take("FEN").map(|text| match Setup::read(&text, rules)? {
        (setup, "") => Ok(setup),
        (_, rest) => Err(Fault::Tag(quoted(&format!("FEN … {rest}")))),
    });
    let setup = draft.start.or(tagged.transpose()?);
    Ok(setup.map_or(Position::start(rules), |setup| setup.position.with_rules(rules)))
}

/// The tags under OGN's names, with what the text says outside them.
pub(super) fn finished_tags(draft: &mut Draft<'_>) -> Tags {
    let mut tags = std::mem::take(&mut draft.tags);
    let title = draft.titles.iter().map(|(_, title)| *title).collect::<Vec<_>>().join(" ");
    let title = Some(title).filter(|title| !title.is_empty());
    let preface = Some(std::mem::take(&mut draft.preface.comment)).filter(|text| !text.is_empty());
    let result = draft.result.map(|result| result.replace('–', "-"));
    let (south, north) = (tags.take("P1"), tags.take("P2"));
    for (name, value) in [("South", south), ("North", north), ("Event", title), ("Result", result)]
    {
        if let Some(value) = value.filter(|_| matches!(tags.get(name), None | Some("?" | "*"))) {
            tags.set(name, value);
        }
    }
    if let Some(preface) = preface {
        tags.set("Comment", [tags.get("Comment").unwrap_or(""), &preface].join(" ").trim());
    }
    // OGN's result is a score in seeds, and one that is missing follows from the moves.
    if tags.get("Result") == Some("*") {
        tags.take("Result");
    }
    let winner = match tags.get("Result") {
        Some("1-0") => Some(Side::South.to_string()),
        Some("0-1") => Some(Side::North.to_string()),
        Some("1/2-1/2" | "½-½") => Some("-".to_owned()),
        _ => None,
    };
    if let Some(score) = winner.as_ref().and_then(|_| tags.take("Score")) {
        tags.set("Result", score);
    } else if let Some(winner) = winner {
        tags.take("Result");
        tags.set("Winner", winner);
    }
    tags
}

/// A remark, if the `Result` tag and the result after the moves can't both be true.
pub(super) fn disagreement(draft: &Draft<'_>) -> Option<String> {
    let (tagged, closing) = (draft.tags.get("Result")?, draft.result?);
    let (said, ended) = (scores(tagged)?, scores(closing)?);
    let is_in_seeds = |[south, north]: [f32; 2]| south + north > 1.0;
    let winner = |[south, north]: [f32; 2]| south.partial_cmp(&north);
    let agree = if is_in_seeds(said) && is_in_seeds(ended) {
        said == ended
    } else {
        winner(said) == winner(ended)
    };
    let tagged = quoted(tagged);
    (!agree).then(|| format!("the Result tag says {tagged}, but the moves end with {closing}"))
}

fn scores(result: &str) -> Option<[f32; 2]> {
    let score =
        |text: &str| if matches!(text, "1/2" | "½") { Some(0.5) } else { text.parse().ok() };
    let (south, north) = result.split_once(['-', '–'])?;
    Some([score(south)?, score(north)?])
}
