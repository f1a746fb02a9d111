//! Dehornoy's handle reduction, in place.
//!
//! A handle is `e*k, ..., -e*k` with no letter of index `k` or `k - 1` inside. The word lies at both
//! ends of its buffer, so that a reduction moves the handle's letters and no others:
//!
//! ```text
//! | scanned, with no handle | free | still to scan |
//! 0                      scanned  next       CAPACITY
//! ```

use super::{Letter, Overflow, Word};

impl<const N: usize, const CAPACITY: usize> Word<N, CAPACITY> {
    /// Reduces handles, always the one that ends first, until there are none. The word is then empty
    /// exactly if its braid is trivial.
    ///
    /// This always ends, but no useful bound is known on the time or on the lengths along the way.
    /// On overflow, the word still spells the same braid.
    pub fn reduce_handles(&mut self) -> Result<(), Overflow> {
        let len = self.len();
        self.0.resize(CAPACITY, Letter::with_sign(1, true)).map_err(|_| Overflow)?;
        self.0.copy_within(..len, CAPACITY - len);

        let mut scan = Scan { buffer: &mut self.0, scanned: 0, next: CAPACITY - len };
        let outcome = scan.run();
        let Scan { scanned, next, .. } = scan;
        self.0.copy_within(next.., scanned);
        self.0.truncate(scanned + CAPACITY - next);
        outcome
    }
}

struct Scan<'a, const N: usize> {
    buffer: &'a mut [Letter<N>],
    scanned: usize,
    next: usize,
}

impl<const N: usize> Scan<'_, N> {
    fn run(&mut self) -> Result<(), Overflow> {
        while let Some(&letter) = self.buffer.get(self.next) {
            let k = letter.index();
            let nearest = self.buffer[..self.scanned]
                .iter()
                .rposition(|earlier| k.wrapping_sub(earlier.index()) <= 1);
            match nearest {
                Some(start) if self.buffer[start] == letter.inverse() => self.reduce(start)?,
                _ => {
                    self.buffer[self.scanned] = letter;
                    self.scanned += 1;
                    self.next += 1;
                }
            }
        }
        Ok(())
    }

    /// Reduces the handle from `start` to `next`, and puts what is left of it back to be scanned.
    fn reduce(&mut self, start: usize) -> Result<(), Overflow> {
        let (k, e) = (self.buffer[start].index(), self.buffer[start].is_positive());
        let (mut tripled, mut first_tripled) = (0, self.scanned);
        for position in (start + 1..self.scanned).rev() {
            if self.buffer[position].index() == k + 1 {
                (tripled, first_tripled) = (tripled + 1, position);
            }
        }
        // Each letter of index k + 1 brings two more. They go into the gap and the handle's last
        // place, so that no write lands on a letter that is still to be read.
        if 2 * tripled > self.next - self.scanned + 1 {
            return Err(Overflow);
        }

        self.next += 1;
        for position in (first_tripled..self.scanned).rev() {
            let letter = self.buffer[position];
            if letter.index() == k + 1 {
                self.put_back(Letter::with_sign(k + 1, e));
                self.put_back(Letter::with_sign(k, letter.is_positive()));
                self.put_back(Letter::with_sign(k + 1, !e));
            } else {
                self.put_back(letter);
            }
        }
        // The letters before those commute with `k`, and so still end no handle.
        for position in start + 1..first_tripled {
            self.buffer[position - 1] = self.buffer[position];
        }
        self.scanned = first_tripled - 1;
        Ok(())
    }

    fn put_back(&mut self, letter: Letter<N>) {
        self.next -= 1;
        self.buffer[self.next] = letter;
    }
}
