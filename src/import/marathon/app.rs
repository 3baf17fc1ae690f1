//! Writes one Marathon app as an entry of a scenario.

use serde_json::Value;

use super::schema::{Item, UnreachableStrategy, items};
use crate::import::Account;
use crate::import::default_cluster::Demand;
use crate::import::json::{Number, text_of};
use crate::import::names::{CONSTRAINTS_LEFT_OUT, Names};
use crate::import::table::Table;
use crate::model::{App, Constraint};
use crate::units::text::json_number;
use crate::units::{Catalog, Quantities, ResourceKind, ResourceRequest, check_role_name};

/// The operators whose argument is a value of the attribute, or a pattern of values.
const OPERATORS_ON_VALUES: [&str; 4] = ["CLUSTER", "LIKE", "UNLIKE", "IS"];

/// What is wrong with one app.
#[derive(Debug, thiserror::Error)]
pub enum AppError {
    #[error("`instances` is {0}, which is not a whole number.")]
    FractionalInstances(f64),
    /// A constraint or a role is one that a scenario would refuse, for the reason given.
    #[error("{0}")]
    InvalidValue(String),
}

/// An app as a scenario has it.
pub struct ConvertedApp {
    pub entry: Table,
    pub demand: Demand,
}

/// The entry of an app that has only a size and a number of instances.
pub fn app_entry(instances: u64, need: &ResourceRequest, catalog: &Catalog) -> Table {
    let amount = |kind| json_number(need.scalars.get(kind).as_f64());
    let has = |kind| !need.scalars.get(kind).is_zero();

    let mut entry = Table::default();
    entry.set(App::INSTANCES, instances);
    // These two are written even as 0, since their defaults are not.
    entry.set(App::CPUS, amount(ResourceKind::CPUS));
    entry.set(App::MEM, amount(ResourceKind::MEM));
    if has(ResourceKind::DISK) {
        entry.set(App::DISK, amount(ResourceKind::DISK));
    }
    if has(ResourceKind::GPUS) {
        entry.set(App::GPUS, amount(ResourceKind::GPUS));
    }
    let any_ports = need.ports - need.fixed_ports.count();
    if any_ports > 0 {
        entry.set(App::PORTS, any_ports);
    }
    entry.set_unless_empty(
        App::HOST_PORTS,
        need.fixed_ports.numbers().collect::<Vec<_>>(),
    );
    // A catalog numbers a cluster's own kinds of resource after the built-in ones.
    let own_kinds: Quantities = need
        .scalars
        .iter()
        .filter(|(kind, _)| *kind > ResourceKind::GPUS)
        .collect();
    entry.set_unless_empty(App::RESOURCES, catalog.format_quantities(&own_kinds));
    entry
}

pub fn convert(app: &Item, names: &Names, account: &mut Account) -> Result<ConvertedApp, AppError> {
    let instances = Number::or(app.instances, 1.0);
    if instances.fract() != 0.0 {
        return Err(AppError::FractionalInstances(instances));
    }
    let constraints = constraints(app, names, account)?;
    let roles = accepted_roles(app, names)?;
    account_for_the_rest(app, account);

    let mut demand = Demand {
        need: app.need(),
        count: instances as u64,
        ..Demand::default()
    };
    demand.one_per_agent = !demand.need.fixed_ports.is_empty();
    for parts in &constraints {
        demand.constrain(&parts[0], &parts[1], parts.get(2).map(String::as_str));
    }
    let accepts_unreserved = roles.iter().any(|role| role == "*");
    if !accepts_unreserved {
        demand.role = roles.first().cloned();
    }

    let number = |field: Option<Number>| field.map(|number| json_number(number.0));
    let mut entry = app_entry(demand.count, &demand.need, &Catalog::default());
    entry.set_unless_empty(App::CONSTRAINTS, constraints);
    entry.set_unless_empty(App::ACCEPTED_RESOURCE_ROLES, roles);
    entry.set(App::BACKOFF_SECONDS, number(app.backoff_seconds));
    entry.set(App::BACKOFF_FACTOR, number(app.backoff_factor));
    entry.set(
        App::MAX_LAUNCH_DELAY_SECONDS,
        number(app.max_launch_delay_seconds),
    );
    if let Some(upgrade) = &app.upgrade_strategy {
        entry.set(
            App::MINIMUM_HEALTH_CAPACITY,
            number(upgrade.minimum_health_capacity),
        );
        entry.set(
            App::MAXIMUM_OVER_CAPACITY,
            number(upgrade.maximum_over_capacity),
        );
    }
    match app.unreachable_strategy {
        Some(UnreachableStrategy::Enabled {
            inactive_after_seconds,
            expunge_after_seconds,
        }) => {
            entry.set(App::INACTIVE_AFTER_SECONDS, number(inactive_after_seconds));
            entry.set(App::EXPUNGE_AFTER_SECONDS, number(expunge_after_seconds));
        }
        Some(UnreachableStrategy::Disabled(_)) => entry.set(App::INACTIVE_AFTER_SECONDS, "forever"),
        None => {}
    }
    Ok(ConvertedApp { entry, demand })
}

/// The app's constraints. Each has a field, an operator in capitals, and perhaps an argument.
fn constraints(
    app: &Item,
    names: &Names,
    account: &mut Account,
) -> Result<Vec<Vec<String>>, AppError> {
    let mut constraints = Vec::new();
    for written in items(&app.constraints) {
        let mut parts = parse_constraint(written)?;
        if let [field, operator, value] = &mut parts[..]
            && OPERATORS_ON_VALUES.contains(&operator.as_str())
        {
            let Some(safe_value) = names.in_constraint(field, value) else {
                account.skip(CONSTRAINTS_LEFT_OUT);
                continue;
            };
            *value = safe_value;
        }
        constraints.push(parts);
    }
    Ok(constraints)
}

fn parse_constraint(written: &[Value]) -> Result<Vec<String>, AppError> {
    let mut parts: Vec<String> = written
        .iter()
        .filter(|part| !part.is_null())
        .map(text_of)
        .filter(|part| !part.is_empty())
        .collect();
    let words: Vec<&str> = parts.iter().map(String::as_str).collect();
    Constraint::parse(&words).map_err(|why| AppError::InvalidValue(why.to_string()))?;
    parts[1] = parts[1].to_uppercase();
    Ok(parts)
}

fn accepted_roles(app: &Item, names: &Names) -> Result<Vec<String>, AppError> {
    let mut roles = Vec::new();
    for real in items(&app.accepted_resource_roles) {
        let role = names.role(real.trim());
        check_role_name(&role).map_err(AppError::InvalidValue)?;
        roles.push(role);
    }
    Ok(roles)
}

fn account_for_the_rest(app: &Item, account: &mut Account) {
    if app.persistent_megabytes() > 0.0 {
        account.assume(
            "A persistent volume counts as disk, and does not tie its instance to an agent.",
        );
    }
}
