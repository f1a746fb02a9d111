//! A download that takes its payloads from a [`Fetch`].

use super::download::{Destination, Download};
use crate::envelope::Envelope;
use crate::{Error, Fetch, Installed};

impl<D: Destination> Download<'_, D> {
    /// Runs a download that has not started to its end. `offered` has the integrated payloads.
    #[inline(never)]
    pub(super) fn pull(
        &mut self,
        offered: Envelope<'_>,
        fetcher: &mut dyn Fetch,
    ) -> Result<Installed, Error> {
        let outcome = self.pull_payloads(offered, fetcher);
        self.conclude(outcome)?;
        self.commit()
    }

    fn pull_payloads(
        &mut self,
        offered: Envelope<'_>,
        fetcher: &mut dyn Fetch,
    ) -> Result<(), Error> {
        self.run(offered)?;
        while let Some(request) = self.request() {
            if request.offset == 0 || !fetcher.resume(&request)? {
                self.journal.is_stale |= request.offset > 0;
                self.writer.go_to(0);
                fetcher.open(request.uri, request.arguments)?;
            }
            while let count @ 1.. = fetcher.read(self.writer.room())? {
                self.take(count)?;
            }
            self.close()?;
            self.run(offered)?;
        }
        Ok(())
    }
}
