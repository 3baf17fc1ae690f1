//! The stage: the cluster at the playhead, with its messages on their way.
//!
//! [`StageLayout`] says where everything goes, and the files here draw the boxes that it gives:
//!
//! | File | What it draws |
//! |---|---|
//! | [`frameworks`], [`master`], [`zones`] | The three parts of the cluster |
//! | [`messages`] | The wires, and the cards that travel along them |
//! | [`toolbar`], [`menu`] | The buttons that add things, and the menu of each thing |
//! | [`dragging`] | An agent or a framework on its way to another zone or team |
//!
//! The stage holds only which menu is open and what is being dragged. Whatever the user does to
//! the cluster is dispatched as a [`Gesture`](crate::views::gestures::Gesture).

mod dragging;
mod frameworks;
mod master;
mod menu;
mod messages;
mod toolbar;
mod zones;

use yew::prelude::*;

use self::dragging::Dragging;
pub use self::messages::Motion;
use crate::scenario::Document;
use crate::ui::widgets::prose::linked;
use crate::ui::widgets::{Dispatch, Shared, class_if, muted, use_dispatch, use_size};
use crate::views::frame::Frame;
use crate::views::gestures::Subject;
use crate::views::selection::Selection;
use crate::views::stage::{Rect, Room, StageLayout};

#[derive(Properties, PartialEq)]
pub struct StageProps {
    pub frame: Option<Shared<Frame>>,
    pub selection: Option<Selection>,
    pub motion: Motion,
    /// What gestures change. A stage without it can only be watched.
    #[prop_or_default]
    pub building: Option<Building>,
    /// The text in the search box. A stage without it has no search box.
    #[prop_or_default]
    pub search: Option<AttrValue>,
    #[prop_or_default]
    pub is_presenting: bool,
    /// Whether the run's worker has failed.
    #[prop_or_default]
    pub has_stopped: bool,
    /// What the page puts at either end of the toolbar.
    #[prop_or_default]
    pub surroundings: Option<toolbar::Surroundings>,
}

pub use self::toolbar::Surroundings;

/// The scenario that is being built on the stage.
#[derive(Clone, PartialEq)]
pub struct Building {
    pub document: Shared<Document>,
    pub what_if: Option<String>,
    /// Whether a worker is checking or editing the text that will replace `document`.
    pub is_changing: bool,
}

#[component]
pub fn Stage(props: &StageProps) -> Html {
    let dispatch = use_dispatch();
    let node = use_node_ref();
    let size = use_size(&node);
    let open_menu = use_state_eq(|| None);
    let last_menu = use_mut_ref(menu::LastMenu::default);
    let building = props.building.as_ref().filter(|_| open_menu.is_some());
    let menu_scenario = use_memo(building.cloned(), |building| {
        let building = building.as_ref()?;
        Some(building.document.resolved(building.what_if.as_deref()))
    });
    let drag = use_state_eq(|| None);

    let mut content = if props.has_stopped {
        muted("The simulator has stopped, so there is nothing to show.")
    } else {
        muted("Starting the simulator…")
    };
    // Nothing can be drawn until the stage has been measured.
    if let Some(frame) = props.frame.as_ref().filter(|_| size.width > 0) {
        let room = Room {
            width: size.width.into(),
            height: size.height.into(),
            is_presenting: props.is_presenting,
            can_build: props.building.is_some(),
        };
        let scene = Scene {
            frame: frame.clone(),
            layout: StageLayout::new(frame, room).into(),
            selection: props.selection.clone(),
            can_build: room.can_build,
            open_menu,
            dispatch: dispatch.clone(),
        };
        let dragging = Dragging::new(&scene, drag, &node);
        let menu = building
            .zip(Option::as_ref(&menu_scenario))
            .map(|(building, scenario)| {
                menu::view(&scene, building, scenario, &mut last_menu.borrow_mut())
            });
        content = scene.view(props, &dragging, menu);
    }

    let events = props.frame.as_ref().map(|frame| frame.events.to_string());
    html! {
        <section class="card stage" aria-label="Cluster" data-events={events}>
            { toolbar::view(props, &dispatch) }
            <div class="room" ref={node}>{ content }</div>
            { caption(props, &dispatch) }
        </section>
    }
}

/// Says what has just happened, or that the search has found nothing.
fn caption(props: &StageProps, dispatch: &Dispatch) -> Html {
    let text = match (&props.frame, &props.search) {
        (Some(frame), Some(search)) if frame.search_finds_nothing => {
            html! { <span class="error">{ format!("No agent or framework matches “{search}”.") }</span> }
        }
        (Some(frame), _) => linked(&frame.caption, dispatch),
        (None, _) => Html::default(),
    };
    // A screen reader is told of each step, but is not made to keep up with playing.
    let live = if props.motion == Motion::Still {
        "polite"
    } else {
        "off"
    };
    html! { <div class="caption" aria-live={live}><p>{ text }</p></div> }
}

/// What every part of the stage is drawn from.
#[derive(Clone)]
struct Scene {
    frame: Shared<Frame>,
    layout: Shared<StageLayout>,
    selection: Option<Selection>,
    can_build: bool,
    open_menu: UseStateHandle<Option<Subject>>,
    dispatch: Dispatch,
}

impl Scene {
    fn view(&self, props: &StageProps, dragging: &Dragging, menu: Option<Html>) -> Html {
        let class = classes!("scene", class_if(self.can_build, "building"));
        html! {
            <div
                {class}
                style={format!("font-size:{}px;--small:{}em", self.layout.type_size, self.layout.small_type)}
                onpointerdown={dragging.on_press()}
                onpointermove={dragging.on_move()}
                onpointerup={dragging.on_release()}
                onpointercancel={dragging.on_cancel()}
            >
                { messages::wires(self) }
                <div>{ frameworks::view(self) }</div>
                { master::view(self) }
                <div>{ zones::view(self) }</div>
                <div>{ messages::cards(self, props.motion) }</div>
                <div>{ dragging.view() }</div>
                <div>{ menu }</div>
            </div>
        }
    }

    /// Draws a button that selects `target`, and looks pressed while that is selected.
    fn selectable(&self, target: Selection, class: &'static str, content: Html) -> Html {
        let is_selected = self.selection.as_ref() == Some(&target);
        let onclick = self.dispatch.select(target);
        html! {
            <button type="button" {class} aria-pressed={is_selected.to_string()} {onclick}>{ content }</button>
        }
    }

    /// Draws a button that opens the menu of `subject`, or closes it.
    fn menu_button(
        &self,
        subject: Subject,
        class: &'static str,
        label: String,
        content: Html,
    ) -> Html {
        let is_open = self.open_menu.as_ref() == Some(&subject);
        let open_menu = self.open_menu.setter();
        let onclick = move |_| open_menu.set((!is_open).then(|| subject.clone()));
        html! {
            <button type="button" {class} title={label.clone()} aria-label={label} aria-haspopup="dialog" aria-expanded={is_open.to_string()} {onclick}>
                { content }
            </button>
        }
    }
}

/// The style that puts an element in its box.
fn place(rect: Rect) -> String {
    let Rect {
        x,
        y,
        width,
        height,
    } = rect;
    format!("left:{x:.3}em;top:{y:.3}em;width:{width:.3}em;height:{height:.3}em")
}

/// The style that gives an element this part of its bar.
fn part_of_bar(fraction: f32) -> String {
    format!("width:{:.2}%", 100.0 * fraction)
}
