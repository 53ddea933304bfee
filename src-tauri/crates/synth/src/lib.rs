//! Synthetic images: labels drawn as pictures, labels damaged on purpose, simulated photographs and made-up charts.
//! Each depends only on its arguments, a seed and the installed fonts.

pub mod canvas;

pub mod capture;
pub mod charts;
pub mod damage;
pub mod render;
