//! Reads Marathon's apps, whether they come alone, in lists or in groups.
//!
//! Start with [`read`]. [`schema`] has the fields of the JSON and finds the apps in it, and [`app`]
//! writes each as an entry. This file decides where in the scenario the entries go:
//!
//! - They join the scenario's first Marathon. If it has none, a new one is made.
//! - An app is named by its whole path, such as `shop/web`. That is also the name that an import of
//!   a master's state gives it.
//! - So an app replaces one of the same path, and takes over its running instances.
//!
//! Pods are counted and skipped.

mod app;
mod schema;

use std::collections::BTreeSet;

use super::account::{Account, cpus_and_memory};
use super::assembly::Addition;
use super::default_cluster::Demand;
use super::json::JsonError;
use super::names::{Names, Noun};
use super::table::{Change, Table};
use crate::model::{FrameworkSpec, KindName, KindSettings, MarathonSpec};
use crate::scenario::settings::{RunningSettings, tables};
use crate::scenario::{Node, Path};
use crate::units::Quantities;
use crate::units::text::{counted, free_name, listed};
pub use app::app_entry;
use app::{AppError, ConvertedApp};
use schema::{Contents, FoundApp, Item};

/// The value of `kind` for Marathon, and the name of a new one.
const KIND: &str = KindName::Marathon.name();

const MAX_LISTED_APPS: usize = 5;

#[derive(Debug, thiserror::Error)]
pub enum MarathonError {
    #[error(transparent)]
    Json(#[from] JsonError),
    #[error("It holds no app.")]
    NoApps,
    #[error("It holds only pods, which are not modelled.")]
    OnlyPods,
    #[error("App {number} has no `id`.")]
    MissingId { number: usize },
    #[error("The app /{path} is given twice.")]
    Repeated { path: String },
    #[error("The app /{path}: {error}")]
    InApp { path: String, error: AppError },
}

/// Reads a file of apps, to be added to `scenario`.
pub fn read(
    text: &str,
    scenario: &Node,
    names: &mut Names,
    account: &mut Account,
) -> Result<Addition, MarathonError> {
    let root = Item::parse(text)?;
    let contents = root.contents();
    if contents.apps.is_empty() && contents.pod_count > 0 {
        return Err(MarathonError::OnlyPods);
    }
    if contents.apps.is_empty() {
        return Err(MarathonError::NoApps);
    }

    let target = Target::find(scenario);
    let mut entries = Vec::new();
    let mut demands = Vec::new();
    let mut seen = BTreeSet::new();
    for (index, FoundApp { path, app }) in contents.apps.iter().enumerate() {
        if path.is_empty() {
            return Err(MarathonError::MissingId { number: index + 1 });
        }
        if !seen.insert(path) {
            return Err(MarathonError::Repeated { path: path.clone() });
        }
        let ConvertedApp { mut entry, demand } =
            app::convert(app, names, account).map_err(|error| MarathonError::InApp {
                path: path.clone(),
                error,
            })?;
        let name = names.name_avoiding(Noun::App, path, |name| target.app(name).is_some());
        if let Some(replaced) = target.app(&name) {
            account.understand(format!(
                "/{path} replaces the app of that name, and keeps its running instances."
            ));
            entry.set(RunningSettings::RUNNING_ON, running_on(replaced));
        }
        entries.push(NamedApp { name, entry });
        demands.push(demand);
    }

    describe(&contents, &demands, &target, account);
    Ok(Addition {
        changes: target.changes(entries, &demands),
        demands,
    })
}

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
        let is_taken = |name: &str| frameworks.iter().any(|(taken, _)| taken == name);
        Self {
            name: free_name(KIND, is_taken),
            existing: None,
        }
    }

    /// The entry of an app that it has already.
    fn app(&self, name: &str) -> Option<&'a Node> {
        self.existing?.get(tables::APPS.name)?.get(name)
    }

    fn changes(&self, apps: Vec<NamedApp>, demands: &[Demand]) -> Vec<Change> {
        let path = Path::new(&[tables::FRAMEWORKS.name, &self.name]);
        if self.existing.is_none() {
            let entry = new_marathon(apps, demands);
            return vec![Change { path, entry }];
        }
        let list = path.child(tables::APPS.name);
        let changes = apps.into_iter().map(|app| Change {
            path: list.child(&app.name),
            entry: app.entry,
        });
        changes.collect()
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
fn running_on(app: &Node) -> Option<Vec<&str>> {
    let agents = app.get(RunningSettings::RUNNING_ON.name())?;
    match agents.scalar() {
        Some(text) => Some(text.split(',').collect()),
        None => Some(agents.items().iter().filter_map(Node::scalar).collect()),
    }
}

/// Adds the lines about the whole file to those about single apps.
fn describe(contents: &Contents, demands: &[Demand], target: &Target, account: &mut Account) {
    account.understood.insert(0, totals(contents, demands));
    let article = if target.existing.is_some() {
        "the"
    } else {
        "a new"
    };
    account.assume(format!(
        "They are deployed at time 0 by {article} Marathon `{}`, and their instances run for good.",
        target.name
    ));
    if contents.pod_count > 0 {
        let pods = counted(contents.pod_count as u64, "pod");
        account.skip(format!("{pods}, which are not read."));
    }
    account.skip(
        "Commands, environment, labels, containers, secrets, health checks and dependencies.",
    );
    // Many apps may have given the same line.
    remove_repeats(&mut account.assumed);
    remove_repeats(&mut account.skipped);
}

fn totals(contents: &Contents, demands: &[Demand]) -> String {
    let instances = demands.iter().map(|demand| demand.count).sum();
    let mut total = Quantities::default();
    for demand in demands {
        for (kind, amount) in demand.need.scalars.iter() {
            total.set(kind, total.get(kind) + amount.times(demand.count));
        }
    }
    let apps = contents.apps.iter();
    let paths: Vec<String> = apps.map(|app| format!("/{}", app.path)).collect();
    format!(
        "{} with {}, {} in all: {}.",
        counted(paths.len() as u64, "app"),
        counted(instances, "instance"),
        cpus_and_memory(&total),
        listed(&paths, MAX_LISTED_APPS)
    )
}

fn remove_repeats(lines: &mut Vec<String>) {
    let mut seen = BTreeSet::new();
    lines.retain(|line| seen.insert(line.clone()));
}
