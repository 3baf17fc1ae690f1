//! The small parts that the regions of the page are built from.
//!
//! - [`Dispatch`] turns DOM events into actions. Components get it from [`use_dispatch`], and plain
//!   functions take it as an argument.
//! - [`Shared`] passes large values as properties without comparing their contents.
//! - [`Menu`], [`Popover`], [`Splitter`], [`Icon`] and the functions of [`controls`] are the
//!   controls.
//! - [`prose`] sets text with code, links and explained terms in it.
//! - [`canvas`] prepares a canvas for the drawings of [`crate::charts`], and [`hooks`] reports an
//!   element's size and the system's theme.
//!
//! Nothing here knows which region it is drawn in.

pub mod canvas;
mod controls;
mod dispatch;
mod hooks;
mod icon;
mod menu;
mod popover;
pub mod prose;
mod shared;
mod splitter;

pub use controls::{
    button, class_if, colour_style, link_button, primary_button, scrolling_table, segment,
    study_progress, swatch, tab,
};
pub use dispatch::{Dispatch, use_dispatch, value_of};
pub use hooks::{Size, use_size, use_theme};
pub use icon::Icon;
pub use menu::{Menu, MenuOption};
pub use popover::{Dropdown, Popover};
pub use prose::{error, muted, with_code};
pub use shared::Shared;
pub use splitter::Splitter;
