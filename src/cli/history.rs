//! The flags that name a history and say how to read it.

use std::path::PathBuf;

use clap::Args;

use super::Context;
use crate::diagnostic::Result;
use crate::formats::cost::CostUnit;
use crate::formats::history::{HistoryOptions, HistoryReader};
use crate::plan::History;

#[derive(Args)]
#[command(next_help_heading = "Reading a history")]
pub(super) struct HistoryFlags {
    /// The unit of bare costs, durations and budgets, and of the result: ns, us, ms, s, min, h or d
    #[arg(long, value_name = "UNIT", value_parser = unit)]
    cost_unit: Option<CostUnit>,
    /// The verdict that means a failure, such as 0 or 1
    #[arg(long, value_name = "VALUE", allow_negative_numbers = true)]
    failed: Option<String>,
    /// The column that names the test
    #[arg(long, value_name = "NAME")]
    test_column: Option<String>,
    /// The column of a log that names the version
    #[arg(long, value_name = "NAME")]
    version_column: Option<String>,
    /// The column of a log that holds the verdict
    #[arg(long, value_name = "NAME")]
    verdict_column: Option<String>,
    /// The column that holds the duration
    #[arg(long, value_name = "NAME")]
    duration_column: Option<String>,
}

impl HistoryFlags {
    pub fn unit(&self) -> CostUnit {
        self.cost_unit.clone().unwrap_or_else(CostUnit::minutes)
    }

    /// The history in `files`, oldest first.
    pub fn read(&self, context: &Context, files: &[PathBuf]) -> Result<History> {
        let options = HistoryOptions {
            test_column: self.test_column.clone(),
            version_column: self.version_column.clone(),
            verdict_column: self.verdict_column.clone(),
            duration_column: self.duration_column.clone(),
            failed: self.failed.clone(),
            unit: self.unit(),
        };
        let mut reader = HistoryReader::new(&options);
        for file in files {
            reader.add(&context.read(file)?)?;
        }
        let (history, warnings) = reader.finish();
        warnings.iter().for_each(|warning| context.warn(warning));
        Ok(history)
    }
}

fn unit(name: &str) -> Result<CostUnit, &'static str> {
    CostUnit::named(name).ok_or("write ns, us, ms, s, min, h or d")
}
