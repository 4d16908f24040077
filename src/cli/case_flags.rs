//! Flags that choose one input.

use std::path::PathBuf;

use clap::Args;

#[derive(Args)]
pub struct CasesFolderFlag {
    /// Take the cases from this folder or ICPC package
    #[arg(long, value_name = "DIR")]
    pub cases: Option<PathBuf>,
}

#[derive(Args, Clone, Copy)]
pub struct SubtestFlag {
    /// Use only sub-test K of the case, as an input of one test; the first is 1
    #[arg(long, value_name = "K")]
    pub subtest: Option<usize>,
}
