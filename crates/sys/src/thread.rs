//! The operating system's threads.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::time::Duration;
use std::{io, ptr};

use crate::{clock, float};

/// Starts a detached thread. Unlike `std::thread`, it maps no signal stack once started, which would abort the process
/// just when a program has made more threads than the system allows.
pub fn spawn<F: FnOnce() + Send + 'static>(stack_size: usize, work: F) -> io::Result<()> {
    extern "C" fn begin<F: FnOnce()>(work: *mut c_void) -> *mut c_void {
        // SAFETY: `spawn` gave up this box for us.
        let work = unsafe { Box::from_raw(work.cast::<F>()) };
        float::set_standard_mode();
        work();
        ptr::null_mut()
    }

    let work = Box::into_raw(Box::new(work));
    let (mut attributes, mut id) = (MaybeUninit::uninit(), MaybeUninit::uninit());
    // SAFETY: the attributes are initialized first and destroyed last, and the box is taken back only if no thread got it.
    unsafe {
        libc::pthread_attr_init(attributes.as_mut_ptr());
        libc::pthread_attr_setstacksize(attributes.as_mut_ptr(), stack_size);
        libc::pthread_attr_setdetachstate(attributes.as_mut_ptr(), libc::PTHREAD_CREATE_DETACHED);
        let error = libc::pthread_create(id.as_mut_ptr(), attributes.as_ptr(), begin::<F>, work.cast());
        libc::pthread_attr_destroy(attributes.as_mut_ptr());
        if error != 0 {
            drop(Box::from_raw(work));
            return Err(io::Error::from_raw_os_error(error));
        }
    }
    Ok(())
}

/// Enlarges the kernel's table of this process's sleeping threads. Linux 6.17 and later size it by the number of
/// processors; earlier ones share a large table, and refuse the call.
pub fn expect_many_sleepers() {
    const PR_FUTEX_HASH: libc::c_int = 78;
    const SET_SLOTS: usize = 1;
    const SLOTS: usize = 1 << 14;
    // SAFETY: the call takes only numbers.
    unsafe { libc::prctl(PR_FUTEX_HASH, SET_SLOTS, SLOTS, 0_usize, 0_usize) };
}

/// Names the calling thread for `top` and debuggers. The kernel keeps 15 bytes.
pub fn set_own_name(name: &str) {
    let name = format!("{name}\0");
    // SAFETY: the name ends with a zero byte.
    unsafe { libc::prctl(libc::PR_SET_NAME, name.as_ptr()) };
}

/// Names a thread to the system, so that others can ask about it.
#[derive(Clone, Copy)]
pub struct OsThread {
    clock: libc::clockid_t,
}

impl OsThread {
    pub fn current() -> OsThread {
        let mut clock = 0;
        // SAFETY: the thread is this one, and the pointer is to a local.
        unsafe { libc::pthread_getcpuclockid(libc::pthread_self(), &mut clock) };
        OsThread { clock }
    }

    /// The processor time that the thread has used, or `None` if it has ended.
    pub fn cpu_time(self, user_only: bool) -> Option<Duration> {
        // On Linux the low two bits of a clock's id choose what it counts.
        const KIND_MASK: libc::clockid_t = 3;
        const USER_TIME: libc::clockid_t = 1;
        clock::read(if user_only { (self.clock & !KIND_MASK) | USER_TIME } else { self.clock })
    }
}
