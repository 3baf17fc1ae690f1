//! Offers, tasks and jobs as a script sees them, and the calls that it can make.
//!
//! Rhai copies a value whenever it is passed or looped over. So each of these is a handle that
//! never changes, and whatever does change, such as what is left of an offer, is read from the turn.

use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, ImmutableString, Map};

use super::keeping::keep;
use super::language::{Outcome, as_number};
use super::limits::MAX_TASKS_SHOWN;
use super::{Call, with_call};
use crate::frameworks::common::jobs::Job;
use crate::frameworks::common::queued_task::QueuedTask;
use crate::frameworks::custom::Interest;
use crate::frameworks::custom::scripted::Callback;
use crate::model::Work;
use crate::protocol::AgentInfo;
use crate::units::text::suggest;
use crate::units::{Duration, JobId, OfferId, Quantities, ResourceKind};

/// The estimate of a task that runs until it is killed. Two of these can still be subtracted.
const FOREVER_SECONDS: u64 = 1_000_000_000;
/// A timer waits at least this long, so that a script cannot stop the clock.
const MIN_WAIT: Duration = Duration::from_millis(1);

#[derive(Clone)]
struct OfferHandle {
    id: OfferId,
    agent: Rc<AgentInfo>,
}

#[derive(Clone)]
struct TaskHandle(Rc<QueuedTask>);

#[derive(Clone)]
struct JobHandle(Rc<Job>);

/// What the callback's function is given.
pub fn arguments(callback: Callback, call: &mut Call) -> Vec<Dynamic> {
    match callback {
        Callback::Start => Vec::new(),
        Callback::Offers => vec![held_offers(call).into(), waiting_tasks(call).into()],
        Callback::Job(job) => vec![Dynamic::from(JobHandle(Rc::new(job)))],
        Callback::Update(task, state) => vec![task_handle(task), state.name().into()],
        Callback::Rescind(offer) => vec![Dynamic::from(OfferHandle {
            id: offer.id,
            agent: offer.agent_info,
        })],
        Callback::Timer(tag) => vec![
            tag.downcast_ref::<Dynamic>()
                .expect("`after` made the tag")
                .clone(),
        ],
    }
}

pub fn register(engine: &mut Engine) {
    register_offers(engine);
    register_tasks(engine);
    register_jobs(engine);
    register_calls(engine);
}

fn register_offers(engine: &mut Engine) {
    engine.register_type_with_name::<OfferHandle>("offer");
    engine.register_get("agent", |offer: &mut OfferHandle| offer.agent.name.clone());
    engine.register_get("attributes", |offer: &mut OfferHandle| offer.attributes());
    engine.register_get("cpus", |offer: &mut OfferHandle| {
        offer.left().get(ResourceKind::CPUS).as_f64()
    });
    engine.register_get("mem", |offer: &mut OfferHandle| {
        offer.left().get(ResourceKind::MEM).as_f64()
    });
    // Rhai tries the indexer for any other property, so this gives `offer.gpus` too.
    engine.register_indexer_get(|offer: &mut OfferHandle, name: ImmutableString| {
        amount(&offer.left(), &name, "An offer", &["agent", "attributes"])
    });
    engine.register_fn("fits", |offer: &mut OfferHandle, task: TaskHandle| {
        with_call(|call| {
            offer
                .position(call)
                .is_some_and(|pool| call.turn.fits(&task.0, pool))
        })
    });
    engine.register_fn("has_data", |offer: &mut OfferHandle, task: TaskHandle| {
        with_call(|call| {
            offer
                .position(call)
                .is_some_and(|pool| call.turn.is_local(&task.0, pool) != Some(false))
        })
    });
    engine.register_fn("==", |left: OfferHandle, right: OfferHandle| {
        left.id == right.id
    });
    engine.register_fn("!=", |left: OfferHandle, right: OfferHandle| {
        left.id != right.id
    });
    for name in ["to_string", "to_debug", "print"] {
        engine.register_fn(name, |offer: &mut OfferHandle| {
            format!("the offer of {}", offer.agent.name)
        });
    }
}

fn register_tasks(engine: &mut Engine) {
    const PROPERTIES: [&str; 6] = ["name", "job", "number", "waited", "estimate", "gang"];
    engine.register_type_with_name::<TaskHandle>("task");
    engine.register_get("name", |task: &mut TaskHandle| task.0.work.name.to_string());
    engine.register_get("job", |task: &mut TaskHandle| {
        job_name(&task.0.work, task.0.job)
    });
    engine.register_get("number", |task: &mut TaskHandle| task.0.key.number as i64);
    engine.register_get("gang", |task: &mut TaskHandle| task.0.work.gang);
    engine.register_get("cpus", |task: &mut TaskHandle| {
        task.0.need().scalars.get(ResourceKind::CPUS).as_f64()
    });
    engine.register_get("mem", |task: &mut TaskHandle| {
        task.0.need().scalars.get(ResourceKind::MEM).as_f64()
    });
    engine.register_get("estimate", |task: &mut TaskHandle| {
        let seconds = task.0.stage().duration.mean().secs_f64().round();
        (seconds as u64).min(FOREVER_SECONDS) as i64
    });
    engine.register_get("waited", |task: &mut TaskHandle| {
        with_call(|call| (call.turn.now - task.0.queued_at).secs_f64() as i64)
    });
    engine.register_indexer_get(|task: &mut TaskHandle, name: ImmutableString| {
        amount(&task.0.need().scalars, &name, "A task", &PROPERTIES)
    });
    engine.register_fn("==", |left: TaskHandle, right: TaskHandle| {
        left.0.key == right.0.key
    });
    engine.register_fn("!=", |left: TaskHandle, right: TaskHandle| {
        left.0.key != right.0.key
    });
    for name in ["to_string", "to_debug", "print"] {
        engine.register_fn(name, |task: &mut TaskHandle| task.0.in_words());
    }
}

fn register_jobs(engine: &mut Engine) {
    engine.register_type_with_name::<JobHandle>("job");
    engine.register_get("name", |job: &mut JobHandle| job.0.work.name.to_string());
    engine.register_get("id", |job: &mut JobHandle| job_name(&job.0.work, job.0.id));
    engine.register_get("tasks", |job: &mut JobHandle| job.0.tasks() as i64);
    for name in ["to_string", "to_debug", "print"] {
        engine.register_fn(name, |job: &mut JobHandle| job_name(&job.0.work, job.0.id));
    }
}

fn register_calls(engine: &mut Engine) {
    engine.register_fn("launch", launch);
    engine.register_fn("decline", |offer: OfferHandle| decline(&offer, None));
    engine.register_fn(
        "decline",
        |offer: OfferHandle, refuse: Dynamic| -> Outcome {
            decline(&offer, Some(seconds(&refuse, "decline")?));
            Ok(())
        },
    );
    engine.register_fn("hold", |offer: OfferHandle| {
        with_call(|call| {
            if let Some(pool) = offer.position(call) {
                call.turn.hold(pool);
            }
        });
    });
    engine.register_fn("kill", |task: TaskHandle| {
        with_call(|call| call.turn.kill(&task.0))
    });
    engine.register_fn("suppress", || {
        with_call(|call| call.turn.declare(Interest::Suppress))
    });
    engine.register_fn("revive", || {
        with_call(|call| call.turn.declare(Interest::Revive))
    });
    engine.register_fn("after", after);
    engine.register_fn("now", || with_call(|call| call.turn.now.secs_f64()));
    engine.register_fn("random", || with_call(|call| call.rng.fraction()));
    engine.register_fn("held_offers", || with_call(held_offers));
    engine.register_fn("waiting_tasks", || with_call(waiting_tasks));
}

impl OfferHandle {
    fn position(&self, call: &Call) -> Option<usize> {
        call.turn.position_of(self.id)
    }

    /// An offer that is no longer in hand has nothing left.
    fn left(&self) -> Quantities {
        with_call(|call| match self.position(call) {
            Some(pool) => call.turn.pools()[pool].remaining.quantities(),
            None => Quantities::default(),
        })
    }

    fn attributes(&self) -> Map {
        let attributes = self.agent.attributes.0.iter();
        attributes
            .map(|(name, value)| (name.into(), value.to_string().into()))
            .collect()
    }
}

fn launch(task: TaskHandle, offer: OfferHandle) -> Outcome {
    with_call(|call| match offer.position(call) {
        Some(pool) => call.turn.launch(&task.0, pool),
        None => Err(format!(
            "The offer of `{}` is no longer in hand.",
            offer.agent.name
        )),
    })
    .map_err(|why| format!("{why} Ask `offer.fits(task)` first.").into())
}

/// Mesos ignores a decline of an offer that has gone, and so does this.
fn decline(offer: &OfferHandle, refuse: Option<Duration>) {
    with_call(|call| {
        if let Some(pool) = offer.position(call) {
            call.turn.decline(pool, refuse);
        }
    });
}

fn after(wait: Dynamic, tag: Dynamic) -> Outcome {
    let wait = seconds(&wait, "after")?.max(MIN_WAIT);
    with_call(|call| {
        let tag = keep(tag, &mut call.meter)?;
        call.timers.push((wait, Rc::new(tag)));
        Ok(())
    })
}

fn held_offers(call: &mut Call) -> Array {
    let pools = call.turn.pools().iter().enumerate();
    let in_hand = pools.filter(|(position, _)| !call.turn.is_declined(*position));
    let handles = in_hand.map(|(_, pool)| OfferHandle {
        id: pool.offers[0],
        agent: pool.agent_info.clone(),
    });
    let offers: Array = handles.map(Dynamic::from).collect();
    call.meter.charge(offers.len());
    offers
}

fn waiting_tasks(call: &mut Call) -> Array {
    let tasks: Array = call
        .turn
        .waiting_tasks()
        .take(MAX_TASKS_SHOWN)
        .map(task_handle)
        .collect();
    call.meter.charge(tasks.len());
    tasks
}

fn task_handle(task: QueuedTask) -> Dynamic {
    Dynamic::from(TaskHandle(Rc::new(task)))
}

/// Such as `etl 2`, for the second job of the work `etl`.
fn job_name(work: &Work, job: JobId) -> String {
    format!("{} {}", work.name, job.number)
}

fn seconds(value: &Dynamic, function: &str) -> Outcome<Duration> {
    match as_number(value).filter(|seconds| *seconds >= 0.0) {
        Some(seconds) => Ok(Duration::from_secs_f64(seconds.min(FOREVER_SECONDS as f64))),
        None => Err(format!(
            "`{function}` needs a number of seconds, from 0 up, and was given `{value}`."
        )
        .into()),
    }
}

/// The amount of the resource with this name. `properties` are the owner's others.
fn amount(amounts: &Quantities, name: &str, owner: &str, properties: &[&str]) -> Outcome<f64> {
    with_call(|call| {
        let catalog = &call.turn.catalog;
        if let Some(kind) = catalog.find_kind(name) {
            return Ok(amounts.get(kind).as_f64());
        }
        let resources = catalog.kinds().map(|kind| catalog.kind_name(kind));
        let suggestion = suggest(name, resources.chain(properties.iter().copied()));
        Err(format!("{owner} has no `{name}`.{suggestion}").into())
    })
}
