//! A file that replaces another in one step, or leaves no trace.
//!
//! The draft has no name while it is written, so the system takes it away however the process
//! ends, and the long work needs no signal handler.

use std::fs::{File, Metadata};
use std::io::{self, Seek};
use std::path::{self, Path, PathBuf};

use signal_hook::consts::TERM_SIGNALS;
use tempfile::{Builder, TempPath};

use super::signals;

pub struct AtomicFile {
    file: File,
    target: PathBuf,
    /// Of the file that is replaced.
    old: Option<Metadata>,
}

impl AtomicFile {
    /// `target` is absolute, and no symbolic link.
    pub fn new(target: PathBuf, old: Option<Metadata>) -> io::Result<Self> {
        if target.to_string_lossy().ends_with(path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        let folder = folder_of(&target);
        // This names the cause more plainly than a failure to create a random name in the folder.
        folder.metadata()?;
        let file = tempfile::tempfile_in(folder)?;
        Ok(Self { file, target, old })
    }

    pub fn file(&mut self) -> &mut File {
        &mut self.file
    }

    /// Puts the draft in the target's place, with the owner and permissions of what was there.
    pub fn publish(&mut self) -> io::Result<()> {
        // For a moment the draft has a name of its own. A signal would leave that behind, and
        // could save no work any more, so from here to the exit signals pass unheeded.
        #[cfg(unix)]
        signals::ignore(signal_hook::consts::SIGHUP)?;
        for &signal in TERM_SIGNALS {
            signals::ignore(signal)?;
        }
        let named = self.link().or_else(|_| self.copy())?;
        named.persist(&self.target).map_err(|failed| failed.error)
    }

    /// Names the draft itself.
    #[cfg(target_os = "linux")]
    fn link(&self) -> io::Result<TempPath> {
        use std::os::fd::AsRawFd;

        use rustix::fs::{AtFlags, CWD, linkat};

        self.inherit(&self.file)?;
        let draft = format!("/proc/self/fd/{}", self.file.as_raw_fd());
        let link = |name: &Path| Ok(linkat(CWD, &draft, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
        let named = Builder::new().make_in(folder_of(&self.target), link)?;
        Ok(named.into_temp_path())
    }

    #[cfg(not(target_os = "linux"))]
    fn link(&self) -> io::Result<TempPath> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Names a copy, where the system cannot name an open file.
    fn copy(&mut self) -> io::Result<TempPath> {
        let create = |name: &Path| File::create_new(name);
        let mut named = Builder::new().make_in(folder_of(&self.target), create)?;
        self.inherit(named.as_file())?;
        self.file.rewind()?;
        io::copy(&mut self.file, named.as_file_mut())?;
        // A network file system may report a full disk no sooner than this.
        named.as_file().sync_all()?;
        Ok(named.into_temp_path())
    }

    fn inherit(&self, file: &File) -> io::Result<()> {
        let Some(old) = &self.old else {
            return Ok(());
        };
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            // Only root may give a file away, but its group can often be kept.
            let _ = fchown(file, Some(old.uid()), None);
            let _ = fchown(file, None, Some(old.gid()));
        }
        file.set_permissions(old.permissions())
    }
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

#[cfg(test)]
mod tests {
    use std::fs;
    use std::io::Write;

    use super::*;

    #[test]
    fn a_copy_holds_the_whole_draft_and_goes_when_dropped() {
        let folder = tempfile::tempdir().unwrap();
        let mut draft = AtomicFile::new(folder.path().join("answer"), None).unwrap();
        draft.file().write_all(b"189\n").unwrap();
        assert_eq!(fs::read(draft.copy().unwrap()).unwrap(), b"189\n");
        drop(draft);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
