//! The flags that `train play` and `train fit` share.

use std::path::PathBuf;

use crate::{
    cli::{shared::ThreadsFlag, tb::wait_for},
    control::Control,
    endgame::Tables,
    engine::TablePath,
    eval::Parameters,
    game::{ALL_SEEDS, Rules},
    system::{map, open_tables},
};

#[derive(clap::Args)]
pub(super) struct Common {
    /// The network to begin with [default: the built-in one]
    #[arg(long, value_name = "FILE")]
    network: Option<PathBuf>,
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
    pub fn parameters(&self) -> anyhow::Result<Parameters> {
        let Some(path) = &self.network else { return Ok(Parameters::built_in()) };
        Ok(Parameters::decode(map(path)?)?)
    }

    /// A bad table ends the run here, since hours of worse labels would go unnoticed.
    pub fn tables(&self) -> anyhow::Result<Tables> {
        let path = self.dir.clone().map_or(TablePath::DataDirectory, TablePath::Folder);
        let (tables, errors) = open_tables(&path, Rules::Abapa);
        errors.into_iter().next().map_or(Ok(()), Err)?;
        wait_for(&tables, ALL_SEEDS, &Control::new())?;
        tables.ensure_sound()?;
        Ok(tables)
    }
}
