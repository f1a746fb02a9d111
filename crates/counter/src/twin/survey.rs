//! Finding the page that holds the counter, whatever cuts have left in the others.
//!
//! Values rise within a page, and only its last record can be torn. Slot 0 repeats a value that
//! was sealed in the page before. A torn erase can leave any part of a page's old records.
//!
//! On flash with ECC it can also leave the page unreadable. A driver that fails on the page with the
//! newest value looks the same, so only the page before can tell the two apart.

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
    /// It has its flag and no mark, which a page that is half erased may not.
    is_unmarked: bool,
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
        let (mut claimed, mut runner_up, mut obscured) = (None, None, None);
        loop {
            let mut failure = None;
            if let Some(survey) = Self::of_page(region, page, &mut failure).await? {
                claimed = claimed.max(survey.claimed);
                if let Some(best) = &best {
                    runner_up = runner_up.max(Some(best.newest.value.min(survey.newest.value)));
                }
                if best.as_ref().is_none_or(|best| survey.rank > best.rank) {
                    best = Some(survey);
                }
            }
            if let Some(error) = failure {
                // An unreadable page is the next to be erased, so cuts never leave two.
                if obscured.is_some() || !Region::<F, N>::HAS_MARKS {
                    return Err(Error::Flash(error));
                }
                obscured = Some((page, error));
            }
            page = region.next_page(page);
            if page == region.first_page() {
                break;
            }
        }
        if let Some((page, error)) = obscured {
            let firm = best.and_then(|best| best.rank.firm);
            best = Self::vouching_for(region, page).await;
            if best.as_ref().is_none_or(|before| Some(before.newest.value) < firm) {
                return Err(Error::Flash(error));
            }
        }
        match best {
            Some(best) if best.rank.lost_later_record => Err(Error::Corrupt),
            Some(best) => Ok(Self { claimed, runner_up, ..best }),
            None if region.has_any_seal().await => Err(Error::Corrupt),
            None => Err(Error::NotProvisioned),
        }
    }

    /// The page before `page`, if it shows that `page` has no higher value.
    async fn vouching_for<F: NorFlash>(region: &mut Region<F, N>, page: u32) -> Option<Self> {
        let (before, mut failure) = (region.previous_page(page), None);
        let survey = Self::of_page(region, before, &mut failure).await.ok()?;
        survey.filter(|it| it.rank.is_unmarked && failure.is_none())
    }

    async fn of_page<F: NorFlash>(
        region: &mut Region<F, N>,
        page: u32,
        failure: &mut Option<F::Error>,
    ) -> Result<Option<Self>, Error<F::Error>> {
        let (mut found, mut lost_later_record) = (None, false);
        let is_unmarked = region.is_unmarked(page).await.unwrap_or(false);
        for number in (0..Region::<F, N>::SLOTS).rev() {
            let slot = region.read_slot(page + number * Region::<F, N>::SLOT_LEN).await?;
            let (both_copies, sealed) = (slot.both_copies, slot.sealed);
            if let Some(error) = slot.obscured_by {
                *failure = Some(error);
            }
            let Some(record) = slot.record else {
                lost_later_record |= sealed;
                continue;
            };
            // A record that does not rise was not written by a counter.
            found.take_if(|later: &mut Self| later.newest.value <= record.value);
            let (firm, newest) = (None, record.value);
            let rank = Rank { firm, newest, both_copies, sealed, lost_later_record, is_unmarked };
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
