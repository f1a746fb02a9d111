//! Why a ledger stops a key, and what the user can do about it.

use std::path::Path;

use super::history::{History, Standing};
use crate::scheme::lms::Share;

/// Why the key file `name`, which holds `share`, must not sign, split or export.
pub fn objection(name: &Path, share: Share, history: &History) -> Option<String> {
    let corrected = history.correct(share);
    let unadopted = not_adopted(name, share, history);
    let evidence = if share.remaining() == 0 || share == corrected {
        return unadopted;
    } else if share.next < corrected.next {
        format!("it is at index {}, but this machine's ledger is at {}", share.next, corrected.next)
    } else {
        format!("it still holds the indices from {} on, which were split off", corrected.end)
    };
    let name = name.display();
    let remedy = unadopted.unwrap_or_else(|| {
        format!(
            "If not, run `pqmote key advance --key {name}`, and add `--by N` if up to N more \
             signatures may have been made on another machine"
        )
    });
    Some(format!(
        "{name} is an old copy of its key, perhaps from a backup: {evidence}. Signing with it \
         would use a one-time key twice. Use the current file if there is one.\n{remedy}"
    ))
}

/// Why the ledger does not vouch for the file. A file with nothing left to sign needs no vouching.
pub fn not_adopted(name: &Path, share: Share, history: &History) -> Option<String> {
    let name = name.display();
    let cause = match history.standing(share) {
        _ if history.correct(share).remaining() == 0 => return None,
        Standing::Adopted => return None,
        Standing::Unknown => format!(
            "This machine's ledger does not know {name}, so it cannot tell whether another copy of \
             the key has signed"
        ),
        Standing::GivenAway => format!(
            "{name} was split off on this machine, and its ledger cannot tell whether the part has \
             signed on another"
        ),
        Standing::InCopiedLedger => format!(
            "This machine's ledger is a copy, as after a restore from a backup, so it may have \
             missed signatures that {name} made"
        ),
    };
    Some(format!(
        "{cause}. A one-time key that signs twice lets anyone forge.\n\
         If no other copy will sign again, adopt the key by saying where it stands:\n  \
         pqmote key adopt --key {name} --unused         # no copy has ever signed\n  \
         pqmote key adopt --key {name} --after PATH...  # past all its signatures and envelopes\n  \
         pqmote key advance --key {name} --to N         # N is the first unused index\n\
         A throw-away runner cannot keep an LMS key's state. Sign there with ML-DSA, which has \
         none: `pqmote keygen --alg ml-dsa-65 --out NAME`"
    ))
}

pub fn damaged_ledger(path: &Path) -> String {
    format!(
        "the ledger {} is damaged, so it cannot show that the key is current. Delete it, and then \
         say where the key stands with `pqmote key adopt`",
        path.display()
    )
}
