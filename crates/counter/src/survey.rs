//! Finding the page that holds the counter, whatever cuts have left in the others.
//!
//! Values rise within a page, and only its last record can be torn. Slot 0 repeats a value that
//! was sealed in the page before. A torn erase can leave any part of a page's old records.

use embedded_storage::nor_flash::NorFlash;

use crate::Error;
use crate::record::Record;
use crate::region::Region;

/// A page with at least one readable record.
pub(crate) struct Survey<const N: usize> {
    pub(crate) page: u32,
    /// The last readable record.
    pub(crate) newest: Record<N>,
    /// The last record that is known to have been sealed: the one that starts the next page.
    pub(crate) settled: Record<N>,
    /// No advance to a higher value has succeeded, in any page: none got as far as its seal.
    pub(crate) claimed: Option<u64>,
    rank: Rank,
}

/// The page with the highest rank holds the counter, and is never erased. Fields count in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Rank {
    /// The highest value that more than one torn write speaks for. It comes first, so that a torn
    /// record that was passed over as unreadable cannot outrank later ones if it becomes readable.
    firm: Option<u64>,
    newest: u64,
    both_copies: bool,
    sealed: bool,
    /// A seal without a readable copy follows the newest record. A torn erase can leave that too,
    /// but only in a page that another outranks with the value that was lost.
    lost_later_record: bool,
}

impl<const N: usize> Survey<N> {
    /// Whether the newest record would survive a flipped bit as it stands.
    pub(crate) fn is_whole(&self) -> bool {
        self.rank.both_copies && self.rank.sealed
    }

    /// Surveys the page that holds the counter.
    pub(crate) fn of<F: NorFlash>(region: &mut Region<F, N>) -> Result<Self, Error<F::Error>> {
        let (mut best, mut page) = (None::<Self>, region.first_page());
        let mut claimed = None;
        loop {
            if let Some(survey) = Self::of_page(region, page)? {
                claimed = claimed.max(survey.claimed);
                if best.as_ref().is_none_or(|best| survey.rank > best.rank) {
                    best = Some(survey);
                }
            }
            page = region.next_page(page);
            if page == region.first_page() {
                break;
            }
        }
        match best {
            Some(best) if best.rank.lost_later_record => Err(Error::Corrupt),
            Some(best) => Ok(Self { claimed, ..best }),
            None if region.has_any_seal()? => Err(Error::Corrupt),
            None => Err(Error::NotProvisioned),
        }
    }

    fn of_page<F: NorFlash>(
        region: &mut Region<F, N>,
        page: u32,
    ) -> Result<Option<Self>, Error<F::Error>> {
        let (mut found, mut lost_later_record) = (None, false);
        for number in (0..Region::<F, N>::SLOTS).rev() {
            let slot = region.read_slot(page + number * Region::<F, N>::SLOT_LEN)?;
            let (both_copies, sealed) = (slot.both_copies, slot.sealed);
            let Some(record) = slot.record else {
                lost_later_record |= sealed;
                continue;
            };
            // A record that does not rise was not written by a counter.
            found.take_if(|later: &mut Self| later.newest.value <= record.value);
            let rank =
                Rank { firm: None, newest: record.value, both_copies, sealed, lost_later_record };
            let survey = found.get_or_insert(Self {
                page,
                newest: record,
                settled: record,
                claimed: None,
                rank,
            });
            let settled = sealed || number == 0;
            if settled || both_copies {
                survey.rank.firm.get_or_insert(record.value);
            }
            if settled || (both_copies && slot.seal_begun) {
                survey.claimed.get_or_insert(record.value);
            }
            if settled {
                survey.settled = record;
                break;
            }
        }
        Ok(found)
    }
}
