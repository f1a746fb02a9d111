//! A layer of Rainbow, with `v` known variables `x` and the oils `o`. Equation `i` is
//!
//! ```text
//! sum L[k][i] x_k + sum Q[k <= l][i] x_k x_l + sum OV[i][j][k] o_j x_k + sum OL[i][j] o_j
//! ```

use pqmote_core::Secret;
use pqmote_sig::FormatError;

use super::dice::Dice;
use super::private::{LayerFormat, ONE, check_elements};
use super::{OILS, VINEGARS};
use crate::layers::{Terms, take, triangle};

/// L, Q, OV and OL, in that order.
pub enum Dense {}

const fn layer_len(known: usize) -> usize {
    OILS * (known + triangle(known) + OILS * known + OILS)
}

impl LayerFormat for Dense {
    const PREFIX_LEN: usize = 0;
    const LAYER_LENS: [usize; 2] = [layer_len(VINEGARS), layer_len(VINEGARS + OILS)];

    #[inline]
    fn generate(layer: &mut [u8], _: usize, dice: &mut Dice<'_>) {
        dice.elements(layer);
    }

    #[inline]
    fn check(layer: &[u8], _: usize) -> Result<(), FormatError> {
        check_elements(layer)
    }

    fn terms(mut layer: &[u8], known: usize, sink: &mut impl Terms) {
        sink.run(ONE, 0, take(&mut layer, known * OILS));
        for k in 0..known {
            sink.run(k, k, take(&mut layer, (known - k) * OILS));
        }

        // OV and OL go by equation, so their columns have to be gathered.
        let (mixed, linear) = layer.split_at(OILS * OILS * known);
        let mut columns = Secret::<{ OILS * OILS }>::zeroed();
        let by_variable = (0..known).map(|k| (k, &mixed[k..], known));
        for (a, coefficients, stride) in by_variable.chain([(ONE, linear, 1)]) {
            for (j, column) in columns.expose_mut().as_chunks_mut::<OILS>().0.iter_mut().enumerate()
            {
                for (i, coefficient) in column.iter_mut().enumerate() {
                    *coefficient = coefficients[(i * OILS + j) * stride];
                }
            }
            sink.run(a, known, columns.expose());
        }
    }
}
