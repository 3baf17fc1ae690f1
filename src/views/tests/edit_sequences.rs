//! Random sequences of edits, renames, removals, undos, opens and new what-ifs lose nothing.

use std::collections::BTreeMap;
use std::rc::Rc;

use proptest::prelude::*;
use proptest::sample::Index;

use super::references::TANGLED;
use crate::analysis::Timeline;
use crate::scenario::edit::Edit;
use crate::scenario::tests::seeded;
use crate::scenario::{Assignment, Document, Node, Path, fill_in, gallery};
use crate::views::gestures::Gesture;
use crate::views::{Action, Page, ScenarioAction};

#[derive(Clone, Debug)]
enum Move {
    Set(Index, u8),
    Rename(Index, &'static str),
    Remove(Index),
    Duplicate(Index),
    Gesture(Gesture),
    AddWhatIf,
    ChooseWhatIf(Index),
    Open(&'static str),
    Undo,
}

fn moves() -> impl Strategy<Value = Vec<Move>> {
    let index = any::<Index>;
    let names = prop::sample::select(vec!["x", "node", "node-2", "big one", "eng", "a.b"]);
    let gestures = vec![
        Gesture::AddZone(None),
        Gesture::AddService,
        Gesture::AddTeam,
        Gesture::AddBatchJob(None),
    ];
    let texts = ["drf", "partition", "roles"].map(|name| gallery::find(name).unwrap());
    let one = prop_oneof![
        2 => (index(), 1..9u8).prop_map(|(entry, value)| Move::Set(entry, value)),
        3 => (index(), names).prop_map(|(entry, name)| Move::Rename(entry, name)),
        4 => index().prop_map(Move::Remove),
        1 => index().prop_map(Move::Duplicate),
        1 => prop::sample::select(gestures).prop_map(Move::Gesture),
        2 => Just(Move::AddWhatIf),
        3 => index().prop_map(Move::ChooseWhatIf),
        1 => prop::sample::select([&texts[..], &[TANGLED]].concat()).prop_map(Move::Open),
        2 => Just(Move::Undo),
    ];
    prop::collection::vec(one, 1..10)
}

/// The entries that the forms list under the selected what-if.
fn entries(page: &Page) -> Vec<Path> {
    let draft = page.scenario().editor().draft();
    let scenario = draft.resolved(page.scenario().what_if()).unwrap();
    let mut paths: Vec<Path> = draft
        .what_ifs()
        .iter()
        .map(|what_if| Path::new(&["what_if", &what_if.name]))
        .collect();
    for list in ["agents", "frameworks", "roles", "events"] {
        for (name, entry) in scenario.entries_at(list) {
            paths.push(Path::new(&[list, name]));
            for inner in ["apps", "work"] {
                paths.extend(
                    entry
                        .entries_at(inner)
                        .iter()
                        .map(|(own, _)| Path::new(&[list, name, inner, own])),
                );
            }
        }
    }
    paths
}

fn action_for(step: &Move, page: &Page) -> Option<Action> {
    let entries = entries(page);
    let pick = |index: &Index| (!entries.is_empty()).then(|| index.get(&entries).clone());
    let edit = match step {
        Move::Set(index, value) => {
            let entry = pick(index).filter(|entry| entry.len() == 2)?;
            let key = match entry.first() {
                "agents" | "frameworks" => "start",
                "roles" => "weight",
                "events" => "at",
                _ => "title",
            };
            Edit::Batch(vec![Edit::Set {
                path: entry.child(key),
                text: value.to_string(),
            }])
        }
        Move::Rename(index, name) => Edit::Rename {
            path: pick(index)?,
            to: (*name).into(),
        },
        Move::Remove(index) => Edit::Remove(pick(index)?),
        Move::Duplicate(index) => return Some(Gesture::Edit(Edit::Duplicate(pick(index)?)).into()),
        Move::Gesture(gesture) => return Some(gesture.clone().into()),
        Move::AddWhatIf => return Some(ScenarioAction::AddWhatIf.into()),
        Move::ChooseWhatIf(index) => {
            let variants = variants(page.scenario().editor().valid());
            return Some(ScenarioAction::ChooseWhatIf(index.get(&variants).clone()).into());
        }
        Move::Open(text) => return Some(Action::OpenText((*text).into())),
        Move::Undo => return Some(ScenarioAction::Undo.into()),
    };
    Some(ScenarioAction::Edit(edit).into())
}

fn variants(document: &Document) -> Vec<Option<String>> {
    let what_ifs = document.draft().what_ifs().into_iter();
    [None]
        .into_iter()
        .chain(what_ifs.map(|what_if| Some(what_if.name)))
        .collect()
}

/// The digest of the first few seconds of each variant.
fn digests(document: &Document) -> BTreeMap<Option<String>, String> {
    let digest = |what_if: Option<&str>| {
        let scenario = document.scenario(what_if, &["duration=8".into()]).unwrap();
        let mut timeline = Timeline::new(Rc::new(scenario));
        while !timeline.has_ended() {
            timeline.advance(100_000);
        }
        timeline.recorder.summary().digest
    };
    variants(document)
        .into_iter()
        .map(|name| (name.clone(), digest(name.as_deref())))
        .collect()
}

/// The paths in stories, checks and sweeps that lead to no entry of the variant they are about.
fn dangling(document: &Document) -> Vec<Path> {
    let mut dangling = Vec::new();
    for what_if in variants(document) {
        let scenario = document.scenario(what_if.as_deref(), &[]).unwrap();
        let tree = document.draft().resolved(what_if.as_deref()).unwrap();
        let mut paths = Vec::new();
        for step in scenario.story.iter().filter(|step| step.what_if == what_if) {
            paths.extend(step.select.clone());
            fill_in(&step.text, |_, subject| {
                paths.extend(subject.cloned());
                String::new()
            });
        }
        let checks = scenario
            .expectations
            .iter()
            .filter(|check| check.what_if == what_if);
        paths.extend(checks.filter_map(|check| check.measurement.of.clone()));
        for sweep in scenario
            .sweeps
            .iter()
            .filter(|sweep| sweep.what_if == what_if)
        {
            paths.extend(sweep.axes.iter().map(|(setting, _)| setting.parent()));
            paths.extend(
                sweep
                    .assignments
                    .iter()
                    .map(|set| Assignment::parse(set).unwrap().path.parent()),
            );
        }
        let is_role = |path: &Path| {
            path.first() == "roles" && scenario.catalog.find_role(path.last()).is_some()
        };
        paths.retain(|path| {
            tree.find(&path.0).is_none() && scenario.actors_at(path).is_empty() && !is_role(path)
        });
        dangling.extend(paths);
    }
    dangling
}

/// Whether a variant is the selected one, or is based on it.
fn inherits(file: &Node, variant: Option<&str>, selected: Option<&str>) -> bool {
    let base = |name: &str| file.get("what_if")?.get(name)?.scalar_at("based_on");
    variant == selected || variant.is_some_and(|name| inherits(file, base(name), selected))
}

fn text_of(page: &Page) -> String {
    page.scenario().editor().draft().text.clone()
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn nothing_dangles_or_changes_unannounced_and_undo_is_exact(moves in moves()) {
        let mut page = Page::new(1);
        page.apply(Action::OpenText(TANGLED.into()));
        let mut history = Vec::new();
        for step in &moves {
            let Some(action) = action_for(step, &page) else { continue };
            if matches!(step, Move::Undo) && history.is_empty() {
                continue;
            }
            let before = page.scenario().editor().valid().clone();
            let selected = page.scenario().what_if().map(String::from);
            page.apply(action);

            let text = text_of(&page);
            let editor = page.scenario().editor();
            prop_assert!(!editor.has_errors(), "{step:?}: {}\n{text}", editor.draft().problems);
            prop_assert_eq!(dangling(editor.valid()), [], "{:?}\n{}", step, text);
            let notice = page.layout().notice().map_or("", |notice| &notice.text);
            prop_assert!(!matches!(step, Move::Remove(_)) || !notice.contains("would break"), "{notice}\n{text}");
            if matches!(step, Move::Undo) {
                prop_assert_eq!(Some(text), history.pop());
                continue;
            }
            if text == before.text() {
                continue;
            }
            history.push(before.text().to_owned());
            if matches!(step, Move::Open(_)) || notice.contains("results may shift") {
                continue;
            }

            let touches_what_ifs = variants(&before) != variants(editor.valid());
            let old_digests = digests(&before);
            for (variant, digest) in digests(editor.valid()) {
                let file = before.draft().tree().unwrap();
                let may_change = !touches_what_ifs && inherits(file, variant.as_deref(), selected.as_deref());
                if let Some(old) = old_digests.get(&variant).filter(|_| !may_change) {
                    prop_assert_eq!(old, &digest, "{:?} changed {:?}:\n{}", step, variant, text);
                }
            }
        }
        while let Some(earlier) = history.pop() {
            page.apply(ScenarioAction::Undo.into());
            prop_assert_eq!(text_of(&page), earlier);
        }
    }
}
