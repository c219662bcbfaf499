//! A last message for when a mapped file can't be read.
//!
//! If a file is cut short while it is mapped, or its disk fails, the system sends SIGBUS to whoever
//! touches the missing part. The read can't be undone, so the process must end, but it can say why.

#![expect(unsafe_code, reason = "no library handles a signal by its address")]

use std::{
    ffi::{c_int, c_void},
    iter, mem,
    path::Path,
    ptr,
    sync::{
        Once, OnceLock,
        atomic::{AtomicUsize, Ordering::SeqCst},
    },
};

/// The addresses of one map, both 0 while the record is free.
///
/// A signal handler may take no lock, so records are never unlinked or freed. Opening the same path
/// again takes up its old record.
struct Record {
    start: AtomicUsize,
    end: AtomicUsize,
    message: String,
    next: OnceLock<&'static Record>,
}

static FIRST: OnceLock<&Record> = OnceLock::new();
/// What the process did about SIGBUS before us. Rust has a handler there for stack overflows.
static EARLIER: OnceLock<libc::sigaction> = OnceLock::new();

/// While it lives, a bus error in its bytes ends the process with a message that names the file.
pub(super) struct Watch(&'static Record);

impl Watch {
    pub fn new(path: &Path, bytes: &[u8]) -> Self {
        static INSTALL: Once = Once::new();
        INSTALL.call_once(install);
        let message =
            format!("error: {}: cut short, or no longer readable, while in use\n", path.display());
        let (addresses, mut link) = (bytes.as_ptr_range(), &FIRST);
        loop {
            let record = *link.get_or_init(|| {
                let (start, end, next) = Default::default();
                Box::leak(Box::new(Record { start, end, message: message.clone(), next }))
            });
            if record.message == message
                && record.start.compare_exchange(0, addresses.start.addr(), SeqCst, SeqCst).is_ok()
            {
                record.end.store(addresses.end.addr(), SeqCst);
                return Self(record);
            }
            link = &record.next;
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.0.end.store(0, SeqCst);
        self.0.start.store(0, SeqCst);
    }
}

fn install() {
    // SAFETY: all zeros is a valid `sigaction`, and the handler does only what a handler may.
    unsafe {
        let [mut earlier, mut ours]: [libc::sigaction; 2] = mem::zeroed();
        libc::sigaction(libc::SIGBUS, ptr::null(), &raw mut earlier);
        EARLIER.get_or_init(|| earlier);
        ours.sa_sigaction = handle as *const () as usize;
        ours.sa_mask = earlier.sa_mask;
        // After a stack overflow, only the thread's spare stack has room for a handler.
        ours.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | earlier.sa_flags & libc::SA_RESTART;
        libc::sigaction(libc::SIGBUS, &raw const ours, ptr::null_mut());
    }
}

extern "C" fn handle(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    // SAFETY: with `SA_SIGINFO` the system passes valid information.
    let address = unsafe { (*info).si_addr() }.addr();
    let mut records = iter::successors(FIRST.get(), |record| record.next.get());
    let holds =
        |record: &&&Record| (record.start.load(SeqCst)..record.end.load(SeqCst)).contains(&address);
    match records.find(holds) {
        Some(record) => end_with(&record.message),
        None => pass_on(signal, info, context),
    }
}

fn end_with(message: &str) -> ! {
    // SAFETY: both calls are allowed in a signal handler, and the pointer and length are a string's.
    unsafe {
        libc::write(libc::STDERR_FILENO, message.as_ptr().cast(), message.len());
        libc::_exit(1)
    }
}

/// Does what would have been done without us.
fn pass_on(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    type Plain = extern "C" fn(c_int);
    type Informed = extern "C" fn(c_int, *mut libc::siginfo_t, *mut c_void);
    let Some(earlier) = EARLIER.get() else { return };
    let handler = earlier.sa_sigaction;
    let is_special = [libc::SIG_DFL, libc::SIG_IGN].contains(&handler);
    // SAFETY: these calls are allowed in a signal handler. Any other value than the two special ones
    // is the address of a function, whose kind the flags give.
    unsafe {
        if is_special || earlier.sa_flags & libc::SA_RESETHAND != 0 {
            libc::sigaction(signal, earlier, ptr::null_mut());
            libc::raise(signal);
        } else if earlier.sa_flags & libc::SA_SIGINFO == 0 {
            mem::transmute::<usize, Plain>(handler)(signal);
        } else {
            mem::transmute::<usize, Informed>(handler)(signal, info, context);
        }
    }
}
