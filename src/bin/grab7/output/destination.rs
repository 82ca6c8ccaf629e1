//! Unbuffered writes to stdout or to the path after `-o`: a file, a pipe or a device.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use super::atomic_file::AtomicFile;

/// As many symbolic links as Linux follows in one path.
const MAX_LINKS: usize = 40;
/// After this many bytes a pipe is enlarged.
const LONG_OUTPUT: u64 = 32 << 10;

pub struct Destination {
    sink: Sink,
    name: String,
    is_terminal: bool,
    /// Whether the output goes to a file, or to a device such as `/dev/null`.
    is_seekable: bool,
    written: u64,
}

enum Sink {
    /// Std's handle converts text for a Windows console. Unix avoids it: it is line-buffered, and
    /// hides the error of a closed descriptor.
    #[cfg(not(unix))]
    Stdout(io::Stdout),
    /// A pipe, a device, or a file that someone else opened.
    Stream(File),
    AtomicFile(AtomicFile),
}

impl Destination {
    pub fn open(path: Option<&Path>) -> io::Result<Self> {
        // Past `ulimit -f` a write should fail with its cause, not end the process in silence.
        #[cfg(unix)]
        super::signals::ignore(signal_hook::consts::SIGXFSZ)?;
        let (mut sink, name) = match path.filter(|path| !is_stdout(path)) {
            None => (
                stdout().map_err(|error| named(error, "stdout"))?,
                "stdout".into(),
            ),
            Some(path) => {
                let name = path.display().to_string();
                (open(path).map_err(|error| named(error, &name))?, name)
            }
        };
        let (is_terminal, is_seekable) = match &mut sink {
            #[cfg(not(unix))]
            Sink::Stdout(stdout) => (stdout.is_terminal(), false),
            Sink::Stream(file) => (file.is_terminal(), file.stream_position().is_ok()),
            Sink::AtomicFile(_) => (false, true),
        };
        Ok(Self {
            sink,
            name,
            is_terminal,
            is_seekable,
            written: 0,
        })
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// True of a pipe too, which may lead to a pager.
    pub fn may_reach_screen(&self) -> bool {
        self.is_terminal || !self.is_seekable
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        let before = self.written;
        self.written += bytes.len() as u64;
        if before <= LONG_OUTPUT && self.written > LONG_OUTPUT {
            self.enlarge_pipe();
        }
        match &mut self.sink {
            #[cfg(not(unix))]
            Sink::Stdout(stdout) => stdout.write_all(bytes).and_then(|()| stdout.flush()),
            Sink::Stream(file) => write_blocking(file, bytes),
            Sink::AtomicFile(atomic) => atomic.file().write_all(bytes),
        }
        .map_err(|error| named(error, &self.name))
    }

    pub fn finish(self) -> io::Result<()> {
        match self.sink {
            Sink::AtomicFile(atomic) => atomic.commit(),
            // A network file system may report a failed write only here. `drop` would ignore it.
            #[cfg(unix)]
            Sink::Stream(file) => nix::unistd::close(file).map_err(io::Error::from),
            #[cfg(not(unix))]
            _ => Ok(()),
        }
        .map_err(|error| named(error, &self.name))
    }

    fn enlarge_pipe(&self) {
        // With the default 64 KiB, writer and reader take turns instead of running side by side.
        // This fails, and does no harm, on anything but a pipe.
        #[cfg(target_os = "linux")]
        if let Sink::Stream(file) = &self.sink {
            let _ = rustix::pipe::fcntl_setpipe_size(file, 1 << 20);
        }
    }
}

fn named(error: io::Error, name: &str) -> io::Error {
    io::Error::new(error.kind(), format!("cannot write {name}: {error}"))
}

/// As `write_all`, but waits for room if another process has made the descriptor non-blocking.
fn write_blocking(file: &mut File, mut bytes: &[u8]) -> io::Result<()> {
    while !bytes.is_empty() {
        match file.write(bytes) {
            Ok(0) => return Err(io::ErrorKind::WriteZero.into()),
            Ok(count) => bytes = &bytes[count..],
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            #[cfg(unix)]
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => {
                use rustix::event::{PollFd, PollFlags, poll};
                rustix::io::retry_on_intr(|| poll(&mut [PollFd::new(file, PollFlags::OUT)], None))?;
            }
            Err(error) => return Err(error),
        }
    }
    Ok(())
}

/// Stdout, unless it is closed or read-only.
#[cfg(unix)]
fn stdout() -> io::Result<Sink> {
    use rustix::fs::{OFlags, fcntl_getfl};

    let descriptor = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned()?;
    match fcntl_getfl(&descriptor)?.intersects(OFlags::WRONLY | OFlags::RDWR) {
        true => Ok(Sink::Stream(descriptor.into())),
        false => Err(io::Error::other("it is not open for writing")),
    }
}

#[cfg(not(unix))]
fn stdout() -> io::Result<Sink> {
    Ok(Sink::Stdout(io::stdout()))
}

fn is_stdout(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"]
        .map(Path::new)
        .contains(&path)
}

/// A regular file, present or not, is replaced atomically; anything else is written in place.
fn open(path: &Path) -> io::Result<Sink> {
    // Opening without creating or truncating tests the permission and changes nothing.
    let old = match File::options().append(true).open(path) {
        Ok(file) => Some(file),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let is_regular = |file: &File| file.metadata().is_ok_and(|metadata| metadata.is_file());
    match (old, link_target(path)) {
        (Some(file), target) if !is_regular(&file) || target.is_none() => Ok(Sink::Stream(file)),
        (old, Some(target)) => AtomicFile::new(target, old.is_some()).map(Sink::AtomicFile),
        (_, None) => Err(io::ErrorKind::NotFound.into()),
    }
}

/// The name at the end of a chain of symbolic links, which need not exist yet. There is none if
/// the chain passes an open descriptor, as `/dev/stderr` does: its holder would not see a new file.
fn link_target(path: &Path) -> Option<PathBuf> {
    let mut path = std::path::absolute(path).ok()?;
    for _ in 0..=MAX_LINKS {
        let folder = path.parent()?;
        let holds_descriptors =
            |real: PathBuf| real.starts_with("/proc") || real == Path::new("/dev/fd");
        if folder.canonicalize().is_ok_and(holds_descriptors) {
            return None;
        }
        match fs::read_link(&path) {
            Ok(next) => path = folder.join(next),
            Err(_) => return Some(path),
        }
    }
    None
}
