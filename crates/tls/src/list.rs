//! Lists of types, which users write as tuples and the crate walks as nested pairs.

use core::marker::PhantomData;

/// A list of one.
pub struct One<T>(PhantomData<T>);

/// The list `A`, then the list `B`.
pub struct Then<A, B>(PhantomData<(A, B)>);

/// A value that belongs to one half of a [`Then`].
pub enum Either<A, B> {
    First(A),
    Second(B),
}

/// Implements `$list` for one `$item`, and for tuples of two to seven.
macro_rules! tuples {
    ($list:ident of $item:ident) => {
        impl<A: $item> $list for A {
            type List = $crate::list::One<A>;
        }
        $crate::list::tuples!($list, $item: A B C D E F G);
    };
    ($list:ident, $item:ident: $last:ident) => {};
    ($list:ident, $item:ident: $first:ident $($rest:ident)+) => {
        #[allow(unused_parens, reason = "the rest of a pair is no tuple")]
        impl<$first: $item, $($rest: $item),+> $list for ($first, $($rest),+) {
            type List =
                $crate::list::Then<$crate::list::One<$first>, <($($rest),+) as $list>::List>;
        }
        $crate::list::tuples!($list, $item: $($rest)+);
    };
}

pub(crate) use tuples;
