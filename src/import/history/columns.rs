//! What a column of a history can mean, and the headers by which each is known.

use serde::{Deserialize, Serialize};
use strum::VariantArray;

use super::values::{CPU_UNITS, SIZE_UNITS, TIME_UNITS, Unit};

/// The name of each is what `--column` and `--unit` call it.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    VariantArray,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum Column {
    Submitted,
    Duration,
    Started,
    Finished,
    Wait,
    Tasks,
    Cpus,
    Mem,
    Gpus,
    Framework,
    Role,
}

/// The headers of CPUs that are counted over a whole job.
const TOTAL_CPUS: &str = "allocatedvcores totalcpus totalcores ncpus alloccpus reqcpus";

/// A header that stands for a column.
pub struct Match {
    /// Where several headers match, the one with the lowest rank is taken.
    pub rank: usize,
    pub unit: Option<&'static Unit>,
}

impl Column {
    pub fn label(self) -> &'static str {
        match self {
            Self::Submitted => "When a job was submitted",
            Self::Duration => "How long it ran",
            Self::Started => "When it started",
            Self::Finished => "When it finished",
            Self::Wait => "How long it waited",
            Self::Tasks => "Its number of tasks",
            Self::Cpus => "Its CPUs",
            Self::Mem => "Its memory",
            Self::Gpus => "Its GPUs",
            Self::Framework => "Its framework",
            Self::Role => "Its team or role",
        }
    }

    /// The usual headers, best first, in lower case and with nothing between their words.
    fn headers(self) -> &'static str {
        match self {
            Self::Submitted => {
                "submitted submit submittime submittedat submittedtime submission submissiontime \
                 submitdate arrival arrivaltime arrived arrivedat queuedat created createdat \
                 creationtime timestamp"
            }
            Self::Duration => {
                "duration runtime elapsed elapsedtime elapsedraw executiontime length"
            }
            Self::Started => "started start starttime startedat startedtime launchtime startdate",
            Self::Finished => {
                "finished finish finishtime finishedat finishedtime end ended endtime endedat completedat completiontime enddate"
            }
            Self::Wait => "wait waited waittime waitingtime realwait queuewait",
            Self::Tasks => "tasks ntasks numtasks taskcount instances executors containers",
            Self::Cpus => {
                "cpus cpu cpuspertask cores vcores vcpus numcpus cpurequest executorcores allocatedvcores totalcpus totalcores ncpus alloccpus reqcpus"
            }
            Self::Mem => "mem memory mempertask ram reqmem memoryrequest executormemory",
            Self::Gpus => "gpus gpu ngpus numgpus",
            Self::Framework => "framework scheduler",
            Self::Role => "role team tenant queue",
        }
    }

    /// The units that its values may have. The first is that of a bare number.
    pub fn units(self) -> &'static [Unit] {
        match self {
            Self::Submitted | Self::Duration | Self::Started | Self::Finished | Self::Wait => {
                &TIME_UNITS
            }
            Self::Cpus => &CPU_UNITS,
            Self::Mem => &SIZE_UNITS,
            Self::Tasks | Self::Gpus | Self::Framework | Self::Role => &[],
        }
    }

    /// Whether it holds moments, which may be dates.
    pub fn is_moment(self) -> bool {
        matches!(self, Self::Submitted | Self::Started | Self::Finished)
    }

    pub fn is_known(header: &str) -> bool {
        Self::VARIANTS
            .iter()
            .any(|column| column.matches(header).is_some())
    }

    /// Recognises `Run time`, `run_time_ms` and `RunTime (in minutes)` alike.
    pub fn matches(self, header: &str) -> Option<Match> {
        let rank_of = |name: &str| self.headers().split(' ').position(|usual| usual == name);
        let name = squeezed(header);
        if let Some(rank) = rank_of(&name) {
            return Some(Match { rank, unit: None });
        }
        // YARN's name has only the unit to say that it is memory.
        if self == Self::Mem && name == "allocatedmb" {
            return Some(Match {
                rank: usize::MAX,
                unit: self.units().first(),
            });
        }
        if self.is_moment()
            && let Some(stem) = name.strip_suffix("utc")
        {
            return Some(Match {
                rank: rank_of(stem)?,
                unit: None,
            });
        }
        for unit in self.units() {
            for stem in unit
                .spellings()
                .filter_map(|spelling| name.strip_suffix(spelling))
            {
                if let Some(rank) = rank_of(stem).or_else(|| rank_of(stem.strip_suffix("in")?)) {
                    return Some(Match {
                        rank,
                        unit: Some(unit),
                    });
                }
            }
        }
        None
    }

    /// The unit that any header names in its last word, as `Laufzeit (min)` does.
    pub fn unit_in(self, header: &str) -> Option<&'static Unit> {
        if let Some(found) = self.matches(header) {
            return found.unit;
        }
        let mut words = header.rsplit(|letter: char| !letter.is_alphanumeric());
        Unit::find(self.units(), words.find(|word| !word.is_empty())?)
    }
}

pub fn counts_whole_job(cpus_header: &str) -> bool {
    TOTAL_CPUS
        .split(' ')
        .any(|usual| usual == squeezed(cpus_header))
}

/// A header in lower case, with nothing between its words.
pub fn squeezed(header: &str) -> String {
    header
        .to_lowercase()
        .replace(|letter: char| !letter.is_alphanumeric(), "")
}
