//! Copies of the values that outlast a callback: `this`, constants, and the tags of timers.

use rhai::{Array, Dynamic, FnPtr, Map};

use super::limits::{MAX_CALL_DEPTH, MAX_ITEMS, MAX_TEXT_BYTES, Meter};
use crate::units::text::grouped;

/// So many bytes of text count as one operation.
const BYTES_PER_OPERATION: usize = 8;

/// Returns the value with nothing in it shared, or says why it is too much to keep.
///
/// A closure shares the variables that it captures. If a snapshot shared them too, the run that
/// goes on would change the snapshot.
pub fn keep(mut value: Dynamic, meter: &mut Meter) -> Result<Dynamic, String> {
    let mut size = Size::default();
    let result = size.unshare(&mut value, 0);
    meter.charge(size.items + size.bytes / BYTES_PER_OPERATION);
    result.map(|()| value)
}

#[derive(Default)]
struct Size {
    items: usize,
    bytes: usize,
}

impl Size {
    fn unshare(&mut self, value: &mut Dynamic, depth: usize) -> Result<(), String> {
        self.items += 1;
        if value.is_shared() {
            *value = value.flatten_clone();
        }
        if let Ok(text) = value.as_immutable_string_ref() {
            self.bytes += text.len();
        } else if let Ok(blob) = value.as_blob_ref() {
            self.bytes += blob.len();
        }
        self.check(depth)?;
        if let Some(mut array) = value.write_lock::<Array>() {
            return array
                .iter_mut()
                .try_for_each(|item| self.unshare(item, depth + 1));
        }
        if let Some(mut map) = value.write_lock::<Map>() {
            self.bytes += map.keys().map(|key| key.len()).sum::<usize>();
            return map
                .values_mut()
                .try_for_each(|item| self.unshare(item, depth + 1));
        }
        if let Some(mut closure) = value.write_lock::<FnPtr>() {
            return closure
                .iter_curry_mut()
                .try_for_each(|item| self.unshare(item, depth + 1));
        }
        Ok(())
    }

    fn check(&self, depth: usize) -> Result<(), String> {
        let excess = if self.items > MAX_ITEMS {
            format!("has more than {} items", grouped(MAX_ITEMS))
        } else if self.bytes > MAX_TEXT_BYTES {
            format!("has more than {} bytes of text", grouped(MAX_TEXT_BYTES))
        } else if depth > MAX_CALL_DEPTH {
            format!("is nested more than {MAX_CALL_DEPTH} deep")
        } else {
            return Ok(());
        };
        Err(format!(
            "What it keeps between callbacks {excess}, which is the limit."
        ))
    }
}
