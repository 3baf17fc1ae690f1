//! Paths that name a Marathon app, and the frameworks that an app or a job's tasks launch.

use std::rc::Rc;

use super::roster::{Roster, index_of, sort_by_name};
use crate::model::{FrameworkKind, FrameworkSpec, GroupSettings, Host, Member};
use crate::scenario::check::Record;
use crate::scenario::settings::{HostSettings, tables};
use crate::scenario::typed::WorkloadPath;
use crate::scenario::{Path, Problems};
use crate::units::SchedulerId;
use crate::units::text::suggest;

/// How many members of a group of Marathons are searched for an app to suggest.
const MAX_MEMBERS_SUGGESTED: usize = 100;

/// One app of one Marathon, or one entry of a custom framework's work.
#[derive(Clone, Debug)]
pub struct WorkloadRef {
    /// The name of the member.
    pub framework: String,
    pub spec: Rc<FrameworkSpec>,
    name: Rc<str>,
    /// Its position among that framework's workloads.
    pub index: usize,
}

/// The frameworks of one entry, which another framework launches.
pub struct HostedFrameworks {
    /// The spec that they share, by which they are told from other members.
    pub spec: Rc<FrameworkSpec>,
    group: Rc<str>,
    pub host: WorkloadRef,
}

/// Finds the app at a path like `frameworks.marathon.apps.web`. The error is the message for the
/// user.
pub fn find_app(path: &Path, frameworks: &Roster<FrameworkSpec>) -> Result<WorkloadRef, String> {
    let keys = path.keys();
    let named = keys.get(1).and_then(|name| frameworks.member(name));
    if let Some(member) = &named
        && let Some(app) = apps_of(member).into_iter().find(|app| app.path() == *path)
    {
        return Ok(app);
    }

    let mut candidates = Vec::new();
    for range in frameworks.ranges() {
        if matches!(range.spec.kind, FrameworkKind::Marathon(_)) {
            candidates.extend(range.members().take(MAX_MEMBERS_SUGGESTED));
        }
    }
    candidates.extend(named);
    sort_by_name(&mut candidates);
    let apps = candidates.iter().flat_map(apps_of);
    let paths: Vec<String> = apps.map(|app| app.path().to_string()).collect();
    let suggestion = suggest(&path.to_string(), paths.iter().map(String::as_str));
    Err(format!("`{path}` is not a Marathon app.{suggestion}"))
}

/// Finds the app, or the work of a custom framework, that a `launched_by` names.
fn find_host(path: &Path, frameworks: &Roster<FrameworkSpec>) -> Result<WorkloadRef, String> {
    let Some(named) = WorkloadPath::parse(path).filter(|named| !named.is_service) else {
        return find_app(path, frameworks);
    };
    if let Some(member) = frameworks.member(named.framework)
        && matches!(member.spec.kind, FrameworkKind::Custom(_))
        && let Some(index) = named.find_in(&member.spec)
    {
        return Ok(WorkloadRef {
            framework: member.name,
            spec: member.spec,
            name: named.name.into(),
            index: index.index(),
        });
    }
    Err(format!("`{path}` is not the work of one custom framework."))
}

impl WorkloadRef {
    /// Its path, given that it is an app.
    fn path(&self) -> Path {
        self.framework_path()
            .child(tables::APPS.name)
            .child(&self.name)
    }

    pub fn framework_path(&self) -> Path {
        Path::new(&[tables::FRAMEWORKS.name, &self.framework])
    }

    fn is(&self, other: &Self) -> bool {
        self.framework == other.framework && self.index == other.index
    }
}

/// A framework's apps. It has none unless it is a Marathon.
fn apps_of(framework: &Member<FrameworkSpec>) -> Vec<WorkloadRef> {
    let FrameworkKind::Marathon(marathon) = &framework.spec.kind else {
        return Vec::new();
    };
    let mut apps = Vec::new();
    for (index, app) in marathon.apps.iter().enumerate() {
        apps.push(WorkloadRef {
            framework: framework.name.clone(),
            spec: framework.spec.clone(),
            name: app.name.clone(),
            index,
        });
    }
    apps
}

/// Checks each entry's `launched_by`, and lists the entries that have a valid one.
pub fn hosted_frameworks(
    file: &Record,
    frameworks: &Roster<FrameworkSpec>,
    problems: &mut Problems,
) -> Vec<HostedFrameworks> {
    let key = HostSettings::LAUNCHED_BY;
    let mut hosted: Vec<HostedFrameworks> = Vec::new();
    for entry in file.entries(&tables::FRAMEWORKS) {
        let Some(path) = HostSettings::read(&entry.values).launched_by else {
            continue;
        };
        let host = match find_host(&path, frameworks) {
            Ok(host) => host,
            Err(message) => {
                entry.error(key, &message, problems);
                continue;
            }
        };
        let range = frameworks.range_of_entry(entry.name());
        if range.is_some_and(|range| range.member(&host.framework).is_some()) {
            entry.error(key, "A framework cannot launch itself.", problems);
            continue;
        }

        // Instance n of the app launches member n, so one app cannot serve two groups.
        let member_of = entry.get(GroupSettings::MEMBER_OF);
        let group = member_of.as_deref().unwrap_or(entry.name());
        let is_rival = |other: &&HostedFrameworks| other.host.is(&host) && *other.group != *group;
        if let Some(rival) = hosted.iter().find(is_rival) {
            let noun = if host.spec.work.is_empty() {
                "app"
            } else {
                "work"
            };
            let message = format!("That {noun} already launches `{}`.", rival.group);
            entry.error(key, &message, problems);
        }

        if let Some(range) = range {
            hosted.push(HostedFrameworks {
                spec: range.spec.clone(),
                group: range.group.clone(),
                host,
            });
        }
    }
    hosted
}

/// Sets `launched_by` on the hosted members, once all frameworks have their ids.
pub fn link(hosted: &[HostedFrameworks], frameworks: &mut [Member<FrameworkSpec>]) {
    for HostedFrameworks { spec, host, .. } in hosted {
        let mut linked = FrameworkSpec::clone(spec);
        linked.launched_by = Some(Host {
            scheduler: SchedulerId::at(index_of(frameworks, &host.framework)),
            workload: host.name.to_string(),
        });
        let linked = Rc::new(linked);
        for member in frameworks.iter_mut() {
            if Rc::ptr_eq(&member.spec, spec) {
                member.spec = linked.clone();
            }
        }
    }
}
