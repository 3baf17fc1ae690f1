//! The parts that a report is made of, whatever its format.

use super::picture::ClusterPicture;
use crate::analysis::experiment::review::Verdict;
use crate::analysis::experiment::sweep::SweepResults;
use crate::analysis::experiment::table::Table;
use crate::analysis::plots::PlotData;
use crate::scenario::Plot;
use crate::units::Time;

pub enum Block {
    Heading(String),
    Subheading(String),
    Paragraph(String),
    /// A paragraph in smaller type.
    Note(String),
    List(Vec<String>),
    Verdicts(Vec<VerdictLine>),
    Table(Table),
    Cluster(ClusterPicture),
    Plot(Box<PlotBlock>),
    Sweep(Box<SweepResults>),
    /// Each is some words and an address.
    Links(Vec<(&'static str, String)>),
    /// What few readers need, under a heading of its own.
    Appendix(String, Vec<Block>),
}

/// A question with its answer, or a check with its evidence.
pub struct VerdictLine {
    pub verdict: Verdict,
    /// A word for the verdict, where the sentence does not open with one.
    pub badge: Option<&'static str>,
    pub title: String,
    pub sentence: String,
    pub caveats: Vec<String>,
}

pub struct PlotBlock {
    pub run_title: String,
    pub plot: Plot,
    pub data: PlotData,
    /// The data of the run that it shares its scales with.
    pub peer: Option<PlotData>,
    /// The time of each event that is marked, and its words.
    pub events: Vec<(Time, String)>,
}

/// A table under its subheading, or nothing if it has no rows.
pub fn titled_table(title: &str, table: Table) -> Vec<Block> {
    if table.rows.is_empty() {
        return Vec::new();
    }
    vec![Block::Subheading(title.into()), Block::Table(table)]
}

/// Blocks under a heading, or nothing if there are none.
pub fn section(heading: &str, mut blocks: Vec<Block>) -> Vec<Block> {
    if !blocks.is_empty() {
        blocks.insert(0, Block::Heading(heading.into()));
    }
    blocks
}
