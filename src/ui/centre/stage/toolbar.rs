//! The bar above the stage: the buttons that add things, and those that choose what is in view.

use yew::prelude::*;

use super::StageProps;
use crate::ui::centre::seats::take_over;
use crate::ui::widgets::{Dispatch, Icon, Menu, MenuOption, button, link_button};
use crate::units::text::grouped;
use crate::views::frame::Frame;
use crate::views::frame::agents::{AgentsView, BY_ENTRY, ZoneKind};
use crate::views::gestures::Gesture;
use crate::views::{LayoutAction, Panel, RightTab, ViewAction};

/// The search box appears when there are more agents or more frameworks than these.
const MAX_AGENTS_WITHOUT_SEARCH: usize = 100;
const MAX_FRAMEWORKS_WITHOUT_SEARCH: usize = 30;

/// The state of the panels around the main run's stage, which its toolbar can unfold.
#[derive(Clone, PartialEq)]
pub struct Surroundings {
    pub is_left_open: bool,
    pub is_right_open: bool,
    /// Whether the page is the full one, in which the scenario can be edited.
    pub can_edit: bool,
    pub can_take_over: bool,
    /// What has been found in the run, in a few words, if anything has and it may be told.
    pub findings: Option<String>,
}

pub fn view(props: &StageProps, dispatch: &Dispatch) -> Html {
    let Some(surroundings) = &props.surroundings else {
        return Html::default();
    };
    let set_open = |panel, is_open| dispatch.on(LayoutAction::SetOpen(panel, is_open));
    let inspect = dispatch.on(LayoutAction::ShowRight(RightTab::Inspect));
    html! {
        <header class="stage-tools">
            if !surroundings.is_left_open && surroundings.can_edit {
                <button type="button" class="unfold" onclick={set_open(Panel::Left, true)}>
                    { Icon::FoldRight.view() }{ "Story, Build, Code" }
                </button>
            }
            <div class="adding" role="group" aria-label="Add to the cluster">
                if props.building.is_some() {
                    { add_buttons(props.frame.as_deref(), dispatch) }
                } else if surroundings.can_edit {
                    { button("Build on this cluster", set_open(Panel::Left, false)) }
                }
            </div>
            <div>{ props.frame.as_deref().filter(|_| surroundings.can_take_over).map(|frame| take_over(frame, dispatch)) }</div>
            <div class="viewing">
                { props.frame.as_deref().map(|frame| view_controls(frame, props.search.as_ref(), dispatch)) }
            </div>
            if !surroundings.is_right_open {
                if let Some(findings) = &surroundings.findings {
                    <button type="button" class="found" title={findings.clone()} onclick={inspect}>{ findings }</button>
                }
                { Icon::FoldLeft.button("Show the inspector", set_open(Panel::Right, true)) }
            }
        </header>
    }
}

fn add_buttons(frame: Option<&Frame>, dispatch: &Dispatch) -> Html {
    let zones = frame.iter().flat_map(|frame| &frame.agents.zones);
    let mut named_zones = zones.filter_map(|zone| match &zone.kind {
        ZoneKind::With(zone) => Some(zone),
        _ => None,
    });
    let last_zone = named_zones.next_back();
    let gestures = [
        (
            "Zone",
            Gesture::AddZone(last_zone.map(|zone| zone.attribute.clone())),
        ),
        ("Agents", Gesture::AddAgents(last_zone.cloned())),
        ("Service", Gesture::AddService),
        ("Batch job", Gesture::AddBatchJob(None)),
        ("Spark", Gesture::AddSpark(None)),
        ("Script", Gesture::AddScript),
        ("Team", Gesture::AddTeam),
    ];
    let buttons = gestures.into_iter();
    buttons
        .map(|(noun, gesture)| button(&format!("+ {noun}"), dispatch.on(gesture)))
        .collect()
}

fn view_controls(frame: &Frame, search: Option<&AttrValue>, dispatch: &Dispatch) -> Html {
    let agents = &frame.agents;
    let is_large = agents.total > MAX_AGENTS_WITHOUT_SEARCH
        || frame.frameworks.len() > MAX_FRAMEWORKS_WITHOUT_SEARCH;
    let search = search.filter(|search| is_large || !search.is_empty());
    // Clearing the search also leaves any cell that was opened.
    let show_all = dispatch.on(ViewAction::Search(String::new()));
    html! {
        <>
            <span class="muted">
                if agents.shown < agents.total {
                    { format!("{} of {} agents. ", grouped(agents.shown), grouped(agents.total)) }
                    { link_button("Show all", show_all) }
                } else if frame.frameworks_left_out > 0 {
                    { format!("Search for {} more frameworks.", grouped(frame.frameworks_left_out)) }
                }
            </span>
            if let Some(search) = search {
                <input type="search" aria-label="Find agents and frameworks" placeholder="Find…" value={search} oninput={dispatch.on_value(ViewAction::Search)} />
            }
            if agents.attributes.len() > 1 || agents.grouped_by.as_deref() == Some(BY_ENTRY) {
                { grouping_menu(agents, dispatch) }
            }
        </>
    }
}

fn grouping_menu(agents: &AgentsView, dispatch: &Dispatch) -> Html {
    let mut options = Vec::new();
    for attribute in &agents.attributes {
        options.push(MenuOption::new(attribute, format!("By {attribute}")));
    }
    options.push(MenuOption::new(BY_ENTRY, "By group"));
    if agents.grouped_by.is_none() || agents.attributes.is_empty() {
        options.push(MenuOption::new("", "All together"));
    }
    let value = agents.grouped_by.clone().unwrap_or_default();
    let onchange = dispatch.on_value(ViewAction::GroupBy);
    html! { <Menu label="Group agents" {options} {value} {onchange} /> }
}
