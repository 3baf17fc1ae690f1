//! The inspector: what there is to know about the selected thing, at the playhead.
//!
//! Whatever is selected, the result is one [`Details`]: a title, sections of labelled rows, and
//! the [`Intervention`]s that apply. The page draws it without knowing what it describes.
//!
//! [`Details::new`] resolves the [`Selection`] and calls one method of [`Inspector`]. Those
//! methods are spread over this folder by subject:
//!
//! | File | Describes |
//! |---|---|
//! | `master` | The master and the allocator |
//! | `agent`, `framework` | One agent, or one framework |
//! | `workload` | A service, or the jobs of one entry of `work` |
//! | `groups` | A group of agents or frameworks, or a role |
//! | `transient` | An offer, an executor or a message, which exist only for a while |
//! | `rows` | The lists that several of the above share, such as a mailbox |
//!
//! Every section is capped at [`MAX_ROWS`], and one that has no rows is left out.

mod agent;
mod framework;
mod groups;
mod master;
mod rows;
mod transient;
mod workload;

use serde::{Deserialize, Serialize};

use super::Intervention;
use super::allocation::AllocationView;
use super::selection::Selection;
use crate::analysis::diagnose::demand::Wait;
use crate::analysis::diagnose::explain::Sentence;
use crate::analysis::{Cursor, Timeline};
use crate::cluster::Cluster;
use crate::protocol::Actor;
use crate::scenario::{Path, Scenario};
use crate::units::{AgentId, Time, WorkloadId};

/// A section shows at most this many rows, and counts the rest.
const MAX_ROWS: usize = 12;

/// The inspector's contents for one selection at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Details {
    pub title: String,
    /// What kind of thing it is and what state it is in, or why it cannot be found.
    pub subtitle: String,
    /// The index in the palette of its workload, or of the framework that it belongs to.
    pub colour: Option<usize>,
    /// The entry in the scenario file that describes it.
    pub entry: Option<Path>,
    /// The service or the jobs that it describes, if it is about one workload.
    pub workload: Option<WorkloadId>,
    /// Why that workload is waiting, or why a framework's first few are.
    pub waits: Vec<Wait>,
    pub explanation: Option<Explanation>,
    /// The allocator's last run, if the allocator is selected and has run.
    pub allocation: Option<AllocationView>,
    pub sections: Vec<DetailsSection>,
    /// What the user can do to it at the playhead.
    pub interventions: Vec<Intervention>,
}

/// The question that a user is likely to have about the selected thing, with its answer.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Explanation {
    pub question: String,
    pub answer: Vec<Sentence>,
}

/// A list of rows under a heading.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DetailsSection {
    /// The opening section has an empty heading.
    pub heading: String,
    pub rows: Vec<DetailsRow>,
    /// How many more rows there are than are listed.
    pub rows_left_out: usize,
}

/// One fact, or one related thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct DetailsRow {
    pub label: String,
    pub value: String,
    /// What a click on the label selects.
    pub link: Option<Selection>,
}

impl DetailsRow {
    fn new(label: &str, value: impl ToString) -> Self {
        Self {
            label: label.into(),
            value: value.to_string(),
            link: None,
        }
    }

    fn linked_to(mut self, selection: Selection) -> Self {
        self.link = Some(selection);
        self
    }
}

impl Details {
    /// Describes the selection at `cursor`, or says why there is nothing to describe.
    pub fn new(selection: &Selection, cursor: &Cursor, timeline: &Timeline) -> Self {
        let inspector = Inspector {
            cursor,
            timeline,
            cluster: cursor.simulation.cluster(),
            scenario: &cursor.ledger.scenario,
            now: cursor.moment.time,
        };
        let path = selection.to_path();
        let actors = selection.actors(inspector.scenario);
        let Some(mut details) = inspector.describe(selection, &actors) else {
            return Self::titled(&selection.title_when_absent(), selection.why_absent());
        };

        // The faults that apply to any actor are listed before what is particular to this one.
        if let Some(&actor) = actors.first() {
            let mut interventions = Intervention::faults_on(actor, &path);
            interventions.append(&mut details.interventions);
            details.interventions = interventions;
        }
        details
    }

    fn titled(title: &str, subtitle: &str) -> Self {
        Self {
            title: title.into(),
            subtitle: subtitle.into(),
            ..Self::default()
        }
    }

    /// Adds a section with the first [`MAX_ROWS`] of `rows`, unless there are none.
    fn add_section(&mut self, heading: &str, rows: impl IntoIterator<Item = DetailsRow>) {
        let mut rows = rows.into_iter();
        let shown: Vec<DetailsRow> = rows.by_ref().take(MAX_ROWS).collect();
        if shown.is_empty() {
            return;
        }
        self.sections.push(DetailsSection {
            heading: heading.into(),
            rows: shown,
            rows_left_out: rows.count(),
        });
    }
}

/// The state that [`Details`] are read from. All but the first two fields are shortcuts into
/// `cursor`.
struct Inspector<'a> {
    cursor: &'a Cursor,
    /// Explanations replay the recent past from this.
    timeline: &'a Timeline,
    cluster: &'a Cluster,
    scenario: &'a Scenario,
    now: Time,
}

impl Inspector<'_> {
    /// Returns `None` if the selected thing does not exist now. `actors` are those it names.
    fn describe(&self, selection: &Selection, actors: &[Actor]) -> Option<Details> {
        match selection {
            Selection::Master => Some(self.master()),
            Selection::Allocator => Some(self.allocator(None)),
            Selection::AllocatorOnAgent(name) => Some(self.allocator(self.find_agent(name))),
            Selection::AllAgents
            | Selection::Agent(_)
            | Selection::AllFrameworks
            | Selection::Framework(_) => match *actors {
                [] => None,
                [Actor::Agent(agent)] => Some(self.agent(agent)),
                [Actor::Scheduler(scheduler)] => Some(self.framework(scheduler)),
                _ => Some(self.group(selection.to_path(), actors)),
            },
            Selection::Workload(path) => match self.scenario.workloads_at(path)[..] {
                [] => None,
                [id] => Some(self.workload(id)),
                ref ids => Some(self.workload_in_group(path, ids)),
            },
            Selection::Role(name) => Some(self.role(self.scenario.catalog.find_role(name)?)),
            Selection::Offer(id) => self.offer(*id),
            Selection::Executor(key) => self.executor(*key),
            Selection::Message(number) => self.message(*number),
            Selection::Unknown(_) => None,
        }
    }

    /// The agent with this name, or the first member of the group with this name.
    fn find_agent(&self, name: &str) -> Option<AgentId> {
        let agents = Selection::Agent(name.into()).actors(self.scenario);
        agents.first()?.agent()
    }
}
