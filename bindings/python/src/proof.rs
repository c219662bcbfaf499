//! `check_proof`

use std::path::PathBuf;

use bonduc::{Control, internals::ProofFile};
use pyo3::{exceptions::PyValueError, prelude::*, types::PyBytes};

use crate::{
    answers::Answer,
    errors::{FileError, ProofError, raise},
    interruptible,
    package::Object,
    tables::Tables,
};

/// Verifies a proof, given as bytes or as a path, with only the rules and the tables.
///
/// `tables` are by default the user's own. It raises `ProofError` unless the proof is sound.
#[pyfunction]
#[pyo3(signature = (proof, tables = None))]
pub fn check_proof<'py>(proof: &Bound<'py, PyAny>, tables: Option<&Tables>) -> Object<'py> {
    let py = proof.py();
    let (name, bytes) = named_bytes(proof)?;
    let proof = ProofFile::decode(&name, bytes).map_err(raise::<ProofError>)?;
    let (rules, seeds) = (proof.game().start().rules(), proof.table_seeds());
    let tables = match tables {
        Some(tables) => tables,
        None => &Tables::new(py, None, &rules.to_string())?,
    };
    if tables.inner.rules() != rules || !tables.holds(seeds) {
        let found = &tables.inner;
        let complaint = format!("the proof needs {rules} tables to {seeds} seeds, not {found:?}");
        return Err(PyValueError::new_err(complaint));
    }
    let control = Control::new();
    let check = |_news| proof.check(&tables.inner, &control);
    let verdict = interruptible::run(py, &control, check, |_, ()| Ok(()))?;
    if let Some(error) = tables.inner.bad_file().filter(|_| tables.inner.max_seeds() < seeds) {
        return Err(raise::<FileError>(error));
    }
    let refused = |why| raise::<ProofError>(format!("{}: {why}", name.display()));
    (proof, verdict.map_err(refused)?).answer(py)
}

fn named_bytes(source: &Bound<'_, PyAny>) -> PyResult<(PathBuf, Vec<u8>)> {
    if let Ok(bytes) = source.cast::<PyBytes>() {
        return Ok(("proof".into(), bytes.as_bytes().to_vec()));
    }
    let path: PathBuf = source.extract()?;
    let bytes = path.as_path().into_pyobject(source.py())?.call_method0("read_bytes")?;
    Ok((path, bytes.cast::<PyBytes>()?.as_bytes().to_vec()))
}
