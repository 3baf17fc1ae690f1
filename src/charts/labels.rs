//! Shortens names to fit the margins. Widths are estimated, since an SVG cannot measure its text.

/// The width of a letter in tenths of a pixel, on the wide side.
const LETTER_WIDTH_TENTHS: usize = 63;
/// An ellipsis is as wide as this many letters.
const ELLIPSIS_LETTERS: usize = 2;
/// A name is never cut to less room than this, so that some of it is left.
const MIN_LETTERS: usize = 4;

/// Returns how many letters fit in a width.
pub fn letters_within(pixels: i32) -> usize {
    let tenths = pixels.max(0) as usize * 10;
    (tenths / LETTER_WIDTH_TENTHS).max(MIN_LETTERS)
}

/// Cuts the middle out of a name that is longer than `room` letters.
///
/// It keeps the numbers at either end, which are what tell one row from another.
pub fn elide_middle(name: &str, room: usize) -> String {
    let mut letters: Vec<char> = name.chars().collect();
    if letters.len() <= room {
        return name.into();
    }
    let kept = room - ELLIPSIS_LETTERS;
    let from_the_end = letters.iter().rev();
    let trailing_numbers = from_the_end.take_while(|c| !c.is_alphabetic()).count();
    let usual_suffix = if letters[0].is_ascii_digit() {
        0
    } else {
        kept / 2
    };
    // At least one letter of the start stays.
    let suffix = trailing_numbers.max(usual_suffix).min(kept - 1);
    letters.splice(kept - suffix..letters.len() - suffix, ['…']);
    letters.into_iter().collect()
}

/// Cuts the start off a name that is wider than `pixels`, since names in a group differ at the end.
pub fn elide_start(name: &str, pixels: i32) -> String {
    let length = name.chars().count();
    let room = letters_within(pixels);
    if length <= room {
        return name.into();
    }
    let kept = room - ELLIPSIS_LETTERS;
    let end: String = name.chars().skip(length - kept).collect();
    format!("…{end}")
}

#[cfg(test)]
mod tests {
    use super::elide_middle;

    #[test]
    fn a_shortened_label_keeps_its_numbers() {
        assert_eq!(elide_middle("jenkins-29 #0", 10), "je…-29 #0");
        assert_eq!(elide_middle("jenkins-9 #0", 10), "jen…-9 #0");
        assert_eq!(elide_middle("15 frameworks", 10), "15 frame…");
        assert_eq!(elide_middle("marathon", 10), "marathon");
    }
}
