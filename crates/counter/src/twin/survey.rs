//! Finding the page that holds the counter, whatever cuts have left in the others.
//!
//! Values rise within a page, and only its last record can be torn. Slot 0 repeats a value that
//! was sealed in the page before. A torn erase can leave any part of a page's old records.
//!
//! On flash with ECC it can also leave the page unreadable. A driver that fails on the page with the
//! newest value looks the same, except that the page before is then marked.

use super::region::Region;
use super::{NorFlash, twin};
use crate::Error;
use crate::record::Record;

/// A page with at least one readable record.
pub(super) struct Survey<const N: usize> {
    pub(super) page: u32,
    /// The last readable record.
    pub(super) newest: Record<N>,
    /// The last record that is known to have been sealed: the one that starts the next page.
    pub(super) settled: Record<N>,
    /// No advance to a higher value has succeeded, in any page: none got as far as its seal.
    pub(super) claimed: Option<u64>,
    /// Whether the newest record is in the first slot.
    is_copy: bool,
    /// The highest value in any other page.
    runner_up: Option<u64>,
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
    /// No read has failed that could hide a later record, or the mark.
    is_legible: bool,
}

#[twin]
impl<const N: usize> Survey<N> {
    /// Whether the newest record would survive a flipped bit as it stands.
    pub(super) fn is_whole(&self) -> bool {
        self.rank.both_copies && self.rank.sealed
    }

    /// Whether the page is known not to be half erased, so that it can be written. A page is erased
    /// only while another has its value, and that one may have been erased since.
    pub(super) fn can_be_marked(&self, is_erased_by_this_run: bool) -> bool {
        let is_ahead = self.runner_up.map_or(is_erased_by_this_run, |it| it < self.newest.value);
        self.is_whole() && !self.is_copy && is_ahead
    }

    /// Surveys the page that holds the counter.
    pub(super) async fn of<F: NorFlash>(
        region: &mut Region<F, N>,
    ) -> Result<Self, Error<F::Error>> {
        let (mut best, mut page) = (None::<Self>, region.first_page());
        let (mut claimed, mut runner_up, mut left, mut failure) = (None, None, None, None);
        loop {
            if let Some(mut survey) = Self::of_page(region, page, &mut failure).await? {
                let mark = region.is_marked(page).await;
                survey.rank.is_legible &= mark.is_some();
                claimed = claimed.max(survey.claimed);
                if survey.rank.is_legible && mark == Some(true) {
                    left = left.max(survey.rank.firm);
                }
                if let Some(best) = &best {
                    runner_up = runner_up.max(Some(best.newest.value.min(survey.newest.value)));
                }
                if best.as_ref().is_none_or(|best| survey.rank > best.rank) {
                    best = Some(survey);
                }
            }
            page = region.next_page(page);
            if page == region.first_page() {
                break;
            }
        }
        match (best, failure) {
            (None, Some(error)) => Err(Error::Flash(error)),
            (None, None) if region.has_any_seal().await => Err(Error::Corrupt),
            (None, None) => Err(Error::NotProvisioned),
            (Some(best), Some(error))
                if !best.rank.is_legible || left.is_some_and(|it| Some(it) >= best.rank.firm) =>
            {
                Err(Error::Flash(error))
            }
            (Some(best), _) if best.rank.lost_later_record => Err(Error::Corrupt),
            (Some(best), _) => Ok(Self { claimed, runner_up, ..best }),
        }
    }

    async fn of_page<F: NorFlash>(
        region: &mut Region<F, N>,
        page: u32,
        failure: &mut Option<F::Error>,
    ) -> Result<Option<Self>, Error<F::Error>> {
        let (mut found, mut lost_later_record, mut is_legible) = (None, false, true);
        for number in (0..Region::<F, N>::SLOTS).rev() {
            let slot = region.read_slot(page + number * Region::<F, N>::SLOT_LEN).await?;
            let (both_copies, sealed) = (slot.both_copies, slot.sealed);
            if let Some(error) = slot.obscured_by {
                is_legible &= slot.record.is_some();
                *failure = Some(error);
            }
            let Some(record) = slot.record else {
                lost_later_record |= sealed;
                continue;
            };
            // A record that does not rise was not written by a counter.
            found.take_if(|later: &mut Self| later.newest.value <= record.value);
            let (firm, newest) = (None, record.value);
            let rank = Rank { firm, newest, both_copies, sealed, lost_later_record, is_legible };
            let survey = found.get_or_insert(Self {
                page,
                newest: record,
                settled: record,
                claimed: None,
                is_copy: number == 0,
                runner_up: None,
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
