//! The lists that are matched, which leave out whatever has an empty norm.

use super::Context;
use super::norm::Norm;
use crate::document::quirks::Quirk;

pub struct Listed<'a, T> {
    pub index: usize,
    pub own: &'a T,
    /// What its order, attributes, position and type are read from.
    pub label: &'a T,
}

pub fn list<'a, T>(all: &[&'a T], norm: impl Fn(&T) -> &Norm, context: &Context) -> Vec<Listed<'a, T>> {
    let shifts = context.keeps(Quirk::IndicesShift);
    let kept = all.iter().filter(|own| norm(own).length > 0).enumerate();
    kept.map(|(index, &own)| Listed { index, own, label: if shifts { all[index] } else { own } }).collect()
}
