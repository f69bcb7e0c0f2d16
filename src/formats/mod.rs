//! The files that pdt reads and writes, as bytes in and text out. Nothing here opens a file.

pub(crate) mod c;
pub(crate) mod calling;
pub(crate) mod cases;
pub(crate) mod cost;
pub(crate) mod duration;
pub(crate) mod export;
pub(crate) mod history;
pub(crate) mod ids;
mod junit;
pub(crate) mod profile;
pub(crate) mod selection;
pub(crate) mod suite;
pub(crate) mod table;
mod totals;
mod values;
