//! The frameworks, each with its team, its share and its work.

use yew::prelude::*;

use super::master::pile;
use super::{Scene, part_of_bar, place};
use crate::ui::widgets::{Icon, class_if, colour_style};
use crate::units::text::grouped;
use crate::views::frame::{FrameworkCard, Share, Team, WorkloadRow};
use crate::views::gestures::Subject;
use crate::views::selection::Selection;
use crate::views::stage::{CardDetail, Rect};

/// The room that a waiting task's square takes, and that the count after the last one needs.
const SQUARE_WIDTH: f64 = 1.25;
const ROOM_FOR_COUNT: f64 = 4.5;

/// A narrower card, in ems, has no room for the full name of a share beside both of its figures.
const MIN_WIDTH_FOR_MEASURE: f64 = 17.0;

pub fn view(scene: &Scene) -> Html {
    let (frame, layout) = (&scene.frame, &scene.layout.frameworks);
    let (for_frameworks, for_teams) = layout.cards.split_at(frame.frameworks.len());
    let frameworks = frame
        .frameworks
        .iter()
        .zip(for_frameworks)
        .map(|(framework, rect)| match layout.detail.is_card() {
            true => card(framework, *rect, scene),
            false => chip(framework, *rect, scene),
        });
    let teams = frame
        .empty_teams
        .iter()
        .zip(for_teams)
        .map(|(team, rect)| empty_team(team, *rect, scene));
    frameworks.chain(teams).collect()
}

fn state_classes(framework: &FrameworkCard) -> Classes {
    classes!(
        class_if(framework.is_in_trouble, "ailing"),
        class_if(framework.has_work_waiting, "waiting"),
        class_if(framework.share.with_offers.is_some(), "holding")
    )
}

fn card(framework: &FrameworkCard, rect: Rect, scene: &Scene) -> Html {
    let detail = scene.layout.frameworks.detail;
    let is_full = detail == CardDetail::Full;
    let name = &framework.name;
    let state = if is_full || framework.is_in_trouble {
        &framework.state
    } else {
        &framework.share.used
    };
    let workloads = &framework.workloads[..detail.workloads_of(framework)];
    let left_out = detail.workloads_left_out_of(framework);
    let class = classes!(
        "framework",
        state_classes(framework),
        class_if(is_full, "full")
    );
    let style = format!("{};{}", place(rect), colour_style(framework.colour));
    html! {
        <div key={name.clone()} {class} {style} role="group" aria-label={format!("Framework {name}")} data-framework={name.clone()}>
            if let Some(team) = &framework.team {
                { team_line(team, scene) }
            }
            <div class="heading">
                { scene.selectable(Selection::Framework(name.clone()), "plain name", name.into()) }
                <span class="state" title={describe(framework)}>{ state }</span>
                if scene.can_build {
                    { scene.menu_button(Subject::Framework(framework.entry.clone()), "plain dots", format!("Change {name}"), Icon::More.view()) }
                }
            </div>
            if is_full {
                { share_line(&framework.share, rect.width) }
            }
            { share_bar(&framework.share) }
            for workload in workloads {
                { workload_view(workload, is_full.then_some(rect.width), scene) }
            }
            if left_out > 0 {
                <p class="more small">{ format!("and {} more", grouped(left_out)) }</p>
            }
            { note(framework) }
            { pile(framework.mailbox) }
        </div>
    }
}

fn chip(framework: &FrameworkCard, rect: Rect, scene: &Scene) -> Html {
    let target = Selection::Framework(framework.name.clone());
    let is_selected = scene.selection.as_ref() == Some(&target);
    let style = format!("{};{}", place(rect), colour_style(framework.colour));
    html! {
        <button
            key={framework.name.clone()}
            type="button"
            class={classes!("chip", state_classes(framework))}
            {style}
            title={describe(framework)}
            aria-pressed={is_selected.to_string()}
            data-framework={framework.name.clone()}
            onclick={scene.dispatch.select(target)}
        >
            if scene.layout.frameworks.detail == CardDetail::Chip {
                <span class="small">{ &framework.name }</span>
            }
            { share_bar(&framework.share) }
        </button>
    }
}

/// All that a chip has no room to say.
fn describe(framework: &FrameworkCard) -> String {
    let Share {
        measure,
        used,
        with_offers,
        ..
    } = &framework.share;
    let mut text = format!("{}: {}. {measure} {used}", framework.name, framework.state);
    if let Some(with_offers) = with_offers {
        text += &format!(", or {with_offers} with its offers");
    }
    let notes = framework
        .belief
        .iter()
        .chain(framework.filter.iter().map(|filter| &filter.text));
    notes.fold(text, |text, note| format!("{text}. {note}")) + "."
}

fn team_line(team: &Team, scene: &Scene) -> Html {
    let text =
        html! { <span class="small">{ format!("Team {} · {}", team.name, team.terms) }</span> };
    match scene.can_build {
        true => scene.menu_button(
            Subject::Team(team.name.clone()),
            "plain team",
            format!("Change team {}", team.name),
            text,
        ),
        false => scene.selectable(Selection::Role(team.name.clone()), "plain team", text),
    }
}

fn empty_team(team: &Team, rect: Rect, scene: &Scene) -> Html {
    let has_room = scene.layout.frameworks.detail.is_card();
    html! {
        <div key={format!("team {}", team.name)} class="empty-team" style={place(rect)} data-team={team.name.clone()}>
            { team_line(team, scene) }
            if has_room && scene.can_build {
                { scene.menu_button(Subject::Team(team.name.clone()), "link small", format!("Add work to team {}", team.name), "Add work, or drag some here".into()) }
            } else if has_room {
                <p class="small">{ "It has no frameworks." }</p>
            }
        </div>
    }
}

fn share_line(share: &Share, card_width: f64) -> Html {
    let is_crowded = share.with_offers.is_some() && card_width < MIN_WIDTH_FOR_MEASURE;
    let measure = if is_crowded { "Share" } else { &share.measure };
    html! {
        <p class="share">
            <span class="small">{ measure }</span>
            <strong>{ &share.used }</strong>
            if let Some(with_offers) = &share.with_offers {
                <span class="small with-offers" title="The allocator counts offers too.">
                    <i class="swatch hatched" />{ with_offers }
                </span>
            }
        </p>
    }
}

fn share_bar(share: &Share) -> Html {
    html! {
        <span class="bar share-bar">
            <i style={part_of_bar(share.used_part)} />
            <i class="hatched" style={part_of_bar(share.offered_part)} />
        </span>
    }
}

/// On a card of this `full_width`, waiting tasks are drawn one by one.
fn workload_view(workload: &WorkloadRow, full_width: Option<f64>, scene: &Scene) -> Html {
    let name = workload.path.last();
    let reading = html! { <span class="small">{ &workload.reading }</span> };
    let wanted = (workload.running + workload.waiting).max(1) as f32;
    html! {
        <div class={classes!("workload", class_if(workload.is_short, "short"))} style={colour_style(workload.colour)}>
            <div class="line">
                { scene.selectable(Selection::Workload(workload.path.clone()), "plain name", name.into()) }
                if scene.can_build {
                    { scene.menu_button(Subject::Workload(workload.entry.clone()), "plain reading", format!("Change {name}, {}", workload.reading), reading) }
                } else {
                    <span class="reading">{ reading }</span>
                }
            </div>
            if let Some(width) = full_width.filter(|_| !workload.is_service && workload.waiting > 0) {
                { queue(workload.waiting, width) }
            } else {
                <span class="bar">
                    <i style={part_of_bar(workload.running as f32 / wanted)} />
                    <i class="queued" style={part_of_bar(workload.waiting as f32 / wanted)} />
                </span>
            }
        </div>
    }
}

fn queue(waiting: u64, card_width: f64) -> Html {
    let room = ((card_width - ROOM_FOR_COUNT) / SQUARE_WIDTH) as u64;
    html! {
        <span class="queue" role="img" aria-label={format!("{} waiting", grouped(waiting))}>
            for _ in 0..waiting.min(room) {
                <i />
            }
            if waiting > room {
                <span class="small">{ format!("+{}", grouped(waiting - room)) }</span>
            }
        </span>
    }
}

/// A wrong belief matters more than a filter, and there is room for one.
fn note(framework: &FrameworkCard) -> Html {
    match (&framework.belief, &framework.filter) {
        (Some(belief), _) => {
            html! { <p class="note belief" title="The framework believes otherwise than the stage shows."><span class="small">{ belief }</span></p> }
        }
        (None, Some(filter)) => html! {
            <p class="note filter" title="It is not offered again what it has refused, until that filter ends." style={format!("--left:{:.1}%", 100.0 * filter.left)}>
                <i /><span class="small">{ &filter.text }</span>
            </p>
        },
        (None, None) => Html::default(),
    }
}
