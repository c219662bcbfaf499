//! The time and the nodes that solving may take.

use std::time::Duration;

use web_time::Instant;

use crate::{control::Control, search::Limits};

#[derive(Clone, Copy)]
pub(super) struct Budget<'a> {
    pub control: &'a Control,
    started: Instant,
    time: Option<Duration>,
    nodes: Option<u64>,
}

impl<'a> Budget<'a> {
    /// `usual` is the time if `limits` say nothing.
    pub fn new(limits: &Limits, usual: Duration, control: &'a Control) -> Self {
        let (time, nodes) = match *limits {
            Limits { infinite: true, .. } => (None, None),
            Limits { move_time: None, nodes: None, .. } => (Some(usual), None),
            Limits { move_time, nodes, .. } => (move_time, nodes),
        };
        Self { control, started: Instant::now(), time, nodes }
    }

    /// The share that is gone after so many nodes: all of it once stopped.
    pub fn used(&self, nodes: u64) -> f64 {
        let by_time = self.time.map(|time| self.started.elapsed().div_duration_f64(time));
        let by_nodes = self.nodes.map(|limit| nodes as f64 / limit as f64);
        let by_stop = self.control.is_stopped().then_some(1.0);
        [by_time, by_nodes, by_stop]
            .into_iter()
            .flatten()
            .map(|share| share.min(1.0))
            .fold(0.0, f64::max)
    }

    pub fn is_spent(&self, nodes: u64) -> bool {
        self.used(nodes) >= 1.0
    }

    /// What is left after so many nodes, for a search.
    pub fn rest(&self, nodes: u64) -> Limits {
        Limits {
            move_time: self.time.map(|time| time.saturating_sub(self.started.elapsed())),
            nodes: self.nodes.map(|limit| limit.saturating_sub(nodes)),
            ..Limits::default()
        }
    }
}
