//! Iterative deepening of one thread's two searches, in turn.
//!
//! The search for the result chooses the move. It is a poor judge of the final lead, since a side
//! that is losing will gamble any number of seeds on a slim chance. So a second search of each shown
//! move plays for the lead itself.

use super::{
    LeadEffort, params,
    root::{Root, RootMove},
    worker::{Aborted, Objective, Worker},
};
use crate::game::{Pit, ROW_PITS};

#[derive(Clone)]
pub(super) struct Deepening {
    pub root: Root,
    effort: LeadEffort,
    /// By pit.
    leads: [LeadSearch; ROW_PITS],
}

/// The search of one move for its final lead.
#[derive(Clone)]
struct LeadSearch {
    root: Root,
    /// Its last finished iteration.
    found: Option<RootMove>,
    nodes: u64,
}

impl Deepening {
    pub fn new(root: Root, effort: LeadEffort) -> Self {
        Self { root, effort, leads: Pit::ALL.map(LeadSearch::new) }
    }

    /// What the search for the lead has found of a move, if it has been searched.
    pub fn lead_of(&self, pit: Pit) -> Option<&RootMove> {
        self.leads[pit.index()].found.as_ref()
    }

    /// Searches one ply deeper at a time. `carry_on` sees each finished iteration but the last.
    pub fn run(
        &mut self,
        worker: &mut Worker<'_>,
        max_plies: u32,
        mut carry_on: impl FnMut(&mut Worker<'_>, &Self) -> bool,
    ) -> Result<(), Aborted> {
        let mut result_nodes = 0;
        for plies in 1..=max_plies {
            result_nodes += worker.iterate(&mut self.root, Objective::Result, plies)?;
            worker.may_abort = true;
            if self.effort == LeadEffort::Analysis && self.root.is_proven() {
                return self.deepen_only_leads(worker, max_plies, carry_on);
            }
            let is_solved = self.root.is_solved(plies);
            let least = if is_solved { params::SOLVED_LEAD_NODES } else { 0 };
            self.deepen_leads(worker, self.lead_share(result_nodes).max(least), max_plies)?;
            if is_solved || plies == max_plies || worker.poll().is_err() || !carry_on(worker, self)
            {
                break;
            }
        }
        Ok(())
    }

    fn deepen_only_leads(
        &mut self,
        worker: &mut Worker<'_>,
        max_plies: u32,
        mut carry_on: impl FnMut(&mut Worker<'_>, &Self) -> bool,
    ) -> Result<(), Aborted> {
        while self.deepen_leads(worker, 2 * self.lead_nodes() + 1, max_plies)?
            && carry_on(worker, self)
        {}
        Ok(())
    }

    /// Deepens the lead that has had the fewest nodes, until together they have had `budget`.
    /// Returns whether any is still short of `max_plies`.
    fn deepen_leads(
        &mut self,
        worker: &mut Worker<'_>,
        budget: u64,
        max_plies: u32,
    ) -> Result<bool, Aborted> {
        loop {
            let open =
                self.wanted_leads().filter(|pit| self.leads[pit.index()].plies() < max_plies);
            let Some(pit) = open.min_by_key(|pit| self.leads[pit.index()].nodes) else {
                return Ok(false);
            };
            if self.lead_nodes() >= budget {
                return Ok(true);
            }
            self.leads[pit.index()].deepen(worker)?;
        }
    }

    fn wanted_leads(&self) -> impl Iterator<Item = Pit> {
        let is_wanted = |best: &&RootMove| match self.effort {
            LeadEffort::None => false,
            LeadEffort::Play => best.score.is_one_sided(),
            LeadEffort::Analysis => true,
        };
        self.root.best_moves().iter().filter(is_wanted).map(|best| best.pv[0])
    }

    fn lead_share(&self, result_nodes: u64) -> u64 {
        let sixteenths = match self.effort {
            LeadEffort::None => 0,
            LeadEffort::Play => params::PLAY_LEAD_SHARE,
            LeadEffort::Analysis => params::ANALYSIS_LEAD_SHARE,
        };
        result_nodes * sixteenths / 16
    }

    fn lead_nodes(&self) -> u64 {
        self.leads.iter().map(|lead| lead.nodes).sum()
    }
}

impl LeadSearch {
    fn new(pit: Pit) -> Self {
        Self { root: Root::new([pit].into_iter(), 1), found: None, nodes: 0 }
    }

    fn plies(&self) -> u32 {
        self.found.as_ref().map_or(0, |found| found.plies)
    }

    fn deepen(&mut self, worker: &mut Worker<'_>) -> Result<(), Aborted> {
        let plies = self.plies() + 1;
        self.nodes += worker.iterate(&mut self.root, Objective::Lead, plies)?;
        self.found = self.root.best_moves().first().cloned();
        Ok(())
    }
}
