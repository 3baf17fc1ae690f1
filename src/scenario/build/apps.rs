//! A Marathon's entry, and the checks that Marathon makes of its apps.

use super::frameworks::NEEDS_NOTHING;
use crate::model::{App, Checks, FrameworkSpec, MarathonSpec, Prober, Scaling};
use crate::scenario::Problems;
use crate::scenario::check::Record;
use crate::scenario::settings::tables;
use crate::units::Catalog;

pub fn marathon(entry: &Record, catalog: &mut Catalog, problems: &mut Problems) -> MarathonSpec {
    let mut spec = MarathonSpec::new(&entry.values);
    let mut own_roles = entry.get(FrameworkSpec::ROLES);
    own_roles.extend(entry.get(FrameworkSpec::ROLE));

    for app_entry in entry.entries(&tables::APPS) {
        let scale = app_entry.entries(&tables::SCALE).iter();
        let scalings = scale.map(|own| Scaling::read(&own.values)).collect();
        let app = App::new(app_entry.name(), &app_entry.values, scalings, catalog);
        if app.need.scalars.is_empty() {
            app_entry.error(App::CPUS, NEEDS_NOTHING, problems);
        }
        if app.is_resident() {
            check_resident(app_entry, &app, &own_roles, problems);
        }
        if app.is_pod() {
            check_pod(app_entry, &app, problems);
        }
        check_unreachable_strategy(app_entry, &app, &spec, problems);
        note_unused_check_settings(app_entry, &app.checks, problems);
        spec.add_app(app, &app_entry.values, catalog);
    }
    spec
}

/// `marathon_roles` are the roles that the Marathon's own entry names.
fn check_resident(entry: &Record, app: &App, marathon_roles: &[String], problems: &mut Problems) {
    let is_named = |role: &String| role != "*";
    let has_role = match &app.role {
        Some(own) => is_named(own),
        None => marathon_roles.iter().any(is_named),
    };
    if !has_role {
        let message = "A volume is reserved for a role. Give Marathon or the app a `role`.";
        entry.error(App::VOLUME, message, problems);
    }
    if app.volume.is_some_and(|size| size.is_zero()) {
        entry.error(App::VOLUME, "A volume must be larger than 0.", problems);
    }
    if app.maximum_over_capacity() > 0.0 {
        let message =
            "This must be 0 with a volume, since a new instance needs an old one's volume.";
        entry.error(App::MAXIMUM_OVER_CAPACITY, message, problems);
    }
    if entry.is_written(App::INACTIVE_AFTER_SECONDS) {
        let message = "This has no effect, since an app with a volume waits for its agent.";
        entry.note(App::INACTIVE_AFTER_SECONDS, message, problems);
    }
}

fn check_pod(entry: &Record, app: &App, problems: &mut Problems) {
    let has_own_size = entry.is_written(App::CPUS)
        || entry.is_written(App::MEM)
        || entry.is_written(App::DISK)
        || entry.is_written(App::GPUS)
        || entry.is_written(App::RESOURCES);
    if has_own_size {
        let message = "A pod's size is that of its containers. Take out its own `cpus`, `mem`, \
                       `disk`, `gpus` and `resources`.";
        entry.error(App::CONTAINERS, message, problems);
    }
    if app.checks.prober() == Some(Prober::Marathon) {
        let message = "A pod has only the checks that Mesos runs, such as mesos-http.";
        entry.error(Checks::HEALTH_CHECK, message, problems);
    }
    if app.checks.readiness_check {
        entry.error(
            Checks::READINESS_CHECK,
            "A pod has no readiness check.",
            problems,
        );
    }
}

fn check_unreachable_strategy(
    entry: &Record,
    app: &App,
    spec: &MarathonSpec,
    problems: &mut Problems,
) {
    let is_inactive_written = entry.is_written(App::INACTIVE_AFTER_SECONDS);
    if is_inactive_written
        && entry.is_written(App::EXPUNGE_AFTER_SECONDS)
        && app.expunge_after_seconds < entry.get(App::INACTIVE_AFTER_SECONDS)
    {
        let message = "This cannot be shorter than `inactive_after_seconds`.";
        entry.error(App::EXPUNGE_AFTER_SECONDS, message, problems);
    }
    if is_inactive_written && !spec.follows_unreachable_strategies {
        let message = "This has no effect, since Marathon's entry has an `unreachable_wait`.";
        entry.note(App::INACTIVE_AFTER_SECONDS, message, problems);
    }
}

fn note_unused_check_settings(entry: &Record, checks: &Checks, problems: &mut Problems) {
    if !checks.has_any() && entry.is_written(Checks::STARTUP_TIME) {
        let message = "This has no effect without a `health_check` or a `readiness_check`. \
                       Marathon takes any instance that runs to be ready.";
        entry.note(Checks::STARTUP_TIME, message, problems);
    }
    if checks.prober().is_some() {
        return;
    }
    for key in [
        Checks::GRACE_PERIOD_SECONDS,
        Checks::INTERVAL_SECONDS,
        Checks::TIMEOUT_SECONDS,
        Checks::DELAY_SECONDS,
    ] {
        if entry.is_written(key) {
            entry.note(
                key,
                "This has no effect without a `health_check`.",
                problems,
            );
        }
    }
}
