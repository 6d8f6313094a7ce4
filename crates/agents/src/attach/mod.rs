//! HotSpot's attach protocol, through which `jcmd`, `jstack`, `jmap` and `VirtualMachine.attach` reach a VM.
//!
//! 1. A tool that finds no socket makes the file `.attach_pidN`, and sends SIGQUIT.
//! 2. The VM sees that file, so it prints no thread dump but opens the socket `/tmp/.java_pidN`.
//! 3. For each [`Request`] the tool connects anew. The Attach Listener thread carries them out, one at a time.

mod operations;
mod request;
mod socket;

use std::io::{self, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process;
use std::sync::OnceLock;
use std::sync::mpsc::{self, Sender};

use minijvm_interpreter::Thread;
use minijvm_jdk::extension::{self, options};
use minijvm_sys::socket::Identity;
use parking_lot::Mutex;

pub use request::Request;

use crate::Reply;
use socket::Socket;

enum State {
    /// A tool that calls now must wait for the class library.
    Booting {
        is_wanted: bool,
    },
    Idle,
    Listening {
        _socket: Socket,
    },
    /// The process is ending, and must leave no socket behind.
    Closed,
}

static STATE: Mutex<State> = Mutex::new(State::Booting { is_wanted: false });

/// Leads to the Attach Listener, once that has started.
static REQUESTS: OnceLock<Sender<(Request, Sender<Reply>)>> = OnceLock::new();

pub(crate) fn started(thread: &Thread) {
    if options().no_attach {
        return;
    }
    // A killed process that had this id may have left one, and a tool that finds it sends no signal.
    socket::remove_file();
    let before = std::mem::replace(&mut *STATE.lock(), State::Idle);
    let was_wanted = matches!(before, State::Booting { is_wanted: true });
    // Under `-Xrs`, SIGQUIT would end the process.
    if was_wanted || options().start_attach_listener || options().reduce_signals {
        listen(thread);
    }
}

/// Opens the socket if a tool is asking for it.
pub(crate) fn takes_quit_signal(thread: &Thread) -> bool {
    if options().no_attach || !thread.mutator().blocked(tool_is_waiting) {
        return false;
    }
    match &mut *STATE.lock() {
        State::Booting { is_wanted } => {
            *is_wanted = true;
            return true;
        }
        State::Listening { .. } if socket::file_exists() => return false,
        // Whatever tidies `/tmp` may have removed the file.
        _ => {}
    }
    listen(thread);
    true
}

fn tool_is_waiting() -> bool {
    let name = format!(".attach_pid{}", process::id());
    let files = [".", "/tmp"].into_iter().filter_map(|folder| Path::new(folder).join(&name).symlink_metadata().ok());
    files.map(|file| file.uid()).any(|owner| owner == Identity::own().user || owner == socket::ROOT)
}

fn listen(thread: &Thread) {
    // The thread that boots and the one that handles signals may both come here.
    static STARTING: Mutex<bool> = Mutex::new(false);
    let mut has_thread = thread.mutator().blocked(|| STARTING.lock());
    if !*has_thread && extension::start_service(thread, "Attach Listener", serve).is_err() {
        return complain(&extension::take_exception_text(thread));
    }
    *has_thread = true;
    if let Err(error) = thread.mutator().blocked(open_socket) {
        complain(&format!("cannot make a socket in /tmp: {error}"));
    }
}

fn open_socket() -> io::Result<()> {
    let mut state = STATE.lock();
    match *state {
        State::Closed => return Ok(()),
        State::Listening { .. } => {}
        _ => minijvm_sys::process::at_exit(close),
    }
    *state = State::Listening { _socket: Socket::open(ask_listener)? };
    Ok(())
}

fn complain(reason: &str) {
    _ = writeln!(io::stderr(), "minijvm: no tool can attach: {reason}");
}

/// Removes the socket for good.
pub(crate) extern "C" fn close() {
    let mut state = STATE.lock();
    if matches!(*state, State::Listening { .. }) {
        socket::remove_file();
    }
    // A child that C code has forked shares the socket, so it must not be shut down.
    std::mem::forget(std::mem::replace(&mut *state, State::Closed));
}

fn ask_listener(request: Request) -> Reply {
    let (reply, replies) = mpsc::channel();
    REQUESTS.wait().send((request, reply)).expect("the listener never ends");
    replies.recv().expect("the listener answers every request")
}

fn serve(thread: &Thread) -> ! {
    let (sender, mut requests) = mpsc::channel();
    REQUESTS.get_or_init(|| sender);
    loop {
        let requests = &mut requests;
        let (request, reply) = thread.mutator().blocked(move || requests.recv()).expect("the sender is never dropped");
        _ = reply.send(operations::perform(&thread.scope(), &request));
    }
}
