//! Best play from a move whose value is known.
//!
//! Each side has a proof that it keeps the value, and follows it from move to move. It needs a new
//! one only after a capture, or where the old one took the tables' word.

use super::{Root, choice::Candidate, meter::Meter, region::Region, shortcut::shortcut};
use crate::{
    endgame::Tables,
    game::{Lead, Move, Pit},
};

/// The work on a move's proof before the line tries a shortcut.
const PATIENCE_NODES: u64 = 256;

/// How one side keeps the value.
struct Strategy<'a> {
    /// A region that proved the value at the root, for as long as play stays within that proof.
    inherited: Option<&'a Region>,
    own: Option<Region>,
}

/// `first` is worth `lead` from the pits, and the line ends in that unless it is stopped. `proofs`
/// are the regions of the mover's and the opponent's bound, if there are any.
pub(super) fn best_line(
    root: &Root,
    first: Pit,
    mut lead: Lead,
    proofs: [Option<&Region>; 2],
    meter: &mut Meter,
) -> Vec<Move> {
    let (mut root, mut line, mut next) = (root.clone(), Vec::new(), vec![first]);
    let mut strategies = proofs.map(|inherited| Strategy { inherited, own: None });
    while !next.is_empty() {
        for pit in next {
            line.push(Move::new(root.board.mover(), pit));
            let before = root.board;
            root.play(pit);
            lead = Lead::of(root.board.captured_since(before)) - lead;
        }
        if meter.spend(1) {
            break;
        }
        strategies.iter_mut().for_each(|strategy| strategy.follow(&root, meter.tables));
        let strategy = &mut strategies[line.len() % 2];
        next = match strategy.keeping_move(&root, lead, PATIENCE_NODES, meter) {
            Some(pit) => vec![pit],
            None if root.moves().is_empty() => Vec::new(),
            None => shortcut(&root, lead, meter).unwrap_or_else(|| {
                Vec::from_iter(strategy.keeping_move(&root, lead, u64::MAX, meter))
            }),
        };
    }
    line
}

impl Strategy<'_> {
    fn follow(&mut self, root: &Root, tables: &Tables) {
        self.inherited.take_if(|region| !region.has_proof_from(root.board));
        self.own.take_if(|region| !region.move_to(root.board, tables));
    }

    fn keeping_move(
        &mut self,
        root: &Root,
        lead: Lead,
        most_nodes: u64,
        meter: &mut Meter,
    ) -> Option<Pit> {
        let mut moves = root.moves();
        if moves.len() <= 1 {
            return moves.next();
        }
        let candidates: Vec<_> = moves.map(|pit| Candidate::new(root, pit, meter)).collect();
        let at_once = candidates.iter().filter(|candidate| candidate.proven.low == lead);
        let at_once = at_once.min_by_key(|candidate| candidate.rank()).map(|best| best.pit);
        let known = || self.inherited.or(self.own.as_ref())?.proven_move(root.board);
        at_once.or_else(known).or_else(|| {
            let open = candidates.iter().filter(|candidate| !candidate.proven.is_exact());
            let open: Vec<_> = open.map(|candidate| candidate.pit).collect();
            let region = self.own.get_or_insert_with(|| Region::new(root, lead, meter));
            region.find_winning_move(root, &open, most_nodes, meter)
        })
    }
}
