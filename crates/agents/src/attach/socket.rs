//! The socket that tools connect to. Nothing here touches Java.
//!
//! Each connection has an OS thread, so a tool that is slow to ask or to read keeps no other waiting.

use std::fs::{self, Permissions};
use std::io::{self, BufReader, Write};
use std::os::unix::fs::{FileTypeExt, PermissionsExt, lchown};
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::PathBuf;
use std::process;
use std::sync::Arc;
use std::time::Duration;

use minijvm_sys::socket::{self, Identity};
use minijvm_sys::thread;

use super::request::{BadRequest, Request};
use crate::Reply;

/// How long a tool may be silent before its request is whole.
const PATIENCE: Duration = Duration::from_secs(10);
const STACK_SIZE: usize = 256 << 10;

pub(super) const ROOT: u32 = 0;

/// The first line of a reply.
const SUCCESS: i32 = 0;
const FAILURE: i32 = -1;
const WRONG_VERSION: i32 = 101;

/// Tools look in `/tmp`, whatever `java.io.tmpdir` is.
fn path() -> PathBuf {
    format!("/tmp/.java_pid{}", process::id()).into()
}

pub(super) fn file_exists() -> bool {
    path().symlink_metadata().is_ok_and(|file| file.file_type().is_socket())
}

pub(super) fn remove_file() {
    _ = fs::remove_file(path());
}

/// It takes connections until it is dropped.
pub(super) struct Socket(Arc<UnixListener>);

impl Socket {
    pub(super) fn open(answer: fn(Request) -> Reply) -> io::Result<Socket> {
        // A tool that sees the file checks its owner and mode at once, so it gets its name last.
        let draft = path().with_added_extension("tmp");
        _ = fs::remove_file(&draft);
        let socket = Socket(Arc::new(UnixListener::bind(&draft)?));
        let listener = socket.0.clone();
        let published = fs::set_permissions(&draft, Permissions::from_mode(0o600))
            .and_then(|()| lchown(&draft, None, Some(Identity::own().group)))
            .and_then(|()| thread::spawn(STACK_SIZE, move || accept_all(&listener, answer)))
            .and_then(|()| fs::rename(&draft, path()));
        if published.is_err() {
            _ = fs::remove_file(&draft);
        }
        published.map(|()| socket)
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        socket::stop_listening(&self.0);
    }
}

fn accept_all(listener: &UnixListener, answer: fn(Request) -> Reply) {
    thread::set_own_name("Attach Socket");
    for connection in listener.incoming() {
        match connection {
            // If no thread can start, the tool finds its connection closed.
            Ok(stream) => _ = thread::spawn(STACK_SIZE, move || _ = converse(&stream, answer)),
            Err(error) if error.kind() == io::ErrorKind::InvalidInput => return,
            // The program has used up its file descriptors, and may yet close one.
            Err(_) => std::thread::sleep(Duration::from_millis(100)),
        }
    }
}

fn converse(mut stream: &UnixStream, answer: fn(Request) -> Reply) -> io::Result<()> {
    if !may_attach(Identity::of_peer(stream)?, Identity::own()) {
        return Ok(());
    }
    stream.set_read_timeout(Some(PATIENCE))?;
    let (status, text) = match Request::read(BufReader::new(stream)).map(answer) {
        Ok(Ok(text)) => (SUCCESS, text),
        Ok(Err(reason)) => (FAILURE, reason + "\n"),
        Err(error) => (if error == BadRequest::Version { WRONG_VERSION } else { FAILURE }, format!("{error}\n")),
    };
    stream.write_all(format!("{status}\n{text}").as_bytes())
}

fn may_attach(peer: Identity, own: Identity) -> bool {
    peer == own || peer.user == ROOT
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_root_and_the_same_user_in_the_same_group_may_attach() {
        let own = Identity { user: 1000, group: 100 };
        let peers = [(1000, 100), (0, 7), (1001, 100), (1000, 0)].map(|(user, group)| Identity { user, group });
        assert_eq!(peers.map(|peer| may_attach(peer, own)), [true, true, false, false]);
    }
}
