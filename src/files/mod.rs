//! Tables, suites, profiles and histories, as bytes in and text out. Only `disk` opens a file.

pub(crate) mod cases;
pub(crate) mod cost;
pub(crate) mod disk;
pub(crate) mod duration;
pub(crate) mod harness;
pub(crate) mod history;
pub(crate) mod ids;
mod junit;
pub(crate) mod profile;
pub(crate) mod reviews;
pub(crate) mod suite;
pub(crate) mod table;
mod totals;
mod values;
