//! A review as one web page. It runs the board's own modules, and since it has no engine, it is
//! given every move that it can show.
#![cfg(feature = "cli")]

use std::collections::BTreeMap;

use include_dir::{Dir, include_dir};
use serde_json::json;

use super::{
    review::ShownReview,
    scene::{Step, every_pit, refusal},
    tree::Tree,
};
use crate::{
    analysis::Review,
    control::Control,
    engine::Engine,
    game::{Game, Move},
    notation::{Record, joined},
};

/// The board's files.
pub(crate) static APP: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/web/app");

const STYLE_SHEETS: [&str; 4] =
    ["styles/base.css", "styles/layout.css", "styles/board.css", "styles/cards.css"];
/// The module that page.html starts.
const FIRST_MODULE: &str = "page/page.js";
/// Of the line of each move but the best, to keep the page small.
const SIDE_LINE_PLIES: usize = 4;

/// The page's HTML, which needs no other file.
pub(crate) fn review_page(engine: &mut Engine, review: &Review, control: &Control) -> String {
    let data = page_data(review.record(), &ShownReview::new(engine, review, control));
    // The data goes in last, so that nothing in a user's text is taken for a placeholder.
    source("page/page.html")
        .replace("/* styles */", &STYLE_SHEETS.map(source).concat())
        .replace("/* language */", source("language-choice.js"))
        .replace("\"the languages\"", &inside_script(&languages()))
        .replace("\"the import map\"", &inside_script(&json!({ "imports": module_urls() })))
        .replace("\"the data\"", &inside_script(&data))
}

/// Each language's messages, under its code.
fn languages() -> serde_json::Value {
    let files = APP.get_dir("languages").into_iter().flat_map(Dir::files);
    let language = |file: &include_dir::File<'_>| {
        let messages: serde_json::Value = serde_json::from_slice(file.contents()).ok()?;
        Some((file.path().file_stem()?.to_str()?.to_owned(), messages))
    };
    files.filter_map(language).collect()
}

fn source(path: &str) -> &'static str {
    let text = APP.get_file(path).and_then(|file| file.contents_utf8());
    text.unwrap_or_else(|| panic!("web/app has no {path}"))
}

/// Without a `<`, no name or comment can end the element that holds it.
fn inside_script(json: &serde_json::Value) -> String {
    json.to_string().replace('<', "\\u003c")
}

/// Each module that the page needs, as a `data:` URL under its path. Nothing is relative to such a
/// URL, so the imports are made to name those paths, each of which is a folder and a file.
fn module_urls() -> BTreeMap<String, String> {
    let (mut urls, mut needed) = (BTreeMap::new(), vec![FIRST_MODULE.to_owned()]);
    while let Some(path) = needed.pop() {
        let (folder, _) = path.split_once('/').unwrap_or_default();
        let code = source(&path)
            .replace("from \"../", "from \"")
            .replace("from \"./", &format!("from \"{folder}/"));
        let escaped = code.replace('%', "%25").replace('#', "%23").replace('\n', "%0A");
        if urls.insert(path, format!("data:text/javascript,{escaped}")).is_none() {
            let imports =
                code.lines().filter_map(|line| line.strip_suffix(".js\";")?.split_once(" from \""));
            needed.extend(imports.map(|(_, name)| format!("{name}.js")));
        }
    }
    urls
}

/// What page.js reads.
fn page_data(record: &Record, shown: &ShownReview) -> serde_json::Value {
    let (mut steps, mut refusals) = (Vec::new(), Vec::new());
    for ply in 0..record.main_line().len() {
        let game = record.game().after(ply);
        steps.push(known_steps(record, &game, shown));
        refusals.push(every_pit().map(|chosen| refusal(&game, chosen)).collect::<Vec<_>>());
    }
    let mut tree = Tree::of(record);
    if Tree::check_size(tree.moves()).is_err() {
        tree.drop_variations();
    }
    let known = json!({ "steps": steps, "refusals": refusals });
    json!({ "grown": tree.grow().ok(), "tree": tree, "review": shown, "known": known })
}

/// The steps from a position of the game, each under the moves from there that end in it.
fn known_steps(record: &Record, game: &Game, shown: &ShownReview) -> BTreeMap<String, Step> {
    let ply = game.moves().len();
    let played = record.game().moves().get(ply).copied();
    let (best, valued) = match shown.plies.get(ply) {
        Some(Some(reviewed)) => (Some(&reviewed.best), &reviewed.moves[..]),
        Some(None) => (None, &[][..]),
        None => (shown.next.first(), &shown.next[..]),
    };
    let mut lines: Vec<Vec<Move>> = game.legal_moves().chain(played).map(|it| vec![it]).collect();
    lines.extend(best.map(|best| best.valued.pv().to_vec()));
    lines.extend(
        valued.iter().map(|it| it.valued.pv().iter().copied().take(SIDE_LINE_PLIES).collect()),
    );

    let mut steps = BTreeMap::new();
    for line in lines {
        let mut end = game.clone();
        let played = line.iter().map_while(|&chosen| Step::play(&mut end, chosen).ok());
        steps.extend((1..).zip(played).map(|(plies, step)| (joined(&line[..plies]), step)));
    }
    steps
}
