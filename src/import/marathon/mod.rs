//! Reads Marathon's apps and pods, whether they come alone, in lists, in groups or in its queue.
//!
//! Start with [`read`]. [`schema`] has the fields of the JSON and finds the apps in it, and [`app`]
//! writes each as an entry. This file decides where in the scenario the entries go:
//!
//! - They join the scenario's first Marathon. If it has none, a new one is made.
//! - An app is named by its whole path, such as `shop/web`. That is also the name that an import of
//!   a master's state gives it.
//! - So an app replaces one of the same path, and takes over its running instances.

mod app;
mod need;
mod pod;
mod schema;

use std::collections::BTreeSet;

use super::account::{Account, cpus_and_memory};
use super::assembly::Addition;
use super::default_cluster::Demand;
use super::free_framework_name;
use super::json::JsonError;
use super::names::{Names, Noun};
use super::table::{Change, Table};
use crate::model::{App, FrameworkSpec, KindName, KindSettings, MarathonSpec};
use crate::scenario::edit::list_items;
use crate::scenario::settings::{RunningSettings, tables};
use crate::scenario::{Node, Path};
use crate::units::Quantities;
use crate::units::text::{counted, join, listed};
use app::ConvertedApp;
pub use app::app_entry;
use schema::FoundApp;
pub use schema::are_fields_of_app;

/// The value of `kind` for Marathon, and the name of a new one.
const KIND: &str = KindName::Marathon.name();

const MAX_LISTED_APPS: usize = 5;

#[derive(Debug, thiserror::Error)]
pub enum MarathonError {
    #[error(transparent)]
    Json(#[from] JsonError),
    #[error("It holds no app.")]
    NoApps,
    #[error("App {number} has no `id`.")]
    MissingId { number: usize },
    #[error("The app /{path} is given twice.")]
    Repeated { path: String },
    #[error("The app /{path}: {error}")]
    InApp { path: String, error: String },
}

/// Reads a file of apps, to be added to `scenario`.
pub fn read(
    text: &str,
    scenario: &Node,
    names: &mut Names,
    account: &mut Account,
) -> Result<Addition, MarathonError> {
    let apps = schema::find_apps(text)?;
    if apps.is_empty() {
        return Err(MarathonError::NoApps);
    }

    let target = Target::find(scenario);
    let roles = target.roles();
    let roles: Vec<&str> = roles.iter().map(String::as_str).collect();
    let mut entries = Vec::new();
    let mut demands = Vec::new();
    let mut seen = BTreeSet::new();
    for (index, FoundApp { path, app, .. }) in apps.iter().enumerate() {
        if path.is_empty() {
            return Err(MarathonError::MissingId { number: index + 1 });
        }
        if !seen.insert(path) {
            return Err(MarathonError::Repeated { path: path.clone() });
        }
        let ConvertedApp { mut entry, demand } = app::convert(app, &roles, names, account)
            .map_err(|error| MarathonError::InApp {
                path: path.clone(),
                error,
            })?;
        let name = names.name(Noun::App, path);
        if let Some(replaced) = target.app(&name) {
            if entry.get(App::VOLUME).is_some() {
                account.understand(format!(
                    "/{path} replaces the app of that name, and reserves its volumes anew."
                ));
            } else {
                account.understand(format!(
                    "/{path} replaces the app of that name, and keeps its running instances."
                ));
                entry.set(RunningSettings::RUNNING_ON, running_on(replaced));
            }
        }
        entries.push(NamedApp { name, entry });
        demands.push(demand);
    }

    describe(&apps, &demands, &target, account);
    Ok(Addition {
        changes: target.changes(entries, &demands, account),
        demands,
        ..Addition::default()
    })
}

/// A release in which each app has a role of its own.
pub const VERSION_WITH_ROLES: &str = "1.9.109";

/// No file says which release of Marathon it is from. This is the last of 1.5, which unlike 1.5.0
/// behaves as the releases around it do.
pub const ASSUMED_VERSION: &str = "1.5.15";

struct NamedApp {
    name: String,
    entry: Table,
}

/// The Marathon that the apps join.
struct Target<'a> {
    name: String,
    /// Its entry, if the scenario has it already.
    existing: Option<&'a Node>,
}

impl<'a> Target<'a> {
    fn find(scenario: &'a Node) -> Self {
        let frameworks = scenario.entries_at(tables::FRAMEWORKS.name);
        for (name, entry) in frameworks {
            let kind = entry.scalar_at(KindSettings::KIND.name());
            if kind.is_some_and(|kind| kind.trim().eq_ignore_ascii_case(KIND)) {
                return Self {
                    name: name.clone(),
                    existing: Some(entry),
                };
            }
        }
        Self {
            name: free_framework_name(KIND, scenario),
            existing: None,
        }
    }

    /// The entry of an app that it has already.
    fn app(&self, name: &str) -> Option<&'a Node> {
        self.existing?.get(tables::APPS.name)?.get(name)
    }

    fn roles(&self) -> Vec<String> {
        let Some(entry) = self.existing else {
            return vec!["*".into()];
        };
        let listed = entry.get(FrameworkSpec::ROLES.name());
        let mut roles = listed.map(list_items).unwrap_or_default();
        let role = entry.scalar_at(FrameworkSpec::ROLE.name());
        roles.extend(role.map(String::from));
        if roles.is_empty() {
            roles.push("*".into());
        }
        roles
    }

    fn changes(
        &self,
        apps: Vec<NamedApp>,
        demands: &[Demand],
        account: &mut Account,
    ) -> Vec<Change> {
        let path = Path::new(&[tables::FRAMEWORKS.name, &self.name]);
        let version = MarathonSpec::VERSION.name();
        let is_version_assumed = self
            .existing
            .is_none_or(|entry| entry.scalar_at(version) == Some(ASSUMED_VERSION));
        let needs_roles = apps.iter().any(|app| app.entry.get(App::ROLE).is_some());

        let mut changes = Vec::new();
        if self.existing.is_none() {
            changes.push(Change::new(path.clone(), new_marathon(apps, demands)));
        } else {
            let list = path.child(tables::APPS.name);
            changes.extend(
                apps.into_iter()
                    .map(|app| Change::new(list.child(&app.name), app.entry)),
            );
        }
        if needs_roles && is_version_assumed {
            account.assume(format!(
                "Marathon is {VERSION_WITH_ROLES}, since apps have roles of their own."
            ));
            changes.push(Change::new(path.child(version), VERSION_WITH_ROLES));
        }
        changes
    }
}

/// A Marathon with the apps, and with every role whose reservations one of them needs.
fn new_marathon(apps: Vec<NamedApp>, demands: &[Demand]) -> Table {
    let roles: BTreeSet<&str> = demands
        .iter()
        .filter_map(|demand| demand.role.as_deref())
        .collect();
    let roles: Vec<&str> = roles.into_iter().collect();
    let mut list = Table::default();
    for app in apps {
        list.insert(&app.name, app.entry);
    }
    let mut marathon = Table::default();
    marathon.set(KindSettings::KIND, KIND);
    marathon.set(MarathonSpec::VERSION, ASSUMED_VERSION);
    marathon.set_unless_empty(FrameworkSpec::ROLES, roles);
    marathon.nest(&tables::APPS, list);
    marathon
}

/// The agents of an app's running instances, whether they are an array or text with commas.
fn running_on(app: &Node) -> Option<Vec<String>> {
    app.get(RunningSettings::RUNNING_ON.name()).map(list_items)
}

/// Adds the lines about the whole file to those about single apps.
fn describe(apps: &[FoundApp], demands: &[Demand], target: &Target, account: &mut Account) {
    account.understood.insert(0, totals(apps, demands));
    for FoundApp { path, queued, .. } in apps {
        if let Some(queued) = queued {
            let mut line = format!(
                "/{path} had {} waiting in Marathon's queue.",
                counted(queued.waiting, "instance")
            );
            if !queued.reasons.is_empty() {
                line = format!(
                    "{line} It last declined offers for {}.",
                    queued.reasons.join(", ")
                );
            }
            account.understand(line);
            account.assume("Which instances wait here depends on the cluster. Import the queue together with the master's /state to see why they did.");
        }
    }
    let article = if target.existing.is_some() {
        "the"
    } else {
        "a new"
    };
    account.assume(format!(
        "They are deployed at time 0 by {article} Marathon `{}`, and their instances run for good.",
        target.name
    ));
    if apps.iter().any(|found| found.app.containers.is_some()) {
        account.understand("A pod's size includes its executor, which has 0.1 CPUs and 32 MB unless the pod says otherwise.");
    }
    account.skip("Commands, environments, labels, images and secrets.");
    account.remove_repeats();
}

fn totals(apps: &[FoundApp], demands: &[Demand]) -> String {
    let instances = demands.iter().map(|demand| demand.count).sum();
    let mut total = Quantities::default();
    for demand in demands {
        for (kind, amount) in demand.need.scalars.iter() {
            total.set(kind, total.get(kind) + amount.times(demand.count));
        }
    }
    let pod_count = apps
        .iter()
        .filter(|found| found.app.containers.is_some())
        .count() as u64;
    let counts = [(apps.len() as u64 - pod_count, "app"), (pod_count, "pod")];
    let counts = counts
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, noun)| counted(count, noun));
    let paths: Vec<String> = apps.iter().map(|app| format!("/{}", app.path)).collect();
    format!(
        "{} with {}, {} in all: {}.",
        join(counts, " and "),
        counted(instances, "instance"),
        cpus_and_memory(&total),
        listed(&paths, MAX_LISTED_APPS)
    )
}
