//! The tree cache's file, and filling it on every core. The library checks its MAC.

use std::io::Read;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use pqmote::hash::Hash;
use pqmote::lms::{CacheStatus, Height, Join, Level, Params, PrivateKey, Width};

use crate::report;
use crate::scheme::lms::{PublicKey, Secret, with_hash};
use crate::storage::{Access, Pending, is_taken, open_regular};

/// Every `sign` hashes the whole cache, and computes the leaves below one cached node. This size
/// keeps the sum small: 8 leaves at H15, 16 at H20 and 512 at H25.
const MAX_LEN: usize = 4_500_000;
const MIN_UNCACHED_HEIGHT: u32 = 3;

/// The first section's format version, which follows its MAC.
const VERSION: u8 = 1;
const VERSION_AT: usize = 32;

const STEP: Duration = Duration::from_millis(150);
const FIRST_CHECKPOINT: Duration = Duration::from_secs(1);
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(10);

pub struct Cache {
    path: PathBuf,
    bytes: Vec<u8>,
    /// Whether `bytes` came from the file, and nothing has checked them yet.
    is_unchecked: bool,
}

impl Cache {
    /// A cache for a key that has none yet.
    pub fn blank(path: PathBuf, secret: &Secret) -> Result<Self> {
        let len = with_hash!(secret.hash, |hash| Ok(layout(&hash, &secret.params).1))?;
        Ok(Self { path, bytes: vec![0; len], is_unchecked: false })
    }

    /// The cache in `path`. One that cannot be read is reported, and starts blank.
    pub fn load(path: PathBuf, secret: &Secret) -> Result<Self> {
        let mut cache = Self::blank(path, secret)?;
        match read(&cache.path) {
            Ok(bytes) if bytes.get(VERSION_AT) > Some(&VERSION) => {
                report_rebuild(&cache.path, "is damaged or in a newer format");
            }
            Ok(bytes) if bytes.len() == cache.bytes.len() => {
                (cache.bytes, cache.is_unchecked) = (bytes, true);
            }
            Ok(_) => report_rebuild(&cache.path, DAMAGED),
            _ if is_taken(&cache.path) => report_rebuild(&cache.path, "cannot be read"),
            _ => report_rebuild(&cache.path, "is missing"),
        }
        Ok(cache)
    }

    /// The top tree of the cache that has this `start` and `len`, if it is one. Its MAC is not checked.
    pub fn top_level(start: &[u8], len: u64) -> Option<Level> {
        let &[VERSION, depth @ ..=25, height, width, ref rest @ ..] = start.get(VERSION_AT..)?
        else {
            return None;
        };
        let (done, first_index) = (u32::from_be_bytes(*rest.first_chunk()?), rest.get(4..12)?);
        let fits = depth <= height && done <= 1 << depth && len >= 48 + 24 * ((2 << depth) - 1);
        (fits && first_index == [0; 8])
            .then_some(Level::new(Height::new(height.into())?, Width::new(width.into())?))
    }

    /// The key, with every tree that signature number `index` needs in its cache.
    pub fn prepare<H: Hash + Send + Sync>(
        &mut self,
        hash: H,
        secret: &Secret,
        index: u64,
    ) -> Result<PrivateKey<'_, H>> {
        let uncached_height = layout(&hash, &secret.params).0;
        let mut key = secret.private_key(hash)?;
        let status = key.attach_cache(&mut self.bytes)?;
        if std::mem::take(&mut self.is_unchecked) {
            if status != CacheStatus::Authentic {
                report_rebuild(&self.path, DAMAGED);
            } else if !key.prepare(index, 0)?.is_complete() {
                report::note(format!("building what the cache {} lacks", self.path.display()));
            }
        }
        fill(&mut key, index, uncached_height, &self.path)?;
        Ok(key)
    }

    /// Does the slow part of key generation, and leaves the cache ready for `index`.
    pub fn public_key(&mut self, secret: &Secret, index: u64) -> Result<PublicKey> {
        with_hash!(secret.hash, |hash| {
            let public = self.prepare(hash, secret, index)?.public_key()?;
            Ok(PublicKey::new(public.as_bytes(), secret.params.form())?)
        })
    }

    /// Fails if a new key's cache would replace a file that is no cache.
    pub fn check_free(path: &Path) -> Result<()> {
        let is_cache = |bytes: Vec<u8>| {
            let header = bytes.get(VERSION_AT..);
            matches!(header, Some([VERSION, 0..=25, 5 | 10 | 15 | 20 | 25, 1 | 2 | 4 | 8, ..]))
        };
        ensure!(
            !is_taken(path) || read(path).is_ok_and(is_cache),
            "{} exists, and the key needs that name for its cache",
            path.display()
        );
        Ok(())
    }

    /// Copies a cache file, if there is one.
    pub fn copy(from: &Path, to: &Path) {
        if let Ok(bytes) = read(from) {
            save(to, &bytes);
        }
    }
}

/// The uncached height, and the cache's length.
fn layout<H: Hash>(_: &H, params: &Params) -> (u32, usize) {
    let mut height = MIN_UNCACHED_HEIGHT;
    while params.cache_len::<H>(height) > MAX_LEN {
        height += 1;
    }
    (height, params.cache_len::<H>(height))
}

const DAMAGED: &str = "is damaged or from another key";

fn report_rebuild(path: &Path, problem: &str) {
    report::warn(format!("the cache {} {problem}, and is being rebuilt", path.display()));
}

/// Stops just past the length of the largest cache.
fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    open_regular(path)?.take(MAX_LEN as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// A cache only saves time, so failing to write it is no error.
fn save(path: &Path, bytes: &[u8]) {
    let saved = Pending::reserve(path, 0, Access::Anyone).and_then(|file| file.replace(bytes));
    if let Err(error) = saved {
        report::warn(format!("{error:#}; the next run must compute the cache again"));
    }
}

struct Rayon;

impl Join for Rayon {
    fn join<A: Send, B: Send>(
        &self,
        a: impl FnOnce() -> A + Send,
        b: impl FnOnce() -> B + Send,
    ) -> (A, B) {
        rayon::join(a, b)
    }
}

/// Computes what the cache lacks, and saves it now and then, so that a stopped run resumes.
fn fill<H: Hash + Send + Sync>(
    key: &mut PrivateKey<'_, H>,
    index: u64,
    uncached_height: u32,
    path: &Path,
) -> Result<()> {
    let mut progress = key.prepare(index, 0)?;
    if progress.is_complete() {
        return Ok(());
    }
    // Where no thread can be started, this one does the work.
    let pool = rayon::ThreadPoolBuilder::new().build().ok();
    let threads = pool.as_ref().map_or(1, |pool| pool.current_num_threads() as u32);
    let bar = report::progress_bar("Building trees", progress.done.into(), progress.total.into());
    let (mut leaves, mut checkpoint) =
        (threads << uncached_height, Instant::now() + FIRST_CHECKPOINT);
    loop {
        let start = Instant::now();
        progress = match &pool {
            Some(pool) => pool.install(|| key.prepare_parallel(index, leaves, &Rayon)),
            None => key.prepare(index, leaves),
        }?;
        if progress.is_complete() {
            drop(bar);
            save(path, key.cache());
            return Ok(());
        }
        bar.set_position(progress.done.into());
        if start.elapsed() < STEP {
            leaves = leaves.saturating_mul(2);
        }
        if Instant::now() >= checkpoint {
            bar.suspend(|| save(path, key.cache()));
            checkpoint = Instant::now() + CHECKPOINT_INTERVAL;
        }
    }
}
