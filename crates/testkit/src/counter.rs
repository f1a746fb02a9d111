//! The model that a flash counter is held to, shared by its tests and its fuzz target.

use pqmote_counter::{Counter, Error};

use crate::{MockFlash, PowerCut, Tear};

/// One event in the life of a device.
#[derive(Debug, Clone, Copy)]
pub enum Step {
    /// Raises the counter by this much and one more, opening it first if need be.
    Advance(u8),
    /// Opens the counter anew, and provisions it if it has never held a value.
    Reboot,
    /// The power fails after this many bytes. The counter stays open, as after a driver's error.
    Cut(u16, Tear),
    /// Torn writes read anew.
    Waver,
    /// This bit flips, modulo the size of the flash.
    Flip(u16),
}

/// A counter beside all that it may read as.
pub struct Model<const W: usize, const R: usize, const E: usize, const N: usize> {
    /// The flash.
    pub flash: MockFlash<W, R, E>,
    counter: Option<Counter<MockFlash<W, R, E>, N>>,
    /// The last value and payload that a call returned.
    known: Option<(u64, [u8; N])>,
    /// Those of the calls that have been cut since.
    attempted: Vec<(u64, [u8; N])>,
    calls: u8,
}

impl<const W: usize, const R: usize, const E: usize, const N: usize> Model<W, R, E, N> {
    /// A device with `pages` blank pages.
    pub fn new(pages: usize) -> Self {
        Self::on(MockFlash::new(pages))
    }

    /// A device with this blank flash.
    pub fn on(flash: MockFlash<W, R, E>) -> Self {
        Self { flash, counter: None, known: None, attempted: Vec::new(), calls: 0 }
    }

    /// A second device in the same state, switched off.
    pub fn fork(&self) -> Self {
        Self { flash: self.flash.fork(), counter: None, attempted: self.attempted.clone(), ..*self }
    }

    /// Takes the steps, and panics if the counter breaks a promise.
    pub fn run(&mut self, steps: &[Step]) {
        for &step in steps {
            match step {
                Step::Advance(by) => self.advance(by),
                Step::Reboot => self.reboot(),
                Step::Cut(bytes, tear) => self.flash.cut_after(bytes.into(), tear),
                Step::Waver => self.flash.waver(),
                Step::Flip(bit) => {
                    self.flash.flip(usize::from(bit) % (8 * self.flash.range().len()));
                }
            }
        }
    }

    /// Panics unless the counter opens and advances once the power stays on.
    pub fn assert_recovers(&mut self) {
        self.flash.power_on();
        self.reboot();
        let before = self.known.expect("a value").0;
        self.run(&[Step::Advance(0), Step::Reboot]);
        assert_eq!(self.known.expect("a value").0, before + 1);
    }

    /// Notes a call that is about to store `value`, with a payload of its own.
    fn attempt(&mut self, value: u64) -> [u8; N] {
        self.calls = self.calls.wrapping_add(1);
        self.attempted.push((value, [self.calls; N]));
        [self.calls; N]
    }

    fn reboot(&mut self) {
        let (flash, range) = (self.flash.clone(), self.flash.range());
        self.counter = None;
        let opened = match Counter::open(flash.clone(), range.clone()) {
            Err(Error::NotProvisioned) if self.known.is_none() => {
                Counter::provision(flash, range, 0, self.attempt(0))
            }
            opened => opened,
        };
        match opened {
            Ok(counter) => {
                self.observe((counter.value(), *counter.payload()));
                self.counter = Some(counter);
            }
            Err(error) => self.excuse(error),
        }
    }

    fn advance(&mut self, by: u8) {
        if self.counter.is_none() {
            self.reboot();
        }
        let Some(mut counter) = self.counter.take() else { return };
        let value = counter.value() + 1 + u64::from(by);
        let payload = self.attempt(value);
        match counter.advance(value, payload) {
            Ok(()) => {
                assert_eq!((counter.value(), *counter.payload()), (value, payload));
                self.known = Some((value, payload));
                self.attempted.clear();
            }
            // A call that failed had got through after all.
            Err(Error::NotForward) => {
                self.attempted.pop();
                assert!(counter.value() >= value);
                self.observe((counter.value(), *counter.payload()));
            }
            Err(error) => self.excuse(error),
        }
        self.counter = Some(counter);
    }

    fn observe(&mut self, read: (u64, [u8; N])) {
        let Self { known, attempted, .. } = self;
        if *known != Some(read) {
            assert!(attempted.contains(&read), "{read:?} is not {known:?} or in {attempted:?}");
            assert!(known.is_none_or(|known| known.0 < read.0), "{known:?} fell to {read:?}");
            *known = Some(read);
        }
    }

    fn excuse(&self, error: Error<PowerCut>) {
        assert_eq!(error, Error::Flash(PowerCut));
        assert!(self.flash.power_on());
    }
}
