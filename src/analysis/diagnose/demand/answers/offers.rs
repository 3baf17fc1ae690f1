//! Answers for a task that there is room for, when that room does not reach it in an offer.

use super::suitability::need_in_words;
use super::{Agents, Answer, room};
use crate::analysis::diagnose::demand::funnel::Funnel;
use crate::analysis::diagnose::demand::inquiry::Inquiry;
use crate::analysis::diagnose::demand::stop::Stop;
use crate::analysis::diagnose::demand::{Holder, LAGGING, Reason};
use crate::analysis::diagnose::explain::{Sentence, why_ahead};
use crate::protocol::{Actor, Offer, SorterEntry};
use crate::units::text::{counted, grouped, join};
use crate::units::{AgentId, Duration, SchedulerId, distinct};

/// A framework that has had an offer this recently is among those that the offers go round.
const RECENTLY_OFFERED: Duration = Duration::from_secs(30);

/// A framework that has waited less than this for an offer is only waiting its turn. It is twice
/// the default filter, which is how long one round of declines takes.
const ONE_ROUND: Duration = Duration::from_secs(10);

/// The holder's offers on these agents, or all its held offers if it has none there. The oldest is
/// first.
fn offers_in_the_way<'a>(
    inquiry: &'a Inquiry,
    holder: SchedulerId,
    agents: &[AgentId],
) -> Vec<&'a Offer> {
    let all = &inquiry.survey.held_offers().all;
    inquiry.survey.spend(all.len());
    let its_own = all
        .iter()
        .filter(|offer| offer.framework.scheduler == holder);
    let is_here = |offer: &&Offer| agents.binary_search(&offer.agent).is_ok();
    let here: Vec<&Offer> = its_own.clone().filter(is_here).collect();
    if here.is_empty() {
        its_own.collect()
    } else {
        here
    }
}

fn describe_holder(inquiry: &Inquiry, oldest: &Offer) -> Holder {
    let scheduler = oldest.framework.scheduler;
    let actor = Actor::Scheduler(scheduler);
    let is_stopped = inquiry.survey.is_stopped(actor);
    Holder {
        scheduler,
        holds_for: inquiry.survey.holds_for(oldest),
        is_stopped,
        is_behind: !is_stopped && inquiry.survey.lag(actor) >= LAGGING,
    }
}

pub fn held(inquiry: &Inquiry, scheduler: SchedulerId, agents: &[AgentId]) -> Answer {
    let survey = inquiry.survey;
    let scenario = inquiry.scenario();
    let offers = offers_in_the_way(inquiry, scheduler, agents);
    let oldest = offers[0];
    let holder = describe_holder(inquiry, oldest);
    let actor = Actor::Scheduler(scheduler);

    let mut first = survey.about_framework(scheduler);
    if holder.is_stopped {
        first = first.text(" has stopped answering but is still connected, and");
    } else if holder.is_behind {
        let lag = survey.lag(actor).in_words();
        first = first.text(format!(" is {lag} behind its mailbox, and"));
    }
    let is_here = agents.binary_search(&oldest.agent).is_ok();
    first = first
        .text(if is_here {
            " holds the room that "
        } else {
            " holds offers that use up the quota that "
        })
        .workload(inquiry.id, scenario)
        .text(format!(
            " needs, in {} ",
            counted(offers.len() as u64, "offer")
        ))
        .text("that it has neither used nor declined.");

    let age = (survey.now - oldest.made_at).in_words();
    let which = if offers.len() == 1 {
        "It is"
    } else {
        "The oldest is"
    };
    let second = Sentence::new(format!("{which} of "))
        .name(Actor::Agent(oldest.agent), scenario)
        .text(format!(", and was made {age} ago."));
    Answer::new(Reason::HeldOffers(holder), first).and(second)
}

pub fn held_from_gang(inquiry: &Inquiry, funnel: &Funnel) -> Option<Answer> {
    let mut steps = funnel.steps.iter().rev();
    let last_held = steps.find_map(|step| match step.stop {
        Stop::HeldBy(holder) => Some((holder, &step.agents)),
        _ => None,
    });
    let (holder, agents) = match last_held {
        Some(found) => found,
        // Every agent has room for a task, and others hold only a part of some.
        None => {
            let mut held = inquiry.survey.held_offers().all.iter();
            let offer = held.find(|offer| offer.framework.scheduler != inquiry.id.scheduler)?;
            (offer.framework.scheduler, &funnel.takers)
        }
    };
    let gang = Sentence::new(format!(
        "The gang needs room for {} at once, and the rest of the cluster has room for {}.",
        counted(inquiry.gang_size(), "task"),
        grouped(funnel.room.unheld)
    ));
    Some(held(inquiry, holder, agents).and(gang))
}

pub fn split(inquiry: &Inquiry, agents: &[AgentId]) -> Answer {
    let scenario = inquiry.scenario();
    let offers = offers_in_the_way(inquiry, inquiry.id.scheduler, &agents[..1]);
    let first = inquiry
        .about_framework()
        .text(" holds the room that ")
        .workload(inquiry.id, scenario)
        .text(" needs, in offers that are each too small and that would fit it together.");
    let second = Sentence::new(format!(
        "It needs {}, and holds {} of ",
        need_in_words(inquiry),
        counted(offers.len() as u64, "offer")
    ))
    .name(Actor::Agent(agents[0]), scenario)
    .text(format!(
        ", the oldest for {}. Mesos does not join an offer to one that is outstanding.",
        (inquiry.survey.now - offers[0].made_at).in_words()
    ));
    let holder = describe_holder(inquiry, offers[0]);
    Answer::new(Reason::SplitOffers(holder), first).and(second)
}

pub fn below_minimum(inquiry: &Inquiry, agents: &[AgentId]) -> Answer {
    let scenario = inquiry.scenario();
    let minimums = scenario.allocator.minimum_offers.iter();
    let minimums = minimums.map(|minimum| scenario.catalog.in_words(minimum));
    let first = inquiry.about().text(format!(
        " would fit on {}, but what is free there is less than the master ever offers.",
        counted(agents.len() as u64, "agent")
    ));
    let second = format!(
        "An offer must have at least {}, by min_allocatable_resources.",
        join(minimums, ", or ")
    );
    Answer::new(Reason::BelowMinimumOffer, first).and(Sentence::new(second))
}

pub fn filtered(inquiry: &Inquiry, funnel: &Funnel, agents: &[AgentId]) -> Answer {
    let filter = funnel.first_filter.expect("a filter stopped these agents");
    let agents = Agents::of(agents);
    let ends = if filter.until > inquiry.scenario().end + Duration::from_secs(86_400) {
        "does not end in this run".into()
    } else {
        format!("ends at {}", filter.until.clock(1))
    };
    let first = inquiry
        .about_framework()
        .text(format!(" has refused {} with room for ", agents.the()))
        .workload(inquiry.id, inquiry.scenario())
        .text(format!(
            ", by a filter that was set at {} and {ends}.",
            filter.since.clock(1)
        ));

    // The scheduler had decided on its answer before the master acted on the revive, and the answer
    // reached the allocator after it.
    let framework = inquiry.survey.ledger.framework(inquiry.id.scheduler);
    let decided_at = framework.last_response.at;
    let revives = framework.last_revive.iter();
    let mut overtaken = revives.filter(|&&revive| (decided_at..=filter.since).contains(&revive));
    let revive = overtaken.next();
    let reason = Reason::OwnFilter {
        has_overtaken_revive: revive.is_some(),
    };
    let second = match revive {
        Some(revive) => format!(
            "Its REVIVE reached the master at {}, while the decline was still on its way. So the \
             filter was set after the revive that should have cleared it.",
            revive.clock(3)
        ),
        None => "It has sent no REVIVE since, which would clear the filter.".into(),
    };
    Answer::new(reason, first).and(Sentence::new(second))
}

/// Some agent could take the task, and nothing keeps it from being offered but the order of turns.
pub fn not_offered(inquiry: &Inquiry, funnel: &Funnel) -> Answer {
    let survey = inquiry.survey;
    let scenario = inquiry.scenario();
    let takers = Agents::of(&funnel.takers);
    let at_least = if funnel.is_partial { "At least " } else { "" };
    let count = counted(takers.0, "agent");
    let opening = Sentence::new(format!("{at_least}{count} {} room for ", takers.have()))
        .workload(inquiry.id, scenario);

    let framework = survey.ledger.framework(inquiry.id.scheduler);
    let unserved_for = survey.now - framework.unserved_since();
    let stalled_since = survey.ledger.workload(inquiry.id).stalled_since();
    let stalled_for = stalled_since.map_or(Duration::ZERO, |since| survey.now - since);
    // Work can go on starting in the executors that it has, while no offer comes for more.
    if stalled_for.max(unserved_for) >= ONE_ROUND
        && let Some(rivals) = Rivals::find(inquiry)
    {
        let first = opening
            .text(", but the room is offered first to ")
            .names(&rivals.actors(), scenario)
            .text(".");
        let mut answer = Answer::new(Reason::ServedLast, first).and(rivals.why_first(inquiry));
        answer = answer.and(rivals.why_they_return(inquiry));
        if unserved_for >= ONE_ROUND {
            let words = format!(" has had no offer for {}.", unserved_for.in_words());
            answer = answer.and(inquiry.about_framework().text(words));
        }
        return answer;
    }

    if let Some(answer) = room::standing_queue(inquiry) {
        return answer;
    }

    let interval = scenario.allocator.allocation_interval.in_words();
    let first = opening.text(", and it is waiting for its turn to be offered that room.");
    let second = Sentence::new(format!("The allocator runs every {interval}."));
    Answer::new(Reason::InLine, first).and(second)
}

/// The frameworks that come before the waiting one in the allocator's order, and have lately been
/// getting offers.
struct Rivals<'a> {
    own: &'a SorterEntry,
    ahead: Vec<&'a SorterEntry>,
}

impl<'a> Rivals<'a> {
    fn find(inquiry: &'a Inquiry) -> Option<Self> {
        let survey = inquiry.survey;
        let order = survey.sort_order();
        survey.spend(order.len() / 4);
        let is_own = |entry: &SorterEntry| entry.framework.scheduler == inquiry.id.scheduler;
        let position = order.iter().position(is_own)?;
        let is_being_offered = |entry: &&SorterEntry| {
            let totals = survey.ledger.framework(entry.framework.scheduler);
            let is_recent = |offered_at| survey.now - offered_at <= RECENTLY_OFFERED;
            totals.outstanding > 0 || totals.last_offer.is_some_and(is_recent)
        };
        let ahead: Vec<_> = order[..position].iter().filter(is_being_offered).collect();
        ahead.first()?;
        Some(Self {
            own: &order[position],
            ahead,
        })
    }

    fn actors(&self) -> Vec<Actor> {
        let schedulers = self.ahead.iter().map(|entry| entry.framework.scheduler);
        let mut actors: Vec<Actor> = schedulers.map(Actor::Scheduler).collect();
        actors.dedup();
        actors
    }

    fn why_first(&self, inquiry: &Inquiry) -> Sentence {
        Sentence::new(why_ahead(self.ahead[0], self.own, inquiry.survey.ledger))
    }

    fn why_they_return(&self, inquiry: &Inquiry) -> Option<Sentence> {
        let ledger = inquiry.survey.ledger;
        let mut declining: u64 = 0;
        let mut shortest = Duration::FOREVER;
        let mut longest = Duration::ZERO;
        // A framework that is in several roles has an entry for each.
        let schedulers = distinct(self.ahead.iter().map(|entry| entry.framework.scheduler));
        for &scheduler in &schedulers {
            let totals = ledger.framework(scheduler);
            if totals.last_response.tasks == 0
                && let Some(filter) = totals.last_decline_filter
            {
                declining += 1;
                shortest = shortest.min(filter);
                longest = longest.max(filter);
            }
        }
        let filter = shortest.in_words();
        let words = match (declining, schedulers.len() as u64) {
            (0, _) => return None,
            (1, 1) => {
                format!("It declines the offers for only {filter}, and so keeps coming back.")
            }
            (1, _) => format!(
                "One of those declines the offers for only {filter}, and so keeps coming back."
            ),
            (count, all) if count == all && longest > shortest => format!(
                "They decline the offers, for as little as {filter}, and so keep coming back."
            ),
            (count, all) if count == all => {
                format!("They decline the offers for only {filter}, and so keep coming back.")
            }
            (count, _) => format!(
                "Of those, {} only decline the offers, for as little as {filter}, and so keep \
                 coming back.",
                grouped(count)
            ),
        };
        Some(Sentence::new(words))
    }
}
