//! A master's log: who was sent offers when, and a scenario to start from.

mod lines;
mod rotation;

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::Account;
use super::names::Names;
use crate::scenario::Path;
use crate::units::text::{counted, decimal, free_name, grouped, join, listed};
use crate::units::{Catalog, Duration, ResourceKind, Resources, Scalar};
pub use lines::is_log_line;
use lines::{Entry, Happening};
use rotation::Rotation;

/// The first real offers are plotted here, when the simulated cluster has had time to settle.
const FIRST_OFFER: f64 = 10.0;
/// Messages closer than this part of the log's length are plotted as one.
const FINEST_PART: f64 = 1.0 / 2000.0;

#[derive(Default)]
pub struct Log {
    frameworks: Vec<Framework>,
    batches: Vec<Batch>,
    /// By id.
    agents: BTreeMap<String, Resources>,
    catalog: Catalog,
    version: Option<&'static str>,
    rotation: Option<Rotation>,
}

#[derive(Default)]
struct Framework {
    id: String,
    name: String,
    is_marathon: bool,
    /// Whether it has asked for no more offers, or has gone.
    is_away: bool,
    /// When each was launched, and its size.
    tasks: Vec<(f64, Resources)>,
}

struct Batch {
    seconds: f64,
    framework: usize,
    offers: u64,
}

pub fn read(text: &str, names: &mut Names, account: &mut Account) -> Result<Log, String> {
    let (mut log, mut positions, mut counts) = (Log::default(), BTreeMap::new(), BTreeMap::new());
    let (entries, unread) = lines::entries(text, account);
    for Entry {
        seconds,
        happening,
        framework,
        version,
    } in entries
    {
        log.version = log.version.max(version);
        let position = framework.map(|(id, name)| {
            let position = *positions.entry(id).or_insert_with(|| {
                log.frameworks.push(Framework {
                    id: id.into(),
                    ..Framework::default()
                });
                log.frameworks.len() - 1
            });
            name.into_iter()
                .for_each(|name| log.frameworks[position].name = name.into());
            position
        });
        match (happening, position) {
            (Happening::Offers(offers), Some(framework)) => {
                log.frameworks[framework].is_away = false;
                log.batches.push(Batch {
                    seconds,
                    framework,
                    offers,
                });
            }
            (Happening::Agent(id, spec), _) => {
                _ = log.agents.insert(id.into(), log.catalog.resources(&spec))
            }
            (Happening::Launch(spec), Some(framework)) => {
                *counts.entry("launched task").or_insert(0) += 1;
                log.frameworks[framework]
                    .tasks
                    .extend(spec.map(|spec| (seconds, log.catalog.resources(&spec))));
            }
            (Happening::Counted(noun), Some(framework)) => {
                *counts.entry(noun).or_insert(0) += 1;
                log.frameworks[framework].is_away = noun == "suppress call";
            }
            (Happening::Gone, Some(framework)) => log.frameworks[framework].is_away = true,
            _ => {}
        }
    }
    if log.batches.is_empty() {
        return Err("This log has no `Sending … offers to framework` line. Take the leading master's INFO log.".into());
    }
    log.rotation = Rotation::in_order(&log.batches);
    log.name_frameworks(names);
    log.account_for(account);
    account.understood.extend((!counts.is_empty()).then(|| {
        format!(
            "{}.",
            join(
                counts.iter().map(|(noun, count)| counted(*count, noun)),
                ", "
            )
        )
    }));
    account
        .skipped
        .extend((unread > 0).then(|| format!("{} about other things.", counted(unread, "line"))));
    Ok(log)
}

impl Log {
    /// One that the log does not name goes by the end of its id.
    fn name_frameworks(&mut self, names: &mut Names) {
        let mut taken = std::collections::BTreeSet::new();
        for framework in &mut self.frameworks {
            framework.is_marathon = framework.name.to_lowercase().contains("marathon");
            let real = if framework.name.is_empty() {
                format!("fw-{}", framework.id.rsplit('-').next().unwrap_or_default())
            } else {
                framework.name.clone()
            };
            names.hide(&real);
            framework.name = free_name(&names.of("framework", &real, |_| false), |name| {
                taken.contains(name)
            });
            taken.insert(framework.name.clone());
        }
    }

    fn span(&self) -> f64 {
        self.batches[self.batches.len() - 1].seconds - self.batches[0].seconds
    }

    fn on_our_clock(&self, seconds: f64) -> f64 {
        (seconds - self.batches[0].seconds + FIRST_OFFER).max(0.0)
    }

    fn left_out(&self, rotation: &Rotation) -> Vec<&String> {
        self.frameworks
            .iter()
            .enumerate()
            .filter(|(position, framework)| {
                !framework.is_away && !rotation.members.contains(position)
            })
            .map(|(_, framework)| &framework.name)
            .collect()
    }

    fn account_for(&self, account: &mut Account) {
        let mut offers = vec![0; self.frameworks.len()];
        self.batches
            .iter()
            .for_each(|batch| offers[batch.framework] += batch.offers);
        let each = Vec::from_iter(
            self.frameworks
                .iter()
                .zip(&offers)
                .map(|(framework, offers)| format!("{} {}", framework.name, grouped(offers))),
        );
        account.understood.push(format!(
            "{} with {} in all, over {} s.",
            counted(self.batches.len() as u64, "message"),
            counted(offers.iter().sum(), "offer"),
            decimal(self.span(), 2)
        ));
        account.understood.push(format!(
            "Offers to {}: {}.",
            counted(each.len() as u64, "framework"),
            listed(&each, 10)
        ));
        let total = |kind| {
            self.agents
                .values()
                .fold(Scalar::ZERO, |sum, agent| sum + agent.amount(kind))
        };
        account
            .understood
            .extend((!self.agents.is_empty()).then(|| {
                format!(
                    "{} with {} and {} MB.",
                    counted(self.agents.len() as u64, "agent"),
                    self.catalog
                        .amount_in_words(ResourceKind::CPUS, total(ResourceKind::CPUS)),
                    grouped(total(ResourceKind::MEM))
                )
            }));
        account.understood.extend(self.rotation_in_words());
    }

    fn rotation_in_words(&self) -> Option<String> {
        let rotation = self.rotation.as_ref()?;
        let numbers = Vec::from_iter(rotation.members.iter().filter_map(|&member| {
            self.frameworks[member]
                .id
                .rsplit('-')
                .next()?
                .parse::<u32>()
                .ok()
        }));
        let between = numbers
            .iter()
            .max()
            .zip(numbers.iter().min())
            .map_or(0, |(last, first)| {
                (u64::from(last - first) + 1).saturating_sub(numbers.len() as u64)
            });
        let consequence = match self.left_out(rotation) {
            left_out if !left_out.is_empty() => {
                format!(
                    "It leaves out {}, with no offer meanwhile.",
                    listed(&left_out, 5)
                )
            }
            _ if between > 0 => format!(
                "Any other framework is left out, and the gaps in their ids show that at least {} had registered.",
                counted(between, "other")
            ),
            _ => "Any other framework would be left out.".into(),
        };
        let (count, rounds) = (rotation.members.len(), rotation.rounds);
        Some(format!(
            "A strict rotation: the same {count} frameworks take turns for {rounds} rounds, {} s apart, so each is back after {} s. {consequence}",
            decimal(rotation.gap, 2),
            decimal(rotation.gap * count as f64, 1)
        ))
    }

    pub fn observed(&self) -> Vec<(Path, Value)> {
        let mut marks: Vec<Vec<(f64, u64)>> = vec![Vec::new(); self.frameworks.len()];
        for batch in &self.batches {
            let (own, at) = (
                &mut marks[batch.framework],
                self.on_our_clock(batch.seconds),
            );
            match own
                .last_mut()
                .filter(|(last, _)| at - last <= self.span() * FINEST_PART)
            {
                Some((_, offers)) => *offers += batch.offers,
                None => own.push((at, batch.offers)),
            }
        }
        let entries = self.frameworks.iter().zip(marks).map(|(framework, marks)| {
            let offers = join(
                marks
                    .iter()
                    .map(|(at, offers)| format!("{}:{offers}", decimal(*at, 3))),
                ", ",
            );
            (
                Path::new(&["observed", &framework.name]),
                json!({ "offers": offers }),
            )
        });
        entries.collect()
    }

    pub fn starting_file(&self, account: &mut Account) -> Value {
        let mut sizes: BTreeMap<String, u64> = BTreeMap::new();
        self.agents
            .values()
            .for_each(|resources| *sizes.entry(self.catalog.spell(resources)).or_default() += 1);
        let unseen = self
            .batches
            .iter()
            .map(|batch| batch.offers)
            .max()
            .unwrap_or(1)
            .saturating_sub(self.agents.len() as u64);
        if unseen > 0 {
            account.assumed.push(format!(
                "{} of 8 CPUs and 16 GB, to make up the largest message of offers.",
                counted(unseen, "agent")
            ));
            *sizes.entry("cpus:8;mem:16384".into()).or_default() += unseen;
        }
        let mut agents = Map::new();
        for (resources, count) in sizes {
            agents.insert(
                free_name("node", |name| agents.contains_key(name)),
                json!({ "count": count, "resources": resources }),
            );
        }
        let mut frameworks: Map<_, _> = self
            .frameworks
            .iter()
            .map(|framework| (framework.name.clone(), self.entry_of(framework)))
            .collect();
        account.assumed.push(
            "Frameworks have default policies, and want only the tasks that the log shows, which run for good.".into(),
        );
        let version = self.version.unwrap_or("1.11");
        account.assumed.push(format!(
            "Mesos {version}, going by the log's wording and ids."
        ));
        let mut master = json!({ "version": version });
        if let Some(rotation) = self.rotation.as_ref().filter(|rotation| rotation.is_even) {
            let interval = decimal(rotation.gap, 3);
            account.assumed.push(format!(
                "Allocations are {interval} s apart, like the rotation's messages."
            ));
            master["allocation_interval"] = format!("{interval}secs").into();
            if let Some(filter) = rotation.unusual_filter() {
                let filter = decimal(filter, 3);
                account.assumed.push(format!(
                    "Filters last {filter} s, which gives a rotation of that length."
                ));
                let custom = frameworks
                    .values_mut()
                    .filter(|entry| entry["kind"] == "custom");
                custom.for_each(|entry| entry["refuse_seconds"] = format!("{filter}secs").into());
            }
        }
        if self.rotation.is_some() {
            let name = free_name("waiting", |name| frameworks.contains_key(name));
            account
                .assumed
                .push(format!("One more framework, `{name}`, with work, to show what one behind the rotation gets."));
            frameworks.insert(
                name,
                json!({ "kind": "custom", "start": "1ms", "work": { "job": { "at": format!("{FIRST_OFFER}secs"), "tasks": 1 } } }),
            );
        }
        let (end, description) = (
            self.span() + FIRST_OFFER + 0.5,
            "A starting point, made from a master's log. Correct its agents and frameworks until the two plots agree.",
        );
        let text = self.rotation_in_words().unwrap_or_else(|| {
            "The upper plot is the real log, and the lower is this scenario's run.".into()
        });
        let story = json!([{ "title": "The real offers, and the simulated ones", "text": text, "at": decimal(end, 3), "from": FIRST_OFFER - 0.5, "to": decimal(end, 3), "plots": ["observed", "offers"] }]);
        json!({ "format": 1, "title": "Offers in a master's log", "description": description, "duration": Duration::from_secs((end as u64 + 1).max(180)).to_string(), "master": master, "agents": agents, "frameworks": frameworks, "story": story })
    }

    /// Tasks of one size become one app or job, which arrives with the first of them.
    fn entry_of(&self, framework: &Framework) -> Value {
        let mut sizes: BTreeMap<String, (f64, u64, &Resources)> = BTreeMap::new();
        for (at, size) in framework
            .tasks
            .iter()
            .filter(|(_, size)| !size.quantities().is_empty())
        {
            sizes
                .entry(self.catalog.spell_amounts(&size.quantities()))
                .or_insert((*at, 0, size))
                .1 += 1;
        }
        let batches =
            sizes
                .into_iter()
                .zip(1u64..)
                .map(|((resources, (at, count, size)), number)| {
                    let need = crate::units::ResourceRequest {
                        scalars: size.quantities(),
                        ports: size.port_count(),
                    };
                    let mut batch = if framework.is_marathon {
                        super::marathon::app_size(count, &need, &self.catalog)
                    } else {
                        json!({ "tasks": count, "resources": resources, "duration": "forever" })
                    };
                    batch["at"] = format!("{}secs", decimal(self.on_our_clock(at), 1)).into();
                    (format!("tasks{number}"), batch)
                });
        let batches = Some(Map::from_iter(batches)).filter(|batches| !batches.is_empty());
        if framework.is_marathon {
            json!({ "kind": "marathon", "apps": batches })
        } else {
            json!({ "kind": "custom", "work": batches })
        }
    }
}
