//! A review as one web page. It runs the board's own modules, and since it has no engine, it is
//! given every move that it can show.

use std::collections::BTreeMap;

use serde_json::json;

use super::{
    review::ShownPly,
    scene::{Step, every_pit, refusal},
    tree::Tree,
};
use crate::{
    analysis::Review,
    control::Control,
    engine::Engine,
    game::Game,
    notation::{Record, parse_moves},
};

macro_rules! sources {
    ($($path:literal)*) => { [$(include_str!(concat!("../../web/app/", $path))),*] };
}

const TEMPLATE: &str = include_str!("../../web/app/page/page.html");
const STYLES: &[&str] =
    &sources!("styles/base.css" "styles/layout.css" "styles/board.css" "styles/cards.css");
/// Each after those that it imports. They share one scope, so their names must differ.
const MODULES: &[&str] = &sources!(
    "core/core.js" "state/study.js" "ui/dom.js" "ui/icons.js"
    "board/shapes.js" "board/wood.js" "board/seeds.js" "board/board.js"
    "ui/words.js" "ui/parts.js" "ui/values.js" "ui/key.js" "ui/move-list.js" "ui/graph.js"
    "ui/route.js" "ui/stage.js" "ui/shell.js"
    "screens/walk.js" "screens/reviewed.js" "screens/attempt.js" "screens/retry.js"
    "page/frozen.js" "page/page.js"
);
/// Of the line of each move but the best, to keep the page small.
const SIDE_LINE_PLIES: usize = 4;

impl Engine {
    pub(crate) fn review_page(&mut self, review: &Review, control: &Control) -> String {
        let (shown, record) = (self.show_review(review, control), review.record());
        let positions = (0..record.main_line().len()).map(|ply| record.game().after(ply));
        let (mut steps, mut refusals) = (Vec::new(), Vec::new());
        for (ply, game) in positions.enumerate() {
            steps.push(known_steps(record, &game, shown.plies.get(ply).and_then(Option::as_ref)));
            refusals.push(every_pit().map(|chosen| refusal(&game, chosen)).collect::<Vec<_>>());
        }
        let mut tree = Tree::of(record);
        if Tree::check_size(tree.moves()).is_err() {
            tree.drop_variations();
        }
        let known = json!({ "steps": steps, "refusals": refusals });
        let data =
            json!({ "grown": tree.grow().ok(), "tree": tree, "review": shown, "known": known });

        let script: String = MODULES.iter().flat_map(|module| without_imports(module)).collect();
        let page = TEMPLATE.replace("/* style */", &STYLES.concat());
        let (head, tail) =
            page.split_once("\"the data\"").expect("the template has a place for it");
        // Without a `<`, no name or comment can end the element that holds the data.
        let data = data.to_string().replace('<', "\\u003c");
        [head, &data, &tail.replace("/* script */", &script)].concat()
    }
}

/// The steps from a position of the game, each under the moves from there that end in it.
fn known_steps(record: &Record, game: &Game, shown: Option<&ShownPly>) -> BTreeMap<String, Step> {
    let played = record.game().moves().get(game.moves().len()).copied();
    let mut lines: Vec<String> = game.legal_moves().chain(played).map(|m| m.to_string()).collect();
    if let Some(ShownPly { best, moves, .. }) = shown {
        lines.push(best.line.clone());
        lines
            .extend(moves.iter().map(|valued| valued.line.chars().take(SIDE_LINE_PLIES).collect()));
    }
    let mut steps = BTreeMap::new();
    for line in lines {
        let mut end = game.clone();
        let moves = parse_moves(&line).unwrap_or_default().into_iter();
        let played = moves.map_while(|chosen| Step::play(&mut end, chosen).ok());
        steps.extend((1..).zip(played).map(|(plies, step)| (line[..plies].to_owned(), step)));
    }
    steps
}

/// The lines of a module, but for its `import` statements.
fn without_imports(module: &str) -> impl Iterator<Item = &str> {
    let mut is_in_import = false;
    module.split_inclusive('\n').filter(move |line| {
        let is_import = is_in_import || line.starts_with("import ");
        is_in_import = is_import && !line.trim_end().ends_with(';');
        !is_import
    })
}
