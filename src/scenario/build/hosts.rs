//! Paths that name a Marathon app, and the frameworks that such an app launches.

use std::rc::Rc;

use super::roster::{Roster, index_of, sort_by_name};
use crate::model::{FrameworkKind, FrameworkSpec, GroupSettings, Host, Member};
use crate::scenario::check::Record;
use crate::scenario::settings::{HostSettings, tables};
use crate::scenario::{Path, Problems};
use crate::units::SchedulerId;
use crate::units::text::suggest;

/// How many members of a group of Marathons are searched for an app to suggest.
const MAX_MEMBERS_SUGGESTED: usize = 100;

/// One app of one Marathon.
#[derive(Clone, Debug, PartialEq)]
pub struct AppRef {
    /// The name of the member.
    pub marathon: String,
    pub app: Rc<str>,
    /// The app's position among that Marathon's.
    pub index: usize,
}

/// The frameworks of one entry, which an app launches.
pub struct HostedFrameworks {
    /// The spec that they share, by which they are told from other members.
    pub spec: Rc<FrameworkSpec>,
    group: Rc<str>,
    pub host: AppRef,
}

/// Finds the app at a path like `frameworks.marathon.apps.web`. The error is the message for the
/// user.
pub fn find_app(path: &Path, frameworks: &Roster<FrameworkSpec>) -> Result<AppRef, String> {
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

impl AppRef {
    fn path(&self) -> Path {
        self.marathon_path()
            .child(tables::APPS.name)
            .child(&self.app)
    }

    pub fn marathon_path(&self) -> Path {
        Path::new(&[tables::FRAMEWORKS.name, &self.marathon])
    }
}

/// A framework's apps. It has none unless it is a Marathon.
fn apps_of(framework: &Member<FrameworkSpec>) -> Vec<AppRef> {
    let FrameworkKind::Marathon(marathon) = &framework.spec.kind else {
        return Vec::new();
    };
    let mut apps = Vec::new();
    for (index, app) in marathon.apps.iter().enumerate() {
        apps.push(AppRef {
            marathon: framework.name.clone(),
            app: app.name.clone(),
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
        let host = match find_app(&path, frameworks) {
            Ok(host) => host,
            Err(message) => {
                entry.error(key, &message, problems);
                continue;
            }
        };
        let range = frameworks.range_of_entry(entry.name());
        if range.is_some_and(|range| range.member(&host.marathon).is_some()) {
            entry.error(key, "A framework cannot launch itself.", problems);
            continue;
        }

        // Instance n of the app launches member n, so one app cannot serve two groups.
        let member_of = entry.get(GroupSettings::MEMBER_OF);
        let group = member_of.as_deref().unwrap_or(entry.name());
        let is_rival = |other: &&HostedFrameworks| other.host == host && *other.group != *group;
        if let Some(rival) = hosted.iter().find(is_rival) {
            let message = format!("That app already launches `{}`.", rival.group);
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
            marathon: SchedulerId::at(index_of(frameworks, &host.marathon)),
            app: host.app.to_string(),
        });
        let linked = Rc::new(linked);
        for member in frameworks.iter_mut() {
            if Rc::ptr_eq(&member.spec, spec) {
                member.spec = linked.clone();
            }
        }
    }
}
