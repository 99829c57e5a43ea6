use std::fs::{self, DirBuilder, File, OpenOptions, TryLockError};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::{Store, Tick, nanoseconds};

/// Limit (time): The wait for another hook's lock. A lock is held only to reread and append, so its holder is stuck,
/// and the hook goes on without it.
const LOCK_PATIENCE: Duration = Duration::from_secs(2);

pub(crate) struct DiskStore {
    folder: PathBuf,
}

impl DiskStore {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// Runs `operation` on the file of `key`, making its folder only if that turns out to be missing.
    fn at<T>(&self, key: &str, operation: impl Fn(&Path) -> io::Result<T>) -> io::Result<T> {
        let path = self.folder.join(key);
        match operation(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let mut folder = DirBuilder::new();
                // Sessions hold prompts and copies of the user's files.
                #[cfg(unix)]
                std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
                folder
                    .recursive(true)
                    .create(path.parent().unwrap_or(&self.folder))?;
                operation(&path)
            }
            result => result,
        }
    }

    pub fn open(&self, key: &str) -> io::Result<File> {
        self.at(key, |path| {
            OpenOptions::new()
                .create(true)
                .write(true)
                .truncate(false)
                .open(path)
        })
    }
}

impl Store for DiskStore {
    fn read(&self, key: &str) -> Option<Vec<u8>> {
        fs::read(self.folder.join(key)).ok()
    }

    fn write(&self, key: &str, bytes: &[u8]) -> io::Result<()> {
        self.at(key, |path| {
            Ok(staged(path, bytes)?.persist(path).map(drop)?)
        })
    }

    fn append_line(&self, key: &str, line: &[u8]) -> io::Result<()> {
        self.at(key, |path| append_line(path, line))
    }

    fn remove(&self, key: &str) {
        let path = self.folder.join(key);
        let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
    }

    fn children(&self, key: &str) -> Vec<String> {
        let entries = fs::read_dir(self.folder.join(key))
            .into_iter()
            .flatten()
            .flatten();
        entries
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect()
    }

    fn rename(&self, key: &str, new_key: &str) {
        let _ = fs::rename(self.folder.join(key), self.folder.join(new_key));
    }

    fn size(&self, key: &str) -> Option<u64> {
        self.folder
            .join(key)
            .symlink_metadata()
            .ok()
            .filter(|it| it.is_file())
            .map(|it| it.len())
    }

    fn written(&self, key: &str) -> Option<u64> {
        fs::metadata(self.folder.join(key))
            .and_then(|it| it.modified())
            .ok()
            .map(nanoseconds)
    }

    fn lock(&self, key: &str) -> Box<dyn Send + '_> {
        let file = self.open(key).ok();
        let give_up = Instant::now() + LOCK_PATIENCE;
        while matches!(
            file.as_ref().map(File::try_lock),
            Some(Err(TryLockError::WouldBlock))
        ) && Instant::now() < give_up
        {
            std::thread::sleep(Duration::from_millis(1));
        }
        Box::new(file)
    }

    fn tick(&self, key: &str) -> Tick {
        Tick::stamped(self.open(key))
    }
}

/// Appends one line in one write, so that lines of several processes do not mix.
fn append_line(path: &Path, line: &[u8]) -> io::Result<()> {
    let mut file = OpenOptions::new()
        .read(true)
        .append(true)
        .create(true)
        .open(path)?;
    // A line that a crash or a full disk cut off must not take this one with it.
    let mut last = [b'\n'];
    if file.seek(SeekFrom::End(-1)).is_ok() {
        file.read_exact(&mut last)?;
    }
    let mend: &[u8] = if last == [b'\n'] { b"" } else { b"\n" };
    file.write_all(&[mend, line, b"\n"].concat())
}

/// Replaces a file of the user's so that a crash leaves the old or the new content. A symbolic link stays a link,
/// and the file keeps its permissions.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    fs::create_dir_all(path.parent().unwrap_or(Path::new(".")))?;
    let file = staged(&path, bytes)?;
    if let Ok(metadata) = fs::metadata(&path) {
        file.as_file().set_permissions(metadata.permissions())?;
    }
    file.as_file().sync_all()?;
    Ok(file.persist(&path).map(drop)?)
}

fn staged(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    #[cfg_attr(not(unix), expect(unused_mut))]
    let mut builder = tempfile::Builder::new();
    // As for any new file; the umask narrows it.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut file = builder.tempfile_in(path.parent().unwrap_or(Path::new(".")))?;
    file.write_all(bytes)?;
    Ok(file)
}
