//! Shortens the title of a zone that is too narrow for it.

/// The title without as much of its start as it must lose to fit in `max_letters`.
///
/// Only words that tell it from none of its kind are dropped, so `Rack dc1-r12` becomes `r12` if
/// every rack is in `dc1`. The result may still be too long.
pub fn short_title<'a>(title: &'a str, all_titles: &[&str], max_letters: usize) -> &'a str {
    let kind = title.split_inclusive(' ').next().unwrap_or(title);
    let mut shortest = title;
    for (separator, _) in title.match_indices([' ', '-', '_', '.']) {
        if shortest.chars().count() <= max_letters {
            break;
        }
        let (start, rest) = title.split_at(separator + 1);
        let mut of_its_kind = all_titles.iter().filter(|other| other.starts_with(kind));
        let is_shared =
            of_its_kind.clone().count() > 1 && of_its_kind.all(|other| other.starts_with(start));
        if !is_shared || rest.is_empty() {
            break;
        }
        shortest = rest;
    }
    shortest
}

#[cfg(test)]
mod tests {
    use super::short_title;

    #[test]
    fn only_what_all_racks_share_is_dropped_and_only_as_far_as_needed() {
        let racks = ["Rack dc1-a-1", "Rack dc1-b-1", "No rack"];
        assert_eq!(short_title(racks[0], &racks, 12), "Rack dc1-a-1");
        assert_eq!(short_title(racks[0], &racks, 7), "dc1-a-1");
        assert_eq!(short_title(racks[0], &racks, 1), "a-1");
        assert_eq!(short_title(racks[2], &racks, 1), "No rack");
    }
}
