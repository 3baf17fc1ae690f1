//! The frameworks, in the order in which the allocator would serve them.

use yew::prelude::*;

use super::{Diagram, MasterLies};
use crate::ui::widgets::{class_if, colour_style, muted, swatch};
use crate::units::text::grouped;
use crate::views::frame::{Frame, FrameworkRow, rows_to_show};
use crate::views::selection::Selection;

/// How a list that is too long for the card is cut short.
pub struct Folding {
    /// How many rows the card has room for. In a folded list, the last is the button that unfolds.
    pub max_rows: usize,
    pub is_unfolded: bool,
    pub toggle: Callback<MouseEvent>,
}

pub fn view(diagram: &Diagram, folding: Folding) -> Html {
    let rows = &diagram.frame.frameworks;
    let is_too_long = rows.len() > folding.max_rows;
    let count = if is_too_long && !folding.is_unfolded {
        folding.max_rows - 1
    } else {
        rows.len()
    };
    let selected = diagram.selection.and_then(Selection::framework_name);
    let shown = rows_to_show(rows, selected, count);
    html! {
        <div class="frameworks">
            <h3>{ "Frameworks in line, with share (offers count)" }</h3>
            <ol>{ for shown.iter().map(|&position| framework(&rows[position], diagram)) }</ol>
            if is_too_long {
                { fold_button(diagram.frame, &shown, folding) }
            } else if rows.is_empty() {
                { muted("None yet. Add one in the Build tab.") }
            }
        </div>
    }
}

fn framework(row: &FrameworkRow, diagram: &Diagram) -> Html {
    let content = html! {
        <>
            <span class="place">{ row.rank }</span>
            { swatch(row.colour) }
            <span class="name" title={row.name.clone()}>{ &row.name }</span>
            <span class="state">{ &row.state }</span>
            <span class="share" title="Dominant share, offers included">{ &row.share }</span>
        </>
    };
    let holding = class_if(row.holds_offers, "holding");
    let class = classes!(
        "framework",
        holding,
        class_if(row.has_work_waiting, "waiting"),
        class_if(row.is_in_trouble, "ailing"),
    );
    html! {
        <li key={row.name.clone()} style={colour_style(row.colour)} class={holding}>
            { diagram.selectable(Selection::Framework(row.name.clone()), class, content) }
            { diagram.wire(&row.wire, MasterLies::Right) }
        </li>
    }
}

/// Draws the button that folds or unfolds the list, and says what the rows at the positions in
/// `shown` leave out.
fn fold_button(frame: &Frame, shown: &[usize], folding: Folding) -> Html {
    let hidden = frame.frameworks.len() - shown.len() + frame.frameworks_left_out;
    let hidden_with_work = frame
        .frameworks
        .iter()
        .enumerate()
        .filter(|(position, row)| row.has_work_waiting && !shown.contains(position))
        .count();

    let label = if folding.is_unfolded {
        "Show fewer".to_owned()
    } else {
        format!("{} more", grouped(hidden))
    };
    let remark = if hidden_with_work > 0 {
        Some(format!("{hidden_with_work} with work"))
    } else if folding.is_unfolded && hidden > 0 {
        Some(format!("{} not listed", grouped(hidden)))
    } else {
        None
    };
    html! {
        <button
            type="button"
            class={classes!("framework", "rest", class_if(hidden_with_work > 0, "waiting"))}
            aria-expanded={folding.is_unfolded.to_string()}
            onclick={folding.toggle}
        >
            <span class="name">{ label }</span>
            <span class="state">{ remark }</span>
        </button>
    }
}
