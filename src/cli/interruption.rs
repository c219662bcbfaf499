//! Lets Ctrl-C, or a request to terminate, end long work in good order.

use anyhow::Context;
use signal_hook::{
    consts::{SIGINT, SIGTERM},
    flag,
};

use crate::control::Control;

/// A control that the first signal stops. A second one exits at once.
pub(super) fn catch() -> anyhow::Result<Control> {
    let control = Control::new();
    for signal in signals() {
        // First, so that it sees the flag as it was before this signal.
        flag::register_conditional_shutdown(signal, 128 + signal, control.stop_flag())
            .context("catching Ctrl-C")?;
    }
    stopped_by_signals(control)
}

/// A control that a signal stops, however many come. For work that must save itself first: `timeout`
/// and job schedulers may send two at once.
pub(super) fn catch_patiently() -> anyhow::Result<Control> {
    stopped_by_signals(Control::new())
}

fn stopped_by_signals(control: Control) -> anyhow::Result<Control> {
    for signal in signals() {
        flag::register(signal, control.stop_flag()).context("catching Ctrl-C")?;
    }
    Ok(control)
}

fn signals() -> impl Iterator<Item = i32> {
    let signals = [SIGINT, SIGTERM].into_iter();
    // Catching a hang-up away from a terminal would undo `nohup`.
    #[cfg(unix)]
    let signals = signals.chain(
        std::io::IsTerminal::is_terminal(&std::io::stderr()).then_some(signal_hook::consts::SIGHUP),
    );
    signals
}
