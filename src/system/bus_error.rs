//! What happens when a mapped file can't be read.
//!
//! If a file is cut short while it is mapped, or its disk fails, the system sends SIGBUS to whoever
//! touches the missing part, which would end the process without a word.

#![expect(unsafe_code, reason = "no library handles a signal by its address")]

use std::{
    ffi::{c_int, c_void},
    iter, mem, ptr,
    sync::{
        Once, OnceLock,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
};

/// The addresses of one map, both 0 while the region is free.
///
/// A signal handler may take no lock, so regions are never unlinked or freed. A later map with
/// the same exit message takes up a free one.
struct Region {
    start: AtomicUsize,
    end: AtomicUsize,
    exit_message: Option<String>,
    has_failed: AtomicBool,
    next: OnceLock<&'static Region>,
}

static FIRST: OnceLock<&Region> = OnceLock::new();
/// What the process did about SIGBUS before us. Rust has a handler there for stack overflows.
static EARLIER: OnceLock<libc::sigaction> = OnceLock::new();

/// While it lives, a bus error in its bytes is handled here.
pub(super) struct Watch(&'static Region);

impl Watch {
    /// After a bus error the process ends with `exit_message`. If there is none, it goes on, and all
    /// the bytes read as zeros: the reader must ask [`has_failed`](Self::has_failed) before it
    /// trusts what it has read.
    pub fn new(bytes: &[u8], exit_message: Option<String>) -> Self {
        static INSTALL: Once = Once::new();
        INSTALL.call_once(install);
        let (addresses, mut link) = (bytes.as_ptr_range(), &FIRST);
        loop {
            let region = *link.get_or_init(|| {
                let ((start, end, has_failed, next), exit_message) =
                    (Default::default(), exit_message.clone());
                Box::leak(Box::new(Region { start, end, exit_message, has_failed, next }))
            });
            if region.exit_message == exit_message
                && region.start.compare_exchange(0, addresses.start.addr(), SeqCst, SeqCst).is_ok()
            {
                region.has_failed.store(false, SeqCst);
                region.end.store(addresses.end.addr(), SeqCst);
                return Self(region);
            }
            link = &region.next;
        }
    }

    pub fn has_failed(&self) -> bool {
        self.0.has_failed.load(SeqCst)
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
    let mut regions = iter::successors(FIRST.get(), |region| region.next.get());
    let holds =
        |region: &&&Region| (region.start.load(SeqCst)..region.end.load(SeqCst)).contains(&address);
    match regions.find(holds) {
        Some(Region { exit_message: Some(message), .. }) => end_with(message),
        Some(region) if replace_with_zeros(region) => {}
        _ => pass_on(signal, info, context),
    }
}

/// Maps empty pages over the file's, so that the read that failed succeeds when it is tried again.
fn replace_with_zeros(region: &Region) -> bool {
    region.has_failed.store(true, SeqCst);
    let (start, end) = (region.start.load(SeqCst), region.end.load(SeqCst));
    let flags = libc::MAP_FIXED | libc::MAP_PRIVATE | libc::MAP_ANON;
    let address = ptr::without_provenance_mut(start);
    // SAFETY: the addresses are those of a map that is being read, so it is not unmapped meanwhile.
    // They stay readable throughout. `mmap` is a bare system call, which takes no lock of ours.
    unsafe { libc::mmap(address, end - start, libc::PROT_READ, flags, -1, 0) != libc::MAP_FAILED }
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
