//! Where the command writes, and what it may replace there.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use anyhow::{Result, bail, ensure};

use crate::format::{Kind, public_key};
use crate::report;
use crate::scheme::PublicKey;
use crate::storage::{Access, Pending, folder_of, is_taken, read_small, resolve, sweep};

/// Names what would be lost with a file, if anything.
type Loss = Box<dyn Fn(&Path) -> Option<String>>;

/// Where a signature, an envelope or the bytes to be signed go: a file, or standard output.
pub struct Output {
    name: PathBuf,
    /// Through any symbolic links. `None` is standard output.
    destination: Option<PathBuf>,
    loss: Option<Loss>,
    access: Access,
}

impl Output {
    /// `-` is standard output. The `spare` methods then judge what a file holds.
    pub fn plan(name: &Path) -> Result<Self> {
        if name.as_os_str() == "-" {
            ensure!(!io::stdout().is_terminal(), "the output is binary: use a file or a pipe");
            report::keep_stdout_for_output();
            return Ok(Self {
                name: name.into(),
                destination: None,
                loss: None,
                access: Access::Anyone,
            });
        }
        let destination = resolve(name)?;
        Pending::probe(&destination)?;
        Ok(Self {
            name: name.into(),
            destination: Some(destination),
            loss: None,
            access: Access::Anyone,
        })
    }

    /// Only its owner may read the file.
    pub fn keep_private(&mut self) {
        self.access = Access::Owner;
    }

    pub fn destination(&self) -> Option<&Path> {
        self.destination.as_deref()
    }

    /// Fails if it is one of `files`.
    pub fn spare<P: AsRef<Path>>(&self, files: &[P], what: &str) -> Result<()> {
        let mut files = files.iter().filter_map(|file| fs::canonicalize(file).ok());
        ensure!(!files.any(|file| Some(file) == self.destination), "{self} would replace {what}");
        Ok(())
    }

    /// Fails if it is a key or a file of a key, which nothing may replace.
    pub fn spare_keys(&self) -> Result<()> {
        match self.destination().and_then(Kind::of_file) {
            None | Some(Kind::Signature | Kind::Envelope | Kind::McubootImage) => Ok(()),
            Some(key) => bail!("{self} would replace {key}"),
        }
    }

    /// Fails if the file has content that `loss` names, unless the user `forced` it.
    pub fn spare_content(
        &self,
        forced: bool,
        loss: impl FnOnce(&Path) -> Option<String>,
    ) -> Result<()> {
        let has_content = |path: &&Path| path.metadata().is_ok_and(|file| file.len() > 0);
        match self.destination().filter(has_content).filter(|_| !forced).and_then(loss) {
            Some(loss) => bail!("{self} would replace {loss}. Choose another name, or add --force"),
            None => Ok(()),
        }
    }

    /// The same, now and again before the file is replaced: another job may write it meanwhile.
    pub fn keep_sparing(&mut self, forced: bool, loss: Loss) -> Result<()> {
        self.loss = (!forced).then_some(loss);
        self.check_again()
    }

    fn check_again(&self) -> Result<()> {
        self.loss.iter().try_for_each(|loss| self.spare_content(false, loss))
    }

    /// Removes what killed commands left in its folder.
    pub fn sweep_folder(&self) {
        self.destination().map(folder_of).map(sweep);
    }

    /// Takes `len` bytes of the disk.
    pub fn reserve(&self, len: u64) -> Result<Sink<'_>> {
        self.check_again()?;
        let file = self.destination().map(|path| Pending::reserve(path, len, self.access));
        Ok(Sink { output: self, file: file.transpose()? })
    }
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.destination {
            Some(_) => self.name.display().fmt(f),
            None => f.write_str("standard output"),
        }
    }
}

/// An output that is being written.
pub struct Sink<'o> {
    output: &'o Output,
    file: Option<Pending>,
}

impl Sink<'_> {
    pub fn write(&mut self, bytes: &[u8]) -> Result<()> {
        self.file.as_mut().map_or_else(|| report::output(bytes), |file| file.write(bytes))
    }

    /// Writes the last bytes. Only now does a file get its name.
    pub fn finish(self, bytes: &[u8]) -> Result<()> {
        let Some(mut file) = self.file else { return report::output(bytes) };
        file.complete(bytes)?;
        self.output.check_again()?;
        file.publish()
    }
}

/// Fails if `path` is taken by anything but `key`.
pub fn check_free_for(key: Option<&PublicKey>, path: &Path) -> Result<()> {
    let holds = |key| {
        path.is_file()
            && read_small(path)
                .is_ok_and(|file| public_key::decode(&file).ok().as_ref() == Some(key))
    };
    ensure!(
        !is_taken(path) || key.is_some_and(holds),
        "{} exists, and a key is never overwritten",
        path.display()
    );
    Ok(())
}

/// Writes `key`, unless the file holds it already.
pub fn save_public_key(key: &PublicKey, path: &Path) -> Result<()> {
    if is_taken(path) {
        return check_free_for(Some(key), path);
    }
    Pending::reserve(path, 0, Access::Anyone)?.create(&public_key::to_file(key))
}
