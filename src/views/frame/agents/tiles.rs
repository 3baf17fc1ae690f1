//! One agent: what really runs on it, what is on offer, and what others wrongly believe of it.

use serde::{Deserialize, Serialize};

use crate::analysis::Cursor;
use crate::analysis::plots::{PALETTE_SIZE, executor_colour, framework_colour, workload_colour};
use crate::cluster::AgentState;
use crate::protocol::{Actor, TaskState};
use crate::scenario::Scenario;
use crate::units::{
    AgentId, ExecutorId, IdMap, Order, Quantities, ResourceKind, Scalar, SchedulerId, WorkloadId,
};

/// A tile has bars for this many of its agent's resources.
const MAX_BARS: usize = 4;

/// One agent on the stage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AgentTile {
    pub name: String,
    /// The name of its entry in the file.
    pub entry: String,
    /// Whether it has yet to join the cluster.
    pub is_absent: bool,
    /// What is wrong with it, in a word or two.
    pub trouble: Option<String>,
    /// A sentence on what the master makes of it, if that is not the truth.
    pub belief: Option<String>,
    pub bars: Vec<ResourceBar>,
}

/// One resource of one agent. The part that no block covers is free.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ResourceBar {
    /// How much the agent has, such as `9 CPUs`.
    pub label: String,
    pub blocks: Vec<Block>,
}

/// The part of a [`ResourceBar`] that a task or an offer takes, or several that are alike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Block {
    pub kind: BlockKind,
    /// Its index in the palette.
    pub colour: usize,
    /// Its part of the whole bar, from 0 to 1.
    pub fraction: f32,
    /// The name of its workload or its framework. Only a few agents have room for it.
    pub name: String,
    /// Something else is selected, which this is not to be mistaken for.
    pub is_dimmed: bool,
}

/// The kinds are drawn in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum BlockKind {
    Running,
    /// It runs, but its framework does not count it.
    Stray,
    /// It has reached the agent, and is not yet running.
    Starting,
    Offered,
    /// It has ended, but its framework still counts it. It is drawn in whatever room is left.
    Ghost,
}

/// Makes the tiles of one frame.
pub(super) struct Tiler<'a> {
    cursor: &'a Cursor,
    /// A bar with more blocks than this has one for each workload instead of each task.
    max_blocks: usize,
    names_blocks: bool,
    selected: Selected,
    ghosts: IdMap<AgentId, Vec<ExecutorId>>,
}

/// The work whose blocks are to stand out.
#[derive(Clone, Copy, Default)]
pub struct Selected {
    pub framework: Option<SchedulerId>,
    pub workload: Option<WorkloadId>,
}

/// Something that takes a part of an agent.
struct Holding {
    kind: BlockKind,
    scheduler: SchedulerId,
    workload: Option<WorkloadId>,
    colour: usize,
    resources: Quantities,
}

impl<'a> Tiler<'a> {
    /// The more `agents` there are to show, the less each tile says.
    pub fn new(cursor: &'a Cursor, agents: usize, selected: Selected) -> Self {
        let mut ghosts: IdMap<AgentId, Vec<ExecutorId>> = IdMap::default();
        for (id, executor) in cursor.ledger.ghost_executors.iter() {
            ghosts.get_or_default(executor.agent).push(id);
        }
        let max_blocks = match agents {
            ..=20 => 48,
            21..=100 => 12,
            _ => 0,
        };
        Self {
            cursor,
            max_blocks,
            names_blocks: agents <= 20,
            selected,
            ghosts,
        }
    }

    pub fn tile(&self, id: AgentId) -> AgentTile {
        let ledger = &self.cursor.ledger;
        let agent = ledger.scenario.agent(id);
        let holdings = self.holdings_on(id);
        let total = ledger.agent_total(id).quantities();
        let bars = total.iter().take(MAX_BARS);
        let trouble = agent_trouble(id, self.cursor);
        AgentTile {
            name: agent.name.clone(),
            entry: agent.group.to_string(),
            is_absent: trouble.is_none()
                && holdings.is_empty()
                && !ledger.agents[id.index()].is_registered,
            trouble: trouble.map(String::from),
            belief: masters_belief(id, self.cursor).map(String::from),
            bars: bars
                .map(|(kind, total)| self.bar(kind, total, &holdings))
                .collect(),
        }
    }

    fn scenario(&self) -> &'a Scenario {
        &self.cursor.ledger.scenario
    }

    fn holdings_on(&self, id: AgentId) -> Vec<Holding> {
        let cluster = self.cursor.simulation.cluster();
        let mut holdings = Vec::new();
        for (executor, resources) in cluster.agent(id).shared_executors() {
            let scheduler = executor.framework.scheduler;
            holdings.push(self.holding(
                BlockKind::Running,
                scheduler,
                None,
                resources.quantities(),
            ));
        }
        for (task, state) in cluster.agent(id).tasks() {
            let kind = match state {
                _ if !self.cursor.ledger.is_believed(task.id) => BlockKind::Stray,
                TaskState::Staging | TaskState::Starting => BlockKind::Starting,
                _ => BlockKind::Running,
            };
            let scheduler = task.id.framework.scheduler;
            let workload = task
                .shape
                .workload
                .map(|index| WorkloadId { scheduler, index });
            holdings.push(self.holding(
                kind,
                scheduler,
                workload,
                task.shape.resources.quantities(),
            ));
        }
        for offer in cluster.master.offered_on(id) {
            let scheduler = offer.framework.scheduler;
            holdings.push(self.holding(
                BlockKind::Offered,
                scheduler,
                None,
                offer.resources.quantities(),
            ));
        }
        for &ghost in self.ghosts.get(&id).into_iter().flatten() {
            let executor = &self.cursor.ledger.ghost_executors[&ghost];
            holdings.push(Holding {
                kind: BlockKind::Ghost,
                scheduler: ghost.framework.scheduler,
                workload: executor.workload(ghost, self.scenario()),
                colour: executor_colour(ghost, executor, self.scenario()),
                resources: executor.resources(),
            });
        }
        holdings.order_by_key(|holding| (holding.kind, holding.scheduler, holding.workload));
        if holdings.len() > self.max_blocks {
            holdings.dedup_by(Holding::merge_into);
        }
        holdings
    }

    fn holding(
        &self,
        kind: BlockKind,
        scheduler: SchedulerId,
        workload: Option<WorkloadId>,
        resources: Quantities,
    ) -> Holding {
        let colour = match workload {
            Some(workload) => workload_colour(workload, self.scenario()),
            None => framework_colour(scheduler, self.scenario()),
        };
        Holding {
            kind,
            scheduler,
            workload,
            colour,
            resources,
        }
    }

    fn bar(&self, kind: ResourceKind, total: Scalar, holdings: &[Holding]) -> ResourceBar {
        let mut room = 1.0;
        let mut blocks = Vec::new();
        for holding in holdings {
            let fraction = (holding.resources.get(kind).as_f64() / total.as_f64()).min(room);
            room -= fraction;
            if fraction > f64::from(f32::EPSILON) {
                blocks.push(Block {
                    kind: holding.kind,
                    colour: holding.colour,
                    fraction: fraction as f32,
                    name: self.name_for(holding).into(),
                    is_dimmed: self.is_dimmed(holding),
                });
            }
        }
        ResourceBar {
            label: self.scenario().catalog.amount_in_words(kind, total),
            blocks,
        }
    }

    fn name_for(&self, holding: &Holding) -> &'a str {
        if !self.names_blocks {
            return "";
        }
        let scenario = self.scenario();
        match holding.workload.and_then(|id| telling_name(id, scenario)) {
            Some(name) => name,
            None => &scenario.framework(holding.scheduler).name,
        }
    }

    /// A selected framework needs no help to stand out, until the colours begin to repeat.
    fn is_dimmed(&self, holding: &Holding) -> bool {
        let colours_repeat = self.scenario().frameworks.len() > PALETTE_SIZE;
        match self.selected {
            Selected {
                workload: Some(selected),
                ..
            } => holding.workload != Some(selected),
            Selected {
                framework: Some(selected),
                ..
            } => colours_repeat && holding.scheduler != selected,
            Selected { .. } => false,
        }
    }
}

impl Holding {
    /// Adds this to the holding before it if they are alike, and returns whether they were.
    fn merge_into(&mut self, earlier: &mut Self) -> bool {
        let is_alike = self.kind == earlier.kind
            && self.scheduler == earlier.scheduler
            && self.workload == earlier.workload;
        if is_alike {
            earlier.resources += &self.resources;
        }
        is_alike
    }
}

/// A workload's name, unless it is its framework's only entry of `work`, and so says no more than
/// the framework's own name does.
pub fn telling_name(id: WorkloadId, scenario: &Scenario) -> Option<&str> {
    let is_alone = scenario.framework(id.scheduler).spec.work.len() == 1;
    (!is_alone).then(|| &**scenario.workload(id).name())
}

/// What the tasks and executors on an agent really use, whatever the master has in its books.
pub fn true_use(id: AgentId, cursor: &Cursor) -> Quantities {
    let agent = cursor.simulation.cluster().agent(id);
    let mut used = Quantities::default();
    for (task, _) in agent.tasks() {
        used += &task.shape.resources.quantities();
    }
    for (_, resources) in agent.shared_executors() {
        used += &resources.quantities();
    }
    used
}

/// What is wrong with an agent, in a word or two: a fault, or else why it is not being offered.
pub fn agent_trouble(agent: AgentId, cursor: &Cursor) -> Option<&'static str> {
    let simulation = &cursor.simulation;
    if let Some(fault) = simulation.fault_status(Actor::Agent(agent), cursor.moment.time) {
        return Some(fault);
    }
    let master = &simulation.cluster().master;
    let state = master.agent_state(agent);
    if matches!(state, AgentState::Unreachable) {
        Some("unreachable")
    } else if matches!(state, AgentState::Disconnected) {
        Some("disconnected")
    } else if cursor.ledger.scenario.agent(agent).spec.is_inactive {
        Some("inactive")
    } else if master.is_drained(agent) {
        Some("drained")
    } else {
        None
    }
}

/// Says where the master is wrong about an agent.
pub fn masters_belief(agent: AgentId, cursor: &Cursor) -> Option<&'static str> {
    let simulation = &cursor.simulation;
    if simulation.mailbox(Actor::Master).is_down {
        return None;
    }
    let actor = Actor::Agent(agent);
    let is_out =
        simulation.mailbox(actor).is_down || simulation.is_cut_off(actor, cursor.moment.time);
    let runs_tasks = simulation.cluster().agent(agent).tasks().next().is_some();
    match simulation.cluster().master.agent_state(agent) {
        AgentState::Connected if is_out => Some("The master has not noticed yet."),
        AgentState::Unreachable if runs_tasks => {
            Some("The master has given up on tasks that still run.")
        }
        AgentState::Recovered if runs_tasks => {
            Some("The new master has yet to hear of these tasks.")
        }
        _ => None,
    }
}
