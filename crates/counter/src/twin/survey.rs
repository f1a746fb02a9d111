//! Finding the page that holds the counter, whatever cuts have left in the others.
//!
//! Values rise within a page, and only its last record can be torn. Slot 0 repeats a value that
//! was sealed in the page before. A torn erase can leave any part of a page's old records.
//!
//! On flash with ECC it can also leave the page unreadable. A driver that fails on the page with the
//! newest value looks the same, so only the page before can tell the two apart.

use super::region::{Region, Slot};
use super::{NorFlash, twin};
use crate::Error;
use crate::record::Record;

/// What a page holds.
#[derive(Clone, Copy)]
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
    has_record: bool,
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

impl Rank {
    const NONE: Self = Self {
        has_record: false,
        firm: None,
        newest: 0,
        both_copies: false,
        sealed: false,
        lost_later_record: false,
        is_unmarked: false,
    };
}

#[twin]
impl<const N: usize> Survey<N> {
    pub(super) const NOTHING: Self = Self {
        page: 0,
        newest: Record::ZERO,
        settled: Record::ZERO,
        claimed: None,
        is_copy: false,
        runner_up: None,
        rank: Rank::NONE,
    };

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

    /// Turns [`NOTHING`](Self::NOTHING) into the survey of the page that holds the counter. To return
    /// one would take far more code.
    #[inline(never)]
    pub(super) async fn find<F: NorFlash>(
        &mut self,
        region: &mut Region<F, N>,
    ) -> Result<(), Error<F::Error>> {
        let (best, mut survey, mut page) = (self, Self::NOTHING, region.first_page());
        let (mut claimed, mut runner_up, mut obscured) = (None, None, None);
        loop {
            let failure = survey.read(region, page).await?;
            claimed = claimed.max(survey.claimed);
            if Region::<F, N>::HAS_MARKS && best.rank.has_record && survey.rank.has_record {
                runner_up = runner_up.max(Some(best.newest.value.min(survey.newest.value)));
            }
            if survey.rank > best.rank {
                *best = survey;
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
            // The page before must show that this one has no higher value.
            let (firm, before) = (best.rank.firm, region.previous_page(page));
            let is_read = best.read(region, before).await.is_ok_and(|failure| failure.is_none());
            if !is_read || !best.rank.is_unmarked || Some(best.newest.value) < firm {
                return Err(Error::Flash(error));
            }
        }
        if !best.rank.has_record {
            return Err(if region.has_any_seal().await {
                Error::Corrupt
            } else {
                Error::NotProvisioned
            });
        }
        (best.claimed, best.runner_up) = (claimed, runner_up);
        if best.rank.lost_later_record { Err(Error::Corrupt) } else { Ok(()) }
    }

    /// Becomes the survey of `page`. Returns the driver's error, if that may hide a sealed record.
    #[inline(never)]
    async fn read<F: NorFlash>(
        &mut self,
        region: &mut Region<F, N>,
        page: u32,
    ) -> Result<Option<F::Error>, Error<F::Error>> {
        let (mut slot, mut failure, mut lost_later_record) = (Slot::EMPTY, None, false);
        let is_unmarked = region.is_unmarked(page).await.unwrap_or(false);
        (self.page, self.claimed, self.rank) = (page, None, Rank::NONE);
        for number in (0..Region::<F, N>::SLOTS).rev() {
            region.read_slot(page + number * Region::<F, N>::SLOT_LEN, &mut slot).await?;
            let (both_copies, sealed, value) = (slot.both_copies, slot.sealed, slot.record.value);
            failure = slot.obscured_by.take().or(failure);
            if !slot.has_copy {
                lost_later_record |= sealed;
                continue;
            }
            // A later record that does not rise was not written by a counter.
            if !self.rank.has_record || self.newest.value <= value {
                (self.newest, self.settled) = (slot.record, slot.record);
                (self.claimed, self.is_copy) = (None, number == 0);
                let (has_record, firm, newest) = (true, None, value);
                self.rank = Rank {
                    has_record,
                    firm,
                    newest,
                    both_copies,
                    sealed,
                    lost_later_record,
                    is_unmarked,
                };
            }
            let settled = sealed || number == 0;
            if settled || both_copies {
                self.rank.firm.get_or_insert(value);
            }
            if settled || (both_copies && slot.seal_begun) {
                self.claimed.get_or_insert(value);
            }
            if settled {
                self.settled = slot.record;
                break;
            }
        }
        Ok(failure)
    }
}
