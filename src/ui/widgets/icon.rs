//! The page's icons, and buttons that show nothing else.

use yew::prelude::*;

use super::class_if;

#[derive(Clone, Copy)]
pub enum Icon {
    Start,
    Back,
    Forward,
    Play,
    Pause,
    Undo,
    Redo,
    Close,
    Copy,
    Remove,
    Plus,
    Minus,
    Chevron,
    Down,
    More,
    FoldLeft,
    FoldRight,
    FoldDown,
    Done,
}

impl Icon {
    pub fn view(self) -> Html {
        let is_filled = matches!(self, Self::Start | Self::Play | Self::Pause);
        let class = classes!("icon", class_if(is_filled, "filled"));
        html! {
            <svg {class} viewBox="0 0 16 16" aria-hidden="true"><path d={self.path()} /></svg>
        }
    }

    /// Draws a button with this icon. The label is its tooltip and its name for screen readers.
    pub fn button(self, label: &str, onclick: Callback<MouseEvent>) -> Html {
        self.button_enabled_if(true, label, onclick)
    }

    pub fn button_enabled_if(
        self,
        is_enabled: bool,
        label: &str,
        onclick: Callback<MouseEvent>,
    ) -> Html {
        html! {
            <button
                type="button"
                class="icon-button"
                aria-label={label.to_owned()}
                title={label.to_owned()}
                disabled={!is_enabled}
                {onclick}
            >
                { self.view() }
            </button>
        }
    }

    /// Returns the icon's SVG path, on a grid of 16 by 16.
    fn path(self) -> &'static str {
        match self {
            Self::Start => "M3.5 3v10M13 3.5v9L6 8z",
            Self::Back => "M10.5 3.5 6 8l4.5 4.5",
            Self::Forward | Self::Chevron => "M6 3.5 10.5 8 6 12.5",
            Self::Play => "M4.5 3v10l8-5z",
            Self::Pause => "M4.5 3.5h1.5v9H4.5zM10 3.5h1.5v9H10z",
            Self::Undo => "M6 3 3 6l3 3M3 6h6.5a3.5 3.5 0 0 1 0 7H7",
            Self::Redo => "m10 3 3 3-3 3m3-3H6.5a3.5 3.5 0 0 0 0 7H9",
            Self::Close => "m4 4 8 8m0-8-8 8",
            Self::Copy => "M6 6h7v7H6zM10 3.5V3H3v7h.5",
            Self::Remove => "M3 4.5h10M6.5 4V2.5h3V4M4.5 5l.5 8.5h6l.5-8.5",
            Self::Plus => "M8 3.5v9M3.5 8h9",
            Self::Minus => "M3.5 8h9",
            Self::Down => "m4.5 6.5 3.5 3.5 3.5-3.5",
            Self::More => "M3.2 8h.6M7.7 8h.6M12.2 8h.6",
            Self::FoldLeft => "M7.5 4.5 4 8l3.5 3.5M12 4.5 8.5 8l3.5 3.5",
            Self::FoldRight => "M8.5 4.5 12 8l-3.5 3.5M4 4.5 7.5 8 4 11.5",
            Self::FoldDown => "M4.5 4 8 7.5 11.5 4M4.5 8.5 8 12l3.5-3.5",
            Self::Done => "m3.5 8.5 3 3 6-7",
        }
    }
}
