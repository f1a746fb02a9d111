//! `pqmote key seed`.

use anyhow::{Result, ensure};

use crate::args::Seed;
use crate::report;
use crate::storage::{Access, Pending, is_taken};

pub fn run(args: &Seed) -> Result<()> {
    let (key, name) = (args.key.read_kem_key()?, args.out.display());
    ensure!(args.out.as_os_str() != "-", "a secret never goes to standard output: name a file");
    ensure!(!is_taken(&args.out), "{name} exists, and a key is never overwritten");
    Pending::reserve(&args.out, 0, Access::Owner)?.create(&*key.seed)?;
    report::done(format!(
        "Wrote {name}: the 64 secret bytes of this {} key. Delete it once it is in the device.",
        key.public.kem.name
    ));
    Ok(())
}
