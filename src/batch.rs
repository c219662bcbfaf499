//! Works through lines of input on many threads, each as soon as it has come, and gives the results
//! in order.

use std::{
    collections::BTreeMap,
    io::{self, BufReader, Read},
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
};

use anyhow::{Context, Result};
use rayon::ThreadPool;

use crate::protocol::{TextLine, read_line};

const INPUT_BUFFER_BYTES: usize = 1 << 16;

/// Each of the pool's threads makes a worker, and hands it chunks of lines: the next one, and up to
/// `lines_at_once` if they have arrived. `on_result` gets what the workers return, in the order of
/// the input. An error on one thread ends them all.
pub(crate) fn map_lines<T: Send, Worker: FnMut(&[TextLine]) -> Result<T>>(
    pool: &ThreadPool,
    input: impl Read + Send,
    lines_at_once: usize,
    new_worker: impl Fn() -> Result<Worker> + Sync,
    on_result: impl FnMut(T) -> io::Result<()> + Send,
) -> Result<()> {
    let reader = BufReader::with_capacity(INPUT_BUFFER_BYTES, input);
    let input = Mutex::new(Input { reader, chunks: 0 });
    let output = Mutex::new(Output { on_result, early: BTreeMap::new(), next: 0 });
    let has_failed = AtomicBool::new(false);
    let work = || -> Result<()> {
        let mut worker = new_worker()?;
        while !has_failed.load(Relaxed) {
            let (number, lines) = lock(&input).take(lines_at_once).context("reading stdin")?;
            if lines.is_empty() {
                break;
            }
            let result = worker(&lines)?;
            lock(&output).add(number, result)?;
        }
        Ok(())
    };
    pool.broadcast(|_| work().inspect_err(|_| has_failed.store(true, Relaxed)))
        .into_iter()
        .collect()
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Input<R> {
    reader: BufReader<R>,
    chunks: usize,
}

impl<R: Read> Input<R> {
    /// The next chunk, with its number. It is empty at the end of the input.
    fn take(&mut self, most: usize) -> io::Result<(usize, Vec<TextLine>)> {
        let mut lines = Vec::from_iter(read_line(&mut self.reader)?);
        while lines.len() < most && self.reader.buffer().contains(&b'\n') {
            lines.extend(read_line(&mut self.reader)?);
        }
        let number = self.chunks;
        self.chunks += usize::from(!lines.is_empty());
        Ok((number, lines))
    }
}

/// Puts the results back in order.
struct Output<T, F> {
    on_result: F,
    /// Results that wait for an earlier one, by their chunk's number.
    early: BTreeMap<usize, T>,
    /// It stays at a result that `on_result` failed on, so that no later one is given.
    next: usize,
}

impl<T, F: FnMut(T) -> io::Result<()>> Output<T, F> {
    fn add(&mut self, number: usize, result: T) -> io::Result<()> {
        self.early.insert(number, result);
        while let Some(result) = self.early.remove(&self.next) {
            (self.on_result)(result)?;
            self.next += 1;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_threads_error_ends_a_batch_of_endless_input_and_is_the_one_returned() {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
        let is_first = AtomicBool::new(true);
        let fails_once = |_: &[TextLine]| {
            anyhow::ensure!(!is_first.swap(false, Relaxed), "no answer");
            Ok(())
        };
        let run = |on_result: fn(()) -> io::Result<()>| {
            map_lines(&pool, io::repeat(b'\n'), 1, || Ok(fails_once), on_result).unwrap_err()
        };
        assert_eq!(run(|()| Ok(())).to_string(), "no answer");
        assert_eq!(run(|()| Err(io::Error::other("disk full"))).to_string(), "disk full");
    }
}
