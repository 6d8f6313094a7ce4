//! Unix sockets, and the users at their ends.

use std::io;
use std::os::fd::AsRawFd;
use std::os::unix::net::{UnixListener, UnixStream};

/// The effective user and group of a process.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Identity {
    pub user: u32,
    pub group: u32,
}

impl Identity {
    pub fn own() -> Identity {
        // SAFETY: neither call has preconditions.
        unsafe { Identity { user: libc::geteuid(), group: libc::getegid() } }
    }

    /// That of the process at the other end when it connected, as the kernel knows it.
    pub fn of_peer(stream: &UnixStream) -> io::Result<Identity> {
        let mut peer = libc::ucred { pid: 0, uid: 0, gid: 0 };
        let mut size = size_of::<libc::ucred>() as libc::socklen_t;
        // SAFETY: the pointer and the size are of one `ucred`.
        let status = unsafe {
            libc::getsockopt(stream.as_raw_fd(), libc::SOL_SOCKET, libc::SO_PEERCRED, (&raw mut peer).cast(), &mut size)
        };
        if status == 0 { Ok(Identity { user: peer.uid, group: peer.gid }) } else { Err(io::Error::last_os_error()) }
    }
}

/// Makes `accept` fail with [`io::ErrorKind::InvalidInput`] from now on, also in a thread that is waiting there.
pub fn stop_listening(listener: &UnixListener) {
    // SAFETY: the descriptor is open.
    unsafe { libc::shutdown(listener.as_raw_fd(), libc::SHUT_RDWR) };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_listener_knows_its_peer_and_can_be_stopped() {
        let folder = tempfile::tempdir().unwrap();
        let listener = UnixListener::bind(folder.path().join("socket")).unwrap();
        let _client = UnixStream::connect(folder.path().join("socket")).unwrap();
        assert_eq!(Identity::of_peer(&listener.accept().unwrap().0).unwrap(), Identity::own());
        std::thread::scope(|scope| {
            let waiting = scope.spawn(|| listener.accept().unwrap_err().kind());
            stop_listening(&listener);
            assert_eq!(waiting.join().unwrap(), io::ErrorKind::InvalidInput);
        });
    }
}
