//! Dragging an agent to another zone, or a framework into a team, with a mouse or a finger.
//!
//! Each of these moves is in its subject's menu too, for the keyboard.

use web_sys::Element;
use yew::prelude::*;

use super::{Scene, place};
use crate::ui::browser::attribute_near;
use crate::views::stage::{Cargo, Point};

/// A press that moves less far than this, in ems, is a click.
const MIN_DISTANCE: f64 = 0.5;

/// What is being dragged, from the press of the pointer on.
#[derive(Clone, PartialEq)]
pub struct Drag {
    cargo: Cargo,
    start: Point,
    /// Where the pointer is, once it has moved far enough for this not to be a click.
    position: Option<Point>,
}

/// The handlers that keep the drag, and the drawing of it.
#[derive(Clone)]
pub struct Dragging {
    scene: Scene,
    drag: UseStateHandle<Option<Drag>>,
    /// The element that the scene fills.
    room: NodeRef,
}

impl Dragging {
    pub fn new(scene: &Scene, drag: UseStateHandle<Option<Drag>>, room: &NodeRef) -> Self {
        Self {
            scene: scene.clone(),
            drag,
            room: room.clone(),
        }
    }

    pub fn on_press(&self) -> Callback<PointerEvent> {
        self.handler(|this, event| {
            let agent = attribute_near(event, "data-agent").map(Cargo::Agent);
            let framework = || attribute_near(event, "data-framework").map(Cargo::Framework);
            let cargo = agent
                .or_else(framework)
                .filter(|_| this.scene.can_build && event.button() == 0);
            let start = this.point_of(event);
            this.drag.set(cargo.map(|cargo| Drag {
                cargo,
                start,
                position: None,
            }));
        })
    }

    pub fn on_move(&self) -> Callback<PointerEvent> {
        self.handler(|this, event| {
            let Some(drag) = this.drag.as_ref() else {
                return;
            };
            let point = this.point_of(event);
            if event.buttons() == 0 {
                this.drag.set(None);
            } else if drag.position.is_some() || point.distance_to(drag.start) >= MIN_DISTANCE {
                // The release then comes to the scene from anywhere, and clicks nothing.
                if let Some(scene) = this
                    .room
                    .cast::<Element>()
                    .and_then(|room| room.first_element_child())
                {
                    scene.set_pointer_capture(event.pointer_id()).ok();
                }
                this.drag.set(Some(Drag {
                    position: Some(point),
                    ..drag.clone()
                }));
            }
        })
    }

    pub fn on_release(&self) -> Callback<PointerEvent> {
        self.handler(|this, event| {
            let Scene {
                frame,
                layout,
                dispatch,
                ..
            } = &this.scene;
            if let Some(Drag {
                cargo,
                position: Some(_),
                ..
            }) = this.drag.as_ref()
            {
                let mut targets = layout.drop_targets(cargo, frame).into_iter();
                if let Some(target) =
                    targets.find(|target| target.rect.contains(this.point_of(event)))
                {
                    dispatch.send(target.gesture);
                }
            }
            this.drag.set(None);
        })
    }

    pub fn on_cancel(&self) -> Callback<PointerEvent> {
        self.handler(|this, _| this.drag.set(None))
    }

    /// Outlines the places where the cargo may go, and draws it under the pointer.
    pub fn view(&self) -> Html {
        let Some(Drag {
            cargo,
            position: Some(point),
            ..
        }) = self.drag.as_ref()
        else {
            return Html::default();
        };
        let targets = self.scene.layout.drop_targets(cargo, &self.scene.frame);
        let (Cargo::Agent(name) | Cargo::Framework(name)) = cargo;
        let label = match (targets.is_empty(), cargo) {
            (false, _) => name.as_str(),
            (true, Cargo::Agent(_)) => "Add another zone first",
            (true, Cargo::Framework(_)) => "Add a team first",
        };
        html! {
            <>
                for target in &targets {
                    <div class={classes!("drop-target", target.rect.contains(*point).then_some("over"))} style={place(target.rect)} />
                }
                <div class="cargo" style={format!("left:{:.2}em;top:{:.2}em", point.x, point.y)}>{ label }</div>
            </>
        }
    }

    fn handler(&self, handle: fn(&Self, &PointerEvent)) -> Callback<PointerEvent> {
        let this = self.clone();
        Callback::from(move |event| handle(&this, &event))
    }

    fn point_of(&self, event: &PointerEvent) -> Point {
        let Some(room) = self.room.cast::<Element>() else {
            return Point::default();
        };
        let bounds = room.get_bounding_client_rect();
        let em = self.scene.layout.type_size;
        Point {
            x: (f64::from(event.client_x()) - bounds.left()) / em,
            y: (f64::from(event.client_y()) - bounds.top()) / em,
        }
    }
}
