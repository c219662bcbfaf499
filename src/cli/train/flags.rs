//! The flags that the commands of `train` share.

use std::path::PathBuf;

use anyhow::Context;

use crate::{
    cli::shared::ThreadsFlag,
    endgame::Tables,
    engine::TablePath,
    eval::{BLOCK, Parameters, Shape},
    game::Rules,
    system::{FileId, Outputs, map, open_tables},
};

#[derive(clap::Args)]
pub(super) struct Width {
    /// Units in the first layer, a multiple of 128
    #[arg(long, value_name = "N", default_value = "512", value_parser = parse_shape)]
    pub width: Shape,
}

fn parse_shape(width: &str) -> anyhow::Result<Shape> {
    let shape = width.parse().ok().and_then(Shape::new);
    shape.with_context(|| format!("expected a multiple of {BLOCK} up to {}", Shape::MAX_WIDTH))
}

#[derive(clap::Args)]
pub(super) struct Start {
    /// The network to begin with [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
}

impl Start {
    /// None of which may be the network that the run begins with.
    pub fn outputs(&self) -> anyhow::Result<Outputs> {
        Ok(Outputs::beside(self.network.as_deref().and_then(FileId::of)).with_stdout()?)
    }

    pub fn parameters(&self) -> anyhow::Result<Parameters> {
        let Some(path) = &self.network else { return Ok(Parameters::built_in()) };
        Ok(Parameters::decode(map(path)?)?)
    }
}

#[derive(clap::Args)]
pub(super) struct Common {
    /// The folder of Abapa tables, which give exact labels [default: as for tb]
    #[arg(long, value_name = "D")]
    dir: Option<PathBuf>,
    /// Fixes every random choice
    #[arg(long, default_value_t = 0)]
    pub seed: u64,
    #[command(flatten)]
    pub threads: ThreadsFlag,
}

impl Common {
    /// A bad table ends the run here, since hours of worse labels would go unnoticed.
    pub fn tables(&self) -> anyhow::Result<Tables> {
        let path = self.dir.clone().map_or(TablePath::DataDirectory, TablePath::Folders);
        let (tables, errors) = open_tables(&path, Rules::Abapa);
        errors.into_iter().next().map_or(Ok(()), Err)?;
        Ok(tables)
    }
}
