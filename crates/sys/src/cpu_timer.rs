//! Interrupts a thread each time that it has used another tick of processor time.

use std::ffi::c_int;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, Once};
use std::time::Duration;
use std::{io, mem, ptr};

use crate::signal;

/// # Safety
/// `ticked` runs in a signal handler, so it may use only atomics.
pub unsafe trait Listener {
    /// There are several ticks if the thread could not be interrupted sooner.
    fn ticked(&self, ticks: u32);
}

thread_local! {
    /// The listener of the thread's timer, or null. Only this thread and its signal handler touch it.
    static LISTENER: AtomicPtr<Arc<dyn Listener>> = const { AtomicPtr::new(ptr::null_mut()) };
}

/// How often the kernel looks at timers of processor time: every 1 to 10 ms, as it was built.
pub fn tick() -> Duration {
    let mut resolution = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the pointer is to a local. The coarse clock moves once in each tick.
    unsafe { libc::clock_getres(libc::CLOCK_MONOTONIC_COARSE, &mut resolution) };
    Duration::from_nanos(resolution.tv_nsec as u64).max(Duration::from_millis(1))
}

/// The timer of the thread that started it. It takes `SIGPROF`. Of a thread's timers, only the latest is listened to.
pub struct CpuTimer {
    id: libc::timer_t,
    listener: *mut Arc<dyn Listener>,
}

impl CpuTimer {
    pub fn start(listener: Arc<dyn Listener>) -> io::Result<CpuTimer> {
        static HANDLER: Once = Once::new();
        let flags = libc::SA_RESTART | libc::SA_SIGINFO;
        // SAFETY: the handler has the form that `SA_SIGINFO` asks for, and its listener does only what a handler may.
        HANDLER.call_once(|| _ = unsafe { signal::install(libc::SIGPROF, handle as *const () as usize, flags) });
        signal::unblock(&[libc::SIGPROF]);

        let mut id = ptr::null_mut();
        // SAFETY: all zero is a valid `sigevent`, and the pointers are to locals.
        let status = unsafe {
            let mut event: libc::sigevent = mem::zeroed();
            event.sigev_notify = libc::SIGEV_THREAD_ID;
            event.sigev_signo = libc::SIGPROF;
            event.sigev_notify_thread_id = libc::gettid();
            libc::timer_create(libc::CLOCK_THREAD_CPUTIME_ID, &mut event, &mut id)
        };
        if status != 0 {
            return Err(io::Error::last_os_error());
        }
        let timer = CpuTimer { id, listener: Box::into_raw(Box::new(listener)) };
        LISTENER.with(|current| current.store(timer.listener, Release));
        // It is due at once, so that a thread that lives for less than a tick has its fair chance of one.
        let nanoseconds = |tv_nsec| libc::timespec { tv_sec: 0, tv_nsec };
        let times = libc::itimerspec { it_value: nanoseconds(1000), it_interval: nanoseconds(tick().as_nanos() as _) };
        // SAFETY: the timer exists, and the pointer is to a local.
        unsafe { libc::timer_settime(id, 0, &times, ptr::null_mut()) };
        Ok(timer)
    }
}

impl Drop for CpuTimer {
    fn drop(&mut self) {
        _ = LISTENER.with(|current| current.compare_exchange(self.listener, ptr::null_mut(), Acquire, Acquire));
        // SAFETY: both are this timer's own, and the handler no longer finds the listener.
        unsafe {
            libc::timer_delete(self.id);
            drop(Box::from_raw(self.listener));
        }
    }
}

extern "C" fn handle(_: c_int, details: &libc::siginfo_t) {
    // SAFETY: a timer is dropped on its own thread, which first takes its listener from here.
    let listener = unsafe { LISTENER.with(|current| current.load(Acquire)).as_ref() };
    if let Some(listener) = listener.filter(|_| details.si_code == libc::SI_TIMER) {
        // SAFETY: a timer's signal has its count of overruns where other signals have a user's id.
        listener.ticked(unsafe { details.si_uid() }.saturating_add(1));
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicU32;
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;
    use crate::thread::OsThread;

    // SAFETY: it uses only an atomic.
    unsafe impl Listener for AtomicU32 {
        fn ticked(&self, ticks: u32) {
            self.fetch_add(ticks, Relaxed);
        }
    }

    #[test]
    fn ticks_follow_the_processor_time_of_the_thread() {
        let used = || OsThread::current().cpu_time(false).unwrap();
        let (ticks, start) = (Arc::new(AtomicU32::new(0)), used());
        let timer = CpuTimer::start(ticks.clone()).unwrap();
        std::thread::sleep(tick() * 20);
        while ticks.load(Relaxed) < 10 {
            std::hint::spin_loop();
        }
        drop(timer);
        assert!(used() - start >= tick() * 9);
        assert_eq!(Arc::strong_count(&ticks), 1);
    }
}
