//! A file that replaces another in one step, or leaves no trace.
//!
//! The temporary file has no name while it is written, so the system deletes it however the
//! process ends, and the long work needs no signal handler. The crate `atomic-write-file` does
//! this too, but it drops ACLs and has no way round a refused rename.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{self, Path, PathBuf};

use signal_hook::consts::TERM_SIGNALS;
use tempfile::{Builder, TempPath};

use super::signals;

pub struct AtomicFile {
    temporary: File,
    target: PathBuf,
    target_exists: bool,
}

impl AtomicFile {
    /// `target` must be absolute, and not a symbolic link.
    pub fn new(target: PathBuf, target_exists: bool) -> io::Result<Self> {
        if target.to_string_lossy().ends_with(path::is_separator) {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        if target_exists {
            open_for_writing(&target)?;
        }
        // A missing folder gives a plainer message here than it would in `tempfile_in`.
        folder_of(&target).metadata()?;
        Ok(Self {
            temporary: tempfile::tempfile_in(folder_of(&target))?,
            target,
            target_exists,
        })
    }

    pub fn file(&self) -> &File {
        &self.temporary
    }

    /// Renames the new contents over the target. If the target's access rights cannot be copied,
    /// or the rename is refused (a sticky folder, a bind mount), overwrites the target instead.
    pub fn commit(self) -> io::Result<()> {
        self.temporary.sync_all()?;
        // From here on, a signal would leave a stray file or a half-written one.
        #[cfg(unix)]
        signals::ignore(signal_hook::consts::SIGHUP)?;
        for &signal in TERM_SIGNALS {
            signals::ignore(signal)?;
        }
        let named = self.link().or_else(|_| self.copy());
        match named.map(|named| named.persist(&self.target)) {
            Ok(Ok(())) => {
                // Not every system can open or sync a folder, and the file is in place already.
                let _ = File::open(folder_of(&self.target)).and_then(|folder| folder.sync_all());
                Ok(())
            }
            failed if self.target_exists => {
                drop(failed);
                overwrite(&open_for_writing(&self.target)?, &self.temporary)
            }
            Ok(Err(failed)) => Err(io::Error::other(format!(
                "{}; the answer is in {}",
                failed.error,
                failed.path.keep()?.display()
            ))),
            Err(error) => Err(error),
        }
    }

    /// Gives the temporary file a name, with `linkat`.
    #[cfg(target_os = "linux")]
    fn link(&self) -> io::Result<TempPath> {
        use std::os::fd::AsRawFd;

        use rustix::fs::{AtFlags, CWD, linkat};

        self.copy_access_rights(&self.temporary)?;
        let source = format!("/proc/self/fd/{}", self.temporary.as_raw_fd());
        let link = |name: &Path| Ok(linkat(CWD, &source, CWD, name, AtFlags::SYMLINK_FOLLOW)?);
        let named = Builder::new().make_in(folder_of(&self.target), link)?;
        Ok(named.into_temp_path())
    }

    #[cfg(not(target_os = "linux"))]
    fn link(&self) -> io::Result<TempPath> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Makes a named copy, where the system cannot name an open file.
    fn copy(&self) -> io::Result<TempPath> {
        let create = |name: &Path| File::create_new(name);
        let named = Builder::new().make_in(folder_of(&self.target), create)?;
        self.copy_access_rights(named.as_file())?;
        overwrite(named.as_file(), &self.temporary)?;
        Ok(named.into_temp_path())
    }

    /// Gives `new` the old file's group, extended attributes (which hold the ACL) and mode.
    fn copy_access_rights(&self, new: &File) -> io::Result<()> {
        if !self.target_exists {
            return Ok(());
        }
        let old = open_for_writing(&self.target)?;
        let metadata = old.metadata()?;
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};

            use xattr::FileExt;

            // Only root may give a file away, and the group matters more: it has rights of its own.
            let _ = fchown(new, Some(metadata.uid()), None);
            fchown(new, None, Some(metadata.gid()))?;
            let names = |file: &File| match file.list_xattr() {
                Err(error) if error.kind() == io::ErrorKind::Unsupported => Ok(Vec::new()),
                names => names.map(Vec::from_iter),
            };
            // The new file may have inherited an ACL from its folder.
            for name in [names(&old)?, names(new)?].concat() {
                match old.get_xattr(&name)? {
                    value if value == new.get_xattr(&name)? => {}
                    Some(value) => new.set_xattr(&name, &value)?,
                    None => new.remove_xattr(&name)?,
                }
            }
        }
        new.set_permissions(metadata.permissions())
    }
}

/// Gives `file` the contents of `source`. The part beyond its present end is written first, so a
/// full disk is met while the old contents are whole.
fn overwrite(mut file: &File, mut source: &File) -> io::Result<()> {
    let (old_length, length) = (file.metadata()?.len(), source.metadata()?.len());
    let mut copy = |start, count| {
        file.seek(SeekFrom::Start(start))?;
        source.seek(SeekFrom::Start(start))?;
        io::copy(&mut source.take(count), &mut file)
    };
    if let Err(error) = copy(old_length, length) {
        return file.set_len(old_length).and(Err(error));
    }
    copy(0, old_length)?;
    file.set_len(length)?;
    file.sync_all()
}

fn open_for_writing(path: &Path) -> io::Result<File> {
    File::options().write(true).open(path)
}

fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}
