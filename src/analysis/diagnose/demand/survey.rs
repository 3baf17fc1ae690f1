//! The cluster at one moment, as the accounts of all its workloads see it.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use super::shared_funnels::SharedFunnels;
use crate::allocator::eligibility::QuotaBook;
use crate::analysis::observe::ledger::Ledger;
use crate::cluster::{AgentState, Cluster};
use crate::engine::Simulation;
use crate::protocol::{Actor, AgentInfo, Offer, SorterEntry};
use crate::scenario::Scenario;
use crate::units::{
    AgentId, Duration, IdMap, Order, Owner, Quantities, ResourceKind, Resources, RoleId, Scalar,
    Time,
};

/// An actor that is this far behind its mailbox is not choosing to do nothing. It has not yet got
/// to the messages that matter.
pub const LAGGING: Duration = Duration::from_secs(5);

/// An offer that goes unanswered for this long misses the next allocation or two, and counts as
/// held. Any other counts as free, since offers come and go too fast to be anyone's obstacle.
const HELD: Duration = Duration::from_secs(2);

/// A run at one moment. What several accounts need is worked out when it is first asked for.
///
/// The simulation and the ledger must both stand just after the last event at or before `now`.
pub struct Survey<'a> {
    pub ledger: &'a Ledger,
    pub simulation: &'a Simulation,
    pub now: Time,
    absences: OnceCell<Vec<Option<Absence>>>,
    unused: OnceCell<Resources>,
    quota_book: OnceCell<QuotaBook>,
    held_offers: OnceCell<HeldOffers>,
    headroom: OnceCell<Vec<Headroom>>,
    sort_order: OnceCell<Vec<SorterEntry>>,
    launched: OnceCell<IdMap<Owner, Launched>>,
    /// For each resource that has been asked about, who has it on all the agents that are up.
    holdings: RefCell<IdMap<Option<usize>, Rc<Holdings>>>,
    pub(super) funnels: SharedFunnels,
    /// Roughly how many agents, tasks and frameworks have been looked at so far.
    steps: Cell<u64>,
}

/// Why an agent is not in service.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Absence {
    NotJoined,
    /// The scenario has it deactivated for the whole run.
    Deactivated,
    Drained,
    /// It is running, but is partitioned or has yet to register again.
    OutOfTouch,
    Down,
}

impl Absence {
    /// What such an agent is, as in "2 agents are down".
    pub fn in_words(self) -> &'static str {
        match self {
            Self::NotJoined => "not yet in the cluster",
            Self::Deactivated => "inactive",
            Self::Drained => "drained",
            Self::OutOfTouch => "out of touch with the master",
            Self::Down => "down",
        }
    }
}

/// The offers that their frameworks are keeping.
pub struct HeldOffers {
    /// In order of id, and so of age.
    pub all: Vec<Offer>,
    /// The positions in `all` of each agent's.
    by_agent: IdMap<AgentId, Vec<usize>>,
    /// The allocator's book with these offers charged.
    pub quota_book: QuotaBook,
}

impl HeldOffers {
    /// Those of one agent, oldest first.
    pub fn on(&self, agent: AgentId) -> impl Iterator<Item = &Offer> {
        let positions = self.by_agent.get(&agent).into_iter().flatten();
        positions.map(|&position| &self.all[position])
    }
}

/// Resources that are kept free for a role's guarantee.
pub struct Headroom {
    pub role: RoleId,
    pub kept: Quantities,
    /// Whether no framework of the role wants anything.
    pub is_idle: bool,
}

/// Who has one resource on some agents.
#[derive(Default)]
pub struct Holdings {
    /// How much of it those agents have.
    pub total: Scalar,
    /// The largest holder comes first.
    pub by_owner: Vec<(Owner, Scalar)>,
}

/// One owner's tasks that their scheduler counts, and that are not running.
#[derive(Clone, Copy, Default)]
pub struct Launched {
    pub starting: u64,
    /// When the oldest of those that are starting was launched.
    pub starting_since: Option<Time>,
    /// Those on agents that are dead or out of touch, but that the master has not removed.
    pub undetected: u64,
    /// Those that the scheduler knows to be unreachable, and is still waiting for.
    pub unreachable: u64,
    /// When it will give up on the first of them.
    pub gives_up_at: Option<Time>,
    /// Those that are over in some other way, without the scheduler knowing.
    pub unheard: u64,
}

impl Launched {
    /// How many will never run, or will not unless their agents come back.
    pub fn gone(self) -> u64 {
        self.undetected + self.unreachable + self.unheard
    }
}

impl<'a> Survey<'a> {
    pub fn new(simulation: &'a Simulation, ledger: &'a Ledger, now: Time) -> Self {
        Self {
            ledger,
            simulation,
            now,
            absences: OnceCell::new(),
            unused: OnceCell::new(),
            quota_book: OnceCell::new(),
            held_offers: OnceCell::new(),
            headroom: OnceCell::new(),
            sort_order: OnceCell::new(),
            launched: OnceCell::new(),
            holdings: RefCell::default(),
            funnels: SharedFunnels::default(),
            steps: Cell::new(0),
        }
    }

    pub fn scenario(&self) -> &'a Scenario {
        &self.ledger.scenario
    }

    pub fn cluster(&self) -> &'a Cluster {
        self.simulation.cluster()
    }

    /// How much work the accounts have taken so far, in units of about one look at one agent.
    pub fn steps(&self) -> u64 {
        self.steps.get()
    }

    pub fn spend(&self, steps: usize) {
        self.steps.set(self.steps.get() + steps as u64);
    }

    /// How long the oldest message in the actor's mailbox has waited.
    pub fn lag(&self, actor: Actor) -> Duration {
        let backlog = self.ledger.backlog(actor);
        if backlog.depth == 0 {
            return Duration::ZERO;
        }
        self.now - backlog.oldest
    }

    pub fn is_paused(&self, actor: Actor) -> bool {
        self.simulation.mailbox(actor).is_paused(self.now)
    }

    /// Whether the actor's process is alive, but can answer nobody.
    pub fn is_stopped(&self, actor: Actor) -> bool {
        self.is_paused(actor) || self.simulation.is_cut_off(actor, self.now)
    }

    /// Why the agent is not in service, if it is not. This is the truth, which the master may not
    /// yet know.
    pub(super) fn absence(&self, agent: AgentId) -> Option<Absence> {
        let absences = self.absences.get_or_init(|| {
            self.spend(self.ledger.agents.len());
            let agents = self.scenario().agent_ids();
            agents.map(|agent| self.find_absence(agent)).collect()
        });
        absences[agent.index()]
    }

    fn find_absence(&self, agent: AgentId) -> Option<Absence> {
        let master = &self.cluster().master;
        let actor = Actor::Agent(agent);
        if self.scenario().agent(agent).spec.is_inactive {
            Some(Absence::Deactivated)
        } else if self.simulation.mailbox(actor).is_down {
            Some(Absence::Down)
        } else if master.agent_state(agent) == AgentState::Unknown {
            Some(Absence::NotJoined)
        } else if master.is_drained(agent) {
            Some(Absence::Drained)
        } else if !self.ledger.agents[agent.index()].is_active
            || self.simulation.is_cut_off(actor, self.now)
        {
            Some(Absence::OutOfTouch)
        } else {
            None
        }
    }

    /// What an offer of the agent would say of it.
    pub(super) fn agent_info(&self, agent: AgentId) -> &'a AgentInfo {
        let known = self.cluster().master.agent_info(agent);
        known.unwrap_or(self.cluster().agent(agent).info())
    }

    /// The cluster's unused scalar resources, by reservation.
    pub fn unused(&self) -> &Resources {
        self.unused.get_or_init(|| self.ledger.unused())
    }

    /// What no task or executor has on the agent. Ports take a look at each booking, so they are
    /// left out unless `with_ports` is set.
    pub(super) fn unused_on(&self, agent: AgentId, with_ports: bool) -> Resources {
        if !with_ports {
            return self.ledger.unused_on(agent);
        }
        let mut unused = self.ledger.agent_total(agent).clone();
        for booking in self.cluster().master.bookings_on(agent) {
            self.spend(1);
            unused.remove_saturating(booking.resources);
        }
        unused
    }

    /// The allocator's book as it would be with no offer outstanding.
    pub(super) fn quota_book(&self) -> &QuotaBook {
        self.quota_book.get_or_init(|| {
            self.spend(self.ledger.roles.len());
            self.ledger.quota_book([].into_iter())
        })
    }

    pub(super) fn held_offers(&self) -> &HeldOffers {
        self.held_offers.get_or_init(|| {
            let offers = self.cluster().master.offers();
            self.spend(offers.len());
            let held = offers.matching(|_, offer| self.holds_for(offer) >= HELD);
            let all: Vec<Offer> = held.map(|(_, offer)| offer.clone()).collect();
            let mut by_agent: IdMap<AgentId, Vec<usize>> = IdMap::default();
            for (position, offer) in all.iter().enumerate() {
                by_agent.get_or_default(offer.agent).push(position);
            }
            let quota_book = self.ledger.quota_book(all.iter());
            HeldOffers {
                by_agent,
                all,
                quota_book,
            }
        })
    }

    /// How long the offer has been kept, or how long its framework kept its last one if that was
    /// longer. A framework that is offered again at once what it gives back is still its holder.
    pub(super) fn holds_for(&self, offer: &Offer) -> Duration {
        let framework = self.ledger.framework(offer.framework.scheduler);
        framework.last_offer_age.max(self.now - offer.made_at)
    }

    /// The headroom of each role whose guarantee is unmet. Idle roles come first.
    pub(super) fn headroom(&self) -> &[Headroom] {
        self.headroom.get_or_init(|| {
            // A framework in a subrole does not count, because it is never offered the headroom.
            let mut has_demand = vec![false; self.scenario().catalog.roles().len()];
            for id in self.scenario().scheduler_ids() {
                if self.ledger.framework(id).wanted > 0 {
                    for role in &self.scenario().framework(id).spec.info.roles {
                        has_demand[role.index()] = true;
                    }
                }
            }
            let mut all = Vec::new();
            for spec in &self.ledger.roles {
                let role = spec.role;
                let kept = self.quota_book().headroom_for(role);
                if !kept.is_empty() {
                    let is_idle = !has_demand[role.index()];
                    all.push(Headroom {
                        role,
                        kept,
                        is_idle,
                    });
                }
            }
            all.order_by_key(|headroom| !headroom.is_idle);
            all
        })
    }

    /// The order in which an allocation would now serve the frameworks.
    pub(super) fn sort_order(&self) -> &[SorterEntry] {
        self.sort_order.get_or_init(|| {
            let order = self.cluster().allocator.core.sort_order();
            self.spend(4 * order.len());
            order
        })
    }

    /// Who has a resource on these agents, which are all up. `None` stands for ports.
    pub(super) fn holdings(&self, kind: Option<ResourceKind>, agents: &[AgentId]) -> Rc<Holdings> {
        let mut all = self.scenario().agent_ids();
        let mut listed = agents.iter();
        let is_whole_cluster =
            all.all(|agent| self.absence(agent).is_some() || listed.next() == Some(&agent));
        if !is_whole_cluster {
            return Rc::new(self.count_holdings(kind, agents));
        }
        let mut known = self.holdings.borrow_mut();
        let key = kind.map(|kind| kind.0);
        let count = || Rc::new(self.count_holdings(kind, agents));
        known.get_or_insert_with(key, count).clone()
    }

    fn count_holdings(&self, kind: Option<ResourceKind>, agents: &[AgentId]) -> Holdings {
        let amount = |resources: &Resources| match kind {
            Some(kind) => resources.amount(kind),
            None => Scalar::whole(resources.port_count()),
        };
        let mut total = Scalar::ZERO;
        let mut held: IdMap<Owner, Scalar> = IdMap::default();
        for &agent in agents {
            total = total + amount(self.ledger.agent_total(agent));
            for booking in self.cluster().master.bookings_on(agent) {
                self.spend(1);
                let owner = Owner {
                    scheduler: booking.framework.scheduler,
                    workload: booking.workload,
                };
                let sum = held.get_or_default(owner);
                *sum = *sum + amount(booking.resources);
            }
        }
        let holders = held.matching(|_, amount| !amount.is_zero());
        let mut by_owner: Vec<_> = holders.map(|(owner, amount)| (*owner, *amount)).collect();
        by_owner.order_by(|left, right| right.1.cmp(&left.1));
        Holdings { total, by_owner }
    }

    pub(super) fn launched(&self, owner: Owner) -> Launched {
        let framework = self.ledger.framework(owner.scheduler);
        let work = match owner.workload {
            Some(index) => &framework.workloads[index.index()].work,
            None => &framework.work,
        };
        // This spares a pass over every task in the usual case.
        if work.believed + work.strays == work.running {
            return Launched::default();
        }
        let all = self.launched.get_or_init(|| self.count_launched());
        all.get(&owner).copied().unwrap_or_default()
    }

    fn count_launched(&self) -> IdMap<Owner, Launched> {
        self.spend(self.ledger.tasks.len() / 4);
        let mut all: IdMap<Owner, Launched> = IdMap::default();
        for (id, task) in self.ledger.tasks.unordered() {
            if !task.is_believed || task.is_running() {
                continue;
            }
            let scheduler = id.framework.scheduler;
            let launched = all.get_or_default(Owner {
                scheduler,
                workload: task.workload,
            });
            let is_silent = matches!(
                self.absence(task.agent),
                Some(Absence::Down | Absence::OutOfTouch)
            );
            if let Some(at) = self.cluster().driver(scheduler).gives_up_at(id) {
                launched.unreachable += 1;
                launched.gives_up_at = Some(launched.gives_up_at.map_or(at, |first| first.min(at)));
            } else if is_silent && self.ledger.agents[task.agent.index()].is_registered {
                launched.undetected += 1;
            } else if task.is_starting() {
                let since = launched.starting_since.unwrap_or(task.launched_at);
                launched.starting += 1;
                launched.starting_since = Some(since.min(task.launched_at));
            } else {
                launched.unheard += 1;
            }
        }
        all
    }
}
