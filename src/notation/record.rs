//! A game with its tags, comments and variations, whatever the file format.

use std::{iter, ops::Index};

use super::{
    annotation::Annotation,
    tags::{MOVE_NUMBER, RecordedResult, Tags},
};
use crate::game::{Ending, Game, IllegalMove, Move, Position, Side};

/// Names a node of one [`Record`], for as long as that record or a clone of it lives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct NodeId(usize);

/// A position in a record's tree, with the move that led to it.
#[derive(Clone, Debug)]
pub struct Node {
    /// The parent, and the move from there.
    origin: Option<(NodeId, Move)>,
    position: Position,
    children: Vec<NodeId>,
    annotation: Annotation,
}

impl Node {
    fn new(origin: Option<(NodeId, Move)>, position: Position) -> Self {
        Self { origin, position, children: Vec::new(), annotation: Annotation::default() }
    }

    /// The node before this one. The root has none.
    pub fn parent(&self) -> Option<NodeId> {
        self.origin.map(|(parent, _)| parent)
    }

    /// The move that led here. The root has none.
    pub fn last_move(&self) -> Option<Move> {
        self.origin.map(|(_, chosen)| chosen)
    }

    /// The position after the move.
    pub const fn position(&self) -> Position {
        self.position
    }

    /// The first child continues the line, and each of the others begins a variation.
    pub fn children(&self) -> &[NodeId] {
        &self.children
    }

    /// What is said of the move.
    pub const fn annotation(&self) -> &Annotation {
        &self.annotation
    }
}

/// What a game file holds: tags, and a tree of moves with their marks and comments.
///
/// Indexing a record with a [`NodeId`] gives the [`Node`]. The main line runs from the root through
/// each first child. Moves may go on past the game's end, as in records from elsewhere.
///
/// ```
/// use bonduc::{Game, Mark, Move, Position, Record, Rules};
///
/// let [f, d, reply] = ['F', 'D', 'b'].map(|letter| Move::from_letter(letter).unwrap());
/// let mut record = Record::new(Game::new(Position::start(Rules::Abapa)));
/// record.tags_mut().set("South", "Ama");
/// let main = record.play(record.root(), f)?;
/// record.play(main, reply)?;
/// let other = record.play(record.root(), d)?;
/// record.annotation_mut(other).marks.extend(Mark::from_symbol("?!"));
/// record.annotation_mut(other).comment = "Too slow".to_owned();
///
/// assert_eq!(record[record.root()].children(), [main, other]);
/// assert!(record.to_ogn().ends_with("1. F ( 1. D?! { Too slow } ) 1... b *\n"));
/// record.promote(other);
/// assert_eq!(record.to_moves(), "D");
/// # Ok::<(), bonduc::IllegalMove>(())
/// ```
///
/// # Panics
///
/// Whatever takes a [`NodeId`] may panic if that is another record's.
#[derive(Clone, Debug)]
pub struct Record {
    pub(crate) tags: Tags,
    /// The root comes first. Removed nodes stay, cut off from the tree, so that no id changes.
    nodes: Vec<Node>,
    /// The main line, as nodes and as a game. Both follow from `nodes`.
    main_line: Vec<NodeId>,
    game: Game,
}

impl Record {
    /// A record with `game` as its main line, and nothing else.
    pub fn new(game: Game) -> Self {
        let mut nodes = vec![Node::new(None, game.start())];
        for (ply, (&chosen, &after)) in game.moves().iter().zip(&game.positions()[1..]).enumerate()
        {
            nodes[ply].children.push(NodeId(ply + 1));
            nodes.push(Node::new(Some((NodeId(ply), chosen)), after));
        }
        let main_line = (0..nodes.len()).map(NodeId).collect();
        Self { tags: Tags::default(), nodes, main_line, game }
    }

    /// The tags.
    pub const fn tags(&self) -> &Tags {
        &self.tags
    }

    /// The tags, to change them.
    pub const fn tags_mut(&mut self) -> &mut Tags {
        &mut self.tags
    }

    /// The main line as a game.
    pub const fn game(&self) -> &Game {
        &self.game
    }

    /// The number that players give the move with this index. A record may begin at any number.
    pub fn move_number(&self, ply: usize) -> usize {
        let first = self.tags.get(MOVE_NUMBER).and_then(|number| number.parse::<u16>().ok());
        self.game.move_number(ply) - 1 + usize::from(first.unwrap_or(1))
    }

    /// The node of the start position. Its comment is on the game as a whole.
    pub const fn root(&self) -> NodeId {
        NodeId(0)
    }

    /// The root, and the node after each move of the main line.
    pub fn main_line(&self) -> &[NodeId] {
        &self.main_line
    }

    /// The game that leads to a node.
    pub fn game_to(&self, node: NodeId) -> Game {
        let moves: Vec<Move> = self.way_back(node).map(|(_, _, chosen)| chosen).collect();
        let mut game = Game::new(self.game.start());
        for &chosen in moves.iter().rev() {
            game.play_on(chosen).expect("a move is checked when it is added");
        }
        game
    }

    /// What is said of a node's move, to change it.
    pub fn annotation_mut(&mut self, node: NodeId) -> &mut Annotation {
        &mut self.nodes[node.0].annotation
    }

    /// The child of `node` that a move leads to. If there is none, it is added after the others.
    pub fn play(&mut self, node: NodeId, chosen: Move) -> Result<NodeId, IllegalMove> {
        let known = self[node].children.iter().find(|&&id| self[id].last_move() == Some(chosen));
        known.copied().map_or_else(|| self.add_child(node, chosen), Ok)
    }

    /// Makes the line through a node the main line.
    pub fn promote(&mut self, node: NodeId) {
        for (child, parent, _) in self.way_back(node).collect::<Vec<_>>() {
            let siblings = &mut self.nodes[parent.0].children;
            let Some(place) = siblings.iter().position(|&id| id == child) else { break };
            siblings[..=place].rotate_right(1);
        }
        self.retrace_main_line();
    }

    /// Removes a node's move and all that follows. The next variation, if any, takes its place.
    pub fn remove(&mut self, node: NodeId) {
        let Some(parent) = self[node].parent() else { return };
        self.nodes[parent.0].children.retain(|&id| id != node);
        self.retrace_main_line();
    }

    /// Adds a child even if another has the same move, so that each variation stays as written.
    pub fn add_child(&mut self, node: NodeId, chosen: Move) -> Result<NodeId, IllegalMove> {
        let (position, child) = (self[node].position.play(chosen)?, NodeId(self.nodes.len()));
        if node == self.last_node() {
            self.game.play_on(chosen)?;
            self.main_line.push(child);
        }
        self.nodes.push(Node::new(Some((node, chosen)), position));
        self.nodes[node.0].children.push(child);
        Ok(child)
    }

    /// Plays a move at the end of the main line, unless it is illegal or the game is over.
    pub(crate) fn push(&mut self, chosen: Move) -> Result<NodeId, IllegalMove> {
        if self.game.outcome().is_some() {
            return Err(IllegalMove::GameOver);
        }
        self.add_child(self.last_node(), chosen)
    }

    /// Ends the main line after so many plies. The variations from there on go too.
    pub(crate) fn truncate(&mut self, plies: usize) {
        self.nodes[self.main_line[plies].0].children.clear();
        self.retrace_main_line();
    }

    pub(crate) fn last_node(&self) -> NodeId {
        self.main_line[self.main_line.len() - 1]
    }

    /// What is said of the main line's move with this index.
    pub(crate) fn annotation_at(&self, ply: usize) -> &Annotation {
        self[self.main_line[ply + 1]].annotation()
    }

    /// `node`, and its first children from there on.
    pub(crate) fn line_from(&self, node: NodeId) -> impl Iterator<Item = NodeId> + Clone {
        iter::successors(Some(node), |&id| self[id].children.first().copied())
    }

    pub(crate) fn into_game(self) -> Game {
        self.game
    }

    pub(super) fn set_first_move_number(&mut self, number: usize) {
        match number {
            1 => drop(self.tags.take(MOVE_NUMBER)),
            _ => self.tags.set(MOVE_NUMBER, number),
        }
    }

    /// The seeds that a node's move captured. The root has no move.
    pub(super) fn captured_by(&self, node: NodeId) -> Option<u8> {
        let before = self[self[node].parent()?].position;
        Some(self[node].position.board().captured_since(before.board()))
    }

    pub(super) fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// Whether both have the same moves, marks and comments, whatever their tags.
    pub(super) fn has_same_tree(&self, other: &Self) -> bool {
        let mut pairs = vec![(self.root(), other.root())];
        while let Some((own, others)) = pairs.pop() {
            let (a, b) = (&self[own], &other[others]);
            let outline = |node: &Node| (node.last_move(), node.position, node.children.len());
            if outline(a) != outline(b) || a.annotation != b.annotation {
                return false;
            }
            pairs.extend(a.children.iter().copied().zip(b.children.iter().copied()));
        }
        true
    }

    /// From `node` up to the root: each node, its parent, and the move between them.
    fn way_back(&self, node: NodeId) -> impl Iterator<Item = (NodeId, NodeId, Move)> {
        iter::successors(Some(node), |&id| self[id].parent())
            .filter_map(|id| self[id].origin.map(|(parent, chosen)| (id, parent, chosen)))
    }

    fn retrace_main_line(&mut self) {
        self.main_line = self.line_from(self.root()).collect();
        self.game = self.game_to(self.last_node());
    }
}

impl Index<NodeId> for Record {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node.0]
    }
}

impl PartialEq for Record {
    fn eq(&self, other: &Self) -> bool {
        self.tags == other.tags && self.has_same_tree(other)
    }
}

impl Eq for Record {}

/// The result that a record states, beside the one that our rules give.
impl Record {
    pub(crate) fn recorded_result(&self) -> Option<RecordedResult> {
        RecordedResult::of(&self.tags)
    }

    /// Who won, as recorded or else by the rules. `Some(None)` is a draw, and `None` no result.
    pub(crate) fn winner(&self) -> Option<Option<Side>> {
        match self.recorded_result() {
            Some(recorded) => Some(recorded.winner),
            None if self.tags.is_double_forfeit("Result") => None,
            None => self.game.first_end().map(|(_, outcome)| outcome.winner()),
        }
    }

    /// If our rules end the game with another result than the recorded one: both, and why.
    pub(crate) fn dispute(&self) -> Option<String> {
        let (game, recorded) = (self.game(), self.recorded_result()?);
        let (plies, ours) = game.first_end().filter(|&(_, ours)| !recorded.agrees_with(ours))?;
        let end = game.positions()[plies];
        let with_rows = Side::ALL.map(|side| f64::from(end.store(side) + end.row(side).seeds()));
        let starved = Side::ALL.into_iter().find(|&side| end.row(side).is_empty());
        let went_on = plies < game.moves().len();
        let why = match (ours.ending(), starved) {
            (Ending::Repetition, Some(side)) if went_on => &format!(
                "the board recurred while {side}'s row was empty, and some sites, such as \
                 PlayStrategy, play on there"
            ),
            (Ending::Repetition, _) if went_on => "play went on after the board first recurred",
            _ if went_on => "play went on after a store had passed 24",
            _ if recorded.score == Some(with_rows) => {
                "the record adds each row to its store, where our rules do not"
            }
            _ => {
                "the moves do not give the recorded result, so it is wrong or was decided off the board"
            }
        };
        let ending = ours.ending().cause();
        Some(format!(
            "the record gives {recorded}, but by our rules the game ended {ours} by {ending} after \
             move {plies}: {why}"
        ))
    }
}

/// If moves follow the game's end: the index of the first, and a remark on it.
pub(crate) fn played_on(game: &Game) -> Option<(usize, String)> {
    let (plies, outcome) = game.first_end().filter(|&(plies, _)| plies < game.moves().len())?;
    let ending = outcome.ending().cause();
    Some((
        plies,
        format!("play goes on, though the game ended {outcome} by {ending} after move {plies}"),
    ))
}
