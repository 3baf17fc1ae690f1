//! The menu of one thing on the stage, which opens beside it.

use web_sys::HtmlInputElement;
use yew::prelude::*;

use super::{Building, Scene};
use crate::scenario::Node;
use crate::ui::widgets::{Dispatch, Menu, MenuOption, Popover, class_if, use_dispatch};
use crate::views::gestures::{Command, QuickField, StageMenu, Subject};
use crate::views::stage::Rect;

/// The sizes of the menu and of its rows in pixels, as `stage.css` sets them.
const WIDTH: f64 = 308.0;
const ROW_HEIGHT: f64 = 32.0;
const MARGIN: f64 = 8.0;

/// The menu as it was last drawn, for the time when its subject has a name that is not yet known.
#[derive(Default)]
pub struct LastMenu {
    view: Html,
    anchor: Rect,
}

/// Draws the open menu. `scenario` is the text as the selected what-if shows it.
pub fn view(scene: &Scene, building: &Building, scenario: &Node, last: &mut LastMenu) -> Html {
    let Some(subject) = scene.open_menu.as_ref() else {
        return Html::default();
    };
    let Some(menu) = StageMenu::new(subject, scenario, &scene.frame) else {
        // The user may go on to the next field while a worker makes a rename.
        if !building.is_changing {
            last.view = Html::default();
        }
        return last.view.clone();
    };
    if let Some(anchor) = scene.layout.place_of(subject, &scene.frame) {
        last.anchor = anchor;
    }
    let rows = 1 + menu.fields.len() + menu.commands.iter().map(Vec::len).sum::<usize>();
    let style = position_beside(last.anchor, rows, scene);
    last.view = html! { <MenuView {menu} {style} subject={subject.clone()} open_menu={scene.open_menu.setter()} /> };
    last.view.clone()
}

/// The menu goes on whichever side of its subject has room, and may hang below the stage.
fn position_beside(anchor: Rect, rows: usize, scene: &Scene) -> String {
    let em = scene.layout.type_size;
    let (width, height) = (
        scene.layout.bounds.width * em,
        scene.layout.bounds.height * em,
    );
    let to_the_right = anchor.right() * em + MARGIN;
    let to_the_left = anchor.x * em - MARGIN - WIDTH;
    let highest_top = (height - ROW_HEIGHT * rows as f64).max(0.0);
    let (left, top) = if to_the_right + WIDTH <= width {
        (to_the_right, (anchor.y * em).min(highest_top))
    } else if to_the_left >= 0.0 {
        (to_the_left, (anchor.y * em).min(highest_top))
    } else {
        (
            ((width - WIDTH) / 2.0).max(0.0),
            ((anchor.y + anchor.height.min(3.0)) * em).min(highest_top),
        )
    };
    format!("left:{left:.0}px;top:{top:.0}px")
}

#[derive(Properties, PartialEq)]
struct MenuViewProps {
    menu: StageMenu,
    subject: Subject,
    style: String,
    open_menu: UseStateSetter<Option<Subject>>,
}

#[component]
fn MenuView(props: &MenuViewProps) -> Html {
    let dispatch = use_dispatch();
    let open_menu = props.open_menu.clone();
    let on_close = Callback::from(move |()| open_menu.set(None));
    let fields = props.menu.fields.iter().map(|field| {
        html! { <FieldView field={field.clone()} subject={props.subject.clone()} open_menu={props.open_menu.clone()} /> }
    });
    let groups = props.menu.commands.iter();
    let commands = groups.flat_map(|group| group.iter().enumerate());
    let commands =
        commands.map(|(index, command)| command_view(command, index == 0, &on_close, &dispatch));
    html! {
        <Popover label={props.menu.title.clone()} class="stage-menu" style={props.style.clone()} on_close={on_close.clone()}>
            <strong>{ &props.menu.title }</strong>
            <div>{ for fields }</div>
            <div class="commands">{ for commands }</div>
        </Popover>
    }
}

fn command_view(
    command: &Command,
    starts_group: bool,
    close: &Callback<()>,
    dispatch: &Dispatch,
) -> Html {
    let (action, close, dispatch) = (command.action.clone(), close.clone(), dispatch.clone());
    let onclick = move |event: MouseEvent| {
        // The menu may have opened under the pointer, halfway through a double click.
        if event.detail() <= 1 {
            close.emit(());
            dispatch.send(action.clone());
        }
    };
    html! { <button type="button" class={class_if(starts_group, "first")} {onclick}>{ &command.label }</button> }
}

#[derive(Properties, PartialEq)]
struct FieldViewProps {
    field: QuickField,
    subject: Subject,
    open_menu: UseStateSetter<Option<Subject>>,
}

/// A field makes its gesture when it is left, or on Enter. It is a component so that a new frame
/// does not overwrite what is being typed.
#[component]
fn FieldView(props: &FieldViewProps) -> Html {
    let dispatch = use_dispatch();
    let field = props.field.clone();
    let (label, value) = (field.label, field.value.clone());
    // The text is written only when it has changed, so that a rename leaves what is being typed.
    let input = use_node_ref();
    use_effect_with(
        (input.clone(), label, value.clone()),
        |(input, _, value)| {
            if let Some(input) = input.cast::<HtmlInputElement>() {
                input.set_value(value);
            }
        },
    );
    if !field.choices.is_empty() {
        let options: Vec<_> = field
            .choices
            .iter()
            .map(|(value, label)| MenuOption::new(value, label))
            .collect();
        let onchange = dispatch.on_value(move |text| field.gesture(&text));
        return html! { <label><span>{ label }</span><Menu {label} {options} {value} {onchange} /></label> };
    }
    let (subject, open_menu) = (props.subject.clone(), props.open_menu.clone());
    let onchange = move |event: Event| {
        let input: HtmlInputElement = event.target_unchecked_into();
        let text = input.value();
        // If the value is refused, the field must go on showing the old one.
        input.set_value(&field.value);
        dispatch.send(field.gesture(&text));
        if let Some(renamed) = field.renames(&subject, &text) {
            open_menu.set(Some(renamed));
        }
    };
    html! { <label><span>{ label }</span><input ref={input} placeholder="not set" spellcheck="false" {onchange} /></label> }
}
