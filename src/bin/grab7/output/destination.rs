//! What stdout or the path after `-o` turns out to be, and the unbuffered writes to it.

use std::fs::{self, File};
use std::io::{self, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use super::atomic_file::AtomicFile;

/// As many symbolic links as Linux follows in one path.
const MAX_LINKS: usize = 40;
/// Past this many bytes the output is a stream, and worth a few system calls of preparation.
const LONG_OUTPUT: u64 = 32 << 10;

pub struct Destination {
    sink: Sink,
    name: String,
    is_terminal: bool,
    is_stored: bool,
    written: u64,
}

enum Sink {
    /// Std's handle, which converts text for a Windows console, but cuts each write at its last
    /// newline.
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
            None => (stdout(), "stdout".into()),
            Some(path) => {
                let name = path.display().to_string();
                (open(path).map_err(|error| named(error, &name))?, name)
            }
        };
        let (is_terminal, is_stored) = match &mut sink {
            Sink::Stdout(stdout) => (stdout.is_terminal(), false),
            Sink::Stream(file) => (file.is_terminal(), file.stream_position().is_ok()),
            Sink::AtomicFile(_) => (false, true),
        };
        Ok(Self {
            sink,
            name,
            is_terminal,
            is_stored,
            written: 0,
        })
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    /// True of a pipe too, which may lead to a pager.
    pub fn may_reach_screen(&self) -> bool {
        self.is_terminal || !self.is_stored
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        let before = self.written;
        self.written += bytes.len() as u64;
        if before <= LONG_OUTPUT && self.written > LONG_OUTPUT {
            self.prepare_for_long_output();
        }
        match &mut self.sink {
            Sink::Stdout(stdout) => stdout.write_all(bytes).and_then(|()| stdout.flush()),
            Sink::Stream(file) => file.write_all(bytes),
            Sink::AtomicFile(draft) => draft.file().write_all(bytes),
        }
        .map_err(|error| named(error, &self.name))
    }

    pub fn finish(&mut self) -> io::Result<()> {
        match &mut self.sink {
            Sink::AtomicFile(draft) => draft.publish().map_err(|error| named(error, &self.name)),
            _ => Ok(()),
        }
    }

    fn prepare_for_long_output(&self) {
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

fn stdout() -> Sink {
    #[cfg(unix)]
    if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
        return Sink::Stream(descriptor.into());
    }
    Sink::Stdout(io::stdout())
}

fn is_stdout(path: &Path) -> bool {
    ["-", "/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"]
        .map(Path::new)
        .contains(&path)
}

/// A draft for a regular file, present or not; anything else is written in place.
fn open(path: &Path) -> io::Result<Sink> {
    // Opening without creating or truncating tests the permission and changes nothing.
    let old = match File::options().append(true).open(path) {
        Ok(file) => Some(file),
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        Err(error) => return Err(error),
    };
    let metadata = old.as_ref().and_then(|file| file.metadata().ok());
    let is_regular = metadata.as_ref().is_some_and(fs::Metadata::is_file);
    match (old, link_target(path)) {
        (Some(file), target) if !is_regular || target.is_none() => Ok(Sink::Stream(file)),
        (_, Some(target)) => AtomicFile::new(target, metadata).map(Sink::AtomicFile),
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
