//! Writes one Marathon app or pod as an entry of a scenario.

use serde::Deserialize;
use serde_json::Value;

use super::pod;
use super::schema::{Item, UNMODELLED_FIELDS, UnreachableStrategy, is_field_of_marathon, items};
use crate::import::default_cluster::Demand;
use crate::import::json::{Number, text_of};
use crate::import::names::Names;
use crate::import::table::Table;
use crate::import::{Account, constraints};
use crate::model::{App, Checks, Key};
use crate::units::text::json_number;
use crate::units::{Catalog, Quantities, ResourceKind, ResourceRequest, Scalar, check_role_name};

/// The role of an app that has a volume, if neither it nor its Marathon names one.
const ROLE_FOR_VOLUMES: &str = "marathon";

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
    write_ports(need, &mut entry);
    // A catalog numbers a cluster's own kinds of resource after the built-in ones.
    let own_kinds: Quantities = need
        .scalars
        .iter()
        .filter(|(kind, _)| *kind > ResourceKind::GPUS)
        .collect();
    entry.set_unless_empty(App::RESOURCES, catalog.format_quantities(&own_kinds));
    entry
}

fn pod_entry(instances: u64, pod: &Item, need: &ResourceRequest) -> Table {
    let catalog = Catalog::default();
    let sizes: Vec<String> = items(&pod.containers)
        .iter()
        .map(|container| catalog.format_quantities(&container.need()))
        .collect();
    let mut entry = Table::default();
    entry.set(App::INSTANCES, instances);
    entry.set(App::CONTAINERS, sizes);
    if pod.executor_resources.is_some() {
        let executor = pod::executor_of(pod);
        let text = if executor.is_empty() {
            "cpus:0".into()
        } else {
            catalog.format_quantities(&executor)
        };
        entry.set(App::EXECUTOR_RESOURCES, text);
    }
    write_ports(need, &mut entry);
    entry
}

fn write_ports(need: &ResourceRequest, entry: &mut Table) {
    let any_ports = need.ports - need.fixed_ports.count();
    if any_ports > 0 {
        entry.set(App::PORTS, any_ports);
    }
    entry.set_unless_empty(
        App::HOST_PORTS,
        need.fixed_ports.numbers().collect::<Vec<_>>(),
    );
}

/// `marathon_roles` are those of the Marathon that the app joins. An error is a sentence.
pub fn convert(
    app: &Item,
    marathon_roles: &[&str],
    names: &mut Names,
    account: &mut Account,
) -> Result<ConvertedApp, String> {
    if !app.describes_app() {
        return Err("It has no command, container or size, so it is not one of Marathon's.".into());
    }
    let mut demand = Demand {
        need: app.need(),
        count: instances(app)?,
        ..Demand::default()
    };
    let mut entry = match app.containers {
        Some(_) => pod_entry(demand.count, app, &demand.need),
        None => app_entry(demand.count, &demand.need, &Catalog::default()),
    };
    demand.one_per_agent = !demand.need.fixed_ports.is_empty();
    let constraints = constraints::convert(items(&app.constraints), &mut demand, names, account)?;
    entry.set_unless_empty(App::CONSTRAINTS, constraints);

    let mut accepted_roles = Vec::new();
    for real in items(&app.accepted_resource_roles) {
        accepted_roles.push(role(real, names)?);
    }
    if !accepted_roles.iter().any(|role| role == "*") {
        demand.role = accepted_roles.first().cloned();
    }
    entry.set_unless_empty(App::ACCEPTED_RESOURCE_ROLES, accepted_roles);
    let mut own_role = app
        .role
        .as_deref()
        .map(|real| role(real, names))
        .transpose()?;
    own_role.take_if(|own| marathon_roles == [own.as_str()]);

    let volume = app.persistent_megabytes();
    if volume > 0.0 {
        entry.set(App::VOLUME, json_number(volume));
        let disk = demand.need.scalars.get(ResourceKind::DISK) + Scalar::from_f64(volume);
        demand.need.scalars.set(ResourceKind::DISK, disk);
        if own_role.is_none() && marathon_roles == ["*"] {
            account.assume(format!("A volume needs a role, and the file names none. An app with one is in the role `{ROLE_FOR_VOLUMES}`."));
            own_role = Some(ROLE_FOR_VOLUMES.into());
        }
    }
    entry.set(App::ROLE, own_role);
    write_strategies(app, &mut entry)?;
    write_checks(app, &mut entry, account)?;
    account_for_the_rest(app, account);
    Ok(ConvertedApp { entry, demand })
}

fn instances(app: &Item) -> Result<u64, String> {
    let Some(written) = &app.instances else {
        return Ok(1);
    };
    match Number::deserialize(written) {
        Ok(Number(count)) if count.fract() == 0.0 => Ok(count as u64),
        _ => Err(format!(
            "`instances` is {}, which is not a whole number.",
            text_of(written)
        )),
    }
}

fn role(real: &str, names: &mut Names) -> Result<String, String> {
    check_role_name(real.trim())?;
    Ok(names.role(real))
}

fn number(field: Option<Number>) -> Option<Value> {
    field.map(|number| json_number(number.0))
}

/// Sets a choice that Marathon spells in capitals, such as `MESOS_HTTP`.
fn set_choice<T>(entry: &mut Table, key: Key<T>, written: &str) -> Result<(), String> {
    let value = written.to_lowercase().replace('_', "-");
    if let Some(why) = key.setting().validate(&value) {
        return Err(why);
    }
    entry.set(key, value);
    Ok(())
}

fn write_strategies(app: &Item, entry: &mut Table) -> Result<(), String> {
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
    if let Some(selection) = &app.kill_selection {
        // Marathon 1.4's first builds wrote `YoungestFirst`.
        set_choice(
            entry,
            App::KILL_SELECTION,
            &selection.replace("First", "_first"),
        )?;
    }
    // An app with a volume always waits for its agent.
    match app
        .unreachable_strategy
        .filter(|_| app.persistent_megabytes() == 0.0)
    {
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
    Ok(())
}

fn write_checks(app: &Item, entry: &mut Table, account: &mut Account) -> Result<(), String> {
    let (health_checks, readiness_checks) =
        (items(&app.health_checks), items(&app.readiness_checks));
    if let Some(check) = health_checks.first() {
        set_choice(
            entry,
            Checks::HEALTH_CHECK,
            check.protocol.as_deref().unwrap_or("HTTP"),
        )?;
        entry.set(
            Checks::GRACE_PERIOD_SECONDS,
            number(check.grace_period_seconds),
        );
        entry.set(Checks::INTERVAL_SECONDS, number(check.interval_seconds));
        entry.set(Checks::TIMEOUT_SECONDS, number(check.timeout_seconds));
        entry.set(
            Checks::MAX_CONSECUTIVE_FAILURES,
            number(check.max_consecutive_failures),
        );
        entry.set(Checks::DELAY_SECONDS, number(check.delay_seconds));
    }
    if let Some(check) = readiness_checks.first() {
        entry.set(Checks::READINESS_CHECK, true);
        entry.set(
            Checks::READINESS_INTERVAL_SECONDS,
            number(check.interval_seconds),
        );
    }
    if !health_checks.is_empty() || !readiness_checks.is_empty() {
        account.assume("An instance passes its checks as soon as it runs. Set `startup_time` if it takes longer.");
    }
    if health_checks.len() > 1 || readiness_checks.len() > 1 {
        account.skip("Every health or readiness check of an app but the first.");
    }
    Ok(())
}

fn account_for_the_rest(app: &Item, account: &mut Account) {
    for (field, value) in &app.other_fields {
        let is_unset =
            value.is_null() || value == "" || value.as_array().is_some_and(Vec::is_empty);
        if !is_field_of_marathon(field) {
            account.skip(format!(
                "The field `{field}`, which is not one of Marathon's."
            ));
        } else if UNMODELLED_FIELDS.contains(&field.as_str()) && !is_unset {
            account.skip(format!(
                "`{field}`, which can bear on scheduling but is not modelled."
            ));
        }
    }
    for volume in app.all_volumes() {
        if volume.external.is_some() {
            account.skip("External volumes.");
        }
        if let Some(persistent) = &volume.persistent
            && (!items(&persistent.constraints).is_empty()
                || persistent
                    .disk_type
                    .as_deref()
                    .is_some_and(|kind| kind != "root"))
        {
            account.skip("Which disk a persistent volume must be on. An agent has only one here.");
        }
    }
}
