//! The memory of polynomials as room for transforms, on every target.

#![allow(unsafe_code)]

use core::ptr;

use super::Transform;
use crate::poly::Poly;

#[inline(always)]
pub(super) fn room_for_transform(poly: &mut Poly) -> &mut Transform {
    // SAFETY: a `Transform` is a transparent wrapper of a `Poly`.
    unsafe { &mut *ptr::from_mut(poly).cast() }
}

#[inline(always)]
pub(super) fn room_for_transforms(polys: &mut [Poly]) -> &mut [Transform] {
    // SAFETY: the wrapper is transparent, so slices of the two types have one layout.
    unsafe { &mut *(ptr::from_mut(polys) as *mut [Transform]) }
}
